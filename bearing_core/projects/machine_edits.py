"""Renaming and merging the machines of a set of recordings, and changing their records."""

from dataclasses import replace
from typing import Any

from bearing_core.errors import DataError
from bearing_core.projects.machine_records import OF_THE_MACHINE
from bearing_core.projects.recording_set import RecordingSet


def with_machine_changed(files: RecordingSet, name: str, /, **values: Any) -> RecordingSet:
    """The set with new `values` in the record of the machine that goes by this name."""
    id = files.machine_ids.get(name, name)
    return replace(files, machines=files.machines.changed(id, **values))


def with_machine_renamed(files: RecordingSet, name: str, to: str) -> RecordingSet:
    """The set with a machine renamed, or merged into the one that is already called `to`."""
    if name not in files.machine_ids:
        raise DataError(f"There is no machine called {name} any more. Choose another.")
    others = {own.casefold(): id for own, id in files.machine_ids.items() if own != name}
    if (into := others.get(to.casefold())) is None:
        return with_machine_changed(files, name, name=to)
    merged = replace(files, machines=files.machines.merged(files.machine_ids[name], into))
    # A recording whose bearing the merge would change keeps it, as an edit.
    kept: dict[str, dict[str, Any]] = {}
    for old, new in zip(files.all_recordings, merged.all_recordings, strict=True):
        for field in OF_THE_MACHINE:
            if (own := getattr(old, field)) and own != getattr(new, field):
                kept.setdefault(old.name, {})[field] = own
    return merged.editing(kept)
