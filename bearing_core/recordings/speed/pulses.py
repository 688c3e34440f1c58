"""Finding and counting the pulses of a tachometer or an encoder."""

import numpy as np

from bearing_core.arrays import Floats

FEWEST_PULSES = 4
_ENOUGH_TO_TELL = 400_000
# So few values of a flag may fall regularly by chance.
_TOO_FEW_TO_TELL = 500
_NEIGHBOURS = 9


def _levels(values: Floats) -> tuple[float, float]:
    """The low and high level that most stretches have. A spike or a settling filter is none."""
    known = values[np.isfinite(values)]
    if len(known) < 2 * FEWEST_PULSES:
        return 0, 0
    extremes = [(stretch.min(), stretch.max()) for stretch in np.array_split(known, 5)]
    low, high = np.median(extremes, axis=0)
    return float(low), float(high)


def edges(values: Floats) -> Floats:
    """Where each pulse rises, between samples. Noise on an edge counts once."""
    low, high = _levels(values)
    lower, upper = low + 0.35 * (high - low), low + 0.55 * (high - low)
    state = (values > upper).view(np.int8) - (values < lower).view(np.int8)
    changes = np.flatnonzero(np.diff(state, prepend=np.int8(0)))
    changes = changes[state[changes] != 0]
    after = changes[1:][np.diff(state[changes]) > 0]
    back = (values[after] - upper) / (values[after] - values[after - 1])
    return after - np.nan_to_num(back)


def _usual(intervals: Floats) -> Floats:
    """The median of each interval's neighbours, which follows a change of speed."""
    from scipy.ndimage import median_filter

    return median_filter(intervals, _NEIGHBOURS, mode="mirror")


def are_regular(places: Floats, resolution: float = 0) -> bool:
    """Whether pulses come as a turning shaft gives them, each about as far as its neighbours."""
    if len(places) < FEWEST_PULSES:
        return False
    intervals = np.diff(places[:_ENOUGH_TO_TELL])
    usual = _usual(intervals)
    return bool(np.mean(np.abs(intervals - usual) < 0.15 * usual + resolution) > 0.8)


def is_pulse_train(values: Floats) -> bool:
    """Whether values have two levels, or narrow peaks to one side, at a steady pace."""
    if len(start := values[:_ENOUGH_TO_TELL]) < _TOO_FEW_TO_TELL:
        return False
    low, high = _levels(start)
    below = np.count_nonzero(start < low + 0.3 * (high - low))
    above = np.count_nonzero(start > low + 0.7 * (high - low))
    between = np.count_nonzero(np.isfinite(start)) - below - above
    narrow = max(below, above) > 0.85 * len(start)
    if between >= (2 if narrow else 0.4) * min(below, above):
        return False
    places = edges(start)
    # A step in noisy values also crosses its middle, but only while it is there.
    return are_regular(places, resolution=1.01) and bool(np.ptp(places) > len(start) / 2)


def counted(places: Floats, resolution: float = 0) -> tuple[Floats, Floats]:
    """The pulses without those that bounced, and the count at each, with those that were missed."""
    intervals = np.diff(places)
    places = places[np.r_[True, intervals > 0.55 * _usual(intervals) - resolution]]
    intervals = np.diff(places)
    usual = _usual(intervals)
    missed = intervals > 1.6 * usual + resolution
    steps = np.where(missed, np.round(intervals / usual), 1)
    return places, np.r_[0, np.cumsum(steps)]
