"""Tables as CSV, xlsx, LaTeX or Parquet, without their index. No text becomes a formula."""

import codecs
import io
import os
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from bearing_core.errors import DataError, FileError
from bearing_core.export.atomic_files import writing
from bearing_core.export.latex import latex_bytes

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS = 2**20 - 1, 2**14


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """CSV for a download, with a byte-order mark: without it, Excel on Windows garbles ″ and ²."""
    return codecs.BOM_UTF8 + _plain_csv(frame)


def _plain_csv(frame: pd.DataFrame) -> bytes:
    """CSV for programs, to which a byte-order mark would be part of the first column's name."""
    return _inert_frame(frame).to_csv(index=False, lineterminator="\r\n").encode()


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    """An Excel workbook of one sheet."""
    if len(frame) > _EXCEL_ROWS or frame.shape[1] > _EXCEL_COLUMNS:
        raise DataError(
            f"Excel holds {_EXCEL_ROWS:,} rows and {_EXCEL_COLUMNS:,} columns, and the table has "
            f"{len(frame):,} and {frame.shape[1]:,}. Save it as CSV."
        )
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        # With `strings_to_formulas` off, "{=...}" would still be written as a formula.
        sheet.add_write_handler(str, Worksheet.write_string)
        sheet.write_row(0, 0, map(str, frame.columns), book.add_format({"bold": True}))
        for column, (_, cells) in enumerate(frame.items()):
            sheet.write_column(1, column, cells.astype(object).where(cells.notna(), None).tolist())
        sheet.set_column(0, max(0, frame.shape[1] - 1), 16)
        sheet.freeze_panes(1, 0)
    return content.getvalue()


FORMATS = {".csv": csv_bytes, ".xlsx": xlsx_bytes, ".tex": latex_bytes}
_ON_DISK = FORMATS | {".csv": _plain_csv}


def write_table(frame: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a table's columns as .csv, .xlsx or .tex, whose caption is `attrs["caption"]`."""
    path = Path(path)
    if (encode := _ON_DISK.get(path.suffix.lower())) is None:
        remedy = "End its name in .csv, .xlsx or .tex."
        raise FileError(str(path), "Tables are CSV, Excel or LaTeX.", remedy)
    with writing(path) as partial:
        partial.write_bytes(encode(frame))


def stream_csv(frames: Iterable[pd.DataFrame], sink: IO[bytes]) -> None:
    """Write the pieces of one long table of numbers and text, as they come."""
    for number, frame in enumerate(frames):
        options = pyarrow.csv.WriteOptions(include_header=not number)
        pyarrow.csv.write_csv(_arrow(_inert_frame(frame)), sink, options)


def stream_parquet(frames: Iterable[pd.DataFrame], sink: IO[bytes]) -> None:
    tables = map(_arrow, frames)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(sink, first.schema, use_dictionary=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


STREAMS = {".csv": stream_csv, ".parquet": stream_parquet}


def _arrow(frame: pd.DataFrame) -> pa.Table:
    """A piece of a table for Arrow.

    Text is typed as such, since a piece may have no label at all.
    """
    columns = [
        pa.array(cells, None if cells.dtype.kind in "iuf" else pa.string())
        for _, cells in frame.items()
    ]
    return pa.table(columns, names=list(frame.columns))


def _inert(cell: Any) -> Any:
    """A cell that no spreadsheet runs as a formula: such text gets a leading apostrophe."""
    runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def _inert_frame(frame: pd.DataFrame) -> pd.DataFrame:
    safe = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biufcmM":
            cells = [_inert(cell) for cell in frame.iloc[:, place]]
            safe.isetitem(place, np.array(cells, dtype=object))
    safe.columns = [_inert(str(name)) for name in frame.columns]
    return safe
