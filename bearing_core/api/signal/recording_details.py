"""A recording's metadata, verdict and speed for the Signal page, and corrections of that speed."""

from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from bearing_core.analysis.explain.typical_members import window_span
from bearing_core.api.signal.query import (
    BEHIND,
    Query,
    Span,
    link_to,
    recording_called,
    recordings_of,
)
from bearing_core.api.signal.views import Answer, curve
from bearing_core.bearings import ABBREVIATIONS, PART_NAMES
from bearing_core.diagnosis import Verdict, cached_verdict, verdict_key
from bearing_core.errors import DataError
from bearing_core.figures.style import FAULT_SLOTS, NEUTRAL, colour
from bearing_core.jobs.cache import MemoryCache
from bearing_core.recordings import Recording
from bearing_core.session.access import NO_DIAGNOSIS
from bearing_core.session.project import NEW, Project
from bearing_core.signal.quality import quality_of
from bearing_core.signal.speed import NOTABLE_DRIFT, SpeedProfile
from bearing_core.signal.tracking import speed_profile
from bearing_core.signal.velocity import has_velocity
from bearing_core.workflows.diagnoses import as_diagnosed
from bearing_core.workflows.result_caches import verdict_cache

# With more samples than this, the search for faults takes long enough to be waited for.
LONG = 2**21
NO_SIGNALS = (
    "Its signal is not at hand: a saved analysis or a table of features holds none. "
    "Add the recordings on the Recordings page."
)
_ALONE = "Diagnose also weighs it beside the other recordings."
_CORRECTED = "corrected speeds"
_PROFILE_POINTS = 200


class Examined(NamedTuple):
    """A recording's verdict, and its speed `profile` from start to end if that varies."""

    verdict: Verdict
    profile: SpeedProfile | None

    def pace(self, span_s: Span | None) -> float:
        """The mean speed in a span, over that of the whole."""
        part = span_s and self.profile_of(span_s)
        return part.mean_rpm / self.profile.mean_rpm if part and self.profile else 1.0

    def profile_of(self, span_s: Span) -> SpeedProfile | None:
        """The speed profile of a span. None if it is steady, or the shaft stood still."""
        part = self.profile and self.profile.between(*span_s)
        return part if part and part.mean_rpm > 0 else None

    @property
    def rpm(self) -> float | None:
        """The mean speed of the whole, if the signal confirms one."""
        verdict = self.verdict
        confirmed = verdict.rpm if verdict.speed_confirmed else None
        return confirmed and confirmed / self.pace(verdict.span_s)


class Correction(msgspec.Struct, frozen=True):
    recording: str
    rpm: float


_examined = MemoryCache[Examined](256)


def examined(project: Project, recording: Recording) -> Examined:
    """A recording's verdict and speed, cached. In a blind lab, only the measurement is checked."""
    searched = not project.withheld.diagnosis

    def examine() -> Examined:
        verdict = Verdict()
        if searched:
            verdict = cached_verdict(recording, verdict_cache(project, [recording]))
        if not verdict.quality.channels:  # It could not be searched, but it can be checked.
            verdict = replace(verdict, quality=quality_of(recording))
        profile = speed_profile(recording if recording.rpm else replace(recording, rpm=verdict.rpm))
        varies = profile and abs(profile.drift) >= NOTABLE_DRIFT
        return Examined(verdict, profile if varies else None)

    return _examined.once((verdict_key(recording), searched), examine)


def is_long(recording: Recording) -> bool:
    return recording.n_samples * len(recording.channels) > LONG


def is_corrected(project: Project, recording: Recording) -> bool:
    """Whether its speed was set here, and so is shown in place of the one that is measured."""
    return recording.rpm in project.preferences.get(_CORRECTED, {}).get(recording.name, [])


def correct_speed(project: Project, correction: Correction) -> Answer:
    recording, rpm = recording_called(project, correction.recording), correction.rpm
    name, role = recording.name, NEW if recording in project.new_recordings else None
    if link_to(recording) not in map(link_to, recordings_of(project)):
        raise DataError("This is a simulated example, whose speed cannot be changed.")
    if recording.fs and rpm / 60 > recording.fs / 2:
        raise DataError(f"{rpm:,g} rpm is faster than this sampling rate can show.")
    if 0 < rpm < 60 * (recording.fs or 1) / recording.n_samples:
        raise DataError(f"{rpm:g} rpm is too slow: this recording would not show one whole turn.")
    project.edit_metadata({name: {"rpm": rpm}}, role)
    if recording_called(project, correction.recording).rpm != rpm:
        raise DataError(BEHIND)
    # Earlier corrections are remembered, since Undo may bring one back.
    speeds = project.preferences.get(_CORRECTED, {})
    project.preferences[_CORRECTED] = speeds | {name: [*speeds.get(name, [])[-9:], rpm]}
    return {}


def about(project: Project, query: Query) -> Answer:
    """The metadata of the recording that a query names, or of the one behind a point on the map."""
    if query.window is not None:
        recording, window = _window(project, query.window)
    elif query.recording is None:
        recording, window = _opening(project), None
    else:
        recording, window = recording_called(project, query.recording), None
    recording.between(0, 1)  # The file is read once now, and not by each view at the same time.
    return {
        "id": link_to(recording),
        "name": recording.name,
        "label": recording.label,
        "simulated": recording.simulated,
        "channels": [
            {"name": each.name, "integrable": bool(recording.fs and has_velocity(each.unit))}
            for each in recording.channels
        ],
        "fs": recording.fs,
        "duration": recording.n_samples / (recording.fs or 1),
        "long": is_long(recording),
        "rpm": recording.rpm,
        "corrected": is_corrected(project, recording),
        "known": _known(recording),
        "estimated": recording.orders and recording.orders.caveat,
        "window": window,
    }


def _opening(project: Project) -> Recording:
    """The recording shown first. On the simulated rig it is a fault, which has lines to show."""
    if not (recordings := recordings_of(project)):
        raise DataError("There are no signals here yet. Add recordings on the Recordings page.")
    faulty = (each for each in recordings if each.simulated and each.label == "inner")
    return max(faulty, key=lambda each: each.rpm or 0, default=recordings[0])


def _window(project: Project, row: int) -> tuple[Recording, Answer]:
    shown = project.tuning.on_show()
    table = shown.analysis.space.table
    if row >= len(table.windows):
        raise DataError("The map has changed. Click a point again.")
    name, cluster = table.windows["file"].iloc[row], int(shown.analysis.labels[row])
    if (recording := project.recordings.get(name)) is None:
        raise DataError(f"{name}. {NO_SIGNALS}")
    start, end = window_span(table, row, recording)
    return recording, {
        "time": (start, min(end, recording.n_samples / (recording.fs or 1))),
        "cluster": f"Cluster {cluster}" if cluster >= 0 else "Noise",
        "colour": colour(shown.slots[cluster] if cluster >= 0 else -1),
    }


def _known(recording: Recording) -> list[Answer]:
    """The fault frequencies and the machine's other frequencies, as marks."""

    def known(name: str, help: str, ink: str, **rate: float) -> Answer:
        blank = {"order": None, "hz": None, "spacing": 0}
        return {"name": name, "help": help, "colour": ink, **blank, **rate}

    marks = []
    if orders := recording.orders:
        caveat = f" {orders.caveat}" if orders.caveat else ""
        for part, slot in FAULT_SLOTS.items():
            help = f"Where a damaged {PART_NAMES[part]} shows.{caveat}"
            rate = {"order": orders.of(part), "spacing": orders.modulation(part) or 0}
            marks.append(known(ABBREVIATIONS[part], help, colour(slot), **rate))
        spin = {"order": orders.ball / 2, "spacing": orders.cage}
        marks.append(known("BSF", f"A ball's spin.{caveat}", colour(FAULT_SLOTS["ball"]), **spin))
    for other in recording.other_frequencies:
        rate = {"hz" if other.unit == "Hz" else "order": other.value}
        marks.append(known(other.name, "One of this machine's other frequencies.", NEUTRAL, **rate))
    return marks


def verdict_of(project: Project, query: Query) -> Answer:
    """The verdict in words, with its evidence. Frequencies are those at the mean speed."""
    recording = recording_called(project, query.recording)
    found = examined(project, recording)
    verdict, names = found.verdict, recording.channel_names
    pace, n_named = found.pace(verdict.span_s), len(verdict.damage)
    evidence = []
    for each in verdict.evidence[: max(1, n_named)]:
        rate = each.harmonics_hz[0] if n_named else 0.0
        spacing = min((abs(hz - rate) for hz in each.sidebands_hz), default=0.0) if rate else 0.0
        evidence.append(
            {
                "name": each.title,
                "channel": names[each.channel],
                "band": each.spectrum.band_hz,
                "whitened": each.spectrum.whitened,
                "span": verdict.span_s,
                "hz": rate / pace,
                "sidebands": spacing / pace,
            }
        )
    checks = zip(verdict.quality.flaws, verdict.quality.advice(names), strict=True)
    return {
        **_in_words(project, recording, verdict),
        "evidence": evidence,
        "rpm": found.rpm,
        "checks": [{"name": flaw, "advice": advice} for flaw, advice in checks],
        "profile": found.profile and _speeds(found.profile),
    }


def _in_words(project: Project, recording: Recording, verdict: Verdict) -> Answer:
    if project.withheld.diagnosis:
        hint = "Choose a band on the kurtogram, and set the envelope's lines against the marks."
        return {"name": None, "reading": f"{NO_DIAGNOSIS} {hint}"}
    if judged := as_diagnosed(project, recording):
        return {"name": judged.name, "reading": judged.reading}
    alone = f" {_ALONE}" if len(recordings_of(project)) > 1 and not verdict.obstacle else ""
    return {"name": verdict.name, "reading": verdict.reading + alone}


def _speeds(profile: SpeedProfile) -> Answer:
    times = np.linspace(0, profile.times_s[-1], _PROFILE_POINTS + 1)
    return curve(
        (times[1:] + times[:-1]) / 2, 60 * np.diff(profile.turns_at(times)) / np.diff(times)
    )
