"""A plugin's clusters, to their saved form and back. Its estimator is never saved."""

import numpy as np

from bearing_core.analysis.lens_file import version_2 as saved
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.arrays import Floats
from bearing_core.clustering.estimators.plugin_clusterer import Answers, PluginClusterer


def saved_model(model: PluginClusterer, space: Space) -> saved.PluginModel:
    labels, membership = model.answers(_points(space)) if model.places_points else (None, None)
    return saved.PluginModel(
        centres=model.cluster_centers_,
        labels=model.labels_,
        answered_labels=labels,
        answered_membership=membership,
    )


def restored_model(
    model: saved.Model, unfitted: PluginClusterer, space: Space, settings: Settings
) -> PluginClusterer:
    if not isinstance(model, saved.PluginModel) or len(model.labels) != len(space.X):
        raise ValueError("The model is not of its algorithm's kind")
    answered = None
    if model.answered_labels is not None:
        points = _points(space)
        saved.require(len(points) == len(model.answered_labels), "The model does not fit the map")
        answered = points, Answers(model.answered_labels, model.answered_membership)
    weights = space.problem(settings).weights if settings.method.weighted else np.ones(len(space.X))
    return unfitted.restored(
        space.X, weights / weights.mean(), model.centres, model.labels, answered
    )


def _points(space: Space) -> Floats:
    """All the points at which pictures and scores ask a model for memberships."""
    return np.vstack([space.X, space.plane.grid_features, space.plane.lifted_points])
