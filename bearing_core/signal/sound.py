"""A signal as sound that a browser can play, at a level that is safe in headphones."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.signal.spectra import centred

# Of full scale: −6 dB at the peaks, and −23 dB on average, which is broadcasting's usual level.
PEAK, RMS = 0.5, 0.07
RATES_HZ = (8000, 48_000)
AUDIBLE_HZ = (20.0, 20_000.0)
_FADE_SECONDS = 0.005


class Sound(NamedTuple):
    """Samples in shares of full scale, and the `gain` that scaled them, which silence may lack."""

    samples: Floats
    rate: float
    gain: float | None


def sound_of(
    signal: Floats,
    fs: float,
    *,
    band_hz: tuple[float, float] | None = None,
    most_gain: float | None = None,
) -> Sound:
    """What is audible of the signal or of a band, at its true pitch.

    What cannot be heard is removed first, so that no volume is turned up to hear it.
    """
    size = fft.next_fast_len(len(signal), real=True)
    frequencies, (low, high) = fft.rfftfreq(size, 1 / fs), band_hz or AUDIBLE_HZ
    passed = (frequencies >= max(low, AUDIBLE_HZ[0])) & (frequencies <= min(high, AUDIBLE_HZ[1]))
    lines = fft.rfft(centred(signal), size, norm="forward") * passed
    rate = float(np.clip(round(fs), *RATES_HZ))
    samples = fft.irfft(lines, round(size * rate / fs), norm="forward")
    samples = samples[: max(1, round(len(signal) * rate / fs))]
    edge = min(len(samples) // 2, round(_FADE_SECONDS * rate))
    samples[:edge] *= np.arange(edge) / edge
    samples[len(samples) - edge :] *= np.arange(edge)[::-1] / edge
    loudness = max(np.abs(samples).max() / PEAK, np.sqrt(np.mean(samples**2)) / RMS)
    if not loudness:
        return Sound(samples, rate, most_gain)
    gain = float(min(1 / loudness, most_gain or np.inf))
    return Sound(gain * samples, rate, gain)
