"""Crisp regions for clusterers that cannot place new points: the nearest fitted row decides."""

import numpy as np

from bearing_core.arrays import Floats, Ints

_MOST_PAIRS = 1_000_000


class Regions:
    """A nearest-neighbour classifier of the fitted rows. What lies nearest to noise is noise."""

    def __init__(self, rows: Floats, labels: Ints) -> None:
        order = np.argsort(labels, kind="stable")
        self._middle = rows.mean(axis=0)
        self._rows = rows[order] - self._middle
        self._labels, self._starts = np.unique(labels[order], return_index=True)

    def predict(self, X: Floats) -> Ints:
        return self._labels[self._distances(X).argmin(axis=1)]

    def margin(self, X: Floats, labels: Ints | None = None) -> tuple[Ints, Floats]:
        """Each row's cluster, unless given, and its margin: 0 at the border, 1 on a fitted row."""
        distances = self._distances(X)
        labels = self._labels[distances.argmin(axis=1)] if labels is None else labels
        inside = labels[:, None] == self._labels
        own = distances.min(axis=1, where=inside, initial=np.finfo(float).max)
        other = distances.min(axis=1, where=~inside, initial=np.inf) + np.finfo(float).tiny
        return labels, np.where(labels >= 0, 1 - np.minimum(own, other) / other, 0)

    def _distances(self, X: Floats) -> Floats:
        """The distance to the nearest row of each label, shape (n, labels)."""
        X, lengths = X - self._middle, np.vecdot(self._rows, self._rows)
        nearest = []
        for block in np.array_split(X, len(X) * len(lengths) // _MOST_PAIRS + 1):
            squares = block @ (-2 * self._rows.T)
            squares += lengths
            nearest.append(np.minimum.reduceat(squares, self._starts, axis=1))
        return np.sqrt(np.maximum(np.vstack(nearest) + np.vecdot(X, X)[:, None], 0))


def crisp_membership(labels: Ints, n_clusters: int) -> Floats:
    """One-hot memberships, shape (n, c). Noise belongs to none."""
    return (labels[:, None] == np.arange(n_clusters)).astype(float)
