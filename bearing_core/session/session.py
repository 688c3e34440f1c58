"""One user's projects: the list of them, the one in use, and keeping them on disk."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

import msgspec

from bearing_core.analysis import Settings
from bearing_core.errors import BearingLensError, DataError, SettingError
from bearing_core.jobs.cache import MemoryCache
from bearing_core.progress import Report, silent
from bearing_core.projects.records import FilesRecord, ProjectRecord, TuningRecord
from bearing_core.projects.report_figures import figure_files, stored_files_of, with_images_stored
from bearing_core.projects.store import DamagedProjectError, ProjectStore, Summary
from bearing_core.session.access import Access
from bearing_core.session.autosave import Autosave
from bearing_core.session.preferences import Preferences
from bearing_core.session.project import MAIN, Project
from bearing_core.session.project_records import Opener, record_of
from bearing_core.session.revisions import Revisions, Tab, acting
from bearing_core.session.rig import RIG, RIG_TITLE
from bearing_core.session.tuning import Abandoned
from bearing_core.session.view import View
from bearing_core.words import printable

NEW_TITLE = "Your recordings"
LONGEST_TITLE = 80
# Besides the rig and the given files: the project in use and the last, so going back is instant.
MOST_OPEN = 2
Work = Callable[[Report], None]


class Session:
    """One user's projects, shared by all their tabs. Memory is only a cache of the `store`.

    `selected` is the project that was chosen, and `project` the one that pages analyse: the rig, or
    a blind lab's recordings, for as long as the chosen one has none. `pending` is slow work that a
    click must not lose, and `notices` what the user has not been told yet.
    """

    def __init__(
        self,
        store: ProjectStore,
        access: Access | None = None,
        find_tab: Callable[[], Tab | None] = lambda: None,
    ) -> None:
        self.store, access = store, access or Access()
        self._fallback = fallback = access.fallback_project
        store.start()
        state = store.state()
        self.autosave = Autosave(self._write)
        self.revisions = Revisions(state.get("revision", 0), find_tab, self.autosave.soon)
        self.preferences = Preferences(self.revisions, state.get("preferences"))
        self.opener = Opener(store, access, self.revisions)
        self.pending: deque[Work] = deque()
        self.notices = store.notices
        self.lock = threading.RLock()
        self._open: dict[str, Project] = {}
        self._saved: dict[str, ProjectRecord] = {}
        self._on_show = MemoryCache[View](20)
        try:
            self.selected = self._opened(fallback, silent)
        except DamagedProjectError:
            blank = self._blank(fallback)
            self.notices.append(
                f"The saved settings of {blank.title} were damaged. It starts afresh."
            )
            self.selected = self._open_record(fallback, blank, silent)
        first, given = state.get("selected", fallback), self.access.given
        if given and (self.access.owner or state.get("given") != given.id):
            first = given.id
        self._chosen = first
        if first != fallback:
            self.pending.append(partial(self.select, first))

    @property
    def access(self) -> Access:
        return self.opener.access

    def change_access(self, access: Access) -> None:
        """Change what is withheld or on offer. Every tab is then behind."""
        with self.lock:
            before, self.opener.access = self.access, access
            if access.withheld != before.withheld:
                for project in self.open_projects:
                    self.opener.renew(project)
                self.show(self.selected)

    @property
    def project(self) -> Project:
        selected = self.selected
        return selected if selected.files.data is not None else self._open[self._fallback]

    @property
    def lab(self) -> Project:
        """The project that everybody starts from. It keeps the `progress`, whatever is on show."""
        if project := self._open.get(self.access.first_project):
            return project
        with self.lock:
            return self._opened(self.access.first_project, silent)

    @property
    def to_undo(self) -> Project:
        """The project that Undo acts on: the selected one, even while the rig stands in for it."""
        return self.selected if self.selected.history else self.project

    @property
    def open_projects(self) -> list[Project]:
        return list(self._open.values())

    @property
    def n_bytes(self) -> int:
        """A bound on the memory that the user's own uploads take while they are analysed."""
        return sum(files.n_bytes for each in self.open_projects for files in each.sets.values())

    @property
    def has_saved_work(self) -> bool:
        """Whether the user has anything on disk. A visitor who has only looked has not."""
        self.autosave.flush()
        return self.store.folder.exists()

    def holder(self, role: str = MAIN) -> Project:
        """The project with the files of this role. The selected one may have no recordings yet."""
        return self.selected if role == MAIN else self.project

    def summaries(self) -> list[Summary]:
        """The user's projects: the last changed first, and the rig last."""
        self.autosave.flush()
        known = {each.id: each for each in self.store.summaries()}
        if given := self.access.given:
            known.setdefault(given.id, Summary(given.id, given.title, "files"))
        for each in self.open_projects:
            summary = known.get(each.id, Summary(each.id, each.title, each.kind))
            known[each.id] = replace(summary, title=each.title)
        return sorted(known.values(), key=lambda each: each.id == RIG)

    def switch(self, id: str) -> None:
        """Queue the opening of another project, which may take a while."""
        self.pending.append(partial(self.select, id))

    def start(self, title: str = NEW_TITLE, id: str = "") -> Project:
        """Select a new, empty project."""
        return self.adopt(ProjectRecord(title, "files", FilesRecord(), TuningRecord()), silent, id)

    def adopt(self, record: ProjectRecord, report: Report, id: str = "") -> Project:
        """Select a new project with these contents, under a title that no other has."""
        taken = {each.title for each in self.summaries()}
        title = printable(record.title)[:LONGEST_TITLE]
        titles = (f"{title} ({number})" if number > 1 else title for number in count(1))
        record.title = next(each for each in titles if each not in taken)
        return self.show(self._project_of(id or secrets.token_hex(16), record, report))

    def show(self, project: Project) -> Project:
        """Select a project that is open."""
        with self.lock:
            others = {id: each for id, each in self._open.items() if id != project.id}
            self._open = {**others, project.id: project}
            left, self.selected, self._chosen = self.project, project, project.id
            revision = self.revisions.advance(for_all=True)
            # Work on the project that was left is abandoned, and every view catches up.
            left.tuning.revision = self.project.tuning.revision = revision
            own = [id for id in self._open if id not in (RIG, self.access.first_project)]
            if len(own) > MOST_OPEN and self.autosave.flush():
                self._close(own[0])
        return project

    def rename(self, title: str) -> None:
        if not (title := printable(title).strip()[:LONGEST_TITLE]):
            raise SettingError("A project needs a name.")
        if self.revisions.may_change():
            self.selected.title = title
            self.revisions.advance()

    def delete(self, id: str, *, keep_progress: bool = True) -> None:
        """Delete a project, or reset the rig. Files read in place are never deleted."""
        if not self.revisions.may_change():
            return
        with self.lock, self.autosave.paused():
            progress = None
            with suppress(BearingLensError):
                progress = self.lab.progress if id == self.access.first_project else None
            self.store.delete(id, self._files_in_memory(but=id))
            was_selected = id == self.selected.id
            if id == self._fallback:
                self._open_record(id, self._blank(id), silent)
            else:
                self._close(id)
            if keep_progress and progress and progress.plain():
                self.lab.progress = progress
            self.show(self._open[self._fallback] if was_selected else self.selected)
            self.drop_unused_files()

    def drop_unused_files(self) -> None:
        with self.lock:
            self.store.drop_unused_files(self._files_in_memory())

    def finish_pending(self, report: Report = silent) -> None:
        """Do the queued work. What Streamlit interrupts starts over on the next call.

        It was asked for by a tab that was up to date, or only adds, so no revision refuses it.
        """
        tab = self.revisions.tab
        with self.lock, acting(tab and Tab(tab.id)):
            while self.pending:
                try:
                    self.pending[0](report)
                except BearingLensError as error:
                    self.notices.append(str(error))
                except Exception:  # Streamlit's own interruptions are no `Exception`.
                    self.pending.popleft()
                    raise
                self.pending.popleft()

    def prepare(self) -> None:
        """Open the last project and compute its map, before any page asks."""
        self.finish_pending()
        tuning = self.project.tuning
        # A page will meet the same error, and say it.
        with suppress(BearingLensError, Abandoned):
            if self.project.id != RIG:
                _ = tuning.pipeline.space(tuning.settings, tuning.watched()).plane

    def note_shown(self, tab: Tab) -> None:
        """Note that the tab shows the project as it stands."""
        self._on_show[tab.id] = View.of(self.project)

    def shown_in(self, tab_id: str) -> View:
        """What a tab shows: its last view if it is behind, and otherwise the present one."""
        view = self._on_show.get(tab_id)
        behind = view and self.revisions.is_behind(Tab(tab_id, view.revision))
        return view if view and behind else View.of(self.project)

    def select(self, id: str, report: Report = silent) -> None:
        self.show(self._opened(id, report))

    def _files_in_memory(self, but: str = "") -> set[str]:
        """The checksums of the files that open projects need, or that Undo could bring back."""
        needed: set[str | None] = set()
        for project in (each for each in self.open_projects if each.id != but):
            needed.update(file.checksum for file in stored_files_of(record_of(project)))
            for step in project.history:
                for files in step.sets.values():
                    needed.update(file.checksum for file in files.uploads.values())
                needed.update(file.checksum for file in figure_files(step.preferences))
        return {*filter(None, needed)}

    def _opened(self, id: str, report: Report) -> Project:
        if id in self._open:
            return self._open[id]
        record = self.store.load(id) or self._blank(id)
        with suppress(msgspec.MsgspecError):
            return self._open_record(id, record, report)
        try:
            return self._open_record(id, self.store.restore(id, unusable=record), report)
        except msgspec.MsgspecError as error:
            raise DamagedProjectError from error

    def _blank(self, id: str) -> ProjectRecord:
        """The record of the rig or of the given files, before anything has been saved of them."""
        if id == RIG:
            return ProjectRecord(RIG_TITLE, "rig", FilesRecord(), TuningRecord())
        if given := self.access.given_as(id):
            return ProjectRecord(given.title, "files", FilesRecord(), TuningRecord())
        raise DataError("That project has been deleted.")

    def _project_of(self, id: str, record: ProjectRecord, report: Report) -> Project:
        return self.opener.open(id, with_images_stored(record, self.store.files), report)

    def _open_record(self, id: str, record: ProjectRecord, report: Report) -> Project:
        project = self._project_of(id, record, report)
        self._open = {**self._open, id: project}
        # A visitor who only looks costs no disk. The owner's given files are a project at once.
        if id == RIG or not self.access.owner:
            self._saved[id] = record_of(project)
        return project

    def _close(self, id: str) -> None:
        self._open = {other: each for other, each in self._open.items() if other != id}
        self._saved.pop(id, None)

    def _keep_plugin_results(self) -> set[str | None]:
        """Store plugins' results, and return the checksums of those that they replace.

        A visitor who only looks at a shared project stores nothing.
        """
        before, given = self._result_files(), self.access.given
        shared = {RIG, given.id} if given and not self.access.owner else {RIG}
        for each in self.open_projects:
            if each.id not in shared or each.plugin_result or each.tuning.settings != Settings():
                each.keep_plugin_result()
        return before - self._result_files()

    def _result_files(self) -> set[str | None]:
        results = (each.plugin_result for each in self.open_projects)
        return {each.record.file.checksum for each in results if each}

    def _write(self) -> None:
        replaced = self._keep_plugin_results()
        records = {each.id: record_of(each) for each in self.open_projects}
        changed = {id: record for id, record in records.items() if record != self._saved.get(id)}
        given, preferences = self.access.given, self.preferences.plain()
        first = self.access.first_project
        if changed or preferences or self._chosen != first or self.store.folder.exists():
            state = {
                "revision": self.revisions.present,
                "selected": self._chosen,
                "given": given and given.id,
                "preferences": preferences,
            }
            self.store.save(changed, state)
            self._saved.update(changed)
        if replaced:
            self.store.drop_unused_files(in_memory=self.store.files.released - replaced)
