"""Following a changing speed from the signal: the profile that makes its lines sharpest."""

from functools import lru_cache

import numpy as np
from scipy import fft
from scipy.special import eval_gegenbauer

from bearing_core.arrays import Floats
from bearing_core.signal.envelope import Demodulated, Waveforms, interpolated
from bearing_core.signal.speed import SpeedProfile

# From the lowest speed to the highest, within one stretch.
MOST_DRIFT = 0.13
_TOP_ORDER = 12
_N_TERMS = 4
_N_ENVELOPES = 2
# The summed logarithm of the gains in sharpness. Noise and steady speeds stay below it.
_WORTH_FOLLOWING = 0.45
# Over the median. Noise passes it once in 10⁹ points, and a search looks at 10⁵.
SURE_LINE_POWER = 30
_N_KNOTS, _N_PACES = 257, 16
# The gain that a new bend must bring, or it fits noise and throws the ends off.
_NEW_BEND_GAIN = 0.1


def follow_drift(found: Demodulated, shaft_hz: float) -> SpeedProfile:
    """The smooth profile, with a mean of `shaft_hz`, that best sharpens lines; else a steady one.

    Time is a polynomial in shaft angle. Its terms are searched one at a time: first a ramp
    and a bow, and if those help, all of them again.
    """
    seconds = found.envelopes.seconds
    count = min(int(_TOP_ORDER * shaft_hz * seconds), found.envelopes.coefficients.shape[1])
    search = _Search(_liveliest(found, count))
    # Between these steps, the top line moves by about its own width.
    step = 2 / count
    wide = step * np.arange(-int(MOST_DRIFT / 2 / step) - 1, int(MOST_DRIFT / 2 / step) + 2)
    search.improve(0, wide)
    search.improve(1, wide)
    if search.gain > _WORTH_FOLLOWING / 2:
        for term in (2, 0, 1, 3):
            search.improve(term, wide[np.abs(wide) <= max(3 * step, MOST_DRIFT / 4)])
        for fraction in (2, 4):
            for term in range(_N_TERMS):
                search.improve(term, step / fraction * np.arange(-2, 3))
    if search.gain < _WORTH_FOLLOWING or not search.found_a_line():
        return SpeedProfile.steady(60 * shaft_hz, seconds)
    angles = np.linspace(0, 1, _N_KNOTS)
    times = np.maximum.accumulate(angles + search.terms @ _shapes(_N_KNOTS - 1, _N_KNOTS))
    return SpeedProfile(seconds * times, shaft_hz * seconds * angles, "signal")


def _liveliest(found: Demodulated, count: int) -> Floats:
    """The waveforms to sharpen: the envelopes most above their noise, and one whitened signal."""
    envelopes = found.envelopes.coefficients[:, :count]
    excess = np.sum(np.abs(envelopes[:, count // 8 :]) ** 2, axis=1) / found.noise_depths**2
    whitened, ranked = found.is_whitened, np.argsort(-excess)
    best = np.r_[ranked[whitened[ranked]][:_N_ENVELOPES], ranked[~whitened[ranked]][:1]]
    signal = found.whitened.coefficients[found.sources[best[0]].row, :count]
    rows = np.vstack([envelopes[best], signal])
    # What is slower than the shaft stays sharp under any drift.
    rows[:, : count // (2 * _TOP_ORDER)] = 0
    rows /= np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-30)
    return Waveforms(rows, found.envelopes.seconds).sampled(8)


@lru_cache(maxsize=6)
def _shapes(length: int, count: int) -> Floats:
    """What each term adds to the time at equal steps of angle. It is 0 at both ends.

    The terms are orthogonal and of one size under the taper, so each can be searched alone. The
    first is a ramp from −1 to 1 in speed.
    """
    angles = 2 * np.arange(count) / length - 1
    degrees = np.arange(2, _N_TERMS + 2)[:, None]
    shapes = eval_gegenbauer(degrees, 2.5, angles)
    sizes = np.sqrt(shapes**2 @ (1 - angles**2) ** 2)
    shapes -= eval_gegenbauer(degrees, 2.5, 1.0) * angles ** (degrees % 2)
    return shapes * (sizes[0] / sizes[:, None]) / (-4 * shapes[0].min())


class _Search:
    """A coordinate search for the terms of the speed profile that sharpen the lines most."""

    def __init__(self, waveforms: Floats) -> None:
        self._waveforms = waveforms
        self._length = fft.next_fast_len(waveforms.shape[1] * 5 // 16, real=True)
        self.terms, self.gain = np.zeros(_N_TERMS), 0.0
        self._steady = self._sharpness(self.terms[None])

    def improve(self, term: int, changes: Floats) -> None:
        trials = self.terms + np.outer(changes, np.eye(_N_TERMS)[term])
        paces = np.diff(trials @ _shapes(_N_PACES, _N_PACES + 1)) * _N_PACES
        if not len(trials := trials[np.ptp(paces, axis=1) < 1.2 * MOST_DRIFT]):
            return
        # Fixed tones, such as the mains', blur as the shaft's sharpen. They get no veto.
        gains = np.log(np.maximum(self._sharpness(trials) / self._steady, 1)).sum(axis=0)
        if gains.max() > self.gain + (_NEW_BEND_GAIN if term and not self.terms[term] else 0):
            self.terms, self.gain = trials[gains.argmax()], float(gains.max())

    def found_a_line(self) -> bool:
        """Whether a waveform that has become sharper now has a line that noise cannot make."""
        sharper = (self._sharpness(self.terms[None]) > 1.2 * self._steady)[:, 0]
        power = self._power(self.terms[None])[sharper, 0, : self._length * 2 // 5]
        return bool(np.any(power.max(axis=1) > SURE_LINE_POWER * np.median(power, axis=1)))

    def _power(self, trials: Floats) -> Floats:
        length = self._length
        times = np.arange(length) / length + trials @ _shapes(length, length)
        places = (times * self._waveforms.shape[1]).astype(np.float32)
        lines = fft.rfft(interpolated(self._waveforms, places))
        return lines.real**2 + lines.imag**2

    def _sharpness(self, trials: Floats) -> Floats:
        """Σ power² / (Σ power)², for each waveform and trial."""
        power = self._power(trials)
        # Neighbours are added, so that a line counts alike on a point and between two.
        power = power[..., 1:] + power[..., :-1]
        return np.einsum("...i,...i", power, power) / (power.sum(axis=-1) ** 2 + 1e-30) + 1e-30
