"""A request about a part of one recording, checked."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from bearing_core.datasets.examples import unseen_recordings
from bearing_core.errors import DataError
from bearing_core.recordings import Recording
from bearing_core.session.project import Project
from bearing_core.session.rig import simulated_plant
from bearing_core.signal.excerpt import Excerpt
from bearing_core.signal.spectra import Window

BEHIND = "The project has changed in another tab, so this was not kept. Try again."

Size = Annotated[float, msgspec.Meta(ge=0, le=1e12)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e30)]
Span = tuple[Size, Size]


class Query(msgspec.Struct, frozen=True):
    """What a chart asks for. `range` and `band` are in hertz; `focus` is the evidence's span.

    `shaft` is the speed in hertz that an axis in orders counts by, and None on any other axis.
    `tracked` says that the speed has been found to vary.
    """

    recording: str | None = None
    window: Annotated[int, msgspec.Meta(ge=0)] | None = None
    channel: str | None = None
    time: Span | None = None
    range: Span | None = None
    band: Span | None = None
    focus: Span | None = None
    points: Annotated[int, msgspec.Meta(ge=16, le=8000)] = 2000
    velocity: bool = False
    whitened: bool = False
    tracked: bool = False
    taper: Window = "hann"
    shaft: Positive | None = None
    versus: str | None = None
    gain: Positive | None = None

    @property
    def by_angle(self) -> bool:
        return self.tracked and self.shaft is not None

    def excerpt(self, project: Project) -> Excerpt:
        recording = recording_called(project, self.recording)
        return Excerpt.of(recording, recording.row_of(self.channel or "") or 0, self.time)


def link_to(recording: Recording) -> str:
    """A recording's id for links. A simulated one goes by its name, the same on every server."""
    return recording.name if recording.simulated else recording.id or recording.name


def recordings_of(project: Project) -> list[Recording]:
    """All of a project's recordings, the new ones included."""
    own = {each.name: each for each in project.files.recordings} | project.recordings
    return [*own.values(), *project.new_recordings]


def choices_beside(project: Project, link: str | None) -> list[Recording]:
    """The recordings to offer: the project's, and the simulated examples if the link is to one."""
    own = recordings_of(project)
    if project.kind != "rig" or link is None or _among(own, link):
        return own
    return [*own, *unseen_recordings(), *simulated_plant()]


def recording_called(project: Project, link: str | None) -> Recording:
    """The recording with this id, or else with this name."""
    if (recording := _among(choices_beside(project, link), link)) is None:
        raise DataError(f"This project has no recording called {link}. Choose one from the list.")
    return recording


def _among(recordings: Sequence[Recording], link: str | None) -> Recording | None:
    by_name = (each for each in recordings if each.name == link)
    return next((each for each in recordings if link and each.id == link), next(by_name, None))


def within_nyquist(span_hz: Span | None, excerpt: Excerpt) -> Span:
    """A span of frequencies cut to lie below half the sampling rate, and at least a line wide."""
    low, high = span_hz or (0, excerpt.fs)
    line_hz = min(1 / excerpt.seconds, excerpt.fs / 2)
    low = min(low, excerpt.fs / 2 - line_hz)
    return low, min(max(high, low + line_hz), excerpt.fs / 2)
