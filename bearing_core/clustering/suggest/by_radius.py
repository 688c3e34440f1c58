"""Tuning for the density algorithms: a radius, and how many neighbours make a core point."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from bearing_core.arrays import Ints
from bearing_core.clustering.algorithm import Algorithm, Problem, Suggestion, Values, rounded
from bearing_core.clustering.indices import sample_rows
from bearing_core.clustering.suggest.plateaus import same_clusters
from bearing_core.clustering.suggest.ward_tree import MOST_LEVELS, ward_tree
from bearing_core.progress import Progress

DEFAULT_DENSITY = 5
# Each cluster more or fewer than the tree's default must gain this much silhouette.
PRICE_PER_CLUSTER = 0.05


class Candidate(NamedTuple):
    """One radius that was tried, with its silhouette times the share that is not noise."""

    n_clusters: int
    score: float
    values: dict[str, Any]


def neighbour_distance(problem: Problem, k: int = DEFAULT_DENSITY) -> float:
    """The median distance from a window to its k-th neighbour, duplicates aside."""
    distinct = np.unique(problem.X, axis=0)
    if len(distinct) < 2:
        return problem.spread
    probes = distinct[sample_rows(len(distinct), 500)]
    return float(np.median(KDTree(distinct).query(probes, [min(k + 1, len(distinct))])[0]))


def radius_span(problem: Problem) -> tuple[float, float]:
    near = problem.remembered("neighbour distance", lambda: neighbour_distance(problem))
    return 0.5 * near, max(8 * near, problem.spread)


def density_span(problem: Problem, values: Values) -> tuple[float, float]:
    return 1.0, float(np.clip(len(problem.X) // 8, 10, 100))


@dataclass(frozen=True)
class RadiusTuning:
    """The search for a radius, given the names of an algorithm's two parameters.

    `from_radius` turns a radius into a value of `reach`.
    """

    reach: str
    density: str
    from_radius: Callable[[float], float]

    def suggest(
        self, algorithm: Algorithm, problem: Problem, given: Values, progress: Progress
    ) -> Suggestion:
        """The middle of the best range of radii near the count asked for, or the tree's."""
        wanted = given.get("n_clusters")
        values = {self.density: min(DEFAULT_DENSITY, max(1, len(problem.X) // 4)), **given}
        values.pop("n_clusters", None)
        if self.reach in values:
            return Suggestion(values)
        near = neighbour_distance(problem, int(np.ceil(values[self.density])))
        radii = np.geomspace(0.8 * near, max(6 * near, problem.spread / 2), 24)
        tried, partitions = [], []
        for done, radius in enumerate(map(rounded, radii)):
            progress(done, len(radii))
            reach = {self.reach: self.from_radius(radius)}
            model = algorithm.fit(problem, {**values, **reach}, problem.sweep_rows)
            sampled = len(model.labels_) < len(problem.X)
            labels = model.predict(problem.X) if sampled else model.labels_
            kept = float(np.mean(labels >= 0))
            score = problem.separation.silhouette(labels, problem.weights)
            score = np.nan if score is None else kept * score
            tried.append(Candidate(int(labels.max() + 1), score, reach))
            partitions.append(labels)
            if labels.max() == 0 and kept == 1:
                break  # one cluster holds everything, and will at any larger radius
        if not (middles := _middles_of_best(tried, partitions)):
            reason = "No radius separates two dense groups in this data."
            last = tried[-1]
            return Suggestion({**values, **last.values}, reason, counts=(last.n_clusters,))
        count, price = (wanted, 2.0) if wanted else (ward_tree(problem).default, PRICE_PER_CLUSTER)
        ranked = sorted(middles, key=lambda each: price * abs(each.n_clusters - count) - each.score)
        first, *others = ranked[:MOST_LEVELS]
        reason = (
            f"This radius is in the middle of the range that gives {first.n_clusters} clusters."
        )
        if first.n_clusters != count:
            reason += f" None gives {count}{'' if wanted else ' that lie as far apart'}."
        return Suggestion(
            {**values, **first.values},
            reason,
            tuple((f"{each.n_clusters} clusters", each.values) for each in others),
            tuple(each.n_clusters for each in (first, *others)),
        )


def _middles_of_best(tried: list[Candidate], partitions: list[Ints]) -> list[Candidate]:
    """The best candidate of each count, moved to the middle of the radii that give its clusters.

    The best radius itself leaves the least noise, so it lies just before two clusters merge.
    """
    middles = []
    for n_clusters in {each.n_clusters for each in tried if np.isfinite(each.score)}:
        scores = [each.score if each.n_clusters == n_clusters else np.nan for each in tried]
        first = last = best = int(np.nanargmax(scores))
        same = [same_clusters(partitions[best], labels) for labels in partitions]
        while first > 0 and same[first - 1]:
            first -= 1
        while last + 1 < len(same) and same[last + 1]:
            last += 1
        middles.append(tried[best]._replace(values=tried[(first + last + 1) // 2].values))
    return middles
