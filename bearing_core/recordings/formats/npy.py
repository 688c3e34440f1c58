"""NumPy's NPY and NPZ, never with pickles."""

import math
import zipfile
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from bearing_core.arrays import Floats
from bearing_core.recordings import limits
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.formats.variables import Variable, sheet_of
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sheet import Sheet
from bearing_core.recordings.zips import check_member


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    zipped = stream.read(2) == b"PK"
    stream.seek(0)
    if zipped:
        return [sheet_of(_members(stream), "NumPy", hints.along)]
    shape, dtype = _header(stream, 0)
    n_rows = max(shape, default=0)
    n_head = hints.rows_to_read(n_rows, math.prod(shape) // max(1, n_rows))
    if n_head == n_rows or hints.along or len(shape) > 2 or dtype.kind not in "iuf":
        return [sheet_of(_variables("", stream, 0), "NumPy", hints.along)]
    sheet = sheet_of([("", read_rows(stream, 0, n_head))], "NumPy", None)
    sheet.along = "columns" if shape[0] == n_rows or 1 in shape else "rows"
    sheet.whole_length = n_rows
    return [sheet]


def read_rows(stream: IO[bytes], start: int, stop: int) -> Floats:
    """A stretch along the longer side. The map is closed again, so its pages do not add up."""
    whole = np.atleast_2d(np.load(stream.name, mmap_mode="r"))
    rows = whole if whole.shape[1] == max(whole.shape) else whole.T
    return np.array(rows[:, start:stop], dtype=np.float64)


def _members(stream: IO[bytes]) -> Iterator[Variable]:
    with zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        limits.check_columns(len(members))
        limits.check_bytes(sum(member.file_size for member in members))
        n_values = 0
        for member in members:
            check_member(member)
            with archive.open(member) as content:
                for name, array in _variables(member.filename[:-4], content, n_values):
                    n_values += array.size
                    yield name, array


def _header(stream: IO[bytes], values_so_far: int) -> tuple[tuple[int, ...], np.dtype]:
    if npy_format.read_magic(stream) == (1, 0):
        shape, _, dtype = npy_format.read_array_header_1_0(stream)
    else:
        shape, _, dtype = npy_format.read_array_header_2_0(stream)
    if dtype.hasobject:
        raise UnreadableError(
            "It holds pickled objects, which could run code when opened.",
            "Save plain arrays of numbers, with numpy.savez.",
        )
    limits.check_values(values_so_far + math.prod(shape))
    limits.check_bytes(math.prod(shape) * dtype.itemsize)
    stream.seek(0)
    return shape, dtype


def _variables(name: str, stream: IO[bytes], values_so_far: int) -> list[Variable]:
    _, dtype = _header(stream, values_so_far)
    array = npy_format.read_array(stream, allow_pickle=False)
    return [(field, array[field]) for field in dtype.names] if dtype.names else [(name, array)]
