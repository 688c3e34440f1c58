"""The names of clusters: from the user, from their classes, or from the faults found in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.labels.semi_supervised import label_weight
from bearing_core.analysis.labels.window_labels import windows_by_recording
from bearing_core.arrays import Ints, Mask
from bearing_core.clustering.indices import overlap_table, sizes_of
from bearing_core.diagnosis import PooledVerdict, Verdict, pool_verdicts
from bearing_core.features import FeatureTable

# A cluster's fault is proposed once this many of its recordings, or all, have been searched.
QUORUM = 5
MOST_CLUSTERS_NAMED = 60
_MOST_CLASSES_LISTED = 3
_ROUNDING_S = 1e-6
# A labelled recording counts in a cluster that holds more than this share of its windows.
_LEAST_SHARE = 0.25

Span = tuple[float, float, str]


@dataclass(frozen=True, eq=False)
class WindowNames:
    """Names given to stretches of recordings, so that they outlive any one clustering.

    `spans` has the start, end and name of each, by the recording's checksum. Later ones win.
    """

    spans: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    _latest: dict[str, tuple[Ints, list[str]]] = field(default_factory=dict, init=False)

    def given(self, table: FeatureTable, rows: Mask, name: str) -> "WindowNames":
        """A copy in which these windows have `name`. An empty name takes theirs away."""
        spans = dict(self.spans)
        for key, places, starts, ends in _window_spans(table):
            edges = np.flatnonzero(np.diff(rows[places], prepend=False, append=False))
            runs = zip(starts[edges[::2]], ends[edges[1::2] - 1], strict=True)
            new = dict.fromkeys(runs, name)
            kept = [span for span in spans.get(key, ()) if span[:2] not in new]
            spans[key] = (*kept, *((*run, name) for run in new))
        return WindowNames(spans)

    def of_clusters(self, analysis: FittedAnalysis) -> dict[int, str]:
        """For each cluster, the name that more than half of its windows have, if any."""
        if not self.spans or analysis.n_clusters > MOST_CLUSTERS_NAMED:
            return {}
        codes, names = self.codes(analysis.space.table)
        counts = overlap_table(analysis.labels, codes, analysis.n_clusters, len(names))
        majorities = np.argwhere(2 * counts > counts.sum(axis=1, keepdims=True)).tolist()
        return {cluster: names[code] for cluster, code in majorities if names[code]}

    def codes(self, table: FeatureTable) -> tuple[Ints, list[str]]:
        """Each window's index among the distinct names, and those names. "" is no name."""
        if (known := self._latest.get(table.digest)) is None:
            names = np.full(len(table.windows), "", dtype=object)
            for key, places, starts, _ in _window_spans(table):
                inside = starts + _ROUNDING_S
                for start, end, name in self.spans.get(key, ()):
                    names[places[(start <= inside) & (inside < end)]] = name
            codes, distinct = pd.factorize(names)
            self._latest.clear()
            known = self._latest[table.digest] = codes, list(distinct)
        return known


def _window_spans(table: FeatureTable) -> list[tuple[str, Ints, np.ndarray, np.ndarray]]:
    """For each recording: its key, its rows, and when each of its windows starts and ends."""
    return [
        (key, rows, starts, starts + (np.diff(starts).min() if len(starts) > 1 else np.inf))
        for key, rows, starts in windows_by_recording(table)
    ]


def members(analysis: FittedAnalysis) -> list[dict[str, int]]:
    """For each cluster, how many windows it has of each recording, the most first."""
    table = analysis.space.table
    if analysis.n_clusters > MOST_CLUSTERS_NAMED:
        return []
    files = table.windows["file"].unique().tolist()
    counts = overlap_table(analysis.labels, table.file_codes, analysis.n_clusters, len(files))
    return [
        {files[code]: int(row[code]) for code in np.argsort(-row, kind="stable") if row[code]}
        for row in counts
    ]


def voters(counts: Mapping[str, int]) -> list[str]:
    """The few recordings of a cluster to diagnose first, spread evenly over its windows."""
    files, ends = list(counts), np.cumsum(list(counts.values()))
    if len(files) <= QUORUM:
        return files
    spread = np.searchsorted(ends, ends[-1] * (np.arange(QUORUM) + 0.5) / QUORUM)
    return list(dict.fromkeys([*(files[place] for place in spread), *files]))[:QUORUM]


def pooled(
    counts: Mapping[str, int], verdicts: Mapping[str, Verdict]
) -> tuple[PooledVerdict, list[str]] | None:
    """A cluster's verdict and the recordings behind it, or None until enough are searched."""
    searched = [file for file in counts if file in verdicts]
    if not searched or len(searched) < min(QUORUM, len(counts)):
        return None
    weights = [counts[file] for file in searched]
    return pool_verdicts([verdicts[file] for file in searched], weights), searched


def proposed_names(analysis: FittedAnalysis, verdicts: Mapping[str, Verdict]) -> dict[int, str]:
    """The fault found in most of each cluster. Until it is searched, a saved proposal stands."""
    names = {}
    for cluster, counts in enumerate(members(analysis)):
        found = pooled(counts, verdicts)
        if name := found[0].name if found else analysis.proposed.get(cluster):
            names[cluster] = name
    return names


def state_names(analysis: FittedAnalysis) -> list[str]:
    """For each cluster: the user's name, else its class, else its fault, else its number.

    A fault is only proposed, so it has a question mark.
    """
    proposed = {cluster: f"{name}?" for cluster, name in analysis.proposed.items()}
    names = {**proposed, **label_names(analysis), **analysis.names}
    return [names.get(cluster, f"cluster {cluster}") for cluster in range(analysis.n_clusters)]


def label_names(analysis: FittedAnalysis) -> dict[int, str]:
    """The clusters' names by class, such as "inner or outer" where two classes mostly lie in one.

    While labels steer, a labelled recording also names the clusters that it lies in, however many
    recordings elsewhere have its label. So one more right label leaves no cluster unnamed.
    """
    table, labels = analysis.space.table, analysis.labels
    counts = overlap_table(labels, table.class_codes, analysis.n_clusters, len(table.classes))
    class_sizes = np.bincount(table.class_codes + 1)[1:]
    cluster_sizes = sizes_of(labels, analysis.n_clusters)[:, None]
    listed = (2 * counts > class_sizes) | (3 * counts > cluster_sizes)
    if label_weight(analysis.space, analysis.settings) > 0:
        votes = _recordings_with_label(analysis)
        listed |= (votes > 0) & (2 * votes > votes.max(axis=1, keepdims=True, initial=0))
    return {
        cluster: " or ".join(table.classes[code] for code in np.flatnonzero(row))
        for cluster, row in enumerate(listed)
        if 0 < row.sum() <= _MOST_CLASSES_LISTED
    }


def _recordings_with_label(analysis: FittedAnalysis) -> Ints:
    """How many recordings with each label lie in each cluster, shape (c, classes)."""
    table, known = analysis.space.table, analysis.space.table.class_codes >= 0
    n_classes = len(table.classes)
    pairs = table.file_codes[known] * n_classes + table.class_codes[known]
    pairs, groups, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    counts = overlap_table(groups, analysis.labels[known], len(pairs), analysis.n_clusters)
    present, clusters = np.nonzero(counts > _LEAST_SHARE * sizes[:, None])
    return overlap_table(clusters, pairs[present] % n_classes, analysis.n_clusters, n_classes)


def labels_from(analysis: FittedAnalysis, names: Mapping[int, str]) -> dict[str, str]:
    """A label for each recording that has more than half of its windows under one name."""
    files = analysis.space.table.windows["file"]
    named = pd.Series(analysis.labels).map(lambda cluster: names.get(cluster, ""))
    shares = named.groupby(files, sort=False).value_counts(normalize=True)
    return {file: name for file, name in shares[shares > 0.5].index if name}
