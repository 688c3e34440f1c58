"""Which windows are left out together, and which clusters a subset can say anything about."""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering.indices import overlap_table, sizes_of
from bearing_core.errors import DataError

_SHARE = 0.75
# A tenth of a cluster's windows are its outliers: they neither make it present in a subset, nor
# spread it over a second recording.
_OUTLIERS = 0.1


@dataclass(frozen=True, eq=False)
class Subsets:
    """The units in which windows are drawn: whole recordings, or single windows.

    `windows`, `recordings` and `whole` have a value for each window. Equal windows share a number
    in `windows`, and those that are `whole` come and go with their recording. `lone` says for each
    cluster whether it rests on a single recording.
    """

    windows: Ints
    recordings: Ints
    whole: Mask
    lone: Mask

    @classmethod
    def of(cls, X: Floats, labels: Ints, groups: np.ndarray | None, split_lone: bool) -> "Subsets":
        windows = np.unique(X, axis=0, return_inverse=True)[1]
        if not windows.any():
            windows = np.arange(len(X))
        n_clusters = labels.max() + 1
        recordings = np.zeros(len(X), int)
        whole, lone = np.zeros(len(X), bool), np.zeros(n_clusters, bool)
        if groups is not None:
            recordings = np.unique(groups.astype(str), return_inverse=True)[1]
            counts = overlap_table(labels, recordings, n_clusters, recordings.max() + 1)
            lone = counts.max(axis=1) >= (1 - _OUTLIERS) * counts.sum(axis=1)
            whole = ~np.isin(recordings, counts.argmax(axis=1)[lone & split_lone])
        if not (recordings if whole.all() else windows).any():
            what = "recordings" if whole.all() else "windows"
            raise DataError(
                f"Stability leaves some {what} out, so it needs at least two. Add more."
            )
        return cls(windows, recordings, whole, lone)

    def draw(self, rng: np.random.Generator) -> Ints:
        """The rows of one subset.

        Both draws are always made, so that other clusterings of this data get the same subsets.
        """
        by_recording, by_window = _drawn(self.recordings, rng), _drawn(self.windows, rng)
        rows = np.flatnonzero(np.where(self.whole, by_recording, by_window))
        return rows if len(rows) else self.draw(rng)


def _drawn(units: Ints, rng: np.random.Generator) -> Mask:
    """Which windows belong to a random three quarters of the units, and never to them all."""
    count = int(units.max()) + 1
    return rng.permutation(count)[units] < min(round(_SHARE * count), count - 1)


def absent_from(rows: Ints, labels: Ints, n_clusters: int) -> Mask:
    """For each cluster, whether these rows leave it out."""
    return sizes_of(labels[rows], n_clusters) < _OUTLIERS * sizes_of(labels, n_clusters)
