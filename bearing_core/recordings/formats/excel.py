"""Spreadsheets, through calamine. Each worksheet that holds a table is a sheet."""

import json
import re
import subprocess
import sys
import zipfile
from functools import partial
from typing import IO

from bearing_core import remedies
from bearing_core.recordings.formats import Hints, captures, file_lists, grid, workbook
from bearing_core.recordings.formats.cells import Cell, kind_of
from bearing_core.recordings.formats.heading import HEAD_ROWS, Row, body_of
from bearing_core.recordings.formats.workbook import MOST_CELLS, Cells
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError, check_bytes
from bearing_core.recordings.sheet import Sheet
from bearing_core.recordings.zips import check_member
from bearing_core.words import listed

SOURCE = "spreadsheet"
_MOST_SECONDS = 300
# An empty cell that only has a style takes no room.
_CELL_NAME = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'](?![^<>]{0,200}(?:/>|></))""")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    sheets, refused = [], {}
    for name, cells in _worksheets(stream).items():
        try:
            sheets += _sheets(name, cells, hints) if cells else []
        except UnreadableError as error:
            refused[name] = error
    if refused and not sheets:
        raise next(iter(refused.values()))
    # A few rows beside a long table are a summary of it.
    long = [sheet for sheet in sheets if sheet.file_list or _length(sheet) >= MIN_SAMPLES] or sheets
    if excluded := [*refused, *(sheet.part for sheet in sheets if sheet not in long)]:
        long[0].notes.append(f"Excluded the worksheet {listed(excluded)}: no signal was found.")
    return long


def _sheets(name: str, cells: Cells, hints: Hints) -> list[Sheet]:
    rows, decimal = _as_text(cells, hints.decimal)
    if any(map(captures.holds_capture, rows[:10])):
        return captures.sheets_of_rows(rows, SOURCE)
    table = partial(grid.sheet_of_rows, rows, SOURCE, decimal, hints.along)
    sheet = file_lists.with_table(file_lists.in_rows(rows), SOURCE, table)
    sheet.part = name
    return [sheet]


def _worksheets(stream: IO[bytes]) -> dict[str, Cells]:
    """Each worksheet's cells, by its name.

    calamine fills the whole rectangle up to the furthest cell, and aborts if it cannot. An xlsx
    file can be measured first. The others are read by a process of their own.
    """
    zipped = stream.read(2) == b"PK"
    if zipped and _is_xlsx_that_fits(stream):
        stream.seek(0)
        return workbook.worksheets(stream)
    stream.seek(0)
    command = [sys.executable, "-P", workbook.__file__]
    done = subprocess.run(command, input=stream.read(), capture_output=True, timeout=_MOST_SECONDS)
    if done.returncode:
        raise UnreadableError(
            "It is locked with a password, damaged, too large, or not a workbook.",
            "Save it as xlsx or CSV, without a password.",
        )
    return json.loads(done.stdout)


def _length(sheet: Sheet) -> int:
    return max((len(column.values) for column in sheet.columns), default=0)


def _is_xlsx_that_fits(stream: IO[bytes]) -> bool:
    with zipfile.ZipFile(stream) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        cells = 0
        for member in archive.infolist():
            check_member(member)
            with archive.open(member) as content:
                cells += _extent(content)
            if cells > MOST_CELLS:
                raise UnreadableError(
                    f"Its worksheets span more than the limit of {MOST_CELLS:,} cells.",
                    "Delete stray cells far from the table, or save it as CSV.",
                )
        return "xl/workbook.xml" in archive.namelist()


def _extent(content: IO[bytes]) -> int:
    rows = columns = 0
    block = b""
    while more := content.read(1 << 22):
        block = block[-300:] + more
        # A tag that the block cuts is judged with the next one.
        last = len(block) - 240 * (len(more) == 1 << 22)
        if names := [name.groups() for name in _CELL_NAME.finditer(block) if name.start() < last]:
            rows = max(rows, *(int(row) for _, row in names))
            columns = max(columns, *map(_column_number, {letters for letters, _ in names}))
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _as_text(cells: Cells, decimal: str | None) -> tuple[list[Row], str]:
    """The rows as text, and their decimal mark, which is that of any numbers typed as text."""
    typed = [[c.strip() for c in row if isinstance(c, str)] for row in cells[:HEAD_ROWS]]
    commas = [c for row in body_of(typed) for c in row if "," in c]
    decimal = decimal or ("," if _commas_are_decimal(commas) else ".")
    return [[_text(cell, decimal) for cell in row] for row in cells], decimal


def _commas_are_decimal(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if kind_of(cell, ",") is Cell.NUMBER]
    if numbers and all(kind_of(cell, ".") is Cell.NUMBER for cell in numbers):
        raise UnreadableError(
            f"The text “{numbers[0]}” may be a decimal or a thousand.",
            f"{remedies.DECIMAL_MARK} Or store it as a number.",
        )
    return bool(numbers)


def _text(cell: str | float, decimal: str) -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0").replace(".", decimal)
