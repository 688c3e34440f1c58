"""Labels given on the map, to windows or to their recordings. Each is one step of Undo."""

from dataclasses import replace

import numpy as np

from bearing_core.analysis import Analysis, Settings
from bearing_core.analysis.labels.semi_supervised import clusters_needed, label_weight
from bearing_core.analysis.labels.window_labels import relabelled
from bearing_core.arrays import Mask
from bearing_core.clustering.estimators.supervision import DEFAULT_LABEL_WEIGHT
from bearing_core.features import FeatureTable
from bearing_core.session.project import Project


def give_label(
    project: Project, analysis: Analysis, chosen: Mask, label: str, *, to_recordings: bool
) -> None:
    """Label the chosen windows, or their recordings. An empty label takes labels away.

    Where recordings' own labels are switched off or cannot be edited, all their windows take it.
    """
    tuning, table = project.tuning, analysis.space.table
    before, label = tuning.settings, _spelled_as_known(label, table)
    if to_recordings:
        chosen = np.isin(table.file_codes, table.file_codes[chosen])
    by_hand = relabelled(before.window_labels, table, chosen, label)
    own = to_recordings or (not label and by_hand == before.window_labels)
    if own and before.use_labels and not isinstance(tuning.pipeline.data, FeatureTable):
        files = table.windows["file"][chosen].unique()
        project.edit_metadata({file: {"label": label} for file in files})
        by_hand = relabelled(before.window_labels, table, chosen, "")
    edited = project.tuning is not tuning
    # New labels may choose other features, which the tuning would not suit.
    same_map = not edited or np.array_equal(
        project.tuning.pipeline.space(before).X, analysis.space.X
    )
    settings = replace(before if same_map else project.tuning.settings, window_labels=by_hand)
    if same_map and label:
        settings = _heeding_labels(project, analysis, settings)
    project.tuning.change(settings, undoable=not edited, about="labelling windows")


def _heeding_labels(project: Project, analysis: Analysis, settings: Settings) -> Settings:
    """The settings with labels given weight, and one more cluster if a new class needs it."""
    space = project.tuning.pipeline.space(settings)
    if settings.label_weight == 0 and label_weight(space, replace(settings, label_weight=None)):
        settings = replace(settings, label_weight=DEFAULT_LABEL_WEIGHT)
    if settings.method.main != "n_clusters" or settings.n_clusters is None:
        return settings
    if len(space.table.classes) <= len(analysis.space.table.classes):
        return settings
    needed = clusters_needed(space, settings, analysis.labels, analysis.n_clusters)
    count = min(needed, analysis.n_clusters + 1)
    moved = settings.method.follow(analysis.problem, settings.given, {"n_clusters": count})
    return settings.tuned(moved)


def _spelled_as_known(label: str, table: FeatureTable) -> str:
    return next((each for each in table.classes if each.casefold() == label.casefold()), label)
