"""The noise floor, the resonances and band kurtosis: features that hardly move with the speed.

A band's mean in decibels hardly feels the few tones in it, which move with the speed. It follows
the broadband floor, whose peaks are the structure's resonances as the fault rings them.
"""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import fft
from scipy.ndimage import uniform_filter1d

from bearing_core.arrays import Floats
from bearing_core.features.families.spectrum import FLOOR, amplitude_spectrum, band_means
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

FLOOR_BANDS, RESONANCE_BANDS, KURTOSIS_BANDS = 64, 256, 8
_FEWEST_LINES = 3
# A resonance is measured against this share of the spectrum around it.
_SURROUNDINGS = 1 / 8


def _edges_hz(plan: WindowPlan, most_bands: int) -> Floats:
    n_lines = int(plan.top_hz * plan.length / plan.fs)
    return np.linspace(0, plan.top_hz, min(most_bands, n_lines // _FEWEST_LINES) + 1)


def _banded(
    family: str, statistic: Statistic, most_bands: int, plan: WindowPlan, channel: str
) -> list[Feature]:
    bands = pairwise(_edges_hz(plan, most_bands).tolist())
    return [
        statistic.of(family, channel, f"band{number:02d}", band)
        for number, band in enumerate(bands, start=1)
    ]


def _log_floor(windows: Floats, plan: WindowPlan, most_bands: int) -> Floats:
    amplitudes = amplitude_spectrum(windows)
    relative = np.maximum(amplitudes / amplitudes.max(axis=1, keepdims=True), FLOOR)
    edges = _edges_hz(plan, most_bands) * plan.length / plan.fs
    return band_means(np.log(relative.astype(np.float32)), edges)


def _floor(windows: Floats, plan: WindowPlan) -> Floats:
    levels = _log_floor(windows, plan, FLOOR_BANDS)
    return np.exp(levels - levels.mean(axis=1, keepdims=True))


def _resonances(windows: Floats, plan: WindowPlan) -> Floats:
    levels = _log_floor(windows, plan, RESONANCE_BANDS)
    width = int(_SURROUNDINGS * levels.shape[1]) | 1
    return np.exp(levels - uniform_filter1d(levels, width, axis=1, mode="nearest"))


def _band_kurtosis(windows: Floats, plan: WindowPlan) -> Floats:
    """Kurtosis of each band's envelope: 2 for Gaussian noise, 1 for a tone, more for impacts."""
    lines = fft.rfft((windows / np.abs(windows).max(axis=1, keepdims=True)).astype(np.float32))
    edges = (_edges_hz(plan, KURTOSIS_BANDS) * plan.length / plan.fs).astype(int)
    columns = []
    for low, high in pairwise(edges):
        envelope = fft.ifft(lines[:, low + 1 : high + 1], fft.next_fast_len(2 * (high - low)))
        power = np.abs(envelope).astype(np.float64) ** 2 + 1e-30
        columns.append(np.mean(power**2, axis=1) / power.mean(axis=1) ** 2)
    return np.column_stack(columns)


NOISE_FLOOR = Family(
    "Noise floor", partial(_banded, "floor", Statistic("level", "noise floor"), FLOOR_BANDS), _floor
)
RESONANCES = Family(
    "Resonances",
    partial(_banded, "resonance", Statistic("level", "resonance"), RESONANCE_BANDS),
    _resonances,
)
BAND_KURTOSIS = Family(
    "Band kurtosis",
    partial(_banded, "bursts", Statistic("kurtosis", "band kurtosis"), KURTOSIS_BANDS),
    _band_kurtosis,
)
