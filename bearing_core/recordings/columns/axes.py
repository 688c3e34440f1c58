"""Telling time, clock, index and frequency columns from signals."""

import re
from dataclasses import dataclass

import numpy as np

from bearing_core.recordings.columns import timing
from bearing_core.recordings.sheet import Column
from bearing_core.recordings.units import SECONDS, time_unit_in, words

_TIME_WORDS = {"time", "times", "timestamp", "timestamps", "datetime", "t", "ts", "elapsed"}
_TIME_WORDS |= {"epoch", "zeit", "temps", "tiempo", "tempo", "czas", "tijd", "tid"}
_TIME_WORDS |= {"时间", "時間", "время"}
_INDEX = re.compile(r"index|idx|id|n|i|no|nr|num|number|row|count|counter|sample(s|no|number|id)?")
_CLOCK_PART = re.compile(r"(year|month|day|date|hour|minute|second|(milli|micro|μ|u)sec(ond)?)s?")
_FREQUENCY = re.compile(r"freq.*|f|f?k?hz")


@dataclass(frozen=True)
class Axes:
    """A table's axes: `every` one, the `time` that gives the rate, and any of `frequency`.

    The `unexplained` ones rise steadily, and nothing says why.
    """

    every: list[Column]
    time: Column | None
    frequency: Column | None
    unexplained: list[Column]


def key_of(column: Column) -> str:
    """A column's own name as patterns match it: `run.Sample Rate` gives `samplerate`."""
    return "".join(words(column.name.rpartition(".")[2] or column.name)) if column.named else ""


def is_constant(column: Column) -> bool:
    return not np.fmax.reduce(column.values) > np.fmin.reduce(column.values)


def find_axes(columns: list[Column], first: Column) -> Axes:
    clock, clock_parts = _clock(columns)
    every = [c for c in columns if c in clock_parts or _is_axis(c, first=c is first)]
    alone = [column for column in every if column not in clock_parts]
    frequencies = [c for c in alone if c.unit in {"Hz", "kHz"} or _FREQUENCY.fullmatch(key_of(c))]
    times = [column for column in alone if _could_be_time(column)]
    # The finest clock is best, and one that states its unit better still.
    times.sort(key=lambda c: (_ends_early(c), not _states_unit(c), -_ticks(c)))
    explained = [*times[:1], *frequencies]
    return Axes(
        every,
        clock or next(map(_as_clock, times), None),
        next(iter(frequencies), None),
        [column for column in alone if column not in explained and is_unexplained_ramp(column)],
    )


def is_unexplained_ramp(column: Column) -> bool:
    """Whether a column rises like a speed or pulse times. A second time column starts at 0."""
    known = column.clock or called_time(column) or _INDEX.fullmatch(key_of(column))
    counts = timing.is_counter(column.values, share=timing.RESTARTING)
    return not (known or counts) and column.values[0] > 0 and timing.is_ramp(column.values)


def _as_clock(column: Column) -> Column:
    if column.clock or _states_unit(column):
        return column
    surely = bool(re.search("datetime|hhmm", key_of(column))) and 1e7 <= column.values[0] < 24e7
    seconds = timing.from_digits(column.values, surely=surely or "hhmm" in key_of(column))
    return column if seconds is None else Column(column.name, seconds, "s", clock=True)


def _ends_early(column: Column) -> bool:
    """Whether a column's last cells are empty, as with the times of a slower channel."""
    return bool(np.isnan(column.values[-len(column.values) // 20 :]).all())


def _ticks(column: Column) -> int:
    return int(np.count_nonzero(np.abs(np.diff(column.values[:5000])) > 0))


def _states_unit(column: Column) -> bool:
    return column.unit in SECONDS or (column.named and time_unit_in(column.name) is not None)


def called_time(column: Column) -> bool:
    return _states_unit(column) or (column.named and bool(_TIME_WORDS & set(words(column.name))))


def _is_axis(column: Column, first: bool) -> bool:
    key = key_of(column)
    if column.clock or _CLOCK_PART.fullmatch(key) or key in _TIME_WORDS - {"t", "ts"}:
        return True
    if timing.is_counter(column.values, share=timing.RESTARTING):
        return True
    if called_time(column) or _INDEX.fullmatch(key):
        return timing.direction(column.values) != 0
    return timing.is_ramp(column.values) or (first and timing.is_ramp(column.values[::-1]))


def _could_be_time(column: Column) -> bool:
    if is_constant(column):
        return False
    if called_time(column) or column.clock:
        counts = timing.is_counter(column.values) and not timing.evident_unit(column.values, 1)
        return _states_unit(column) or not counts
    anonymous = not column.named or key_of(column) in {"x", "xvalue", "xaxis", "data"}
    return anonymous and column.unit is None and not timing.is_counter(column.values)


def _clock(columns: list[Column]) -> tuple[Column | None, list[Column]]:
    """Hour, minute and second columns, joined into one."""
    for start in range(min(4, len(columns))):
        for width in (4, 3):
            parts = columns[start : start + width]
            if len(columns) <= start + width:
                continue
            if parts[0].named and key_of(parts[0]) not in {"h", "hh", "hr", "hour", "hours"}:
                continue
            seconds = timing.clock_seconds([part.values for part in parts])
            if seconds is not None:
                return Column(parts[0].name, seconds, "s", clock=True), parts
    return None, []
