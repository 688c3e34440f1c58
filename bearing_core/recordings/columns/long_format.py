"""Tables that give each channel rows of its own, as in `time,axis,value`."""

import re
from dataclasses import replace

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.axes import called_time, key_of
from bearing_core.recordings.limits import MIN_SAMPLES, MOST_CHANNELS
from bearing_core.recordings.sheet import Column, Sheet, as_label

_CHANNEL = re.compile(r"(channel|sensor|axis|direction|variable|signal|tag|device)(id|name|no)?")


def unstack(sheet: Sheet) -> list[Sheet]:
    """The sheet with a column a channel, or a sheet a channel where their times differ."""
    lengths = {len(column.values) for column in sheet.columns}
    if sheet.declared or len(lengths) != 1 or min(lengths) < 2 * MIN_SAMPLES:
        return [sheet]
    time = next((c for c in sheet.columns if c.numeric and (c.clock or called_time(c))), None)
    numbers = sum(column.numeric and column is not time for column in sheet.columns)
    for key in sheet.columns[:MOST_CHANNELS]:
        n_values = numbers - key.numeric
        fits = n_values > 0 if time else n_values == 1
        if fits and _names_channels(key, time) and (groups := _groups(key, time)):
            return _sheets(sheet, key, groups, time)
    return [sheet]


def _names_channels(column: Column, time: Column | None) -> bool:
    """Whether a column names each row's channel, by its heading or by taking turns."""
    called = bool(_CHANNEL.fullmatch(key_of(column)))
    if column.numeric and not called:
        return False
    start = column.values[:MIN_SAMPLES]
    in_turn = bool((start[1:] != start[:-1]).all()) and _repeats(start)
    if column.numeric:
        # A column called `sensor` may hold the samples themselves, and those follow no order.
        return in_turn or int(np.count_nonzero(np.diff(column.values))) < MOST_CHANNELS
    return called or (in_turn and time is not None)


def _repeats(start: np.ndarray) -> bool:
    period = len(set(start.tolist()))
    return period <= len(start) / 2 and bool((start[period:] == start[:-period]).all())


def _groups(key: Column, time: Column | None) -> dict[str, Ints]:
    """Each channel's rows, or nothing if they would not make signals."""
    import pandas as pd

    codes, found = pd.factorize(key.values)
    if not 1 < len(found) <= MOST_CHANNELS:
        return {}
    groups: dict[str, Ints] = {
        as_label(name) or "": np.flatnonzero(codes == n) for n, name in enumerate(found)
    }
    long = all(len(rows) >= MIN_SAMPLES for rows in groups.values())
    in_order = time is None or all(timing.direction(time.values[rows]) for rows in groups.values())
    return groups if long and in_order else {}


def _sheets(sheet: Sheet, key: Column, groups: dict[str, Ints], time: Column | None) -> list[Sheet]:
    def taken(column: Column, rows: Ints, name: str) -> Column:
        return replace(column, name=name, values=column.values[rows])

    others = [column for column in sheet.columns if column is not key]
    values = [column for column in others if column.numeric and column is not time]
    first, *rest = groups.values()
    together = all(len(rows) == len(first) for rows in rest) and (
        time is None or all(np.array_equal(time.values[rows], time.values[first]) for rows in rest)
    )
    notes = [*sheet.notes, f"Its rows were sorted into channels by “{key.name}”."]
    if not together:
        return [
            replace(sheet, columns=[taken(c, rows, c.name) for c in others], part=name, notes=notes)
            for name, rows in groups.items()
        ]
    columns = [taken(column, first, column.name) for column in others if column not in values]
    columns += [
        taken(column, rows, f"{column.name} {name}")
        for name, rows in groups.items()
        for column in values
    ]
    return [replace(sheet, columns=columns, notes=notes)]
