"""A whole project in one file: a zip of its record, and of its files under their checksums."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Mapping

import msgspec
from msgspec.structs import replace

from bearing_core.analysis.lens_file.archive import MOST_DOCUMENT_BYTES, check_compression
from bearing_core.errors import BearingLensError, FileError
from bearing_core.projects.records import FileRecord, ProjectRecord
from bearing_core.projects.stored_files import FileStore
from bearing_core.recordings import Source
from bearing_core.recordings.sources import blamed_on
from bearing_core.version import VERSION

SUFFIX = ".lensproject"
FORMAT_VERSION = 2
_DOCUMENT = "project.json"


class _Header(msgspec.Struct):
    """What every format starts with. The project is not read until the version is known."""

    format_version: int
    written_by: str
    project: msgspec.Raw


def pack(record: ProjectRecord, sources: Mapping[FileRecord, Source]) -> bytes:
    """Only the files in `sources` go in, and nothing says where they were."""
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
        project = msgspec.Raw(msgspec.json.encode(replace(record, files=files)))
        document = msgspec.json.encode(_Header(FORMAT_VERSION, VERSION, project))
        archive.writestr(_DOCUMENT, document, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def unpack(
    name: str, content: bytes, store: FileStore, make_room: Callable[[int], None]
) -> ProjectRecord:
    """Put the project's files in the store. It can name no file but those that it holds."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_compression(archive)
            with archive.open(_DOCUMENT) as member:
                header = msgspec.json.decode(member.read(MOST_DOCUMENT_BYTES), type=_Header)
            if header.format_version > FORMAT_VERSION:
                newer = f"It was saved by a newer Bearing Lens ({header.written_by[:20]})."
                raise FileError(name, newer, "Upgrade to open it.")
            record = msgspec.json.decode(header.project, type=ProjectRecord)
            files = {(file.checksum, file.size): file.name for file in record.files.all_files}
            make_room(sum(size for _, size in files))
            for (checksum, size), own_name in files.items():
                with archive.open(f"files/{checksum}") as member:
                    if store.put(own_name, member.read(size)).checksum != checksum:
                        raise ValueError("a file does not match its checksum")
            return replace(record, files=replace(record.files, folders=[]))
    except BearingLensError:
        raise
    except Exception as error:  # The zip and the JSON each have errors of their own.
        raise damaged(name) from error


def damaged(name: str) -> FileError:
    return FileError(
        name, "It is damaged, or is not a project.", "Copy it again, or export it anew."
    )
