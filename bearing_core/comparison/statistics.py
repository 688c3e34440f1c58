"""Friedman's test, and Wilcoxon's signed-rank test for each pair with Holm's correction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile

import numpy as np
import pandas as pd
from scipy import stats

from bearing_core.arrays import Floats

ALPHA = 0.05
# Scores of one partition may differ by rounding, which is no evidence.
DECIMALS = 9
# With this few runs that differ, the normal approximation would overstate the evidence.
FEW_DIFFERENCES = 13
# One window of hundreds, moved in every run, is significant and yet decides nothing.
NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class Friedman:
    """`concordance` is Kendall's W: 0 if runs disagree on the order, 1 if all give the same."""

    statistic: float
    degrees: int
    p: float
    concordance: float


@dataclass(frozen=True)
class Pair:
    """`difference` is the mean of first less second. `effect` is the rank-biserial correlation:
    1 if the first wins every run that is not tied, and −1 if it loses them all.

    `p` is None where neither side has a random start, so that there is no chance to test against.
    """

    first: str
    second: str
    difference: float
    effect: float
    wins: int
    losses: int
    p: float | None
    p_holm: float | None = None
    differs: bool = False

    @property
    def matters(self) -> bool:
        """Winning most runs by a little is no lead if the rest are lost by a lot."""
        return self.differs and bool(np.sign(self.effect) * self.difference >= NEGLIGIBLE)

    @property
    def winner(self) -> str | None:
        return (self.first if self.effect > 0 else self.second) if self.differs else None

    @property
    def loser(self) -> str | None:
        return (self.second if self.effect > 0 else self.first) if self.differs else None


@dataclass(frozen=True)
class Tests:
    """`order` runs from the best mean down. `friedman` is None where it cannot say anything."""

    order: tuple[str, ...]
    friedman: Friedman | None
    pairs: tuple[Pair, ...]

    @property
    def tied(self) -> bool:
        return not any(pair.wins or pair.losses for pair in self.pairs)

    @property
    def unbeaten(self) -> list[str]:
        """Those that lose to no other by a margin that is both significant and worth having."""
        beaten = {pair.loser for pair in self.pairs if pair.matters}
        return [name for name in self.order if name not in beaten]

    @property
    def leaders(self) -> list[str]:
        """The unbeaten at the top. One whose runs vary widely may be unbeaten further down."""
        return list(takewhile(self.unbeaten.__contains__, self.order))


def tests_of(scores: pd.DataFrame, fixed: Collection[str] = ()) -> Tests:
    """`scores` has a row for each seed and a column for each algorithm. Higher is better.

    Pairs are said to differ only if Friedman's test, where there is one, finds a difference.
    """
    scores = scores.round(DECIMALS)
    order = sorted(scores, key=lambda name: -scores[name].mean())
    overall = friedman(scores.to_numpy()) if set(order) - set(fixed) else None
    pairs = [
        replace(pair, p=None, differs=pair.effect != 0) if {first, second} <= {*fixed} else pair
        for first, second in combinations(order, 2)
        for pair in [wilcoxon(first, second, (scores[first] - scores[second]).to_numpy())]
    ]
    pairs = corrected(pairs)
    if overall and overall.p >= ALPHA:
        pairs = [replace(pair, differs=pair.differs and pair.p is None) for pair in pairs]
    return Tests(tuple(order), overall, tuple(pairs))


def friedman(scores: Floats) -> Friedman | None:
    """None for fewer than three algorithms, or if they tie in every run."""
    n_runs, n_algorithms = scores.shape
    if n_algorithms < 3 or not np.ptp(scores, axis=1).any():
        return None
    statistic, p = map(float, stats.friedmanchisquare(*scores.T))
    return Friedman(statistic, n_algorithms - 1, p, statistic / (n_runs * (n_algorithms - 1)))


def wilcoxon(first: str, second: str, differences: Floats) -> Pair:
    """Two-sided. Tied runs are dropped, as Wilcoxon did."""
    differences = differences.round(DECIMALS)
    untied = differences[differences != 0]
    if not len(untied):
        return Pair(first, second, 0.0, 0.0, 0, 0, 1.0)
    ranks = stats.rankdata(np.abs(untied))
    effect, wins = float(ranks @ np.sign(untied) / ranks.sum()), int(np.sum(untied > 0))
    p = stats.wilcoxon(untied, method="exact" if len(untied) <= FEW_DIFFERENCES else "auto").pvalue
    mean = float(differences.mean())
    return Pair(first, second, mean, effect, wins, len(untied) - wins, float(p))


def corrected(pairs: Sequence[Pair]) -> list[Pair]:
    """With Holm's p, and the verdict that follows from it, for those that have a test."""
    adjusted = iter(holm([pair.p for pair in pairs if pair.p is not None]).tolist())
    return [
        pair if pair.p is None else replace(pair, p_holm=(p := next(adjusted)), differs=p < ALPHA)
        for pair in pairs
    ]


def holm(p_values: Sequence[float]) -> Floats:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)]
