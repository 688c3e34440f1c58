"""Harmonic series in envelope spectra, found without knowing the bearing or the speed."""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.diagnosis.thresholds import Thresholds
from bearing_core.signal.envelope import Spectrum
from bearing_core.signal.lines import LINE_HEIGHT, peaks_of
from bearing_core.signal.stretches import Stretch

HARMONICS = np.arange(1, 5)
# Bounds on the work.
_MOST_PEAKS, _MOST_SERIES, _MOST_DIVISIONS, _LEAST_DEPTH = 400, 40, 80, 0.1


@dataclass(frozen=True)
class HarmonicSeries:
    """Lines at multiples of `rate_hz`, in the stretch's envelope spectrum of index `envelope`.

    `height` (peak-to-noise ratio) and `depth` (of modulation) are geometric means over the first
    harmonic and the best two of the next three. `contrast` is how far they stand above the lines of
    any slower series that they are part of: a loose part's every third line is no fault. `width` is
    the band's, in shaft orders.
    """

    envelope: int
    rate_hz: float
    height: float = 0.0
    depth: float = 0.0
    contrast: float = 0.0
    width: float = 0.0
    whitened: bool = True

    @property
    def loudness(self) -> float:
        """Modulation depth × √bandwidth, which grows like one shaft turn's peak-to-noise ratio.

        Impacts modulate a wide band, and the waviness of a sound bearing only a narrow one.
        """
        return self.depth * self.width**0.5


def find_series(stretch: Stretch, thresholds: Thresholds) -> list[HarmonicSeries]:
    """Every series that noise cannot have made: the loudest first, and raw ones last."""
    spectra, widths = stretch.envelopes, stretch.widths
    envelopes, points, rates = peaks_of(spectra, LINE_HEIGHT)
    lowest = max(thresholds.slow_order * stretch.shaft_hz, 4 * spectra.resolution_hz)
    depths = spectra.amplitudes[envelopes, points]
    fit = np.flatnonzero((rates >= lowest) & (3 * rates < spectra.frequencies[-1]))
    fit = fit[depths[fit] >= _LEAST_DEPTH]
    fit = fit[np.argsort(-(depths * widths[envelopes] ** 0.5)[fit])[:_MOST_PEAKS]]
    envelopes, rates = envelopes[fit], rates[fit]

    points = _highest_near(spectra, envelopes[:, None], np.outer(rates, HARMONICS))
    heights = spectra.heights[envelopes[:, None], points]
    amplitudes = spectra.amplitudes[envelopes[:, None], points]
    used = np.arange(len(HARMONICS)) != 1 + amplitudes[:, 1:].argmin(axis=1, keepdims=True)
    height, depth = (np.exp(_log(each).mean(axis=1, where=used)) for each in (heights, amplitudes))
    clear = heights >= LINE_HEIGHT
    multiples = HARMONICS * clear
    exact = np.where(HARMONICS > 1, points * spectra.step_hz, rates[:, None])
    rates = np.sum(exact * multiples, axis=1) / np.maximum(np.sum(multiples**2, axis=1), 1)

    found = np.flatnonzero(
        (height >= thresholds.height) & (depth >= _LEAST_DEPTH) & clear[:, 1:].any(1)
    )
    whitened = stretch.demodulated.is_whitened
    firsts = spectra.heights[:, points[found, 0]][whitened]
    found = found[whitened[envelopes[found]] | (firsts.max(axis=0) >= thresholds.raw_witness)]
    # Each envelope's loudest come first, so that one loud envelope crowds out no other.
    found = found[
        np.lexsort([-(depth * widths[envelopes] ** 0.5)[found], ~whitened[envelopes[found]]])
    ]
    ranks = [
        np.count_nonzero(envelopes[found[:place]] == envelopes[at])
        for place, at in enumerate(found)
    ]
    found = found[np.sort(np.argsort(ranks, kind="stable")[:_MOST_SERIES])]
    contrasts = _contrasts(spectra, envelopes[found], rates[found])
    measures = (each[found].tolist() for each in (envelopes, rates, height, depth))
    envelopes = envelopes[found]
    return list(
        map(
            HarmonicSeries,
            *measures,
            contrasts,
            widths[envelopes].tolist(),
            whitened[envelopes].tolist(),
        )
    )


def depth_at(spectra: Spectrum, envelope: int, rate_hz: float) -> float:
    """The modulation depth of a rate: the geometric mean of its first three harmonics."""
    points = _highest_near(spectra, envelope, rate_hz * HARMONICS[:3])
    return float(np.exp(_log(spectra.amplitudes[envelope, points]).mean()))


def _log(values: Floats) -> Floats:
    return np.log(np.maximum(values, 1e-30))


def _highest_near(spectra: Spectrum, envelopes: Ints | int, hz: Floats) -> Ints:
    """The point of each envelope's highest amplitude, within a line's width of each frequency."""
    count = spectra.amplitudes.shape[1]
    centres = np.clip(np.rint(hz / spectra.step_hz), 2, count - 3).astype(np.int32)
    around = centres[..., None] + np.arange(-2, 3, dtype=np.int32)
    highest = spectra.amplitudes.take(count * np.asarray(envelopes)[..., None] + around).argmax(
        axis=-1
    )
    return np.take_along_axis(around, highest[..., None], axis=-1)[..., 0]


def _contrasts(spectra: Spectrum, envelopes: Ints, rates_hz: Floats) -> list[float]:
    """For each series, three harmonics over their neighbours in the best k-fold denser series."""
    most = np.clip(rates_hz // (3 * spectra.resolution_hz), 2, _MOST_DIVISIONS)
    divisions = np.minimum(np.arange(2, most.max(initial=2) + 1), most[:, None])
    sides = np.pad(np.multiply.outer(1 / divisions, [-1, 1]), [(0, 0), (1, 0), (0, 0)])
    hz = rates_hz[:, None, None, None] * (sides[..., None] + HARMONICS[:3])
    rows = envelopes[:, None, None, None]
    levels = _log(spectra.amplitudes[rows, _highest_near(spectra, rows, hz)]).mean(axis=(2, 3))
    return np.exp(levels[:, 0] - levels[:, 1:].max(axis=1)).tolist()
