"""The spectrum's amplitude-normalised shape: in bands of hertz, and in bands of shaft orders."""

from itertools import pairwise

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.features.families.spectrum import amplitude_spectrum
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

N_BANDS = 64
# Unbalance shows at the first order, misalignment at the next two, looseness below and beyond.
ORDER_EDGES = (0.25, 0.75, 1.5, 2.5, 3.5, 5.5, 8.5, 16.5, 32.5)
# Bands with less than this share of the power hold only rounding error.
_FLOOR = 1e-14
_RELATIVE_LEVEL = Statistic("level", "relative level")


def _relative_levels(windows: Floats, fs: float, edges_hz: Floats) -> Floats:
    """Each band's rms over the geometric mean of all. A line on an edge is shared."""
    power = amplitude_spectrum(windows) ** 2
    below = np.cumsum(power, axis=1) / power.sum(axis=1, keepdims=True)
    lines = np.arange(power.shape[1]) + 1.5
    places = edges_hz * windows.shape[1] / fs
    shares = np.diff([np.interp(places, lines, row, left=0) for row in below], axis=1)
    levels = np.log(np.maximum(shares, _FLOOR)) / 2
    return np.exp(levels - levels.mean(axis=1, keepdims=True))


def _edges(plan: WindowPlan) -> Floats:
    return np.linspace(0, plan.top_hz, N_BANDS + 1)


def _describe(plan: WindowPlan, channel: str) -> list[Feature]:
    return [
        _RELATIVE_LEVEL.of("shape", channel, f"band{number:02d}", band)
        for number, band in enumerate(pairwise(_edges(plan).tolist()), start=1)
    ]


def _compute(windows: Floats, plan: WindowPlan) -> Floats:
    return _relative_levels(windows, plan.fs, _edges(plan))


def _describe_orders(plan: WindowPlan, channel: str) -> list[Feature]:
    return [
        Statistic("level", f"{low:g}–{high:g}× shaft speed · relative level").of(
            "orders", channel, f"band{number}"
        )
        for number, (low, high) in enumerate(pairwise(ORDER_EDGES), start=1)
    ]


def _compute_orders(windows: Floats, plan: WindowPlan, rpm: float) -> Floats:
    return _relative_levels(windows, plan.fs, np.array(ORDER_EDGES) * rpm / 60)


SHAPE = Family("Spectral shape", _describe, _compute, top_hz=lambda plan: plan.top_hz)
ORDER_BANDS = Family("Order bands", _describe_orders, _compute_orders, needs=("rpm",))
