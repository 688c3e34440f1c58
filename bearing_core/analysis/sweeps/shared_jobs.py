"""Shared jobs on one set of points: what a worker is sent, and which settings take longest."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic

from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.errors import CollapseWarning
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.workers import Item, Result, SharedJobs
from bearing_core.progress import Check

# In a worker, so that what one setting finds out about the points serves the next.
_RECEIVED: MemoryCache[Space] = MemoryCache(2)


def jobs_on(
    space: Space,
    work: Callable[[Space, Item, Check], Result],
    memory: MemoryCache[Any],
    kind: Hashable,
    seconds_each: float,
) -> SharedJobs[Item, Result]:
    """Shared jobs whose `work` looks only at the points, the labels and the plane."""
    return SharedJobs(_OnSpace(work, space), memory, (space.digest, kind), seconds_each)


def quickest_first(requests: Iterable[Settings]) -> list[Settings]:
    """The settings by their cost. Being told c saves a search, and one for ζ takes longest."""
    return sorted(requests, key=lambda s: (s.method.main != "n_clusters", s.method.anneals))


@dataclass(frozen=True)
class _OnSpace(Generic[Item, Result]):
    work: Callable[[Space, Item, Check], Result]
    space: Space

    def __call__(self, item: Item, check: Check) -> Result:
        with warnings.catch_warnings(action="ignore", category=CollapseWarning):
            return self.work(self.space, item, check)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without the features that were not chosen, which are nearly all."""
        space, table = self.space, self.space.table
        bare = replace(table, values=table.values[:, :0], features=())
        light = replace(space, table=bare, whole_table=None, maps=None)
        vars(light)["plane"] = replace(space.plane)
        return partial(_received, self.work, space.digest), (light,)


def _received(
    work: Callable[[Space, Item, Check], Result], digest: str, space: Space
) -> _OnSpace[Item, Result]:
    return _OnSpace(work, _RECEIVED.once(digest, lambda: space))
