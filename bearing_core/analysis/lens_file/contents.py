"""A fitted analysis, to its saved form and back."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.labels.window_labels import base_of, labelled
from bearing_core.analysis.lens_file import estimators, plugin_models, tables
from bearing_core.analysis.lens_file import version_2 as saved
from bearing_core.analysis.lens_file.version_2 import restored_as, saved_as
from bearing_core.analysis.names import WindowNames
from bearing_core.analysis.selection import Selection
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.clustering import Clusterer, Suggestion
from bearing_core.clustering.estimators.plugin_clusterer import PluginClusterer
from bearing_core.diagnosis import NoveltyReference
from bearing_core.features.selection.compensation import Compensation, Term
from bearing_core.plugins import registry
from bearing_core.projection import Plane

A = TypeVar("A", bound=FittedAnalysis)
_FEATURE_LISTS = ("sources", "axes", "offered")


def saved_contents(analysis: FittedAnalysis, window_names: WindowNames) -> saved.Contents:
    space = base_of(analysis.space)
    whole = space.whole_table or space.table
    return saved.Contents(
        settings=saved_as(saved.Settings, analysis.settings),
        names=dict(analysis.names),
        proposed=dict(analysis.proposed),
        window_names=saved_window_names(window_names),
        reason=analysis.suggestion.reason,
        runners_up=analysis.suggestion.runners_up,
        table=tables.saved_table(space.table),
        whole_table=None if whole.digest == space.table.digest else tables.saved_table(whole),
        selection=_saved_selection(space.selection),
        X=space.X,
        model=_saved_model(analysis),
        plane=saved_as(saved.Plane, space.plane),
        novelty=_saved_novelty(analysis.novelty) if analysis.novelty else None,
    )


def restored_analysis(contents: saved.Contents, kind: type[A]) -> A:
    with registry.using(()):  # They describe the plugin as it was, whatever is loaded now.
        settings = restored_as(Settings, contents.settings)
    space = Space(
        tables.restored_table(contents.table),
        _restored_selection(contents.selection),
        contents.X,
        whole_table=tables.restored_table(contents.whole_table) if contents.whole_table else None,
    )
    # Filling these cached properties is what spares the refit.
    vars(space)["plane"] = restored_as(Plane, contents.plane)
    space = labelled(space, settings.window_labels)
    unfitted = settings.method.build(space.problem(settings), settings.given)
    if isinstance(unfitted, PluginClusterer):
        model: Clusterer = plugin_models.restored_model(contents.model, unfitted, space, settings)
    else:
        model = estimators.restored_model(contents.model, unfitted)
    suggestion = Suggestion(settings.given, contents.reason, contents.runners_up)
    analysis = kind(space, settings, model, suggestion).named(contents.names, contents.proposed)
    vars(analysis)["novelty"] = contents.novelty and _restored_novelty(contents.novelty)
    _check(analysis)
    return analysis


def saved_window_names(names: WindowNames) -> dict[str, tuple[saved.Span, ...]]:
    """The named time spans as JSON holds them, with None for an infinite end."""
    return {
        key: tuple((float(a), float(b) if b < np.inf else None, name) for a, b, name in spans)
        for key, spans in names.spans.items()
    }


def restored_window_names(names: Mapping[str, Sequence[saved.Span]]) -> WindowNames:
    return WindowNames(
        {
            key: tuple((start, np.inf if end is None else end, name) for start, end, name in spans)
            for key, spans in names.items()
        }
    )


def _saved_model(analysis: FittedAnalysis) -> saved.AnyModel:
    if isinstance(model := analysis.model, PluginClusterer):
        return plugin_models.saved_model(model, analysis.space)
    return estimators.saved_model(model)


def _saved_selection(selection: Selection) -> saved.Selection:
    lists = {name: tables.saved_features(getattr(selection, name)) for name in _FEATURE_LISTS}
    scaler = selection.scaler and estimators.saved_scaler(selection.scaler)
    compensation = _saved_compensation(selection.compensation)
    return saved_as(saved.Selection, selection, scaler=scaler, compensation=compensation, **lists)


def _restored_selection(selection: saved.Selection) -> Selection:
    lists = {name: tables.restored_features(getattr(selection, name)) for name in _FEATURE_LISTS}
    scaler = selection.scaler and estimators.restored_scaler(selection.scaler)
    compensation = _restored_compensation(selection.compensation)
    return restored_as(Selection, selection, scaler=scaler, compensation=compensation, **lists)


def _saved_novelty(novelty: NoveltyReference) -> saved.Novelty:
    return saved_as(saved.Novelty, novelty, compensation=_saved_compensation(novelty.compensation))


def _restored_novelty(novelty: saved.Novelty) -> NoveltyReference:
    compensation = _restored_compensation(novelty.compensation)
    return restored_as(NoveltyReference, novelty, compensation=compensation)


def _saved_compensation(compensation: Compensation | None) -> saved.Compensation | None:
    if compensation is None:
        return None
    terms = tuple(saved_as(saved.Term, term) for term in compensation.terms)
    return saved.Compensation(terms=terms, slopes=compensation.slopes)


def _restored_compensation(compensation: saved.Compensation | None) -> Compensation | None:
    if compensation is None:
        return None
    terms = tuple(restored_as(Term, term) for term in compensation.terms)
    return Compensation(terms, compensation.slopes)


def _check(analysis: FittedAnalysis) -> None:
    """Raise if the analysis's parts do not fit each other, so that no page fails on them later."""
    space = analysis.space
    table, plane, first = space.table, space.plane, space.X[:1]
    plane.lift(plane.place(first))
    window = table.take(np.arange(len(space.X)) == 0)
    coordinates = space.selection.transform(window)
    if analysis.novelty:
        analysis.novelty.judge(window)
    saved.require(
        len(table.windows) == len(space.X) == len(plane.points) == len(analysis.to_frame())
        and coordinates.shape == first.shape
        and analysis.model.membership(first).shape == (1, analysis.n_clusters),
        "The parts of the analysis do not fit each other",
    )
