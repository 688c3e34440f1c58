"""CLARA: k-medoids on subsamples, as a baseline."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import check_random_state

from bearing_core.arrays import Floats, Ints, content_order
from bearing_core.clustering.algorithm import Algorithm
from bearing_core.clustering.base import CrispClusterer, require_count, require_enough_rows
from bearing_core.clustering.optimiser.starts import Seed
from bearing_core.clustering.suggest import by_count


class CLARA(CrispClusterer):
    """Run PAM on `n_init` subsamples, and keep the medoids that are nearest to all the rows.

    A subsample has 80 + 4c rows, drawn by weight, and includes the best medoids so far.
    """

    def __init__(self, n_clusters: int = 3, *, n_init: int = 5, random_state: Seed = 0) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def _fit(self, X: Floats, weights: Floats) -> None:
        require_enough_rows(self.n_clusters, X)
        require_count("n_init", self.n_init)
        order = content_order(X, weights)
        self._keep(X, self._medoids(X[order], weights[order]))

    def _medoids(self, X: Floats, weights: Floats) -> Floats:
        random = check_random_state(self.random_state)
        size = min(80 + 4 * self.n_clusters, len(X))
        chances = (weights + 1e-12) / np.sum(weights + 1e-12)
        best: Ints = np.empty(0, int)
        lowest = np.inf
        for _ in range(self.n_init):
            rows = np.union1d(best, random.choice(len(X), size, replace=False, p=chances))
            medoids = rows[pam(cdist(X[rows], X[rows]), self.n_clusters)]
            if (cost := cdist(X, X[medoids]).min(axis=1) @ weights) < lowest:
                best, lowest = medoids, cost
        return X[best]


def pam(distances: Floats, n_medoids: int) -> Ints:
    """Partitioning around medoids (PAM): the medoids' rows, from distances (n, n).

    It adds medoids greedily, then makes the best swap until none lowers the total distance.
    """
    medoids = np.empty(n_medoids, int)
    nearest = np.full(len(distances), np.inf)
    for place in range(n_medoids):
        medoids[place] = np.minimum(distances, nearest).sum(axis=1).argmin()
        nearest = np.minimum(nearest, distances[medoids[place]])
    while n_medoids > 1:
        first, second = np.partition(distances[medoids], 1, axis=0)[:2]
        owner = np.eye(n_medoids)[distances[medoids].argmin(axis=0)]
        added = np.minimum(distances, first)
        # The total with each candidate (row) in place of each medoid (column).
        totals = added.sum(axis=1)[:, None] + (np.minimum(distances, second) - added) @ owner
        candidate, replaced = np.unravel_index(totals.argmin(), totals.shape)
        if totals[candidate, replaced] >= first.sum() * (1 - 1e-12):
            break
        medoids[replaced] = candidate
    return medoids


ALGORITHM = Algorithm(
    key="clara",
    title="CLARA",
    summary="CLARA: each cluster is led by one real window, its medoid.",
    parameters=(by_count.N_CLUSTERS,),
    main="n_clusters",
    build=lambda problem, values: CLARA(**values, random_state=problem.seed),
    suggest=by_count.suggesting_count(lambda problem: {}),
    contours="Margin",
)
