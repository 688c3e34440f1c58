"""NumPy's NPY and NPZ, never with pickles."""

import math
import zipfile
from collections.abc import Iterator
from typing import IO

from numpy.lib import format as npy_format

from bearing_core.recordings import limits
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.formats.variables import Variable, sheet_of
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sheet import Sheet
from bearing_core.recordings.zips import check_member


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    zipped = stream.read(2) == b"PK"
    stream.seek(0)
    variables = _members(stream) if zipped else _variables("", stream, 0)
    return [sheet_of(variables, "NumPy", hints.along)]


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


def _variables(name: str, stream: IO[bytes], values_so_far: int) -> list[Variable]:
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
    array = npy_format.read_array(stream, allow_pickle=False)
    return [(field, array[field]) for field in dtype.names] if dtype.names else [(name, array)]
