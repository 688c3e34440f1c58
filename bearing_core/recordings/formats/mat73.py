"""MATLAB v7.3 files, which are HDF5, through h5py."""

from collections.abc import Iterator
from typing import IO, Any

import h5py
import numpy as np
from numpy.typing import NDArray

from bearing_core.recordings import limits
from bearing_core.recordings.formats.variables import Variable, text_vector
from bearing_core.recordings.limits import UnreadableError


def variables_in(stream: IO[bytes]) -> list[Variable]:
    with h5py.File(stream, "r") as file:
        return list(_Walk(file).members("", file, 0))


class _Walk:
    """Follows only what lies inside the file: HDF5 can also point at other files on the server."""

    def __init__(self, file: h5py.File) -> None:
        self.file = file
        self.n_values = 0
        self.n_nodes = 0

    def members(self, prefix: str, group: h5py.Group, depth: int) -> Iterator[Variable]:
        for name in group:
            inside = isinstance(group.get(name, getlink=True), h5py.HardLink)
            if inside and not name.startswith("#"):
                yield from self._node(prefix + name, group[name], depth + 1)

    def _node(self, name: str, node: Any, depth: int) -> Iterator[Variable]:
        self.n_nodes += 1
        limits.check_columns(self.n_nodes)
        limits.check_nesting(depth)
        if {"MATLAB_empty", "MATLAB_sparse", "MATLAB_object_decode"} & set(node.attrs):
            return
        if isinstance(node, h5py.Group):
            yield from self.members(f"{name}.", node, depth)
            return
        array = self._array(node)
        if h5py.check_ref_dtype(node.dtype):
            yield from self._cells(name, array.ravel(order="F"), depth)
        elif node.attrs.get("MATLAB_class") == b"char":
            rows = np.atleast_2d(array).astype("<u2")
            yield name, np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows])
        elif array.dtype.names == ("real", "imag"):
            yield name, array["real"] + 1j * array["imag"]
        else:
            yield name, array

    def _cells(self, name: str, references: NDArray[Any], depth: int) -> list[Variable]:
        variables: list[Variable] = []
        for number, reference in enumerate(references, 1):
            place = f"{name}({number})" if len(references) > 1 else name
            variables += self._node(place, self.file[reference], depth + 1)
        texts = text_vector([array for _, array in variables])
        return variables if texts is None else [(name, texts)]

    def _array(self, dataset: h5py.Dataset) -> NDArray[Any]:
        if dataset.external or dataset.is_virtual:
            raise UnreadableError("Its data lies in other files.", "Save it as one MAT file.")
        self.n_values += dataset.size
        limits.check_values(self.n_values)
        limits.check_bytes(dataset.nbytes)
        return np.asarray(dataset[()]).T  # MATLAB stores columns first.
