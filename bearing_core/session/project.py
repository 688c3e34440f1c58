"""One open project: its recordings, their tuning, and one Undo for both."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.apply.metadata_defaults import Defaults
from bearing_core.analysis.pipeline import Data
from bearing_core.analysis.saved import OpenedPipeline
from bearing_core.errors import DataError, SettingError
from bearing_core.jobs.cache import DiskCache
from bearing_core.projects.edits import AS_READ, Edits
from bearing_core.projects.folder_watch import FolderWatch
from bearing_core.projects.machine_edits import with_machine_changed, with_machine_renamed
from bearing_core.projects.machine_records import Machine
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.records import Kind
from bearing_core.projects.row_labels import with_marks_carried
from bearing_core.projects.settings_transfer import carried, still_valid
from bearing_core.projects.store import ProjectStore
from bearing_core.projects.stored_files import FileStore, StoredFile
from bearing_core.recordings import Recording
from bearing_core.session.access import Withheld
from bearing_core.session.history import History
from bearing_core.session.plugin_results import PluginResult, latest_result
from bearing_core.session.preferences import Preferences
from bearing_core.session.revisions import Revisions
from bearing_core.session.rig import rig_files
from bearing_core.session.task_progress import TaskProgress
from bearing_core.session.tuning import TuningSession
from bearing_core.words import counted, printable

# Roles of sets: what is analysed, and the user's files where that is the rig or a saved analysis.
MAIN, SIGNALS = "main", "signals"
# The role of files that the fit leaves out. They are part of the user's own set.
NEW = "new"
_NUMBERS = {"fs": "sampling rate", "rpm": "speed"}
_NO_FILES = RecordingSet()
T = TypeVar("T")


class Results(Protocol):
    """Where a user's results are kept, and which of them are withheld."""

    @property
    def withheld(self) -> Withheld: ...

    @property
    def store(self) -> ProjectStore: ...

    def pipeline_for(self, data: Data) -> Pipeline: ...

    def cache(self, kind: type[T]) -> DiskCache[T]: ...


class Project:
    """An open project: its files, their tuning, and their Undo.

    `sets` has the files by role, and `arriving` the uploads that have not been read yet.
    `preferences` are saved with it, and `kept` is what pages remember in memory only. An opened
    analysis has its `analysis_file`. `command` identifies the command line's reading options.
    """

    def __init__(
        self,
        id: str,
        title: str,
        kind: Kind,
        sets: Mapping[str, RecordingSet],
        revisions: Revisions,
        results: Results,
        pipeline: Pipeline | None = None,
    ) -> None:
        self.id, self.title, self.kind, self.sets = id, title, kind, sets
        self.arriving: Mapping[str, list[StoredFile]] = {}
        self.analysis_file: StoredFile | None = None
        self.plugin_result: PluginResult | None = None
        self.command = ""
        self.may_be_empty = True
        self.watch = FolderWatch()
        self.history = History(revisions)
        self.preferences = Preferences(revisions)
        self.progress = TaskProgress(on_change=revisions.on_change)
        self.kept: dict[str, Any] = {}
        pipeline = pipeline or results.pipeline_for(self.files.data or [])
        self.tuning = TuningSession(pipeline, history=self.history)
        self._revisions, self._results = revisions, results
        self._lock = threading.RLock()

    @property
    def files(self) -> RecordingSet:
        return self.files_in(MAIN)

    def files_in(self, role: str) -> RecordingSet:
        return self.own_files.held_out_part if role == NEW else self.sets.get(role, _NO_FILES)

    @property
    def own_role(self) -> str:
        """The role of the set that has the user's files, and the records of the machines."""
        return MAIN if self.kind == "files" else SIGNALS

    @property
    def own_files(self) -> RecordingSet:
        return self.files_in(self.own_role)

    @property
    def signals_role(self) -> str:
        """The role of the set that holds the signals of what is analysed."""
        return SIGNALS if self.kind == "analysis" else MAIN

    @property
    def recordings(self) -> dict[str, Recording]:
        """The signals behind what is analysed, by name. An opened analysis may lack some."""
        if isinstance(pipeline := self.tuning.pipeline, OpenedPipeline):
            return pipeline.recognise(rig_files().recordings + self.files_in(SIGNALS).recordings)
        data = pipeline.data
        return {each.name: each for each in data} if isinstance(data, list) else {}

    @property
    def new_recordings(self) -> list[Recording]:
        """The held-out recordings. They inherit a bearing, as in `diagnose --model`."""
        if not (own := self.own_files.new_recordings):
            return own
        # Results are kept by the identity of recordings, so the same ones are returned.
        inputs = own, self._defaults()
        if (last := self.kept.get("new recordings")) is None or last[0] != inputs:
            last = self.kept["new recordings"] = inputs, inputs[1].given_to(own)
        return last[1]

    def _defaults(self) -> Defaults:
        if self.tuning.settings.purpose == "faults":
            return Defaults()
        given, pipeline = Defaults.of(self.recordings.values()), self.tuning.pipeline
        if isinstance(pipeline, OpenedPipeline) and not given.orders:
            return replace(given, orders=Defaults.saved_in(pipeline.analysis.space.table).orders)
        return given

    @property
    def all_recordings(self) -> list[Recording]:
        return [*self.recordings.values(), *self.new_recordings]

    @property
    def readings(self) -> dict[str, Recording]:
        """The user's own recordings by name, with the held-out ones that are not copies."""
        own = {} if self.kind == "rig" else dict(self.recordings)
        known = {each.digest for each in own.values()}
        for each in self.new_recordings:
            if each.digest not in known:
                own.setdefault(each.name, each)
        return own

    @property
    def saved_names(self) -> set[str]:
        """The names of an opened analysis's recordings, whether or not their signals are here."""
        pipeline = self.tuning.pipeline
        opened = isinstance(pipeline, OpenedPipeline) and pipeline.analysis.space.table.origins
        return set(opened or ())

    @property
    def withheld(self) -> Withheld:
        return self._results.withheld

    @property
    def stored_files(self) -> FileStore:
        return self._results.store.files

    def cache(self, kind: type[T]) -> DiskCache[T]:
        """The user's own disk cache, for results that should outlast the server."""
        return self._results.cache(kind)

    def update(
        self, change: Callable[[RecordingSet], RecordingSet], about: str, role: str = MAIN
    ) -> None:
        """Change a set, keeping the tuning that still applies. If that fails, nothing changes.

        `about` completes the words “Undo …”. A change that the user did not make has none, and
        leaves every tuned value as it is.
        """
        role = self.own_role if role == NEW else role
        with self._lock:
            old, tuning = self.files_in(role), self.tuning
            if not self._revisions.may_change() or (new := change(old)) is old:
                return
            settings, pinned, names = tuning.settings, tuning.pinned_settings, tuning.window_names
            if role == MAIN and (data := new.data):
                before = tuning.pipeline.data
                settings = carried(settings, before, data) if about else settings
                settings, names = with_marks_carried(settings, names, before, data)
                pinned = pinned and still_valid(pinned, before, data)
            elif role == MAIN and not self.may_be_empty:
                raise DataError(f"{self.title} needs a recording. Leave at least one in it.")
            elif role == MAIN:
                settings, pinned = Settings(), None
            if about:
                step = tuning.step(about)
                self.history.add(replace(step, sets={role: old}, pinned=tuning.pinned_settings))
            tuning.window_names = names
            self._put({role: new}, settings, pinned)

    def edit_metadata(self, changes: Edits, role: str | None = None) -> None:
        """Set the `label`, `fs`, `rpm`, `orders` or the like of recordings, by name.

        None clears a value, and `AS_READ` brings back the file's own. The names are those of
        `recordings`, or those of the set with this `role`.
        """
        files = self.files_in(role or self.signals_role)
        if self.kind == "analysis" and role in (None, SIGNALS):
            uploaded_as = {each.digest: each.name for each in files.recordings}
            names = {n: uploaded_as.get(each.digest, n) for n, each in self.recordings.items()}
            changes = {names.get(name, name): values for name, values in changes.items()}
        checked = _spelled_as_known(_checked(changes), files)
        count = counted(len(changes), "recording")
        new = {each.name for each in self.new_recordings}
        role = role or (NEW if changes and changes.keys() <= new else self.signals_role)
        self.update(lambda old: old.editing(checked), f"editing {count}", role)

    def rename_machine(self, name: str, to: str) -> None:
        """Rename a machine. Giving it another's name merges the two."""
        if not (to := printable(to).strip()):
            raise SettingError("A machine needs a name.")
        if to != name:
            about = f"merging {name}" if to in self.own_files.machine_ids else f"renaming {name}"
            self.update(lambda files: with_machine_renamed(files, name, to), about, self.own_role)

    def change_machine(self, name: str, about: str, **values: Any) -> None:
        """Set the `machine_class`, `repairs` or `baselines` of a machine."""
        self.update(lambda files: with_machine_changed(files, name, **values), about, self.own_role)

    def machine(self, name: str) -> Machine:
        files = self.own_files
        return files.machines[files.machine_ids.get(name, name)]

    def prefer(self, name: str, value: Any, about: str) -> None:
        """Set one of the `preferences` so that Undo takes it back."""
        with self._lock:
            before = self.preferences.get(name)
            self.preferences[name] = value
            if self.preferences.get(name) != before:
                self.history.add(replace(self.tuning.step(about), preferences={name: before}))

    def drop_plugin_result(self) -> None:
        """Compute without the plugins that are missing. With them, the result comes back."""
        with self._lock:
            if self._revisions.may_change():
                self.plugin_result = None
                self._restart_tuning()

    def keep_plugin_result(self) -> None:
        """Store the result on show, if a plugin made it."""
        tuning, last = self.tuning, self.plugin_result
        latest = latest_result(tuning, last, self.stored_files)
        if tuning is self.tuning and last is self.plugin_result:
            self.plugin_result = latest

    def undo(self) -> None:
        with self._lock:
            if not self.history or not self._revisions.may_change():
                return
            step = self.history.pop()
            for name, value in step.preferences.items():
                if value is None:
                    del self.preferences[name]
                else:
                    self.preferences[name] = value
            self.tuning.window_names = step.window_names
            self._put(step.sets, step.settings, self.tuning.pinned_settings or step.pinned)

    def renew(self, pipeline: Pipeline) -> None:
        """Forget every result, and keep all that the user has done."""
        with self._lock:
            shown = self.tuning.last_settled
            self.kept.clear()
            self._restart_tuning(pipeline)
            if shown:
                self.tuning.keep_colours_of(shown)

    def _restart_tuning(self, pipeline: Pipeline | None = None) -> None:
        old = self.tuning
        self._start_tuning(self.sets, old.settings, old.pinned_settings, pipeline)
        self.tuning.last_tuned = old.last_tuned

    def _put(
        self, sets: Mapping[str, RecordingSet], settings: Settings, pinned: Settings | None
    ) -> None:
        old = self.tuning
        if MAIN in sets and not is_same_data(sets[MAIN].data or [], old.pipeline.data):
            self._start_tuning({**self.sets, **sets}, settings, pinned)
        else:
            self.sets = {**self.sets, **sets}
            old.change(settings, undoable=False)
            self._revisions.advance()

    def _start_tuning(
        self,
        sets: Mapping[str, RecordingSet],
        settings: Settings,
        pinned: Settings | None,
        pipeline: Pipeline | None = None,
    ) -> None:
        old, pipeline = self.tuning, pipeline or self._results.pipeline_for(sets[MAIN].data or [])
        pipeline = self.plugin_result.serving(pipeline) if self.plugin_result else pipeline
        tuning = TuningSession(pipeline, settings, self.history)
        tuning.window_names, tuning.pinned_settings = old.window_names, pinned
        self.sets, self.tuning = sets, tuning
        old.retire()
        tuning.revision = self._revisions.advance()


def is_same_data(data: Data, other: Data) -> bool:
    return data is other or (isinstance(data, list) and data == other)


def _checked(changes: Edits) -> dict[str, dict[str, Any]]:
    def checked(name: str, key: str, value: Any) -> Any:
        if isinstance(value, str):
            return printable(value).strip() or None
        if value in (None, AS_READ) or key not in _NUMBERS:
            return value
        if not (0 < value < math.inf or (key, value) == ("rpm", 0)):
            raise SettingError(f"The {_NUMBERS[key]} of {name} must be above 0, not {value:g}.")
        return float(value)

    return {
        name: {key: checked(name, key, value) for key, value in values.items()}
        for name, values in changes.items()
    }


def _spelled_as_known(changes: dict[str, dict[str, Any]], files: RecordingSet) -> Edits:
    """The changes with each typed label in the capitals that its class already has."""
    typed = {
        name: values for name, values in changes.items() if isinstance(values.get("label"), str)
    }
    others = [each.label for each in files.all_recordings if each.label and each.name not in typed]
    spellings: dict[str, str] = {}
    for label in [*others, *(values["label"] for values in typed.values())]:
        spellings.setdefault(label.casefold(), label)
    for values in typed.values():
        values["label"] = spellings[values["label"].casefold()]
    return changes
