"""Slow work on the Stability page."""

from collections.abc import Callable
from typing import TypeVar

from bearing_core.analysis.pipeline import Report
from pages.parts import frame
from pages.parts.board import Board

T = TypeVar("T")


class Waiting:
    """Shows progress where it is called, and gives up once the board has moved on from now."""

    def __init__(self, board: Board) -> None:
        self._check = board.watched()

    def __call__(self, work: Callable[[Report], T]) -> T:
        with frame.progress() as show:

            def report(stage: str, done: int, total: int) -> None:
                self._check(stage, done, total)
                show(stage, done, total)

            return work(report)
