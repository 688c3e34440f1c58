"""The scores of a partition, against the labels and without them, and their words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn import metrics

from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import Problem, indices

IN_SAMPLE = "These same windows chose the features, so the score is optimistic."


@dataclass(frozen=True, eq=False)
class Agreement:
    """The agreement of a partition with the classes, on the windows that have one."""

    classes: tuple[str, ...]
    class_codes: Ints
    labels: Ints
    n_clusters: int

    @cached_property
    def counts(self) -> Ints:
        """The contingency table, shape (classes, c). Noise windows are not counted."""
        shape = len(self.classes), self.n_clusters
        return indices.overlap_table(self.class_codes, self.labels, *shape)

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.class_codes[self.class_codes >= 0], minlength=len(self.classes))

    @cached_property
    def own(self) -> tuple[Ints, Floats]:
        """Each class's own cluster, or -1, and the share of its windows that are there."""
        return indices.own_clusters(self.counts, self.class_sizes)

    @property
    def without_cluster(self) -> list[str]:
        return [name for name, own in zip(self.classes, self.own[0], strict=True) if own < 0]

    @cached_property
    def ari(self) -> float:
        """The adjusted Rand index. A noise window is in no pair."""
        counts, sizes = self.counts, self.class_sizes
        return indices.ari_of(counts, sizes, counts.sum(axis=0), int(sizes.sum()))

    @cached_property
    def rand(self) -> float:
        return float(metrics.rand_score(*self._pairs))

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        known = self.class_codes >= 0
        return self.class_codes[known], indices.noise_apart(self.labels[known])

    def to_dict(self) -> dict[str, Any]:
        known = self.class_codes >= 0
        return {
            "ari": self.ari,
            "rand": self.rand,
            # Noise is one group here: as single windows it would be perfectly homogeneous.
            "homogeneity": float(metrics.homogeneity_score(self._pairs[0], self.labels[known])),
            "recall": dict(zip(self.classes, self.own[1].tolist(), strict=True)),
            "classes_without_cluster": self.without_cluster,
        }


def internal_indices(
    problem: Problem, labels: Ints, centres: Floats, membership: Floats | None, m: float
) -> dict[str, float | None]:
    """Every index that needs no labels. `membership` is None unless its rows sum to 1."""
    inside = labels >= 0
    X, found = problem.X[inside], labels[inside]
    several = 1 < len(np.unique(found)) < min(len(found), indices.PAIRWISE_SIZE)
    scores = {
        "silhouette": problem.separation.silhouette(labels),
        "davies_bouldin": float(metrics.davies_bouldin_score(X, found)) if several else None,
        "calinski_harabasz": float(metrics.calinski_harabasz_score(X, found)) if several else None,
        "dunn": problem.separation.dunn(labels),
        "within_sum_of_squares": indices.within_sum_of_squares(problem.X, labels),
    }
    if membership is not None:
        scores |= {
            "fuzzy_silhouette": problem.separation.silhouette(labels, indices.leads(membership)),
            "xie_beni": indices.xie_beni(problem.X, centres, membership, m, problem.weights),
            "partition_coefficient": indices.partition_coefficient(membership),
            "partition_entropy": indices.partition_entropy(membership),
        }
    return scores


# The words for each score, with the least value that earns them.
WORDS = {
    "silhouette": (
        (0.7, "well apart"),
        (0.5, "fairly apart"),
        (0.25, "overlapping"),
        (-1, "no structure"),
    ),
    "ari": (
        (0.95, "matches the classes"),
        (0.8, "nearly matches the classes"),
        (0.4, "splits or mixes some classes"),
        (-1, "does not match the classes"),
    ),
    "top": ((0.9, "crisp"), (0.7, "mostly sure"), (0.45, "fuzzy"), (0, "very fuzzy")),
}
NO_SILHOUETTE = "needs two clusters"


def read_silhouette(value: float | None) -> str:
    return NO_SILHOUETTE if value is None else _in_words(value, "silhouette")


def read_ari(value: float) -> str:
    return _in_words(value, "ari")


def read_crispness(value: float) -> str:
    return _in_words(value, "top")


def _in_words(value: float, score: str) -> str:
    steps = WORDS[score]
    return next((words for least, words in steps if value >= least), steps[-1][1])
