"""Tables with a row for each capture, whose samples all stand in one cell."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings import limits
from bearing_core.recordings.columns.named_values import rate_and_speed
from bearing_core.recordings.metadata.labels import standard_heading
from bearing_core.recordings.sheet import Column, Sheet, as_label
from bearing_core.recordings.units import split_unit

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_MANY_NUMBERS = re.compile(rf"[\[({{]?\s*(?:(?>{_NUMBER})[;|, ]+){{{limits.MIN_SAMPLES - 1}}}")


def holds_capture(row: Sequence[str]) -> bool:
    return any(
        len(cell) >= 2 * limits.MIN_SAMPLES - 1 and _MANY_NUMBERS.match(cell) for cell in row
    )


def sheets_of_rows(rows: Iterable[list[str]], source: str) -> list[Sheet]:
    """A sheet for each row with a capture. The last row before those gives the names."""
    names: list[str] = []
    sheets: list[Sheet] = []
    n_values = 0
    for row in rows:
        if not holds_capture(row):
            names = row if any(row) and not sheets else names
            continue
        headed = names if len(names) == len(row) else [f"column {n + 1}" for n in range(len(row))]
        cells = dict(zip(headed, row, strict=True))
        signals = {name: _samples(cell) for name, cell in cells.items() if holds_capture([cell])}
        limits.check_values(n_values := n_values + sum(map(len, signals.values())))
        others = {name: cell for name, cell in cells.items() if name not in signals}
        sheets.append(sheet_of_capture(len(sheets) + 1, signals, others, source))
    return sheets


def sheet_of_capture(
    number: int, signals: Mapping[str, Floats], others: Mapping[str, str], source: str
) -> Sheet:
    """One row's sheet. Its `others` give its rate, speed and label, or else tags, such as time."""
    limits.check_columns(number)
    fs, rpm = rate_and_speed(others.items())
    said = {standard_heading(name): cell for name, cell in others.items() if cell}
    return Sheet(
        [Column(split_unit(name)[0], row, split_unit(name)[1]) for name, row in signals.items()],
        source,
        part=f"row {number}",
        fs=fs,
        rpm=rpm,
        label=as_label(said.get("label", "")),
        tags={key: cell for key, cell in said.items() if key not in {"fs", "rpm", "label"}},
    )


def _samples(cell: str) -> Floats:
    text = cell.strip("[](){} ")
    # Between numbers that something else parts, a comma is the decimal mark.
    parted = re.search(r"[;|]|\d [-+\d]", text[:200])
    text = text.replace(",", "." if parted else " ")
    return np.array(re.sub("[;|]", " ", text).split(), dtype=np.float64)
