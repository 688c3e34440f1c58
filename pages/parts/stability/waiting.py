"""Slow work on the Stability page."""

import time
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from bearing_core.analysis.pipeline import Report
from pages.parts import frame
from pages.parts.board import Board

T = TypeVar("T")

# A slow browser draws new tables and charts only in the pauses between updates of the bar.
SECONDS_BETWEEN_UPDATES = 1.0


class Waiting:
    """Shows progress where it is called, and gives up once the board has moved on from now."""

    def __init__(self, board: Board) -> None:
        self._check = board.watched()

    def __call__(self, work: Callable[[Report], T]) -> T:
        due = time.monotonic() + SECONDS_BETWEEN_UPDATES / 2
        with frame.progress() as show:

            def report(stage: str, done: int, total: int) -> None:
                nonlocal due
                self._check(stage, done, total)
                # Any look at the state lets Streamlit stop a run whose widgets have changed.
                st.session_state.get("waiting")
                if time.monotonic() >= due:
                    due = time.monotonic() + SECONDS_BETWEEN_UPDATES
                    show(stage, done, total)

            return work(report)
