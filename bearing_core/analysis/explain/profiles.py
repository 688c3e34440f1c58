"""Profiles of the clusters: distinctive features, recordings, and the metadata they follow."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr

from bearing_core.analysis.metadata_groups import UNKNOWN
from bearing_core.analysis.result import Analysis
from bearing_core.arrays import Ints
from bearing_core.features import Feature
from bearing_core.features.selection.selectors import Repeats

# Clusters follow metadata when they explain this share of its entropy, given the classes.
FOLLOWS = 0.4
_MOST_AMBIGUOUS = 15


class Trait(NamedTuple):
    """A feature and its effect size (Cohen's d) between a cluster and all other windows."""

    feature: Feature
    effect: float


def distinctive_features(analysis: Analysis, cluster: int, count: int = 3) -> list[Trait]:
    """The features that most set a cluster apart, none of which repeats another.

    They are among those in use, or those behind the principal components.
    """
    space, inside = analysis.space, analysis.labels == cluster
    if inside.all() or not inside.any():
        return []
    members, others = space.scaled[inside], space.scaled[~inside]
    spread = np.sqrt((members.var(axis=0) + others.var(axis=0)) / 2)
    effects = (members.mean(axis=0) - others.mean(axis=0)) / np.maximum(spread, 1e-3)
    traits: dict[str, Trait] = {}
    repeats, covered = Repeats(space.scaled, analysis.labels), np.zeros(len(effects), bool)
    for column in np.argsort(-np.abs(effects), kind="stable"):
        feature = space.selection.sources[column]
        if not covered[column] and feature.subject not in traits:
            traits[feature.subject] = Trait(feature, float(effects[column]))
            covered |= repeats.of(column)
        if len(traits) == count:
            break
    return list(traits.values())


def recording_shares(analysis: Analysis) -> pd.DataFrame:
    """The share of each recording's windows (rows) in each cluster (columns)."""
    files = analysis.space.table.windows["file"]
    return pd.crosstab(files, analysis.labels, normalize="index").loc[files.unique()]


def ambiguous_windows(analysis: Analysis) -> pd.DataFrame:
    """The windows whose two best memberships are closest, indexed by their row."""
    windows, membership = analysis.space.table.windows, analysis.membership
    if membership.shape[1] < 2:
        return windows.iloc[:0]
    ranked = np.argsort(-membership, axis=1)[:, :2]
    best, second = np.take_along_axis(membership, ranked, axis=1).T
    table = windows[["file", "start_s", "label"]].assign(
        cluster=ranked[:, 0], membership=best, rival=ranked[:, 1], rival_membership=second
    )
    contested = np.flatnonzero(second > 0)
    closest = np.argsort((best - second)[contested], kind="stable")[:_MOST_AMBIGUOUS]
    return table.iloc[contested[closest]]


def followed_metadata(analysis: Analysis) -> list[str]:
    """The metadata, such as speed or machine, that the clusters track beyond the classes."""
    table, labels = analysis.space.table, analysis.labels
    followed, count = {}, len(labels) if table.by_row else len(table.metadata)
    for column, groups in analysis.space.groups.items():
        # With nearly a value for each recording, any pure clustering would seem to follow it.
        if column == "file" or 2 * len(groups.cat.categories) > count:
            continue
        if len({*groups.cat.categories} - {UNKNOWN}) < 2:
            continue
        codes = groups.cat.codes.to_numpy()
        entropy = _entropy(codes, table.class_codes) - _entropy(table.class_codes)
        left = _entropy(codes, table.class_codes, labels) - _entropy(table.class_codes, labels)
        if entropy > 0.2 and 1 - left / entropy >= FOLLOWS and 2 * analysis.n_clusters <= count:
            followed[column] = left / entropy
    return sorted(followed, key=followed.__getitem__)


def _entropy(*codes: Ints) -> float:
    joint = np.ravel_multi_index([each + 1 for each in codes], [each.max() + 2 for each in codes])
    return float(entr(np.unique(joint, return_counts=True)[1] / len(joint)).sum())
