"""Statistics of the waveform itself."""

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

STATISTICS = (
    Statistic("rms", "rms", amplitude=True),
    Statistic("variance", "variance", amplitude=True),
    Statistic("kurtosis", "kurtosis"),
    Statistic("skewness", "skewness", positive=False),
    Statistic("crest", "crest factor"),
    Statistic("mean_abs", "mean absolute value", amplitude=True),
    Statistic("peak_to_peak", "peak to peak", amplitude=True),
)


def _describe(plan: WindowPlan, channel: str) -> list[Feature]:
    return [statistic.of("time", channel) for statistic in STATISTICS]


def _compute(windows: Floats, plan: WindowPlan) -> Floats:
    squares = windows * windows
    variance = squares.mean(axis=1)
    rms = np.sqrt(variance)
    high, low = windows.max(axis=1), windows.min(axis=1)
    values = {
        "rms": rms,
        "variance": variance,
        "kurtosis": np.vecdot(squares, squares) / plan.length / variance**2,
        "skewness": np.vecdot(squares, windows) / plan.length / rms**3,
        "crest": np.maximum(high, -low) / rms,
        "mean_abs": np.abs(windows).mean(axis=1),
        "peak_to_peak": high - low,
    }
    return np.column_stack([values[statistic.key] for statistic in STATISTICS])


def _describe_par(plan: WindowPlan, channel: str) -> list[Feature]:
    return [Statistic("par", "peak-to-average power ratio").of("power", channel)]


def _compute_par(windows: Floats, plan: WindowPlan) -> Floats:
    peak = np.maximum(windows.max(axis=1), -windows.min(axis=1))
    return (peak**2 * plan.length / np.vecdot(windows, windows))[:, None]


TIME = Family("Waveform statistics", _describe, _compute)
POWER = Family("Peak-to-average power", _describe_par, _compute_par)
