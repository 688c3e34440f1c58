"""Elliptic Fourier descriptors of closed outlines, and the two ways to compare them.

A series holds the complex coefficients of x + iy for k = −K…K, so its middle is the centroid.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats
from bearing_core.errors import DataError

FourierSeries = NDArray[np.complex128]

_STARTS = 4096  # Starting points tried when two outlines are aligned.
_CURVE_POINTS = 257


def series_of(outline: Floats, harmonics: int) -> FourierSeries:
    """The exact Fourier series (2K + 1,) of a polygon (k, 2), anticlockwise by arc length."""
    corners = outline[:, 0] + 1j * outline[:, 1]
    corners = corners[corners != _turned(corners, 1)]
    if len(corners) < 2:
        raise DataError("An outline needs at least two different points.")
    sides = _turned(corners, -1) - corners
    lengths = np.abs(sides)
    perimeter = lengths.sum()
    # The second derivative is an impulse at each corner, as large as the change of direction.
    directions = sides / lengths
    turns = _turned(directions, 1) - directions
    phase = np.exp(-2j * np.pi * (np.cumsum(lengths) - lengths) / perimeter)
    waves = phase[None].repeat(harmonics, axis=0).cumprod(axis=0)
    scale = perimeter / (2 * np.pi * np.arange(1, harmonics + 1)) ** 2
    centroid = (corners + sides / 2) @ lengths / perimeter
    backward, forward = scale * (waves @ turns.conj()).conj(), scale * (waves @ turns)
    series = np.concatenate([backward[::-1], [centroid], forward])
    clockwise = np.vdot(corners - centroid, sides).imag < 0
    return series[::-1] if clockwise else series


def curve_of(series: FourierSeries, harmonics: int | None = None) -> Floats:
    """The closed curve (k, 2) drawn by the first `harmonics` of a series; all by default."""
    kept = series if harmonics is None else truncated(series, harmonics)
    curve = _waves(len(kept)) @ kept
    return np.column_stack([curve.real, curve.imag])


@lru_cache(maxsize=32)
def _waves(length: int) -> FourierSeries:
    turn = np.linspace(0, 2 * np.pi, _CURVE_POINTS)
    return np.exp(1j * np.outer(turn, _orders(length)))


def truncated(series: FourierSeries, harmonics: int) -> FourierSeries:
    return series[np.abs(_orders(len(series))) <= harmonics]


def descriptors_of(series: FourierSeries) -> Floats:
    """The elliptic Fourier descriptors (K,): |a_k|/|a_1| + |b_k|/|b_1| for k = 1…K.

    a and b are the coefficients of x and y.
    """
    middle = len(series) // 2
    forward, backward = series[middle + 1 :], series[middle - 1 :: -1].conj()
    sizes = np.abs([forward + backward, forward - backward])
    return (sizes / np.maximum(sizes[:, :1], 1e-12 * sizes.max())).sum(axis=0)


def shape_score(full: FourierSeries, subset: FourierSeries) -> float:
    """The Pearson correlation of two outlines' descriptors, blind to their place and size."""
    return float(np.corrcoef(descriptors_of(full), descriptors_of(subset))[0, 1])


def anchored_score(full: FourierSeries, subset: FourierSeries) -> float:
    """The outline score: 1 − (rms distance between the two) / (rms radius of `full`), or 0.

    The outlines' starting points are aligned first.
    """
    middle, n_starts = len(full) // 2, max(_STARTS, 2 * len(full))
    products = full.conj() * subset
    one_sided = products[middle:] + products[middle::-1].conj()
    one_sided[0] = 0
    start = 2 * np.pi * np.fft.irfft(one_sided, n_starts).argmax() / n_starts
    gaps = full - subset * np.exp(1j * start * _orders(len(full)))
    waves = np.concatenate([full[:middle], full[middle + 1 :]])
    return max(0.0, float(1 - np.sqrt(np.vdot(gaps, gaps).real / np.vdot(waves, waves).real)))


def _orders(length: int) -> NDArray[np.intp]:
    return np.arange(length) - length // 2


def _turned(values: FourierSeries, by: int) -> FourierSeries:
    """`np.roll`, which takes ten times as long on arrays this short."""
    return np.concatenate([values[-by:], values[:-by]])
