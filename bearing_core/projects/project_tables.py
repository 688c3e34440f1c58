"""Projects and state as rows of one database. A damaged row costs only itself."""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from bearing_core.projects.database import connected, rows
from bearing_core.projects.records import FilesRecord, Kind, ProjectRecord, TuningRecord
from bearing_core.projects.report_figures import stored_files_of

_STATE = {"revision": int, "selected": str, "given": str | None, "preferences": dict}
# As bytes, so that what is not valid text is found out, and not replaced.
_PROJECTS = (
    "SELECT id, CAST(title AS TEXT), kind, CAST(changed_at AS REAL), "
    "CAST(files AS BLOB), CAST(tuning AS BLOB) FROM projects"
)


@dataclass(frozen=True)
class Saved:
    """A project's row in the database. `record` is None if the row is damaged."""

    record: ProjectRecord | None
    changed_at: float


def projects_in(path: Path, id: str | None = None) -> Iterator[tuple[str, Saved]]:
    found = rows(path, _PROJECTS) if id is None else rows(path, f"{_PROJECTS} WHERE id = ?", id)
    for each, title, kind, changed_at, files, tuning in found:
        try:
            record = ProjectRecord(
                msgspec.convert(title, str),
                msgspec.convert(kind, Kind),
                msgspec.json.decode(files or b"", type=FilesRecord),
                msgspec.json.decode(tuning or b"", type=TuningRecord),
            )
        except (msgspec.MsgspecError, UnicodeError):
            record = None
        yield str(each), Saved(record, changed_at or 0.0)


def state_in(path: Path) -> dict[str, Any]:
    """What the user has outside any project, by name. Damaged values are left out."""
    state = {}
    for name, text in rows(path, "SELECT name, CAST(value AS BLOB) FROM state"):
        try:
            state[name] = msgspec.json.decode(text or b"", type=_STATE[name])
        except (KeyError, msgspec.MsgspecError, UnicodeError):
            continue
    return state


def write_project(
    database: sqlite3.Connection, id: str, record: ProjectRecord, changed_at: float
) -> None:
    database.execute(
        "INSERT INTO projects (id, title, kind, changed_at, files, tuning) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (id) "
        "DO UPDATE SET (title, kind, changed_at, files, tuning) = (?2, ?3, ?4, ?5, ?6)",
        (id, record.title, record.kind, changed_at, _text(record.files), _text(record.tuning)),
    )
    before = checksums_of(database, id)
    sizes = {file.checksum: file.size for file in stored_files_of(record)}
    database.executemany(
        "DELETE FROM stored_files WHERE project = ? AND checksum = ?",
        [(id, each) for each in before - sizes.keys()],
    )
    database.executemany(
        "INSERT INTO stored_files VALUES (?, ?, ?)",
        [(id, each, size) for each, size in sizes.items() if each not in before],
    )


def write_state(database: sqlite3.Connection, state: Mapping[str, Any]) -> None:
    texts = [(name, _text(value)) for name, value in state.items()]
    database.executemany("REPLACE INTO state VALUES (?, ?)", texts)


def delete_project(path: Path, id: str, pragma: str = "") -> None:
    """Delete a project's row, with no migration: this may be a backup, or the disk full."""
    if path.exists():
        with connected(path, pragma) as database:
            if database.execute("PRAGMA user_version").fetchone() != (0,):
                database.execute("DELETE FROM projects WHERE id = ?", (id,))


def checksums_of(database: sqlite3.Connection, id: str) -> set[str]:
    found = database.execute("SELECT checksum FROM stored_files WHERE project = ?", (id,))
    return {checksum for (checksum,) in found}


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()
