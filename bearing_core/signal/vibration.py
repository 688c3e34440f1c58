"""A recording's vibration levels: velocity, the shaft's orders in it, and the high band."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.recordings import Channel, Recording
from bearing_core.recordings.units import in_g
from bearing_core.signal.lines import LINE_HEIGHT
from bearing_core.signal.quality import without_spikes
from bearing_core.signal.spectra import AmplitudeSpectrum, amplitude_spectrum, band_sums, centred
from bearing_core.signal.speed import SpeedProfile, resample_by_angle
from bearing_core.signal.velocity import has_velocity, velocity_band, velocity_spectrum

# Half and whole orders: ½, 1, 1½ … 10.
ORDERS = np.arange(1, 21) / 2
# Impacts ring the housing above this, where the rotor's own vibration has died away.
HIGH_BAND_HZ = 1000.0
# Its upper ends, a third of an octave apart, so that different rates have some in common.
_HIGH_TOPS_HZ = HIGH_BAND_HZ * 2 ** (np.arange(1, 14) / 3)
_PIECE_SAMPLES = 2**19
# A segment holds this many cycles of the band's lowest frequency, and so 24 turns or more.
_CYCLES = 20
# With fewer, a Hann window's line is wider than the gap between half orders.
_FEWEST_TURNS = 8
# A motor runs up to this much slower than its synchronous speed, which is often the one stated.
_SPEED_DOUBT = 0.04


@dataclass(frozen=True, eq=False)
class Vibration:
    """A recording's levels, in arrays with a row for each of the `channels`.

    `velocity` is the rms over `band_hz`, and `orders` the rms of the line at each of `ORDERS`: 0
    where none stands out, and NaN without a speed or enough turns. Both are in mm/s where
    `in_mm_s`. Other channels are integrated as if they were in g, which serves for ratios.
    `kurtosis` (excess) is of the high band. `high_rms` has a column for each of its upper ends,
    with accelerations in g, and NaN for those that the rate does not reach.
    """

    channels: tuple[Channel, ...]
    velocity: Floats
    orders: Floats
    in_mm_s: tuple[bool, ...]
    band_hz: tuple[float, float]
    high_rms: Floats
    kurtosis: Floats

    @property
    def velocity_mm_s(self) -> float | None:
        """The rms velocity of the roughest channel, as in ISO 20816. None without a unit."""
        known = self.velocity[list(self.in_mm_s)]
        return float(known.max()) if len(known) else None


def measure_vibration(
    recording: Recording, rpm: float | None, profile: SpeedProfile | None = None
) -> Vibration | None:
    """A recording's levels, or None without a rate or samples. A `profile` tracks the orders."""
    fs, size = recording.fs, recording.n_samples
    if not fs or size < 2:
        return None
    band_hz = velocity_band(rpm)
    length = round(_CYCLES * fs / band_hz[0])
    edges = np.linspace(0, size, max(1, size // max(_PIECE_SAMPLES, length)) + 1).astype(int)
    units = [channel.unit for channel in recording.channels]
    pieces = []
    for start, stop in pairwise(edges.tolist()):
        own = profile.between(start / fs, stop / fs) if profile and profile.varies else None
        piece_rpm = own.mean_rpm if own else rpm
        pieces.append(
            [
                np.r_[
                    _high_band_moments(signal, fs, unit),
                    _velocity_powers(signal, fs, unit, band_hz, length, piece_rpm, own),
                ]
                for signal, unit in zip(recording.between(start, stop), units, strict=True)
            ]
        )
    means = np.mean(pieces, axis=0)
    moments, high, velocity = np.split(means, [2, 2 + len(_HIGH_TOPS_HZ)], axis=1)
    second, fourth = moments.T
    return Vibration(
        channels=recording.channels,
        velocity=np.sqrt(velocity[:, 0]),
        orders=np.sqrt(velocity[:, 1:]),
        in_mm_s=tuple(map(has_velocity, units)),
        band_hz=(band_hz[0], min(band_hz[1], fs / 2)),
        high_rms=np.sqrt(high),
        kurtosis=np.divide(fourth, second**2, out=np.full(len(units), 3.0), where=fourth > 0) - 3,
    )


def _high_band_moments(signal: Floats, fs: float, unit: str | None) -> Floats:
    """The high band's second and fourth moments, then its power up to each upper end.

    A slow rate has no such band, and gives the moments of its top octave.
    """
    signal = in_g(unit) * without_spikes(centred(np.asarray(signal, np.float64)))
    size = fft.next_fast_len(len(signal), real=True)
    lines = fft.rfft(signal, size)
    lowest_hz = min(HIGH_BAND_HZ, fs / 4)
    lines[: int(np.ceil(lowest_hz * size / fs))] = 0
    # The filter rings at the ends, which would pass for impacts.
    ringing = min(len(signal) // 4, round(10 * fs / lowest_hz))
    high = fft.irfft(lines, size)[ringing : len(signal) - ringing]
    powers = (lines.real**2 + lines.imag**2) * (2 / size / len(signal))
    up_to = np.cumsum(band_sums(powers, fs / size, np.r_[HIGH_BAND_HZ, _HIGH_TOPS_HZ]))
    # Anti-aliasing filters take the last tenth.
    up_to[0.9 * fs / 2 < _HIGH_TOPS_HZ] = np.nan
    squares = high * high
    return np.r_[squares.mean(), np.mean(squares * squares), up_to]


def _velocity_powers(
    signal: Floats,
    fs: float,
    unit: str | None,
    band_hz: tuple[float, float],
    length: int,
    rpm: float | None,
    profile: SpeedProfile | None,
) -> Floats:
    """The mean square velocity of the whole band, then of each order."""

    def spectrum(samples: Floats) -> AmplitudeSpectrum:
        found = amplitude_spectrum(samples, fs, length=length)
        found = replace(found, amplitudes=found.amplitudes[: int(band_hz[1] / found.step_hz) + 1])
        # Half the shaft speed may lie below the band.
        return velocity_spectrum(
            found, unit if unit and has_velocity(unit) else "g", band_hz[0] / 2
        )

    whole = spectrum(signal)
    tracked = spectrum(resample_by_angle(signal, fs, profile)) if profile and rpm else whole
    return np.r_[whole.rms(*band_hz), _order_amplitudes(tracked, (rpm or 0) / 60) / 2**0.5] ** 2


def _order_amplitudes(spectrum: AmplitudeSpectrum, shaft_hz: float) -> Floats:
    """The amplitude at each of `ORDERS`, at the nearby speed that they fit best."""
    amplitudes, hz = spectrum.amplitudes, spectrum.frequencies
    if not _FEWEST_TURNS * spectrum.resolution_hz <= 1.001 * shaft_hz <= hz[-1] / 2:
        return np.full(len(ORDERS), np.nan)
    speeds = shaft_hz * (1 + _SPEED_DOUBT * np.linspace(-1, 1, 161))
    lines = np.interp(np.outer(speeds, ORDERS), hz, amplitudes, right=0)
    best = int(np.sum(lines**2, axis=1).argmax())
    around = np.add.outer(ORDERS, np.linspace(-0.5, 0.5, 41)) * speeds[best]
    floors = np.median(np.interp(around, hz, amplitudes, right=0), axis=1)
    return np.where(lines[best] > LINE_HEIGHT * floors, lines[best], 0)
