"""The results of the stability sweeps, small enough to cache, and their meaning in words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering import Parameter
from bearing_core.clustering.base import has_collapsed
from bearing_core.clustering.indices import within_sum_of_squares
from bearing_core.clustering.suggest.partition_choice import comparison_score
from bearing_core.errors import DataError
from bearing_core.progress import Progress
from bearing_core.stability import Stability, StabilityVerdict
from bearing_core.words import listed

# Anchored scores this close change places from one seed to the next.
TIE = 0.02
# With less than this between its best and worst, Jaccard gives the outlines nothing to follow.
FLAT_OVERLAP = 0.05
MUCH_NOISE = 0.1
MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Scores:
    """Each cluster's EFDSE scores, without pictures. `spread` is the mean's over the repeats."""

    clusters: Ints
    anchored: Floats
    shape: Floats
    jaccard: Floats
    spread: float
    verdicts: tuple[StabilityVerdict, ...]
    lone: Mask

    @classmethod
    def of(cls, result: Stability) -> "Scores":
        spread = float(np.ma.masked_invalid(result.anchored_repeats).mean(axis=1).std())
        scores = result.anchored, result.shape, result.jaccard
        return cls(result.clusters, *scores, spread, result.verdicts, result.subsets.lone)

    @property
    def mean(self) -> float:
        return float(self.anchored.mean())


@dataclass(frozen=True, eq=False)
class SweepPoint:
    """One setting, its number of clusters and its scores; or the `problem` that left it none.

    It `splits` the windows if two or more of its clusters are more than a few outliers.
    """

    settings: Settings
    count: int = 0
    noise: float = np.nan
    within_sum_of_squares: float | None = None
    silhouette: float | None = None
    scores: Scores | None = None
    problem: str = ""
    splits: bool = False

    @classmethod
    def of(cls, analysis: Analysis, by_recording: bool, progress: Progress) -> "SweepPoint":
        labels = analysis.labels
        point = cls(
            analysis.settings,
            analysis.n_clusters,
            float(np.mean(labels < 0)),
            within_sum_of_squares(analysis.space.X, labels),
            analysis.problem.separation.silhouette(labels),
            splits=comparison_score(analysis.problem, labels) != 0,
        )
        if not analysis.n_clusters:
            return replace(point, problem="Every window is noise.")
        if analysis.fuzzy and has_collapsed(analysis.membership):
            return replace(point, problem="The clusters have collapsed into one another.")
        try:
            result = analysis.stability(by_recording=by_recording, progress=progress)
        except DataError as error:
            return replace(point, problem=str(error))
        return replace(point, scores=Scores.of(result))

    @property
    def contends(self) -> bool:
        """Whether it may be called the most stable. A single cluster never may."""
        return self.scores is not None and self.splits

    def to_dict(self) -> dict[str, float | None]:
        row = {
            "clusters": self.count,
            "noise": self.noise,
            "within_sum_of_squares": self.within_sum_of_squares,
            "silhouette": self.silhouette,
        }
        if (scores := self.scores) is None:
            return row | dict.fromkeys(("anchored", "spread", "worst", "shape", "jaccard"))
        return row | {
            "anchored": scores.mean,
            "spread": scores.spread,
            "worst": scores.anchored.min(),
            "shape": scores.shape.mean(),
            "jaccard": scores.jaccard.mean(),
        }


@dataclass(frozen=True, eq=False)
class Sweep:
    """A point for each of a parameter's `values`. `present` is the value in use, if among them.

    A sweep of c also has the tree's `levels`, the default first.
    """

    parameter: Parameter
    values: tuple[float, ...]
    points: tuple[SweepPoint, ...]
    present: float | None
    levels: tuple[int, ...] = ()

    def written(self, value: float) -> str:
        """A value as text: three digits, after the nines that ε begins with."""
        nines = -int(np.log10(1 - value)) if self.parameter.scale == "radius" else 0
        return f"{value:,.0f}" if value >= 1000 else f"{value:.{3 + nines}g}"

    def to_frame(self) -> pd.DataFrame:
        return _frame(self.points, self.values).rename_axis(self.parameter.name)

    @property
    def reading(self) -> str:
        if self.levels:
            return self._reading_of_levels()
        if self.parameter.name == "n_clusters":
            return "Stability tests a count, and does not choose it. A wrong one can be stable too."
        table = self.to_frame().loc[[point.contends for point in self.points]]
        if table.empty:
            return "No value tried gives two or more clusters that can be scored."
        best = table.index[table["anchored"] >= table["anchored"].max() - TIE]
        symbol, values = self.parameter.symbol, listed(map(self.written, best), MOST_NAMED)
        leaders = (self.points[self.values.index(value)] for value in best)
        if any(each.scores and each.scores.lone.all() for each in leaders):
            return (
                f"With one recording a cluster, there are too few to choose {symbol} by stability."
            )
        if len(best) == len(table) > 1:
            return f"The clusters are about as stable at any {symbol} tried."
        return f"The clusters are most stable at {symbol} = {values}."

    def _reading_of_levels(self) -> str:
        """The scores at the tree's levels. They test a count, and cannot choose one."""
        points = dict(zip(self.values, self.points, strict=True))

        def tested(count: int) -> str:
            point = points.get(count)
            if not (point and point.scores and point.contends):
                return "cannot be scored"
            if point.scores.lone.all():
                return "has too few recordings a cluster to be tested"
            return f"scores {point.scores.mean:.2f}"

        default, *others = self.levels
        lead = f"The suggested count is c = {default}, as on Tune, and it {tested(default)}."
        rest = "; ".join(f"{count} {tested(count)}" for count in sorted(others))
        return f"{lead} Of the tree's other levels, {rest}." if rest else lead

    @property
    def cluster_scores(self) -> pd.DataFrame:
        """The outline, shape and Jaccard scores, in a row for each cluster at each value."""
        rows = [
            (value, *scores)
            for value, point in zip(self.values, self.points, strict=True)
            if point.scores is not None
            for scores in zip(
                point.scores.anchored, point.scores.shape, point.scores.jaccard, strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["value", "anchored", "shape", "jaccard"], dtype=float)

    @property
    def jaccard_reading(self) -> str:
        """A sentence on whether the outline score follows Jaccard, cluster by cluster."""
        table = self.cluster_scores
        if len(table) < 3:
            return "There are too few clusters to set the two scores against each other."
        if np.ptp(table["jaccard"]) < FLAT_OVERLAP:
            return "Jaccard is nearly the same for every cluster, so there is nothing to follow."
        rho = rank_correlation(table["anchored"], table["jaccard"])
        manner = "follows" if rho >= 0.7 else "loosely follows" if rho >= 0.4 else "does not follow"
        return (
            f"The outline score {manner} Jaccard here: their rank correlation is {rho:.2f} "
            f"over {len(table)} clusters."
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    """A point for each algorithm: the most stable first, and those that cannot contend last."""

    points: tuple[SweepPoint, ...]

    @classmethod
    def of(cls, points: Iterable[SweepPoint]) -> "Ranking":
        def score(point: SweepPoint) -> float:
            return point.scores.mean if point.scores and point.contends else -1.0

        return cls(tuple(sorted(points, key=score, reverse=True)))

    def to_frame(self) -> pd.DataFrame:
        titles = [point.settings.method.title for point in self.points]
        return _frame(self.points, titles).rename_axis("algorithm")

    @property
    def reading(self) -> str:
        table = self.to_frame().loc[[point.contends for point in self.points]]
        if table.empty:
            return "No algorithm finds two or more clusters that can be scored."
        top = table["anchored"].max()
        best = table.index[table["anchored"] >= top - TIE]
        if len(best) == 1:
            lead = f"{best[0]} is the most stable, at {top:.2f}."
        elif len(best) == len(table):
            lead = f"The algorithms are too close to rank: all are within {TIE} of {top:.2f}."
        else:
            lead = f"{listed(best, MOST_NAMED)} are the most stable, within {TIE} of {top:.2f}."
        return " ".join([lead, *_second_opinions(table, best)])


def _second_opinions(table: pd.DataFrame, best: pd.Index) -> Iterable[str]:
    """Sentences on whether other indices agree with the ranking, and on what biases it."""
    if len(best) < len(table):
        for name, score in (
            ("The sum of squares", -table["within_sum_of_squares"]),
            ("Silhouette", table["silhouette"]),
        ):
            favourites = table.index[np.isclose(score, score.max(), rtol=0.01)]
            if len(favourites.intersection(best)):
                yield f"{name} agrees."
            elif len(favourites):
                yield f"{name} prefers {listed(favourites, MOST_NAMED)}."
    if table["clusters"].nunique() > 1:
        yield "Their numbers of clusters differ, and more clusters lower the sum of squares."
    if len(noisy := table.index[table["noise"] >= MUCH_NOISE]):
        yield f"Much is noise, so the scores of {listed(noisy, MOST_NAMED)} are optimistic."


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """The same subsets' scores by image size and by clipping distance, beside the `usual` ones."""

    usual: Scores
    by_image_size: Mapping[float, Scores]
    by_clip: Mapping[float, Scores]

    def shift(self, varied: Mapping[float, Scores]) -> float:
        """The furthest that the mean outline score moves from its usual value."""
        return max(abs(scores.mean - self.usual.mean) for scores in varied.values())

    def cluster_shift(self, varied: Mapping[float, Scores]) -> float:
        """The furthest that any one cluster's anchored score moves."""
        return max(np.abs(each.anchored - self.usual.anchored).max() for each in varied.values())

    @property
    def changed_verdicts(self) -> Ints:
        """The clusters whose verdict is another on some image."""
        others = [each.verdicts for each in (*self.by_image_size.values(), *self.by_clip.values())]
        return self.usual.clusters[(np.array(others) != self.usual.verdicts).any(axis=0)]

    @property
    def reading(self) -> str:
        changed = self.changed_verdicts
        outcome = f"The verdict changes for {clusters_named(changed)}." if len(changed) else ""
        most = max(map(self.cluster_shift, (self.by_image_size, self.by_clip)))
        return (
            "Halving or doubling the image size moves the mean outline score by up to "
            f"{self.shift(self.by_image_size):.3f}, and the clipping distance by up to "
            f"{self.shift(self.by_clip):.3f}. A single cluster moves by up to {most:.2f}. "
            f"{outcome or 'No verdict changes.'}"
        )


def rank_correlation(first: pd.Series, second: pd.Series) -> float:
    """Spearman's correlation, or 0 where one of the two never varies."""
    varied = first.nunique() > 1 and second.nunique() > 1
    return float(first.corr(second, method="spearman")) if varied else 0.0


def clusters_named(clusters: Ints) -> str:
    return f"cluster{'s' if len(clusters) > 1 else ''} {listed(map(str, clusters), MOST_NAMED)}"


def _frame(points: Sequence[SweepPoint], index: Sequence[object]) -> pd.DataFrame:
    columns = list(SweepPoint(Settings()).to_dict())
    return pd.DataFrame([point.to_dict() for point in points], list(index), columns, dtype=float)
