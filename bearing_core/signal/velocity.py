"""Velocity in mm/s, from acceleration integrated in the frequency domain."""

from dataclasses import replace

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.recordings.units import METRES_PER_S2, MM_PER_S
from bearing_core.signal.spectra import AmplitudeSpectrum, centred

# The band of ISO 20816. Below it, integration turns a sensor's drift into a ski slope.
BAND_HZ = (10.0, 1000.0)
# Its lower limit for slow shafts, whose own line the usual one would cut off.
_SLOW_RPM, _SLOW_LOW_HZ = 720, 2.0
_FADE_SECONDS = 0.1


def has_velocity(unit: str | None) -> bool:
    """Whether a channel in this unit gives mm/s: it is an acceleration, or a velocity."""
    return unit in METRES_PER_S2 or unit in MM_PER_S


def velocity_band(rpm: float | None) -> tuple[float, float]:
    """The band in hertz over which a machine of this speed is measured."""
    return (_SLOW_LOW_HZ, BAND_HZ[1]) if 0 < (rpm or 0) < _SLOW_RPM else BAND_HZ


def velocity_gain(frequencies: Floats, unit: str, low_hz: float = BAND_HZ[0]) -> Floats:
    """The mm/s that an amplitude of one `unit` gives at each frequency, and 0 below `low_hz`."""
    passed = frequencies >= low_hz
    if unit in MM_PER_S:
        return passed * MM_PER_S[unit]
    return passed * 1000 * METRES_PER_S2[unit] / (2 * np.pi * np.maximum(frequencies, low_hz))


def velocity_spectrum(
    spectrum: AmplitudeSpectrum, unit: str, low_hz: float = BAND_HZ[0]
) -> AmplitudeSpectrum:
    """The same spectrum in mm/s peak."""
    gain = velocity_gain(spectrum.frequencies, unit, low_hz)
    return replace(spectrum, amplitudes=spectrum.amplitudes * gain)


def velocity_waveform(signal: Floats, fs: float, unit: str, low_hz: float = BAND_HZ[0]) -> Floats:
    """One channel in mm/s, above `low_hz`. Gaps stay NaN.

    The filter takes about 2 / `low_hz` seconds to settle at each end, so pass that much more.
    """
    margin = min(len(signal) - 1, round(_FADE_SECONDS * fs))
    # Mirrored ends that fade out keep the transform from joining the last sample to the first.
    # An acceleration's mirror is turned over, so that the velocity has no step at the ends.
    padded = np.pad(centred(signal), margin, mode="symmetric")
    fade = np.hanning(2 * margin + 1)[:margin] * (1 if unit in MM_PER_S else -1)
    padded[:margin] *= fade
    padded[len(padded) - margin :] *= fade[::-1]
    size = fft.next_fast_len(len(padded), real=True)
    frequencies = fft.rfftfreq(size, 1 / fs)
    # A slope over the octave below the limit rings far less than a wall.
    slope = np.sin(np.pi / 2 * np.clip(2 * frequencies / low_hz - 1, 0, 1)) ** 2
    gain = slope * velocity_gain(frequencies, unit, low_hz / 2) * (1 if unit in MM_PER_S else -1j)
    velocity = fft.irfft(fft.rfft(padded, size) * gain, size)[margin : margin + len(signal)]
    return np.where(np.isfinite(signal), velocity, np.nan)
