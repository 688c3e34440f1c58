"""Labels and runs from the folders that files lie in."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from os.path import commonprefix

from bearing_core.recordings.dates import unnested
from bearing_core.recordings.metadata.names import (
    RUN,
    is_a_state,
    is_no_class,
    names_a_state,
    state_words,
)

Folders = tuple[str, ...]


def folder_run(file: str) -> str | None:
    """The run that a file is a piece of: its folder, if that is like `inner/run2` or `2000_1`."""
    folder = file.rpartition("/")[0]
    return folder if any(map(RUN.fullmatch, folder.split("/"))) else None


def folder_labels(files: Sequence[str]) -> list[str | None]:
    """Each file's folders, less those that all share and those that name a speed, run or split.

    A zip of class folders is only a wrapping, so what else is loaded leaves its labels alone.
    """
    paths = list(map(_folders_of, files))
    classes = _from_state_level(_without_shared(_unwrapped(set(paths))))
    return ["/".join(classes[path]) or None for path in paths]


def later_labels(files: Sequence[str], classes: Collection[str]) -> list[str | None]:
    """Labels for files added later: a folder that is one of the `classes`, or names a state."""
    labels = []
    for file, among_them in zip(files, folder_labels(files), strict=True):
        folders = _class_folders(_folders_of(file))
        endings = ("/".join(folders[start:]) for start in range(len(folders)))
        state = next(filter(is_a_state, folders[-1:]), None)
        labels.append(next(filter(classes.__contains__, endings), among_them or state))
    return labels


def without_zip_ending(folder: str) -> str:
    """`pump` for `pump.zip` or `pump (2).zip`."""
    return re.sub(r"(?i)( \(\d+\))?\.zip$", "", folder)


def _folders_of(file: str) -> Folders:
    return tuple(unnested(file).split("/")[:-1])


def _class_folders(path: Folders) -> Folders:
    names = map(without_zip_ending, path)
    return tuple(dict.fromkeys(name for name in names if not is_no_class(name)))


def _unwrapped(paths: set[Folders]) -> dict[Folders, Folders]:
    """Each path's class folders, without the name of a zip that holds several classes."""
    by_zip = defaultdict(list)
    for path in paths:
        end = next((n for n, part in enumerate(path, 1) if part.lower().endswith(".zip")), 0)
        by_zip[path[:end]].append(path)
    # `inner.zip/light` and `outer.zip/light` are two classes.
    states = len({state_words(" ".join(outer)) for outer in by_zip} - {frozenset()}) > 1
    found = {path: _class_folders(path) for path in paths}
    unwrapped = set()
    for outer, own in by_zip.items():
        inside = _without_shared({path: found[path] for path in own})
        names = set(inside.values()) - {()}
        if (
            outer
            and len(names) > 1
            and (not states or any(map(names_a_state, map(" ".join, names))))
        ):
            found |= inside
            unwrapped |= names
    for path, folders in found.items():
        ends = (folders[start:] for start in range(len(folders)))
        found[path] = next((end for end in ends if end in unwrapped), folders)
    return found


def _without_shared(paths: dict[Folders, Folders]) -> dict[Folders, Folders]:
    """The paths less the folders that all share. A loose file higher up has no say in that."""
    every = set(paths.values())
    above = {folders[:depth] for folders in every for depth in range(len(folders))}
    deepest = list(every - above)
    shared = commonprefix(deepest)  # noqa: RUF071 (lists of folders, not characters)
    if len(deepest) == 1 and len(every) > 1 and names_a_state(shared[-1]):
        shared = shared[:-1]
    return {path: folders[len(shared) :] for path, folders in paths.items()}


def _from_state_level(paths: dict[Folders, Folders]) -> dict[Folders, Folders]:
    """The paths from the first folder that names a state, or lies beside one that does."""
    parents = {
        folders[:depth]
        for folders in paths.values()
        for depth, name in enumerate(folders)
        if names_a_state(name)
    }

    def start(folders: Folders) -> int:
        own = (depth for depth, name in enumerate(folders) if names_a_state(name))
        beside = (depth for depth in range(len(folders)) if folders[:depth] in parents)
        return next(own, next(beside, 0))

    return {path: folders[start(folders) :] for path, folders in paths.items()}
