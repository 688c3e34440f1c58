"""Uploads, kept as they came under their checksums. Equal files are kept once.

A file is deleted only if it has been released, never because a database does not mention it. That
mark and the file's name lie outside the database, so that they outlast it.
"""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from bearing_core.jobs.cache import MemoryCache
from bearing_core.projects.home import explained, make_private, synced_path
from bearing_core.projects.records import FileRecord
from bearing_core.recordings import Source
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sources import clean_name

GONE, DAMAGED = "Its stored copy is missing.", "Its stored copy is damaged."
UPLOAD_AGAIN = "Upload it again: its edits are kept."
_RELEASED = ".released"
_verified = MemoryCache[bool](100_000)


@dataclass(frozen=True)
class StoredFile(Source):
    """An upload in the store. It has no `path`, so that nothing tells where the data folder is."""

    checksum: str = ""


class FileStore:
    """One user's uploads, by checksum."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names = folder.with_name("names")

    def put(self, name: str, content: bytes, *, released: bool = False) -> StoredFile:
        """Store a file, or mend its damaged copy. A `released` one lasts only if it is saved."""
        checksum = hashlib.sha256(content).hexdigest()
        with explained():
            path = make_private(self.folder) / checksum
            if not released:
                self.keep([FileRecord(name, len(content), checksum)])
            elif not path.exists():
                self.release([checksum])
            if not _is_intact(path):
                with synced_path(path) as unfinished:
                    unfinished.write_bytes(content)
        return self.get(name, checksum, len(content))

    def get(self, name: str, checksum: str, size: int) -> StoredFile:
        opener = partial(_open_verified, self.folder / checksum)
        return StoredFile(name, size, opener, on_disk=True, checksum=checksum)

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        """If the block fails, the uploads that it put are taken away again."""
        before, released = self.checksums, self.released
        try:
            yield
        except BaseException:
            self.delete(self.checksums - before - self.released)
            self.release(released)
            raise

    @property
    def checksums(self) -> set[str]:
        return {each.name for each in self.folder.glob("*") if _is_checksum(each.name)}

    @property
    def released(self) -> set[str]:
        return {mark.stem for mark in self._names.glob(f"*{_RELEASED}")}

    @property
    def n_bytes(self) -> int:
        return self.size_of(self.checksums)

    def size_of(self, checksums: Iterable[str]) -> int:
        paths = (self.folder / each for each in checksums)
        return sum(path.stat().st_size for path in paths if path.exists())

    def keep(self, files: Iterable[FileRecord]) -> None:
        """Note the files' names, and take back any release."""
        for file in files:
            with suppress(OSError):  # The database has the name too, and is asked before deleting.
                self._mark(str(file.checksum)).unlink(missing_ok=True)
                if not (name := self._names / str(file.checksum)).exists():
                    make_private(self._names)
                    name.write_text(file.name, encoding="utf-8")

    def release(self, checksums: Iterable[str]) -> None:
        """Mark files as free to delete once no project needs them."""
        for checksum in checksums:
            with suppress(OSError):  # It costs only space.
                make_private(self._names)
                self._mark(checksum).touch()

    def delete(self, checksums: Iterable[str]) -> None:
        for checksum in filter(_is_checksum, checksums):
            with suppress(OSError):  # It costs only space, and is tried again later.
                for path in (self.folder / checksum, self._names / checksum, self._mark(checksum)):
                    path.unlink(missing_ok=True)

    def delete_unfinished(self) -> None:
        """Delete what a killed server left half written, and the names of files that never came."""
        halves = [each for each in self.folder.glob(".*") if _is_checksum(each.suffix[1:])]
        present = self.checksums
        for path in [
            *halves,
            *(each for each in self._names.glob("*") if each.stem not in present),
        ]:
            with suppress(OSError):
                path.unlink()

    def records_of(self, checksums: Collection[str]) -> list[FileRecord]:
        """Records of stored files, under the names that they came with if those are known."""
        with explained():
            files = [
                FileRecord(self._name_of(each), self.size_of([each]), each) for each in checksums
            ]
        return sorted(files, key=lambda file: (file.name, file.checksum))

    def _name_of(self, checksum: str) -> str:
        with suppress(OSError, UnicodeError):
            if name := (self._names / checksum).read_text(encoding="utf-8"):
                return clean_name(name)
        return f"upload-{checksum[:8]}{_likely_suffix(self.folder / checksum)}"

    def _mark(self, checksum: str) -> Path:
        return self._names / f"{checksum}{_RELEASED}"


def _is_checksum(name: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", name))


def _open_verified(path: Path) -> IO[bytes]:
    """A file is checked against its name once for each time that it has changed on disk."""
    try:
        stream = path.open("rb")
    except FileNotFoundError:
        raise UnreadableError(GONE, UPLOAD_AGAIN) from None
    try:
        if not _matches(stream, path):
            raise UnreadableError(DAMAGED, UPLOAD_AGAIN)
    except BaseException:
        stream.close()
        raise
    return stream


def _matches(stream: io.BufferedReader, path: Path) -> bool:
    """Whether a file has the checksum in its name. It is hashed again only once it has changed."""
    now = os.fstat(stream.fileno())
    key = f"{path} {now.st_ino} {now.st_size} {now.st_mtime_ns} {now.st_ctime_ns}"
    if not _verified.get(key):
        _verified[key] = hashlib.file_digest(stream, "sha256").hexdigest() == path.name
        stream.seek(0)
    return bool(_verified.get(key))


def _is_intact(path: Path) -> bool:
    try:
        _open_verified(path).close()
    except (OSError, UnreadableError):
        return False
    return True


def _likely_suffix(path: Path) -> str:
    """A suffix for a file whose name is lost, if readers know its format only by the suffix."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
    except (OSError, ValueError, zipfile.BadZipFile):
        with path.open("rb") as stream:
            return ".uff" if stream.read(7).rstrip() == b"    -1" else ""
    if {"[Content_Types].xml", "mimetype"} & {*members}:
        return ".xlsx"
    if "analysis.json" in members:
        return ".lens"
    return ".npz" if all(re.fullmatch(r"[^/]+\.npy", each) for each in members) else ".zip"
