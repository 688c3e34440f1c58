"""One user's SQLite database, brought up to date by the numbered files in `migrations`."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from bearing_core.projects.home import (
    DamagedDatabaseError,
    NewerDatabaseError,
    StorageError,
    explained,
    make_private,
    synced_path,
)

MIGRATIONS = Path(__file__).with_name("migrations")
BACKUPS = "backups"


@contextmanager
def transaction(
    path: Path, pragma: str = "", *, backed_up: bool = False
) -> Iterator[sqlite3.Connection]:
    """A connection whose writes all happen, or none. It closes with the block.

    A database that is `backed_up` is copied to `backups` before it is migrated.
    """
    with connected(path, pragma) as connection:
        _migrate(connection, _scripts(MIGRATIONS), path if backed_up else None)
        connection.execute("PRAGMA foreign_keys = ON")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection


def rows(path: Path, query: str, *values: object) -> Iterator[Any]:
    """The rows of a query. It writes nothing, so it works on a full or read-only disk."""
    if not path.exists():
        return
    scripts = _scripts(MIGRATIONS)
    with connected(path) as connection:
        if _version(connection, scripts) == len(scripts):
            yield from connection.execute(query, values)
            return
        with connected(None) as migrated:
            connection.backup(migrated)
            _migrate(migrated, scripts)
            yield from migrated.execute(query, values)


def is_sound(path: Path) -> bool:
    """Whether the database's pages, indexes and columns are whole. Values are not checked."""
    scripts = _scripts(MIGRATIONS)
    try:
        with connected(path) as connection, connected(None) as model:
            _migrate(model, scripts[: _version(connection, scripts)])
            whole = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            return whole and _columns(connection) == _columns(model)
    except DamagedDatabaseError:
        return False


@contextmanager
def connected(path: Path | None, pragma: str = "") -> Iterator[sqlite3.Connection]:
    """A connection that migrates nothing. With no path, it is to an empty database in memory."""
    with explained():
        if path:
            make_private(path.parent)
        opened = sqlite3.connect(path or ":memory:", timeout=30, isolation_level=None)
        opened.text_factory = lambda text: text.decode(errors="replace")
        try:
            with closing(opened):
                for each in filter(None, ("foreign_keys = ON", "secure_delete = ON", pragma)):
                    opened.execute(f"PRAGMA {each}")
                yield opened
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damage.
            raise DamagedDatabaseError from error


@cache
def _scripts(folder: Path) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.sql"))]


def _version(connection: sqlite3.Connection, scripts: Sequence[str]) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(scripts):
        raise NewerDatabaseError
    return int(version)


def _columns(connection: sqlite3.Connection) -> set[Any]:
    query = (
        "SELECT each.name, field.name, field.type, field.pk FROM sqlite_master AS each, "
        "pragma_table_info(each.name) AS field WHERE each.name NOT LIKE 'sqlite%'"
    )
    return set(connection.execute(query))


def _migrate(
    connection: sqlite3.Connection, scripts: Sequence[str], backed_up: Path | None = None
) -> None:
    if _version(connection, scripts) == len(scripts):
        return
    # Otherwise rebuilding a table would delete every row that refers to it.
    connection.execute("PRAGMA foreign_keys = OFF")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        version = _version(connection, scripts)  # Another connection may have come first.
        if backed_up and 0 < version < len(scripts):
            _back_up(backed_up, f"before-version-{version + 1}.db")
        dangling = connection.execute("PRAGMA foreign_key_check").fetchall()
        for statement in _statements(";\n".join(scripts[version:])):
            connection.execute(statement)
        if len(connection.execute("PRAGMA foreign_key_check").fetchall()) > len(dangling):
            raise StorageError("The projects could not be upgraded, and were left as they are.")
        connection.execute(f"PRAGMA user_version = {len(scripts)}")


def _back_up(path: Path, name: str) -> None:
    copy = make_private(path.with_name(BACKUPS)) / name
    with synced_path(copy) as partial, connected(path) as source, connected(partial) as target:
        source.backup(target)


def _statements(script: str) -> Iterator[str]:
    """A script's SQL statements. `executescript` would commit first, and give up the lock."""
    statement = ""
    for piece in script.split(";"):
        if sqlite3.complete_statement(statement := f"{statement}{piece};"):
            yield statement
            statement = ""
    yield statement
