"""Opening projects of format 1.

They stored no metadata, had new recordings in a set of their own, and kept what is known of
machines among the preferences. Their suggestions came from other rules.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from bearing_core.analysis import Settings
from bearing_core.projects.machine_edits import with_machine_changed
from bearing_core.projects.part_names import numbered, renamed
from bearing_core.projects.read_choices import with_rates
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.records import ProjectRecord
from bearing_core.projects.stored_metadata import id_for
from bearing_core.recordings import Layout, Recording
from bearing_core.recordings.metadata.machines import by_machine

TREND = "trend"


class _Upkeep(msgspec.Struct):
    """Baselines, repairs and machine classes, by name. A repair names the reading before it."""

    baselines: list[tuple[str, str]] = []
    repairs: list[str] = []
    classes: dict[str, str] = {}


def is_format_1(record: ProjectRecord) -> bool:
    sets = record.files.sets
    lacks_metadata = any(each.files and not each.basis for each in sets.values())
    return lacks_metadata or "new" in sets or TREND in record.tuning.preferences


def with_edits_sorted(files: RecordingSet) -> RecordingSet:
    """The set with rates turned into answers, and bearings given to machines. Both were edits."""
    present = {each.name for each in files.all_recordings}
    edits = {name: values for name, values in files.edits.items() if name in present}
    rates = {name: values["fs"] for name, values in edits.items() if values.get("fs")}
    return with_rates(files.editing(edits), rates)


def with_held_out(own: RecordingSet, new: RecordingSet, reserved: Collection[str]) -> RecordingSet:
    """The analysed and the new recordings as one set, not yet read, with answers and metadata."""
    taken, names = {*own.files, *reserved}, {}
    for name in new.files:
        names[name] = next(each for each in numbered(name) if each not in taken)
        taken.add(names[name])
    answers = {name: dict(shapes) for name, shapes in own.options.file_answers.items()}
    for question in new.loaded.layouts:
        for file in question.sources:
            layout = new.options.for_file(file).layout_for(question.shape)
            if layout != Layout():
                answers.setdefault(renamed(file, names), {})[question.shape] = layout

    def under_new_names(values: Mapping[str, Any]) -> dict[str, Any]:
        return {renamed(name, names): value for name, value in values.items()}

    stored = {
        name: replace(each, sources={k: renamed(v, names) for k, v in each.sources.items()})
        for name, each in new.stored.items()
    }
    ids = {each.id for each in own.stored.values()}
    return replace(
        own,
        files={**own.files, **{n: replace(new.files[old], name=n) for old, n in names.items()}},
        options=replace(
            own.options,
            file_answers=answers,
            bearings={**new.options.bearings, **own.options.bearings},
        ),
        edits={**own.edits, **under_new_names(new.edits)},
        removed=own.removed.union(renamed(name, names) for name in new.removed),
        stored={
            **own.stored,
            **under_new_names(
                {n: replace(s, id=f"{s.id}+" if s.id in ids else s.id) for n, s in stored.items()}
            ),
        },
        basis={**under_new_names(new.basis), **own.basis},
        held_out=frozenset(names.values()),
    )


def continuing(files: RecordingSet, analysed: Sequence[Recording]) -> RecordingSet:
    """The set with one new series joined to a lone machine, as format 1 showed it."""
    known, new = by_machine(analysed), files.new_recordings
    stated = any("machine" in each.tags for each in new)
    if len(known) != 1 or stated or len({each.machine for each in new}) != 1:
        return files
    [machine] = known
    stored = {
        each.name: replace(own, values={**own.values, "machine": machine})
        for each in new
        for own in [files.stored[each.name]]
    }
    recordings = [
        replace(each, machine=machine) if each.name in stored else each
        for each in files.loaded.recordings
    ]
    loaded = replace(files.loaded, recordings=recordings)
    return replace(files, stored={**files.stored, **stored}, loaded=loaded)


def with_upkeep(files: RecordingSet, readings: Sequence[Recording], saved: Any) -> RecordingSet:
    """The set with the saved classes, repairs and baselines in its machines' records.

    Machines went by the names of their folders, and a lone one by the project's title.
    """
    upkeep, machines = msgspec.convert(saved, _Upkeep), by_machine(readings)
    ids = {each.name: id_for(each) for each in readings}
    titled = [
        value
        for key, value in upkeep.classes.items()
        if not any(f"{name}/".startswith(f"{key}/") for name in machines)
    ]
    for name, own in machines.items():
        names = {each.name for each in own}
        folders = [key for key in upkeep.classes if f"{name}/".startswith(f"{key}/")]
        classes = [upkeep.classes[key] for key in sorted(folders, key=len)] or titled
        files = with_machine_changed(
            files,
            name,
            machine_class=classes[-1] if classes else None,
            repairs=tuple(ids[file] for file in upkeep.repairs if file in names),
            baselines=tuple(
                (ids[first], ids[last])
                for first, last in upkeep.baselines
                if first in names and last in ids
            ),
        )
    return files


def with_count_kept(settings: Settings, last_tuned: Mapping[str, Settings]) -> Settings:
    """The settings with the last suggested count or radius fixed, so that the clusters stay."""
    main, last = settings.method.main, last_tuned.get(settings.algorithm)
    if main in settings.given or last is None:
        return settings
    if last.before_clustering() != settings.before_clustering():
        return settings
    return settings.tuned({main: last.n_clusters}) if main == "n_clusters" else last
