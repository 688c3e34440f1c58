"""Fuzzy c-means."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils import check_random_state

from bearing_core.arrays import Floats
from bearing_core.clustering.algorithm import Algorithm
from bearing_core.clustering.base import FuzzyClusterer, canonical_order, require_enough_rows
from bearing_core.clustering.optimiser.alternation import (
    Points,
    Prototypes,
    Rule,
    Run,
    alternate,
    memberships,
)
from bearing_core.clustering.optimiser.starts import ROUGH_TOL, Seed, best_start, starting_centres
from bearing_core.clustering.suggest import by_count

BRIEF_ITER = 12
# In a cluster's own radii: centres this near have met, and are then set this far apart.
MET, HAIR = 1e-4, 1e-7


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

    def rule(self, X: Floats, weights: Floats) -> Rule:
        self._check_alternation()
        require_enough_rows(self.n_clusters, X)
        return Rule(self.m)

    def _fit(self, X: Floats, weights: Floats) -> None:
        self.rule(X, weights)  # checks the parameters
        run = best_fcm(self, Points(X, weights), self.n_clusters, self.tol)
        self._keep(X, weights, run.prototypes, run.n_iter)
        self._warn_of_collapse(X)


def best_fcm(model: FuzzyClusterer, points: Points, n_clusters: int, tol: float) -> Run:
    """FCM from whichever of the model's starts does best, its clusters in canonical order."""
    random = check_random_state(model.random_state)
    sample = points.sample(n_clusters, random) if model.init is None else points
    starts = starting_centres(sample, n_clusters, model.n_init, random, model.init)
    return _from_best(points, sample, starts, model.m, model.max_iter, tol)


def brief_fcm(points: Points, n_clusters: int, m: float, seed: Seed) -> Run:
    """A few iterations from a few starts: enough to begin another fit from."""
    starts = starting_centres(points, n_clusters, 3, seed)
    return _from_best(points, points, starts, m, BRIEF_ITER, ROUGH_TOL)


def _from_best(
    points: Points, sample: Points, starts: Floats, m: float, max_iter: int, tol: float
) -> Run:
    best = Run(Prototypes.at(starts[0]), np.inf, 0)
    if len(starts) > 1 or sample is not points:
        best = best_start(points, sample, starts, m, max_iter)
    rest = alternate(points, best.prototypes, Rule(m), max_iter - best.n_iter, tol)
    centres = _separated(points, rest.prototypes.centres, m)
    ordered = Prototypes.at(centres[canonical_order(centres)])
    return Run(ordered, min(best.objective, rest.objective), best.n_iter + rest.n_iter)


def _separated(points: Points, centres: Floats, m: float) -> Floats:
    """The centres, with any that coincide set slightly apart along their points' main axis.

    Plain iteration leaves them so. After extrapolation, rounding would share out their points.
    """
    gaps = cdist(centres, centres)
    near = np.flatnonzero(np.sum(gaps < MET * points.scale, axis=1) > 1)
    if not len(near):
        return centres
    distances = Prototypes.at(centres).distances(points.X)
    pulls, separated = points.weights * memberships(distances, m)[near] ** m, centres.copy()
    for cluster, pull in zip(near, pulls, strict=True):
        radius = np.sqrt(pull @ distances[cluster] / (pull.sum() or 1))
        group = np.flatnonzero(gaps[cluster] < MET * radius)
        if len(group) > 1 and group[0] == cluster:
            offsets = points.X - centres[cluster]
            leverage = pull / np.maximum(distances[cluster], (MET * radius) ** 2)
            axes = np.linalg.eigh((offsets.T * leverage) @ offsets)[1][:, ::-1]
            # Three or more stand round an ellipse in the two main axes, so that each has points.
            turns = 2 * np.pi * np.arange(len(group)) / len(group)
            steps = np.column_stack([np.cos(turns), np.sin(turns) / 2])[:, : len(axes)]
            axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
            separated[group] = centres[group].mean(axis=0) + HAIR * radius * steps @ axes[:, :2].T
    return separated


ALGORITHM = Algorithm(
    key="fcm",
    title="FCM",
    summary="Fuzzy c-means: round clusters of similar size.",
    parameters=(by_count.N_CLUSTERS, by_count.FUZZIFIER),
    main="n_clusters",
    build=lambda problem, values: FCM(**values, random_state=problem.seed),
    suggest=by_count.suggesting_count(lambda problem: {"m": by_count.DEFAULT_M}),
)
