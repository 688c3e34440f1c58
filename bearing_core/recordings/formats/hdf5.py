"""HDF5, and MATLAB v7.3 files, which are HDF5 too, through h5py."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import h5py
import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats
from bearing_core.recordings import limits
from bearing_core.recordings.encodings import encoding_of
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.formats.variables import Variable, cell_array, sheet_of
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sheet import Sheet

# HDF5's and PyTables' own attributes, which say nothing of the measurement.
_BOOKKEEPING = re.compile(r"MATLAB|OCTAVE|PYTABLES|_|(CLASS|NAME|TITLE|VERSION|FLAVOR)$|FIELD_\d")
_NO_VARIABLE = {"MATLAB_empty", "MATLAB_sparse", "MATLAB_object_decode"}
_ONLY_A_DIMENSION = b"This is a netCDF dimension but not a netCDF variable"
_PACKING = ("scale_factor", "add_offset")
_MISSING = ("_fillvalue", "missing_value")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    return [sheet_in(stream, "HDF5", hints)]


def sheet_in(stream: IO[bytes], source: str, hints: Hints) -> Sheet:
    with h5py.File(stream, "r") as file:
        walk = _Walk(file, hints.encoding)
        variables = list(walk.members("", file, 0))
    return replace(sheet_of(variables, source, hints.along), encoding=walk.legacy_encoding)


class _Walk:
    """A walk through a file's groups. It follows no link to another file on the server."""

    def __init__(self, file: h5py.File, encoding: str | None) -> None:
        self.file = file
        self.given_encoding = encoding
        self.legacy_encoding: str | None = None
        self.n_values = 0
        self.n_nodes = 0

    def members(self, prefix: str, group: h5py.Group, depth: int) -> Iterator[Variable]:
        yield from self._attributes(prefix, group)
        for name in group:
            link = group.id.links.get_info(_as_bytes(name))
            if link.type == h5py.h5l.TYPE_HARD and not (title := self._text(name)).startswith("#"):
                yield from self._node(prefix + title, group[name], depth + 1)

    def _node(self, name: str, node: Any, depth: int) -> Iterator[Variable]:
        self.n_nodes += 1
        limits.check_columns(self.n_nodes)
        limits.check_nesting(depth)
        if _NO_VARIABLE & set(node.attrs) or _ONLY_A_DIMENSION in _as_bytes(node.attrs.get("NAME")):
            return
        if "OCTAVE_NEW_FORMAT" in node.attrs:
            yield from self._octave(name, node, depth)
        elif isinstance(node, h5py.Group):
            yield from self.members(f"{name}.", node, depth)
        elif isinstance(node, h5py.Dataset) and node.shape is not None:
            yield from self._attributes(f"{name}.", node)
            yield from self._dataset(name, node, depth)

    def _octave(self, name: str, group: h5py.Group, depth: int) -> Iterator[Variable]:
        """A variable that Octave saved as a group of its `type` and its `value`."""
        own = dict(self.members("", group, depth))
        kind = str(own.pop("type", np.array([""])).item())
        for inner, array in own.items() if not re.search("function|sparse|class", kind) else ():
            text = kind.endswith("string") and np.array([self._text(array.tobytes())])
            yield name + inner.removeprefix("value"), array.T if text is False else text

    def _dataset(self, name: str, node: h5py.Dataset, depth: int) -> Iterator[Variable]:
        array = self._array(node)
        if h5py.check_ref_dtype(node.dtype) and "MATLAB_class" not in node.attrs:
            # A struct array keeps each field as a list of its elements' values.
            struct, _, field = name.rpartition(".")
            for number, reference in enumerate(array.ravel(order="F"), 1):
                yield from self._node(
                    f"{struct}({number}).{field}", self.file[reference], depth + 1
                )
        elif h5py.check_ref_dtype(node.dtype):
            yield from cell_array(
                name,
                array.ravel(order="F"),
                lambda place, to: self._node(place, self.file[to], depth + 1),
            )
        elif node.attrs.get("MATLAB_class") == b"char":
            rows = np.atleast_2d(array).astype("<u2")
            yield name, np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows])
        elif array.dtype.names == ("real", "imag"):
            yield name, array["real"] + 1j * array["imag"]
        elif array.dtype.names:
            for field in array.dtype.names:
                yield f"{name}.{field}", self._plain(array[field])
        else:
            yield name, _unpacked(array, node) if array.dtype.kind in "iuf" else self._plain(array)

    def _array(self, dataset: h5py.Dataset) -> NDArray[Any]:
        if dataset.external or dataset.is_virtual:
            raise UnreadableError("Its data lies in other files.", "Save it as one file.")
        self.n_values += dataset.size
        limits.check_values(self.n_values)
        limits.check_bytes(dataset.nbytes)
        array = np.asarray(dataset[()])
        return array.T if self.file.userblock_size else array  # MATLAB stores columns first.

    def _attributes(self, prefix: str, node: h5py.HLObject) -> Iterator[Variable]:
        """A node's attributes, such as a rate, a unit or the names of the channels."""
        applied = _PACKING if isinstance(node, h5py.Dataset) and not node.dtype.names else ()
        for name in node.attrs:
            if _BOOKKEEPING.match(title := self._text(name)) or title.lower() in applied:
                continue
            if node.attrs.get_id(name).dtype.kind in "iufSO":
                value = self._plain(np.asarray(node.attrs[name]))
                if value.size == 1 or value.dtype.kind == "U":
                    yield prefix + title, value

    def _plain(self, array: NDArray[Any]) -> NDArray[Any]:
        """An array with any text decoded."""
        if array.dtype.kind in "SOU" and all(isinstance(v, str | bytes) for v in array.flat):
            return np.array([self._text(each)[:200] for each in array.flat], dtype=str)
        return array

    def _text(self, written: str | bytes) -> str:
        """A name or value as text. Programs on Windows write their code page in place of UTF-8."""
        if (content := _as_bytes(written)).isascii():
            return content.decode()
        encoding = self.given_encoding or encoding_of(content) or "utf-8"
        self.legacy_encoding = encoding if encoding != "utf-8" else self.legacy_encoding
        return content.decode(encoding, "replace")


def _as_bytes(text: object) -> bytes:
    """Text as the file has it. h5py keeps the bytes that are not UTF-8 as surrogates."""
    return text if isinstance(text, bytes) else str(text).encode(errors="surrogateescape")


def _unpacked(array: NDArray[Any], dataset: h5py.Dataset) -> NDArray[Any]:
    """Values by netCDF's conventions: a fill value is a gap, and the rest is scaled and offset."""
    wanted = (name for name in dataset.attrs if str(name).lower() in {*_PACKING, *_MISSING})
    said = {name.lower(): _numbers_in(dataset, name) for name in wanted}
    missing = [value for name in _MISSING for value in said.get(name, ()) if not np.isnan(value)]
    gaps = np.isin(array, missing)
    if not (said.keys() & set(_PACKING) or gaps.any()):
        return array
    if array.dtype.kind == "i" and _as_bytes(dataset.attrs.get("_Unsigned")).lower() == b"true":
        array = array.view(array.dtype.str.replace("i", "u"))
    values = array.astype(np.float64)
    values *= _for_each_channel(said.get("scale_factor", np.ones(1)), array)
    values += _for_each_channel(said.get("add_offset", np.zeros(1)), array)
    values[gaps] = np.nan
    return values


def _numbers_in(dataset: h5py.Dataset, attribute: str) -> Floats:
    """An attribute's numbers. A missing value may be stated in words, and a factor may not."""
    try:
        return np.asarray(dataset.attrs[attribute], np.float64).ravel()
    except ValueError:
        if attribute.lower() in _MISSING:
            return np.empty(0)
        cause = f"Its {attribute} is not a number."
        raise UnreadableError(
            cause, "Correct that attribute, or save the values unpacked."
        ) from None


def _for_each_channel(factors: Floats, array: NDArray[Any]) -> Floats | float:
    if len(factors) == 1:
        return float(factors[0])
    return factors if array.shape[-1:] == factors.shape else factors[:, None]
