"""What a format's reader finds in a file, before anyone decides what it means."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from numpy.typing import NDArray

from bearing_core.words import printable

Along = Literal["columns", "rows"]


@dataclass(frozen=True, eq=False)
class Column:
    """A column or variable: floats, or objects where it holds text.

    `named` is false where the file gives no name, as for the columns of a matrix. A `clock` was
    written as times of day, and holds seconds. `fs` is its own rate, where the file states one
    for each column.
    """

    name: str
    values: NDArray[Any]
    unit: str | None = None
    named: bool = True
    clock: bool = False
    fs: float | None = None

    @property
    def numeric(self) -> bool:
        return self.values.dtype.kind == "f"


@dataclass(eq=False)
class Sheet:
    """Columns that belong together. `part` names the sheet where a file has several.

    `declared` says that the format itself marks every column as a channel. `file_list` holds the
    rows of a table that lists files, as written, and `sidecar` what a JSON file says of its
    namesake. `captures` are the same columns read as separate recordings, as a cell array's mostly
    are. A sheet with a `whole_length` holds only the start of a long file.
    """

    columns: list[Column]
    source: str
    part: str = ""
    declared: bool = False
    along: Along = "columns"
    fs: float | None = None
    rpm: float | None = None
    label: str | None = None
    recorded_at: datetime | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    scalars: Mapping[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    file_list: Sequence[Mapping[str, str]] = ()
    sidecar: Mapping[str, str] | None = None
    captures: Sequence["Sheet"] = ()
    encoding: str | None = None
    whole_length: int | None = None

    def __post_init__(self) -> None:
        names = distinct(column.name for column in self.columns)
        self.columns = [replace(c, name=name) for c, name in zip(self.columns, names, strict=True)]


def distinct(names: Iterable[str]) -> list[str]:
    """Number the names that repeat: `x`, `x (2)`."""
    last_number: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in last_number:
            last_number[name] += 1
            candidate = f"{name} ({last_number[name]})"
        last_number[candidate] = 1
    return list(last_number)


def file_of(name: str) -> str:
    """The name of a recording's file: `a.xlsx` for `a.xlsx [Sheet1]`."""
    return re.sub(r" \[[^/]*\]$", "", name)


def as_label(value: object) -> str | None:
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.15g}"
    return printable(str(value)).strip() or None
