"""The rate, gaps and unevenness of a column of times."""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.recordings.columns.named_values import plausible_in_seconds, roundest
from bearing_core.recordings.dates import EPOCH_SECONDS, SPREADSHEET_DAYS

_SOME_REPEAT = 0.02
# The share of steps that are 1 in a counter that starts again, at 16 or 256.
RESTARTING = 0.85


@dataclass(frozen=True)
class Timing:
    """What a column of times says of the sampling.

    `missing[i]` samples are absent before row `gaps[i]`. `step` is in the column's unit.
    `drift` is the furthest that any stamp lies from even sampling, in samples. `crowded` is the
    share of steps that are less than half the usual one.
    """

    step: float
    tolerance: float
    gaps: Ints
    missing: Ints
    drift: float
    steady: bool
    crowded: float

    def rate(self, seconds_per_unit: float) -> float:
        return roundest(1 / (self.step * seconds_per_unit), self.tolerance)


def direction(values: Floats) -> int:
    """1 if the values rise nearly throughout, -1 if they fall, and 0 for anything like a signal."""
    for length in (2000, len(values)):
        steps = np.diff(values[:length])
        up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        if min(up, down) > 0.02 * (up + down):
            return 0
    return int(np.sign(up - down))


def is_ramp(values: Floats) -> bool:
    """Whether the values climb at a steady pace, as times and counters do and signals do not."""
    if direction(values) != 1:
        return False
    steps = np.diff(values[:100_000])
    rising = steps[steps > 0]
    if len(rising) < 8:
        return False
    typical = np.median(rising)
    return bool(np.mean((rising > 0.4 * typical) & (rising < 2.5 * typical)) > 0.9)


def is_counter(values: Floats, share: float = 0.95) -> bool:
    return len(values) > 2 and bool(np.mean(np.diff(values[:100_000]) == 1) > share)


def measure(times: Floats) -> Timing | None:
    """The step and gaps of `times`, of shape (n_rows,), or `None` if they never rise.

    Only rows where the stamp changes count, so that rounded, repeating stamps give the rate.
    """
    known = np.isfinite(times)
    rows = np.arange(len(times)) if known.all() else np.flatnonzero(known)
    stamps = times if known.all() else times[known]
    changes = stamps[1:] != stamps[:-1]
    if not changes.all():
        rows, stamps = rows[1:][changes], stamps[1:][changes]
    steps, counts = np.diff(stamps), np.diff(rows)
    if not (steps > 0).any():
        return None
    breaks = _breaks(steps, counts)
    span, samples = steps.sum(where=~breaks), counts.sum(where=~breaks)
    step = float(span / samples)
    errors = np.where(breaks, 0, steps / step - counts)
    drift = float(np.abs(np.cumsum(errors)).max())
    return Timing(
        step=step,
        tolerance=float(np.clip(np.ptp(errors) / samples, 1e-7, 1e-3)),
        gaps=rows[1:][breaks],
        missing=np.clip(np.round(steps[breaks] / step) - counts[breaks], 1, 1e12).astype(int),
        drift=drift,
        steady=drift < max(5, 0.02 * samples),
        crowded=float(np.mean(steps[:100_000] < 0.45 * np.median(steps[:100_000]))),
    )


def _breaks(steps: Floats, counts: Ints) -> Mask:
    """Steps that go back, or are longer than the rest by more than a coarse clock explains."""
    paces = steps / counts
    usual, slow = np.quantile(paces[paces > 0], [0.5, 0.9], method="lower")
    if np.mean(counts > 1) > _SOME_REPEAT:
        # The clock ticks more slowly than the samples come, so a tick has one row more or less.
        plain = (paces > 0) & (paces <= 3 * slow)
        step = steps[plain].sum() / counts[plain].sum()
        return ((paces > 1.5 * slow) & (steps > (counts + 1.5) * step)) | (steps < 0)
    long = paces > 1.5 * (usual if _skips_whole_samples(paces, usual) else slow)
    sure = (paces > 2.5 * usual) & long | (steps < 0)
    if _is_rounding(steps[~sure], counts[~sure], long[~sure]):
        return sure
    return long | sure


def _is_rounding(steps: Floats, counts: Ints, long: Mask) -> bool:
    """Whether the `long` steps come from rounding: they are evenly spread, or stamps repeat too."""
    if np.count_nonzero(long) < 5:
        return False
    offsets = np.cumsum(steps * (counts.sum() / steps.sum()) - counts)
    apart = np.diff(np.flatnonzero(long))
    # The distances between losses that come by chance spread about as widely as their mean.
    evenly = len(apart) >= 15 and apart.std() < 0.5 * apart.mean()
    also_repeat = np.count_nonzero(counts > 1) > 0.1 * len(apart)
    return bool(evenly or also_repeat or np.abs(offsets).max() <= 1.5)


def _skips_whole_samples(paces: Floats, usual: float) -> bool:
    """Whether every step is a multiple of the usual one, unless rounding to 1 ms explains it."""
    multiples, digits = paces[:100_000] / usual, np.log10(usual)
    return abs(digits - round(digits)) > 0.01 and np.abs(multiples - multiples.round()).max() < 0.05


def evident_unit(times: Floats, step: float) -> str | None:
    """The unit of a time column that states none, where its values leave no doubt."""
    start = float(np.nanmin(times))
    for unit, per_second in (("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)):
        if EPOCH_SECONDS[0] < start / per_second < EPOCH_SECONDS[1] and step < per_second:
            return unit if unit != "s" or step < 0.5 else None
    if SPREADSHEET_DAYS[0] < start < SPREADSHEET_DAYS[1] and step < 1e-6:
        return "d"
    return "s" if plausible_in_seconds(step) else None


def could_be_milliseconds(times: Floats, step: float) -> bool:
    """Whether what passes for seconds would also give a likely rate, under 1 MHz, in ms."""
    from_epoch = np.nanmin(times) > EPOCH_SECONDS[0]
    return step > 0.00101 and plausible_in_seconds(step) and not from_epoch


def unwrap(seconds: Floats, period: float) -> Floats:
    """Carry a clock on past midnight, or past the hour."""
    wraps = np.cumsum(np.diff(seconds, prepend=seconds[:1]) < -0.9 * period)
    return seconds + period * wraps


def from_digits(stamps: Floats, *, surely: bool) -> Floats | None:
    """Seconds, from times of day such as 154956002, if a leap at each minute shows that they are.

    Where they `surely` are, they need not leap, and have three decimals or as many as they need.
    """
    known = stamps[np.isfinite(stamps)]
    if len(known) < 3 or known.min() < 0 or not 100 <= known.max() < 24e10:
        return None
    for decimals in (3, 6) if surely and not (known[:1000] % 1).any() else (0, 1, 2, 3, 4, 6):
        hours, rest = np.divmod(stamps / 10**decimals, 10_000)
        minutes, seconds = np.divmod(rest, 100)
        if np.nanmax(hours) < 24 and np.nanmax(minutes) < 60 and np.nanmax(seconds) < 60:
            clock = unwrap(3600 * hours + 60 * minutes + seconds, 86_400)
            leaps = np.abs(np.diff(stamps)) >= 40 * 10**decimals
            if (surely or leaps.any()) and (np.abs(np.diff(clock)[leaps]) <= 1).all():
                return clock
    return None


def clock_seconds(parts: list[Floats]) -> Floats | None:
    """Hour, minute, second and perhaps milli- or microsecond columns as one, if they are that."""
    for part, top in zip(parts, (24, 60, 61, 1e6 + 1), strict=False):
        if not 0 <= np.nanmin(part) <= np.nanmax(part) < top:
            return None
    if any(np.nanmax(part % 1) > 0 for part in parts[:2]):
        return None
    seconds: Floats = 3600 * parts[0] + 60 * parts[1] + parts[2]
    if len(parts) == 4:
        if direction(parts[3]) != 1:
            return None
        largest = np.nanmax(parts[3])
        seconds = seconds + parts[3] * (1e-6 if largest > 1000 else 1e-3 if largest > 1 else 1)
    seconds = unwrap(seconds, 86_400)
    return seconds if direction(seconds) == 1 else None


def gap_lengths(timing: Timing, n_samples: int) -> Ints:
    """The missing samples, or one a gap if the gaps outlast the signal."""
    return timing.missing if timing.missing.sum() <= n_samples else np.ones_like(timing.missing)
