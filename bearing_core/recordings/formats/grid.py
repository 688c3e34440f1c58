"""Rows of cells as a sheet: what text tables and spreadsheets share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bearing_core.arrays import Mask
from bearing_core.recordings import limits
from bearing_core.recordings.columns.named_values import rate_and_speed
from bearing_core.recordings.columns.timing import unwrap
from bearing_core.recordings.dates import start_time
from bearing_core.recordings.formats.cells import (
    Cell,
    Style,
    as_text,
    kind_of,
    to_numbers,
    to_seconds,
)
from bearing_core.recordings.formats.heading import HEAD_ROWS, Heading, Row, find_heading, padded
from bearing_core.recordings.limits import MIN_SAMPLES, UnreadableError
from bearing_core.recordings.sheet import Along, Column, Sheet

_MOST_WORDS = 0.05
_BLOCK_ROWS = 50_000
_SLOW = re.compile("speed|rpm|tach|puls|time", re.IGNORECASE)


def runs_along_rows(head: list[Row], along: Along | None, decimal: str) -> bool:
    """Whether signals run along rows, as they do in a few long rows with no names above them."""
    if along:
        return along == "rows"
    rows = [row for row in head if any(row)]
    width = max(map(len, rows), default=0)
    if width < max(MIN_SAMPLES, len(rows)):
        return False
    first = next(row for row in rows if len(row) > width / 2)
    if first[-1].isalpha() and kind_of(first[-1], decimal) is Cell.TEXT:  # `0,1,2,…,label`
        return False
    return sum(kind_of(cell, decimal) is Cell.TEXT for cell in first[:MIN_SAMPLES]) < 8


def sheet_of_rows(rows: list[Row], source: str, decimal: str, along: Along | None) -> Sheet:
    """The sheet of a table that is in memory whole."""
    if not runs_along_rows(rows[:HEAD_ROWS], along, decimal):
        return _upright_sheet(rows, source, decimal)
    filled = [sum(map(bool, row)) for row in rows]
    first = next(number for number, count in enumerate(filled) if count > max(filled) / 2)
    long_rows = [row for row in rows[first:] if any(row)]
    limits.check_columns(len(long_rows))
    limits.check_values(len(long_rows) * max(map(len, long_rows)))
    preamble = [row[:40] for row in rows[:first]]
    turned = chain(preamble, map(list, zip_longest(*long_rows, fillvalue="")))
    return replace(_upright_sheet(turned, source, decimal), along="rows")


def _upright_sheet(rows: Iterable[Row], source: str, decimal: str) -> Sheet:
    rest = iter(rows)
    head = list(islice(rest, HEAD_ROWS))
    heading = find_heading(head, decimal)
    frames = _frames(chain(head[heading.start :], rest), len(heading.kinds))
    return sheet_of_frames(heading, frames, source)


def _frames(rows: Iterator[Row], width: int) -> Iterator[pd.DataFrame]:
    """The rows a block at a time, since a short row takes many times the memory of its cells."""
    while block := [padded(row, width) for row in islice(rows, _BLOCK_ROWS)]:
        frame = pd.DataFrame(block, dtype=object)
        yield frame.where(frame != "")


def sheet_of_frames(heading: Heading, frames: Iterable[pd.DataFrame], source: str) -> Sheet:
    """The sheet of a table whose rows come a block at a time, with columns numbered from 0."""
    body = _Body(heading)
    for frame in frames:
        body.add(frame)
    fs, rpm = rate_and_speed(heading.stated)
    columns = body.columns()
    return Sheet(columns, source, fs=fs, rpm=rpm, recorded_at=body.began, notes=body.notes)


def _few(name: str, values: NDArray[Any]) -> float:
    """How many cells a column may have and still be only a remark. A slow channel has a name."""
    return 1 if _SLOW.search(name) else 0.1 * len(values)


class _Body:
    """The rows under a heading, gathered block by block into columns."""

    def __init__(self, heading: Heading) -> None:
        self.heading = heading
        self.blocks: list[list[NDArray[Any]]] = [[] for _ in heading.kinds]
        self.numbers_in_row: list[NDArray[Any]] = []
        self.words_in_row: list[NDArray[Any]] = []
        self.n_values = 0
        self.first_word = ""
        self.began: datetime | None = None
        self.notes: list[str] = []

    def add(self, frame: pd.DataFrame) -> None:
        filled = frame.notna().to_numpy()
        if not filled.any(axis=1).all():
            frame, filled = frame[filled.any(axis=1)], filled[filled.any(axis=1)]
        self.n_values += len(frame) * len(self.blocks)
        limits.check_values(self.n_values)
        # A row with cells past the last column has slipped, so none of it can be trusted.
        # Loggers add settings or offsets to their first row.
        slipped = filled[:, len(self.blocks) :].any(axis=1)
        slipped[: not self.words_in_row] = False
        numbers, words = np.zeros(len(frame), np.int16), slipped.astype(np.int16)
        for place, kind in enumerate(self.heading.kinds):
            values, is_word = self._converted(frame[place], kind, self.heading.styles[place])
            if kind in {Cell.NUMBER, Cell.STAMP}:
                values = np.where(slipped, np.nan, values) if slipped.any() else values
                numbers += ~np.isnan(values)
                words += is_word
                if is_word.any() and not self.first_word:
                    self.first_word = str(frame[place].iloc[int(is_word.argmax())])[:40]
            self.blocks[place].append(values)
        self.numbers_in_row.append(np.where(slipped, -1, numbers).astype(np.int16))
        self.words_in_row.append(words)

    def _converted(self, cells: pd.Series, kind: Cell, style: Style) -> tuple[NDArray[Any], Mask]:
        if kind is Cell.TEXT:
            codes, texts = pd.factorize(as_text(cells))
            return np.asarray(texts, dtype=object)[codes], np.zeros(len(cells), bool)
        if kind is not Cell.STAMP:
            return to_numbers(cells, style)
        if self.began is None and len(cells):
            self.began = start_time(str(cells.iloc[0]).strip())
        return to_seconds(cells)

    def _rows_kept(self) -> Mask:
        """Which rows are data: not a row of words, such as a repeated header, nor a footer."""
        numbers, words = np.concatenate(self.numbers_in_row), np.concatenate(self.words_in_row)
        if not (numbers.any() or words.any()):
            raise UnreadableError(*limits.ONLY_MISSING)
        keep = (numbers != 0) | (words == 0)
        # A last row with fewer values than the one before is a total, or was cut off.
        clean = np.flatnonzero((words == 0) & (numbers > 0))
        if len(clean) > 1 and numbers[clean[-1]] < numbers[clean[-2]]:
            clean = clean[:-1]
        end = clean[-1] + 1 if len(clean) else 0
        if end < len(keep) - 20 and numbers[end:-20].any():
            end = len(keep)
        keep[end:] = False
        if np.count_nonzero(words[:end]) > max(3, _MOST_WORDS * end) or not keep.any():
            example = f", such as “{self.first_word}”" if self.first_word else ""
            raise UnreadableError(
                f"{np.count_nonzero(words):,} of its rows hold words or extra cells where numbers "
                f"should be{example}.",
                "Keep one table in the file, with one decimal mark.",
            )
        if dropped := np.count_nonzero(~keep):
            self.notes.append(f"Rows excluded as a footer, as text or as cut off: {dropped:,}.")
        return keep

    def columns(self) -> list[Column]:
        keep = self._rows_kept()
        rows = slice(None) if keep.all() else keep
        heading = self.heading
        columns: list[Column] = []
        for place, (kind, name) in enumerate(zip(heading.kinds, heading.names, strict=True)):
            values = np.concatenate(self.blocks[place])[rows]
            self.blocks[place].clear()
            if kind is Cell.BLANK and np.count_nonzero(~np.isnan(values)) <= _few(name, values):
                continue
            unit, clock = heading.units[place], kind is Cell.STAMP
            if clock:
                values, unit = unwrap(unwrap(values, 86_400), 3600), "s"
            title = name or f"column {len(columns) + 1}"
            columns.append(Column(title, values, unit, named=bool(name), clock=clock))
        first, last = (_is_marker(columns, row) for row in (0, -1))
        if first or last:
            self.notes.append(f"Rows excluded as markers of the start or end: {first + last}.")
        return [replace(c, values=c.values[int(first) : len(c.values) - last]) for c in columns]


def _is_marker(columns: list[Column], row: int) -> bool:
    """Whether a row is a marker: one number, such as 999, far outside some column's values."""
    if len(columns) < 2 or len(columns[0].values) < MIN_SAMPLES:
        return False
    cells = {column.values[row] for column in columns}
    if len(cells) > 1 or not columns[0].numeric or not abs(marker := cells.pop()) > 0:
        return False
    spans = [(np.fmin.reduce(c.values[1:-1]), np.fmax.reduce(c.values[1:-1])) for c in columns]
    return any(low < high and not 2 * low - high <= marker <= 2 * high - low for low, high in spans)
