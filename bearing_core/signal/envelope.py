"""Squared envelope spectra, in which repeating impacts show as lines at their rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats, Mask
from bearing_core.signal.speed import USUAL_SHAFT_HZ, SpeedProfile

Band = tuple[float, float]
Coefficients = NDArray[np.complex64]

# Shares of the Nyquist frequency: the whole, halves and quarters, then octaves downwards.
_BANDS = (
    (0, 1),
    (0, 1 / 2),
    (1 / 2, 1),
    (0, 1 / 4),
    (1 / 4, 1 / 2),
    (1 / 2, 3 / 4),
    (3 / 4, 1),
    *((1 / 2 ** (octave + 1), 1 / 2**octave) for octave in range(2, 9)),
)
# An envelope holds nothing faster than its band is wide, and three harmonics need so many orders.
_NARROWEST = 18
# Spectra have this many points to each line of resolution, so a peak's top is not missed.
POINTS_PER_LINE = 3
_FLOOR_LINES = 64
# In noise, amplitudes follow Rayleigh's law, whose lower quartile is this share of its median.
_QUARTILE = 0.644
# An inverter has a handful of tones. Impacts that repeat exactly have dozens, and survive.
_MOST_TONES_MUTED = 6
_N_RAW_BANDS = 2
_TONE_OVER_NEIGHBOURS = 4.0


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Amplitudes at 0, `step_hz`, 2 `step_hz`, and so on: (n_points,) or (n_spectra, n_points)."""

    amplitudes: Floats
    step_hz: float

    @property
    def frequencies(self) -> Floats:
        return np.arange(self.amplitudes.shape[-1]) * self.step_hz

    @property
    def resolution_hz(self) -> float:
        return POINTS_PER_LINE * self.step_hz

    @cached_property
    def floor(self) -> Floats:
        """The median of the noise around each point, judged from the gaps between lines."""
        lines = self.amplitudes[..., ::POINTS_PER_LINE]
        count = max(1, lines.shape[-1] // _FLOOR_LINES)
        width = lines.shape[-1] // count
        blocks = np.sort(lines[..., : count * width].reshape(*lines.shape[:-1], count, width))
        # Below this lies rounding error, whose lines mean nothing.
        least = np.maximum(1e-5 * self.amplitudes.max(axis=-1, keepdims=True), 1e-30)
        levels = np.maximum(blocks[..., width // 4] / _QUARTILE, least)
        place = np.arange(self.amplitudes.shape[-1]) / (POINTS_PER_LINE * width) - 0.5
        return interpolated(levels, place)

    @cached_property
    def heights(self) -> Floats:
        """Peak-to-noise ratios. Noise exceeds h with a chance near 2^(−h²)."""
        return self.amplitudes / self.floor


@dataclass(frozen=True, eq=False)
class EnvelopeSpectrum(Spectrum):
    """A band's squared envelope spectrum, in modulation depths: shares of its mean power."""

    band_hz: Band
    whitened: bool


@dataclass(frozen=True, eq=False)
class Waveforms:
    """Slow, tapered waveforms as rows of Fourier coefficients, which lie 1 / `seconds` apart."""

    coefficients: Coefficients
    seconds: float

    def sampled(self, per_cycle: int) -> Floats:
        """The waveforms in time, with at least so many samples to their fastest cycle."""
        length = fft.next_fast_len(per_cycle * self.coefficients.shape[-1], real=True)
        return fft.irfft(self.coefficients, length, norm="forward")

    def spectra(self, profile: SpeedProfile | None = None) -> Spectrum:
        """Their amplitude spectra. With a `profile` they are order-tracked, at its mean speed."""
        if profile and profile.varies:
            fine = self.sampled(8)
            length = fft.next_fast_len(3 * self.coefficients.shape[-1], real=True)
            times = profile.times_of(np.arange(length) * (self.seconds / length))
            waveforms = interpolated(fine, times * (fine.shape[-1] / self.seconds))
        else:
            waveforms = self.sampled(2)
        length = waveforms.shape[-1]
        count = POINTS_PER_LINE * (self.coefficients.shape[-1] - 3) + 1
        padded = fft.rfft(waveforms, POINTS_PER_LINE * length)[..., :count]
        return Spectrum(np.abs(padded) * (2 / length), 1 / (POINTS_PER_LINE * self.seconds))


class EnvelopeSource(NamedTuple):
    """The channel and the band that an envelope comes from, and whether it was whitened."""

    row: int
    band_hz: Band
    whitened: bool


@dataclass(frozen=True, eq=False)
class Demodulated:
    """The envelopes of a stretch's bands, and the low frequencies of its channels.

    `envelopes` has a row for each of the `sources`, and `signals` and `whitened` for each channel.
    """

    sources: tuple[EnvelopeSource, ...]
    envelopes: Waveforms
    signals: Waveforms
    whitened: Waveforms

    @property
    def widths_hz(self) -> Floats:
        return np.array([high - low for _, (low, high), _ in self.sources])

    @property
    def is_whitened(self) -> Mask:
        return np.array([source.whitened for source in self.sources])

    @property
    def noise_depths(self) -> Floats:
        """The median of each envelope spectrum, were its band Gaussian noise."""
        return 2 * np.sqrt(1.5 * np.log(2) / (self.widths_hz * self.envelopes.seconds))


def envelope_spectrum(
    signal: Floats,
    fs: float,
    *,
    top_hz: float,
    band_hz: Band | None = None,
    whitened: bool = False,
    profile: SpeedProfile | None = None,
) -> EnvelopeSpectrum:
    """The squared envelope spectrum up to `top_hz`: that of |z|², z being a band's analytic signal.

    `signal` has shape (n_samples,). `profile` is the speed over these samples, and the envelope is
    resampled by its angle.
    """
    lines, seconds = _lines(signal, fs)
    band_hz, count = band_hz or (0.0, fs / 2), _n_lines(seconds, top_hz)
    if whitened:
        shaft_hz = profile.mean_rpm / 60 if profile else USUAL_SHAFT_HZ
        band = _Whitening(lines, shaft_hz * seconds).band(_slice(band_hz, seconds))
    else:
        band = lines[_slice(band_hz, seconds)]
    found = Waveforms(_envelope(band, count), seconds).spectra(profile)
    return EnvelopeSpectrum(found.amplitudes, found.step_hz, band_hz, whitened)


def demodulate(
    channels: Sequence[Floats], fs: float, *, top_hz: float, shaft_hz: float
) -> Demodulated:
    """Envelopes of every band that is wide enough for a shaft of this speed, whitened.

    The loudest bands also come as they are: an early fault may ring only one resonance.
    """
    bands = [(low * fs / 2, high * fs / 2) for low, high in _BANDS]
    bands[1:] = [(low, high) for low, high in bands[1:] if high - low >= _NARROWEST * shaft_hz]
    wide = [(low, high) for low, high in bands if min(low, high - low) >= 2 * _NARROWEST * shaft_hz]
    sources, envelopes, signals, whitened = [], [], [], []
    for row, channel in enumerate(channels):
        lines, seconds = _lines(channel, fs)
        count = _n_lines(seconds, top_hz)
        whitening = _Whitening(lines, shaft_hz * seconds)
        for band in bands:
            sources.append(EnvelopeSource(row, band, whitened=True))
            envelopes.append(_envelope(whitening.band(_slice(band, seconds)), count))
        levels = [whitening.level(_slice(band, seconds)) for band in wide]
        for place in np.argsort(levels)[-_N_RAW_BANDS:]:
            sources.append(EnvelopeSource(row, wide[place], whitened=False))
            envelopes.append(_envelope(lines[_slice(wide[place], seconds)], count))
        signals.append(_first(lines, count))
        whitened.append(_first(whitening.lines, count))
    waveforms = (Waveforms(np.array(rows), seconds) for rows in (envelopes, signals, whitened))
    return Demodulated(tuple(sources), *waveforms)


def interpolated(rows: Floats, places: Floats) -> Floats:
    """Each row at fractional places, linearly. Beyond its ends it keeps its end values."""
    last = rows.shape[-1] - 1
    places = np.clip(places, 0, last)
    before = places.astype(np.intp)
    steps = np.diff(rows, append=rows[..., -1:])
    return rows.take(before, -1) + steps.take(before, -1) * (places - before).astype(np.float32)


class _Whitening:
    """Spectral whitening: equal power in every cell of the spectrum, one shaft order wide.

    Impacts are then heard at every frequency at which they beat the noise, however faint it is, and
    the loudest tone counts for no more than one cell.
    """

    def __init__(self, lines: Coefficients, lines_per_cell: float) -> None:
        self._width = width = max(4, round(lines_per_cell))
        starts = np.arange(0, len(lines), width)
        sizes = np.diff(starts, append=len(lines))
        powers = np.add.reduceat(lines.real**2 + lines.imag**2, starts) / sizes
        # Rounding error is not worth raising.
        powers = np.maximum(powers, 1e-11 * powers.max() + 1e-30).astype(np.float32)
        self._powers = powers
        self.lines = lines * np.repeat(powers**-0.5, sizes)
        beside = np.pad(powers, 2, mode="edge")
        sides = np.minimum(beside[:-4], beside[1:-3]), np.minimum(beside[3:-1], beside[4:])
        self._prominences = powers / np.maximum(*sides)
        self._tops = (powers >= beside[1:-3]) & (powers > beside[3:-1])

    def level(self, lines: slice) -> float:
        """The band's mean in logarithms, which a resonance raises and a tone does not."""
        cells = self._powers[lines.start // self._width : lines.stop // self._width + 1]
        return float(np.log(cells).mean())

    def band(self, lines: slice) -> Coefficients:
        """A whitened band, without its few clearest tones, whose beats would pass for impacts."""
        first, stop = lines.start // self._width, -(-lines.stop // self._width)
        prominences = self._prominences[first:stop]
        count = min(_MOST_TONES_MUTED, len(prominences) // 4 + 1)
        tops = np.argsort(prominences * self._tops[first:stop])[-count:]
        # A tone on the edge of a cell spills into the next.
        clearest = np.clip(tops[:, None] + [-1, 0, 1], 0, len(prominences) - 1).astype(int).ravel()
        band = self.lines[lines].copy()
        for cell in first + clearest[prominences[clearest] > _TONE_OVER_NEIGHBOURS]:
            start = cell * self._width - lines.start
            band[max(start, 0) : start + self._width] = 0
        return band


def _lines(signal: Floats, fs: float) -> tuple[Coefficients, float]:
    """The Fourier transform at unit level, of as many samples as make it fast.

    Its sine window is a Hann window on the squared envelope.
    """
    centred = signal[: fft.prev_fast_len(len(signal), real=True)].astype(np.float64)
    centred -= centred.mean()
    centred /= max(centred.max(), -centred.min()) or 1.0
    return fft.rfft(centred.astype(np.float32) * _sine(len(centred))), len(centred) / fs


@lru_cache(maxsize=2)
def _sine(length: int) -> Floats:
    return np.sin(np.pi * np.arange(length) / length).astype(np.float32)


def _slice(band_hz: Band, seconds: float) -> slice:
    start = max(1, round(band_hz[0] * seconds))
    return slice(start, max(start + 1, round(band_hz[1] * seconds)))


def _n_lines(seconds: float, top_hz: float) -> int:
    """The count of lines up to `top_hz`, and the two beyond that the taper mixes in."""
    return int(top_hz * seconds) + 3


def _first(lines: Coefficients, count: int) -> Coefficients:
    first = np.zeros(count, np.complex64)
    first[: len(lines)] = lines[:count]
    return first


def _envelope(band: Coefficients, count: int) -> Coefficients:
    """The first Fourier coefficients of |z|² over its mean, less the window's own."""
    # Moving the band down to 0 Hz leaves |z| as it is, and lets a short transform do.
    size = fft.next_fast_len(len(band) + min(len(band), count) + 1, real=True)
    analytic = fft.ifft(band, size) if len(band) else np.zeros(size, np.complex64)
    coefficients = fft.rfft(analytic.real**2 + analytic.imag**2)[: min(len(band), count) + 1]
    coefficients /= coefficients[0].real or 1.0
    coefficients[:2] = 0
    return _first(coefficients, count)
