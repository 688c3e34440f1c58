"""Amplitude spectra and spectrograms, scaled so that a tone of 1 g peak reads 1 g."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from bearing_core.arrays import Floats, Ints

Window = Literal["hann", "flat-top", "rectangular"]
_COSINE_TERMS: dict[Window, tuple[float, ...]] = {
    "hann": (0.5, -0.5),
    "flat-top": (0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368),
    "rectangular": (1.0,),
}
# Above this many samples, overlap and padding are halved: averages abound, and time is short.
_LONG = 2**22
_BLOCK_SAMPLES = 2**18


@dataclass(frozen=True, eq=False)
class AmplitudeSpectrum:
    """Peak amplitudes at 0, `step_hz`, 2 `step_hz`, and so on: several points to a line.

    `noise_hz` is the window's equivalent noise bandwidth.
    """

    amplitudes: Floats
    step_hz: float
    resolution_hz: float
    noise_hz: float
    n_averages: int

    @property
    def frequencies(self) -> Floats:
        return np.arange(len(self.amplitudes)) * self.step_hz

    def rms(self, low_hz: float, high_hz: float) -> float:
        """The rms between two frequencies, by Parseval's theorem."""
        inside = (self.frequencies >= low_hz) & (self.frequencies <= high_hz)
        return float(
            np.sqrt(np.sum(self.amplitudes[inside] ** 2) * self.step_hz / self.noise_hz / 2)
        )

    def band_rms(self, edges_hz: Floats) -> Floats:
        """The rms between each edge and the next."""
        power = band_sums(self.amplitudes**2, self.step_hz, edges_hz)
        return np.sqrt(power * self.step_hz / self.noise_hz / 2)


@dataclass(frozen=True, eq=False)
class Spectrogram:
    """The highest amplitude in each cell: (n_times, n_frequencies), over two spans."""

    amplitudes: Floats
    span_s: tuple[float, float]
    span_hz: tuple[float, float]
    resolution_hz: float


def amplitude_spectrum(
    signal: Floats, fs: float, *, length: int | None = None, window: Window = "hann"
) -> AmplitudeSpectrum:
    """Welch's rms average over segments of `length` samples, which cover the whole signal.

    Segments with a gap (NaN) are left out, unless all have one. Pass the result through
    `decimation.spectrum_points` to read a tone that lies between two points.
    """
    length = min(length or len(signal), len(signal))
    long = len(signal) > _LONG
    starts = _starts(len(signal), length, length if long else length / 2)
    gaps = np.flatnonzero(~np.isfinite(signal))
    whole = np.searchsorted(gaps, starts) == np.searchsorted(gaps, starts + length)
    starts = starts[whole] if whole.any() else starts
    padding = 2 if long and window != "rectangular" else 4
    size = fft.next_fast_len(padding * length, real=True)
    taper = _taper(window, length)
    power, tone_gain, noise_gain = np.zeros(size // 2 + 1), 0.0, 0.0
    for amplitudes, weights in _transforms(signal, starts, taper, size):
        power += np.einsum("ij,ij->j", amplitudes, amplitudes)
        tone_gain += float(np.sum(weights.sum(axis=1) ** 2))
        noise_gain += float(np.einsum("ij,ij->", weights, weights))
    tone_gain = tone_gain or 1.0
    noise_hz = fs * (noise_gain or 1.0) / tone_gain
    return AmplitudeSpectrum(
        2 * np.sqrt(power / tone_gain), fs / size, fs / length, noise_hz, len(starts)
    )


def spectrogram(
    signal: Floats, fs: float, *, length: int, span_hz: tuple[float, float], shape: tuple[int, int]
) -> Spectrogram:
    """Short-time amplitudes under a Hann window, in at most `shape` cells.

    Frames overlap and a cell keeps its highest value, so no burst or tone is lost between cells.
    """
    length = min(length, len(signal))
    hop = min(length / 2, max(1.0, (len(signal) - length) / shape[0]))
    starts = _starts(len(signal), length, hop)
    size = fft.next_fast_len(length if len(signal) > _LONG else 2 * length, real=True)
    step_hz = fs / size
    stop = min(size // 2, int(np.ceil(span_hz[1] / step_hz))) + 1
    first = min(int(span_hz[0] / step_hz), stop - 1)
    n_times = min(shape[0], len(starts))
    columns = np.arange(len(starts)) * n_times // len(starts)
    highest, done = np.zeros((n_times, stop - first), np.float32), 0
    taper = _taper("hann", length)
    for amplitudes, _ in _transforms(signal, starts, taper, size):
        block = columns[done : done + len(amplitudes)]
        for column in np.unique(block):
            frames = amplitudes[block == column, first:stop]
            np.maximum(highest[column], frames.max(axis=0), out=highest[column])
        done += len(amplitudes)
    edges = np.unique(np.linspace(0, stop - first, shape[1], endpoint=False).astype(int))
    return Spectrogram(
        np.maximum.reduceat(highest, edges, axis=1) * (2 / taper.sum()),
        ((length - hop) / 2 / fs, (len(signal) - (length - hop) / 2) / fs),
        ((first - 0.5) * step_hz, (stop - 0.5) * step_hz),
        fs / length,
    )


def band_sums(values: Floats, step_hz: float, edges_hz: Floats) -> Floats:
    """The sum of evenly spaced values between each edge and the next, which may cut through one."""
    totals = np.r_[0, np.cumsum(values, dtype=np.float64)]
    return np.diff(np.interp(edges_hz / step_hz + 0.5, np.arange(len(totals)), totals)).clip(min=0)


def centred(signal: Floats) -> Floats:
    """The signal less its mean along the last axis, with gaps at zero."""
    finite = np.isfinite(signal)
    filled = np.where(finite, signal, 0.0)
    means = filled.sum(axis=-1, keepdims=True) / np.maximum(finite.sum(axis=-1, keepdims=True), 1)
    return (filled - means) * finite


def _starts(n_samples: int, length: int, hop: float) -> Ints:
    count = int(np.ceil((n_samples - length) / hop)) + 1
    return np.linspace(0, n_samples - length, count).astype(int)


@lru_cache(maxsize=4)
def _taper(window: Window, length: int) -> Floats:
    angle = 2 * np.pi * np.arange(length) / length
    terms = [weight * np.cos(k * angle) for k, weight in enumerate(_COSINE_TERMS[window])]
    return np.sum(terms, axis=0).astype(np.float32)


def _transforms(
    signal: Floats, starts: Ints, taper: Floats, size: int
) -> Iterator[tuple[Floats, Floats]]:
    """Block by block: each segment's unscaled amplitudes, and the weights of its samples."""
    every = sliding_window_view(signal, len(taper))
    count = max(1, _BLOCK_SAMPLES // size)
    for first in range(0, len(starts), count):
        segments = every[starts[first : first + count]]
        means = segments.mean(axis=1, keepdims=True)
        if np.isfinite(means).all():
            weights, segments = np.broadcast_to(taper, segments.shape), segments - means
        else:
            weights, segments = taper * np.isfinite(segments), centred(segments)
        yield np.abs(fft.rfft(segments.astype(np.float32) * taper, size)), weights
