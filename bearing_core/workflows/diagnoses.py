"""A project's diagnosis, and the states of its new recordings. Each page resumes another's work."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bearing_core.analysis import Analysis
from bearing_core.analysis.apply.new_recordings import Applier, Placement
from bearing_core.analysis.diagnosing import Diagnosis
from bearing_core.diagnosis import Verdict, cached_verdict, judge_together, verdict_key, verdict_on
from bearing_core.jobs.cache import MemoryCache
from bearing_core.progress import Report, silent
from bearing_core.recordings import Recording
from bearing_core.session.project import Project
from bearing_core.trend import Indicators, Trend, judge_machines
from bearing_core.workflows import plant
from bearing_core.workflows.result_caches import disk_cache, verdict_cache

FIRST_FEW = 10
# The keys of the last diagnosis. A file that could not be read is among them, and in no cache.
_TRIED = "diagnosed"
_on_show = MemoryCache[Verdict](40)
_features = MemoryCache[Any](100_000_000, lambda measured: measured.values.nbytes)
_placements = MemoryCache[Placement](25_000)


def diagnosis_of(project: Project, report: Report = silent) -> Diagnosis:
    """The diagnosis of all the project's recordings, with the statuses that Trend shows."""
    tuning = project.tuning
    diagnosis = Diagnosis(plant.own_trends(project, report))
    tuning.verdicts = diagnosis.verdicts
    project.kept[_TRIED] = {verdict_key(each.recording) for each in diagnosis.standings.values()}
    return diagnosis


def first_look(project: Project, report: Report) -> Diagnosis | None:
    """A diagnosis of a few recordings, or None if the whole will not take long.

    A machine's status needs all its readings, so only recordings without a time take part.
    """
    cached = dict(_cached(project))
    waiting = [each for each, verdict in cached.items() if not verdict and not each.recorded_at]
    if len(waiting) < 3 * FIRST_FEW or all_searched(project):
        return None
    known = [each for each, verdict in cached.items() if verdict and not each.recorded_at]
    if len(known) < FIRST_FEW:
        known += waiting[:: len(waiting) // FIRST_FEW][:FIRST_FEW]
    trends = judge_machines(
        known,
        cache=disk_cache(project, known, Indicators),
        verdicts=verdict_cache(project, known),
        healthy=plant.healthy_of(project),
        progress=partial(report, "Searching for faults"),
    )
    return Diagnosis(trends)


def judged_so_far(project: Project, report: Report = silent) -> dict[str, Verdict]:
    """The diagnosis's verdicts or, until every signal is searched, those among the searched."""
    if all_searched(project):
        return diagnosis_of(project, report).verdicts
    known = {each: verdict for each, verdict in _cached(project) if verdict}
    judged = judge_together([*known], [*known.values()], healthy=plant.healthy_of(project))
    return {each.name: verdict for each, verdict in zip(known, judged, strict=True)}


def as_diagnosed(project: Project, recording: Recording) -> Verdict | None:
    """A recording's verdict in the project's diagnosis, or None until all have been searched."""
    if not all_searched(project):
        return None
    standing = diagnosis_of(project).standings.get(recording.name)
    same = standing and verdict_key(standing.recording) == verdict_key(recording)
    return standing.verdict if standing and same else None


def search(project: Project, recordings: Sequence[Recording], report: Report) -> None:
    """Search some of the recordings for faults, ahead of the rest."""
    cache = verdict_cache(project, recordings)
    for done, recording in enumerate(recordings):
        report("Searching for faults", done, len(recordings))
        cached_verdict(as_searched(project, recording), cache)


def with_spectra(recording: Recording) -> Verdict:
    """A recording's own verdict, with the spectra that the stored verdicts leave out."""
    return _on_show.once(verdict_key(recording), partial(verdict_on, recording))


def with_states(
    project: Project, analysis: Analysis, recordings: Sequence[Recording], report: Report
) -> Diagnosis:
    """The diagnosis, with the state of each of these recordings under the analysis."""
    trends: list[Trend] = plant.own_trends(project, report) if project.new_recordings else []
    judged = Diagnosis(trends).standings
    # The rig's examples, and copies of analysed files, are not among the project's readings.
    if rest := [each for each in recordings if each.name not in judged]:
        trends = [*trends, *judge_machines(rest, verdicts=verdict_cache(project, rest))]
    applier = Applier(analysis, _features, _placements)
    applied = applier.apply(recordings, partial(report, "Placing the recordings"))
    return Diagnosis(trends).with_states(applied, analysis.space.table)


def as_searched(project: Project, recording: Recording) -> Recording:
    """The recording with only the channels that are searched for faults."""
    channels = plant.channels_of(project)
    return recording.only(channels) if channels else recording


def _cached(project: Project) -> Iterator[tuple[Recording, Verdict | None]]:
    recordings = plant.own_readings(project)
    cache = verdict_cache(project, recordings)
    for each in recordings:
        searched = as_searched(project, each)
        yield searched, cache.get(verdict_key(searched))


def all_searched(project: Project) -> bool:
    tried = project.kept.get(_TRIED, ())
    return all(verdict or verdict_key(each) in tried for each, verdict in _cached(project))
