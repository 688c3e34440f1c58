"""Reading exactly the files that a script lists, under the names that the app knew them by."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bearing_core.analysis.pipeline import Data, data_of
from bearing_core.errors import DataError, FileError
from bearing_core.recordings import ReadOptions, Source, read_sources
from bearing_core.recordings.loading.file_sets import AnyPath
from bearing_core.recordings.sources import Finder, from_path

_INSIDE_ZIP = re.compile(r"(?<=\.zip)/", re.IGNORECASE)


def read_listed(
    folder: AnyPath,
    files: Sequence[str],
    *,
    without: Collection[str] = (),
    elsewhere: Mapping[str, AnyPath] | None = None,
    **options: Any,
) -> Data:
    """The recordings or the ready table in these `files` of a folder, in this order.

    A file may lie in a zip, as `runs.zip/a.mat`. `without` names recordings to leave out, and
    `elsewhere` gives the paths of files that are not in the folder. The `options` are those of
    `ReadOptions`. Unlike `read`, it raises if a file is missing or cannot be read.
    """
    sources = _sources(Path(folder).expanduser(), files, elsewhere or {})
    loaded = read_sources(list(sources), ReadOptions(**options))
    if failed := [error for error in loaded.skipped if error.file not in without]:
        raise failed[0]
    loaded.recordings = [each for each in loaded.recordings if each.name not in without]
    loaded.tables = [each for each in loaded.tables if each.name not in without]
    if not (loaded.recordings or loaded.tables):
        raise DataError("These files hold no recording.")
    return data_of(loaded)


def outer_name(name: str) -> str:
    """The file on disk, for a name that may lead into a zip."""
    return _INSIDE_ZIP.split(name)[0]


def _sources(
    folder: Path, files: Sequence[str], elsewhere: Mapping[str, AnyPath]
) -> Iterator[Source]:
    members: dict[str, Source] = {}
    for name in files:
        outer = outer_name(name)
        path = Path(elsewhere.get(outer, folder / outer)).absolute()
        if not path.exists():
            raise FileError(outer, f"It is not at {path}.", "Put it there, or change the folder.")
        if name != outer and name not in members:
            finder = Finder()
            finder.add_source(from_path(path, outer))
            members |= {source.name: source for source in finder.sources}
            if name not in members:
                raise FileError(name, "The zip does not hold it.", "Use the original zip.")
        yield members.get(name) or from_path(path, name)
