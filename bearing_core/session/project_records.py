"""From an open project to its record on disk, and back."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, cast

import msgspec

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.lens_file.archive import MOST_BYTES
from bearing_core.analysis.lens_file.contents import restored_window_names, saved_window_names
from bearing_core.analysis.pipeline import Data
from bearing_core.analysis.saved import OpenedPipeline, from_bytes
from bearing_core.features.extract import Measured
from bearing_core.jobs.cache import DiskCache
from bearing_core.progress import Report
from bearing_core.projects.format_1 import migration
from bearing_core.projects.format_1.encodings import with_encodings_kept
from bearing_core.projects.format_1.table_roles import with_roles_kept, with_rows_renumbered
from bearing_core.projects.given_files import Given
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.projects.records import (
    FileRecord,
    FilesRecord,
    ProjectRecord,
    SetRecord,
    TuningRecord,
)
from bearing_core.projects.set_records import (
    file_record,
    path_from,
    path_text,
    set_record,
    sources_of,
    unread_set,
)
from bearing_core.projects.store import ProjectStore
from bearing_core.projects.stored_files import StoredFile
from bearing_core.recordings.sources import blamed_on
from bearing_core.session.access import Access, Withheld
from bearing_core.session.plugin_results import PluginResult
from bearing_core.session.preferences import Preferences
from bearing_core.session.project import MAIN, NEW, Project, is_same_data
from bearing_core.session.revisions import Revisions
from bearing_core.session.rig import rig_files, rig_pipeline, simulated_plant
from bearing_core.session.task_progress import TaskProgress
from bearing_core.session.tuning import TuningSession

T = TypeVar("T")


def record_of(project: Project) -> ProjectRecord:
    tuning = project.tuning
    files = FilesRecord(
        sets={role: set_record(files) for role, files in project.sets.items()},
        arriving={role: list(map(file_record, new)) for role, new in project.arriving.items()},
        analysis=file_record(project.analysis_file) if project.analysis_file else None,
        command=project.command,
        folders=list(map(path_text, project.watch.folders)),
        result=project.plugin_result.record if project.plugin_result else None,
    )
    tuned = TuningRecord(
        settings=msgspec.to_builtins(tuning.settings),
        names={key: [*spans] for key, spans in saved_window_names(tuning.window_names).items()},
        pinned=msgspec.to_builtins(tuning.pinned_settings),
        last_tuned=msgspec.to_builtins(list(tuning.last_tuned.values())),
        preferences=project.preferences.plain(),
        progress=project.progress.plain(),
    )
    return ProjectRecord(project.title, project.kind, files, tuned)


@dataclass
class Opener:
    """Opens one user's projects."""

    store: ProjectStore
    access: Access
    revisions: Revisions

    @property
    def withheld(self) -> Withheld:
        return self.access.withheld

    def open(self, id: str, record: ProjectRecord, report: Report) -> Project:
        given, saved = self.access.given_as(id), record.files
        sets = {role: self._read(each, report) for role, each in saved.sets.items() if role != MAIN}
        opened, main = None, saved.sets.get(MAIN)
        analysis_file = self._stored([saved.analysis])[0] if saved.analysis else None
        if analysis_file:
            opened = self._opened(analysis_file)
            sets[MAIN] = RecordingSet.of(opened.data)
        elif record.kind == "rig":
            self.withheld.require_truth()
            sets[MAIN] = _edited(rig_files(), self._unread(main)) if main else rig_files()
        elif given:
            sets[MAIN] = self._given(given, main, saved.command, report)
        elif main:
            sets[MAIN] = self._read(main, report)
        project = Project(id, record.title, record.kind, sets, self.revisions, self, opened)
        project.analysis_file = analysis_file
        project.may_be_empty = id != self.access.fallback_project
        project.command = given.command if given else saved.command
        project.arriving = {role: self._stored(files) for role, files in saved.arriving.items()}
        if self.access.owner:
            project.watch.folders = given.folders if given else list(map(path_from, saved.folders))
        project.progress = TaskProgress(record.tuning.progress, self.revisions.on_change)
        if migration.is_format_1(record):
            self._upgrade(project, record.tuning, report)
        else:
            self._tune(project, record.tuning)
        if saved.result:
            most = min(self.access.memory_bytes, MOST_BYTES)
            project.plugin_result = PluginResult.opened(saved.result, self.store.files, most)
            project.tuning.pipeline = project.plugin_result.serving(project.tuning.pipeline)
        return project

    def _upgrade(self, project: Project, tuned: TuningRecord, report: Report) -> None:
        """Bring a project of format 1 up to date, and give it its tuning."""
        sets, own, role = dict(project.sets), project.own_files, project.own_role
        is_rig, preferences = project.kind == "rig", dict(tuned.preferences)
        if (new := sets.pop(NEW, None)) and new.files:
            both = migration.with_held_out(own, new, project.saved_names)
            analysed = [] if is_rig else list(project.recordings.values())
            own = migration.continuing(both.read(partial(report, "Reading files")), analysed)
        own = with_roles_kept(own) if project.kind == "files" else own
        project.sets = {**sets, role: migration.with_edits_sorted(own)}
        if upkeep := preferences.pop(migration.TREND, None):
            readings = [*project.readings.values(), *(simulated_plant() if is_rig else ())]
            project.sets = {
                **sets,
                role: migration.with_upkeep(project.own_files, readings, upkeep),
            }
        if project.kind == "files":
            pipeline = self.pipeline_for(project.files.data or [])
            project.tuning = TuningSession(pipeline, history=project.history)
        self._tune(project, msgspec.structs.replace(tuned, preferences=preferences))
        tuning = project.tuning
        tuning.settings = migration.with_count_kept(tuning.settings, tuning.last_tuned)
        tuning.window_names = with_rows_renumbered(tuning.window_names, own.tables_in_use)

    def pipeline_for(self, data: Data) -> Pipeline:
        """A pipeline for the data: the one that all users share, if nobody has changed the data."""
        suggests = not self.withheld.suggestions
        for shared in (rig_pipeline(), *self.access.pipelines):
            if is_same_data(data, shared.data) and shared.suggests == suggests:
                return shared
        return Pipeline(data, self.cache(Measured), suggests=suggests)

    def renew(self, project: Project) -> None:
        """Give a project a new pipeline, after a change of what is withheld."""
        saved = project.analysis_file
        project.renew(self._opened(saved) if saved else self.pipeline_for(project.files.data or []))

    def cache(self, kind: type[T]) -> DiskCache[T]:
        return self.store.cache(kind)

    def _tune(self, project: Project, record: TuningRecord) -> None:
        tuning, settings = project.tuning, partial(msgspec.convert, type=Settings)
        project.preferences = Preferences(self.revisions, record.preferences)
        if isinstance(tuning.pipeline, OpenedPipeline) and not record.settings:
            analysis = tuning.pipeline.analysis
            tuning.settings, tuning.window_names = analysis.settings, analysis.window_names
            return
        tuning.settings = settings(record.settings)
        tuning.pinned_settings = settings(record.pinned) if record.pinned else None
        tuning.last_tuned = {each.algorithm: each for each in map(settings, record.last_tuned)}
        tuning.window_names = restored_window_names(record.names)

    def _given(
        self, given: Given, saved: SetRecord | None, command: str, report: Report
    ) -> RecordingSet:
        if saved is None:
            return given.files
        files = given.with_changes(self._unread(saved), command)
        as_read = set_record(files), set_record(given.files)
        if len({repr((each.files, each.options, each.fills)) for each in as_read}) == 1:
            return files.with_loaded(given.files.loaded)
        return files.read(partial(report, "Reading files"))

    def _opened(self, file: StoredFile) -> OpenedPipeline:
        with blamed_on(file.name), file.open() as stream:
            content = stream.read()
        most = min(self.access.memory_bytes, MOST_BYTES)
        analysis = from_bytes(content, file.name, most)
        return OpenedPipeline(analysis, suggests=not self.withheld.suggestions)

    def _unread(self, record: SetRecord) -> RecordingSet:
        files = unread_set(record, self.store.files, self.access.may_read)
        files = files.within(self.access.memory_bytes)
        return files if record.basis else with_encodings_kept(files)

    def _read(self, record: SetRecord, report: Report) -> RecordingSet:
        return self._unread(record).read(partial(report, "Reading files"))

    def _stored(self, files: list[FileRecord]) -> list[StoredFile]:
        return cast("list[StoredFile]", sources_of(files, self.store.files, lambda _: False))


def _edited(read: RecordingSet, saved: RecordingSet) -> RecordingSet:
    """A set that has been read already, with the saved edits."""
    return replace(
        read,
        edits=saved.edits,
        removed=saved.removed,
        prefers_tables=saved.prefers_tables,
    )
