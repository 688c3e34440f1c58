"""Values that wrapped round, as when −1 is written as 65,535."""

from dataclasses import replace

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings.sheet import Column, Sheet
from bearing_core.recordings.speed import pulses

_BITS = (8, 10, 12, 13, 14, 16, 18, 20, 24, 32)
_ENOUGH_TO_TELL = 2**20
_FEWEST_LEAPS = 20


def unwrapped(sheet: Sheet) -> Sheet:
    """The sheet with signed counts that were written as unsigned, or the reverse, put right."""
    periods = {c: period for c in sheet.columns if c.numeric and (period := _period(c.values))}
    if not periods:
        return sheet

    def mended(column: Column) -> Column:
        return replace(column, values=_turned(column.values, periods[column]))

    bits = round(np.log2(max(periods.values())))
    return replace(
        sheet,
        columns=[mended(column) if column in periods else column for column in sheet.columns],
        notes=[*sheet.notes, f"Its values had wrapped round at {bits} bits, and were unwrapped."],
    )


def is_wrapped(signal: Floats) -> bool:
    """Whether a signal in any unit leaps between its extremes, and is smooth with them joined."""
    period = float(np.ptp(signal))
    if np.count_nonzero(leaps := _leaps(signal, period)) < _FEWEST_LEAPS:
        return False
    joined = _turned(signal - signal.min(), period)
    steps = np.abs(np.diff(joined))
    smooth = np.median(steps[leaps]) < 3 * np.sqrt(np.mean(steps[~leaps] ** 2))
    return bool(smooth) and _is_mended(signal, joined, period)


def _period(values: Floats) -> float | None:
    """The power of two at which whole numbers have wrapped."""
    if len(values) < 2 or (values[:64] % 1 > 0).any():
        return None
    counts = values[:_ENOUGH_TO_TELL]
    if not len(counts := counts[np.isfinite(counts)]) or (counts % 1).any():
        return None
    low, high = counts.min(), counts.max()
    reach = high + 1 if low >= 0 else 2 * max(-low, high + 1)
    period = next((2.0**bits for bits in _BITS if reach <= 2**bits), None)
    if period is None or np.count_nonzero(leaps := _leaps(counts, period)) < 2:
        return None
    joined = _turned(counts, period)
    # A lone 65,535 that marks a missing value stays far from the rest.
    rest = max(joined[joined == counts], joined[joined != counts], key=len)
    near = np.median(np.abs(np.diff(joined))[leaps]) <= 2 * np.ptp(rest)
    return period if near and _is_mended(counts, joined, period) else None


def _turned(values: Floats, period: float) -> Floats:
    """Unsigned numbers as signed ones, and signed numbers as unsigned."""
    if np.nanmin(values) < 0:
        return np.where(values < 0, values + period, values)
    return np.where(values >= period / 2, values - period, values)


def _leaps(values: Floats, period: float) -> np.ndarray:
    return np.abs(np.diff(values)) > period / 2


def _is_mended(values: Floats, joined: Floats, period: float) -> bool:
    """Whether unwrapping removed the leaps, and they were not pulses or clipping, rail to rail."""
    before, after = (np.count_nonzero(_leaps(each, period)) for each in (values, joined))
    on_rails = np.mean((values == values.min()) | (values == values.max()))
    if after > 0.1 * before or on_rails > 0.3:
        return False
    sizes = np.abs(joined - (period / 2 if values.min() < 0 < joined.min() else 0))
    glides = np.std(np.diff(sizes)) < np.std(sizes)
    return bool(glides or not pulses.is_pulse_train(values))
