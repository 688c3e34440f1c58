"""A set of files, how they were read, and what the user has changed about them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bearing_core.analysis.pipeline import Data
from bearing_core.bearings import FaultOrders
from bearing_core.errors import DataError, FileError
from bearing_core.features import FeatureTable
from bearing_core.progress import Progress
from bearing_core.projects.edits import AS_READ, Edits, edited, machine_id, members_of, shown
from bearing_core.projects.machine_records import OF_THE_MACHINE, Machines
from bearing_core.projects.open_questions import still_open
from bearing_core.projects.part_names import all_origins, origins
from bearing_core.projects.stored_files import StoredFile
from bearing_core.projects.stored_metadata import (
    Changes,
    Stored,
    basis_of,
    identified,
    is_unchanged,
    settled,
    standing_edits,
)
from bearing_core.recordings import (
    LoadedFiles,
    Question,
    ReadOptions,
    ReadyTable,
    Recording,
)
from bearing_core.recordings.limits import MAX_TOTAL_VALUES
from bearing_core.recordings.loading.file_sets import read_sources
from bearing_core.recordings.metadata.provenance import OPTIONS, stating
from bearing_core.recordings.sheet import file_of
from bearing_core.recordings.sources import Source

VALUE_BYTES = 8
MISSING = "It is no longer where it was."


@dataclass(frozen=True, eq=False)
class RecordingSet:
    """Files with their recordings and edits. Immutable, so a failed change loses nothing.

    `removed` names what is left out of files that also hold something else. `fixed` is data that
    came with no files, such as a saved analysis's. `given` names the files of the command line, and
    `fills` is the metadata that it gave for them, where they state none.

    `stored` has each recording's metadata as it was taken in, and `basis` what its sources said
    then. `held_out` names the files and recordings that the fit leaves out.
    """

    files: Mapping[str, Source] = field(default_factory=dict)
    options: ReadOptions = field(default_factory=ReadOptions)
    loaded: LoadedFiles = field(default_factory=LoadedFiles)
    edits: Edits = field(default_factory=dict)
    removed: frozenset[str] = frozenset()
    prefers_tables: bool = False
    fixed: FeatureTable | None = None
    given: frozenset[str] = frozenset()
    fills: Mapping[str, Any] = field(default_factory=dict)
    stored: Mapping[str, Stored] = field(default_factory=dict)
    basis: Mapping[str, str] = field(default_factory=dict)
    machines: Machines = field(default_factory=Machines)
    held_out: frozenset[str] = frozenset()

    @classmethod
    def of(cls, data: Data) -> "RecordingSet":
        if isinstance(data, FeatureTable):
            return cls(fixed=data)
        return cls(loaded=LoadedFiles(identified(data)))

    @cached_property
    def all_recordings(self) -> list[Recording]:
        return [shown(each, self.edits, self.machines) for each in self._unedited]

    @cached_property
    def recordings(self) -> list[Recording]:
        """The recordings that take part in the fit."""
        return [each for each in self.all_recordings if not self.is_held_out(each.name)]

    @cached_property
    def new_recordings(self) -> list[Recording]:
        """The recordings that are held out of the fit."""
        return [each for each in self.all_recordings if self.is_held_out(each.name)]

    def is_held_out(self, name: str) -> bool:
        return bool(self.held_out) and not self.held_out.isdisjoint(origins(name))

    @cached_property
    def held_out_part(self) -> "RecordingSet":
        """The held-out files as a set of their own, only to show with their questions and notes."""
        part = self.without(name for name in self._names if not self.is_held_out(name))
        files = {name: file for name, file in part.files.items() if name in self.held_out_files}
        notes = [note for note in part.notes if note.startswith(tuple(files))]
        loaded = replace(part.loaded, notes=notes)
        return replace(part, files=files, loaded=loaded, held_out=frozenset())

    @cached_property
    def held_out_files(self) -> set[str]:
        return all_origins(self.held_out)

    @cached_property
    def machine_ids(self) -> dict[str, str]:
        """Each machine's id, by the name that it goes by now."""
        return {self.machines[id].name: id for id in self._members}

    @cached_property
    def _members(self) -> dict[str, list[Recording]]:
        return members_of(self._unedited, self.edits, self.machines)

    @cached_property
    def _unedited(self) -> list[Recording]:
        return [each for each in self.loaded.recordings if each.name not in self.removed]

    @property
    def _names(self) -> list[str]:
        """The names of all that the files gave: recordings, tables and refusals."""
        names = [each.name for each in self.loaded.recordings]
        names += [table.name for table in self.loaded.tables]
        return names + [error.file for error in self.loaded.skipped]

    @cached_property
    def tables(self) -> list[ReadyTable]:
        present = (table for table in self.loaded.tables if table.name not in self.removed)
        return [table for table in present if not self.is_held_out(table.name)]

    @cached_property
    def tables_in_use(self) -> list[ReadyTable]:
        """The feature tables that are analysed: those with the same columns as the newest."""
        if self.recordings and not self.prefers_tables:
            return []
        return [t for t in self.tables if t.feature_names == self.tables[-1].feature_names]

    @cached_property
    def data(self) -> Data | None:
        """What is analysed: a feature table, or recordings, or None if there is neither."""
        if self.tables_in_use:
            return FeatureTable.from_ready(self.tables_in_use)
        return self.fixed or self.recordings or None

    @property
    def skipped(self) -> list[FileError]:
        return [error for error in self.loaded.skipped if error.file not in self.removed]

    @property
    def missing(self) -> list[str]:
        """Files that were read before, and are no longer where they were."""
        return [error.file for error in self.skipped if error.cause == MISSING]

    @property
    def notes(self) -> list[str]:
        return self.loaded.notes

    @property
    def labels_files(self) -> list[str]:
        """The labels files that came outside a zip, and so can be removed again."""
        return [name for name in self.loaded.labels_files if name in self.files]

    @cached_property
    def layouts(self) -> list[Question]:
        """How the files still here were read, with any open question: one for each shape."""
        present = self.names_in_use | {error.file for error in self.skipped}
        rate_given = bool(self.fills.get("fs"))
        return still_open(self.loaded.layouts, self.all_recordings, present, rate_given=rate_given)

    @cached_property
    def names_of_files(self) -> list[str]:
        """The names of the files that gave recordings, also inside zips."""
        names = (file_of(each.name) for each in self.all_recordings if self.files)
        return list(dict.fromkeys(names))

    @cached_property
    def uploads(self) -> dict[str, StoredFile]:
        return {name: file for name, file in self.files.items() if isinstance(file, StoredFile)}

    @cached_property
    def files_in_use(self) -> list[Source]:
        """The files without the skipped ones, which may be anything that lay in the folder."""
        unused = all_origins(error.file for error in self.loaded.skipped) - self.names_in_use
        return [file for name, file in self.files.items() if name not in unused]

    @cached_property
    def names_in_use(self) -> set[str]:
        """The names of the recordings and tables, and of the files and zips that hold them."""
        recordings = all_origins(each.name for each in self.all_recordings)
        return recordings | all_origins(table.name for table in self.tables)

    @cached_property
    def n_bytes(self) -> int:
        """The memory that the uploads' samples and the tables' values take."""
        n_values = sum(
            recording.n_samples * len(recording.channels)
            for recording in self.loaded.recordings
            if not origins(recording.name).isdisjoint(self.uploads)
        )
        n_values += sum(table.values.size for table in self.loaded.tables)
        return VALUE_BYTES * n_values

    def within(self, room: int) -> "RecordingSet":
        """The set with reading limited to `room` bytes, so that no zip unpacks to more."""
        in_place = max((file.size for file in self.files.values() if file.path), default=0)
        most = min(MAX_TOTAL_VALUES, room // VALUE_BYTES + in_place)
        return replace(self, options=replace(self.options, most_values=most))

    def knowing(
        self, bearings: Mapping[str, FaultOrders], *, in_use_only: bool = False
    ) -> "RecordingSet":
        """The set with bearings that a labels file may name, or only those that are in use."""
        if in_use_only:
            in_use = {each.orders for each in self.loaded.recordings}
            bearings = {name: each for name, each in bearings.items() if each in in_use}
        return replace(self, options=replace(self.options, bearings=bearings))

    def read(
        self, progress: Progress | None = None, *, dropped: Collection[str] = ()
    ) -> "RecordingSet":
        """The set with all its files read again, since folders and labels files affect others."""
        loaded = read_sources(self.files.values(), self.options, progress, self.loaded)
        return self.with_loaded(loaded, dropped=dropped)

    def with_loaded(
        self, loaded: LoadedFiles, *, arrived: Collection[str] = (), dropped: Collection[str] = ()
    ) -> "RecordingSet":
        """The set with what was just read.

        Known recordings keep their metadata, apart from what the files that `arrived` say of them.
        """
        basis = {**self.basis, **basis_of(loaded, self.options)}
        uploaded = {name for name in loaded.labels_digests if origins(name) & {*arrived}}
        other = {source for source, said in basis.items() if said != self.basis.get(source)}
        by_folders = bool(self.stored or arrived) and not self.options.pattern
        changes, fresh = Changes(other | uploaded, dropped), loaded.recordings
        taken = settled(fresh, self.stored, changes, self.edits, by_folders=by_folders)
        before = {each.name: each for each in self.loaded.recordings}
        # Results are shared by the identity of recordings.
        recordings = [
            old if is_unchanged(old := before.get(each.name, read), each) else each
            for read, each in zip(fresh, map(self._filled, taken), strict=True)
        ]
        unread = {error.file for error in loaded.skipped}
        stored = {name: each for name, each in self.stored.items() if origins(name) & unread}
        edits = self.edits if dropped else standing_edits(self.edits, before, recordings, uploaded)
        return replace(
            self,
            loaded=replace(loaded, recordings=recordings),
            stored=stored | {each.name: Stored.of(each) for each in recordings},
            basis={source: said for source, said in basis.items() if source not in dropped},
            edits=edits,
        )._with_machines_of(self)

    def editing(self, changes: Edits) -> "RecordingSet":
        """The set with these changes of metadata, by recording."""
        if unknown := changes.keys() - {recording.name for recording in self._unedited}:
            raise DataError(
                f"{min(unknown)} is not one of the loaded recordings, so it cannot be "
                "edited. Load the recording itself on the Recordings page."
            )
        edits, machines = edited(self._unedited, self.edits, self.machines, changes)
        return replace(self, edits=edits, machines=machines)._with_machines_of(self)

    @property
    def is_edited(self) -> bool:
        known = (self.machines[id] for id in self._members)
        return bool(self.edits) or any(each.orders or each.other_frequencies for each in known)

    def without_edits(self) -> "RecordingSet":
        """The set without edits. Answers stay, as do the machines' names, classes and repairs."""
        cleared = dict.fromkeys(OF_THE_MACHINE, AS_READ)
        plain = self.editing({each.name: cleared for each in self._unedited})
        return replace(plain, edits={})._with_machines_of(plain)

    def holding_out(self, names: Iterable[str], *, held_out: bool) -> "RecordingSet":
        if held_out:
            return replace(self, held_out=self.held_out.union(names))
        chosen = set(names)
        opened = self.held_out & all_origins(chosen)
        rest = {each.name for each in self.new_recordings} - chosen
        return replace(self, held_out=self.held_out - opened | rest)

    def without(self, names: Iterable[str]) -> "RecordingSet":
        """The set without these recordings. A file or a machine goes with its last one."""
        removed = self.removed | set(names)
        needed = all_origins(name for name in self._names if name not in removed)
        emptied = {
            id for id, own in self._members.items() if all(each.name in removed for each in own)
        }
        machines = self.machines.without(emptied)
        if not needed and (self.all_recordings or self.tables):
            options = replace(self.options, answers={}, file_answers={})
            return RecordingSet(
                options=options, given=self.given, fills=self.fills, machines=machines
            )
        edits = {name: values for name, values in self.edits.items() if name not in removed}
        rest = replace(self, removed=removed, edits=edits, machines=machines)
        return rest._without_files((all_origins(removed) - needed) & self.files.keys())

    def _without_files(self, gone: set[str]) -> "RecordingSet":
        """The set with no trace of these files, and with no notes on what has been removed."""

        def stays(name: str) -> bool:
            return gone.isdisjoint(origins(name))

        unnoted = self.removed | gone
        loaded = replace(
            self.loaded,
            recordings=[each for each in self.loaded.recordings if stays(each.name)],
            tables=[each for each in self.loaded.tables if stays(each.name)],
            skipped=[error for error in self.loaded.skipped if stays(error.file)],
            notes=[note for note in self.notes if note.partition(": ")[0] not in unnoted],
        )
        shapes = {each.shape for each in self.loaded.layouts if any(map(stays, each.files))}
        answers = {shape: each for shape, each in self.options.answers.items() if shape in shapes}
        by_file = {name: each for name, each in self.options.file_answers.items() if stays(name)}
        return replace(
            self,
            options=replace(self.options, answers=answers, file_answers=by_file),
            files={name: file for name, file in self.files.items() if name not in gone},
            loaded=loaded,
            removed=frozenset(filter(stays, self.removed)),
            stored={name: each for name, each in self.stored.items() if stays(name)},
            held_out=frozenset(filter(stays, self.held_out)),
        )

    def without_part(self, *, held_out: bool) -> "RecordingSet":
        """The set without all that is held out, or all that is not, labels files included."""
        rest = self.without(name for name in self._names if self.is_held_out(name) == held_out)
        files = {
            name: file
            for name, file in rest.files.items()
            if name in rest.names_in_use or (name in self.held_out_files) != held_out
        }
        return replace(rest, files=files, held_out=frozenset() if held_out else rest.held_out)

    @property
    def labels_encodings(self) -> dict[str, str]:
        """The encodings of the labels files that are not in Unicode, and so may be garbled."""
        doubted = self.loaded.labels_encodings.items()
        return {name: each for name, each in doubted if origins(name) & self.files.keys()}

    def _filled(self, recording: Recording) -> Recording:
        """The recording with the command's options in place of metadata that it lacks."""
        if self.given.isdisjoint(origins(recording.name)):
            return recording
        unknown = {
            name: v
            for name, v in self.fills.items()
            if v and (getattr(recording, name) in (None, ()) or name == "simulated")
        }
        return stating(recording, OPTIONS, **unknown)

    def _with_machines_of(self, before: "RecordingSet") -> "RecordingSet":
        """The set with a machine's record moved, if all its recordings went to a new machine."""
        machines, now = self.machines, {each.name: each for each in self._unedited}
        for id in before._members.keys() & machines.records.keys() - self._members.keys():
            own = (now[each.name] for each in before._members[id] if each.name in now)
            went = {machine_id(each, self.edits, machines) for each in own}
            if len(went) == 1 and (to := went.pop()) and to not in before._members:
                machines = machines.moved(id, to)
        return self if machines is self.machines else replace(self, machines=machines)
