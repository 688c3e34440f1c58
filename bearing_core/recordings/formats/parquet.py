"""Parquet, through Arrow."""

import json
from datetime import datetime
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from bearing_core.recordings import limits
from bearing_core.recordings.columns.named_values import rate_and_speed
from bearing_core.recordings.formats import Hints, captures
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.units import split_unit


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    file = parquet.ParquetFile(stream)
    metadata = file.metadata
    limits.check_columns(metadata.num_columns)
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups))
    limits.check_values(
        sum(group.column(n).num_values for group in groups for n in range(metadata.num_columns))
    )
    table = file.read(use_threads=False)
    stated = _stated(table.schema.metadata or {})
    if lists := _lists_of_samples(table):
        return [_capture(table, lists, row, stated) for row in range(len(table))]
    columns = filter(None, map(_column, table.column_names, table.columns))
    fs, rpm = rate_and_speed(stated)
    return [Sheet(list(columns), "Parquet", fs=fs, rpm=rpm, recorded_at=_began(table))]


def _began(table: pa.Table) -> datetime | None:
    """The first stamp, on the clock of its own time zone, as a text table's is."""
    stamps = (pc.min(each).as_py() for each in table.columns if types.is_timestamp(each.type))
    first = next(filter(None, stamps), None)
    # A clock that was never set starts in 1970.
    return datetime.combine(first.date(), first.time()) if first and first.year > 1970 else None


def _lists_of_samples(table: pa.Table) -> list[str]:
    return [
        name
        for name, cells in zip(table.column_names, table.columns, strict=True)
        if hasattr(cells.type, "value_field")
        and _is_number(cells.type.value_type)
        and (pc.min(pc.list_value_length(cells)).as_py() or 0) >= limits.MIN_SAMPLES
    ]


def _capture(table: pa.Table, lists: list[str], row: int, stated: list[tuple[str, str]]) -> Sheet:
    signals = {name: table[name][row].values.to_numpy(False).astype(np.float64) for name in lists}
    cells = {name: table[name][row].as_py() for name in table.column_names if name not in lists}
    others = {k: str(v) for k, v in cells.items() if isinstance(v, str | int | float | datetime)}
    sheet = captures.sheet_of_capture(row + 1, signals, others, "Parquet")
    fs, rpm = rate_and_speed(stated)
    sheet.fs, sheet.rpm = sheet.fs or fs, sheet.rpm or rpm
    return sheet


def _is_number(kind: pa.DataType) -> bool:
    return types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind)


def _stated(metadata: dict[bytes, bytes]) -> list[tuple[str, str]]:
    attributes = json.loads(metadata.get(b"PANDAS_ATTRS", b"{}"))
    pairs = [(k.decode(errors="replace"), v.decode(errors="replace")) for k, v in metadata.items()]
    return pairs + [(name, str(value)) for name, value in attributes.items()]


def _column(heading: str, values: pa.ChunkedArray) -> Column | None:
    name, unit = split_unit(heading)
    named = not (heading.isdigit() or heading.startswith("__index_level_"))
    name = f"column {heading}" if heading.isdigit() else name
    kind = values.type
    if types.is_timestamp(kind) or types.is_duration(kind) or types.is_time64(kind):
        ticks = values.cast(pa.int64())
        elapsed = pc.subtract(ticks, pc.min(ticks)).to_numpy().astype(np.float64)
        seconds = elapsed / {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        return Column(name, seconds, "s", clock=True)
    if _is_number(kind):
        return Column(name, values.cast(pa.float64(), safe=False).to_numpy(), unit, named)
    try:
        return Column(name, values.cast(pa.string()).fill_null("").to_numpy())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # Bytes, lists and the like.
        return None
