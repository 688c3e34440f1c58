"""Which tab has seen which change, so that one that is behind never writes back."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from bearing_core.jobs.cache import MemoryCache


@dataclass(frozen=True)
class Tab:
    """A browser tab, and the revision that its view was made from."""

    id: str
    revision: float = math.inf


_acting: ContextVar[Tab | None] = ContextVar("acting", default=None)


@contextmanager
def acting(tab: Tab | None) -> Iterator[None]:
    """Attribute the block's changes to this tab."""
    token = _acting.set(tab)
    try:
        yield
    finally:
        _acting.reset(token)


class Revisions:
    """A count of changes to a user's projects. It starts from the clock, so it only ever rises.

    `find_tab` says who acts outside an `acting` block. `on_change` hears of every change.
    """

    def __init__(
        self,
        saved: int = 0,
        find_tab: Callable[[], Tab | None] = lambda: None,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self.present = max(saved + 1, time.time_ns() // 10**6)
        self._find_tab, self.on_change = find_tab, on_change
        self._last_author = ""
        self._before_their_changes = self.present
        self._refused = MemoryCache[bool](20)
        self._lock = threading.Lock()

    @property
    def tab(self) -> Tab | None:
        return _acting.get() or self._find_tab()

    def is_behind(self, tab: Tab) -> bool:
        """Whether something other than this tab has made a change that the tab has not seen."""
        with self._lock:
            own = tab.id == self._last_author
            return tab.revision < (self._before_their_changes if own else self.present)

    def may_change(self) -> bool:
        if (tab := self.tab) and self.is_behind(tab):
            self._refused[tab.id] = True
            return False
        return True

    def was_refused(self, tab: Tab) -> bool:
        """Whether a change of this tab's was turned down since it last asked."""
        if refused := bool(self._refused.get(tab.id)):
            self._refused[tab.id] = False
        return refused

    def advance(self, *, for_all: bool = False) -> int:
        """Count a change. One `for_all`, such as a switch of project, puts its own tab behind."""
        author = tab.id if (tab := self.tab) and not for_all else ""
        with self._lock:
            if author != self._last_author:
                self._last_author, self._before_their_changes = author, self.present
            revision = self.present = self.present + 1
        self.on_change()
        return revision
