"""The lessons on offer: the lecturer's own, as their files stand now, and then the built-in."""

import logging
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bearing_core.errors import FileError, SettingError
from bearing_core.lessons.lesson import Lesson
from bearing_core.lessons.parsing import read_lesson
from bearing_core.lessons.toml_tables import MOST_BYTES, Mistake
from bearing_core.lessons.validation import check_by_drawing
from bearing_core.storage import ASSETS


class _Read(NamedTuple):
    """A lesson's file as last read.

    While the file has a mistake, `lesson` is its last good version, so a class can carry on.
    """

    content: bytes | None = None
    lesson: Lesson | None = None
    mistake: FileError | None = None


_read: dict[Path, _Read] = {}
_reading = threading.Lock()


def lessons(folder: Path | None = None) -> dict[str, Lesson]:
    """All lessons by key, in order. One in `folder` replaces a built-in one with the same key."""
    own = _own(folder)[0] if folder else {}
    return own | {key: lesson for key, lesson in _built_in().items() if key not in own}


def mistakes(folder: Path | None) -> list[FileError]:
    """The first mistake in each file of the lecturer's folder."""
    return _own(folder)[1] if folder else []


def lesson_called(key: str, folder: Path | None) -> Lesson:
    if (lesson := lessons(folder).get(key)) is None:
        raise SettingError("There is no such lesson. Reload the page, and choose one at the top.")
    return lesson


@cache
def _built_in() -> dict[str, Lesson]:
    paths = (ASSETS / "lessons").glob("*.toml")
    return _in_order([read_lesson(path.name, path.read_bytes()) for path in paths])


def _own(folder: Path) -> tuple[dict[str, Lesson], list[FileError]]:
    # Editors keep their locks and drafts in hidden files.
    paths = sorted(path for path in folder.glob("*.toml") if not path.name.startswith((".", "~")))
    found: dict[str, Lesson] = {}
    wrong: list[FileError] = []
    if not paths:
        wrong.append(FileError(folder.name, "It holds no lessons.", "Name each file NAME.toml."))
    for path in paths:
        _, lesson, mistake = _fresh(path)
        if lesson and (first := found.setdefault(lesson.key, lesson)) is not lesson:
            cause = f"Its name differs from {first.source.file} only in the number."
            mistake = Mistake(path.name, 1, cause, "Rename one of them.")
        wrong += filter(None, [mistake])
    return _in_order(list(found.values())), wrong


def _fresh(path: Path) -> _Read:
    with _reading:
        last = _read.get(path, _Read())
        try:
            with path.open("rb") as stream:
                content = stream.read(MOST_BYTES + 1)
        except OSError as error:
            cause = f"It cannot be read ({error.strerror})."
            return _Read(None, last.lesson, FileError(path.name, cause, "Check its permissions."))
        if content != last.content:
            try:
                check_by_drawing(lesson := read_lesson(path.name, content, own=True))
                last = _Read(content, lesson)
            except FileError as mistake:
                last = _Read(content, last.lesson, mistake)
            except Exception:  # No file may take the other lessons down with it.
                logging.getLogger("bearing_lens").exception("A lesson could not be drawn")
                cause, remedy = "It cannot be drawn.", "Try other settings; the log has the cause."
                last = _Read(content, last.lesson, Mistake(path.name, 1, cause, remedy))
            _read[path] = last
        return last


def _in_order(found: list[Lesson]) -> dict[str, Lesson]:
    ordered = sorted(found, key=lambda lesson: (float(lesson.number or "inf"), lesson.key))
    return {lesson.key: lesson for lesson in ordered}
