"""Names of files, and of the recordings inside them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import PurePosixPath

_PART_STARTS = re.compile(r" \[|(?<=\.zip)/", re.IGNORECASE)


def origins(name: str) -> set[str]:
    """A recording's name, and those of the files around it.

    For `a.zip/b.xlsx [2]`, those are `a.zip/b.xlsx` and `a.zip`.
    """
    return {name, *(name[: match.start()] for match in _PART_STARTS.finditer(name))}


def all_origins(names: Iterable[str]) -> set[str]:
    return {origin for name in names for origin in origins(name)}


def numbered(name: str) -> Iterator[str]:
    """Names to try in turn: `a.wav`, `a (2).wav`, `a (3).wav` and so on."""
    path = PurePosixPath(name)
    yield name
    yield from (str(path.with_stem(f"{path.stem} ({number})")) for number in count(2))


def renamed(name: str, files: Mapping[str, str]) -> str:
    """A recording's name, once `files` have their new names."""
    file = next(iter(origins(name) & files.keys()), None)
    return name if file is None else files[file] + name.removeprefix(file)
