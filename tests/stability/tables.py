"""Small ready feature tables with known clusters."""

import numpy as np
from sklearn.datasets import make_blobs

from bearing_core.features import FeatureTable
from bearing_core.recordings.recording import ReadyTable


def table_of(X, labels=None, n_files=1):
    """The rows are dealt in order to `n_files` files."""
    names = tuple(f"f{column}" for column in range(X.shape[1]))
    labels = np.array([None] * len(X) if labels is None else labels, dtype=object)
    return FeatureTable.from_ready(
        [
            ReadyTable(f"{number}.csv", names, X[rows], tuple(labels[rows]))
            for number, rows in enumerate(np.array_split(np.arange(len(X)), n_files))
        ]
    )


def three_blobs(n=90, names=("a", "b", "c"), n_files=1):
    centres = [[1, 1, 2], [9, 2, 1], [5, 9, 3]]
    X, truth = make_blobs(n, centers=centres, cluster_std=0.5, shuffle=False, random_state=0)
    return table_of(X, names and [names[each] for each in truth], n_files)
