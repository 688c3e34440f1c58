"""Parquet, through Arrow."""

import json
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from bearing_core.recordings import limits
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.metadata import rate_and_speed
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.units import split_unit


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    file = parquet.ParquetFile(stream)
    facts = file.metadata
    limits.check_columns(facts.num_columns)
    groups = [facts.row_group(number) for number in range(facts.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups))
    limits.check_values(
        sum(group.column(n).num_values for group in groups for n in range(facts.num_columns))
    )
    table = file.read(use_threads=False)
    columns = filter(None, map(_column, table.column_names, table.columns))
    fs, rpm = rate_and_speed(_stated(table.schema.metadata or {}))
    return [Sheet(list(columns), "Parquet", fs=fs, rpm=rpm)]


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
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
        return Column(name, values.cast(pa.float64(), safe=False).to_numpy(), unit, named)
    if types.is_nested(kind):
        return None
    return Column(name, values.cast(pa.string()).fill_null("").to_numpy())
