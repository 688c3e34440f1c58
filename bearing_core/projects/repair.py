"""Mending a user's database from its last good copy, and the copy from the database.

The copy is written from memory, row by row, so damage to the database never spreads to it.
"""

import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from bearing_core.projects import project_tables as tables
from bearing_core.projects.database import BACKUPS, is_sound, transaction
from bearing_core.projects.home import NewerDatabaseError, StorageError, explained, make_private
from bearing_core.projects.project_tables import Saved
from bearing_core.words import listed

# A power cut may cost the copy, but then not the database, from which it is made again.
UNSYNCED = "synchronous = OFF"


@dataclass(frozen=True)
class Repaired:
    """The projects after a repair, and `notices` of what was found."""

    projects: dict[str, Saved]
    notices: list[str]


def repair(database: Path, copy: Path) -> Repaired:
    """Mend the database and its copy from each other. A replaced database goes to `backups`."""
    sound = not database.exists() or is_sound(database)
    with suppress(StorageError, OSError):  # No fault of the copy stands in the way.
        _clear_if_unusable(copy, database)
    (ours, our_state), (copies, copied_state) = _readable(database), _readable(copy)
    lost = {
        id: each
        for id, each in copies.items()
        if each.record and not (sound and id in ours and ours[id].record)
    }
    notices = [] if sound else [_set_aside(database)]
    projects = ours | lost
    state = copied_state | our_state if sound else our_state | copied_state
    try:
        if lost or not sound or state != our_state:
            _write(database, lost if sound else projects, state, backed_up=True)
    except StorageError as error:
        return Repaired(
            ours if sound else {}, [*notices, f"Projects could not be restored. {error}"]
        )
    if lost:
        titles = listed([each.record.title for each in lost.values() if each.record])
        cause = "The projects' database had lost some of your work. " * sound
        notices.append(f"{cause}Restored from the last good copy: {titles}.")
    with suppress(StorageError, OSError):  # The database itself is whole.
        if any(each.changed_at > projects.get(id, each).changed_at for id, each in copies.items()):
            notices.append(_keep_newer(copy, database))
        if (stale := _differing_in_time(projects, copies)) or state != copied_state:
            _write(copy, stale, state)
    return Repaired(projects, notices)


def _set_aside(database: Path) -> str:
    """Move a damaged database to `backups`, and return the notice of that."""
    with explained():
        database.replace(aside := _backup_path(database, "damaged"))
        database.with_name(f"{database.name}-journal").unlink(missing_ok=True)
    return f"The projects' database was damaged. It is kept as {BACKUPS}/{aside.name}."


def _keep_newer(copy: Path, database: Path) -> str:
    """Keep a copy that is ahead of the database in `backups`, and return the notice of that."""
    shutil.copy(copy, newer := _backup_path(database, "newer"))
    return (
        "The projects' database is older than your last changes, as after restoring a "
        f"backup. The later state is kept as {BACKUPS}/{newer.name}."
    )


def _differing_in_time(projects: dict[str, Saved], copies: dict[str, Saved]) -> dict[str, Saved]:
    """The projects to copy again. Rows of one time that differ stay, as either may be damaged."""
    times = {id: each.changed_at for id, each in copies.items() if each.record}
    return {id: each for id, each in projects.items() if each.changed_at != times.get(id)}


def _clear_if_unusable(copy: Path, database: Path) -> None:
    try:
        if copy.exists() and not is_sound(copy):
            copy.unlink()
    except NewerDatabaseError:  # as after going back to an earlier release, and its database
        copy.replace(_backup_path(database, "newer"))


def _readable(path: Path) -> tuple[dict[str, Saved], dict[str, Any]]:
    """A database's projects and state, as far as they can be read before any damage."""
    projects: dict[str, Saved] = {}
    state: dict[str, Any] = {}
    with suppress(StorageError):
        projects.update(tables.projects_in(path))
    with suppress(StorageError):
        state = tables.state_in(path)
    return projects, state


def _write(
    path: Path, projects: Mapping[str, Saved], state: Mapping[str, Any], *, backed_up: bool = False
) -> None:
    with transaction(path, backed_up=backed_up) as database:
        for id, each in projects.items():
            if each.record:
                tables.write_project(database, id, each.record, each.changed_at)
        tables.write_state(database, state)


def _backup_path(database: Path, what: str) -> Path:
    folder, day = make_private(database.with_name(BACKUPS)), time.strftime("%Y-%m-%d")
    paths = (folder / f"{what}-{day}-{number}.db" for number in count(1))
    return next(path for path in paths if not path.exists())
