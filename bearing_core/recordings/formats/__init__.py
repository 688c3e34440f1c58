"""One reader a format. Each has `read(stream, hints) -> list[Sheet]`, and is imported on use."""

import bz2
import gzip
import io
import lzma
import re
import shutil
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePosixPath
from types import ModuleType
from typing import IO

from bearing_core.arrays import Floats
from bearing_core.recordings.limits import (
    CHOOSE_SAMPLES,
    UNPACKED_AT_ONCE,
    UnreadableError,
    check_bytes,
)
from bearing_core.recordings.sheet import Along, Sheet
from bearing_core.recordings.sources import Source

READERS = {
    ".mat": "mat",
    ".h5": "hdf5",
    ".hdf5": "hdf5",
    ".csv": "text",
    ".tsv": "text",
    ".txt": "text",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".xlsb": "excel",
    ".xls": "excel",
    ".ods": "excel",
    ".wav": "wav",
    ".flac": "wav",
    ".npy": "npy",
    ".npz": "npy",
    ".parquet": "parquet",
    ".tdms": "tdms",
    ".lvm": "lvm",
    ".uff": "uff",
    ".unv": "uff",
}
# How a file begins says more than its name.
_SIGNATURES = {
    b"MATLAB 5": "mat",
    b"MATLAB 7": "mat",
    b"# Created by Octave": "octave",
    b"# name: ": "octave",
    b"\x89HDF": "hdf5",
    b"\xd0\xcf\x11\xe0": "excel",
    b"RIFF": "wav",
    b"RF64": "wav",
    b"fLaC": "wav",
    b"\x93NUMPY": "npy",
    b"PAR1": "parquet",
    b"TDSm": "tdms",
    b"LabVIEW Measurement": "lvm",
}
_COMPRESSED = {rb"\x1f\x8b\x08": gzip.open, rb"BZh[1-9]": bz2.open, rb"\xfd7zXZ": lzma.open}
# Near relatives of formats that are read, and how to turn them into those.
_NOT_READ = {
    rb"CDF[\1\2\5]": ("It is classic netCDF.", "Save it as netCDF-4, which is HDF5."),
    rb"Octave-1-[LB]": ("It is in Octave's binary format.", "Save it with save -v7."),
    rb"\x28\xb5\x2f\xfd": ("It is compressed with Zstandard.", "Unpack it first."),
    rb"7z\xbc\xaf|Rar!\x1a": ("It is a 7z or RAR archive.", "Unpack it, or make a zip of it."),
}
_PICKLES = {".pkl", ".pickle", ".joblib", ".pt", ".pth"}
LONG_VALUES = 2**24
_HEAD_VALUES = 2**22
# Its digest takes a pass for each.
_MOST_LONG_CHANNELS = 16


@dataclass(frozen=True)
class Hints:
    """The user's choices that a reader needs before there are any columns.

    With `head_only`, a reader that has `read_rows` gives just the start of a long file.
    """

    along: Along | None = None
    decimal: str | None = None
    encoding: str | None = None
    head_only: bool = False

    def rows_to_read(self, n_rows: int, n_columns: int) -> int:
        long = n_rows * n_columns > LONG_VALUES and n_columns <= _MOST_LONG_CHANNELS
        return min(n_rows, _HEAD_VALUES // n_columns) if long and self.head_only else n_rows


def read_sheets(source: Source, hints: Hints) -> list[Sheet]:
    """A file's sheets, by the reader for its format. One that no reader claims is read as text."""
    if source.size == 0:
        raise UnreadableError("It is empty.")
    check_bytes(source.size)
    with source.open() as packed:
        stream, name = _unpacking(packed, source.name)
        reader = _reader_for(stream, name)
        if not isinstance(stream, io.BufferedReader | io.BytesIO):
            stream = _for_reader(stream, reader)
        # What had to be unpacked would be unpacked again for every stretch.
        hints = replace(hints, head_only=hints.head_only and isinstance(stream, io.BufferedReader))
        sheets = reader.read(stream, hints)
    if not sheets:
        raise UnreadableError("It holds no signal.", CHOOSE_SAMPLES)
    return sheets


def read_rows(source: Source, start: int, stop: int) -> Floats:
    """A stretch of every column of a long file, as (n_columns, stop - start)."""
    with source.open() as stream:
        return _reader_for(stream, source.name).read_rows(stream, start, stop)


def _start_of(stream: IO[bytes]) -> bytes:
    start = stream.read(32)
    stream.seek(0)
    return start


def _unpacking(stream: IO[bytes], name: str) -> tuple[IO[bytes], str]:
    start = _start_of(stream)
    unpack = next((way for sign, way in _COMPRESSED.items() if re.match(sign, start)), None)
    if unpack is None:
        return stream, name
    return unpack(stream), re.sub(r"(?i)\.(gz|bz2|xz)$", "", name)  # type: ignore[operator]


def _for_reader(unpacking: IO[bytes], reader: ModuleType) -> IO[bytes]:
    """The unpacked stream: in memory, unless it is a large text. Its size is checked first."""
    while unpacking.read(2**22):
        check_bytes(unpacking.tell())
    size = unpacking.tell()
    unpacking.seek(0)
    if size > UNPACKED_AT_ONCE and reader.__name__.endswith(".text"):
        return unpacking
    content = io.BytesIO()
    shutil.copyfileobj(unpacking, content, 2**22)
    content.seek(0)
    return content


def _reader_for(stream: IO[bytes], name: str) -> ModuleType:
    start, suffix = _start_of(stream), PurePosixPath(name).suffix.lower()
    if suffix in _PICKLES:
        raise UnreadableError(
            "It is a pickle, which could run code when opened.", "Save it as NPZ, Parquet or CSV."
        )
    if suffix in {".tar", ".tgz"}:
        raise UnreadableError("It is a tar archive.", "Unpack it first, or make a zip of it.")
    for sign, (cause, remedy) in _NOT_READ.items():
        if re.match(sign, start):
            raise UnreadableError(cause, remedy)
    signed = (module for sign, module in _SIGNATURES.items() if start.startswith(sign))
    module = next(signed, None) or _by_suffix(start, suffix)
    return import_module(f"{__name__}.{module}")


def _by_suffix(start: bytes, suffix: str) -> str:
    """The reader for an extension, allowing for text saved as `xls` or `mat`, and xlsx as `csv`."""
    module = READERS.get(suffix, "text")
    if module in {"text", "excel"} and suffix in {*READERS, ""}:
        return "excel" if start.startswith(b"PK\3\4") else "text"
    return "text" if module == "mat" and re.fullmatch(rb"[-+.,\deE\s]+", start) else module
