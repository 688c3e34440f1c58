"""Fuzzy c-means."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state

from bearing_core.arrays import Floats
from bearing_core.clustering import by_count
from bearing_core.clustering.algorithm import Algorithm
from bearing_core.clustering.alternation import Points, Prototypes, Rule, Run, alternate
from bearing_core.clustering.base import FuzzyClusterer, canonical_order, require_enough_rows
from bearing_core.errors import SettingError

Seed = int | np.random.RandomState | None
# Starts are compared at this tolerance, and only the best is run on to the one asked for.
ROUGH_TOL, ROUGH_ITER = 3e-3, 40
DRAFT_ITER = 12


class FCM(FuzzyClusterer):
    """Fuzzy c-means: minimise Σ w uᵐ ‖x − v‖².

    Keeps the best of `n_init` greedy k-means++ starts, or starts once from the centres `init`.
    Stops when no centre moves by `tol` times the data's typical radius.

    After `fit`: `labels_` (n,), `cluster_centers_` (c, d), `membership_` (n, c), `objective_`
    and `n_iter_`.
    """

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        *,
        init: ArrayLike | None = None,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fit(self, X: Floats, weights: Floats) -> None:
        self._check_alternation(self.n_init)
        require_enough_rows(self.n_clusters, X)
        starts = starting_centres(
            X, weights, self.n_clusters, self.n_init, self.random_state, self.init
        )
        run = best_fcm(Points(X, weights), starts, self.m, self.max_iter, self.tol)
        self._keep(X, weights, run.prototypes, run.n_iter)
        self._warn_of_collapse()

    def fit_draft(self, X: Floats, weights: Floats, previous: Self | None) -> Self:
        self._check_alternation(self.n_init)
        require_enough_rows(self.n_clusters, X)
        last = None if previous is None else previous.prototypes_
        run = draft_fcm(X, weights, self.n_clusters, self.m, self.random_state, last)
        self._keep(X, weights, run.prototypes, run.n_iter)
        return self


def starting_centres(
    X: Floats,
    weights: Floats,
    n_clusters: int,
    n_init: int,
    seed: Seed,
    init: ArrayLike | None = None,
) -> list[Floats]:
    if init is not None:
        centres = np.array(init, dtype=np.float64)
        if centres.shape != (n_clusters, X.shape[1]) or not np.isfinite(centres).all():
            raise SettingError(
                f"init must be finite, of shape {(n_clusters, X.shape[1])}, not {centres.shape}."
            )
        return [centres]
    random = check_random_state(seed)
    shifted = X - X[0]  # k-means++ loses precision far from the origin
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return [
            X[kmeans_plusplus(shifted, n_clusters, sample_weight=weights, random_state=random)[1]]
            for _ in range(n_init)
        ]


def best_fcm(points: Points, starts: list[Floats], m: float, max_iter: int, tol: float) -> Run:
    """FCM from whichever start reaches the lowest objective, its clusters in canonical order."""
    rule, best = Rule(m), Run(Prototypes.at(starts[0]), np.inf, 0)
    if len(starts) > 1:
        rough = min(max_iter, ROUGH_ITER), max(tol, ROUGH_TOL)
        runs = [alternate(points, Prototypes.at(start), rule, *rough) for start in starts]
        best = min(runs, key=lambda run: run.objective)
    rest = alternate(points, best.prototypes, rule, max_iter - best.n_iter, tol)
    ordered = rest.prototypes.take(canonical_order(rest.prototypes.centres))
    return Run(ordered, min(best.objective, rest.objective), best.n_iter + rest.n_iter)


def draft_fcm(
    X: Floats, weights: Floats, n_clusters: int, m: float, seed: Seed, last: Prototypes | None
) -> Run:
    """The last frame's centres compete with a fresh start, as centres that met never part."""
    starts = starting_centres(X, weights, n_clusters, 1, seed)
    if last is not None and len(last) == n_clusters:
        starts.append(last.centres)
    else:
        starts = starting_centres(X, weights, n_clusters, 3, seed)
    return best_fcm(Points(X, weights, np.float32), starts, m, DRAFT_ITER, ROUGH_TOL)


ALGORITHM = Algorithm(
    key="fcm",
    title="FCM",
    summary="Fuzzy c-means: round clusters of similar size.",
    parameters=(by_count.N_CLUSTERS, by_count.FUZZIFIER),
    main="n_clusters",
    build=lambda problem, values: FCM(**values, random_state=problem.seed),
    suggest=by_count.suggesting_count(lambda problem: {"m": by_count.DEFAULT_M}),
    chart=by_count.chart_counts,
)
