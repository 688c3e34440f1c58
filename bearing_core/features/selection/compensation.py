"""Taking the effect of speed and load out of features.

Each feature is fitted as a line in log speed and in load, bent once in the middle. The fit rests
on differences between recordings of one state: those of a class, or else those that match best.
A plain regression would also take out a fault that was recorded only at high speed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints
from bearing_core.features.feature import Feature
from bearing_core.features.selection.block_weights import block_of, blocks_in
from bearing_core.features.table import FeatureTable
from bearing_core.recordings.conditions import quantity, same_speeds

# Speeds further apart than this ratio are more than a motor's slip under load.
OTHER_SPEED = 1.2
# Metadata that more recordings lack than this share is not used at all.
OUTLIER_SHARE = 0.25
FEWEST_RECORDINGS = 3
# Recordings are matched by what speed and load move least, with these shares.
_MATCHED = {"resonance": 0.75, "floor": 0.25}
_ROUNDS = 3
_MOST_LEVELS, _N_RANGES, _LEVELS_TO_BEND = 10, 5, 3
# A pair is of two states if it is this much further apart than a recording's nearest usually is,
# or this much further than one of the two is from its own best match.
_MISMATCH, _SECOND_BEST = 2.5, 1.5
# If recordings then differ by less than this, their conditions were all that told them apart.
_NOTHING_LEFT_DB = 1.0
# Directions of the design weaker than this share of the strongest get no slope of their own.
_COLLINEAR = 0.05


@dataclass(frozen=True)
class Term:
    """The speed or the load. At `reference`, and where it is not known, it has no effect.

    A load in words has an effect for each of `names`. Numbers have a slope, and a second one above
    the reference if the line is `bent`.
    """

    condition: str
    reference: float = 0.0
    bent: bool = False
    names: tuple[str, ...] = ()

    def columns(self, stated: pd.Series) -> Floats:
        if self.names:
            return np.column_stack([stated.astype(str) == name for name in self.names]) * 1.0
        values = numbers_in(stated)
        speed = self.condition == "speed"
        offset = np.nan_to_num(
            np.log(values / self.reference) if speed else values - self.reference
        )
        return np.column_stack([offset, np.maximum(offset, 0)][: 1 + self.bent])


@dataclass(frozen=True, eq=False)
class Compensation:
    """The fitted effect of speed and load. `slopes` is (the columns of the `terms`, n_features)."""

    terms: tuple[Term, ...]
    slopes: Floats

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(term.condition for term in self.terms)

    def effect(self, conditions: pd.DataFrame) -> Floats:
        """What to subtract, for each row of a table's `conditions`."""
        return _design(self.terms, conditions) @ self.slopes


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Linear contrasts between recordings: `weights` turn any feature's means into its slopes."""

    table: FeatureTable
    terms: tuple[Term, ...]
    weights: Floats

    def fit(self, values: Floats) -> Compensation:
        return Compensation(self.terms, self.weights @ self.table.recording_means(values))


def speeds_vary(speeds: Iterable[float | None]) -> bool:
    """Whether the recordings' speeds are known and differ, a few outliers aside."""
    stated = np.array(list(speeds), dtype=float)
    values = stated[stated > 0]
    if len(values) < max(FEWEST_RECORDINGS, (1 - OUTLIER_SHARE) * len(stated)):
        return False
    low, high = np.quantile(values, [0.1, 0.9], method="nearest")
    return bool(high > OTHER_SPEED * low)


def steady_rpm(table: FeatureTable) -> float | None:
    """The one speed at which the table was recorded, if it is known and there is one."""
    speeds = table.conditions["speed"].dropna()
    steady = len(speeds) and speeds.max() <= OTHER_SPEED * speeds.min()
    return float(speeds.median()) if steady else None


def varying_terms(
    table: FeatureTable, among: Sequence[str] = ("speed", "load")
) -> tuple[Term, ...]:
    """A term for each of these conditions that is known and differs among the recordings."""
    stated = _by_recording(table)
    terms = []
    if "speed" in among and speeds_vary(stated["speed"]):
        terms.append(_line("speed", stated["speed"]))
    loads = stated["load"].dropna()
    if "load" in among and len(loads) >= (1 - OUTLIER_SHARE) * len(stated) and loads.nunique() > 1:
        if np.isfinite(numbers := numbers_in(loads)).all() and np.ptp(numbers) > 0:
            terms.append(_line("load", loads))
        elif loads.nunique() <= min(_MOST_LEVELS, len(loads) / 2):
            terms.append(Term("load", names=tuple(sorted(set(loads.astype(str))))[1:]))
    return tuple(terms) if len(stated) >= FEWEST_RECORDINGS else ()


def within_classes(table: FeatureTable, terms: tuple[Term, ...]) -> Contrasts | None:
    """Contrasts within each class, or None if every class was recorded under one condition."""
    design = table.recording_means(_design(terms, table.conditions))
    codes = pd.Series(table.class_codes).groupby(table.file_codes).first().to_numpy()
    levels = pd.DataFrame(_levels(terms, table))
    spans = levels.groupby(codes).transform("nunique").max(axis=1).to_numpy()
    if not (useful := (codes >= 0) & (spans > 1)).any():
        return None
    centred = design - pd.DataFrame(design).groupby(codes).transform("mean").to_numpy()
    return Contrasts(table, terms, _inverse(centred * useful[:, None]))


def between_matches(table: FeatureTable, terms: tuple[Term, ...]) -> Contrasts | None:
    """Contrasts between recordings under two conditions whose resonances and floors match.

    None if the conditions are all that tells the recordings apart: they may then be states.
    """
    if "resonance" not in table.families:
        return None
    features = [feature for feature in table.features if block_of(feature)]
    design = table.recording_means(_design(terms, table.conditions))
    means, noise = _means_and_noise(table, features)
    conditions = np.unique(_levels(terms, table), axis=0, return_inverse=True)[1]
    left, among = means, table.some_recordings
    families = pd.Series([feature.family for feature in features])
    shares = families.map(_MATCHED).fillna(0) / families.map(families.value_counts())
    scales, used = np.sqrt(shares.to_numpy()), shares.to_numpy() > 0
    # Each round matches on what the last has left.
    for _ in range(_ROUNDS):
        places = (left[among] * scales)[:, used]
        first, second = among[_pairs(cdist(places, places), conditions[among])]
        # A slope through one pair would make its two recordings alike, whatever their states.
        if len(first) < 2:
            return None
        by_pair, weights = _inverse(design[first] - design[second]).T, np.zeros(design.shape)
        np.add.at(weights, first, by_pair)
        np.subtract.at(weights, second, by_pair)
        left = means - design @ (weights.T @ means)
    # Twice the noise, as its estimate is rough in a block of one feature.
    excess, blocks = left.var(axis=0) - 2 * noise, blocks_in(features).items()
    if all(block.decibels(max(excess[own].mean(), 0)) < _NOTHING_LEFT_DB for block, own in blocks):
        return None
    return Contrasts(table, terms, weights.T)


def _by_recording(table: FeatureTable) -> pd.DataFrame:
    """Each recording's speed and load."""
    return table.conditions.groupby(table.file_codes).agg({"speed": "mean", "load": "first"})


def _means_and_noise(table: FeatureTable, features: Sequence[Feature]) -> tuple[Floats, Floats]:
    """Each recording's mean logarithms, and the variance that its windows' scatter gives those."""
    logarithms, sizes = table.logarithms(features), np.bincount(table.file_codes)[:, None]
    means = table.recording_means(logarithms)
    logarithms -= means.astype(logarithms.dtype)[table.file_codes]
    scatter = table.recording_means(np.square(logarithms, out=logarithms))
    return means, np.mean(scatter / np.maximum(sizes - 1, 1), axis=0)


def _pairs(gaps: Floats, conditions: Ints) -> Ints:
    """The best one-to-one pairing for each two conditions, less the mismatches: (2, n_pairs)."""
    groups = [np.flatnonzero(conditions == code) for code in np.unique(conditions)]
    nearest = np.where(conditions[:, None] == conditions, np.inf, gaps).min(axis=1)
    pairs = [np.empty((2, 0), int)]
    for ours, theirs in combinations(groups, 2):
        between = gaps[np.ix_(ours, theirs)]
        rows, columns = linear_sum_assignment(between)
        best = np.minimum(between.min(axis=1)[rows], between.min(axis=0)[columns])
        limit = np.minimum(_SECOND_BEST * best, _MISMATCH * np.median(nearest))
        kept = between[rows, columns] <= limit
        pairs.append(np.array([ours[rows[kept]], theirs[columns[kept]]]))
    return np.hstack(pairs)


def _line(condition: str, stated: pd.Series) -> Term:
    values = numbers_in(stated)
    values = values[np.isfinite(values)]
    middles = pd.Series(values).groupby(_level_codes(condition, values)).median().to_numpy()
    bent = len(middles) >= _LEVELS_TO_BEND and len(values) >= 2 * FEWEST_RECORDINGS
    return Term(condition, float(middles[len(middles) // 2]), bent)


def _levels(terms: Sequence[Term], table: FeatureTable) -> Ints:
    """For each recording and term, which of a few settings it was recorded at."""
    stated = _by_recording(table)
    return np.column_stack(
        [
            pd.factorize(stated[term.condition], sort=True)[0]
            if term.names
            else _level_codes(term.condition, numbers_in(stated[term.condition]))
            for term in terms
        ]
    )


def _level_codes(condition: str, values: Floats) -> Ints:
    """The setting of each value, or its range if they vary freely. What is not known is -1."""
    known = np.unique(values[np.isfinite(values)])
    starts = known[1:][~same_speeds(known[:-1], known[1:])] if condition == "speed" else known[1:]
    if not 0 < len(starts) < _MOST_LEVELS:
        starts = np.quantile(known, np.arange(1, _N_RANGES) / _N_RANGES, method="higher")
    return np.where(np.isfinite(values), np.searchsorted(starts, values, side="right"), -1)


def numbers_in(stated: pd.Series) -> Floats:
    """The value of each stated speed or load, or NaN."""
    if pd.api.types.is_numeric_dtype(stated):
        return stated.to_numpy(float)
    codes, texts = pd.factorize(stated)
    return np.array([*(quantity(str(text)).value for text in texts), None], float)[codes]


def _design(terms: Sequence[Term], conditions: pd.DataFrame) -> Floats:
    return np.hstack([term.columns(conditions[term.condition]) for term in terms])


def _inverse(design: Floats) -> Floats:
    """The design's pseudo-inverse, in which terms that nearly repeat each other share one slope."""
    scale = np.maximum(np.linalg.norm(design, axis=0), 1e-12)
    return np.linalg.pinv(design / scale, rtol=_COLLINEAR) / scale[:, None]
