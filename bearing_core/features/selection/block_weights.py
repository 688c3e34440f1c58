"""Weights for blocks of features, so that without labels no kind counts by its number of columns.

Features are weighed in blocks, in decibels. A block's weight is shared among its features, and
grows with how far the block varies and how well like recordings agree in it.
`benchmarks.weighting_rules` shows what each rule is worth.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.features.feature import Feature
from bearing_core.features.table import FeatureTable


class Block(NamedTuple):
    """The features whose names start with `prefix`, and the weight that they share.

    A ratio of powers has 10 dB a decade.
    A user's own feature has no known unit, so `own_weights` says how far it varies.
    """

    prefix: str
    weight: float
    db_per_decade: float = 20
    is_own: bool = False

    def decibels(self, variance: float) -> float:
        """The standard deviation, from the variance of a natural logarithm."""
        return float(np.sqrt(variance) * self.db_per_decade / np.log(10))

    def factor(self, variance: float, n_features: int) -> float:
        """The weight of each of its features, from the mean variance of their logarithms."""
        if self.is_own:
            return self.weight * np.log(10) / np.sqrt(variance * n_features or 1)
        scale = np.hypot(self.decibels(variance), FULL_DB) * np.sqrt(n_features)
        return self.weight * self.db_per_decade / scale


BLOCKS = (
    Block("resonance_", 3.5),
    Block("floor_", 1.0),
    Block("time_rms", 1.0),
    Block("bursts_", 0.7, 10),
    Block("shaft_1x", 0.5),
    Block("line_", 0.5),
    Block("shaft_", 0.3),
)
# Shared by the user's own features, which together count as the level does.
OWN_WEIGHT = 1.0
# A block that varies by less than this counts for less. Above it, none can drown the others.
FULL_DB = 2.0
# From this far below the rms to this far, the shaft's line comes to count this many times.
_PROMINENT_DB, PROMINENT_WEIGHT = (-20.0, -6.0), 3.0
_LEVEL, _LINES = ("time_rms",), ("shaft_1x", "line_")
# Each recording is compared with this share of the others, the nearest.
_PEERS = 1 / 12
# The second round finds the peers by the blocks that the first found reliable.
_ROUNDS = 2
# A user's feature hardly counts if this much of its variance is from one window to the next.
_MOSTLY_NOISE, _LEAST_STEADINESS = 0.5, 1e-3
_FEWEST_RECORDINGS, _LEAST_AGREEMENT = 4, 0.05


def block_of(feature: Feature) -> Block | None:
    found = (block for block in BLOCKS if feature.name.startswith(block.prefix))
    return None if feature.is_own else next(found, None)


def blocks_in(features: Sequence[Feature]) -> dict[Block, Ints]:
    """The columns of each block that is present."""
    names = {each: each.name.partition(":")[0] for each in features if each.is_own}
    share = OWN_WEIGHT / np.sqrt(len(set(names.values())) or 1)
    own = {each: Block(name, share, is_own=True) for each, name in names.items()}
    owners = [own[each] if each.is_own else block_of(each) for each in features]
    blocks = (*BLOCKS, *own.values())
    columns = {block: np.flatnonzero([owner == block for owner in owners]) for block in blocks}
    return {block: found for block, found in columns.items() if len(found)}


def block_weights(features: Sequence[Feature], logarithms: Floats) -> Floats:
    """A factor for each feature's logarithm. It is 0 for those of no block."""
    weights = np.zeros(len(features))
    for block, columns in blocks_in(features).items():
        weights[columns] = block.factor(logarithms[:, columns].var(axis=0).mean(), len(columns))
    return weights


def prominence_weights(features: Sequence[Feature], logarithms: Floats) -> Floats:
    """Factors that raise the 1× line where it carries much of the rms, as in unbalance."""
    weights = np.ones(len(features))
    levels = {each.channel: column for column, each in enumerate(features) if _is(each, _LEVEL)}
    lines = [c for c, each in enumerate(features) if _is(each, _LINES) and each.channel in levels]
    if lines:
        shares = logarithms[:, lines] - logarithms[:, [levels[features[c].channel] for c in lines]]
        highest_db = 20 / np.log(10) * np.quantile(shares.max(axis=1), 0.8)
        weights[lines] = np.interp(highest_db, _PROMINENT_DB, (1, PROMINENT_WEIGHT))
    return weights


def own_weights(features: Sequence[Feature], table: FeatureTable) -> Floats:
    """Factors that lower a user's feature if it varies little for its size, or at random.

    Scaled to a full block, such a feature would make clusters of one state.
    """
    weights, own = np.ones(len(features)), [each for each in features if each.is_own]
    values = table.values_of(own).astype(float)
    steadiness = _own_steadiness(values, np.diff(table.file_codes) == 0)
    weights[[each.is_own for each in features]] = _own_size(values) * steadiness**2
    return weights


def _own_size(values: Floats) -> Floats:
    """From 0 to 1, as each column's spread in dB comes up to that of a full block."""
    decibels = 20 / np.log(10) * np.sqrt(values.var(axis=0) / np.mean(values**2, axis=0))
    return decibels / np.hypot(decibels, FULL_DB)


def _own_steadiness(values: Floats, follows: Mask) -> Floats:
    """From 1 to nearly 0, as more of a column's variance lies between rows that `follows` joins."""
    noise = np.mean(np.diff(values, axis=0)[follows] ** 2, axis=0) / 2 if follows.any() else 0
    return np.maximum(1 - noise / values.var(axis=0) / _MOSTLY_NOISE, _LEAST_STEADINESS)


def _is(feature: Feature, prefixes: tuple[str, ...]) -> bool:
    return feature.name.startswith(prefixes) and not feature.is_own


def agreement_weights(features: Sequence[Feature], recordings: Floats) -> Floats:
    """For each feature: the squared share of its block's variance that like recordings share.

    `recordings` has a row for each, already weighted. Where only the shaft's line tells the
    states apart, this keeps hundreds of other features from outvoting it.
    """
    weights, count = np.ones(len(features)), len(recordings)
    if count < _FEWEST_RECORDINGS:
        return weights
    blocks = list(blocks_in(features).values())
    gaps = np.array([cdist(*[recordings[:, each]] * 2, "sqeuclidean") for each in blocks])
    usual = np.maximum(gaps.sum(axis=(1, 2)) / (count * (count - 1)), 1e-30)
    shared = np.ones(len(blocks))
    for _ in range(_ROUNDS):
        overall = np.tensordot(shared**2, gaps, 1) + np.diag(np.full(count, np.inf))
        peers = np.argsort(overall, axis=1, kind="stable")[:, : max(1, int(_PEERS * count))]
        near = np.take_along_axis(gaps, peers[None], axis=2).mean(axis=(1, 2))
        shared = np.maximum(1 - near / usual, _LEAST_AGREEMENT) ** 2
    for columns, share in zip(blocks, shared, strict=True):
        weights[columns] = share
    return weights
