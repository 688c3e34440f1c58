"""What the live view can ask. Each action takes its request and returns its answer."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis import Analysis
from bearing_core.analysis.colours import origins
from bearing_core.analysis.labels.window_labels import base_of
from bearing_core.api import saving
from bearing_core.api.tune import labels_and_names, panels
from bearing_core.api.tune.engine_inputs import inputs_of, model_of
from bearing_core.api.tune.picture import picture_of, window_details
from bearing_core.api.tune.scene import colouring_of, scene_of
from bearing_core.api.tune.sweeps import plateau, sweep
from bearing_core.api.tune.tree import tree, tree_stability
from bearing_core.clustering.indices import noise_apart
from bearing_core.errors import BearingLensError, SettingError
from bearing_core.jobs.scheduler import dragging, queued
from bearing_core.progress import Report
from bearing_core.session.project import Project
from bearing_core.session.tuning import Shown, TuningSession
from bearing_core.workflows.shared_results import RESULTS

Request = Mapping[str, Any]
Answer = dict[str, Any]
Action = Callable[[Project, Request], Answer]

_DRAWN: WeakKeyDictionary[Analysis, tuple[Answer, Answer]] = WeakKeyDictionary()


def frame(project: Project, request: Request) -> Answer:
    """Apply a change and draw the result. A change that fails is taken back."""
    with dragging() if request.get("draft") else nullcontext():
        return _frame(project, request)


def _frame(project: Project, request: Request) -> Answer:
    # Holding the result on show also keeps its map, for new data that differs only in labels.
    earlier = project.tuning.last_settled
    if request.get("command") == "undo":
        project.undo()
    elif request.get("command") == "label":
        labels_and_names.label(project, request.get("value"))
    elif request.get("command") == "suggest":
        project.withheld.require_suggestions()
    tuning = project.tuning
    if earlier:
        tuning.keep_colours_of(earlier)
    before = tuning.settings
    try:
        _apply(tuning, request)
        if earlier and (worn := request.get("worn")):
            tuning.wear(np.repeat(worn["slots"], worn["stride"])[: len(earlier.analysis.labels)])
        shown = tuning.draft() if request.get("draft") else tuning.settled(_reporter(tuning))
    except BearingLensError:
        tuning.retract(before)
        raise
    finally:
        tuning.activity = None
    analysis = shown.analysis
    answer = {
        "draft": analysis.draft,
        "revision": tuning.revision,
        "controls": panels.controls_of(tuning, analysis),
        "labelling": labels_and_names.labelling_of(analysis),
        **_drawn(shown, request.get("alone")),
    }
    if not analysis.draft:
        answer["model"] = model_of(analysis)
        answer["names"] = panels.names_of(tuning, shown)
        answer["naming"] = labels_and_names.naming_of(tuning, shown)
    elif before_drag := tuning.last_settled:
        answer["origins"] = list(origins(shown.colouring, before_drag.colouring).items())
    if request.get("scene") != analysis.space.digest:
        answer["scene"] = scene_of(analysis.space)
    pinned = tuning.pinned
    if pinned and _same_windows(pinned.analysis, analysis):
        both = (noise_apart(each.labels) for each in (pinned.analysis, analysis))
        answer["likePinned"] = adjusted_rand_score(*both)
    return answer


def _same_windows(first: Analysis, second: Analysis) -> bool:
    return base_of(first.space).table.digest == base_of(second.space).table.digest


def _drawn(shown: Shown, alone: int | None) -> Answer:
    """A result's picture and scores. Visitors share them, each in their own colours."""
    analysis = shown.analysis
    if alone is not None:
        return {"picture": picture_of(shown, alone), "scores": panels.scores_of(analysis)}
    if (known := _DRAWN.get(analysis)) is None:
        known = _DRAWN[analysis] = picture_of(shown), panels.scores_of(analysis)
    return {"picture": {**known[0], "slots": shown.slots}, "scores": known[1]}


def _apply(tuning: TuningSession, request: Request) -> None:
    match request.get("command"), request.get("value"):
        case None | "undo" | "label", _:
            pass
        case "algorithm", str(key):
            saved = tuning.pipeline.saved_settings
            only_saved = saved and saved.algorithm == key and saved.lacks_plugin
            tuning.change(saved if saved and only_saved else tuning.settings.untuned(key))
        case "pair", list(names):
            tuning.change_features(pair=names)
        case "seed", int(seed):
            tuning.change(replace(tuning.settings, seed=seed))
        case "balance", bool(balance):
            tuning.change(replace(tuning.settings, balance=balance))
        case "name", dict(naming):
            labels_and_names.name(tuning, naming)
        case "suggest", _:
            tuning.suggest(_reporter(tuning))
        case "level", int(count):
            tuning.take_level(count, _reporter(tuning))
        case "reset", _:
            tuning.change(tuning.reset_settings())
        case command, value:
            raise SettingError(f"The {command} cannot be {value}.")
    if values := request.get("values"):
        tuning.tune(values, undoable=bool(request.get("begins")))


def _reporter(tuning: TuningSession) -> Report:
    def note(stage: str, done: int, total: int) -> None:
        tuning.activity = stage, done, total

    return tuning.watched(note)


def engine(project: Project, request: Request) -> Answer:
    """What the browser needs, once, to draw the drafts of these windows itself."""
    return inputs_of(project.tuning.on_show().analysis)


def stability(project: Project, request: Request) -> Answer:
    """The Stability tile of the settled result."""
    tuning = project.tuning
    check = tuning.watched()
    analysis = tuning.settled(check).analysis

    def scored() -> Answer:
        with queued(lambda: check("", 0, 1)) as step:
            return panels.stability_of(analysis.stability(progress=step))

    # A slider has few stops, so a class soon comes to ones that somebody has been at.
    key = analysis.space.digest, "stability tile", analysis.settings
    return RESULTS.once(key, scored, lambda: check("", 0, 1))


def pin(project: Project, request: Request) -> Answer:
    """Pin the present result or let it go, if `value` is given, and return what is pinned."""
    tuning = project.tuning
    if "value" in request:
        tuning.pin(tuning.settled() if request["value"] else None)
    if tuning.pinned is None:
        return {}
    analysis = tuning.pinned.analysis
    return {
        "scene": scene_of(analysis.space),
        "picture": picture_of(tuning.pinned),
        "controls": panels.sliders_of(analysis),
        "scores": panels.scores_of(analysis),
    }


def window(project: Project, request: Request) -> Answer:
    """The tooltip of one window."""
    tuning = project.tuning
    shown = _asked_about(tuning, request)
    return window_details(shown, int(request["row"]) % len(shown.analysis.labels))


def colouring(project: Project, request: Request) -> Answer:
    """Each window's colour by one kind of metadata."""
    tuning = project.tuning
    return colouring_of(_asked_about(tuning, request).analysis.space, str(request["fact"]))


def _asked_about(tuning: TuningSession, request: Request) -> Shown:
    return tuning.pinned if request.get("pinned") and tuning.pinned else tuning.on_show()


def activity(project: Project, request: Request) -> Answer:
    """The stage and progress of the work that a frame is waiting for."""
    return {"activity": project.tuning.activity}


ACTIONS: dict[str, Action] = {
    action.__name__: action
    for action in (
        frame,
        engine,
        stability,
        pin,
        window,
        colouring,
        activity,
        sweep,
        plateau,
        tree,
        tree_stability,
    )
} | {"figure": saving.map_file}
