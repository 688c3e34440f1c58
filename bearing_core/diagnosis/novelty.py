"""Whether a recording is like any that an analysis was trained on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics.pairwise import euclidean_distances

from bearing_core.arrays import Floats
from bearing_core.diagnosis.levels import level_names, levels_by_file
from bearing_core.features import FeatureTable
from bearing_core.features.plan import CLEAN_BAND, same_rate

MAX_PROTOTYPES = 1000
# Averaging this many windows removes most of their noise, and still follows a change of state.
_BLOCK_WINDOWS = 16
_HELD_OUT_QUANTILE = 0.9
_MARGIN = 1.2
# What a change of load may do, for when no two recordings are known to share a state.
DEFAULT_THRESHOLD_DB = 5.5
_COPY_DB = 0.01


@dataclass(frozen=True, eq=False)
class NoveltyReference:
    """Plain values, so that it can be saved. `prototypes` has a column for each feature, in dB.

    `window_variance` is the scatter of one window about its neighbours' mean, in dB². `n_held_out`
    counts the recordings behind `threshold_db`, and is 0 where that is the default.
    """

    feature_names: tuple[str, ...]
    prototypes: Floats
    window_variance: float
    threshold_db: float
    n_held_out: int

    def judge(self, table: FeatureTable) -> pd.DataFrame:
        """A row for each file: `distance_db` to the nearest thing trained on, and `novel`."""
        prototypes = self.prototypes.astype(np.float64)
        features = [table.features[column] for column in table.columns_of(self.feature_names)]
        tops = np.array([feature.band_hz[1] if feature.band_hz else 0 for feature in features])
        distances = {}
        for file, levels in levels_by_file(table, self.feature_names):
            kept = tops <= _clean_hz(table, file)
            blocks = _Blocks.of(levels[:, kept])
            gaps = blocks.gaps(prototypes[:, kept])
            distances[file] = blocks.distance(gaps, self.window_variance)
        distance = pd.Series(distances).rename_axis("file")
        return pd.DataFrame({"distance_db": distance, "novel": distance > self.threshold_db})


def _clean_hz(table: FeatureTable, file: str) -> float:
    """Above this, a resampled recording's levels would show the filter and not the machine."""
    plan, own = table.plan, table.origins[file].fs
    return CLEAN_BAND * plan.fs if plan and own and not same_rate(own, plan.fs) else np.inf


@dataclass(frozen=True)
class _Blocks:
    """One recording as the means of runs of windows."""

    means: Floats
    size: float
    variance: float

    @classmethod
    def of(cls, levels: Floats) -> "_Blocks":
        runs = np.array_split(levels, max(1, len(levels) // _BLOCK_WINDOWS))
        variance = np.mean([run.var(axis=0, ddof=1) for run in runs]) if len(levels) > 1 else 0
        means = np.array([run.mean(axis=0) for run in runs])
        return cls(means, len(levels) / len(runs), float(variance))

    def gaps(self, prototypes: Floats) -> Floats:
        """Mean squared differences in level: (n_blocks, n_prototypes)."""
        return euclidean_distances(self.means, prototypes, squared=True) / prototypes.shape[1]

    def distance(self, gaps: Floats, window_variance: float) -> float:
        """The median block's, less its own noise, so that a short recording is no stranger."""
        return float(np.sqrt(max(np.median(gaps.min(axis=1)) - window_variance / self.size, 0)))


def fit_novelty(table: FeatureTable) -> NoveltyReference:
    """Remember the table's levels, and learn how far a known state strays from them.

    Each recording is held out in turn and measured against the others. One that is alone in its
    class is passed over, since its distance would be that between two states. Without labels, one
    farther than the default threshold from all others is taken to be alone.
    """
    names = level_names(table.features)
    recordings = {file: _Blocks.of(levels) for file, levels in levels_by_file(table, names)}
    variances = [blocks.variance for blocks in recordings.values() if blocks.size > 1]
    window_variance = float(np.median(variances)) if variances else 0.0
    prototypes = np.vstack([blocks.means for blocks in recordings.values()])
    owners = np.repeat(list(recordings), [len(blocks.means) for blocks in recordings.values()])
    if len(prototypes) > MAX_PROTOTYPES:
        kept = kmeans_plusplus(prototypes, MAX_PROTOTYPES, n_local_trials=1, random_state=0)[1]
        prototypes, owners = prototypes[kept], owners[kept]

    labels = table.windows.groupby("file")["label"].first().dropna().to_dict()
    class_sizes = Counter(labels.values())
    with_peers = [file for file, label in labels.items() if class_sizes[label] > 1]
    held_out = []
    for file in with_peers or [file for file in recordings if file not in labels]:
        gaps = recordings[file].gaps(prototypes)
        others = (owners != file) & (gaps.min(axis=0) > _COPY_DB**2)
        if others.any():
            held_out.append(recordings[file].distance(gaps[:, others], window_variance))

    limit = np.inf if with_peers else DEFAULT_THRESHOLD_DB
    held_out = [distance for distance in held_out if 0 < distance < limit]
    threshold = DEFAULT_THRESHOLD_DB
    if held_out:
        usual = float(np.quantile(held_out, _HELD_OUT_QUANTILE))
        # A handful of recordings understates how far the next one may stray.
        cautious = min((1 + 3 / len(held_out)) * usual, DEFAULT_THRESHOLD_DB)
        threshold = min(limit, max(_MARGIN * usual, cautious))
    return NoveltyReference(
        names, prototypes.astype(np.float32), window_variance, threshold, len(held_out)
    )
