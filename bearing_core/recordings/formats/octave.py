"""The text that Octave saves by default, often under the name of a MAT file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from bearing_core.recordings import limits
from bearing_core.recordings.formats import Hints, text
from bearing_core.recordings.formats.variables import Variable, cell_array, sheet_of
from bearing_core.recordings.sheet import Sheet

_START = re.compile(r"^# name: (.*)\n# type: (?:global )?(.*)\n", re.MULTILINE)
_KEYWORD = re.compile(r"^# (\w+): (.*)\n?", re.MULTILINE)
# Diagonal, permutation and sparse matrices hold no signal, and are passed over.
_NUMBERS = re.compile(r"((float|bool|u?int\d+) )?(complex )?(scalar|matrix)|(double_)?range")


@dataclass(frozen=True)
class _Value:
    """A saved value. `inner` are a struct's fields, a cell's elements or what a function keeps."""

    name: str
    kind: str
    keywords: dict[str, str]
    body: str
    inner: tuple["_Value", ...] = ()

    @property
    def shape(self) -> list[int]:
        if "ndims" in self.keywords:
            return [int(size) for size in self.body.partition("\n")[0].split()]
        return [int(self.keywords.get(side, 1)) for side in ("rows", "columns")]

    @property
    def n_inner(self) -> int:
        if self.kind == "cell":
            return math.prod(self.shape)
        if self.kind.endswith("struct") or self.kind in {"function handle", "class"}:
            return int(self.keywords.get("length", 0))
        return int(self.kind == "lazy_index")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    wrapper = text.decoded(stream, hints.encoding)
    content = wrapper.read()
    limits.check_values(content.count(" "))
    parts = iter(_START.split(content)[1:])
    values = _values(zip(parts, parts, parts, strict=True), 0)
    variables = [each for value in values for each in _variables(value.name, value)]
    return [replace(sheet_of(variables, "MAT", hints.along), encoding=wrapper.encoding)]


def _values(blocks: Iterator[tuple[str, str, str]], depth: int) -> Iterator[_Value]:
    """The saved values. What lies inside one follows it, as blocks of their own."""
    limits.check_nesting(depth)
    for name, kind, block in blocks:
        value = _Value(name, kind, dict(_KEYWORD.findall(block)), _KEYWORD.sub("", block).strip())
        yield replace(value, inner=tuple(islice(_values(blocks, depth + 1), value.n_inner)))


def _variables(name: str, value: _Value) -> Iterator[Variable]:
    if value.kind == "scalar struct":
        for field in value.inner:
            yield from _variables(f"{name}.{field.name}", field)
    elif value.kind == "struct":  # Each field is a cell, with a value for each element.
        for number, element in enumerate(zip(*(f.inner for f in value.inner), strict=True), 1):
            place = f"{name}({number})" if math.prod(value.shape) > 1 else name
            for field, own in zip(value.inner, element, strict=True):
                yield from _variables(f"{place}.{field.name}", own)
    elif value.kind == "cell":
        yield from cell_array(name, value.inner, _variables)
    elif value.kind == "lazy_index":
        yield from _variables(name, *value.inner)
    elif value.kind.endswith("string"):
        yield name, np.array(value.body.splitlines() or [""])
    elif _NUMBERS.fullmatch(value.kind):
        yield name, _array(value)


def _array(value: _Value) -> NDArray[Any]:
    by_columns = "ndims" in value.keywords
    body = value.body.partition("\n")[2] if by_columns else value.body
    numbers = np.array(re.sub(r"#.*|[(,)]", " ", body).replace("NA", "nan").split(), np.float64)
    if "range" in value.kind:
        start, limit, step = numbers[:3]
        limits.check_values(count := int((limit - start) / step + 1e-9) + 1 if step else int(limit))
        return start + step * np.arange(count)
    array = numbers.view(np.complex128) if "complex" in value.kind else numbers
    return array.reshape(value.shape, order="F" if by_columns else "C")
