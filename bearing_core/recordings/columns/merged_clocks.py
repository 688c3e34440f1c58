"""Tables into which two clocks were merged, with a row for each tick of either.

Between its own ticks a column is empty, or was filled in from its neighbours.
"""

from dataclasses import replace

import numpy as np

from bearing_core import remedies
from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.recordings.columns import timing
from bearing_core.recordings.columns.quantities import is_vibration
from bearing_core.recordings.columns.roles import Roles
from bearing_core.recordings.limits import MIN_SAMPLES
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.words import listed

# How far from its tick a stamp may lie, as a share of the step.
_JITTER = 0.1
_FEWEST_FOREIGN = 2


def on_one_clock(sheet: Sheet, roles: Roles, chosen: bool) -> Sheet | None:
    """The sheet with only the rows of its signal's clock, if it has others.

    Unless the signals were `chosen`, that is the fastest clock that has vibration.
    """
    if roles.time is None or roles.kind != "channels":
        return None
    times = roles.time.values * timing.direction(roles.time.values)
    alike = [c for c in sheet.columns if c.numeric and len(c.values) == len(times)]
    signals = roles.signals if chosen else [c for c in alike if _may_lead(c, roles)]
    if not signals or len(times) < MIN_SAMPLES or not times.any():
        return None
    leader = max(signals, key=lambda c: (is_vibration(c), np.count_nonzero(~np.isnan(c.values))))
    own = _filled_rows(times, leader, alike)
    if own is None:
        stamped = np.flatnonzero(np.isfinite(times))
        even = _even_rows(times[stamped], leader.values[stamped], bool(roles.excluded))
        if even is None:
            return None
        own = stamped[even]
    if not len(filled := np.flatnonzero(~np.isnan(leader.values[own]))):
        return None
    own = own[filled[0] : filled[-1] + 1]
    others = [c for c in alike if np.isnan(c.values[own]).mean() > 0.3 and c is not leader]
    foreign = [c for c in others if c not in roles.excluded]
    notes = [f"Rows excluded as the ticks of a second clock: {len(times) - len(own):,}."]
    if foreign:
        names = listed(column.name for column in foreign)
        notes.append(
            f"Excluded {names}, which has times of its own. To read it, {remedies.SIGNAL}."
        )

    def at_own_times(column: Column) -> Column:
        if len(column.values) != len(times):
            return column
        if column in others and (known := ~np.isnan(column.values)).any():
            values = np.interp(own, np.flatnonzero(known), column.values[known])
            return replace(column, values=values)
        return replace(column, values=column.values[own])

    columns = [at_own_times(column) for column in sheet.columns if column not in foreign]
    return replace(sheet, columns=columns, notes=[*sheet.notes, *notes])


def _may_lead(column: Column, roles: Roles) -> bool:
    """Whether a column may give the clock: a signal, or vibration with many empty cells."""
    if column in roles.signals:
        return True
    return column not in roles.excluded and is_vibration(column) and np.isnan(column.values).any()


def _filled_rows(times: Floats, signal: Column, columns: list[Column]) -> Ints | None:
    """The rows where the signal has a value, unless its empty cells are missing samples."""
    empty = np.isnan(signal.values)
    own = np.flatnonzero(~empty)
    if len(own) < MIN_SAMPLES or (n_between := np.ptp(own) + 1 - len(own)) < _FEWEST_FOREIGN:
        return None
    measured = timing.measure(times[own])
    if measured is None or measured.missing.sum() > n_between - _FEWEST_FOREIGN:
        return None
    # Coarse or jittery stamps hide a missing sample, so there another column must fill the rows.
    in_turn = any(_fills(~np.isnan(column.values), empty) for column in columns)
    return own if in_turn or measured.drift < _JITTER else None


def _fills(filled: Mask, empty: Mask) -> bool:
    return bool(filled[empty].mean() > 0.25 + filled[~empty].mean())


def _even_rows(times: Floats, signal: Floats, has_other: bool) -> Ints | None:
    """The rows that lie a whole step apart, if the others fall between and leave them even."""
    steps = np.diff(times)
    if len(times) < MIN_SAMPLES or (steps < 0).any():
        return None
    # No step is longer than that of the faster clock, but for a few gaps.
    longest = np.quantile(steps, 0.95)
    short = steps < (1 - _JITTER) * longest
    # The other quantity's clock may also have started earlier, or run on.
    outlasts = has_other and max(steps[0], steps[-1]) > 1.5 * longest
    if np.count_nonzero(short) < _FEWEST_FOREIGN and not outlasts:
        return None
    # Two rows of one moment hold one value. If they differ, the clock is merely coarse.
    if (steps == 0).any() and np.mean(np.diff(signal)[steps == 0] == 0) < 0.5:
        return None
    step = float(np.median(steps[np.abs(steps - longest) <= _JITTER * longest]))
    misses = np.array([_distance(times, times + n * step) for n in (-2, -1, 1, 2)]) / step
    # A tick has two more next to it: on one side, or one on each.
    miss = np.maximum(misses[:-1], misses[1:]).min(axis=0)
    own = np.flatnonzero(miss < _JITTER)
    twins = np.flatnonzero(np.diff(times[own]) < 2 * _JITTER * step)
    own = np.delete(own, twins + (miss[own[twins + 1]] >= miss[own[twins]]))
    if not MIN_SAMPLES <= len(own) < len(times) or len(own) < len(times) / 3:
        return None
    even = np.mean(np.abs(np.diff(times[own]) / step - 1) < 2 * _JITTER)
    return own if even > 0.995 else None


def _distance(times: Floats, wanted: Floats) -> Floats:
    """The distance from each wanted time to the nearest stamp."""
    after = np.searchsorted(times, wanted).clip(1, len(times) - 1)
    return np.minimum(np.abs(times[after] - wanted), np.abs(times[after - 1] - wanted))
