"""A smooth surface through the windows, which takes a point of the map back to feature space."""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

from bearing_core.arrays import Floats, Ints
from bearing_core.projection.rows import farthest_rows, typical_spread

_KNOTS = 250
_BEND_RADIUS = 0.3  # Of the map's typical spread: the sheet has no sharper crease.
_SMOOTHING = 0.3


def knots_of(points: Floats, rows: Floats) -> tuple[Floats, Floats, Ints]:
    """Average the windows in small, even patches of the map: places, features and counts."""
    from_middle = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    seeds = np.union1d(farthest_rows(points, from_middle, _KNOTS), from_middle.argmin())
    nearest = KDTree(points[seeds]).query(points)[1]
    _, patch, counts = np.unique(nearest, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), 2 + rows.shape[1]))
    np.add.at(sums, patch, np.column_stack([points, rows]))
    means = sums / counts[:, None]
    return means[:, :2], means[:, 2:], counts


class Surface:
    """The best flat sheet through the knots, bent towards them by a smoothing multiquadric.

    Far from the data the bend levels off, where a thin-plate spline's would keep growing.
    """

    def __init__(self, knots: Floats, features: Floats, counts: Ints) -> None:
        self._middle = knots.mean(axis=0)
        centred, level = knots - self._middle, features.mean(axis=0)
        self._tilt = np.linalg.lstsq(centred, features - level, rcond=1e-12)[0]
        self._knots, self._features = knots, features
        self._smoothing = _SMOOTHING * counts.mean() / counts
        self.sharpness = 1 / (_BEND_RADIUS * typical_spread(knots))
        self._bend = RBFInterpolator(
            centred,
            features - centred @ self._tilt,
            kernel="multiquadric",
            epsilon=self.sharpness,
            smoothing=self._smoothing,
            degree=0,
        )

    def __call__(self, xy: Floats) -> Floats:
        centred = xy - self._middle
        return centred @ self._tilt + self._bend(centred)

    def coefficients(self) -> Floats:
        """A row of features for each knot's −√(1 + (sharpness · r)²), and then for 1, x and y."""
        # What a smoothing fit misses at a knot is that knot's coefficient times its smoothing.
        bends = (self._features - self(self._knots)) / self._smoothing[:, None]
        basis = -np.sqrt(1 + self.sharpness**2 * np.sum(self._knots**2, axis=1))
        return np.vstack([bends, self(np.zeros((1, 2))) - basis @ bends, self._tilt])
