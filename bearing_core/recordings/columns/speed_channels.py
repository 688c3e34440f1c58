"""From a column of pulses, pulse times, angles or speeds to a `Tachometer`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.axes import called_time, is_constant
from bearing_core.recordings.columns.quantities import is_level
from bearing_core.recordings.options import Layout
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.speed import pulses
from bearing_core.recordings.speed.measured import SpeedKind, Tachometer
from bearing_core.recordings.units import MILLIVOLTS, SECONDS, SPEED_UNITS, words
from bearing_core.words import printable

_UNIT_IN_NAME = {"rpm": "rpm", "rad": "rad/s", "rads": "rad/s"}
_UNIT_IN_NAME |= dict.fromkeys(("hz", "rps", "freq", "frequency"), "Hz")
_COMMANDED = re.compile(r"set(point)?|ref(erence)?|cmd|command|target|nominal|demand|soll")
_CALLED_SPEED = re.compile("speed|omega|drehzahl|vitesse|转速", re.IGNORECASE)
_COUNTER = re.compile("enc(oder)?|count(s|er)?|pulses|angle|position")
_POINTS_A_TURN = 8
# Points any closer would show the rounding of an edge to a sample, and not the shaft.
_FEWEST_SAMPLES_A_POINT = 200
_MOST_SPEED_POINTS = 20_000
_MOST_COUNT_POINTS = 200
_A_TURN = {"deg": 360, "°": 360, "rad": 2 * np.pi}


@dataclass(frozen=True)
class SpeedChannel:
    """A column that gives the shaft's speed, before its rows are placed among the samples.

    `marks` are the pulses, or the middles of the blocks whose mean speeds are `speeds`. They are
    rows of the signal, or seconds for pulse times. A counter gives its `counts` at them.
    """

    column: Column
    kind: SpeedKind
    per_turn: float | None
    marks: Floats
    speeds: Floats | None = None
    counts: Floats | None = None

    def tachometer(self, placed: Callable[[Floats], Floats], start_s: float) -> Tachometer:
        """The tachometer of a recording that starts at `start_s`. `placed` maps rows to samples."""
        at = self.marks - start_s if self.kind == "pulse times" else placed(self.marks)
        order = np.argsort(at)
        at = at[order]
        if self.counts is not None:
            counts = np.abs(self.counts[order] - self.counts[order[0]])
        elif self.speeds is None:
            at, counts = pulses.counted(at, resolution=1 if self.kind == "pulses" else 0)
            kept = slice(None, None, self._pulses_a_point(at))
            at, counts = at[kept].copy(), counts[kept].copy()
        else:
            speeds = self.speeds[order]
            counts = np.r_[0, np.cumsum(np.diff(at) * (speeds[1:] + speeds[:-1]) / 2)]
        return Tachometer(printable(self.column.name), self.kind, at, counts, self.per_turn)

    def _pulses_a_point(self, at: Floats) -> int:
        """Pulses to each point kept. A few marks on a shaft lie unevenly, so those go by turns."""
        per_turn = int(self.per_turn or 1)
        step = per_turn if per_turn <= 2 * _POINTS_A_TURN else per_turn // _POINTS_A_TURN
        if self.kind == "pulses":
            step *= int(np.ceil(_FEWEST_SAMPLES_A_POINT * len(at) / (step * np.ptp(at))))
        return max(1, min(step, (len(at) - 1) // 2))


def speed_channel(
    column: Column, sheet: Sheet, layout: Layout, n_rows: int, time: Column | None
) -> SpeedChannel | None:
    """A column as pulses, a count or a speed, or `None`. `n_rows` and `time` are the signal's."""
    values = column.values
    known = values[np.isfinite(values)]
    if len(known) < 2:
        return None
    unit = layout.speed_unit or _speed_unit(column)
    called_speed = bool(unit or _CALLED_SPEED.search(column.name))
    if not called_speed and len(known) < n_rows / 2 and (np.diff(known) > 0).all():
        return _pulse_times(column, known, layout, n_rows)
    row_of = _rows_beside(column, sheet, n_rows, time)
    # A speed with a ripple crosses its middle regularly too, but stays far from nought.
    swings = np.ptp(known) > (0.5 if called_speed else 0.15) * np.abs(known).max()
    if swings and pulses.are_regular(edges := pulses.edges(values), resolution=1.01):
        # An angle starts again once a turn, so its wraps are pulses too.
        wraps = timing.direction(known) != 0 and not pulses.is_pulse_train(values)
        return SpeedChannel(
            column, "pulses", layout.pulses or (1 if wraps else None), row_of(edges)
        )
    if not called_speed and _is_count(known, column):
        rows = np.flatnonzero(np.isfinite(values))[:: max(1, len(known) // _MOST_COUNT_POINTS)]
        per_turn = layout.pulses or _A_TURN.get(column.unit or "")
        return SpeedChannel(column, "pulses", per_turn, row_of(rows * 1.0), counts=values[rows])
    if column.unit in MILLIVOLTS or not is_level(known) or not np.median(known):
        return None
    middles, speeds = _block_means(values)
    if len(speeds) < 2 or (unit is None and np.median(speeds) < 10):  # Volts of an idle sensor.
        return None
    return SpeedChannel(
        column, "speed", SPEED_UNITS[unit] if unit else None, row_of(middles), speeds
    )


def best(channels: list[SpeedChannel], layout: Layout) -> SpeedChannel | None:
    """The channel to use: measured, of known scale, and a keyphasor before an encoder."""

    def rank(channel: SpeedChannel) -> tuple[bool, bool, bool, int]:
        commanded = any(map(_COMMANDED.fullmatch, words(channel.column.name)))
        return (
            commanded or is_constant(channel.column),
            channel.per_turn is None,
            channel.kind == "speed",
            len(channel.marks) * (-1 if (layout.pulses or 1) > 1 else 1),
        )

    return min(channels, key=rank, default=None)


def _rows_beside(
    column: Column, sheet: Sheet, n_rows: int, time: Column | None
) -> Callable[[Floats], Floats]:
    """The signal's row for each place in the column: by the column's own rate or times.

    With neither, it lasts as long as the signal.
    """
    filled = _filled(column)
    if column.fs and sheet.fs and column.fs != sheet.fs:
        ratio = sheet.fs / column.fs
        return lambda places: places * ratio
    if filled == n_rows or (len(column.values) == n_rows and _lasts(column, filled)):
        return lambda places: places
    clocks = (c for c in sheet.columns if c.numeric and c is not column and _filled(c) == filled)
    own = next((c for c in clocks if called_time(c) or timing.is_ramp(c.values[:filled])), None)
    if own is None or time is None or own.clock or time.clock:
        return lambda places: places * (n_rows - 1) / max(1, filled - 1)
    scale = SECONDS.get(own.unit or "", 1) / SECONDS.get(time.unit or "", 1)
    first, last = time.values[[0, -1]]
    rows = (own.values[:filled] * scale - first) * (n_rows - 1) / (last - first)
    return lambda places: np.interp(places, np.arange(filled), rows)


def _filled(column: Column) -> int:
    """A column's length without the empty cells that end a short column of a table."""
    return len(column.values) - int(np.isfinite(column.values[::-1]).argmax())


def _lasts(column: Column, filled: int) -> bool:
    """Whether a column runs to the table's end, if only in every so many rows."""
    return filled > 0.9 * len(column.values) or bool(np.isnan(column.values[:filled]).mean() > 0.4)


def _speed_unit(column: Column) -> str | None:
    if column.unit in SPEED_UNITS:
        return column.unit
    if column.unit in {"rps", "1/s"}:
        return "Hz"
    return next(filter(None, map(_UNIT_IN_NAME.get, words(column.name))), None)


def _is_count(values: Floats, column: Column) -> bool:
    """Whether values are the pulses or degrees so far, and not a rising speed."""
    named = any(map(_COUNTER.fullmatch, words(column.name)))
    from_nought = np.ptp(values) > 0.9 * np.abs(values).max()
    return timing.direction(values) != 0 and bool(named or from_nought)


def _pulse_times(column: Column, times: Floats, layout: Layout, n_rows: int) -> SpeedChannel | None:
    if not pulses.are_regular(times):
        return None
    if column.unit in SECONDS:
        return SpeedChannel(column, "pulse times", layout.pulses, times * SECONDS[column.unit])
    if times[-1] <= n_rows and not (times % 1).any():
        return SpeedChannel(column, "pulses", layout.pulses, times)
    in_seconds = times if np.median(np.diff(times)) < 2 else times * SECONDS["ms"]
    return SpeedChannel(column, "pulse times", layout.pulses, in_seconds)


def _block_means(values: Floats) -> tuple[Floats, Floats]:
    """The middle and mean of each block, without gaps or the zeros of a sensor that is starting."""
    known = np.isfinite(values)
    if np.count_nonzero(values == 0) < 0.1 * len(values):
        known &= values != 0
    places = np.flatnonzero(known)
    size = max(
        1, min(_FEWEST_SAMPLES_A_POINT, len(places) // 200), len(places) // _MOST_SPEED_POINTS
    )
    starts = np.arange(0, len(places), size)
    sizes = np.diff(starts, append=len(places))
    speeds = np.add.reduceat(np.abs(values[places]), starts) / sizes
    return np.add.reduceat(places, starts) / sizes, speeds
