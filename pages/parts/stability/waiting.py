"""Slow work on the Stability page."""

from collections.abc import Callable
from typing import TypeVar

from bearing_core.analysis.pipeline import Report
from pages.parts import frame, workspace

T = TypeVar("T")


def waited_for(work: Callable[[Report], T]) -> T:
    """Show progress here, and give up as soon as the settings or the data change."""
    with frame.progress() as report:
        return work(workspace.current().board.watched(report))
