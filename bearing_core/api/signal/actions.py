"""What the Signal page and the compact view may ask of a project."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from bearing_core.api.saving import chart_file
from bearing_core.api.signal import recording_details, spectra, views
from bearing_core.api.signal.query import Query, choices_beside, link_to
from bearing_core.api.signal.references import groups
from bearing_core.api.signal.report_figures import AddedFigure, add_figure
from bearing_core.api.signal.views import Answer
from bearing_core.api.tune.actions import Action
from bearing_core.session.project import Project
from bearing_core.signal.excerpt import Excerpt

T = TypeVar("T")


def _checked(kind: type[T], act: Callable[[Project, T], Answer]) -> Action:
    return lambda project, request: act(project, msgspec.convert(request, kind))


def _of_excerpt(view: Callable[[Query, Excerpt], Answer]) -> Action:
    return _checked(Query, lambda project, query: view(query, query.excerpt(project)))


def _choices(project: Project, query: Query) -> Answer:
    recordings = choices_beside(project, query.recording)
    return {"recordings": [(link_to(each), each.name) for each in recordings]}


def _report(project: Project, figure: AddedFigure) -> Answer:
    add_figure(project, figure)
    return {}


ACTIONS: dict[str, Action] = {
    "choices": _checked(Query, _choices),
    "groups": lambda project, request: {"groups": groups(project, bool(request.get("wait")))},
    "about": _checked(Query, recording_details.about),
    "verdict": _checked(Query, recording_details.verdict_of),
    "waveform": _of_excerpt(views.waveform),
    "spectrogram": _of_excerpt(views.spectrogram_of),
    "kurtogram": _of_excerpt(views.kurtogram_of),
    "sound": _of_excerpt(views.sound),
    "spectrum": _checked(Query, spectra.spectrum),
    "envelope": _checked(Query, spectra.envelope),
    "speed": _checked(recording_details.Correction, recording_details.correct_speed),
    "figure": chart_file,
    "report": _checked(AddedFigure, _report),
}
