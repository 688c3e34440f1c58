"""A lesson's TOML, read so that each mistake names its file, its line and the remedy."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

from bearing_core.errors import FileError

T = TypeVar("T")
Place = tuple[str | int, ...]
MOST_BYTES = 100_000

_FORMS: dict[type, str] = {
    str: 'a text in quotes, such as "this"',
    bool: "true or false",
    list: "a list in square brackets",
    dict: "a table, such as { name = 1 }",
}
# Words of the parser's message, and what mends it.
_REMEDIES = {
    "Unescaped": "Put LaTeX, and any other text with a backslash, in 'single quotes'.",
    "hex value": "Put LaTeX, and any other text with a backslash, in 'single quotes'.",
    "overwrite": "Give each field once. A new task begins with [[try]].",
    "twice": "Give each table once. A new task begins with [[try]], in double brackets.",
    "Illegal character": 'Close the quotes. A text of several lines goes between """ and """.',
    "Unterminated": "Close the quotes that open here.",
    "Unclosed": "Close the bracket that opens here, and put commas between its items.",
    "Invalid value": 'Put a text in straight "quotes", and write a number as 0.5.',
}


class Mistake(FileError):
    """An error in a lesson's file, with its line."""

    def __init__(self, file: str, line: int, cause: str, remedy: str) -> None:
        super().__init__(f"{file}, line {line}", cause, remedy)


@dataclass(frozen=True)
class TomlTable:
    """The whole of a TOML file, or the table at a `place` in it."""

    file: str
    text: str
    fields: Mapping[str, Any]
    place: Place = ()

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def mistake(self, key: str | None, cause: str, remedy: str) -> Mistake:
        """An error at the line of `key`, or else of the table itself."""
        place = (*self.place, key) if key is not None and key in self else self.place
        line = next((line for line, so_far in _statements(self.text) if _has(so_far, place)), 1)
        return Mistake(self.file, line, cause, remedy)

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """A field of this type. It must be there, unless it has a default."""
        if key not in self.fields and default is None:
            raise self.mistake(None, f"{key} is missing.", f"Add {key} = and {_FORMS[kind]}.")
        if not isinstance(value := self.fields.get(key, default), kind):
            raise self.mistake(key, f"{key} has the wrong form.", f"Make it {_FORMS[kind]}.")
        return value

    def choice(self, key: str, known: Collection[str]) -> str:
        """A field that is one of the `known` names, or "" if it is not there."""
        if name := self.get(key, str, ""):
            self.require(key, name, known, f"choice of {key}")
        return name

    def names(self, key: str) -> list[str]:
        if not all(isinstance(each, str) for each in self.get(key, list, [])):
            raise self.mistake(key, f"{key} holds more than names.", "Put each name in quotes.")
        return self.get(key, list, [])

    def table(self, key: str) -> "TomlTable":
        return TomlTable(self.file, self.text, self.get(key, dict, {}), (*self.place, key))

    def tables(self, key: str) -> list["TomlTable"]:
        found = self.fields.get(key, [])
        if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
            raise self.mistake(key, f"{key} has the wrong form.", f"Begin each with [[{key}]].")
        return [
            TomlTable(self.file, self.text, each, (*self.place, key, number))
            for number, each in enumerate(found)
        ]

    def require(self, key: str, name: str, known: Collection[str], what: str) -> None:
        """Raise at `key` unless `name` is known. `what` says what kind of name it should be."""
        if name not in known:
            raise self.mistake(key, f"“{name}” is no {what}.", one_of(name, known))

    def allow(self, known: Collection[str], what: str) -> None:
        """Raise at the first field whose name is not known."""
        for key in self.fields:
            self.require(key, key, known, what)


def one_of(wrong: str, known: Collection[str], otherwise: str = "") -> str:
    """The remedy for an unknown name: the nearest known one, or a list of all."""
    if near := get_close_matches(wrong, list(known), 1, 0.75):
        return f"Did you mean “{near[0]}”?"
    return otherwise or (f"Use one of: {', '.join(known)}." if known else "Remove it.")


def parsed(file: str, content: bytes) -> TomlTable:
    if len(content) > MOST_BYTES:
        raise Mistake(file, 1, "It is too long for a lesson.", "Split it into several.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise Mistake(file, line, "It is not UTF-8 text.", "Save it as UTF-8.") from None
    try:
        return TomlTable(file, text, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
        # What is never closed shows only at the end of the file, or at the next of its kind.
        line = max((line for line, _ in _statements(text, and_next=True)), default=1)
        remedies = (words for sign, words in _REMEDIES.items() if sign in cause)
        remedy = next(remedies, "Write each field as name = value, and close every quote.")
        if (said := re.search(r"line (\d+)", where)) and int(said[1]) > line:
            cause += f" in what begins here, at line {said[1]}"
        raise Mistake(file, line, f"It is not valid TOML: {cause}.", remedy) from None


def _statements(text: str, *, and_next: bool = False) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each statement's first line, with all that has been read by its end.

    `tomllib` keeps no lines, but the start of a file parses exactly where a statement ends.
    """
    lines, first = text.split("\n"), 1
    for last in range(1, len(lines) + 1):
        with suppress(ValueError, RecursionError):
            so_far = tomllib.loads("\n".join(lines[:last]) + "\n")
            yield first, so_far
            first = last + 1
    if and_next:
        yield min(first, len(lines)), {}


def _has(fields: Any, place: Place) -> bool:
    try:
        for step in place:
            fields = fields[step]
    except LookupError:
        return False
    return True
