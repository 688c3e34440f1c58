"""Active learning: the order in which to label the recordings."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin_min

from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.names import MOST_CLUSTERS_NAMED, label_names
from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.indices import cluster_means, overlap_table
from bearing_core.clustering.suggest.ward_tree import ward_tree


class NextLabel(NamedTuple):
    """A recording to label, and a sentence on why."""

    file: str
    why: str


def next_labels(analysis: FittedAnalysis) -> Iterator[NextLabel]:
    """Every recording with no labelled window, the most useful first.

    Each is chosen as if those before it had been labelled, so the first few make a good batch.
    """
    table, X = analysis.space.table, analysis.space.X
    if table.by_row and len(table.metadata) < len(X):  # Its files are tables, with no one label.
        return
    # By name, so that ties do not depend on the order of the files.
    file_codes, files = pd.factorize(table.windows["file"], sort=True)
    means, known = cluster_means(X, file_codes), table.class_codes >= 0
    waiting = np.bincount(file_codes, known) == 0
    gaps = np.full(len(files), np.inf)
    if waiting.any() and known.any():
        groups = file_codes[known] * len(table.classes) + table.class_codes[known]
        labelled = cluster_means(X[known], np.unique(groups, return_inverse=True)[1])
        gaps = pairwise_distances_argmin_min(means, labelled)[1]
    typical = chain(
        _of_unnamed_clusters(analysis, file_codes, means, waiting),
        _of_unlabelled_branches(analysis, file_codes, means, waiting),
    )
    while waiting.any():
        if found := next(typical, None):
            chosen, why = found
        else:
            chosen = int(np.where(waiting, gaps, -1).argmax())
            why = "It is the least like any labelled recording, so it may be another state."
            why = why if np.isfinite(gaps[chosen]) else "No recording has a label yet."
        yield NextLabel(str(files[chosen]), why)
        waiting[chosen] = False
        gaps = np.minimum(gaps, np.linalg.norm(means - means[chosen], axis=1))


def _of_unnamed_clusters(
    analysis: FittedAnalysis, file_codes: Ints, means: Floats, waiting: Mask
) -> Iterator[tuple[int, str]]:
    """A typical recording of each unnamed cluster, in the order that Ward would merge them."""
    if not 1 < analysis.n_clusters <= MOST_CLUSTERS_NAMED:
        return
    counts = overlap_table(file_codes, analysis.labels, len(means), analysis.n_clusters)
    homes, named = np.where(counts.any(axis=1), counts.argmax(axis=1), -1), label_names(analysis)
    centres = analysis.model.cluster_centers_
    shares = 1 / np.maximum((counts / np.bincount(file_codes)[:, None]).sum(axis=0), 1e-9)
    costs = cdist(centres, centres, "sqeuclidean") / (shares[:, None] + shares)
    np.fill_diagonal(costs, np.inf)
    for cluster in np.argsort(costs.min(axis=1), kind="stable").tolist():
        if cluster not in named and (inside := waiting & (homes == cluster)).any():
            why = (
                f"It is typical of cluster {cluster}, which has no label, and may or may not be "
                f"one state with cluster {costs[cluster].argmin()}."
            )
            yield _nearest(means, inside, centres[cluster]), why


def _of_unlabelled_branches(
    analysis: FittedAnalysis, file_codes: Ints, means: Floats, waiting: Mask
) -> Iterator[tuple[int, str]]:
    """A typical recording of each branch that has no label, from the highest fork down."""
    for fork in ward_tree(analysis.problem).forks():
        for side in fork:
            inside = np.bincount(file_codes, side) > 0
            if waiting[inside].all():
                why = "It is typical of a branch that has no label, and may be another state."
                yield _nearest(means, inside, means[inside].mean(axis=0)), why


def _nearest(means: Floats, among: Mask, place: Floats) -> int:
    """The recording nearest to `place`. Distances are rounded, so a tie goes to the first name."""
    gaps = np.linalg.norm(means - place, axis=1).astype(np.float32)
    return int(np.where(among, gaps, np.inf).argmin())
