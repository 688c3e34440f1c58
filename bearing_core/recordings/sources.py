"""Finding the files in paths, folders, uploads and zips. Nothing is ever unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from bearing_core.errors import DataError, FileError
from bearing_core.recordings import limits
from bearing_core.recordings.limits import UnreadableError
from bearing_core.recordings.sheet import distinct
from bearing_core.recordings.zips import Opener, member_names, opener
from bearing_core.result_files import FEATURES, NAMES, command_of_paper_file, is_result
from bearing_core.words import printable

_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}


class Stamp(NamedTuple):
    """What shows that a file on disk has changed."""

    size: int
    modified_ns: int


def stamp_of(path: Path | None) -> Stamp | None:
    try:
        found = path.stat() if path else None
    except OSError:
        return None
    return Stamp(found.st_size, found.st_mtime_ns) if found else None


@dataclass(frozen=True)
class Source:
    """A file to read. One that is `on_disk` can be opened again later, by any process."""

    name: str
    size: int
    open: Opener
    on_disk: bool = False
    path: Path | None = None  # of the file itself, or of the zip that holds it

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with one file into a `FileError` that keeps the cause."""
    try:
        yield
    except FileError:
        raise
    except UnreadableError as error:
        raise FileError(name, error.cause, error.remedy) from error
    except MemoryError as error:
        raise FileError(name, "There is not enough memory to read it.", limits.SPLIT) from error
    except FileNotFoundError as error:
        raise FileError(name, "There is no such file or folder.", "Check the path.") from error
    except IsADirectoryError as error:
        raise FileError(name, "It is a folder, not a file.", "Name the file in it.") from error
    except PermissionError as error:
        raise FileError(name, "It may not be opened.", "Check its permissions.") from error
    except Exception as error:  # Format libraries raise anything at all on damaged bytes.
        detail = printable(" ".join(str(error).split()))[:120].rstrip(".") or type(error).__name__
        raise FileError(name, f"It is damaged or cut off ({detail}).", limits.SAVE_AGAIN) from error


def clean_name(name: str) -> str:
    parts = name.replace("\\", "/").split("/")
    return printable("/".join(part for part in parts if part not in {"", ".", ".."})) or "unnamed"


def _is_litter(part: str) -> bool:
    return part.startswith((".", "~$")) or part.lower() in _LITTER


def _is_our_result(path: Path) -> bool:
    """Whether a file is one of our results, other than features, which are also input."""
    if command_of_paper_file(path):
        return True
    return path.name in NAMES - {FEATURES} and path.is_file() and is_result(path, path.name)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def from_path(path: Path, name: str) -> Source:
    with blamed_on(name):
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError("It is not an ordinary file.", "Save it to disk first.")
    return Source(name, size, partial(_open_file, path), on_disk=True, path=path)


def from_bytes(name: str, content: bytes) -> Source:
    return Source(name, len(content), partial(io.BytesIO, content))


def _name(path: Path, root: Path | None) -> str:
    return clean_name((path.relative_to(root) if root else path).as_posix())


def _common_folder(paths: Sequence[Path]) -> Path | None:
    try:
        return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    except ValueError:  # Different drives, or no paths.
        return None


class Finder:
    """Collects sources, within the limits on their number and size."""

    def __init__(self) -> None:
        self.skipped: list[FileError] = []
        self.title = ""  # of the folder that the files are named from
        self._found: list[Source] = []
        self._unpacked = 0
        self._seen = 0

    @property
    def sources(self) -> list[Source]:
        names = distinct(source.name for source in self._found)
        return [
            replace(source, name=_number_before_suffix(name, source))
            for source, name in zip(self._found, names, strict=True)
        ]

    def add_paths(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        """Add files and folders. Files are named from the folder that all the paths share."""
        given = [Path(os.path.normpath(Path(path).expanduser().absolute())) for path in paths]
        root = _common_folder([path for path in given if os.path.lexists(path)])
        self.title = printable(root.name) if root else ""
        files: dict[Path, None] = {}
        for path in given:
            if os.path.lexists(path):
                files.update(dict.fromkeys(self._walk(path) if path.is_dir() else [path]))
            else:
                self._attempt(str(path), path.stat)
        for file in files:
            name = _name(file, root)
            self._attempt(name, partial(self._add_file, file, name))

    def add_source(self, source: Source) -> None:
        self._count()
        name = clean_name(source.name)
        if not any(map(_is_litter, name.split("/"))):
            self._attempt(name, partial(self._add, replace(source, name=name), 0))

    def _walk(self, top: Path) -> Iterator[Path]:
        def refused(error: OSError) -> None:
            cause = f"The folder cannot be listed ({error.strerror})."
            self.skipped.append(FileError(str(error.filename), cause, "Check its permissions."))

        visited = set()
        for folder, folders, names in os.walk(top, onerror=refused, followlinks=True):
            real = Path(folder).resolve()
            if real in visited:
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if not _is_litter(name))
            for name in sorted(names):
                if not (_is_litter(name) or _is_our_result(Path(folder, name))):
                    self._count()
                    yield Path(folder, name)

    def _attempt(self, name: str, action: Callable[[], object]) -> None:
        try:
            with blamed_on(name):
                action()
        except FileError as error:
            self.skipped.append(error)

    def _count(self) -> None:
        self._seen += 1
        if self._seen > limits.MAX_FILES:
            raise DataError(
                f"There are more than {limits.MAX_FILES:,} files, which is the limit. "
                "Choose a smaller folder."
            )

    def _add_file(self, path: Path, name: str) -> None:
        self._add(from_path(path, name), 0)

    def _add(self, source: Source, depth: int) -> None:
        if source.suffix != ".zip":
            self._found.append(source)
            return
        if depth >= limits.MAX_ZIP_DEPTH:
            raise UnreadableError(
                f"Zips are nested more than {limits.MAX_ZIP_DEPTH} deep.", "Unpack it first."
            )
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            members = self._members(archive)
        for name, member in members:
            unpack = opener(source.open, member)
            inner = replace(
                source, name=f"{source.name}/{name}", size=member.file_size, open=unpack
            )
            self._attempt(inner.name, partial(self._add, inner, depth + 1))

    def _members(self, archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
        members = {
            member: name
            for member, written in member_names(archive).items()
            if not member.is_dir()
            and not any(map(_is_litter, (name := clean_name(written)).split("/")))
        }
        size = sum(member.file_size for member in members)
        if not members:
            raise UnreadableError("The zip is empty.")
        if self._unpacked + size > limits.MAX_UNPACKED_BYTES:
            raise UnreadableError(
                f"It unpacks to {size / 1e9:.1f} GB, and the limit for all zips together is "
                f"{limits.MAX_UNPACKED_BYTES / 1e9:g} GB.",
                "Zip fewer recordings.",
            )
        if self._seen + len(members) > limits.MAX_FILES:
            raise UnreadableError(
                f"Its {len(members):,} files pass the limit of {limits.MAX_FILES:,} in all.",
                "Zip fewer recordings.",
            )
        self._unpacked += size
        self._seen += len(members)
        return sorted(((name, member) for member, name in members.items()), key=lambda m: m[0])


def _number_before_suffix(numbered: str, source: Source) -> str:
    """The name with its extension last: `a.csv (2)` becomes `a (2).csv`."""
    stem = source.name[: len(source.name) - len(source.suffix)]
    return stem + numbered[len(source.name) :] + source.name[len(stem) :]
