"""Each browser's data and settings. They live on the server, so a reload loses nothing."""

import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from cachetools import LRUCache

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.pipeline import Data, Report, silent
from bearing_core.caching import DiskCache
from bearing_core.features import FeatureTable
from bearing_core.features.extract import Measured
from bearing_core.recordings import Reading, ReadOptions
from bearing_core.recordings.simulator import simulate_rig
from bearing_core.storage import cache_folder
from pages.parts import memory
from pages.parts.board import Board
from pages.parts.library.carrying import carried
from pages.parts.library.given import library_of
from pages.parts.library.library import Library

COOKIE = "bearing_lens_workspace"
MAIN_BOARD = "tune"
RIG_TITLE, OWN_TITLE = "Two-bearing rig", "Your recordings"
# Shelves: the simulated rig, the user's files, and an analysis or example that a page opened.
RIG, OWN, OPENED = "rig", "own", "opened"
MOST_WITHOUT_UPLOADS = 200
IDLE_HOURS = 12
FEATURE_CACHE_BYTES = 300_000_000


class _RigPipeline(Pipeline):
    """Only the default windows are kept on disk, so no choice of a visitor's adds files there."""

    def __init__(self, data: Data) -> None:
        super().__init__(data)
        self._on_disk = Pipeline(data, DiskCache(cache_folder() / "results", Measured))

    def table(self, settings: Settings, report: Report = silent) -> FeatureTable:
        if settings.window_length or settings.channels or settings.rate:
            return super().table(settings, report)
        return self._on_disk.table(settings, report)


@cache
def rig_pipeline() -> Pipeline:
    """The simulated rig is the same for everyone, so all share its results."""
    return _RigPipeline(simulate_rig())


def _feature_cache() -> LRUCache[str, Measured]:
    size = min(FEATURE_CACHE_BYTES, memory.workspace_bytes() // 4)
    return LRUCache(size, getsizeof=lambda measured: min(measured.values.nbytes, size))


@dataclass(eq=False)
class Workspace:
    """`shelves` has each set of data, and `in_use` names the one that pages work on.

    `boards` has the main board, and one for each lesson. `kept` is what pages remember. `pending`
    is reading that is not finished yet, and `notices` what the user has not been told yet.
    """

    shelves: dict[str, Library] = field(
        default_factory=lambda: {RIG: Library.of(rig_pipeline().data, RIG_TITLE)}
    )
    in_use: str = RIG
    boards: dict[str, Board] = field(default_factory=lambda: {MAIN_BOARD: Board(rig_pipeline())})
    kept: dict[str, Any] = field(default_factory=dict)
    pending: deque[Callable[[Report], None]] = field(default_factory=deque)
    notices: list[str] = field(default_factory=list)
    arrivals: memory.Arrivals = field(default_factory=memory.Arrivals)
    last_seen: float = field(default_factory=time.monotonic)
    lock: threading.RLock = field(default_factory=threading.RLock)
    _shelved_boards: dict[str, Board] = field(default_factory=dict)
    _features: LRUCache[str, Measured] = field(default_factory=_feature_cache)

    @property
    def board(self) -> Board:
        return self.boards[MAIN_BOARD]

    @property
    def library(self) -> Library:
        return self.shelves[self.in_use]

    @property
    def title(self) -> str:
        return self.library.title

    @property
    def on_rig(self) -> bool:
        return self.in_use == RIG

    @property
    def n_bytes(self) -> int:
        """Features count twice: in the cache, and in the table that is made from it."""
        held = sum(each.n_bytes for each in list(self.shelves.values()) if each is not opening())
        return held + 2 * int(self._features.currsize)

    @property
    def holds_uploads(self) -> bool:
        shelves = dict(self.shelves)
        return OPENED in shelves or any(library.uploads for library in shelves.values())

    @property
    def touched(self) -> bool:
        edited = any(library.edits for library in list(self.shelves.values()))
        return edited or self.board.settings != Settings()

    def shelf(self, name: str) -> Library:
        return self.shelves.get(name) or Library(OWN_TITLE)

    def use(self, data: Data, title: str, settings: Settings | None = None) -> None:
        """Work on data that has no files here. The user's own stay on their shelf."""
        self.use_pipeline(self._pipeline(data), title, settings or Settings())

    def use_pipeline(self, pipeline: Pipeline, title: str, settings: Settings) -> None:
        board = Board(pipeline)
        board.change(settings, undoable=False)
        with self.lock:
            self._shelve(OPENED, Library.of(pipeline.data, title))
            self._shelved_boards[self.in_use] = self.board
            self._shelved_boards.pop(OPENED, None)
            self._put_in_use(OPENED, board)

    def use_rig(self) -> None:
        self.switch(RIG)

    def switch(self, name: str) -> None:
        """Work on another shelf, as it was left."""
        with self.lock:
            if name == self.in_use or (data := self.shelf(name).data) is None:
                return
            self._shelved_boards[self.in_use] = self.board
            board = self._shelved_boards.pop(name, None) or Board(self._pipeline(data))
            self._put_in_use(name, board)

    def update(self, name: str, change: Callable[[Library], Library]) -> None:
        """Change a shelf, keeping the tuning that still applies. If that fails, nothing changes."""
        with self.lock:
            new = change(self.shelf(name))
            data = new.data
            self._shelve(name, new)
            board = self.board if name == self.in_use else self._shelved_boards.pop(name, None)
            if data is None:
                if name == self.in_use:
                    self._features = _feature_cache()
                    self._put_in_use(RIG, self._shelved_boards.pop(RIG))
            elif board is not None:
                following = self._following(board, data)
                if name == self.in_use:
                    self._put_in_use(name, following)
                else:
                    self._shelved_boards[name] = following

    def room(self) -> int:
        """The most bytes that may still be added, once long unused workspaces have made way."""
        with _lock:
            others = [each for each in _workspaces.values() if each is not self]
            held = sum(
                each.n_bytes + each.arrivals.n_bytes for each in others if not _is_idle(each)
            )
        return max(0, min(memory.workspace_bytes(), memory.total_bytes() - held) - self.n_bytes)

    def no_room(self, n_bytes: int) -> memory.NoRoomError:
        room = self.room()
        crowded = room < memory.workspace_bytes() - self.n_bytes
        return memory.NoRoomError(
            f"There is no room for these files: they need at least {memory.in_words(n_bytes)}, and "
            f"{memory.in_words(room)} is free. Nothing was changed. Load fewer, or remove some"
            + (", or try later: other visitors fill the server." if crowded else " first.")
        )

    def _shelve(self, name: str, library: Library) -> None:
        with _lock:
            if (more := library.n_bytes - self.shelf(name).n_bytes) > 0:
                if more > self.room():
                    raise self.no_room(more)
                _clear_idle(more, self)
            self.shelves[name] = library

    def _put_in_use(self, name: str, board: Board) -> None:
        self.board.revision += 1  # abandons work on the old data
        self.in_use, self.boards[MAIN_BOARD] = name, board

    def _pipeline(self, data: Data) -> Pipeline:
        """Features of recordings seen before are not computed again."""
        for shared in (rig_pipeline(), *(_opening[1:] if _opening else ())):
            if (isinstance(data, list) and data == shared.data) or data is shared.data:
                return shared
        return Pipeline(data, self._features)

    def _following(self, old: Board, data: Data) -> Board:
        board = Board(self._pipeline(data))
        board.change(carried(old.settings, old.pipeline.data, data), undoable=False)
        board.window_names = old.window_names
        return board


_workspaces: dict[str, Workspace] = {}
_cleared: deque[str] = deque(maxlen=10_000)
_lock = threading.RLock()
_opening: tuple[Library, Pipeline] | None = None


def open_on(reading: Reading, paths: Sequence[Path], options: ReadOptions) -> None:
    """Make every new workspace start on the recordings that the command was given."""
    global _opening
    title = paths[0].resolve().name if len(paths) == 1 else OWN_TITLE
    library = library_of(reading, paths, options, title)
    _opening = library, Pipeline(library.data or [])


def opening() -> Library | None:
    """The recordings that the command was given, as they were read."""
    return _opening[0] if _opening else None


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_in(cookies: Mapping[str, str]) -> str | None:
    """Only what `new_token` could have made, so that no two browsers meet on a blank."""
    token = cookies.get(COOKIE)
    return token if isinstance(token, str) and re.fullmatch(r"[\w-]{43}", token) else None


def existing(token: str | None) -> Workspace | None:
    with _lock:
        if workspace := _workspaces.get(token or ""):
            workspace.last_seen = time.monotonic()
        return workspace


def current() -> Workspace:
    """This browser's workspace. One that refuses cookies gets one for as long as its tab lasts."""
    token = current_token()
    return existing(token) or admit(token)


def current_token() -> str:
    return token_in(st.context.cookies) or st.session_state.setdefault(COOKIE, new_token())


def admit(token: str) -> Workspace:
    """A new workspace. However many visitors come, none of them costs another their files."""
    workspace = Workspace()
    if given := opening():
        workspace.shelves[OWN] = given
        workspace.switch(OWN)
    with _lock:
        if token in _cleared:
            _cleared.remove(token)
            workspace.notices.append(
                "The server ran out of room while you were away, and your recordings and "
                "settings were cleared. Load them again."
            )
        light = [key for key, each in _workspaces.items() if not each.holds_uploads]
        if len(light) >= MOST_WITHOUT_UPLOADS:
            _clear(min(light, key=lambda k: (_workspaces[k].touched, _workspaces[k].last_seen)))
        return _workspaces.setdefault(token, workspace)


def _is_idle(workspace: Workspace) -> bool:
    return time.monotonic() - workspace.last_seen > IDLE_HOURS * 3600


def _clear_idle(n_bytes: int, asking: Workspace) -> None:
    """Drop the longest unused workspaces, but only as many as it takes for `n_bytes` to fit."""
    with _lock:
        excess = sum(each.n_bytes for each in _workspaces.values()) + n_bytes - memory.total_bytes()
        for token, each in sorted(_workspaces.items(), key=lambda item: item[1].last_seen):
            if excess > 0 and each is not asking and each.n_bytes and _is_idle(each):
                excess -= each.n_bytes
                _clear(token)


def _clear(token: str) -> None:
    workspace = _workspaces.pop(token)
    if workspace.holds_uploads or workspace.touched:
        _cleared.append(token)
