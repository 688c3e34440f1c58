"""The plane of one feature table: where its windows lie, and what lies under each point."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from bearing_core.arrays import Floats, Ints, digest_of
from bearing_core.jobs.cache import Store, once
from bearing_core.projection.rows import as_rows, typical_spread
from bearing_core.projection.sammon_map import place_among, sammon
from bearing_core.projection.surface import Surface, knots_of

_COLUMNS, _ROWS = 120, 80
_ASPECT = 1.5
_PADDING = 0.1
_CLEAR_CELLS, _GONE_CELLS = 10, 32  # Distances from the data at which fading starts and ends.
_ELLIPSE_POINTS = 65


def _absent() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Plane:
    """The map of a feature table, with the ways between the map and the features.

    `plane_of` makes it. `points` is (n, 2). `stress` is None, and the landmarks and knots are
    empty, when the plane is the features themselves.
    """

    points: Floats
    n_features: int
    bounds: tuple[float, float, float, float]
    stress: float | None = None
    landmarks: Floats = field(default_factory=_absent)
    landmark_points: Floats = field(default_factory=_absent)
    knots: Floats = field(default_factory=_absent)
    knot_features: Floats = field(default_factory=_absent)
    knot_counts: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))

    def lift(self, xy: ArrayLike) -> Floats:
        """The features under points of the plane: (k, 2) to (k, d)."""
        points = as_rows(xy, 2, "xy")
        return points[:, : self.n_features].copy() if self.stress is None else self.surface(points)

    def place(self, X_new: ArrayLike) -> Floats:
        """Where rows of features lie in the plane: (k, d) to (k, 2)."""
        rows = as_rows(X_new, self.n_features)
        if self.stress is None:
            return plane_points(rows)
        return place_among(rows, self.landmarks, self.landmark_points)

    def ellipses(self, centres: ArrayLike, covariances: ArrayLike) -> Floats:
        """Closed outlines (c, k, 2), one standard deviation out, of (c, d, d) covariances.

        On a Sammon map each is the shadow on the surface's tangent plane at its centre.
        """
        middles = self.place(centres)[:, None]
        step = 0.05 * self.spread
        nudged = middles + step * np.vstack([np.eye(2), -np.eye(2)])
        lifted = self.lift(nudged.reshape(-1, 2)).reshape(len(middles), 4, -1)
        to_plane = np.linalg.pinv((lifted[:, :2] - lifted[:, 2:]) / (2 * step), rtol=1e-6)
        variances, axes = np.linalg.eigh(to_plane.mT @ np.asarray(covariances) @ to_plane)
        turn = np.linspace(0, 2 * np.pi, _ELLIPSE_POINTS)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        return middles + (circle * np.sqrt(variances.clip(0))[:, None]) @ axes.mT

    @cached_property
    def grid_x(self) -> Floats:
        return np.linspace(self.bounds[0], self.bounds[1], _COLUMNS)

    @cached_property
    def grid_y(self) -> Floats:
        return np.linspace(self.bounds[2], self.bounds[3], _ROWS)

    @cached_property
    def grid_features(self) -> Floats:
        """The features under the grid, (ny·nx, d): values computed on it reshape to (ny, nx)."""
        return self.lift(np.stack(np.meshgrid(self.grid_x, self.grid_y), axis=-1).reshape(-1, 2))

    @cached_property
    def lifted_points(self) -> Floats:
        """The features under each window's point, (n, d): what the contours show there."""
        return self.lift(self.points)

    @cached_property
    def fade(self) -> Floats:
        """Opacity on the grid, (ny, nx): 1 near the windows, falling smoothly to 0."""
        x0, x1, y0, y1 = self.bounds
        cells = (self.points[:, ::-1] - (y0, x0)) / (y1 - y0, x1 - x0) * (_ROWS - 1, _COLUMNS - 1)
        grid = np.moveaxis(np.indices((_ROWS, _COLUMNS)), 0, -1)
        gap = gaussian_filter(KDTree(np.unique(cells.round(), axis=0)).query(grid)[0], 3)
        near = np.clip((_GONE_CELLS - gap) / (_GONE_CELLS - _CLEAR_CELLS), 0, 1)
        return near**2 * (3 - 2 * near)

    @cached_property
    def surface(self) -> Surface:
        return Surface(self.knots, self.knot_features, self.knot_counts)

    @cached_property
    def spread(self) -> float:
        return typical_spread(self.points)


# Labelling a recording makes the same points again, as does another visitor with the same files.
_IN_USE: WeakValueDictionary[str, Plane] = WeakValueDictionary()


def plane_of(X: ArrayLike, store: Store[Plane] | None = None) -> Plane:
    """The plane of rows (n, d): the features themselves up to d = 2, and else a Sammon map.

    A map is kept in `store`, and taken from it.
    """
    rows = as_rows(X)
    n_features = rows.shape[1]
    if n_features <= 2:
        points = plane_points(rows)
        return Plane(points, n_features, _bounds(points, equal_units=False))
    if (known := _IN_USE.get(key := digest_of(rows))) is not None:
        return known
    plane = _IN_USE[key] = once(store, key, lambda: _mapped(rows))
    return plane


def _mapped(rows: Floats) -> Plane:
    fitted = sammon(rows)
    return Plane(
        fitted.embedding,
        rows.shape[1],
        _bounds(fitted.embedding, equal_units=True),
        fitted.stress,
        fitted.landmarks,
        fitted.landmark_points,
        *knots_of(fitted.embedding, rows),
    )


def plane_points(rows: Floats) -> Floats:
    """The `points` of `plane_of(rows)` alone. A single feature lies along y = 0."""
    if rows.shape[1] > 2:
        return sammon(rows).embedding
    points = np.zeros((len(rows), 2))
    points[:, : rows.shape[1]] = rows
    return points


def _bounds(points: Floats, *, equal_units: bool) -> tuple[float, float, float, float]:
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    half = np.ptp(points, axis=0) * (0.5 + _PADDING)
    if equal_units:
        half = max(half[0] / _ASPECT, half[1]) * np.array([_ASPECT, 1])
    flat = half <= 1e-12 * np.abs(middle)
    half = np.where(flat, np.maximum(0.5, 0.05 * np.abs(middle)), half)
    (x0, y0), (x1, y1) = (middle - half).tolist(), (middle + half).tolist()
    return x0, x1, y0, y1
