"""Spreadsheets, through calamine. Each worksheet that holds a table is a sheet."""

import re
import zipfile
from datetime import datetime, time, timedelta
from typing import IO

from python_calamine import CalamineWorkbook

from bearing_core.recordings.formats import Hints, grid
from bearing_core.recordings.formats.cells import Cell, kind_of
from bearing_core.recordings.formats.heading import HEAD_ROWS, Row, body_of
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError, check_bytes
from bearing_core.recordings.sheet import Sheet, listed
from bearing_core.recordings.zips import check_member

SOURCE = "spreadsheet"
_MOST_CELLS = 20_000_000
_CELL_NAME = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["']""")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    if not zipfile.is_zipfile(stream):
        raise UnreadableError("It is damaged or cut off.")
    _check_size(stream)
    stream.seek(0)
    book = CalamineWorkbook.from_filelike(stream)
    sheets, refused = [], {}
    for name in book.sheet_names:
        if not (cells := book.get_sheet_by_name(name).to_python()):
            continue
        try:
            rows, decimal = _as_text(cells, hints.decimal)
            sheets.append(grid.sheet_of_rows(rows, SOURCE, decimal, hints.along))
            sheets[-1].part = name
        except UnreadableError as error:
            refused[name] = error
    if refused and not sheets:
        raise next(iter(refused.values()))
    # A few rows beside a long table are a summary of it.
    long = [sheet for sheet in sheets if sheet.file_list or _length(sheet) >= MIN_SAMPLES] or sheets
    if left_out := [*refused, *(sheet.part for sheet in sheets if sheet not in long)]:
        long[0].notes.append(f"Left out the worksheet {listed(left_out)}: no signal was found.")
    return long


def _length(sheet: Sheet) -> int:
    return max((len(column.values) for column in sheet.columns), default=0)


def _check_size(stream: IO[bytes]) -> None:
    """calamine fills the whole rectangle up to the furthest cell, and aborts if it cannot."""
    with zipfile.ZipFile(stream) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        cells = 0
        for member in archive.infolist():
            check_member(member)
            with archive.open(member) as content:
                cells += _extent(content)
            if cells > _MOST_CELLS:
                raise UnreadableError(
                    f"Its worksheets span more than the limit of {_MOST_CELLS:,} cells.",
                    "Delete stray cells far from the table, or save it as CSV.",
                )


def _extent(content: IO[bytes]) -> int:
    rows = columns = 0
    block = b""
    while more := content.read(1 << 22):
        block = block[-32:] + more
        if names := _CELL_NAME.findall(block):
            rows = max(rows, *(int(row) for _, row in names))
            columns = max(columns, *map(_column_number, {letters for letters, _ in names}))
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _as_text(cells: list[list], decimal: str | None) -> tuple[list[Row], str]:
    """Numbers typed as text may have decimal commas. True numbers are then written alike."""
    typed = [[c.strip() for c in row if isinstance(c, str)] for row in cells[:HEAD_ROWS]]
    commas = [c for row in body_of(typed) for c in row if "," in c]
    decimal = decimal or ("," if _commas_are_decimal(commas) else ".")
    return [[_text(cell, decimal) for cell in row] for row in cells], decimal


def _commas_are_decimal(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if kind_of(cell, ",") is Cell.NUMBER]
    if numbers and all(kind_of(cell, ".") is Cell.NUMBER for cell in numbers):
        raise UnreadableError(
            f"The text “{numbers[0]}” may be a decimal or a thousand.",
            "Store it as a number, or say which the decimal mark is (--decimal . or --decimal ,).",
        )
    return bool(numbers)


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, datetime | time):
        return cell.isoformat(timespec="microseconds")
    if isinstance(cell, timedelta):
        return (datetime.min + cell).time().isoformat(timespec="microseconds")
    return str(cell).strip()
