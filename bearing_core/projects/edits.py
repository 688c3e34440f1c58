"""The user's edits, and the machines' records, laid over recordings as they were taken in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from bearing_core.projects.machine_records import OF_THE_MACHINE, Machines
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata import provenance

# For each recording's name, the metadata that differs from what was read. A machine goes by id.
Edits = Mapping[str, Mapping[str, Any]]
# In place of a value, it takes an edit away.
AS_READ = object()

# Results are kept by the identity of recordings, so one that a step leaves alone stays the same.
_last_shown = WeakKeyDictionary[Recording, tuple[dict[str, Any], Recording]]()


def machine_id(recording: Recording, edits: Edits, machines: Machines) -> str | None:
    stated = edits.get(recording.name, {}).get("machine", recording.machine)
    return stated and machines.id_of(stated)


def members_of(
    recordings: Sequence[Recording], edits: Edits, machines: Machines
) -> dict[str, list[Recording]]:
    """The recordings of each machine, by its id."""
    members = defaultdict(list)
    for each in recordings:
        if id := machine_id(each, edits, machines):
            members[id].append(each)
    return dict(members)


def shown(recording: Recording, edits: Edits, machines: Machines) -> Recording:
    """A recording with its edits, and with what it takes from its machine."""
    values = dict(edits.get(recording.name, {}))
    sources = dict.fromkeys(values, provenance.EDIT)
    if id := machine_id(recording, edits, machines):
        if (machine := machines[id]).name != values.get("machine", recording.machine):
            values["machine"] = machine.name
        for name in OF_THE_MACHINE:
            if getattr(machine, name) and name not in values and not _has_own(recording, name):
                values[name], sources[name] = getattr(machine, name), provenance.MACHINE
    if not values:
        return recording
    values["provenance"] = {**recording.provenance, **sources}
    if (last := _last_shown.get(recording)) is None or last[0] != values:
        last = _last_shown[recording] = values, replace(recording, **values)
    return last[1]


def edited(
    recordings: Sequence[Recording], edits: Edits, machines: Machines, changes: Edits
) -> tuple[Edits, Machines]:
    """The edits and machines after `changes`.

    A bearing that is given for all of a machine's recordings becomes the machine's.
    """
    changed = {name: dict(values) for name, values in changes.items()}
    in_use = members_of(recordings, edits, machines)
    for values in changed.values():
        if isinstance(name := values.get("machine"), str):
            machines, values["machine"] = machines.called(name, in_use)
            in_use.setdefault(values["machine"], [])
    for id, members in members_of(recordings, _merged(edits, changed), machines).items():
        for field in OF_THE_MACHINE:
            given = [changed.get(each.name, {}).get(field, ...) for each in members]
            if given[0] is ... or any(value != given[0] for value in given):
                continue
            machines = machines.cleared(id, field)
            if given[0] and given[0] is not AS_READ:
                machines = machines.changed(id, **{field: given[0]})
            for each in members:
                if not _has_own(each, field) and (given[0] or not getattr(each, field)):
                    changed[each.name][field] = AS_READ
    return _merged(edits, changed), machines


def _merged(edits: Edits, changes: Edits) -> Edits:
    merged = dict(edits)
    for name, values in changes.items():
        both = {**edits.get(name, {}), **values}
        merged[name] = {key: value for key, value in both.items() if value is not AS_READ}
    return {name: values for name, values in merged.items() if values}


def _has_own(recording: Recording, field: str) -> bool:
    """Whether a recording has a value of its own, which one from the command's options is not."""
    filled = provenance.source_of(recording, field) == provenance.OPTIONS
    return bool(getattr(recording, field)) and not filled
