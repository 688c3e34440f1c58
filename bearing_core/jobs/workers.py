"""The same work on many items, divided between this thread and the worker processes.

`spread` streams many small results in order. `SharedJobs` keeps a few large ones for all visitors.
"""

import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NoReturn, TypeVar

from bearing_core.errors import FileError
from bearing_core.jobs import pool
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.pool import Workers
from bearing_core.jobs.scheduler import LOOK_AGAIN_S
from bearing_core.jobs.threads import one_thread
from bearing_core.plugins.pickles import NotSentError
from bearing_core.progress import Check, Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")
Results = Generator[Result | FileError, None, None]

_TIMED_ITEMS = 16
_BATCH_S, _LARGEST_BATCH = 0.1, 8
# In batches: what each worker has been sent, and how far each process may be ahead of the caller.
_QUEUED, _AHEAD = 2, 4
# By the size of the pool. A job waits for a free worker, so until then any visitor may take it.
_free_workers: dict[int, threading.Semaphore] = {}


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress | None = None,
) -> Results[Result]:
    """Each item's result or its `FileError`, in order, and never many ahead of the caller.

    Inside `in_parallel`, workers join in once the first items show that they pay.
    Closing the generator, or raising from `progress`, abandons the rest.
    """
    results = _alone_at_first(work, items, pool.chosen_workers())

    def reported() -> Results[Result]:
        with closing(results):
            for done, result in enumerate(results, start=1):
                if progress:
                    progress(done, len(items))
                yield result

    return reported()


def _alone_at_first(
    work: Callable[[Item], Result], items: Sequence[Item], workers: Workers
) -> Results[Result]:
    """Work alone until the workers are ready, so that their slow start costs nothing."""
    if workers.cluster and len(items) > 1:
        yield from _by_workers(work, items, workers, _LARGEST_BATCH)
        return
    timed: deque[float] = deque(maxlen=_TIMED_ITEMS)
    starting: list[Future[object]] = []
    for place, item in enumerate(items):
        if timed and (left := len(items) - place) > 1:
            each = statistics.fmean(timed)
            if not starting and workers.are_worth(each * left):
                starting = [workers.prepare(work) for _ in range(workers.count)]
            if starting and not wait(starting, None if each > pool.WORTH_WORKERS_S else 0).not_done:
                size = int(_BATCH_S / max(each, _BATCH_S / _LARGEST_BATCH))
                yield from _by_workers(work, items[place:], workers, size)
                return
        start = time.thread_time()
        result = _attempt(work, item)
        if place:  # The first item pays for imports.
            timed.append(time.thread_time() - start)
        yield result


def _by_workers(
    work: Callable[[Item], Result], items: Sequence[Item], workers: Workers, size: int
) -> Results[Result]:
    """Send batches to the workers. While the next result is not in, this process takes one too."""
    most_ahead, most_sent = _AHEAD * (workers.count + 1), _QUEUED * workers.count
    size = max(1, min(size, len(items) // most_ahead))
    line: deque[tuple[Sequence[Item], Future[list[Result | FileError]]]] = deque()
    taken = 0
    try:
        while line or taken < len(items):
            batch = items[taken : taken + size]
            room = len(batch) > 0 and len(line) < most_ahead
            sent = sum(not future.done() for _, future in line)
            last = taken + size >= len(items)
            if room and sent < most_sent and (workers.cluster or not last):
                line.append((batch, workers.run(partial(_attempt_each, work, batch))))
            elif room and not workers.cluster and not (line and line[0][1].done()):
                here: Future[Any] = Future()
                here.set_result(_attempt_each(work, batch))
                line.append((batch, here))
            else:
                oldest, future = line.popleft()
                try:
                    results = future.result()
                except (BrokenExecutor, NotSentError):  # A worker most often dies of memory.
                    if workers.cluster:
                        raise
                    most_sent, results = 0, _attempt_each(work, oldest)
                yield from results
                continue
            taken += size
    finally:
        for _, future in line:
            future.cancel()


def _attempt_each(
    work: Callable[[Item], Result], batch: Sequence[Item]
) -> list[Result | FileError]:
    return [_attempt(work, item) for item in batch]


def _attempt(work: Callable[[Item], Result], item: Item) -> Result | FileError:
    try:
        with one_thread():
            return work(item)
    except FileError as error:
        # A new one, since the traceback would keep the file's samples alive.
        return FileError(error.file, error.cause, error.remedy)


@dataclass(frozen=True, eq=False)
class SharedJobs(Generic[Item, Result]):
    """Jobs that are each done once, by the first visitor or worker to come to them.

    Results are kept in `memory`, under `kind` and the item. Items are given from the quickest to
    the slowest: the caller begins at one end, and the workers at the other. `seconds_each` is a
    rough guess, which only decides whether workers are started.
    """

    work: Callable[[Item, Check], Result]
    memory: MemoryCache[Any]
    kind: Hashable
    seconds_each: float

    def key(self, item: Item) -> Hashable:
        return self.kind, item

    def known(self, item: Item) -> Result | None:
        return self.memory.get(self.key(item))

    def results(
        self, items: Sequence[Item], check: Check
    ) -> Generator[tuple[Item, Result], None, None]:
        """Each item with its result, as they come. Close it to call off the workers."""
        left = list(dict.fromkeys(items))
        with self.begun(left):
            while left:
                if done := self._next(left, check):
                    left.remove(done[0])
                    yield done
                else:
                    time.sleep(LOOK_AGAIN_S)

    @contextmanager
    def begun(self, items: Sequence[Item]) -> Iterator[None]:
        """Have the workers start on items that are wanted later, for as long as the block lasts."""
        left = [item for item in reversed(items) if self.known(item) is None]
        workers, over = pool.local_workers(), threading.Event()
        if len(left) > 1 and workers.are_worth(self.seconds_each * len(left)):
            for _ in range(workers.count):
                feed = partial(self._feed_a_worker, left, workers, over)
                threading.Thread(target=feed, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def _next(self, left: Sequence[Item], check: Check) -> tuple[Item, Result] | None:
        """A result that is known, or else that of the first item that nobody is working on."""
        for item in left:
            if (known := self.known(item)) is not None:
                return item, known
        check()
        for item in left:
            with suppress(_Taken):
                return item, self._claim(item, partial(_do, self.work, item, check))
        return None

    def _feed_a_worker(self, items: list[Item], workers: Workers, over: threading.Event) -> None:
        def in_worker(item: Item) -> Result:
            return workers.run(partial(_do, self.work, item, silent)).result()

        free = _free_workers.setdefault(workers.count, threading.Semaphore(workers.count))
        # What a worker fails at is left to the caller, who will meet any error of the work itself.
        with suppress(Exception), free:
            workers.prepare(self.work).result()
            for item in items:
                if over.is_set():
                    return
                with suppress(_Taken):
                    self._claim(item, partial(in_worker, item))

    def _claim(self, item: Item, compute: Callable[[], Result]) -> Result:
        def taken() -> NoReturn:
            raise _Taken

        return self.memory.once(self.key(item), compute, waiting=taken)


class _Taken(Exception):
    """Another thread is working on this item."""


def _do(work: Callable[[Item, Check], Result], item: Item, check: Check) -> Result:
    with one_thread():
        return work(item, check)
