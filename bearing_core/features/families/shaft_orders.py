"""The shaft's own lines: unbalance shows at 1×, and misalignment at 2× and 3×."""

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.features.families.spectrum import amplitude_spectrum, band_means
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

ORDERS = (1, 2, 3)
# In orders, to either side: room for a stated speed that is a tenth off.
_REACH = 0.3
# Where the shaft's line lies, if all that is known is that it turns at 300 to 7,200 rpm.
USUAL_HZ = (5.0, 120.0)
# A Hann window spreads a tone's power over this many lines.
_NOISE_BANDWIDTH = 1.5


def _describe(plan: WindowPlan, channel: str) -> list[Feature]:
    return [
        Statistic(f"{n}x", f"{n}× shaft speed · amplitude").of("shaft", channel) for n in ORDERS
    ]


def _amplitudes(windows: Floats, plan: WindowPlan, rpm: float) -> Floats:
    turns = rpm / 60 * plan.length / plan.fs
    reach = max(_REACH * turns, 0.5)
    # The spectrum starts at line 1, which covers 0.5 to 1.5.
    edges = np.add.outer(np.multiply(ORDERS, turns), [-reach, reach]).ravel() - 0.5
    power = amplitude_spectrum(windows) ** 2
    means = np.hstack([band_means(power, band) for band in edges.reshape(-1, 2)])
    return np.sqrt(np.maximum(means, 0) * 2 * reach / _NOISE_BANDWIDTH)


def _describe_line(plan: WindowPlan, channel: str) -> list[Feature]:
    return [Statistic("peak", "strongest line").of("line", channel, band_hz=USUAL_HZ)]


def _strongest_line(windows: Floats, plan: WindowPlan) -> Floats:
    amplitudes = amplitude_spectrum(windows)
    low, high = (int(hz * plan.length / plan.fs) for hz in USUAL_HZ)
    low = min(max(low, 1), amplitudes.shape[1] - 1)
    return amplitudes[:, low : max(high, low + 1)].max(axis=1, keepdims=True)


SHAFT = Family("Shaft orders 1×–3×", _describe, _amplitudes, needs=("rpm",))
LOW_LINE = Family("Strongest low line", _describe_line, _strongest_line)
