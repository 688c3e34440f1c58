"""Validity of a partition: from the features alone, and against labels.

Noise (cluster -1) is left out of the indices that use features. Against labels, each noise
window counts as a cluster of its own, so calling most windows noise cannot win.
An index that is not defined, as for a single cluster, is None.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist
from scipy.special import entr

from bearing_core.arrays import Floats, Ints

# Indices that need every pair of windows look at a fixed sample of this size.
PAIRWISE_SIZE = 1500


def sample_rows(n_rows: int, size: int) -> Ints:
    """The same rows every time, in order."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False))


class Separation:
    """The silhouette and Dunn's index, from pairwise distances that are computed only once."""

    def __init__(self, X: Floats) -> None:
        # Copies of a window would prove any partition tight.
        distinct = np.unique(X, axis=0, return_index=True)[1]
        self.rows = distinct[sample_rows(len(distinct), PAIRWISE_SIZE)]
        self.distances = cdist(X[self.rows], X[self.rows]).astype(np.float32)

    def silhouette(self, labels: Ints, emphasis: Floats | None = None) -> float | None:
        """The mean silhouette (b − a) / max(a, b) of clustered windows, weighted by `emphasis`."""
        sampled = labels[self.rows]
        inside = np.flatnonzero(sampled >= 0)
        _, codes, sizes = np.unique(sampled[inside], return_inverse=True, return_counts=True)
        weights = np.ones(len(inside)) if emphasis is None else emphasis[self.rows][inside]
        if len(sizes) < 2 or not weights.any():
            return None
        members = np.zeros((len(sampled), len(sizes)), np.float32)
        members[inside, codes] = 1
        totals = (self.distances @ members)[inside]
        own = np.arange(len(inside)), codes
        within = totals[own] / np.maximum(sizes[codes] - 1, 1)
        totals[own] = np.inf
        between = (totals / sizes).min(axis=1)
        widths = (between - within) / np.maximum(np.maximum(between, within), 1e-300)
        return float(np.average(np.where(sizes[codes] > 1, widths, 0), weights=weights))

    def dunn(self, labels: Ints) -> float | None:
        """Dunn's index: the least distance between clusters over the largest within one."""
        sampled = labels[self.rows]
        inside = sampled >= 0
        pairs = inside[:, None] & inside
        same = sampled[:, None] == sampled
        nearest = self.distances.min(where=pairs & ~same, initial=np.inf)
        widest = self.distances.max(where=pairs & same, initial=0)
        return float(nearest / widest) if widest > 0 and np.isfinite(nearest) else None


def leads(membership: Floats) -> Floats:
    """Each window's best membership less its second: its weight in the fuzzy silhouette."""
    if membership.shape[1] < 2:
        return np.ones(len(membership))
    second, best = np.partition(membership, -2, axis=1)[:, -2:].T
    return best - second


def xie_beni(
    X: Floats, centres: Floats, membership: Floats, m: float, weights: Floats
) -> float | None:
    """The Xie-Beni index, Σ w uᵐ ‖x − v‖² / (Σ w · min ‖v_i − v_k‖²). Lower is better."""
    gap = pdist(centres, "sqeuclidean").min(initial=np.inf)
    if not 0 < gap < np.inf:
        return None
    compactness = np.sum(membership**m * cdist(X, centres, "sqeuclidean"), axis=1)
    return float(np.average(compactness, weights=weights) / gap)


def partition_coefficient(membership: Floats) -> float:
    """Bezdek's partition coefficient, the mean of Σ u², for memberships (n, c)."""
    return float(np.mean(np.sum(membership**2, axis=1)))


def partition_entropy(membership: Floats) -> float:
    """Bezdek's partition entropy, the mean of −Σ u ln u, for memberships (n, c)."""
    return float(np.mean(np.sum(entr(membership), axis=1)))


def cluster_means(X: Floats, labels: Ints, weights: Floats | None = None) -> Floats:
    """The weighted mean of each cluster, shape (highest label + 1, d). An empty one's is 0."""
    inside = labels >= 0
    weights = np.ones(len(X)) if weights is None else weights
    sums = np.zeros((labels.max() + 1, X.shape[1]))
    np.add.at(sums, labels[inside], X[inside] * weights[inside, None])
    totals = np.bincount(labels[inside], weights[inside], len(sums))
    return sums / np.maximum(totals, np.finfo(float).tiny)[:, None]


def within_sum_of_squares(X: Floats, labels: Ints) -> float | None:
    inside = labels >= 0
    if not inside.any():
        return None
    return float(np.sum((X[inside] - cluster_means(X, labels)[labels[inside]]) ** 2))


def noise_apart(labels: Ints) -> Ints:
    """Labels in which each noise window is a cluster of its own."""
    return np.where(labels >= 0, labels, labels.max() + 1 + np.arange(len(labels)))


def sizes_of(labels: Ints, n_clusters: int) -> Ints:
    """How many windows each cluster has. Noise is not counted."""
    return np.bincount(labels + 1, minlength=n_clusters + 1)[1:]


def overlap_table(first: Ints, second: Ints, n_first: int, n_second: int) -> Ints:
    """The contingency table of two labellings, shape (n_first, n_second). It leaves out -1."""
    both = (first >= 0) & (second >= 0)
    pairs = first[both].astype(np.int64) * n_second + second[both]
    return np.bincount(pairs, minlength=n_first * n_second).reshape(n_first, n_second)


def own_clusters(counts: Ints, class_sizes: Ints) -> tuple[Ints, Floats]:
    """Each class's own cluster, or -1, and its recall there, from a class-by-cluster table.

    Classes and clusters are paired one to one. A cluster is a class's own only if no other class
    has a larger share of its windows there.
    """
    shares = counts / np.maximum(class_sizes, 1)[:, None]
    own, recall = np.full(len(counts), -1), np.zeros(len(counts))
    for row, column in zip(*linear_sum_assignment(-shares), strict=True):
        if 0 < shares[row, column] == shares[:, column].max():
            own[row], recall[row] = column, shares[row, column]
    return own, recall


def ari_between(first: Ints, second: Ints) -> float:
    """The adjusted Rand index of two partitions. A noise window (-1) is in no pair."""
    n_first, n_second = int(first.max()) + 1, int(second.max()) + 1
    table = overlap_table(first, second, n_first, n_second)
    return ari_of(table, sizes_of(first, n_first), sizes_of(second, n_second), len(first))


def ari_of(table: Ints, row_sizes: Ints, column_sizes: Ints, n_windows: int) -> float:
    """The adjusted Rand index from a contingency table and the sizes of both sides' groups."""
    both, by_row, by_column, total = (
        float(np.sum(sizes * (sizes - 1.0)))
        for sizes in (table, row_sizes, column_sizes, np.array(n_windows))
    )
    if both == by_row == by_column:
        return 1.0
    by_chance = by_row * by_column / total
    return (both - by_chance) / ((by_row + by_column) / 2 - by_chance)
