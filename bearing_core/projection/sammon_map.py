"""Sammon's map: points in a plane whose distances follow those in feature space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist, squareform

from bearing_core.arrays import Floats, Ints
from bearing_core.projection.rows import as_rows, farthest_rows, typical_spread

_LANDMARKS = 800
_OUTLYING_LANDMARKS = 80
_STRESS_ROWS = 2500
_CHUNK = 128  # Rows placed at once: their distances to the landmarks stay in the CPU's cache.
# A majorising step still descends when stretched by less than 2; the plain ones settle it.
_STRETCHES = (1.7,) * 8 + (1.0,) * 2
_TOUCHING = 1e-7  # Of the typical spread: nearer rows weigh no more than this.


@dataclass(frozen=True, eq=False)
class SammonMap:
    """A Sammon map: `embedding` (n, 2), and `landmarks` (k, d) at `landmark_points` (k, 2)."""

    embedding: Floats
    stress: float
    landmarks: Floats
    landmark_points: Floats

    def transform(self, X_new: ArrayLike) -> Floats:
        """Place new rows on the map, which does not move: (k, d) to (k, 2)."""
        rows = as_rows(X_new, self.landmarks.shape[1])
        return place_among(rows, self.landmarks, self.landmark_points)


def sammon(X: ArrayLike) -> SammonMap:
    """Minimise Σ (δ − d)²/δ / Σ δ over pairs, δ the distance in X (n, d) and d that in the plane.

    The map depends on the rows alone, not on their order, and its long axis is horizontal.
    Above 800 distinct rows, landmarks are fitted and the rest placed among them.
    """
    rows, position, counts = np.unique(as_rows(X), axis=0, return_inverse=True, return_counts=True)
    position = position.reshape(-1)
    fitted = _landmarks(rows)
    rest = np.setdiff1d(np.arange(len(rows)), fitted)
    points: Floats = np.empty((len(rows), 2))
    points[fitted] = _fit(rows[fitted], counts[fitted])
    points[rest] = place_among(rows[rest], rows[fitted], points[fitted])
    points = _principal_plane(points)
    scored = np.sort(position)[_sample(len(position), _STRESS_ROWS)]
    stress = _stress(rows[scored], points[scored])
    return SammonMap(points[position], stress, rows[fitted], points[fitted])


def place_among(rows: Floats, landmarks: Floats, landmark_points: Floats) -> Floats:
    """The places (n, 2) at which rows (n, d) have least stress against fixed landmarks."""
    touching = _TOUCHING * typical_spread(landmark_points)
    anchors = np.column_stack([landmark_points, np.ones(len(landmarks))])
    placed = np.empty((len(rows), 2))
    for start in range(0, len(rows), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        placed[chunk] = _place(cdist(rows[chunk], landmarks), anchors, touching)
    return placed


def _place(wanted: Floats, anchors: Floats, touching: float) -> Floats:
    """Majorise each row's stress. `anchors` is (x, y, 1), so one product gives sums and totals."""
    weights = 1 / np.maximum(wanted, touching)
    pull = weights @ anchors
    # A soft nearest neighbour, so that a centre that moves smoothly is drawn moving smoothly.
    closeness = np.square(np.square(np.square(weights / weights.max(axis=1, keepdims=True))))
    start = closeness @ anchors
    points = start[:, :2] / start[:, 2:]
    for stretch in _STRETCHES:
        apart = cdist(points, anchors[:, :2])
        push = np.reciprocal(np.maximum(apart, touching, out=apart), out=apart) @ anchors
        target = (pull[:, :2] + points * push[:, 2:] - push[:, :2]) / pull[:, 2:]
        points += stretch * (target - points)
    return points


def _sample(n: int, limit: int) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(n)[:limit])


def _landmarks(rows: Floats) -> Ints:
    """The landmarks' rows: a random sample, and the rows farthest from it, for rare states."""
    if len(rows) <= _LANDMARKS:
        return np.arange(len(rows))
    fair = _sample(len(rows), _LANDMARKS - _OUTLYING_LANDMARKS)
    chunks = np.array_split(rows, len(rows) // _CHUNK)
    gaps = np.concatenate([cdist(chunk, rows[fair]).min(axis=1) for chunk in chunks])
    return np.union1d(fair, farthest_rows(rows, gaps, _OUTLYING_LANDMARKS))


def _principal_plane(rows: Floats) -> Floats:
    """The first two principal components, each with its longer tail on the positive side."""
    centred = rows - rows.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    points = np.zeros((len(rows), 2))
    points[:, : len(axes)] = centred @ axes.T
    return points * np.where((points * np.abs(points)).sum(axis=0) < 0, -1, 1)


def _stress(rows: Floats, points: Floats) -> float:
    wanted, shown = pdist(rows), pdist(points)
    apart = wanted > 1e-12 * typical_spread(rows)  # Nearer than that is rounding.
    wanted, shown = wanted[apart], shown[apart]
    return float(((wanted - shown) ** 2 / wanted).sum() / wanted.sum()) if apart.any() else 0.0


def _fit(rows: Floats, counts: Ints) -> Floats:
    """The map of distinct rows, each standing for `counts` windows."""
    start = _principal_plane(rows)
    spread = typical_spread(rows)
    start = (start - np.median(start, axis=0)) / spread
    wanted = pdist(rows) / spread
    if np.allclose(pdist(start), wanted, rtol=1e-9, atol=1e-9):
        return start * spread
    # Rows that PCA lays on one spot, or on one line, would feel no force to leave it.
    start += np.random.default_rng(0).normal(scale=1e-4, size=start.shape)
    pairs = squareform(np.outer(counts, counts), checks=False)
    return _descend(start, wanted, pairs / np.maximum(wanted, _TOUCHING)) * spread


def _descend(start: Floats, wanted: Floats, weights: Floats) -> Floats:
    """L-BFGS on Σ w (δ − d)², in coordinates that whiten its quadratic part.

    The weights span orders of magnitude; whitened, the search takes tens of steps, not hundreds.
    """
    quadratic = -squareform(weights)
    np.fill_diagonal(quadratic, -(1 + 1e-6) * quadratic.sum(axis=1))
    unit = float(weights @ (wanted - pdist(start)) ** 2)
    root = cholesky(quadratic * (2 / unit), lower=True, check_finite=False)

    def points_at(step: Floats) -> Floats:
        moves = step.reshape(-1, 2)
        return start + solve_triangular(root, moves, lower=True, trans="T", check_finite=False)

    def cost_and_slope(step: Floats) -> tuple[float, Floats]:
        points = points_at(step)
        shown = pdist(points)
        error = shown - wanted
        force = weights * error
        cost = float(force @ error) / unit
        force /= np.maximum(shown, 1e-12, out=shown)
        sums = squareform(force) @ np.column_stack([points, np.ones(len(points))])
        slope = (points * sums[:, 2:] - sums[:, :2]) * (2 / unit)
        return cost, solve_triangular(root, slope, lower=True, check_finite=False).ravel()

    options = {"maxiter": 150, "ftol": 1e-5, "gtol": 0.0}
    best = minimize(
        cost_and_slope, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
    )
    return points_at(best.x)
