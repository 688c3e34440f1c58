"""What a recording can be compared with: another one, the healthy class, or a cluster."""

from typing import NamedTuple

import numpy as np

from bearing_core.analysis.explain.typical_members import MOST_MEMBERS, typical_members
from bearing_core.api.signal.query import recording_called
from bearing_core.errors import BearingLensError, DataError
from bearing_core.recordings import Recording, guess_healthy
from bearing_core.recordings.conditions import same_speed
from bearing_core.session.cluster_names import cluster_names
from bearing_core.session.project import Project
from bearing_core.signal.excerpt import Excerpt, row_like

HEALTHY, CLUSTER, RECORDING = "healthy", "cluster", "recording"
MOST_CLUSTERS = 60
# Of each member of a median. One recording alone is taken whole.
_MOST_SAMPLES = 2**20


class Reference(NamedTuple):
    """The excerpts whose median spectrum is drawn for comparison, and their name."""

    name: str
    excerpts: list[Excerpt]


def groups(project: Project, wait: bool) -> list[tuple[str, str]]:
    """The key and title of each median on offer. Unless told to `wait`, it starts no clustering."""
    offered = [(HEALTHY, "Median of healthy")] if _healthy(project) else []
    tuning = project.tuning
    try:
        shown = tuning.settled(tuning.watched()) if wait else tuning.last_settled
    except BearingLensError:
        return offered
    names = cluster_names(tuning, shown.analysis)[:MOST_CLUSTERS] if shown else []
    for cluster, name in enumerate(names):
        called = f" · {name.text}{'?' * name.proposed}" if name else ""
        offered.append((f"{CLUSTER}:{cluster}", f"Median of cluster {cluster}{called}"))
    return offered


def reference_for(project: Project, key: str, own: Excerpt, top_hz: float) -> Reference:
    """The reference of this key, less members that lack the channel, its unit or `top_hz`."""
    kind, _, which = key.partition(":")
    spans: list[tuple[Recording, tuple[float, float] | None]]
    if kind == RECORDING:
        other = recording_called(project, which)
        name, spans = other.name, [(other, None)]
    elif kind == HEALTHY and (healthy := _healthy(project)):
        name, spans = "healthy", [(each, None) for each in _at_like_speed(healthy, own.recording)]
    elif kind == CLUSTER and which.isdecimal():
        analysis = project.tuning.settled().analysis
        inside = analysis.labels == int(which)
        name = f"cluster {which}"
        spans = [*typical_members(analysis.space.table, inside, project.recordings)]
    else:
        spans = []
    if not spans:
        raise DataError("What this was to be compared with is not here. Choose another.")
    channel = own.recording.channel_names[own.row]
    excerpts = []
    for recording, span in spans:
        row = row_like(recording, channel)
        row = 0 if row is None and len(own.recording.channels) == 1 else row
        if row is not None and recording.fs:
            excerpt = Excerpt.of(recording, row, span)
            excerpts.append(excerpt if kind == RECORDING else excerpt.at_most(_MOST_SAMPLES))
    if not (excerpts := [each for each in excerpts if each.factor_to(own.unit)]):
        raise DataError(f"Not compared: {name} lacks {channel}, a matching unit, or its rate.")
    if not (excerpts := [each for each in excerpts if each.fs / 2 >= 0.995 * top_hz]):
        raise DataError(f"Not compared: the band reaches above half the sampling rate of {name}.")
    # The shortest member sets the resolution for all, so the short half goes.
    usual = np.median([each.seconds for each in excerpts])
    excerpts = [each for each in excerpts if each.seconds >= usual / 2]
    return Reference(name, excerpts)


def _healthy(project: Project) -> list[Recording]:
    recordings, stated = project.recordings.values(), project.tuning.settings.healthy
    label = guess_healthy({each.label for each in recordings}) if stated is None else stated
    return [each for each in recordings if label and each.label == label]


def _at_like_speed(recordings: list[Recording], own: Recording) -> list[Recording]:
    """A few recordings at the speed nearest that of `own`, since speed changes every level."""
    if (rpm := own.rpm) and (speeds := [each.rpm for each in recordings if each.rpm]):
        nearest = min(speeds, key=lambda speed: abs(np.log(speed / rpm)))
        recordings = [each for each in recordings if each.rpm and same_speed(each.rpm, nearest)]
    places = np.unique(np.linspace(0, len(recordings) - 1, MOST_MEMBERS).round().astype(int))
    return [recordings[place] for place in places]
