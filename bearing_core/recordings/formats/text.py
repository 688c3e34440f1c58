"""Text tables, with any separator, through pandas."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd

from bearing_core.recordings.columns.timing import is_counter
from bearing_core.recordings.encodings import encoding_of
from bearing_core.recordings.formats import (
    Hints,
    captures,
    file_lists,
    grid,
    printed_lines,
    row_ends,
)
from bearing_core.recordings.formats.cells import Cell
from bearing_core.recordings.formats.dialect import SPACES, Dialect, around_captures, sniff
from bearing_core.recordings.formats.heading import HEAD_ROWS, Heading, find_heading
from bearing_core.recordings.limits import (
    CHOOSE_SAMPLES,
    MAX_LINE_BYTES,
    UnreadableError,
    check_values,
)
from bearing_core.recordings.sheet import Column, Sheet

SOURCE = "text table"
_HEAD_CHARACTERS = 2_000_000
_BLOCK_CELLS = 2_000_000
_SPARE_COLUMNS = 2
# A table that runs along its rows is held as Python strings, at about 100 bytes a cell.
_MOST_CELLS_IN_ROWS = 20_000_000
_MOST_LINES_IN_CELL = 4
_OPEN_QUOTE = re.compile(r'(^|[,;\t])"[^"]*$')
_MARKUP = re.compile(r"\s*(\{|\[\s*[-\d\[{]|<\?xml|<!doctype|<html)", re.IGNORECASE)
_OTHER_FORMAT = (
    "It is not in a format that Bearing Lens reads.",
    "Use MAT, HDF5, CSV, Excel, WAV, NPY, NPZ, Parquet, TDMS, LVM or UFF.",
)


def decoded(stream: IO[bytes], encoding: str | None) -> io.TextIOWrapper:
    start = stream.read(_HEAD_CHARACTERS // 10)
    if not (encoding := encoding or encoding_of(start)):
        raise UnreadableError(*_OTHER_FORMAT)
    _check_lines(stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="replace")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    text = decoded(stream, hints.encoding)
    lines = _first_lines(text)
    if mark := row_ends.row_end_in(lines, hints.decimal):
        rows = row_ends.with_line_breaks(text, mark)
        sheets = [_table(rows, _first_lines(rows), hints)]
        if sum(line.count(mark) > 1 for line in lines) > 1:
            sheets[0].notes.append(f"Its rows end in “{mark}”. Its lines were joined end to end.")
    else:
        sheets = _sheets(text, lines, hints)
    for sheet in sheets:
        sheet.encoding = text.encoding
    return sheets


def _check_lines(stream: IO[bytes]) -> None:
    """Refuse a line that is too long before it is held, which takes several times its size."""
    stream.seek(0)
    length = n_lines = 0
    while block := stream.read(2**20):
        last_break = max(block.rfind(b"\n"), block.rfind(b"\r"))
        length = length + len(block) if last_break < 0 else len(block) - last_break
        if length > MAX_LINE_BYTES:
            raise UnreadableError(
                f"One of its lines passes the limit of {MAX_LINE_BYTES / 1e6:g} MB.",
                "Save it with a row a sample.",
            )
        check_values(n_lines := n_lines + block.count(b"\n"))


def _sheets(text: IO[str], lines: list[str], hints: Hints) -> list[Sheet]:
    markup = _MARKUP.match("".join(lines[:2]))
    if markup and (described := file_lists.sidecar(text)):
        return [described]
    body = [line for line in lines if line.strip()][-20:]
    if len(body) > 1 and (template := printed_lines.template_of(body)):
        text.seek(0)
        table = io.StringIO("".join(printed_lines.as_table(text, template)))
        return [_table(table, _first_lines(table), hints)]
    if markup:
        raise UnreadableError(*_OTHER_FORMAT)
    if dialect := around_captures(lines):
        text.seek(0)
        return captures.sheets_of_rows(map(dialect.split, _lines(text)), SOURCE)
    entries = file_lists.in_text(text, lines)
    return [file_lists.with_table(entries, SOURCE, partial(_table, text, lines, hints))]


def _table(text: IO[str], lines: list[str], hints: Hints) -> Sheet:
    if not _is_prose(lines):
        return _parsed(text, lines, hints)
    # A table may have a column of long remarks, and prose a number here and there.
    with suppress(UnreadableError):
        if any(map(_is_measured, (sheet := _parsed(text, lines, hints)).columns)):
            return sheet
    raise UnreadableError("It is prose, not a table of numbers.", CHOOSE_SAMPLES)


def _is_measured(column: Column) -> bool:
    filled = column.numeric and np.isfinite(column.values).mean() > 0.9
    return bool(filled and len(set(column.values[:1000])) > 3 and not is_counter(column.values))


def _is_prose(lines: list[str]) -> bool:
    """Whether the lines are mostly words with spaces between them, down to the last."""
    body = " ".join(lines[len(lines) // 2 :])[-20_000:]
    in_sentences = re.findall(r"(?:[^\W\d_]+[.,;:!?]? ){2,}", body)
    return sum(map(len, in_sentences)) > len(body) / 2 and len(set(body.split())) > 8


def _parsed(text: IO[str], lines: list[str], hints: Hints) -> Sheet:
    dialect = sniff(_telling_lines(lines, text), hints.decimal)
    head = [dialect.split(line) for line in lines]
    text.seek(0)
    if grid.runs_along_rows(head, hints.along, dialect.decimal):
        return grid.sheet_of_rows(_all_rows(text, dialect), SOURCE, dialect.decimal, "rows")
    heading = find_heading(head, dialect.decimal)
    for _ in islice(_lines(text), heading.start):
        pass
    frames = _frames(text, dialect, heading, max(map(len, head[heading.start :])))
    return grid.sheet_of_frames(heading, frames, SOURCE)


def _lines(text: IO[str], longest: int = -1) -> Iterator[str]:
    """The text's lines. A break inside quotes, as in a spreadsheet's heading, becomes a space."""
    while line := text.readline(longest):
        if line.count('"') % 2 and _OPEN_QUOTE.search(line):
            place, joined = text.tell(), line
            for _ in range(_MOST_LINES_IN_CELL):
                joined = f"{joined.rstrip()} {text.readline(longest)}"
                if joined.count('"') % 2 == 0:
                    line = joined
                    break
            else:
                text.seek(place)
        yield line.rstrip("\n").removeprefix("\ufeff")


def _first_lines(text: IO[str]) -> list[str]:
    text.seek(0)
    lines, size = [], 0
    for line in islice(_lines(text, _HEAD_CHARACTERS), HEAD_ROWS):
        lines.append(line)
        if (size := size + len(line)) >= _HEAD_CHARACTERS:
            break
    return lines


def _telling_lines(first: list[str], text: IO[str]) -> list[str]:
    """Lines that show the decimal mark: later ones, if a run of zeros at the start hides it."""
    if any("," in line or "." in line for line in first[HEAD_ROWS // 2 :]):
        return first
    text.seek(0)
    further = text.read(_HEAD_CHARACTERS).split("\n")[len(first) :]
    marked = list(islice((line for line in further if "," in line), HEAD_ROWS))
    return first[:20] + marked if len(marked) > 80 else first


def _all_rows(text: IO[str], dialect: Dialect) -> list[list[str]]:
    rows, cells = [], 0
    for line in _lines(text):
        cells += 1 + line.count(dialect.separator)
        if cells > _MOST_CELLS_IN_ROWS:
            raise UnreadableError(
                f"Its signals run along rows, and pass the limit of {_MOST_CELLS_IN_ROWS:,} cells.",
                "Save it with a column a channel.",
            )
        rows.append(dialect.split(line))
    return rows


def _frames(
    text: IO[str], dialect: Dialect, heading: Heading, widest: int
) -> Iterator[pd.DataFrame]:
    width = max(widest, len(heading.kinds)) + _SPARE_COLUMNS
    as_written = {Cell.TEXT, Cell.STAMP}
    try:
        yield from pd.read_csv(
            text,
            sep=r"\s+" if dialect.separator == SPACES else dialect.separator,
            decimal=dialect.decimal,
            names=range(width),
            index_col=False,
            dtype={place: str for place, kind in enumerate(heading.kinds) if kind in as_written},
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            low_memory=False,
            chunksize=max(100, _BLOCK_CELLS // width),
        )
    except (pd.errors.ParserError, csv.Error) as error:
        line = re.search(r"(?:line|row) (\d+)", str(error))
        place = f"Line {int(line[1]) + heading.start:,}" if line else "A line"
        raise UnreadableError(
            f"{place} has extra cells or an open quote.", "Correct or remove that line."
        ) from error
