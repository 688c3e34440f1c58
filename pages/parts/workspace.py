"""Each browser's data and settings. They live on the server, so a reload loses nothing."""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from cachetools import LRUCache

from bearing_core.analysis import Pipeline, Settings, data_of
from bearing_core.analysis.pipeline import Data
from bearing_core.features.cache import DiskCache
from bearing_core.features.extract import Measured
from bearing_core.recordings import Reading, ReadOptions
from bearing_core.recordings.simulator import simulate_rig
from bearing_core.storage import cache_folder
from pages.parts.board import Board

COOKIE = "bearing_lens_workspace"
MAIN_BOARD = "tune"
RIG_TITLE = "Two-bearing rig"
MOST_WORKSPACES = 200
FEATURE_CACHE_BYTES = 300_000_000


@cache
def rig_pipeline() -> Pipeline:
    """The simulated rig is the same for everyone, so all share its results."""
    return Pipeline(simulate_rig(), DiskCache(cache_folder() / "simulated"))


def _feature_cache() -> LRUCache[str, Measured]:
    return LRUCache(
        FEATURE_CACHE_BYTES,
        getsizeof=lambda measured: min(measured.values.nbytes, FEATURE_CACHE_BYTES),
    )


@dataclass
class Workspace:
    """`boards` has the main board, and one for each lesson. `kept` is what pages remember."""

    title: str = RIG_TITLE
    boards: dict[str, Board] = field(default_factory=lambda: {MAIN_BOARD: Board(rig_pipeline())})
    kept: dict[str, Any] = field(default_factory=dict)
    last_seen: float = 0.0
    _features: LRUCache[str, Measured] = field(default_factory=_feature_cache)

    @property
    def board(self) -> Board:
        return self.boards[MAIN_BOARD]

    @property
    def on_rig(self) -> bool:
        return self.board.pipeline is rig_pipeline()

    def use(self, data: Data, title: str, settings: Settings | None = None) -> None:
        """Work on other data. Features of recordings seen before are not computed again."""
        self._replace_board(Pipeline(data, self._features), title, settings)

    def use_rig(self) -> None:
        self._replace_board(rig_pipeline(), RIG_TITLE, None)

    def _replace_board(self, pipeline: Pipeline, title: str, settings: Settings | None) -> None:
        self.board.revision += 1  # abandons work on the old data
        board = Board(pipeline)
        board.change(settings or Settings(), undoable=False)
        self.title, self.boards[MAIN_BOARD] = title, board


_workspaces: dict[str, Workspace] = {}
_lock = threading.Lock()
_opening: list[tuple[Pipeline, str]] = []


def open_on(reading: Reading, paths: Sequence[Path], options: ReadOptions) -> None:
    """Make every new workspace start on the recordings that the command was given."""
    title = paths[0].resolve().name if len(paths) == 1 else "Your recordings"
    _opening[:] = [(Pipeline(data_of(reading)), title)]


def new_token() -> str:
    return secrets.token_urlsafe(32)


def existing(token: str | None) -> Workspace | None:
    with _lock:
        if workspace := _workspaces.get(token or ""):
            workspace.last_seen = time.monotonic()
        return workspace


def current() -> Workspace:
    """This browser's workspace. One that refuses cookies gets one for as long as its tab lasts."""
    token = current_token()
    if (workspace := existing(token)) is None:
        workspace = Workspace(last_seen=time.monotonic())
        for pipeline, title in _opening:
            workspace.title, workspace.boards[MAIN_BOARD] = title, Board(pipeline)
        with _lock:
            workspace = _workspaces.setdefault(token, workspace)
            if len(_workspaces) > MOST_WORKSPACES:
                others = _workspaces.keys() - {token}
                del _workspaces[min(others, key=lambda each: _worth(_workspaces[each]))]
    return workspace


def current_token() -> str:
    cookie = st.context.cookies.get(COOKIE)
    return cookie if isinstance(cookie, str) else st.session_state.setdefault(COOKIE, new_token())


def _worth(workspace: Workspace) -> tuple[bool, float]:
    """Workspaces that hold nobody's recordings go first, and then the longest unused."""
    return not workspace.on_rig, workspace.last_seen
