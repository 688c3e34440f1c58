"""A `.lens` file is a zip of one JSON document and the NumPy arrays that it names."""

import io
import os
import zipfile
from functools import cache
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from bearing_core.analysis.result import Analysis
from bearing_core.analysis.saved import values
from bearing_core.analysis.saved.contents import Contents
from bearing_core.errors import DataError, FileError
from bearing_core.storage import atomic_path
from bearing_core.version import VERSION

SUFFIX = ".lens"
# Raised with any change that an older release would misread. Every older format must still open.
FORMAT_VERSION = 1
MOST_BYTES = 2 * 10**9
# Parsed JSON takes several times its size in memory.
MOST_DOCUMENT_BYTES = 100 * 10**6
_DOCUMENT = "analysis.json"


class _Header(msgspec.Struct):
    """What every format starts with. The contents are not read until the version is known."""

    format_version: int
    written_by: str
    contents: msgspec.Raw


def save(analysis: Analysis, path: str | os.PathLike[str]) -> None:
    """An earlier file at `path` is replaced only by a whole new one."""
    try:
        with atomic_path(Path(path)) as partial, partial.open("wb") as stream:
            _write(analysis, stream)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        cause = f"It cannot be written ({error.strerror or error})."
        raise FileError(str(path), cause, "Choose another place.") from error


def to_bytes(analysis: Analysis) -> bytes:
    stream = io.BytesIO()
    _write(analysis, stream)
    return stream.getvalue()


def load(path: str | os.PathLike[str]) -> Analysis:
    """Open a saved analysis. Nothing in the file is run, and nothing is fitted again."""
    try:
        with Path(path).open("rb") as stream:
            return _read(stream, str(path), MOST_BYTES)
    except OSError as error:
        cause = f"It cannot be opened ({error.strerror or error})."
        raise FileError(str(path), cause, "Check the name and its permissions.") from error


def from_bytes(
    content: bytes, name: str = f"analysis{SUFFIX}", most_bytes: int = MOST_BYTES
) -> Analysis:
    """`name` is for messages. `most_bytes` limits the unpacked size."""
    return _read(io.BytesIO(content), name, most_bytes)


def _write(analysis: Analysis, stream: IO[bytes]) -> None:
    arrays: dict[str, np.ndarray] = {}
    contents = msgspec.json.encode(Contents.of(analysis), enc_hook=values.encoder(arrays))
    document = msgspec.json.encode(_Header(FORMAT_VERSION, VERSION, msgspec.Raw(contents)))
    size = len(document) + sum(array.nbytes + 1000 for array in arrays.values())
    if size > MOST_BYTES or len(document) > MOST_DOCUMENT_BYTES:
        raise DataError(
            f"At {size / 1e6:,.0f} MB this analysis is too large to open again, so it was not "
            "saved. Use fewer recordings or channels, or longer windows."
        )
    # A bare ZipInfo has a fixed date, so equal analyses give equal files.
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), document, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def _read(stream: IO[bytes], name: str, most_bytes: int) -> Analysis:
    try:
        with zipfile.ZipFile(stream) as archive:
            _check_size(archive, name, most_bytes)
            with archive.open(_DOCUMENT) as member:
                document = member.read(MOST_DOCUMENT_BYTES)
            header = msgspec.json.decode(document, type=_Header)
            _check_version(header, name)

            @cache
            def array(key: str) -> Any:
                with archive.open(key) as member:
                    return np.lib.format.read_array(member, allow_pickle=False)

            hook = values.decoder(array)
            return msgspec.json.decode(header.contents, type=Contents, dec_hook=hook).analysis()
    except FileError:
        raise
    # Damage can surface in the zip, the JSON, an array or the model, each with errors of its own.
    except Exception as error:
        raise FileError(
            name, "It is damaged, or is not a saved analysis.", "Copy it again, or save it anew."
        ) from error


def _check_size(archive: zipfile.ZipFile, name: str, most_bytes: int) -> None:
    members = archive.infolist()
    # zipfile unpacks other methods with no bound on memory.
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members
    ):
        raise zipfile.BadZipFile("unexpected compression")
    if (size := sum(each.file_size for each in members)) > most_bytes:
        raise FileError(
            name,
            f"It unpacks to {size / 1e6:,.0f} MB, and the limit is {most_bytes / 1e6:,.0f} MB.",
            "Save an analysis of fewer recordings.",
        )


def _check_version(header: _Header, name: str) -> None:
    if header.format_version > FORMAT_VERSION:
        raise FileError(
            name,
            f"It was saved by a newer Bearing Lens ({header.written_by[:20]}), "
            f"and this is {VERSION}.",
            "Upgrade to open it.",
        )
