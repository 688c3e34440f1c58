"""Fitting the model of some settings, steered by the labels where they have weight."""

from dataclasses import replace
from typing import Any

import numpy as np

from bearing_core.analysis.labels.window_labels import LabelledSpace
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.arrays import Ints
from bearing_core.clustering import Clusterer
from bearing_core.clustering.base import FuzzyClusterer
from bearing_core.clustering.estimators.supervision import (
    DEFAULT_LABEL_WEIGHT,
    count_without_cluster,
    steered,
)


def label_weight(space: Space, settings: Settings) -> float:
    """λ as set. By default it is 0 if every recording has a label, as those score the clusters."""
    if settings.label_weight is not None:
        return settings.label_weight
    scoring = np.all(space.table.class_codes >= 0) and not isinstance(space, LabelledSpace)
    return 0.0 if scoring else DEFAULT_LABEL_WEIGHT


def is_steered(space: Space, settings: Settings, model: Clusterer) -> bool:
    """Whether labels moved this model's clusters."""
    fuzzy = isinstance(model, FuzzyClusterer)
    return fuzzy and bool(space.table.classes) and label_weight(space, settings) > 0


def fitted(
    space: Space,
    settings: Settings,
    rows: Ints | None = None,
    seed: int | None = None,
    path: list[Any] | None = None,
) -> Clusterer:
    """The final model for settings that give every value, fitted to all windows or to `rows`."""
    problem = space.problem(settings)
    model = settings.method.fit(
        problem if seed is None else replace(problem, seed=seed), settings.given, rows, path
    )
    everything = rows is None or len(rows) == len(space.X)
    return _steer(model, space, settings, slice(None) if everything else rows)


def drafted(space: Space, settings: Settings) -> Clusterer:
    """A quick model from a sample of the windows, for a slider that is still moving."""
    problem = space.problem(settings)
    model = settings.method.draft(problem, settings.given)
    return _steer(model, space, settings, problem.sweep_rows)


def _steer(
    model: Clusterer, space: Space, settings: Settings, rows: Ints | slice | None
) -> Clusterer:
    if not isinstance(model, FuzzyClusterer) or not is_steered(space, settings, model):
        return model
    weights, codes = space.problem(settings).weights[rows], space.table.class_codes[rows]
    weight = label_weight(space, settings)
    return steered(model, space.X[rows], weights / weights.mean(), codes, weight)


def clusters_needed(space: Space, settings: Settings, clusters: Ints, n_clusters: int) -> int:
    """This partition's count, and one more for each label that has no cluster to itself."""
    weights, codes = space.problem(settings).weights, space.table.class_codes
    return min(len(codes), n_clusters + count_without_cluster(clusters, n_clusters, weights, codes))
