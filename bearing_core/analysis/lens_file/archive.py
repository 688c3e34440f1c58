"""A `.lens` file is a zip of one JSON document and the NumPy arrays that it names."""

import zipfile
from functools import cache
from typing import IO, Any

import msgspec
import numpy as np

from bearing_core.analysis.lens_file import migration, version_1
from bearing_core.analysis.lens_file.version_2 import Contents
from bearing_core.errors import DataError
from bearing_core.versioned_zip import MOST_DOCUMENT_BYTES, ZipFormat

FORMAT = ZipFormat("analysis.json", "contents", version=2, noun="a saved analysis", verb="save")
MOST_BYTES = 2 * 10**9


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
    document = FORMAT.with_header(body)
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
        archive.writestr(zipfile.ZipInfo(FORMAT.document), document, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read(stream: IO[bytes], name: str, most_bytes: int) -> Contents:
    """The contents of a file of any version, as the present version. `name` is for messages."""
    with FORMAT.open(stream, name, most_bytes) as (archive, version, body):

        @cache
        def array(_: type, key: str) -> np.ndarray:
            with archive.open(key) as member:
                found = np.lib.format.read_array(member, allow_pickle=False)
            if found.dtype.kind not in "biuf":
                raise ValueError("Only numbers are kept in arrays")
            return found

        if version == 1:
            old = msgspec.json.decode(body, type=version_1.Contents, dec_hook=array)
            return migration.from_version_1(old)
        return msgspec.json.decode(body, type=Contents, dec_hook=array)
