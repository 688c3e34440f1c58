"""The starts of a fuzzy fit: seeded k-means++ draws, all tried side by side."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering.optimiser.alternation import Points, Prototypes, Run, round_step
from bearing_core.errors import SettingError

Seed = int | np.random.RandomState | None
# Starts are compared at this tolerance, and only the best is run on to the one asked for.
ROUGH_TOL, ROUGH_ITER = 3e-3, 40
# FCM falls short of its goal, so a step that repeats this much of the last is lengthened.
CREEPING, STRIDE = 0.35, 1.7
# A start gives up when this many steps like its last would not bring it level with the best.
HOPELESS = 15
# On a sample, objectives this close may come in another order on all the points.
CLOSE, MOST_FINALISTS = 0.03, 4


def starting_centres(
    points: Points, n_clusters: int, n_init: int, seed: Seed, init: ArrayLike | None = None
) -> Floats:
    """The starts' centres (starts, c, d): `init` alone, or `n_init` draws of greedy k-means++."""
    if init is None:
        return points.X[_kmeans_plusplus(points, n_clusters, n_init, seed)]
    centres, shape = np.array(init, dtype=np.float64), (n_clusters, points.X.shape[1])
    if centres.shape != shape or not np.isfinite(centres).all():
        raise SettingError(f"init must be finite, of shape {shape}, not {centres.shape}.")
    return centres[None]


def _kmeans_plusplus(points: Points, n_clusters: int, n_init: int, seed: Seed) -> Ints:
    """The rows that `n_init` calls of scikit-learn's `kmeans_plusplus` draw, all at once."""
    n_trials, each = 2 + int(np.log(n_clusters)), np.arange(n_init)
    draws = check_random_state(seed).random_sample((n_init, 1 + (n_clusters - 1) * n_trials))
    weights, columns = points.weights, points.columns
    factors = np.column_stack([-2 * columns[:-2].T, columns[-1], columns[-2]])
    chosen = np.empty((n_init, n_clusters), int)
    chosen[:, 0] = np.searchsorted(np.cumsum(weights), draws[:, 0] * weights.sum(), "right")
    nearest = factors[chosen[:, 0]] @ columns
    for number in range(1, n_clusters):
        shares = draws[:, 1 + (number - 1) * n_trials :][:, :n_trials]
        totals = np.cumsum(np.maximum(nearest, 0) * weights, axis=1)
        trials = np.array(list(map(np.searchsorted, totals, shares * totals[:, -1:])))
        distances = (factors[trials.ravel()] @ columns).reshape(n_init, n_trials, -1)
        np.minimum(distances, nearest[:, None], out=distances)
        best = (distances @ weights).argmin(axis=1)
        chosen[:, number], nearest = trials[each, best], distances[each, best]
    return chosen


def best_start(points: Points, sample: Points, starts: Floats, m: float, max_iter: int) -> Run:
    """Rough FCM on `sample` from every start, and the one that does best on `points`."""
    rough = sample.rough_near(starts[0])
    centres, objectives = starts.copy(), np.full(len(starts), np.inf)
    running, last_moves, n_iter = np.arange(len(starts)), np.zeros_like(starts), 0
    while len(running) and n_iter < min(max_iter, ROUGH_ITER):
        moved, reached = round_step(rough, centres[running], m)
        moves = moved - centres[running]
        shifts = np.abs(moves).max(axis=(1, 2))
        last, last_moves[running] = last_moves[running], moves
        creeping = np.sum(moves * last, axis=(1, 2)) > CREEPING * np.sum(last**2, axis=(1, 2))
        moved[creeping] += (STRIDE - 1) * moves[creeping]
        gains = objectives[running] - reached
        centres[running], objectives[running] = moved, reached
        hopeful = reached - HOPELESS * np.abs(gains) <= objectives.min()
        running = running[hopeful & (shifts >= ROUGH_TOL * sample.scale)]
        n_iter += 1
    best = objectives.argmin()
    if sample is not points and len(finalists := _finalists(objectives)) > 1:
        best = finalists[
            round_step(points.rough_near(starts[0]), centres[finalists], m)[1].argmin()
        ]
    return Run(Prototypes.at(centres[best]), float(objectives[best]), n_iter)


def _finalists(objectives: Floats) -> Ints:
    """The best few starts, without those that came to the same place as a better one."""
    order = np.argsort(objectives, kind="stable")
    ranked = objectives[order]
    distinct = np.diff(ranked, prepend=-np.inf) > 1e-4 * ranked[0]
    return order[distinct & (ranked <= (1 + CLOSE) * ranked[0])][:MOST_FINALISTS]
