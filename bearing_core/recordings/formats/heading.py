"""Where a table's data starts, and what the rows above it say."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from bearing_core.recordings.formats.cells import Cell, kind_of
from bearing_core.recordings.limits import UnreadableError, check_columns
from bearing_core.recordings.units import is_unit, spell_unit, split_unit

Row = list[str]
HEAD_ROWS = 400
_BODY_ROWS = 40
_VALUES = {Cell.NUMBER, Cell.STAMP}
_STATED = re.compile(
    r"([^\W\d][^:=,;|]{0,40}?)\s*(?:[:=]\s*|\s(?=\d))([\d.][^;|=:]{0,30}?)(?=[;|]|,?\s+[^\W\d][\w ]*[:=]|,\s|$)"
)


@dataclass(frozen=True)
class Heading:
    """`start` is the first row of data. `stated` holds name and value pairs from above it."""

    start: int
    kinds: list[Cell]
    names: Row
    units: list[str | None]
    stated: list[tuple[str, str]]


def body_of(rows: list[Row]) -> list[Row]:
    """Rows that are past any preamble, but for a few of a footer."""
    filled = [row for row in rows if any(row)]
    return filled[len(filled) // 2 :][-_BODY_ROWS:]


def find_heading(rows: list[Row], decimal: str) -> Heading:
    """Takes the first rows of a table, as stripped text."""
    check_columns(max(map(len, rows), default=0))
    kinds = _column_kinds(body_of(rows), decimal)
    places = [place for place, kind in enumerate(kinds) if kind in _VALUES]
    if not places:
        raise UnreadableError("It holds no table of numbers.", "Choose a file of recorded samples.")
    start = _first_data_row(rows, places, decimal)
    above = [row for row in rows[:start] if any(row)]
    names, units = _names_and_units(above, places, decimal)
    width = max(len(kinds), len(names))
    kinds += [Cell.BLANK] * (width - len(kinds))
    # Some oscilloscopes write their settings beside the first rows.
    beside = [
        [cell for cell, kind in zip(row, kinds, strict=False) if kind is Cell.BLANK]
        for row in rows[start : start + 20]
    ]
    split = [split_unit(name) for name in _padded(names, width)]
    return Heading(
        start,
        kinds,
        [name for name, _ in split],
        [spell_unit(u) or own for u, (_, own) in zip(_padded(units, width), split, strict=True)],
        list(_stated(above + [row for row in beside if any(row)], decimal)),
    )


def _padded(row: Row, width: int) -> Row:
    return (row + [""] * width)[:width]


def _column_kinds(body: list[Row], decimal: str) -> list[Cell]:
    kinds = []
    for cells in zip_longest(*body, fillvalue=""):
        counts = Counter(kind_of(cell, decimal) for cell in cells)
        counts[Cell.NUMBER] += counts.pop(Cell.MISSING, 0)
        del counts[Cell.BLANK]
        kind, count = counts.most_common(1)[0]
        kinds.append(kind if count > (len(body) > 8) else Cell.BLANK)
    return kinds


def _first_data_row(rows: list[Row], places: list[int], decimal: str) -> int:
    filled = [number for number, row in enumerate(rows) if any(row)]

    def kinds(number: int) -> list[Cell]:
        row = _padded(rows[number], places[-1] + 1)
        return [kind_of(row[place], decimal) for place in places[:200]]

    def is_data(number: int) -> bool:
        found = kinds(number)
        return Cell.TEXT not in found and found.count(Cell.BLANK) <= len(found) / 2

    def is_words(number: int) -> bool:
        found = kinds(number)
        return Cell.TEXT in found and not _VALUES.intersection(found)

    for at, number in enumerate(filled):
        if not is_data(number):
            continue
        following = filled[at + 1 : at + 9]
        headed = at > 0 and is_words(filled[at - 1]) and Cell.BLANK not in kinds(number)
        if (headed or not any(map(is_words, following[:4]))) and (
            sum(map(is_data, following)) >= len(following) / 2
        ):
            numbered = following and _numbers_the_columns(rows, number, following, places)
            return following[0] if numbered and not headed else number
    raise UnreadableError("Its numbers form no table.", "Give it a row a sample.")


def _numbers_the_columns(rows: list[Row], at: int, below: list[int], places: list[int]) -> bool:
    """pandas heads unnamed columns 0, 1, 2."""
    cells = [cell for cell in rows[at] if cell]
    counting = [[str(n) for n in range(first, first + len(cells))] for first in (0, 1)]
    if cells not in counting[: len(cells)]:
        return False
    last = [_padded(rows[number], places[-1] + 1)[-1] for number in below]
    return len(cells) > 4 or not any(cell.lstrip("-").isdigit() for cell in last)


def _names_and_units(above: list[Row], places: list[int], decimal: str) -> tuple[Row, Row]:
    def cells(row: Row) -> Row:
        padded = _padded(row, places[-1] + 1)
        return [padded[place] for place in places]

    def is_units(row: Row) -> bool:
        given = [cell for cell in cells(row) if cell]
        return bool(given) and sum(map(is_unit, given)) >= len(given) / 2

    def is_names(row: Row) -> bool:
        kinds = [kind_of(cell, decimal) for cell in cells(row)]
        words = sum(kind is Cell.TEXT for kind in kinds)
        setting = len(places) <= 2 and (Cell.NUMBER in kinds or re.search(r"[:=]\s*\d", row[0]))
        return words > 0 and not setting and kinds[1:].count(Cell.BLANK) <= (len(kinds) - 1) / 3

    # Leave out rules, and the mark that makes a comment of the header.
    rows = [
        [row[0].lstrip("#% "), *row[1:]] for row in above if any(map(str.isalnum, "".join(row)))
    ]
    units: Row = []
    if len(rows) > 1 and is_units(rows[-1]) and is_names(rows[-2]):
        units = [cell if is_unit(cell) or cell.isalpha() else "" for cell in rows.pop()]
    names = next((row for row in rows[:-3:-1] if is_names(row)), [])
    if len(places) > 1 and len(names) == places[-1] and places[0] == 0:
        names = ["", *names]  # R writes no name over its row numbers.
    return names, units


def _stated(rows: list[Row], decimal: str) -> Iterator[tuple[str, str]]:
    """Values after their name in a cell, beside it, or under it."""
    for row in rows:
        line = " ".join(cell for cell in row[:40] if cell)[:400]
        cells = [cell[:400] for cell in row[:40] if cell]
        for text in [line] if len(cells) > 1 and any(c in line for c in ":=") else cells:
            yield from _STATED.findall(text)
        if len(cells) > 1 and not any(c in line for c in ":="):
            unit = cells[2] if len(cells) > 2 and not cells[2][0].isdigit() else ""
            yield cells[0], f"{cells[1]} {unit}"
    for upper, lower in pairwise(rows):
        for name, value in zip(upper[:40], lower, strict=False):
            if kind_of(value, decimal) is Cell.NUMBER and kind_of(name, decimal) is Cell.TEXT:
                yield name, value
