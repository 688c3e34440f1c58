"""Tests of whether algorithms differ: over samples of the recordings, or over random starts.

Samples get a t-test that allows for their overlap. Starts get the published protocol, Friedman's
and Wilcoxon's tests. Pairs are corrected by Holm's method.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile

import numpy as np
import pandas as pd
from scipy import stats

from bearing_core.arrays import Floats
from bearing_core.comparison.samples import HalfSamples

ALPHA = 0.05
# Scores of one partition may differ by rounding, which is no evidence.
DECIMALS = 9
# With this few runs that differ, the normal approximation would overstate the evidence.
FEW_DIFFERENCES = 13
# One window of hundreds, moved in every run, is significant and yet decides nothing.
NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class Friedman:
    """Friedman's test. `concordance` is Kendall's W, from 0 to 1 where all runs give one order."""

    statistic: float
    degrees: int
    p: float
    concordance: float


@dataclass(frozen=True)
class Pair:
    """The test of one algorithm against another.

    `difference` is the mean of first less second. `effect` is the rank-biserial correlation: 1 if
    the first wins every run that is not tied, and −1 if it loses them all.

    `p` is None where nothing can be tested. Over samples, `interval` is the 95% confidence interval
    of the difference.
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
    interval: tuple[float, float] | None = None

    @property
    def lead(self) -> float:
        """The quantity that the test judged. It is above 0 if the first is ahead."""
        return self.difference if self.interval else self.effect

    @property
    def matters(self) -> bool:
        """Whether the winner's lead is significant, and its mean lead is not negligible.

        Winning most runs by a little is no lead if the rest are lost by a lot.
        """
        return self.differs and bool(np.sign(self.lead) * self.difference >= NEGLIGIBLE)

    @property
    def winner(self) -> str | None:
        return (self.first if self.lead > 0 else self.second) if self.differs else None

    @property
    def loser(self) -> str | None:
        return (self.second if self.lead > 0 else self.first) if self.differs else None


@dataclass(frozen=True)
class Tests:
    """All the tests of one comparison.

    `order` runs from the best mean down. `friedman` is None where it cannot say anything.
    """

    order: tuple[str, ...]
    friedman: Friedman | None
    pairs: tuple[Pair, ...]

    @property
    def tied(self) -> bool:
        return not any(pair.wins or pair.losses for pair in self.pairs)

    @property
    def best(self) -> list[str]:
        """The leading algorithms that lose to none by a margin that `matters`.

        It is empty if none loses. Sentences, colours and the studies' verdicts all go by it.
        """
        beaten = {pair.loser for pair in self.pairs if pair.matters}
        return list(takewhile(lambda name: name not in beaten, self.order)) if beaten else []

    @property
    def worst(self) -> list[str]:
        """The last algorithms that lose to some, and beat none."""
        beaten = {pair.loser for pair in self.pairs if pair.matters}
        last = beaten - {pair.winner for pair in self.pairs if pair.matters}
        return list(takewhile(last.__contains__, reversed(self.order)))[::-1]


def tests_over_starts(scores: pd.DataFrame) -> Tests:
    """Friedman's and Wilcoxon's tests of `scores` (seeds, algorithms), where higher is better.

    Pairs are said to differ only if Friedman's test, where there is one, finds a difference. Runs
    that are all alike are one result, which needs no test.
    """
    scores = scores.round(DECIMALS)
    order, varies = _order(scores), scores.nunique() > 1
    overall = friedman(scores.to_numpy()) if varies.any() else None
    pairs = corrected(
        [
            wilcoxon(first, second, (scores[first] - scores[second]).to_numpy())
            for first, second in combinations(order, 2)
        ]
    )
    if overall and overall.p >= ALPHA:
        pairs = [replace(pair, differs=pair.differs and pair.p is None) for pair in pairs]
    return Tests(order, overall, tuple(pairs))


def tests_over_samples(scores: pd.DataFrame, samples: HalfSamples) -> Tests:
    """Corrected resampled t-tests of `scores` (samples, algorithms), if the samples are enough."""
    scores = scores.round(DECIMALS)
    pairs = []
    for first, second in combinations(order := _order(scores), 2):
        differences = (scores[first] - scores[second]).to_numpy().round(DECIMALS)
        pair = _counted(first, second, differences)
        pairs.append(_with_t_test(pair, differences, samples) if samples.are_enough else pair)
    return Tests(order, None, tuple(corrected(pairs)))


def _with_t_test(pair: Pair, differences: Floats, samples: HalfSamples) -> Pair:
    """The pair with its corrected resampled t-test, which allows for the samples' overlap."""
    error = float(np.sqrt(differences.var(ddof=1) * (samples.overlap + 1 / len(differences))))
    law = stats.t(min(samples.degrees, len(differences) - 1))
    margin = error * float(law.ppf(1 - ALPHA / 2))
    p = 2 * float(law.sf(abs(pair.difference) / error)) if error else float(not pair.difference)
    # Not even a lead in every recording is less likely than that many tosses of a coin.
    p = max(p, 0.5 ** (min(samples.count, 100) - 1))
    return replace(pair, p=p, interval=(pair.difference - margin, pair.difference + margin))


def _order(scores: pd.DataFrame) -> tuple[str, ...]:
    return tuple(sorted(scores, key=lambda name: -scores[name].mean()))


def _counted(first: str, second: str, differences: Floats) -> Pair:
    untied = differences[differences != 0]
    ranks, wins = stats.rankdata(np.abs(untied)), int(np.sum(untied > 0))
    effect = float(ranks @ np.sign(untied) / ranks.sum()) if len(untied) else 0.0
    return Pair(first, second, float(differences.mean()), effect, wins, len(untied) - wins, None)


def friedman(scores: Floats) -> Friedman | None:
    """Friedman's test of (runs, algorithms). None for under three, or if they tie in every run."""
    n_runs, n_algorithms = scores.shape
    if n_algorithms < 3 or not np.ptp(scores, axis=1).any():
        return None
    statistic, p = map(float, stats.friedmanchisquare(*scores.T))
    return Friedman(statistic, n_algorithms - 1, p, statistic / (n_runs * (n_algorithms - 1)))


def wilcoxon(first: str, second: str, differences: Floats) -> Pair:
    """Wilcoxon's two-sided signed-rank test, without the tied runs.

    A difference that is the same in every run has no p.
    """
    differences = differences.round(DECIMALS)
    pair, untied = _counted(first, second, differences), differences[differences != 0]
    if not np.ptp(differences):
        return replace(pair, differs=bool(len(untied)))
    p = stats.wilcoxon(untied, method="exact" if len(untied) <= FEW_DIFFERENCES else "auto").pvalue
    return replace(pair, p=float(p))


def corrected(pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs with Holm's p, and the verdict that follows from it, where they have a test."""
    adjusted = iter(holm([pair.p for pair in pairs if pair.p is not None]).tolist())
    return [
        pair if pair.p is None else replace(pair, p_holm=(p := next(adjusted)), differs=p < ALPHA)
        for pair in pairs
    ]


def too_few_runs(pairs: Sequence[Pair], n_runs: int) -> bool:
    """Whether not even a win in every run could pass Wilcoxon's test and Holm's correction."""
    return sum(pair.p is not None for pair in pairs) * 0.5 ** (n_runs - 1) >= ALPHA


def holm(p_values: Sequence[float]) -> Floats:
    """The p-values adjusted by Holm's step-down method, in the order given."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)]
