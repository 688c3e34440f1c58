"""Where a table's data starts, and what the rows above it say."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from bearing_core.recordings.formats.cells import Cell, Style, kind_of, loose_kind_of
from bearing_core.recordings.limits import CHOOSE_SAMPLES, UnreadableError, check_columns
from bearing_core.recordings.units import is_unit, spell_unit, split_unit

Row = list[str]
HEAD_ROWS = 400
_BODY_ROWS = 40
_VALUES = {Cell.NUMBER, Cell.STAMP}
_TIME = re.compile(r"time|zeit|^t\b", re.IGNORECASE)
_SWITCH = re.compile(r"on|off|true|false|yes|no|[ad]c|iepe|icp", re.IGNORECASE)
_NAME = r"([^\W\d][^:=,;|]{0,40}?)"
_END_OF_VALUE = r"(?=[;|]|,?\s+[^\W\d]\w*\s?[:=]|,\s|$)"
_STATED = re.compile(rf"{_NAME}\s*(?:[:=]\s*|\s)([\d.][^;|=:]{{0,30}}?){_END_OF_VALUE}")


@dataclass(frozen=True)
class Heading:
    """Each column's kind, name and unit. Data begins at row `start`, under the `stated` pairs."""

    start: int
    kinds: list[Cell]
    styles: list[Style]
    names: Row
    units: list[str | None]
    stated: list[tuple[str, str]]


def body_of(rows: list[Row]) -> list[Row]:
    """Rows that are past any preamble, but for a few of a footer."""
    filled = [row for row in rows if any(row)]
    return filled[len(filled) // 2 :][-_BODY_ROWS:]


def padded(row: Row, width: int) -> Row:
    return (row + [""] * width)[:width]


def find_heading(rows: list[Row], decimal: str) -> Heading:
    """The heading of a table, from its first rows as stripped text."""
    check_columns(max(map(len, rows), default=0))
    body = body_of(rows)
    width = max(map(len, body), default=0)
    columns = list(zip(*(padded(row, width) for row in body), strict=True))
    kinds = [_column_kind(cells) for cells in columns]
    places = [place for place, kind in enumerate(kinds) if kind in _VALUES]
    if not places:
        raise UnreadableError("It holds no table of numbers.", CHOOSE_SAMPLES)
    start = _first_data_row(rows, places)
    above = [row for row in rows[:start] if any(row)]
    names, units = _names_and_units(above, places, width)
    spare = max(0, len(names) - width)
    kinds += [Cell.BLANK] * spare
    styles = [Style.of(cells, decimal) for cells in columns] + [Style(decimal, "")] * spare
    split = [split_unit(name) for name in padded(names, len(kinds))]
    # Some oscilloscopes write their settings beside the first rows.
    beside = [
        [cell for cell, kind in zip(row, kinds, strict=False) if kind is Cell.BLANK]
        for row in rows[start : start + 20]
    ]
    written_once = [
        (name, cell)
        for name, cell, kind in zip(names, rows[start], kinds, strict=False)
        if kind is Cell.BLANK
    ]
    return Heading(
        start,
        kinds,
        styles,
        [name for name, _ in split],
        [
            spell_unit(style.suffix or unit) or in_name
            for style, unit, (_, in_name) in zip(
                styles, padded(units, len(kinds)), split, strict=True
            )
        ],
        [*_stated(above + [row for row in beside if any(row)]), *written_once],
    )


def _column_kind(cells: tuple[str, ...]) -> Cell:
    counts = Counter(map(loose_kind_of, cells))
    counts[Cell.NUMBER] += counts.pop(Cell.MISSING, 0)
    del counts[Cell.BLANK]
    kind, count = counts.most_common(1)[0]
    # One filled cell among many empty ones belongs to a footer.
    return kind if count > (len(cells) > 8) else Cell.BLANK


def _cells_at(row: Row, places: list[int]) -> Row:
    return [row[place] if place < len(row) else "" for place in places[:200]]


def _is_data(cells: Row) -> bool:
    kinds = [Cell.BLANK if cell == "-" else loose_kind_of(cell) for cell in cells]
    return Cell.TEXT not in kinds and kinds.count(Cell.BLANK) <= len(kinds) / 2


def _is_words(cells: Row) -> bool:
    kinds = set(map(loose_kind_of, cells))
    return Cell.TEXT in kinds and not kinds & _VALUES


def _counts(cells: Iterable[str]) -> bool:
    """Whether cells count 0, 1, 2, as pandas heads unnamed columns."""
    given = [cell for cell in cells if cell]
    firsts = (0, 1)[: len(given)]
    return any(given == [str(first + n) for n in range(len(given))] for first in firsts)


def _is_data_with_a_word(cells: Row) -> bool:
    """Whether a row is like `0.000,OVER,0.3`. A header or a setting starts with a word."""
    values = [cell for cell in cells if loose_kind_of(cell) in _VALUES]
    numbered = len(values) > 1 and _counts(values)
    starts_well = values[:1] == cells[:1] or re.search(r"\b\d", cells[0])
    return all(cells) and bool(starts_well) and len(values) >= len(cells) / 2 and not numbered


def _first_data_row(rows: list[Row], places: list[int]) -> int:
    filled = [number for number, row in enumerate(rows) if any(row)]
    cells = [_cells_at(rows[number], places) for number in filled]
    for at, own in enumerate(cells):
        if not (_is_data(own) or _is_data_with_a_word(own)):
            continue
        below = cells[at + 1 : at + 9]
        headed = at > 0 and _is_words(cells[at - 1]) and all(own)
        if any(map(_is_words, below[:4])) and not (headed and _is_data(below[0])):
            continue
        if sum(map(_is_data, below)) >= len(below) / 2:
            whole_numbers = any(row[-1].lstrip("-").isdigit() for row in below)
            numbered = below and _counts(own) and (len(own) > 4 or not whole_numbers)
            return filled[at + 1] if numbered and not headed else filled[at]
    raise UnreadableError("Its numbers form no table.", "Give it a row a sample.")


def _is_units(cells: Row) -> bool:
    given = [cell for cell in cells if cell]
    return bool(given) and sum(map(is_unit, given)) >= len(given) / 2


def _is_names(cells: Row) -> bool:
    kinds = [kind_of(cell, ".") for cell in cells]
    if len(cells) <= 2 and (Cell.NUMBER in kinds or re.search(r": |=", cells[0])):
        return False  # A setting, such as `Gain,10`.
    if any(re.search(r"(?<!Unnamed)[:=]\s*[\d.]+$", cell) for cell in cells[:2]):
        return False  # One that a comma cut up, such as `Speed: 1,797 rpm`.
    return Cell.TEXT in kinds and kinds[1:].count(Cell.BLANK) <= (len(kinds) - 1) / 3


def _uncommented(row: Row, width: int) -> Row:
    """A row without its comment mark, or its comment's first word, as in `;Headers,time,x`."""
    if row[0].startswith(("#", "%", ";")) and len(row) == width + 1 and all(row):
        return row[1:]
    return [row[0].lstrip("#%; "), *row[1:]]


def _is_setting(cells: Row) -> bool:
    """Whether a row has a setting for each channel, such as `Gain,0.1,0.2` or `On/Off,ON,ON`."""
    key, *values = cells
    if not values or not key or _TIME.search(key):
        return False
    numbers = all(kind_of(value, ".") is Cell.NUMBER for value in values) and not _counts(values)
    return numbers or all(map(_SWITCH.fullmatch, values))


def _names_and_units(above: list[Row], places: list[int], width: int) -> tuple[Row, Row]:
    """The nearest row of names. Units, settings and a title may stand between it and the data."""
    # Leave out rules, and the mark that makes a comment of the header.
    rows = [_uncommented(row, width) for row in above if re.search(r"[^\W_]", "".join(row))]
    units: Row = []
    unexplained, keyed = 0, False
    for row in reversed(rows):
        cells = _cells_at(row, places)
        # R writes no name over its row numbers.
        names = ["", *row] if len(row) == places[-1] > 1 and places[0] == 0 else row
        if not units and row is not rows[0] and _is_units(cells):
            units = [cell if is_unit(cell) or cell.isalpha() else "" for cell in row]
            if row[0].lower().startswith("unit"):
                units[0], keyed = "", True
        elif _is_setting(cells):
            keyed = True
        elif _is_names(_cells_at(names, places)):
            # Among settings, the first cell says what the row is, as in `Legend,X,Y`.
            return ["", *names[1:]] if keyed and not _TIME.search(names[0]) else names, units
        elif (unexplained := unexplained + 1) > 1:
            break
    return [], units


def _stated(rows: list[Row]) -> Iterator[tuple[str, str]]:
    """Pairs of a name and the value after it, or under it."""
    for row in rows:
        # A value that is repeated for each channel counts once.
        yield from _STATED.findall(" ".join(dict.fromkeys(filter(None, row[:40])))[:400])
    for upper, lower in pairwise(rows):
        for name, value in zip(upper[:40], lower, strict=False):
            if loose_kind_of(value) is Cell.NUMBER and loose_kind_of(name) is Cell.TEXT:
                yield name, value
