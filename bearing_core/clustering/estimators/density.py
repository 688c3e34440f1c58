"""What FN-DBSCAN and DBSCAN share: core points, their connections, and border points.

No step holds more than a few neighbours of each point, however large the radius is.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from bearing_core.arrays import Floats, Ints, Mask, digest_of
from bearing_core.clustering.algorithm import SWEEP_SIZE
from bearing_core.clustering.base import Clusterer, canonical_order
from bearing_core.clustering.indices import cluster_means
from bearing_core.jobs.cache import MemoryCache

FIRST_NEIGHBOURS = 16
MOST_PAIRS = 2_000_000
_NEIGHBOURS: MemoryCache[tuple[KDTree, Floats, Ints]] = MemoryCache(
    25_000_000, lambda found: found[0].data.nbytes + 2 * found[1].nbytes
)


class DensityClusterer(Clusterer):
    """A density clusterer: clusters are connected core points, and their border points.

    A border point joins its nearest core point. After `fit`: `labels_` (-1 is noise),
    `core_sample_indices_`, `components_` (the core points), `cluster_centers_` (the members' means)
    and `membership_`.
    """

    @property
    def radius(self) -> float:
        raise NotImplementedError

    def least_density(self) -> float:
        """What a core point's neighbours, itself included, must add up to."""
        raise NotImplementedError

    @staticmethod
    def contribution(distances: Floats) -> Floats:
        """What a neighbour at each distance adds to the density."""
        raise NotImplementedError

    def _closeness_at(self, distances: Floats) -> Floats:
        raise NotImplementedError

    def _fit(self, X: Floats, weights: Floats) -> None:
        tree, distances, neighbours = _first_neighbours(X, self.radius)
        core = self._core_points(tree, weights, distances, neighbours)
        self.core_sample_indices_ = np.flatnonzero(core)
        self.components_ = X[core]
        self.core_labels_ = _connect(X, core, neighbours, self.radius)
        labels = np.full(len(X), -1)
        labels[core] = self.core_labels_
        labels[~core] = self._nearest_core(X[~core])
        centres = cluster_means(X, labels, weights)
        order = canonical_order(centres)
        self.cluster_centers_ = centres[order]
        self.labels_ = np.append(np.argsort(order), -1)[labels]
        self.core_labels_ = self.labels_[core]
        self._fitted_rows = X

    @property
    def membership_(self) -> Floats:
        """The fitted rows' memberships, made on demand as there may be as many clusters as rows."""
        return self._membership(self._fitted_rows)

    def membership(self, X: ArrayLike) -> Floats:
        """1 on a cluster's core points, falling to 0 one radius away. Rows need not sum to 1."""
        return self._membership(self._new_rows(X))

    def predict(self, X: ArrayLike) -> Ints:
        return self._nearest_core(self._new_rows(X))

    def closeness(self, X: ArrayLike, cluster: int | None = None) -> Floats:
        return self._closeness(self._new_rows(X), cluster)

    def _membership(self, X: Floats) -> Floats:
        columns = [self._closeness(X, cluster) for cluster in range(len(self.cluster_centers_))]
        return np.column_stack(columns) if columns else np.zeros((len(X), 0))

    def _closeness(self, X: Floats, cluster: int | None) -> Floats:
        cores = (
            self.components_ if cluster is None else self.components_[self.core_labels_ == cluster]
        )
        distances = _within(KDTree(cores), X, 1, self.radius)[0][:, 0]
        return np.clip(self._closeness_at(np.minimum(distances, self.radius)), 0, 1)

    def _nearest_core(self, X: Floats) -> Ints:
        nearest = _within(KDTree(self.components_), X, 1, self.radius)[1][:, 0]
        return np.append(self.core_labels_, -1)[nearest]

    def _core_points(
        self, tree: KDTree, weights: Floats, distances: Floats, neighbours: Ints
    ) -> Mask:
        """Which points are core points. More neighbours are searched only where that is open."""
        padded, least = np.append(weights, 0), self.least_density()

        def judge(distances: Floats, neighbours: Ints) -> tuple[Mask, Mask]:
            dense = np.sum(self.contribution(distances) * padded[neighbours], axis=1) >= least
            return dense, ~dense & (neighbours[:, -1] < tree.n)

        core, undecided = judge(distances, neighbours)
        k = FIRST_NEIGHBOURS
        while undecided.any() and k < tree.n:
            k = min(max(2 * k, int(1.25 * least)), tree.n)
            rows = np.flatnonzero(undecided)
            for block in np.array_split(rows, len(rows) * k // MOST_PAIRS + 1):
                found = _within(tree, tree.data[block], k, self.radius)
                core[block], undecided[block] = judge(*found)
        return core


def _first_neighbours(X: Floats, radius: float) -> tuple[KDTree, Floats, Ints]:
    """A tree, and each row's nearest few as `_within` gives them. A small set's are cached."""

    def searched(reach: float) -> tuple[KDTree, Floats, Ints]:
        tree = KDTree(X, copy_data=True)
        return tree, *_within(tree, X, FIRST_NEIGHBOURS, reach)

    if len(X) > SWEEP_SIZE:
        return searched(radius)
    tree, distances, indices = _NEIGHBOURS.once(digest_of(X), lambda: searched(np.inf))
    near = distances <= radius
    return tree, np.where(near, distances, np.inf), np.where(near, indices, tree.n)


def _within(tree: KDTree, X: Floats, k: int, radius: float) -> tuple[Floats, Ints]:
    """Each row's k nearest at the radius or nearer; missing ones are at inf, with index `n`."""
    distances, indices = tree.query(X, k, distance_upper_bound=np.nextafter(radius, np.inf))
    return distances.reshape(len(X), k), indices.reshape(len(X), k)


def _connect(X: Floats, core: Mask, neighbours: Ints, radius: float) -> Ints:
    """The connected component of each core point."""
    number = np.append(np.where(core, np.cumsum(core) - 1, -1), -1)
    near = number[neighbours[core]]
    rows, columns = np.nonzero(near >= 0)
    groups = _components(len(near), rows, near[rows, columns])
    # A link can be missing only between two points whose lists of neighbours were both full.
    crowded = np.flatnonzero(neighbours[core, -1] < len(X))
    points = X[core][crowded]
    while len(bridges := _bridges(points, groups[crowded], radius)):
        groups = _components(groups.max() + 1, bridges[:, 0], bridges[:, 1])[groups]
    return groups


def _bridges(points: Floats, groups: Ints, radius: float) -> Ints:
    """Pairs of groups that touch. Any two groups differ in some bit of their numbers."""
    present, codes = np.unique(groups, return_inverse=True)
    pairs = [np.empty((0, 2), int)]
    for bit in range(max(len(present) - 1, 0).bit_length()):
        side = (codes >> bit) & 1 == 1
        distances, nearest = _within(KDTree(points[side]), points[~side], 1, radius)
        touching = np.isfinite(distances[:, 0])
        pairs.append(np.column_stack([groups[~side][touching], groups[side][nearest[touching, 0]]]))
    return np.vstack(pairs)


def _components(n_nodes: int, starts: Ints, ends: Ints) -> Ints:
    graph = coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(n_nodes, n_nodes))
    return connected_components(graph, directed=False)[1]
