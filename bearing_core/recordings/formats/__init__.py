"""One reader a format. Each has `read(stream, hints) -> list[Sheet]`, and is imported on use."""

from dataclasses import dataclass
from importlib import import_module

from bearing_core.recordings.limits import UnreadableError, check_bytes
from bearing_core.recordings.options import Layout
from bearing_core.recordings.sheet import Along, Sheet
from bearing_core.recordings.sources import Source

READERS = {
    ".mat": "mat",
    ".csv": "text",
    ".tsv": "text",
    ".txt": "text",
    ".xlsx": "excel",
    ".xlsm": "excel",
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
    b"RIFF": "wav",
    b"\x93NUMPY": "npy",
    b"PAR1": "parquet",
    b"TDSm": "tdms",
    b"LabVIEW Measurement": "lvm",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PICKLES = {".pkl", ".pickle", ".joblib", ".pt", ".pth"}


@dataclass(frozen=True)
class Hints:
    """The user's choices that a reader needs before there are any columns."""

    along: Along | None = None
    decimal: str | None = None


def _reader_for(start: bytes, suffix: str) -> str:
    if start.startswith(_OLD_OFFICE):
        raise UnreadableError(
            "It is an old Office file, such as xls, or is locked with a password.",
            "Save it as xlsx or CSV, without a password.",
        )
    signed = (module for sign, module in _SIGNATURES.items() if start.startswith(sign))
    module = next(signed, READERS.get(suffix, "text"))
    if module in {"text", "excel"} and suffix in {*READERS, ".xls", ""}:
        return "excel" if start.startswith(b"PK\3\4") else "text"
    return module


def read_sheets(source: Source, layout: Layout, decimal: str | None) -> list[Sheet]:
    """A file with an extension that no reader claims is read as text."""
    if source.size == 0:
        raise UnreadableError("It is empty.")
    check_bytes(source.size)
    if source.suffix in _PICKLES:
        raise UnreadableError(
            "It is a pickle, which could run code when opened.", "Save it as NPZ, Parquet or CSV."
        )
    with source.open() as stream:
        start = stream.read(32)
        stream.seek(0)
        module = _reader_for(start, source.suffix)
        sheets = import_module(f"{__name__}.{module}").read(stream, Hints(layout.along, decimal))
    if not sheets:
        raise UnreadableError("It holds no signal.", "Choose a file of recorded samples.")
    return sheets
