"""Long work on one set of points, shared among threads and workers so that none is done twice."""

import threading
import time
import warnings
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.errors import CollapseWarning
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.threads import one_thread
from bearing_core.jobs.workers import FEW_JOBS, ready_worker, worth_workers

T = TypeVar("T")
# Settings, or a batch of them.
R = TypeVar("R", bound=Hashable)
# Raising from it abandons the work.
Check = Callable[..., None]
Work = Callable[[Space, R, Check], T]

_LOOK_AGAIN_S = 0.02
# In a worker, so that what one setting finds out about the points serves the next.
_RECEIVED: MemoryCache[Space] = MemoryCache(2)


@dataclass(frozen=True, eq=False)
class Errands(Generic[R, T]):
    """`work` may look at the points, labels and plane only. `kind` names it in `memory`.

    The caller works from the quickest request, and workers from the slowest. Batches count as
    slower in the order in which they are given.
    """

    work: Work[R, T]
    space: Space
    memory: MemoryCache[Any]
    kind: Hashable
    seconds_each: float
    jobs: int | None = None

    def key(self, request: R) -> Hashable:
        return self.space.digest, self.kind, request

    def results(self, requests: Sequence[R], check: Check) -> Generator[tuple[R, T], None, None]:
        """Each request with its result, as they come. Close it to call off the workers."""
        left = sorted(dict.fromkeys(requests), key=_slowness)
        with self.begun(left):
            while left:
                if done := self._next(left, check):
                    left.remove(done[0])
                    yield done
                else:
                    time.sleep(_LOOK_AGAIN_S)

    @contextmanager
    def begun(self, requests: Sequence[R]) -> Iterator[None]:
        """While the block lasts, workers make a start on requests that are wanted later."""
        left = [each for each in requests if self.memory.get(self.key(each)) is None]
        count, over = (self.jobs or FEW_JOBS) - 1, threading.Event()
        if len(left) > 1 and worth_workers(count, self.seconds_each * len(left)):
            for _ in range(count):
                arguments = sorted(left, key=_slowness)[::-1], count, over
                threading.Thread(target=self._delegate, args=arguments, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def _next(self, left: Sequence[R], check: Check) -> tuple[R, T] | None:
        """One that is known, or else one that nobody is working on."""
        for request in left:
            if (known := self.memory.get(self.key(request))) is not None:
                return request, known
        check()
        errand = _Errand(self.work, self.space, check)
        for request in left:
            found = self.memory.unless_begun(self.key(request), partial(errand, request))
            if found is not None:
                return request, found
        return None

    def _delegate(self, requests: Sequence[R], count: int, over: threading.Event) -> None:
        errand = _Errand(self.work, self.space, lambda *_: None)
        # What a worker fails at is left to the caller, who will meet any error of the work itself.
        with suppress(Exception), ready_worker(errand, count) as run:
            for request in requests:
                if not over.is_set():
                    self.memory.unless_begun(self.key(request), partial(run, request))


def _slowness(request: Hashable) -> tuple[bool, bool]:
    """Being told c saves a search, and a search for ζ takes longest."""
    if not isinstance(request, Settings):
        return False, False
    return request.method.main != "n_clusters", request.method.anneals


@dataclass(frozen=True)
class _Errand(Generic[R, T]):
    work: Work[R, T]
    space: Space
    check: Check

    def __call__(self, request: R) -> T:
        with one_thread(), warnings.catch_warnings(action="ignore", category=CollapseWarning):
            return self.work(self.space, request, self.check)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is spared the features that were not chosen, which are nearly all."""
        space, table = self.space, self.space.table
        bare = replace(table, values=table.values[:, :0], features=())
        light = replace(space, table=bare, whole_table=None, maps=None)
        vars(light)["plane"] = replace(space.plane)
        return partial(_received, self.work, space.digest), (light,)


def _received(work: Work[R, T], digest: str, space: Space) -> _Errand[R, T]:
    return _Errand(work, _RECEIVED.once(digest, lambda: space), lambda *_: None)
