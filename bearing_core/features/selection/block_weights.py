"""Without labels: how much each kind of feature counts, so that none is heard many times over.

Features are weighed in blocks, in decibels. A block's weight is shared among its features, and
grows with how far the block varies and how well like recordings agree in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints
from bearing_core.features.feature import Feature
from bearing_core.features.table import FeatureTable


class Block(NamedTuple):
    """Features whose names start with `prefix`. A ratio of powers has 10 dB a decade.

    A plugin's feature has no known unit, so `plugin_weights` says how far it varies.
    """

    prefix: str
    weight: float
    db_per_decade: float = 20
    of_plugin: bool = False

    def decibels(self, variance: float) -> float:
        """The standard deviation, from the variance of a natural logarithm."""
        return float(np.sqrt(variance) * self.db_per_decade / np.log(10))

    def factor(self, variance: float, n_features: int) -> float:
        """For each of its features, from the mean variance of their natural logarithms."""
        if self.of_plugin:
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
PLUGINS_WEIGHT = 1.0
# A block that varies by less than this counts for less. Above it, none can drown the others.
FULL_DB = 2.0
# From this far below the rms to this far, the shaft's line comes to count this many times.
_PROMINENT_DB, PROMINENT_WEIGHT = (-20.0, -6.0), 3.0
_LEVEL, _LINES = ("time_rms",), ("shaft_1x", "line_")
# Each recording is compared with this share of the others, the nearest.
_PEERS = 1 / 12
# A plugin's feature hardly counts if this much of its variance is from one window to the next.
_MOSTLY_NOISE, _LEAST_STEADINESS = 0.5, 1e-3
_FEWEST_RECORDINGS, _LEAST_AGREEMENT = 4, 0.05


def block_of(feature: Feature) -> Block | None:
    found = (block for block in BLOCKS if feature.name.startswith(block.prefix))
    return next(found, None) if feature.family != "own" and not feature.plugin else None


def blocks_in(features: Sequence[Feature]) -> dict[Block, Ints]:
    """The columns of each block that is present."""
    names = dict.fromkeys(each.plugin.name for each in features if each.plugin)
    share = PLUGINS_WEIGHT / np.sqrt(max(len(names), 1))
    plugins = {name: Block(name, share, of_plugin=True) for name in names}
    owners = [plugins[each.plugin.name] if each.plugin else block_of(each) for each in features]
    blocks = (*BLOCKS, *plugins.values())
    columns = {block: np.flatnonzero([own == block for own in owners]) for block in blocks}
    return {block: found for block, found in columns.items() if len(found)}


def block_weights(features: Sequence[Feature], logarithms: Floats) -> Floats:
    """A factor for each feature's logarithm. It is 0 for those of no block."""
    weights = np.zeros(len(features))
    for block, columns in blocks_in(features).items():
        weights[columns] = block.factor(logarithms[:, columns].var(axis=0).mean(), len(columns))
    return weights


def prominence_weights(features: Sequence[Feature], logarithms: Floats) -> Floats:
    """More for the shaft's line where it carries much of the vibration, as unbalance makes it."""
    weights = np.ones(len(features))
    levels = {each.channel: column for column, each in enumerate(features) if _is(each, _LEVEL)}
    lines = [c for c, each in enumerate(features) if _is(each, _LINES) and each.channel in levels]
    if lines:
        shares = logarithms[:, lines] - logarithms[:, [levels[features[c].channel] for c in lines]]
        highest_db = 20 / np.log(10) * np.quantile(shares.max(axis=1), 0.8)
        weights[lines] = np.interp(highest_db, _PROMINENT_DB, (1, PROMINENT_WEIGHT))
    return weights


def plugin_weights(features: Sequence[Feature], table: FeatureTable) -> Floats:
    """Less for a plugin's feature that varies little for its size, as for any block, or at random.

    Scaled to a full block, such a feature would make clusters of one state.
    """
    weights, follows = np.ones(len(features)), np.diff(table.file_codes) == 0
    own = [column for column, each in enumerate(features) if each.plugin]
    values = table.values[:, table.columns_of([features[column].name for column in own])]
    values = values.astype(float)
    variance = values.var(axis=0)
    decibels = 20 / np.log(10) * np.sqrt(variance / np.mean(values**2, axis=0))
    noise = np.mean(np.diff(values, axis=0)[follows] ** 2, axis=0) / 2 if follows.any() else 0
    steadiness = np.maximum(1 - noise / variance / _MOSTLY_NOISE, _LEAST_STEADINESS)
    weights[own] = decibels / np.hypot(decibels, FULL_DB) * steadiness**2
    return weights


def _is(feature: Feature, prefixes: tuple[str, ...]) -> bool:
    return feature.name.startswith(prefixes) and not feature.plugin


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
    # The second round finds the peers by the blocks that the first found reliable.
    for _ in range(2):
        overall = np.tensordot(shared**2, gaps, 1) + np.diag(np.full(count, np.inf))
        peers = np.argsort(overall, axis=1, kind="stable")[:, : max(1, int(_PEERS * count))]
        near = np.take_along_axis(gaps, peers[None], axis=2).mean(axis=(1, 2))
        shared = np.maximum(1 - near / usual, _LEAST_AGREEMENT) ** 2
    for columns, share in zip(blocks, shared, strict=True):
        weights[columns] = share
    return weights
