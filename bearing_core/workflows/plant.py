"""A project's machines, judged with the baselines, repairs and classes that it keeps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import is_

from bearing_core.errors import DataError
from bearing_core.jobs.pool import FEW_JOBS, in_parallel
from bearing_core.progress import Report
from bearing_core.projects.machine_records import Machine
from bearing_core.projects.stored_metadata import id_for
from bearing_core.recordings import Recording
from bearing_core.session.project import Project
from bearing_core.session.rig import simulated_plant
from bearing_core.trend import (
    Indicators,
    MachineHistory,
    Trend,
    Upkeep,
    judge_history,
    measure_histories,
    ranked,
)
from bearing_core.workflows.result_caches import disk_cache, verdict_cache


def readings_of(project: Project) -> dict[str, Recording]:
    """The project's readings by name. The rig has no history, so the simulated plant stands in."""
    if (own := project.readings) or project.kind != "rig":
        return own
    return {each.name: each for each in simulated_plant()}


def own_readings(project: Project) -> list[Recording]:
    """The project's readings, which for the rig are its own and not the simulated plant's."""
    return project.all_recordings if project.kind == "rig" else [*readings_of(project).values()]


def title_of(project: Project) -> str:
    """The title of what `readings_of` gives."""
    if project.kind != "rig":
        return project.title
    return "New recordings" if project.new_recordings else "Six-machine plant"


def channels_of(project: Project) -> tuple[str, ...]:
    """The channels that are searched and measured, or none for all."""
    return () if project.kind == "rig" else project.tuning.settings.channels


def healthy_of(project: Project) -> str | None:
    """The label of the sound recordings, if the user has chosen it."""
    return project.tuning.settings.healthy


def trends_of(project: Project, report: Report) -> list[Trend]:
    """A trend for each machine in `readings_of`, the most urgent first."""
    return _trends(project, list(readings_of(project).values()), "trend", report)


def own_trends(project: Project, report: Report) -> list[Trend]:
    """A trend for each machine in `own_readings`, the most urgent first."""
    if project.kind != "rig":
        return trends_of(project, report) if project.all_recordings else []
    new = trends_of(project, report) if project.new_recordings else []
    return ranked([*new, *_trends(project, list(project.recordings.values()), "rig", report)])


def _trends(
    project: Project, recordings: list[Recording], slot: str, report: Report
) -> list[Trend]:
    """The recordings' trends. Only new readings are measured, and changed machines judged."""
    histories = _histories(project, recordings, slot, report)
    known: dict[str, tuple[Upkeep, Trend]] = project.kept.setdefault(f"{slot}.trends", {})
    for done, history in enumerate(histories):
        upkeep = _upkeep(history, project.machine(history.machine))
        before, trend = known.get(history.machine, (None, None))
        if not (trend and trend.history is history and before == upkeep):
            report("Judging machines", done, len(histories))
            known[history.machine] = upkeep, _judged(history, upkeep)
    return ranked([known[history.machine][1] for history in histories])


def has_moved_baseline(project: Project, trend: Trend) -> bool:
    baselines = _upkeep(trend.history, project.machine(trend.machine)).baselines
    return any(start in trend.last_life for start, _ in baselines)


def move_baseline(project: Project, trend: Trend, span: tuple[int, int] | None) -> None:
    """Set the present baseline by its first and last places, or to automatic with None."""
    machine, ids = project.machine(trend.machine), list(map(id_for, trend.history.recordings))
    present = {ids[place] for place in trend.last_life}
    baselines = tuple(ends for ends in machine.baselines if ends[0] not in present)
    if span:
        baselines += ((ids[span[0]], ids[span[1]]),)
        moved = _upkeep(trend.history, replace(machine, baselines=baselines))
        judge_history(trend.history, moved)  # Refuses one too narrow.
    about = f"moving the baseline of {trend.machine}"
    project.change_machine(trend.machine, about, baselines=baselines)


def mark_repairs(project: Project, trend: Trend, places: Sequence[int]) -> None:
    """Set all of a machine's repairs, each by the place of the first reading after it."""
    repairs = tuple(id_for(trend.history.recordings[place - 1]) for place in places)
    about = f"changing the repairs of {trend.machine}"
    project.change_machine(trend.machine, about, repairs=repairs)


def set_machine_class(project: Project, trend: Trend, machine_class: str | None) -> None:
    about = f"changing the class of {trend.machine}"
    project.change_machine(trend.machine, about, machine_class=machine_class)


def _histories(
    project: Project, recordings: list[Recording], slot: str, report: Report
) -> list[MachineHistory]:
    channels, healthy = channels_of(project), healthy_of(project)
    key = channels, healthy, len(recordings)
    known_key, measured, histories = project.kept.get(f"{slot}.histories", (None, (), []))
    if known_key != key or not all(map(is_, measured, recordings)):
        with in_parallel(FEW_JOBS):
            histories = measure_histories(
                recordings,
                channels=channels,
                cache=disk_cache(project, recordings, Indicators),
                verdicts=verdict_cache(project, recordings),
                healthy=healthy,
                progress=partial(report, "Searching for faults"),
            )
        project.kept[f"{slot}.histories"] = key, recordings, histories
    return histories


def _judged(history: MachineHistory, upkeep: Upkeep) -> Trend:
    try:
        return judge_history(history, upkeep)
    except DataError:  # A repair or an edit has left a moved baseline too few readings.
        return judge_history(history, Upkeep((), upkeep.repairs, upkeep.machine_class))


def _upkeep(history: MachineHistory, machine: Machine) -> Upkeep:
    places = {id_for(each): place for place, each in enumerate(history.recordings)}
    spans = [(places.get(first, -1), places.get(last, -1) + 1) for first, last in machine.baselines]
    return Upkeep(
        baselines=tuple((start, stop) for start, stop in spans if 0 <= start < stop),
        repairs=tuple(places[id] + 1 for id in machine.repairs if id in places),
        machine_class=machine.machine_class,
    )
