"""What the live view can ask of a board. Each action takes its request and returns its answer."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis.colours import origins
from bearing_core.analysis.pipeline import Report
from bearing_core.errors import BearingLensError, SettingError
from pages.parts.board import Board, Shown
from pages.parts.live import panels
from pages.parts.live.picture import picture_of, window_facts
from pages.parts.live.scene import colouring_of, scene_of

Request = Mapping[str, Any]
Answer = dict[str, Any]


def frame(board: Board, request: Request) -> Answer:
    """Apply a change and draw the result. A change that fails is taken back."""
    before = board.settings
    try:
        _apply(board, request)
        shown = board.draft() if request.get("draft") else board.settled(_reporter(board))
    except BearingLensError:
        board.retract(before)
        raise
    finally:
        board.activity = None
    analysis = shown.analysis
    answer = {
        "draft": analysis.draft,
        "revision": board.revision,
        "controls": panels.controls_of(board, analysis),
        "picture": picture_of(shown, request.get("alone")),
        "scores": panels.scores_of(analysis),
    }
    if not analysis.draft:
        answer["names"] = panels.names_of(board, shown)
    elif before_drag := board.last_settled:
        answer["origins"] = list(origins(shown.colouring, before_drag.colouring).items())
    if request.get("scene") != analysis.space.digest:
        answer["scene"] = scene_of(analysis.space)
    pinned = board.pinned
    if pinned and pinned.analysis.space.table.digest == analysis.space.table.digest:
        answer["likePinned"] = adjusted_rand_score(pinned.analysis.labels, analysis.labels)
    return answer


def _apply(board: Board, request: Request) -> None:
    match request.get("command"), request.get("value"):
        case None, _:
            pass
        case "algorithm", str(key):
            board.change(board.settings.untuned(key))
        case "pair", list(names):
            board.change_features(pair=names)
        case "seed", int(seed):
            board.change(replace(board.settings, seed=seed))
        case "balance", bool(balance):
            board.change(replace(board.settings, balance=balance))
        case "suggest", _:
            board.suggest(_reporter(board))
        case "undo", _:
            board.undo()
        case "reset", _:
            board.change(board.reset_settings())
        case command, value:
            raise SettingError(f"The {command} cannot be {value}.")
    if values := request.get("values"):
        board.tune(values, undoable=bool(request.get("begins")))


def _reporter(board: Board) -> Report:
    def note(stage: str, done: int, total: int) -> None:
        board.activity = stage, done, total

    return board.watched(note)


def stability(board: Board, request: Request) -> Answer:
    check = board.watched()
    analysis = board.settled(check).analysis
    return panels.stability_of(analysis.stability(progress=lambda *step: check("", *step)))


def survey(board: Board, request: Request) -> Answer:
    check = board.watched()
    analysis = board.settled(check).analysis
    values, algorithm = analysis.settings.given, analysis.settings.method
    return panels.survey_of(
        algorithm.survey(analysis.problem, values, lambda *step: check("", *step))
    )


def pin(board: Board, request: Request) -> Answer:
    """Pin the present result or let it go, if `value` is given, and return what is pinned."""
    if "value" in request:
        board.pinned = board.settled() if request["value"] else None
    if board.pinned is None:
        return {}
    analysis = board.pinned.analysis
    return {
        "scene": scene_of(analysis.space),
        "picture": picture_of(board.pinned),
        "controls": panels.sliders_of(analysis),
        "scores": panels.scores_of(analysis),
    }


def window(board: Board, request: Request) -> Answer:
    shown = _asked_about(board, request)
    return window_facts(shown, int(request["row"]) % len(shown.analysis.labels))


def colouring(board: Board, request: Request) -> Answer:
    return colouring_of(_asked_about(board, request).analysis.space, str(request["fact"]))


def _asked_about(board: Board, request: Request) -> Shown:
    return board.pinned if request.get("pinned") and board.pinned else board.on_show()


def activity(board: Board, request: Request) -> Answer:
    return {"activity": board.activity}


ACTIONS: dict[str, Callable[[Board, Request], Answer]] = {
    action.__name__: action
    for action in (frame, stability, survey, pin, window, colouring, activity)
}
