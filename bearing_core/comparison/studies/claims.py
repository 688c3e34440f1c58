"""The comparison study's two claims about the focal point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis import Analysis, Pipeline, Settings, Space
from bearing_core.analysis.scores import Agreement
from bearing_core.arrays import Ints
from bearing_core.clustering import FCM, FCMFP
from bearing_core.clustering.optimiser.annealing import zeta_span
from bearing_core.comparison.statistics import Pair, corrected, wilcoxon
from bearing_core.jobs.threads import one_thread
from bearing_core.progress import Report

# With fewer pairs, Wilcoxon's test cannot reach 0.05.
FEWEST_PAIRED = 6


@dataclass(frozen=True, eq=False)
class CountSweep:
    """FCMFP against FCM at each number of clusters.

    `runs` has the columns `n_clusters`, `seed`, `FCMFP` and `FCM`; the last two hold `score`.
    `pairs` tests FCMFP against FCM at each number of clusters that enough ζ paths passed through.
    """

    score: str
    runs: pd.DataFrame
    pairs: dict[int, Pair]

    def counts_won_by(self, title: str | None) -> list[int]:
        """The numbers of clusters at which this algorithm wins, or with None, neither."""
        winners = {c: pair.winner if pair.matters else None for c, pair in self.pairs.items()}
        return [count for count, winner in winners.items() if winner == title]


def sweep_counts(
    space: Space, settings: Settings, score: str, seeds: Sequence[int], report: Report
) -> CountSweep:
    """Score each seed's ζ path at the middle of each plateau, beside FCM with as many clusters."""
    X, table, values = space.X, space.table, settings.parameters
    most, m, height = values["max_clusters"], values["m"], values["height"]

    def scored(labels: Ints, count: int) -> float:
        return getattr(Agreement(table.classes, table.class_codes, labels, count), score)

    rows = []
    for done, seed in enumerate(seeds):
        report("FCMFP against FCM at each number of clusters", done, len(seeds))
        end = zeta_span(X, most, height)[1]
        model = FCMFP(most, m, end, height=height, n_init=1, random_state=seed)
        with one_thread():
            path = [stage.prototypes for stage in model.anneal(X, np.ones(len(X))) if stage.zeta]
        for count in sorted({len(prototypes) for prototypes in path} - {1}):
            plateau = [prototypes for prototypes in path if len(prototypes) == count]
            pulled = plateau[len(plateau) // 2].distances(X).argmin(axis=0)
            plain = FCM(count, m, n_init=1, random_state=seed).fit(X).labels_
            rows.append((count, seed, scored(pulled, count), scored(plain, count)))
    runs = pd.DataFrame(rows, columns=["n_clusters", "seed", "FCMFP", "FCM"])
    gains = (runs["FCMFP"] - runs["FCM"]).groupby(runs["n_clusters"])
    enough = {int(count): gain.to_numpy() for count, gain in gains if len(gain) >= FEWEST_PAIRED}
    pairs = corrected([wilcoxon("FCMFP", "FCM", gain) for gain in enough.values()])
    return CountSweep(score, runs, dict(zip(enough, pairs, strict=True)))


@dataclass(frozen=True, eq=False)
class Viewpoints:
    """FCMFP at one height and ζ, with the focal point over the features' mean and their maxima."""

    over_mean: Analysis
    over_maxima: Analysis

    @classmethod
    def of(cls, pipeline: Pipeline, settings: Settings, report: Report) -> "Viewpoints":
        over_mean = pipeline.run(settings, report)
        return cls(over_mean, pipeline.run(over_mean.settings.tuned({"focal_point": "maxima"})))

    @property
    def sides(self) -> dict[str, Analysis]:
        return {"Over the mean": self.over_mean, "Over the maxima": self.over_maxima}

    @property
    def title(self) -> str:
        return "H = {height:g}, ζ = {zeta:g}".format(**self.over_mean.settings.parameters)

    @property
    def likeness(self) -> float:
        """The ARI of the two partitions."""
        return float(adjusted_rand_score(self.over_mean.labels, self.over_maxima.labels))

    def near_and_far(self, analysis: Analysis) -> tuple[int, int]:
        """How many centres lie among the half of the windows nearer the maxima, and beyond."""
        X = analysis.space.X
        middle = np.median(np.linalg.norm(X - X.max(axis=0), axis=1))
        near = np.linalg.norm(analysis.model.cluster_centers_ - X.max(axis=0), axis=1) <= middle
        return int(near.sum()), int((~near).sum())
