"""Statistics of the amplitude spectrum: in equal bands, and as a whole."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats, Ints
from bearing_core.features.feature import Family, Feature, Statistic
from bearing_core.features.windows.plan import WindowPlan

N_BANDS = 80
LINES_PER_BAND = 12
# Lines this far below the strongest are rounding error, and would give -inf dB.
FLOOR = 1e-12

STATISTICS = (
    Statistic("mean", "mean", amplitude=True),
    Statistic("rms", "rms", amplitude=True),
    Statistic("std", "standard deviation", amplitude=True),
    Statistic("kurtosis", "kurtosis"),
    Statistic("peak", "peak", amplitude=True),
    Statistic("db_mean", "mean in dB", positive=False),
    Statistic("db_rms", "rms in dB", positive=False),
    Statistic("db_std", "standard deviation in dB"),
    Statistic("db_kurtosis", "kurtosis in dB"),
)
_WHOLE = (*STATISTICS, Statistic("centroid", "centroid"))


def amplitude_spectrum(windows: Floats) -> Floats:
    """One-sided amplitudes along the last axis, from the first line above 0 Hz.

    A Hann taper keeps a strong tone from leaking into other bands as the speed shifts it.
    """
    return np.abs(fft.rfft(windows * _taper(windows.shape[-1]))[..., 1:])


@lru_cache(maxsize=4)
def _taper(length: int) -> Floats:
    return np.hanning(length + 1)[:-1] * 4 / length


def band_means(lines: Floats, edges: Floats) -> Floats:
    """Means between edges along the last axis. Line k covers k to k + 1, and may be shared."""
    edges = np.clip(edges, 0, lines.shape[-1])
    whole = np.minimum(edges.astype(int), lines.shape[-1] - 1)
    lines = lines[..., whole[0] : whole[-1] + 1]
    cut = lines[..., whole - whole[0]]
    through = np.cumsum(lines, axis=-1, dtype=np.float64)[..., whole - whole[0]]
    return np.diff(through - cut * (1 + whole - edges)) / np.maximum(np.diff(edges), 1e-9)


def regular_bands(plan: WindowPlan) -> list[tuple[float, float]]:
    return list(pairwise(_bands(plan)[0].tolist()))


def holds_band(plan: WindowPlan, band_hz: tuple[float, float]) -> bool:
    """Whether a band lies below the plan's top frequency, and has lines enough for statistics."""
    first, last = _lines_of(plan, band_hz)
    return band_hz[1] <= plan.top_hz and last - first >= 2


def _lines_of(plan: WindowPlan, band_hz: tuple[float, float]) -> Ints:
    return (np.array(band_hz) * plan.length / plan.fs + 1e-6).astype(int)


def _bands(plan: WindowPlan) -> tuple[Floats, Ints]:
    """Edges of the bands below the plan's top frequency: in hertz, and as line numbers."""
    n_lines = plan.length // 2
    n_bands = min(N_BANDS, n_lines // LINES_PER_BAND)
    edges = np.arange(int(n_bands * 2 * plan.top_hz / plan.fs + 1e-9) + 1)
    return edges * plan.fs / 2 / n_bands, edges * n_lines // n_bands


def _describe(plan: WindowPlan, channel: str) -> list[Feature]:
    hertz = _bands(plan)[0].tolist()
    banded = [
        statistic.of("spectrum", channel, f"band{band:02d}", (hertz[band - 1], hertz[band]))
        for band in range(1, len(hertz))
        for statistic in STATISTICS
    ]
    whole = [each.of("spectrum", channel, "whole", (0.0, hertz[-1])) for each in _WHOLE]
    extra = [
        statistic.of("spectrum", channel, f"{band[0]:g}-{band[1]:g}Hz", band)
        for band in plan.extra_bands
        for statistic in STATISTICS
    ]
    return banded + whole + extra


def _compute(windows: Floats, plan: WindowPlan) -> Floats:
    edges = _bands(plan)[1]
    amplitudes = amplitude_spectrum(windows)
    strongest = amplitudes.max(axis=1, keepdims=True)
    amplitudes = np.maximum(amplitudes, FLOOR * strongest)
    # Single precision makes the logarithm several times faster, and is far finer than the noise.
    decibels = 20 * np.log10(amplitudes.astype(np.float32)).astype(np.float64)
    extra = [_lines_of(plan, band) for band in plan.extra_bands]
    banded, whole, *picked = (
        _statistics(amplitudes[:, : each[-1]], decibels[:, : each[-1]], each)
        for each in (edges, edges[[0, -1]], *extra)
    )
    frequencies = fft.rfftfreq(plan.length, 1 / plan.fs)[1 : edges[-1] + 1]
    centroid = amplitudes[:, : edges[-1]] @ frequencies / amplitudes[:, : edges[-1]].sum(axis=1)
    return np.column_stack([banded, whole, centroid, *picked])


def _statistics(amplitudes: Floats, decibels: Floats, edges: Ints) -> Floats:
    values = _moments(amplitudes, edges)
    values["peak"] = np.maximum.reduceat(amplitudes, edges[:-1], axis=1)
    values |= {f"db_{key}": value for key, value in _moments(decibels, edges).items()}
    stacked = np.stack([values[statistic.key] for statistic in STATISTICS], axis=2)
    return stacked.reshape(len(amplitudes), -1)


def _moments(lines: Floats, edges: Ints) -> dict[str, Floats]:
    lines, edges, widths = lines[:, edges[0] :], edges - edges[0], np.diff(edges)

    def band_mean(values: Floats) -> Floats:
        return np.add.reduceat(values, edges[:-1], axis=1) / widths

    mean = band_mean(lines)
    deviations = np.repeat(mean, widths, axis=1)
    deviations -= lines
    variance = band_mean(np.square(deviations, out=deviations))
    fourth = band_mean(np.square(deviations, out=deviations))
    # A flat band has no kurtosis; 1 is the least that any band can have.
    kurtosis = np.divide(fourth, variance**2, out=np.ones_like(mean), where=variance**2 > 0)
    return {
        "mean": mean,
        "rms": np.sqrt(variance + mean**2),
        "std": np.sqrt(variance),
        "kurtosis": kurtosis,
    }


SPECTRUM = Family("Spectral bands", _describe, _compute)
