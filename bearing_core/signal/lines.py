"""The lines that stand out of spectra, and how well they bear out a shaft speed."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.signal.envelope import POINTS_PER_LINE, Spectrum

# Noise alone puts a line this high once in 500.
LINE_HEIGHT = 3.0
# The first harmonic counts most: the others also fit half the speed, or a third.
_SIGNAL_WEIGHTS = np.array([1.0, 0.6, 0.4, 0.2])
_ENVELOPE_WEIGHTS = np.array([0.7, 0.3])
_MOST_WEIGHT = 3.0
# What a sine window leaks at most, within so many lines of a tone.
_SIDE_LOBES = {3: 0.1, 6: 0.03, 16: 0.008, 48: 0.0012, 150: 0.00015}
# Support for a speed, in the units of `shaft_support`, that lines of noise do not give.
CONFIRMED = 1.2
# Speeds within this share of the best lie on its own peak of support. Its rivals lie beyond, but
# short of three quarters and four thirds of it, which share its lines.
SAME_PEAK, _FARTHEST_RIVAL = 0.04, 0.26


def peaks_of(spectra: Spectrum, least_height: float | Floats) -> tuple[Ints, Ints, Floats]:
    """The row, the point and the exact frequency of each local maximum that stands so high."""
    amplitudes = spectra.amplitudes
    rows, points = np.nonzero((spectra.heights >= least_height)[:, 1:-1])
    left, top, right = (amplitudes[rows, points + shift] for shift in range(3))
    peak = (top > left) & (top >= right)
    left, top, right = left[peak], top[peak], right[peak]
    shifts = (right - left) / (2 * np.maximum(2 * top - left - right, 1e-30))
    return rows[peak], points[peak] + 1, (points[peak] + 1 + shifts) * spectra.step_hz


@dataclass(frozen=True, eq=False)
class Lines:
    """The peaks of a spectrum: rising `frequencies`, and their peak-to-noise ratios, `heights`."""

    frequencies: Floats
    heights: Floats
    resolution_hz: float

    @classmethod
    def of(cls, spectra: Spectrum, least_height: float | Floats = LINE_HEIGHT) -> "Lines":
        """The peaks of spectra in rows. One that several show is taken from the clearest."""
        rows, points, frequencies = peaks_of(spectra, least_height)
        heights = spectra.heights[rows, points]
        highest = np.zeros(spectra.amplitudes.shape[1] + 1, heights.dtype)
        np.maximum.at(highest, points, heights)
        clearest = heights >= np.max([highest[points + shift] for shift in (-1, 0, 1)], axis=0)
        order = np.argsort(frequencies[clearest])
        return cls(frequencies[clearest][order], heights[clearest][order], spectra.resolution_hz)

    def without_multiples(self, hz: float) -> "Lines":
        multiples = hz * np.maximum(np.rint(self.frequencies / hz), 1)
        kept = np.abs(self.frequencies - multiples) > 2 * self._spread(multiples)
        return Lines(self.frequencies[kept], self.heights[kept], self.resolution_hz)

    def weight_at(self, hz: Floats) -> Floats:
        """The log peak-to-noise ratio of the nearest line, which fades within the line's width."""
        if not len(self.frequencies):
            return np.zeros(hz.shape)
        nearest = np.searchsorted((self.frequencies[1:] + self.frequencies[:-1]) / 2, hz)
        misses = ((hz - self.frequencies[nearest]) / self._spread(hz)).astype(np.float32)
        weights = np.minimum(np.log(self.heights / 2), _MOST_WEIGHT)
        return weights[nearest] * np.exp(np.maximum(-(misses**2) / 2, -20))

    def _spread(self, hz: Floats) -> Floats:
        return 0.25 * self.resolution_hz + 0.001 * np.abs(hz)


def above_leakage(spectra: Spectrum) -> Floats:
    """The height that a line needs at each point, if it is not to be a stronger one's side lobe."""
    leakage = [
        maximum_filter1d(spectra.amplitudes, 2 * lines * POINTS_PER_LINE + 1) * share
        for lines, share in _SIDE_LOBES.items()
    ]
    return np.maximum(LINE_HEIGHT, np.max(leakage, axis=0) / spectra.floor)


def shaft_support(signal: Lines, envelope: Lines, shaft_hz: Floats) -> Floats:
    """How well each speed's harmonics are borne out, by the signal's lines and the envelopes'."""
    return sum(  # type: ignore[return-value]
        weights @ lines.weight_at(np.outer(np.arange(1, len(weights) + 1), shaft_hz))
        for lines, weights in ((signal, _SIGNAL_WEIGHTS), (envelope, _ENVELOPE_WEIGHTS))
    )


def beyond_rivals(support: Floats, shaft_hz: Floats, likely: Mask) -> Floats:
    """Each speed's support less that of the best rival: where lines abound, one says little."""
    best_hz = shaft_hz[np.argmax(support * likely)]
    apart = np.abs(np.log(shaft_hz / best_hz))
    rivals = (apart > SAME_PEAK) & (apart < _FARTHEST_RIVAL)
    return np.maximum(support - support.max(where=rivals, initial=0), 0)
