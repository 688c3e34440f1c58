"""A `.lens` file is a zip of one JSON document and the NumPy arrays that it names."""

import zipfile
from functools import cache
from typing import IO, Any

import msgspec
import numpy as np

from bearing_core.analysis.lens_file import migration, version_1
from bearing_core.analysis.lens_file.version_2 import Contents
from bearing_core.errors import DataError, FileError
from bearing_core.version import VERSION

FORMAT_VERSION = 2
MOST_BYTES = 2 * 10**9
# Parsed JSON takes several times its size in memory.
MOST_DOCUMENT_BYTES = 100 * 10**6
_DOCUMENT = "analysis.json"


class _Header(msgspec.Struct):
    """What every format starts with. The contents are not read until the version is known."""

    format_version: int
    written_by: str
    contents: msgspec.Raw


def write(contents: Contents, stream: IO[bytes]) -> None:
    arrays: dict[str, np.ndarray] = {}
    names: dict[int, str] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A {type(value).__name__} cannot be saved.")
        name = names.setdefault(id(value), f"arrays/{len(names)}.npy")
        arrays[name] = value
        return name

    body = msgspec.json.encode(contents, enc_hook=plain)
    document = msgspec.json.encode(_Header(FORMAT_VERSION, VERSION, msgspec.Raw(body)))
    size = len(document) + sum(array.nbytes + 1000 for array in arrays.values())
    if size > MOST_BYTES or len(document) > MOST_DOCUMENT_BYTES:
        raise DataError(
            f"At {size / 1e6:,.0f} MB this analysis is too large to open again, so it was not "
            "saved. Use fewer recordings or channels, or longer windows."
        )
    try:
        msgspec.json.decode(body, type=Contents, dec_hook=lambda _, name: arrays[name])
    except msgspec.ValidationError as error:
        raise DataError(
            f"This analysis would not open again, so it was not saved ({error})."
        ) from error
    # A bare ZipInfo has a fixed date, so equal analyses give equal files.
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), document, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read(stream: IO[bytes], name: str, most_bytes: int) -> Contents:
    """A file of any version, as the present one. `name` is for messages."""
    with zipfile.ZipFile(stream) as archive:
        _check_size(archive, name, most_bytes)
        with archive.open(_DOCUMENT) as member:
            header = msgspec.json.decode(member.read(MOST_DOCUMENT_BYTES), type=_Header)
        _check_version(header, name)

        @cache
        def array(_: type, key: str) -> np.ndarray:
            with archive.open(key) as member:
                found = np.lib.format.read_array(member, allow_pickle=False)
            if found.dtype.kind not in "biuf":
                raise ValueError("Only numbers are kept in arrays")
            return found

        if header.format_version == 1:
            old = msgspec.json.decode(header.contents, type=version_1.Contents, dec_hook=array)
            return migration.from_version_1(old)
        return msgspec.json.decode(header.contents, type=Contents, dec_hook=array)


def check_compression(archive: zipfile.ZipFile) -> None:
    """zipfile unpacks other methods than these with no bound on memory."""
    bounded = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    if any(each.compress_type not in bounded for each in archive.infolist()):
        raise zipfile.BadZipFile("unexpected compression")


def _check_size(archive: zipfile.ZipFile, name: str, most_bytes: int) -> None:
    check_compression(archive)
    if (size := sum(each.file_size for each in archive.infolist())) > most_bytes:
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
