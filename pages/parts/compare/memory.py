"""Long results, kept in the workspace so that a reload or another page loses none."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from cachetools import LRUCache

from bearing_core.analysis.pipeline import Report
from pages.parts import frame, workspace

T = TypeVar("T")
MOST_KEPT = 24


def remembered(key: Hashable, compute: Callable[[Report], T]) -> T:
    """`compute` runs under a progress bar, which ends it when a control or the page changes."""
    kept = workspace.current().kept.setdefault("comparisons", LRUCache(MOST_KEPT))
    if (answer := kept.get(key)) is None:
        with frame.progress() as report:
            answer = kept[key] = compute(report)
    return answer
