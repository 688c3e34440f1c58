"""Noticing new and changed files in the folders that a project reads in place."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bearing_core.errors import BearingLensError
from bearing_core.progress import Progress
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import Source
from bearing_core.recordings.sources import Finder, Stamp, stamp_of

# A file that was written this recently may not be whole yet.
_SETTLED_NS = 2 * 10**9
_LEAST_PAUSE_S = 2.0
# Looking takes at most this share of the time, however large or distant the folders are.
_SHARE_OF_TIME = 0.1


@dataclass
class FolderWatch:
    """Looks in a project's folders for new and changed files, every few seconds at most."""

    folders: Sequence[Path] = ()
    _next_look: float = field(default=0.0, init=False)

    def news(self, files: RecordingSet) -> list[Source]:
        """The files that are new or have changed. Between looks there are none."""
        if not self.folders or (start := time.monotonic()) < self._next_look:
            return []
        self._next_look = start + _LEAST_PAUSE_S
        try:
            return news_in(self.folders, files)
        finally:
            self._next_look += (time.monotonic() - start) / _SHARE_OF_TIME


def news_in(folders: Sequence[Path], files: RecordingSet) -> list[Source]:
    """The new and changed files in the folders, apart from those that the user removed.

    If a folder is gone, the names of the others' files would shift, so none are given.
    """
    if not all(folder.exists() for folder in folders):
        return []
    finder = Finder()
    try:
        finder.add_paths(folders)
    except BearingLensError:
        return []
    found = {source.name: source for source in finder.sources}
    apart = (file for file in files.files.values() if file.path and file.name not in found)

    def is_news(source: Source) -> bool:
        stamp = stamp_of(source.path)
        if stamp is None or 0 <= time.time_ns() - stamp.modified_ns < _SETTLED_NS:
            return False
        if (known := files.files.get(source.name)) is None:
            return source.name not in files.given
        return bool(known.path) and stamp != _stamp_then(files, known)

    return list(filter(is_news, [*found.values(), *filter(_is_no_zip_member, apart)]))


def with_news(news: Sequence[Source], files: RecordingSet, progress: Progress) -> RecordingSet:
    """The set with these files read, under the command's options as after a restart."""
    sources = {source.name: source for source in news}
    known = replace(files, files={**files.files, **sources}, given=files.given.union(sources))
    return known.read(progress)


def _stamp_then(files: RecordingSet, source: Source) -> Stamp | None:
    return files.loaded.stamps.get(source.path) if source.path else None


def _is_no_zip_member(source: Source) -> bool:
    """Whether it is a file of its own on disk, such as a labels file outside the folders."""
    return source.path is not None and source.path.suffix.lower() != ".zip"
