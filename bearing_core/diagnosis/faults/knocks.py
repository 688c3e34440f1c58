"""Impacts that leave no clear lines: slow, regular knocks, and bursts without a steady rate."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats, Mask
from bearing_core.diagnosis.faults.harmonics import HarmonicSeries, depth_at
from bearing_core.diagnosis.thresholds import Thresholds
from bearing_core.signal.envelope import POINTS_PER_LINE, Spectrum, Waveforms
from bearing_core.signal.stretches import Stretch

# Slower knocks repeat too seldom in a stretch to be timed.
_SLOWEST_ORDER = 0.12
# Knocks and bursts are timed in what lies below this order, which forgives them a little jitter.
_LOW_ORDERS = 8
# Fewer give too few lines to take a level of noise from.
_FEWEST_TURNS = 12
# An autocorrelation has left its peak at lag 0 once it is under this share of it. The period is
# then that of its first peak to reach this share of the highest: the later ones are its multiples.
_FALLEN, _FIRST_PEAK = 0.2, 0.7


@dataclass(frozen=True)
class Bursts:
    """Impacts without a steady rate. `excess` is the envelope's noise over a Gaussian signal's.

    `bunching` is that noise at slow rates over fast ones: near 1 for stray clicks, and high where
    impacts come in bursts, as a damaged ball rolls in and out of its track.
    """

    envelope: int
    excess: float
    bunching: float
    rate_hz: float


def find_knocks(
    stretch: Stretch, thresholds: Thresholds
) -> tuple[HarmonicSeries | None, Bursts | None]:
    """The strongest regular knocks that are slower than the shaft, and the strongest bursts."""
    lags_s, echoes, regular = _echoes(stretch, thresholds)
    knocks = None
    if regular.any():
        envelope = int(np.argmax(echoes.max(axis=1) * regular))
        knocks = _knocks(stretch, envelope, lags_s[_first_peak(echoes[envelope])], thresholds)
    return knocks, _bursts(stretch, stretch.demodulated.is_whitened & ~regular, thresholds)


def _echoes(stretch: Stretch, thresholds: Thresholds) -> tuple[Floats, Floats, Mask]:
    """Lags, each envelope's autocorrelation past its first fall, and which of them repeat."""
    spectra = stretch.envelopes
    low = spectra.amplitudes[:, : int(_LOW_ORDERS * stretch.shaft_hz / spectra.step_hz)]
    length = fft.next_fast_len(3 * low.shape[1], real=True)
    # A soft edge keeps the correlation's own ripples small.
    edge = np.cos(np.pi / 2 * np.arange(low.shape[1]) / low.shape[1]).astype(np.float32)
    hiss = (stretch.demodulated.noise_depths**2 / np.log(2))[:, None].astype(np.float32)
    # Lags as shares of the stretch. The taper leaves too little beyond 0.4 of it.
    lags = np.arange(length) * (POINTS_PER_LINE / length)
    lags = lags[lags < min(0.4, 1 / (_SLOWEST_ORDER * stretch.turns))]
    correlation = fft.irfft((low**2 - hiss) * edge, length, norm="forward")[:, : len(lags)]
    correlation = correlation / _hann_overlap(lags)
    fallen = np.maximum.accumulate(correlation < _FALLEN * correlation[:, :1], axis=1)
    echoes = np.where(fallen, correlation, 0)
    regular = echoes.max(axis=1) > thresholds.knock_echo * np.abs(correlation[:, 0])
    return lags / spectra.resolution_hz, echoes, regular & stretch.demodulated.is_whitened


def _hann_overlap(lags: Floats) -> Floats:
    """The autocorrelation of a Hann window, at lags that are shares of its length."""
    angles = 2 * np.pi * lags
    return (1 - lags) * (2 + np.cos(angles)) / 3 + np.sin(angles) / (2 * np.pi)


def _first_peak(echo: Floats) -> int:
    """The index of an autocorrelation's first high peak, which is at the period."""
    first = int(np.argmax(echo > _FIRST_PEAK * echo.max()))
    return first + int(echo[first : first + first // 8 + 2].argmax())


def _knocks(
    stretch: Stretch, envelope: int, period_s: float, thresholds: Thresholds
) -> HarmonicSeries | None:
    if period_s * stretch.shaft_hz < 1 / thresholds.slow_order:
        return None
    rate_hz = _refined(stretch.envelopes, envelope, 1 / period_s)
    if (depth := depth_at(stretch.envelopes, envelope, rate_hz)) < thresholds.knock_depth:
        return None
    height = depth / float(stretch.demodulated.noise_depths[envelope])
    return HarmonicSeries(envelope, rate_hz, height, depth, np.inf, float(stretch.widths[envelope]))


def _refined(spectra: Spectrum, envelope: int, rate_hz: float) -> float:
    """The rate nearby whose first dozen harmonics are highest."""
    rates = rate_hz * np.linspace(0.98, 1.02, 161)
    harmonics = np.outer(rates, np.arange(1, 13))
    levels = np.interp(harmonics, spectra.frequencies, spectra.amplitudes[envelope]).sum(axis=1)
    return float(rates[levels.argmax()])


def _bursts(stretch: Stretch, irregular: Mask, thresholds: Thresholds) -> Bursts | None:
    """The strongest bursts among the `irregular` envelopes."""
    spectra, turns = stretch.envelopes, int(stretch.turns)
    per_order = stretch.shaft_hz / spectra.step_hz
    if turns < _FEWEST_TURNS or spectra.amplitudes.shape[1] < 2 * _LOW_ORDERS * per_order:
        return None

    def level(low_order: float, high_order: float) -> Floats:
        start = max(int(low_order * per_order), 2 * POINTS_PER_LINE)
        return np.median(spectra.amplitudes[:, start : int(high_order * per_order) : 2], axis=1)

    slow, fast = level(0.1, 2), level(_LOW_ORDERS, 2 * _LOW_ORDERS)
    # A narrow band blunts even a click, which must not count as bunching.
    passed = np.maximum(1 - 1.5 * _LOW_ORDERS / stretch.widths, 0)
    excess = slow / stretch.demodulated.noise_depths
    bunching = passed * slow / np.maximum(fast, 1e-30)
    scores = np.minimum(excess, 2 * bunching) * irregular
    for envelope in np.argsort(-scores)[: np.count_nonzero(scores > 2)].tolist():
        if _struck_often(stretch, envelope, thresholds):
            start = int(0.3 * per_order)
            lines = spectra.amplitudes[envelope, start : int(_LOW_ORDERS * per_order)]
            rate_hz = float((start + lines.argmax()) * spectra.step_hz)
            return Bursts(envelope, float(excess[envelope]), float(bunching[envelope]), rate_hz)
    return None


def _struck_often(stretch: Stretch, envelope: int, thresholds: Thresholds) -> bool:
    """Whether the envelope peaks in many shaft turns, and not just at a bump or two."""
    envelopes, turns = stretch.demodulated.envelopes, int(stretch.turns)
    low = Waveforms(envelopes.coefficients[envelope, : _LOW_ORDERS * turns], envelopes.seconds)
    waveform = low.sampled(2)
    peaks = np.maximum.reduceat(waveform, np.arange(turns) * len(waveform) // turns)
    return bool(
        np.count_nonzero(peaks > thresholds.struck_peak) >= min(thresholds.struck_turns, turns // 5)
    )
