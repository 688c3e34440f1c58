"""A whole project in one file: a zip of its record, and of its files under their checksums."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Mapping

import msgspec
from msgspec.structs import replace

from bearing_core.errors import BearingLensError
from bearing_core.projects.records import FileRecord, ProjectRecord
from bearing_core.projects.stored_files import FileStore
from bearing_core.recordings import Source
from bearing_core.recordings.sources import blamed_on
from bearing_core.versioned_zip import ZipFormat

SUFFIX = ".lensproject"
FORMAT = ZipFormat("project.json", "project", version=2, noun="a project", verb="export")


def pack(record: ProjectRecord, sources: Mapping[FileRecord, Source]) -> bytes:
    """A project file's bytes. Only the files in `sources` go in, and none of their paths."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        written = set()

        def packed(file: FileRecord) -> FileRecord:
            with blamed_on(file.name), sources[file].open() as opened:
                content = opened.read()
            checksum = hashlib.sha256(content).hexdigest()
            if checksum not in written:
                written.add(checksum)
                archive.writestr(f"files/{checksum}", content, zipfile.ZIP_DEFLATED, 1)
            return FileRecord(file.name, len(content), checksum)

        sets = {
            role: replace(each, files=[packed(file) for file in each.files if file in sources])
            for role, each in record.files.sets.items()
        }
        analysis = record.files.analysis and packed(record.files.analysis)
        files = replace(
            record.files, sets=sets, analysis=analysis, arriving={}, command="", folders=[]
        )
        if (result := files.result) and result.file in sources:
            files.result = replace(result, file=packed(result.file))
        else:
            files.result = None
        document = FORMAT.with_header(msgspec.json.encode(replace(record, files=files)))
        archive.writestr(FORMAT.document, document, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def unpack(
    name: str, content: bytes, store: FileStore, most_bytes: int, make_room: Callable[[int], None]
) -> ProjectRecord:
    """Read a project file, and put its files in the store. It can name only files that it holds."""
    with (
        FORMAT.reporting_damage(name, apart_from=BearingLensError),
        FORMAT.open(io.BytesIO(content), name, most_bytes) as (archive, _, body),
    ):
        record = msgspec.json.decode(body, type=ProjectRecord)
        files = {(file.checksum, file.size): file.name for file in record.files.all_files}
        make_room(sum(size for _, size in files))
        for (checksum, size), own_name in files.items():
            with archive.open(f"files/{checksum}") as member:
                if store.put(own_name, member.read(size)).checksum != checksum:
                    raise ValueError("a file does not match its checksum")
        return replace(record, files=replace(record.files, folders=[]))
