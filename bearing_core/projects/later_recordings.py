"""The classes and machines of recordings that join a project which has some already."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bearing_core.bearings import FaultOrders
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata import provenance
from bearing_core.recordings.metadata.folders import later_labels
from bearing_core.recordings.metadata.provenance import INFERRED, source_of, stating


def taken_in(
    new: Sequence[Recording],
    earlier: Mapping[Recording, Recording],
    *,
    by_folders: bool,
) -> list[Recording]:
    """New recordings, with their classes and machines called as the earlier ones call them.

    `earlier` leads from each earlier recording as it has just been read to how it stands. With
    `by_folders`, a folder may give a label that it does not give among all the files.
    """
    labels = _labels(new, earlier, by_folders=by_folders)
    machines = _Machines(earlier)
    taken = []
    for recording, label in zip(new, labels, strict=True):
        sources = dict(recording.provenance)
        if label != recording.label:
            sources["label"] = sources.get("label", provenance.FOLDER)
        machine = machines.of(recording)
        if machine is None:
            sources["machine"] = provenance.UNDECIDED
        own = replace(recording, label=label, machine=machine, provenance=sources)
        orders = None if own.orders or not machine else machines.bearing_of(machine)
        taken.append(stating(own, provenance.MACHINE, orders=orders))
    return taken


def _labels(
    new: Sequence[Recording], earlier: Mapping[Recording, Recording], *, by_folders: bool
) -> list[str | None]:
    """Labels for new recordings. A class keeps its name, whatever later folders would call it."""
    known = _names_of_classes(earlier)
    labels = [known.get(each.label or "") or each.label for each in new]
    if not by_folders:
        return labels
    from_folders = {fresh: kept for fresh, kept in earlier.items() if _has_folder_label(kept)}
    classes = {kept.label or "" for kept in from_folders.values()}
    # With the new files, another level of the folders may have become the label.
    same_level = all(fresh.label == kept.label for fresh, kept in from_folders.items())
    undecided = {
        place: each.name
        for place, each in enumerate(new)
        if each.label not in known and (not each.label or _has_folder_label(each))
    }
    for place, label in zip(undecided, later_labels([*undecided.values()], classes), strict=True):
        if not same_level or (label and (label in classes or not labels[place])):
            labels[place] = label or None
    return labels


def _names_of_classes(earlier: Mapping[Recording, Recording]) -> dict[str, str | None]:
    """From each label as it is read today to the project's name for that class, if it has one."""
    called = defaultdict(set)
    for fresh, kept in earlier.items():
        if fresh.label and source_of(fresh, "label") == source_of(kept, "label"):
            called[fresh.label].add(kept.label)
    return {label: names.pop() for label, names in called.items() if len(names) == 1}


def _has_folder_label(recording: Recording) -> bool:
    return source_of(recording, "label") == provenance.FOLDER


class _Machines:
    """Finds a new recording's machine: that of the earlier ones in its folder or series."""

    def __init__(self, earlier: Mapping[Recording, Recording]) -> None:
        # From each machine as the names give it today to the project's own for it, and back.
        self._kept_as: dict[str, set[str]] = defaultdict(set)
        self._read_as: dict[str, set[str]] = defaultdict(set)
        self._bearings: dict[str | None, set[FaultOrders | None]] = defaultdict(set)
        for fresh, kept in earlier.items():
            if fresh.machine and kept.machine:
                self._kept_as[fresh.machine].add(kept.machine)
                if source_of(kept, "machine") in INFERRED:
                    self._read_as[kept.machine].add(fresh.machine)
            self._bearings[kept.machine].add(kept.orders)
        self._endings = set(map(_ending, self._kept_as))

    def of(self, recording: Recording) -> str | None:
        if not (read := recording.machine):
            return None
        inferred = source_of(recording, "machine") in INFERRED
        if not (peers := self._kept_as.get(read)):
            # `june/fan` may be `site/fan`, or another fan.
            return None if inferred and _ending(read) in self._endings else read
        if len(peers) > 1:
            return read if read in peers or not inferred else None
        [machine] = peers
        # What was taken for one series has turned out to be several.
        return read if inferred and len(self._read_as[machine]) > 1 else machine

    def bearing_of(self, machine: str) -> FaultOrders | None:
        stated = self._bearings.get(machine, set())
        return next(iter(stated)) if len(stated) == 1 else None


def _ending(machine: str) -> str:
    return machine.rpartition("/")[2].casefold()
