"""Novelty detection: how far a recording's levels lie from all that an analysis was trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics.pairwise import euclidean_distances

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.errors import DataError
from bearing_core.features import Feature, FeatureTable
from bearing_core.features.selection.compensation import (
    Compensation,
    between_matches,
    varying_terms,
    within_classes,
)
from bearing_core.features.windows.plan import CLEAN_BAND, same_rate
from bearing_core.recordings.conditions import same_speed, same_speeds

MAX_PROTOTYPES = 1000
# Averaging this many windows removes most of their noise, and still follows a change of state.
_BLOCK_WINDOWS = 16
# The limit lies this margin beyond this quantile of the distances of held-out recordings.
_HELD_OUT_QUANTILE = 0.9
_MARGIN = 1.2
# What a change of load may do, for when no two recordings are known to share a state.
DEFAULT_THRESHOLD_DB = 5.5
# Tones move with the speed. Where it differs, these features are judged, with these shares.
_AT_ANY_SPEED = {"resonance_": 0.6, "floor_": 0.2, "bursts_": 0.1, "time_rms": 0.1}
# In dB². No kind of feature is trusted to be steadier than this.
_LEAST_VARIANCE_DB = 0.5
# Without labels, a recording this many times further from its nearest than usual is alone.
_ALONE = 2.0
_SILENCE_DB = -760.0


@dataclass(frozen=True, eq=False)
class NoveltyReference:
    """The levels of the training recordings, and the distance beyond which another is novel.

    `prototypes` is (n_prototypes, n_features), in dB. `window_variance` is the scatter of one
    window about its neighbours' mean, in dB². `n_held_out` counts the recordings behind
    `threshold_db`, and is 0 where that is the default. `speed_range` is in rpm.

    Where speeds differed, levels are judged after their `compensation` and times their `weights`,
    and each prototype has its own `reach`, as a share of the threshold. `heeds_load` says that
    loads were stated, so that one outside them counts as new.
    """

    feature_names: tuple[str, ...]
    prototypes: Floats
    window_variance: float
    threshold_db: float
    n_held_out: int
    speed_range: tuple[float, float] | None = None
    compensation: Compensation | None = None
    weights: Floats | None = None
    reach: Floats | None = None
    heeds_load: bool = False

    def is_new_speed(self, rpm: float) -> bool:
        if self.speed_range is None or not rpm > 0:
            return False
        return not same_speed(rpm, float(np.clip(rpm, *self.speed_range)))

    def judge(self, table: FeatureTable) -> pd.DataFrame:
        """A row for each file: `distance_db` to the nearest prototype, and `novel`."""
        prototypes = self.prototypes.astype(np.float64)
        features = [table.features[column] for column in table.columns_of(self.feature_names)]
        tops = np.array([feature.band_hz[1] if feature.band_hz else 0 for feature in features])
        distances = {}
        for file, levels in _compensated_levels(table, self.feature_names, self.compensation):
            kept = tops <= _clean_hz(table, file)
            blocks = _Blocks.of(
                (levels if self.weights is None else levels * self.weights)[:, kept]
            )
            gaps = blocks.gaps(prototypes[:, kept])
            distances[file] = blocks.distance(gaps, self.window_variance, self.reach)
        distance = pd.Series(distances).rename_axis("file")
        return pd.DataFrame({"distance_db": distance, "novel": distance > self.threshold_db})


def _level_names(features: Sequence[Feature]) -> tuple[str, ...]:
    """The names of all amplitude features, and not only of the few that were selected."""
    names = tuple(feature.name for feature in features if feature.amplitude)
    if not names:
        raise DataError(
            "Novelty compares vibration levels, and this table has none. "
            "Load the recordings themselves."
        )
    return names


def _levels_by_file(table: FeatureTable, names: Sequence[str]) -> Iterator[tuple[str, Floats]]:
    """Each recording's name, and 20 log₁₀ of the named features: (n_windows, n_features)."""
    columns = table.columns_of(names)
    for file, rows in table.windows.groupby("file", sort=False).indices.items():
        values = table.values[np.ix_(rows, columns)].astype(np.float64)
        yield str(file), 20 * np.log10(np.maximum(values, 10 ** (_SILENCE_DB / 20)))


def _compensated_levels(
    table: FeatureTable, names: Sequence[str], compensation: Compensation | None
) -> Iterator[tuple[str, Floats]]:
    rows = table.windows.groupby("file").indices
    for file, levels in _levels_by_file(table, names):
        if compensation:
            levels -= compensation.effect(table.conditions.iloc[rows[file]])
        yield file, levels


def _clean_hz(table: FeatureTable, file: str) -> float:
    """The frequency above which a resampled recording shows the filter and not the machine."""
    plan, own = table.plan, table.origins[file].fs
    return CLEAN_BAND * plan.fs if plan and own and not same_rate(own, plan.fs) else np.inf


@dataclass(frozen=True)
class _Blocks:
    """One recording's levels, averaged over blocks of `size` windows."""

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

    def distance(self, gaps: Floats, window_variance: float, reach: Floats | None = None) -> float:
        """The median block's rms distance to its nearest prototype, in dB.

        The block's own noise is taken off, so that a short recording is not novel for being short.
        """
        gaps = (gaps - window_variance / self.size) / (1 if reach is None else reach**2)
        return float(np.sqrt(max(np.median(gaps.min(axis=1)), 0)))


def fit_novelty(table: FeatureTable) -> NoveltyReference:
    """Keep the table's levels as prototypes, and set the limit from how its runs differ."""
    table = table.canonical()[0]
    speeds = table.conditions["speed"].dropna()
    span = (float(speeds.min()), float(speeds.max())) if len(speeds) else None
    reference = _across_speeds(table) or _at_one_speed(table)
    stated = bool(table.conditions["load"].notna().any())
    return replace(reference, speed_range=span, heeds_load=stated)


def _at_one_speed(table: FeatureTable) -> NoveltyReference:
    """A reference whose limit comes from holding each run out in turn.

    One that is alone in its class is passed over, since its distance would be that between two
    states. Without labels, one farther than the default threshold from all others counts as alone.
    """
    names = _level_names(table.features)
    recordings = [_Blocks.of(levels) for _, levels in _levels_by_file(table, names)]
    noise, (prototypes, owners) = _window_variance(recordings), _prototypes(recordings)
    classes, runs = _of_recordings(table, table.class_codes), _of_recordings(table, table.run_codes)
    files = table.some_recordings
    with_peers = [
        file
        for file in files
        if classes[file] >= 0 and classes[file] in classes[runs != runs[file]]
    ]
    held_out = []
    for file in with_peers or files[classes[files] < 0]:
        if (others := runs[owners] != runs[file]).any():
            gaps = recordings[file].gaps(prototypes[others])
            held_out.append(recordings[file].distance(gaps, noise))

    limit = np.inf if with_peers else DEFAULT_THRESHOLD_DB
    held_out = [distance for distance in held_out if 0 < distance < limit]
    threshold = DEFAULT_THRESHOLD_DB
    if held_out:
        usual = float(np.quantile(held_out, _HELD_OUT_QUANTILE))
        # A handful of recordings understates how far the next one may stray.
        cautious = min((1 + 3 / len(held_out)) * usual, DEFAULT_THRESHOLD_DB)
        threshold = min(limit, max(_MARGIN * usual, cautious))
    return NoveltyReference(names, prototypes.astype(np.float32), noise, threshold, len(held_out))


def _across_speeds(table: FeatureTable) -> NoveltyReference | None:
    """A reference in which a state may vary as much as from one trained speed to the next.

    The midpoint of two such neighbours is a prototype too, for the speeds in between. None if the
    speeds do not vary, or their effect cannot be fitted.
    """
    built_in = (each for each in table.features if not each.plugin)
    features = [each for each in built_in if each.name.startswith(tuple(_AT_ANY_SPEED))]
    terms = varying_terms(table, ["speed"])
    if not (terms and any(feature.family == "resonance" for feature in features)):
        return None
    if not (contrasts := within_classes(table, terms) or between_matches(table, terms)):
        return None
    names = tuple(feature.name for feature in features)
    compensation = contrasts.fit(table.logarithms(features) * (20 / np.log(10)))
    levels = [each for _, each in _compensated_levels(table, names, compensation)]
    means, owners = _prototypes([_Blocks.of(each) for each in levels])
    speeds = table.recording_means(table.conditions["speed"].to_numpy())[owners]
    classes = _of_recordings(table, table.class_codes)[owners]
    peers = ~same_speeds(speeds[:, None], speeds) & np.isfinite(speeds[:, None] + speeds)
    peers &= (classes[:, None] == classes) | (np.minimum.outer(classes, classes) < 0)

    kinds = np.array([[name.startswith(kind) for name in names] for kind in _AT_ANY_SPEED])
    shares = np.array(list(_AT_ANY_SPEED.values())) / np.maximum(kinds.sum(axis=1), 1) @ kinds
    ours, theirs, _ = _neighbours(means * np.sqrt(shares), peers)
    if not len(ours):
        return None
    # A kind of feature counts for less where it varies more.
    scatter = kinds @ np.mean((means[ours] - means[theirs]) ** 2, axis=0)
    shares /= (scatter / np.maximum(kinds.sum(axis=1), 1)) @ kinds + _LEAST_VARIANCE_DB
    weights = np.sqrt(shares / shares.mean())
    means *= weights
    ours, theirs, gaps = _neighbours(means, peers)
    # The compensation was fitted on these same recordings, and so brought them closer.
    gaps *= np.sqrt(len(levels) / max(len(levels) - 1.5 * len(compensation.slopes), 1))
    noise = _window_variance([_Blocks.of(each * weights) for each in levels])
    threshold = max(float(np.quantile(gaps, _HELD_OUT_QUANTILE)), np.sqrt(_LEAST_VARIANCE_DB))
    reach = np.ones(len(means))
    reach[ours] = np.sqrt(np.maximum(gaps, np.sqrt(_LEAST_VARIANCE_DB)) / threshold)
    prototypes = np.vstack([means, (means[ours] + means[theirs]) / 2]).astype(np.float32)
    return NoveltyReference(
        names,
        prototypes,
        noise,
        threshold,
        n_held_out=len(np.unique(owners[ours])),
        compensation=compensation,
        weights=weights,
        reach=np.concatenate([reach, reach[ours]]),
    )


def _neighbours(means: Floats, peers: Mask) -> tuple[Ints, Ints, Floats]:
    """The rows that are not alone, the nearest peer of each, and the rms gap to it."""
    gaps = np.where(peers, euclidean_distances(means) / np.sqrt(means.shape[1]), np.inf)
    nearest, ours = gaps.min(axis=1), np.flatnonzero(peers.any(axis=1))
    if len(ours):
        ours = ours[nearest[ours] <= _ALONE * np.median(nearest[ours])]
    return ours, gaps.argmin(axis=1)[ours], nearest[ours]


def _prototypes(recordings: Sequence[_Blocks]) -> tuple[Floats, Ints]:
    """The means of all blocks, or of as many as cover them; and the recording of each."""
    means = np.vstack([blocks.means for blocks in recordings])
    owners = np.repeat(np.arange(len(recordings)), [len(blocks.means) for blocks in recordings])
    if len(means) <= MAX_PROTOTYPES:
        return means, owners
    kept = kmeans_plusplus(means, MAX_PROTOTYPES, n_local_trials=1, random_state=0)[1]
    return means[kept], owners[kept]


def _window_variance(recordings: Sequence[_Blocks]) -> float:
    variances = [blocks.variance for blocks in recordings if blocks.size > 1]
    return float(np.median(variances)) if variances else 0.0


def _of_recordings(table: FeatureTable, codes: Ints) -> Ints:
    return codes[np.unique(table.file_codes, return_index=True)[1]]
