"""One user's projects on disk. Nothing is made there until there is something to keep.

- `projects.db` is SQLite. Its `user_version` is the last of the `migrations` that it has had.
- `files/` has the uploads as they came, and the report's figures, named by SHA-256.
- `names/` has each one's name, and a `.released` mark on those that may go once nothing needs them.
- `backups/` has `last-good.db`, which every save writes; `before-version-N.db`, from before each
  migration; and `damaged-…db` and `newer-…db`, which were set aside. Any but a damaged one can
  take the place of `projects.db`, and loses a project that the user deletes.
- `results/` has computed features and maps, which can be deleted.
"""

import shutil
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from bearing_core.jobs.cache import DiskCache, trim
from bearing_core.projects import project_tables as tables
from bearing_core.projects.database import BACKUPS, rows, transaction
from bearing_core.projects.home import (
    DamagedDatabaseError,
    DiskFullError,
    StorageError,
    make_private,
)
from bearing_core.projects.records import FileRecord, Kind, ProjectRecord
from bearing_core.projects.repair import UNSYNCED, repair
from bearing_core.projects.report_figures import is_figure, stored_files_of
from bearing_core.projects.stored_files import FileStore

T = TypeVar("T")
TRIM_SECONDS = 10


class DamagedProjectError(StorageError):
    def __init__(self) -> None:
        super().__init__(
            "The project's record is damaged, and there is no good copy of it. It was left as it "
            "is. Delete it under Projects, once you have recovered any uploads that it had."
        )


@dataclass(frozen=True)
class Summary:
    """A project's line in the list of projects. `n_bytes` is its size in the data folder."""

    id: str
    title: str
    kind: Kind
    changed_at: float = 0.0
    n_bytes: int = 0


class ResultCache(DiskCache[T]):
    """Results of one kind, so that a project opens without computing them again."""

    def __init__(self, folder: Path, kind: type[T], most_bytes: int) -> None:
        super().__init__(folder, kind)
        self._most_bytes, self._trimmed = most_bytes, 0.0

    def __setitem__(self, key: str, value: T, /) -> None:
        if (now := time.time()) - self._trimmed > TRIM_SECONDS:
            self._trimmed = now
            trim(self.folder, self._most_bytes, used_before=now)
        with suppress(OSError):  # It costs only time.
            make_private(self.folder)
            super().__setitem__(key, value)


class ProjectStore:
    """One user's database, uploads and results. `notices` say what was found damaged."""

    def __init__(self, folder: Path, result_bytes: int = 2 * 10**9) -> None:
        self.folder = folder
        self.files = FileStore(folder / "files")
        self.notices: list[str] = []
        self._results, self._result_bytes = folder / "results", result_bytes
        self._database, self._copy = folder / "projects.db", folder / BACKUPS / "last-good.db"
        self._damaged: set[str] = set()
        self._lost: set[str] = set()
        self._writing = threading.RLock()

    def start(self) -> None:
        """Mend what can be mended, find the uploads that no project has, and clear up."""
        self._repair()
        self.files.delete_unfinished()
        self._lost = self.files.checksums - self.files.released - self._of_sound_projects()
        self.drop_unused_files()

    def cache(self, kind: type[T]) -> DiskCache[T]:
        return ResultCache(self._results, kind, self._result_bytes)

    def check_version(self) -> None:
        """Raise if a newer release saved the projects, or the folder cannot be read."""
        with suppress(DamagedDatabaseError):
            list(rows(self._database, "SELECT 1"))

    def state(self) -> dict[str, Any]:
        return self._mending(lambda: tables.state_in(self._database))

    def summaries(self) -> list[Summary]:
        """The saved projects, the last changed first."""
        found = self._rows(
            "SELECT id, CAST(title AS TEXT), kind, CAST(changed_at AS REAL), "
            "length(CAST(files AS BLOB)) + length(CAST(tuning AS BLOB)) + "
            "(SELECT total(size) FROM stored_files WHERE project = id) "
            "FROM projects ORDER BY changed_at DESC"
        )
        # Whatever damage has made of a time, it is one that a calendar has.
        return [
            Summary(id, title, kind, min(max(at or 0, 1), time.time()), int(size))
            for id, title, kind, at, size in found
        ]

    def load(self, id: str) -> ProjectRecord | None:
        saved = self._mending(lambda: dict(tables.projects_in(self._database, id))).get(id)
        if saved and not saved.record:
            return self.restore(id)
        return saved.record if saved else None

    def restore(self, id: str, unusable: ProjectRecord | None = None) -> ProjectRecord:
        """The last good copy of a damaged project. If there is none, its uploads are lost ones."""
        copy = None
        with suppress(StorageError):
            copy = dict(tables.projects_in(self._copy, id)).get(id)
        if copy and copy.record and copy.record != unusable:
            self.notices.append(f"{copy.record.title} was damaged. Its last good copy is used.")
            with suppress(StorageError):
                self.save({id: copy.record}, {})
            return copy.record
        self._damaged.add(id)
        self._lost |= {checksum for project, checksum in self._uses() if project == id}
        raise DamagedProjectError

    def save(self, projects: Mapping[str, ProjectRecord], state: Mapping[str, Any]) -> None:
        now = time.time()

        def write() -> None:
            with transaction(self._database, backed_up=True) as database:
                for id, record in projects.items():
                    before = tables.checksums_of(database, id)
                    files = {str(file.checksum): file for file in stored_files_of(record)}
                    self.files.keep(files[each] for each in files.keys() - before)
                    self.files.release(before - files.keys())
                    tables.write_project(database, id, record, now)
                tables.write_state(database, state)

        with self._writing:
            self._mending(write)
            self._damaged -= projects.keys()
            with suppress(StorageError), transaction(self._copy, UNSYNCED) as copy:
                for id, record in projects.items():
                    tables.write_project(copy, id, record, now)
                tables.write_state(copy, state)

    def delete(self, id: str, in_memory: Collection[str] = ()) -> None:
        """Delete a project, its row in each backup, and all cached results, which reveal much.

        Uploads that are `in_memory` for other projects stay.
        """
        shutil.rmtree(self._results, ignore_errors=True)
        with self._writing:
            uses = self._uses()
            own = {checksum for project, checksum in uses if project == id}
            unshared = own - {checksum for project, checksum in uses if project != id}
            self.files.release(unshared)
            try:
                self._forget(id)
            except DiskFullError:  # Even deleting needs room, for a journal.
                self.files.delete(unshared - {*in_memory})
                self._forget(id, "journal_mode = MEMORY")
            self.files.delete(unshared - {*in_memory})
            self._damaged.discard(id)

    @property
    def needed_bytes(self) -> int:
        """The size of the uploads that saved projects hold, or that wait to be recovered."""
        unused = self.files.released - {checksum for _, checksum in self._uses()}
        return self.files.size_of(self.files.checksums - unused)

    def drop_unused_files(self, in_memory: Collection[str] = ()) -> None:
        """Delete released files that no saved project needs, but for those `in_memory`."""
        with self._writing:
            needed = {checksum for _, checksum in self._uses()}
            self.files.delete(self.files.released - needed - {*in_memory})

    def lost_uploads(self) -> list[FileRecord]:
        """The uploads that nobody removed, and that no readable project has."""
        if self._lost:
            self._lost = self._lost & self.files.checksums - self._of_sound_projects()
        return [each for each in self.files.records_of(self._lost) if not is_figure(each)]

    def delete_lost_uploads(self) -> None:
        with self._writing:
            self.files.delete(self._lost - self._of_sound_projects())

    def _repair(self) -> None:
        with self._writing:
            repaired = repair(self._database, self._copy)
            self.notices += repaired.notices
            self._damaged = {id for id, each in repaired.projects.items() if not each.record}
            for each in repaired.projects.values():
                self.files.keep(stored_files_of(each.record) if each.record else ())

    def _forget(self, id: str, pragma: str = "") -> None:
        """Delete a project's rows: the last good copy's first, or a restart would restore it."""
        with suppress(DamagedDatabaseError):
            tables.delete_project(self._copy, id, pragma)
        tables.delete_project(self._database, id, pragma)
        for path in {*self._copy.parent.glob("*.db")} - {self._copy}:
            if not path.name.startswith("damaged"):
                with suppress(StorageError):
                    tables.delete_project(path, id, pragma)

    def _uses(self) -> list[tuple[str, str]]:
        return self._rows(
            "SELECT project, checksum FROM stored_files JOIN projects ON project = id"
        )

    def _of_sound_projects(self) -> set[str]:
        return {checksum for project, checksum in self._uses() if project not in self._damaged}

    def _rows(self, query: str) -> list[Any]:
        return self._mending(lambda: list(rows(self._database, query)))

    def _mending(self, work: Callable[[], T]) -> T:
        """Do some work on the database. If it proves damaged, repair it and try once more."""
        try:
            return work()
        except DamagedDatabaseError:
            self._repair()
            return work()
