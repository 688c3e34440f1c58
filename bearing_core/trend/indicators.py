"""Condition indicators: one reading, reduced to the few kilobytes that a trend needs."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from bearing_core import remedies
from bearing_core.arrays import Floats
from bearing_core.errors import FileError
from bearing_core.recordings import Recording
from bearing_core.recordings.conditions import SAME_SPEED
from bearing_core.recordings.units import METRES_PER_S2, in_g
from bearing_core.signal.envelope import POINTS_PER_LINE, Spectrum, envelope_spectrum
from bearing_core.signal.spectra import AmplitudeSpectrum, amplitude_spectrum, centred
from bearing_core.trend.limits import (
    ENVELOPE_SAMPLES,
    FRAME_SECONDS,
    LEAST_SAMPLES,
    LEAST_TURNS,
    MOST_FRAMES,
    PIECE_VALUES,
    SPECTRUM_SECONDS,
)

# Every grid is in hertz, so that readings of different rates and lengths can be compared.
BAND_EDGES_HZ = 10 * 2 ** (np.arange(25) / 2)
LINE_EDGES_HZ = 4 * 2 ** (np.arange(28) / 3)
SPECTRUM_EDGES_HZ = 5 * 2 ** (np.arange(261) / 20)
N_BANDS = len(BAND_EDGES_HZ) - 1
# The columns of `Indicators.levels`.
BANDS = slice(N_BANDS)
ONCE_A_TURN, HARMONICS, PEAK = range(N_BANDS, N_BANDS + 3)
SILENCE_DB = -300.0


@dataclass(frozen=True, eq=False)
class Indicators:
    """A reading's levels and lines, with a row for each channel and NaN for what it cannot show.

    `levels` is in dB: half-octave bands, then 1×, its harmonics and the peak. `lines` has the
    envelope spectrum's highest peak-to-noise ratio in each third of an octave, which lies at
    `lines_hz`; `whitened_peak` is the highest ratio in a whitened envelope. `spectrum` is in dB,
    for waterfalls. Accelerations are in g.
    """

    levels: Floats
    lines: Floats
    lines_hz: Floats
    whitened_peak: Floats
    spectrum: Floats


def unit_of(unit: str | None) -> str | None:
    """The unit in which a channel's indicators are given."""
    return "g" if unit in METRES_PER_S2 else unit


def measure_indicators(recording: Recording) -> Indicators:
    fs = recording.fs
    if fs is None:
        raise FileError(recording.name, "Its sampling rate is unknown.", remedies.SAMPLING_RATE)
    if recording.n_samples < LEAST_SAMPLES:
        cause = f"It has only {recording.n_samples:,} samples."
        raise FileError(recording.name, cause, f"Record at least {LEAST_SAMPLES} samples.")
    rows = []
    for sums in _summed(recording, fs):
        signal, spectrum = sums.latest, sums.spectrum
        bands = np.median(sums.bands, axis=0)
        levels = np.r_[bands, _shaft_lines(spectrum, recording.rpm), sums.peak]
        lines, lines_hz = _highest_lines(_envelope_ratios(signal, fs, whitened=False))
        whitened_peak = _envelope_ratios(signal, fs, whitened=True).amplitudes.max()
        rows.append((_db(levels), lines, lines_hz, whitened_peak, _db(_outline(spectrum))))
    levels, lines, lines_hz, whitened_peak, outline = (
        np.array(column, np.float32) for column in zip(*rows, strict=True)
    )
    return Indicators(levels, lines, lines_hz, whitened_peak, outline.astype(np.float16))


class _Sums:
    """One channel's levels, gathered from pieces of equal length."""

    def __init__(self, fs: float, unit: str | None) -> None:
        self._fs = fs
        self._to_g = in_g(unit)
        self._squares: Floats | float = 0.0
        self.bands: list[Floats] = []
        self.peak = 0.0

    def add(self, samples: Floats) -> None:
        signal = centred(samples) * self._to_g
        self._last = amplitude_spectrum(signal, self._fs, length=round(SPECTRUM_SECONDS * self._fs))
        self._squares += self._last.amplitudes**2
        self.bands.append(_bands(signal, self._fs))
        self.peak = max(self.peak, np.abs(signal).max())
        self.latest = signal[-ENVELOPE_SAMPLES:].copy()

    @property
    def spectrum(self) -> AmplitudeSpectrum:
        return replace(self._last, amplitudes=np.sqrt(self._squares / len(self.bands)))


def _summed(recording: Recording, fs: float) -> list[_Sums]:
    sums = [_Sums(fs, channel.unit) for channel in recording.channels]
    least = max(PIECE_VALUES // len(sums), ENVELOPE_SAMPLES, round(SPECTRUM_SECONDS * fs))
    length = recording.n_samples // max(1, recording.n_samples // least)
    for start in range(recording.n_samples % length, recording.n_samples, length):
        for own, samples in zip(sums, recording.between(start, start + length), strict=True):
            own.add(samples)
    return sums


def _db(amplitudes: Floats) -> Floats:
    return 20 * np.log10(np.maximum(amplitudes, 10 ** (SILENCE_DB / 20)))


def _bands(signal: Floats, fs: float) -> Floats:
    """Each band's rms, as the median over frames: damage is in all of them, and a knock in few."""
    length = max(16, min(len(signal) // 5, round(FRAME_SECONDS * fs)))
    frames = sliding_window_view(signal, length)
    frames = frames[:: max(length // 2, len(frames) // MOST_FRAMES)]
    taper = np.hanning(length)
    power = np.abs(fft.rfft(frames * taper)) ** 2 * (2 / length / np.sum(taper**2))
    first = np.ceil(BAND_EDGES_HZ * length / fs).astype(int)
    shown = (np.diff(first) >= 2) & (BAND_EDGES_HZ[1:] <= 0.6 * fs)
    bands = np.full(N_BANDS, np.nan)
    if shown.any():
        starts, stop = first[:-1][shown], first[1:][shown][-1]
        bands[shown] = np.median(np.add.reduceat(power[:, :stop], starts, axis=1), axis=0)
    return np.sqrt(bands)


def _shaft_lines(spectrum: AmplitudeSpectrum, rpm: float | None) -> tuple[float, float]:
    """The amplitude at 1×, and that of 2× to 5× together."""
    shaft_hz = (rpm or 0) / 60
    top_hz = len(spectrum.amplitudes) * spectrum.step_hz
    if not LEAST_TURNS * spectrum.resolution_hz <= shaft_hz <= top_hz / 6:
        return np.nan, np.nan
    middles = np.arange(1, 6) * shaft_hz / spectrum.step_hz
    peaks = [
        spectrum.amplitudes[int(at * (1 - SAME_SPEED)) : int(at * (1 + SAME_SPEED)) + 2].max()
        for at in middles
    ]
    return peaks[0], float(np.linalg.norm(peaks[1:]))


def _envelope_ratios(signal: Floats, fs: float, *, whitened: bool) -> Spectrum:
    """The highest peak-to-noise ratio that the envelope of any octave has at each frequency."""
    top_hz = min(fs / 16, LINE_EDGES_HZ[-1])
    spectra = [
        envelope_spectrum(signal, fs, top_hz=top_hz, band_hz=(low, 2 * low), whitened=whitened)
        for low in (fs / 16, fs / 8, fs / 4)
    ]
    ratios = np.max([each.heights for each in spectra], axis=0)
    # Impacts repeat only if the reading holds several.
    ratios[: 4 * POINTS_PER_LINE] = 0
    return Spectrum(ratios, spectra[0].step_hz)


def _highest_lines(spectrum: Spectrum) -> tuple[Floats, Floats]:
    ratios, step_hz = spectrum.amplitudes, spectrum.step_hz
    edges = (LINE_EDGES_HZ / step_hz).astype(int)
    lines = np.zeros((2, len(edges) - 1))
    for column, (start, stop) in enumerate(pairwise(edges)):
        if len(part := ratios[start:stop]):
            lines[:, column] = part.max(), (start + part.argmax()) * step_hz
    return lines[0], lines[1]


def _outline(spectrum: AmplitudeSpectrum) -> Floats:
    """The highest amplitude in each cell of the waterfall's grid."""
    edges = np.rint(SPECTRUM_EDGES_HZ / spectrum.step_hz).astype(int)
    edges = edges[edges < len(spectrum.amplitudes)]
    outline = np.full(len(SPECTRUM_EDGES_HZ) - 1, np.nan)
    if len(edges) > 1:
        outline[: len(edges) - 1] = np.maximum.reduceat(spectrum.amplitudes, edges)[:-1]
    outline[SPECTRUM_EDGES_HZ[:-1] < 2 * spectrum.resolution_hz] = np.nan
    return outline
