"""What one cell of a table holds, and whole columns of cells as numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from bearing_core.arrays import Floats, Mask
from bearing_core.recordings.dates import is_stamp, seconds_of_day
from bearing_core.recordings.units import is_unit

if TYPE_CHECKING:
    import pandas as pd


class Cell(Enum):
    BLANK = "blank"
    MISSING = "missing"
    NUMBER = "number"
    STAMP = "stamp"
    TEXT = "text"


_MISSING = r"[-+]?(nan|inf|infinity|∞)|na|n/a|n\.a\.|null|#[a-z/0]+[!?]?|-{1,3}|[?–—]"
_SPACES = "[ '’\u00a0\u202f\u2009]"


def _number_pattern(decimal: str) -> str:
    point, comma = re.escape(decimal), re.escape("," if decimal == "." else ".")
    whole = rf"(?:[1-9]\d{{0,2}}(?:(?:{comma}|{_SPACES})\d{{3}})+|\d+)"
    return rf"'?[-+−–]? ?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[ed][-+−]?\d+)?"


_NUMBERS = {decimal: re.compile(_number_pattern(decimal), re.ASCII) for decimal in ".,"}
_WITH_UNIT = re.compile(r"(.*\d) ?([^\d\s.,:]\S*)")


@lru_cache(maxsize=4096)
def kind_of(cell: str, decimal: str) -> Cell:
    cell = cell.lower()
    if not cell:
        return Cell.BLANK
    if len(cell) > 64:
        return Cell.TEXT
    if is_stamp(cell):
        return Cell.STAMP
    if _NUMBERS[decimal].fullmatch(cell):
        return Cell.NUMBER
    return Cell.MISSING if re.fullmatch(_MISSING, cell) else Cell.TEXT


def _without_unit(cell: str) -> tuple[str, str]:
    match = _WITH_UNIT.fullmatch(cell[:64])
    # In a row of units a dash means none, but after a number it is a minus.
    has_unit = match and match[2] != "-" and is_unit(match[2])
    return (match[1], match[2]) if match and has_unit else (cell, "")


def loose_kind_of(cell: str) -> Cell:
    """A cell's kind with either decimal mark, and with or without a unit after the number."""
    kind = kind_of(cell, ".")
    if kind is not Cell.TEXT:
        return kind
    number, _ = _without_unit(cell)
    return Cell.NUMBER if any(kind_of(number, mark) is Cell.NUMBER for mark in ".,") else kind


def needs_mark(cell: str, mark: str) -> bool:
    """Whether the cell is a number with this decimal mark only."""
    return [m for m in ".," if kind_of(cell, m) is Cell.NUMBER] == [mark]


@dataclass(frozen=True)
class Style:
    """How one column writes its numbers: the decimal mark, and any unit in every cell."""

    decimal: str
    suffix: str

    @classmethod
    def of(cls, cells: Iterable[str], decimal: str) -> "Style":
        numbers, units = zip(*map(_without_unit, cells), strict=True)
        needed = [mark for mark in ".," if any(needs_mark(number, mark) for number in numbers)]
        return cls(needed[0] if len(needed) == 1 else decimal, Counter(units).most_common(1)[0][0])


def as_text(cells: "pd.Series") -> "pd.Series":
    return cells.astype("string[pyarrow]").fillna("").str.strip()


def _not_missing(text: "pd.Series") -> Mask:
    return ~text.str.fullmatch(f"(?:{_MISSING}|)").to_numpy(bool)


def to_numbers(cells: "pd.Series", style: Style) -> tuple[Floats, Mask]:
    """A column's values, and which cells hold words where a number should be."""
    if cells.dtype.kind in "fiu" or (cells.dtype == object and style.decimal == "."):
        with suppress(ValueError):  # Plain numbers, which most are, need none of the work below.
            return cells.to_numpy(np.float64), np.zeros(len(cells), bool)
    text, decimal = as_text(cells), style.decimal
    if style.suffix:
        text = text.str.removesuffix(style.suffix).str.rstrip()
    text = text.str.lower()
    valid = text.str.fullmatch(_NUMBERS[decimal].pattern).to_numpy(bool)
    plain = text.where(valid, "nan").str.replace("," if decimal == "." else ".", "", regex=False)
    for written, meant in ((_SPACES, ""), ("[−–]", "-"), (",", "."), ("d", "e"), (r"^\+", "")):
        plain = plain.str.replace(written, meant, regex=True)
    return plain.astype("float64[pyarrow]").to_numpy(np.float64), ~valid & _not_missing(text)


def to_seconds(cells: "pd.Series") -> tuple[Floats, Mask]:
    """A column of stamps as seconds since midnight, and which cells hold other words."""
    import pandas as pd
    import pyarrow as pa

    text = as_text(cells).str.lower().astype(pd.ArrowDtype(pa.string()))
    seconds = seconds_of_day(text)
    return seconds, np.isnan(seconds) & _not_missing(text)
