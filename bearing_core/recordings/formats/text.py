"""Text tables, with any separator, through pandas."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

import pandas as pd
from charset_normalizer import from_bytes

from bearing_core.recordings import limits
from bearing_core.recordings.formats import Hints, grid
from bearing_core.recordings.formats.cells import Cell
from bearing_core.recordings.formats.dialect import SPACES, Dialect, sniff
from bearing_core.recordings.formats.heading import HEAD_ROWS, Heading, find_heading
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sheet import Sheet

SOURCE = "text table"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "latin_1"]
_HEAD_CHARACTERS = 2_000_000
_BLOCK_CELLS = 2_000_000
_SPARE_COLUMNS = 2
# A table that runs along its rows is held as Python strings, at about 100 bytes a cell.
_MOST_CELLS_IN_ROWS = 20_000_000


def decoded(stream: IO[bytes]) -> IO[str]:
    start = stream.read(32_768)
    # Cutting the sample must not cut a character.
    sample = start.rstrip(bytes(range(128, 256))) if stream.read(1) else start
    stream.seek(0)
    match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or len(re.findall("[\0-\b\x0e-\x19]", str(match))) > len(sample) / 200:
        raise UnreadableError(
            "It is not in a format that Bearing Lens reads.",
            "Use MAT, CSV, xlsx, WAV, NPY, NPZ, Parquet, TDMS, LVM or UFF.",
        )
    encoding = "utf_8_sig" if match.encoding in {"ascii", "utf_8"} else match.encoding
    return io.TextIOWrapper(stream, encoding, errors="replace")


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    text = decoded(stream)
    lines = _first_lines(text)
    dialect = sniff(lines, hints.decimal)
    head = [dialect.split(line) for line in lines]
    text.seek(0)
    listing = grid.lists_files(head) and sum(1 for _ in text) <= 2 * limits.MAX_FILES
    text.seek(0)
    if listing or grid.runs_along_rows(head, hints.along, dialect.decimal):
        rows = _all_rows(text, dialect)
        return [grid.sheet_of_rows(rows, SOURCE, dialect.decimal, hints.along)]
    heading = find_heading(head, dialect.decimal)
    for _ in islice(text, heading.start):
        pass
    frames = _frames(text, dialect, heading, max(map(len, head[heading.start :])))
    return [grid.sheet_of_frames(heading, frames, SOURCE)]


def _first_lines(text: IO[str]) -> list[str]:
    lines: list[str] = []
    size = 0
    while len(lines) < HEAD_ROWS and size < _HEAD_CHARACTERS:
        if not (line := text.readline(_HEAD_CHARACTERS)):
            break
        lines.append(line.rstrip("\n"))
        size += len(line)
    return lines


def _all_rows(text: IO[str], dialect: Dialect) -> list[list[str]]:
    rows, cells = [], 0
    for line in text:
        cells += 1 + line.count(dialect.separator)
        if cells > _MOST_CELLS_IN_ROWS:
            raise UnreadableError(
                f"Its signals run along rows, and pass the limit of {_MOST_CELLS_IN_ROWS:,} cells.",
                "Save it with a column a channel.",
            )
        rows.append(dialect.split(line.rstrip("\n")))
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
