"""Clustering at other settings than those on show, for the parameter map and the sliders."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from bearing_core.analysis.fitted import MOST_CLUSTERS_SCORED, without_absent
from bearing_core.analysis.labels.semi_supervised import fitted
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.scores import Agreement
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.analysis.sweeps.axes import SweepAxis, moved, slider_values
from bearing_core.arrays import Ints, content_order, digest_of
from bearing_core.clustering import Clusterer
from bearing_core.clustering.indices import Separation, sample_rows
from bearing_core.clustering.suggest.plateaus import plateau, same_clusters
from bearing_core.errors import BearingLensError, CollapseWarning, DataError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.threads import one_thread
from bearing_core.progress import Check
from bearing_core.stability import efdse
from bearing_core.stability.subsets import absent_from

# Beyond this many windows, a trial clusters a fixed sample of this size.
MOST_WINDOWS = 6000
SLIDER_STOPS = 49

_SAMPLES: MemoryCache[tuple[Ints, Separation]] = MemoryCache(2)
# Each is up to 2 MB. A map's cells come line by line, each with a path for every subset.
_PATHS: MemoryCache[list[Any]] = MemoryCache(24)
_ALONG_SLIDERS: MemoryCache["Trial"] = MemoryCache(8_000_000, lambda trial: trial.labels.nbytes)


@dataclass(frozen=True, eq=False)
class Trial:
    """The clusters and scores at one setting. One that gives no result has no `n_clusters`.

    `labels` are those of `tried_rows`.
    """

    labels: Ints
    n_clusters: int | None = None
    silhouette: float | None = None
    ari: float | None = None
    stability: float | None = None


def tried_rows(space: Space) -> Ints:
    """The windows that a trial clusters: all, or a fixed sample of a large set."""
    return _sample(space)[0] if len(space.X) > MOST_WINDOWS else np.arange(len(space.X))


def _sample(space: Space) -> tuple[Ints, Separation]:
    def drawn() -> tuple[Ints, Separation]:
        rows = np.sort(content_order(space.X)[sample_rows(len(space.X), MOST_WINDOWS)])
        return rows, Separation(space.X[rows])

    return _SAMPLES.once(space.digest, drawn)


def trial(space: Space, settings: Settings, check: Check, n_subsets: int = 0) -> Trial:
    """Cluster at these settings. Stability is EFDSE on an analysis's first `n_subsets` subsets."""
    rows, table = tried_rows(space), space.table
    check()
    try:
        model = _fitted(space, settings, rows)
    except BearingLensError:
        return Trial(np.full(len(rows), -1, np.int16))
    labels, count = model.labels_, len(model.cluster_centers_)
    whole = len(rows) == len(space.X)
    separation = space.problem(settings).separation if whole else _sample(space)[1]
    agreement = Agreement(table.classes, table.class_codes[rows], labels, count)
    scored = n_subsets and 1 < count <= MOST_CLUSTERS_SCORED
    return Trial(
        labels.astype(np.int16),
        count,
        separation.silhouette(labels),
        agreement.ari if len(table.classes) > 1 else None,
        _stability(space, settings, model, n_subsets, check) if scored else None,
    )


def _fitted(space: Space, settings: Settings, rows: Ints, seed: int | None = None) -> Clusterer:
    others = settings.tuned({settings.method.main: None})
    path = _PATHS.once((space.digest, others, digest_of(rows), seed), list)
    return fitted(space, settings, rows, seed, path)


def _stability(
    space: Space, settings: Settings, model: Clusterer, n_subsets: int, check: Check
) -> float | None:
    rows, recordings = tried_rows(space), space.problem(settings).recordings

    def refit(subset: Ints, seed: int) -> Ints:
        absent = absent_from(subset, model.labels_, len(model.cluster_centers_))
        return _fitted(space, without_absent(settings, absent), rows[subset], seed).labels_

    try:
        return efdse(
            model,
            space.X[rows],
            groups=None if recordings is None else recordings[rows],
            split_lone=True,
            embedding=space.plane.points[rows],
            n_repeats=n_subsets,
            random_state=settings.seed,
            refit=refit,
            progress=check,
        ).mean
    except DataError:
        return None


def plateau_of(analysis: Analysis, axis: SweepAxis, check: Check) -> tuple[float, float]:
    """How far this slider can be moved either way with the clusters staying the same."""
    space, values = analysis.space, slider_values(analysis)

    def labels_of(settings: Settings) -> Ints:
        key = space.digest, settings
        return _ALONG_SLIDERS.once(key, lambda: trial(space, settings, check)).labels

    def holds(value: float) -> bool:
        there = moved(space, analysis.settings, axis.changed(values, value))
        return same_clusters(present, labels_of(there))

    with one_thread(), warnings.catch_warnings(action="ignore", category=CollapseWarning):
        whole = len(space.X) <= MOST_WINDOWS
        present = analysis.labels if whole else labels_of(analysis.settings)
        return plateau(axis.stops(SLIDER_STOPS), axis.value_in(values), holds)
