"""The data folder: private to its user, and used by one server at a time."""

import errno
import os
import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from bearing_core.errors import BearingLensError
from bearing_core.storage import atomic_path

ELSEWHERE = "set BEARING_LENS_HOME to another folder"
_NOT_SQLITE = "unsupported file format"  # SQLite has no code of its own for this damage.


class StorageError(BearingLensError):
    """The data folder cannot be used. The message gives no path, since visitors see it too."""


class DiskFullError(StorageError):
    def __init__(self) -> None:
        super().__init__("The disk is full. Free some space, or delete a project.")


class DamagedDatabaseError(StorageError):
    def __init__(self) -> None:
        super().__init__("The projects' database is damaged. Start the app again to mend it.")


class NewerDatabaseError(StorageError):
    def __init__(self) -> None:
        super().__init__("These projects were saved by a newer Bearing Lens. Upgrade to open them.")


def make_private(folder: Path) -> Path:
    """Create a folder and its parents, readable by this account only."""
    for each in [*reversed(folder.parents), folder]:
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)
            _sync_folder(each.parent)
    return folder


@contextmanager
def synced_path(target: Path) -> Iterator[Path]:
    """As `atomic_path`, and afterwards a power cut loses neither the file nor its name."""
    with atomic_path(target) as partial:
        partial.touch(0o600)
        yield partial
        with partial.open("r+b") as stream:
            os.fsync(stream.fileno())
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def explained() -> Iterator[None]:
    """Turn errors of the disk and of SQLite into a `StorageError` with cause and remedy."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        number, code = getattr(error, "errno", None), getattr(error, "sqlite_errorname", "")
        if number in (errno.ENOSPC, errno.EDQUOT) or code == "SQLITE_FULL":
            raise DiskFullError from error
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or _NOT_SQLITE in str(error):
            raise DamagedDatabaseError from error
        if number in (errno.EROFS, errno.EACCES, errno.EPERM) or "READONLY" in code:
            words = f"The data folder is read-only. Make it writable, or {ELSEWHERE}."
        else:
            cause = getattr(error, "strerror", None) or error
            words = f"The data folder cannot be used ({cause}). Check it, or {ELSEWHERE}."
        raise StorageError(words) from error


@dataclass(frozen=True)
class Home:
    """The data folder, locked by this process. Its `key` makes a browser the owner's."""

    folder: Path
    key: str
    lock: BaseFileLock

    def announce(self, address: str) -> None:
        """Tell a second server where this one is."""
        with suppress(OSError):
            _write_secret(self.folder / "address", address)


@cache
def claim(folder: Path) -> Home:
    """Lock the data folder for this process, or raise if another server has it."""
    lock = FileLock(folder / "lock", mode=0o600, thread_local=False)
    try:
        with explained():
            make_private(folder)
            if not _acquired(lock):
                raise StorageError(_in_use(folder))
            return Home(folder, _key_in(folder / "key"), lock)
    except StorageError as error:
        raise StorageError(f"{folder}: {error}") from error


def _key_in(path: Path) -> str:
    """The owner's key. One that is missing, empty or cut is replaced, as it could be guessed."""
    kept = path.read_bytes().strip() if path.exists() else b""
    if re.fullmatch(rb"[\w-]{43,}", kept):
        return kept.decode()
    _write_secret(path, key := secrets.token_urlsafe(32))
    return key


def _acquired(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def _in_use(folder: Path) -> str:
    words = f"Bearing Lens is already running on these projects. Stop it, or {ELSEWHERE}."
    with suppress(OSError):
        words += f" Or use the one that runs: {(folder / 'address').read_text(encoding='utf-8')}"
    return words


def _write_secret(path: Path, text: str) -> None:
    with synced_path(path) as partial:
        partial.write_text(text, encoding="utf-8")
