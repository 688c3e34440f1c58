"""The same work on many items: in this process, on all cores, or on a Dask cluster."""

import os
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import psutil
from joblib.externals import loky

from bearing_core.errors import FileError
from bearing_core.jobs.threads import one_thread
from bearing_core.plugins import pickles, registry

Item = TypeVar("Item")
Result = TypeVar("Result")
Results = Generator[Result | FileError, None, None]

# For work that a page waits on. Each further process costs 150 MB.
FEW_JOBS = min(loky.cpu_count(), 4)
# A new process spends a second or two on imports, so less CPU time than this is quicker alone.
WORTH_WORKERS_S = 3.0
_WORTH_RUNNING_WORKERS_S = 0.5
_WORKER_IDLE_S = 60
_NICENESS = 3
_TIMED_ITEMS = 16
_BATCH_S, _LARGEST_BATCH = 0.1, 8
# In batches: what each worker has been sent, and how far each process may be ahead of the caller.
_QUEUED, _AHEAD = 2, 4


@dataclass(frozen=True)
class _Workers:
    """The processes besides this one. A `cluster` does all the work, and local ones share it."""

    count: int
    cluster: Executor | None = None


_workers: ContextVar[_Workers | None] = ContextVar("workers", default=None)
# By size. Every thread shares them, so that many visitors start no more processes than one.
_pools: dict[int, loky.ProcessPoolExecutor] = {}
_pools_lock = threading.Lock()
_free: dict[int, threading.Semaphore] = {}


@contextmanager
def in_parallel(jobs: int | None = None, *, client: Any = None) -> Iterator[None]:
    """Read and measure many files in `jobs` processes (one a core), or through a Dask `client`."""
    if client:
        workers = _Workers(max(1, sum(client.nthreads().values())), client.get_executor(pure=False))
    else:
        workers = _Workers((jobs or loky.cpu_count()) - 1)
    token = _workers.set(workers)
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        if pool := _pools.pop(workers.count, None):
            pool.shutdown(wait=False, kill_workers=True)
        raise
    finally:
        _workers.reset(token)


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Callable[[int, int], object] | None = None,
) -> Results[Result]:
    """Each item's result or its `FileError`, in order, and never many ahead of the caller.

    Inside `in_parallel`, workers join in once the first items show that they pay.
    Closing the generator, or raising from `progress`, abandons the rest.
    """
    results = _results(work, items, _workers.get() or _Workers(0))
    return _reported(results, len(items), progress)


def worth_workers(count: int, seconds: float) -> bool:
    """Whether so much work is sooner done with `count` workers, which may have to be started."""
    running = count in _pools and seconds > _WORTH_RUNNING_WORKERS_S
    return count > 0 and (running or seconds > WORTH_WORKERS_S)


@contextmanager
def ready_worker(work: Callable[[Item], Result], count: int) -> Iterator[Callable[[Item], Any]]:
    """Wait for one of `count` workers to be free and to have imported the work, and hold it."""
    workers = _Workers(count)
    with _free.setdefault(count, threading.Semaphore(count)):
        _send(work, [], workers).result()
        yield lambda item: _send(partial(_giving_way, work), [item], workers).result()[0]


def _reported(
    results: Results[Result], total: int, progress: Callable[[int, int], object] | None
) -> Results[Result]:
    with closing(results):
        for done, result in enumerate(results, start=1):
            if progress:
                progress(done, total)
            yield result


def _results(
    work: Callable[[Item], Result], items: Sequence[Item], workers: _Workers
) -> Results[Result]:
    """This process works alone until a worker is ready, so a slow start costs nothing."""
    if workers.cluster and len(items) > 1:
        yield from _by_workers(work, items, workers, _LARGEST_BATCH)
        return
    timed: deque[float] = deque(maxlen=_TIMED_ITEMS)
    starting: list[Future[Any]] = []
    for place, item in enumerate(items):
        if timed and (left := len(items) - place) > 1:
            each = statistics.fmean(timed)
            if not starting and worth_workers(workers.count, each * left):
                # An empty batch has a worker import what the work needs.
                starting = [_send(work, [], workers) for _ in range(workers.count)]
            if starting and not wait(starting, None if each > WORTH_WORKERS_S else 0).not_done:
                size = int(_BATCH_S / max(each, _BATCH_S / _LARGEST_BATCH))
                yield from _by_workers(work, items[place:], workers, size)
                return
        start = time.thread_time()
        result = _attempt(work, item)
        if place:  # The first item pays for imports.
            timed.append(time.thread_time() - start)
        yield result


def _by_workers(
    work: Callable[[Item], Result], items: Sequence[Item], workers: _Workers, size: int
) -> Results[Result]:
    """While the next result is not in, this process takes a batch too."""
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
                line.append((batch, _send(work, batch, workers)))
            elif room and not workers.cluster and not (line and line[0][1].done()):
                here: Future[Any] = Future()
                here.set_result(_run(work, batch))
                line.append((batch, here))
            else:
                oldest, future = line.popleft()
                try:
                    results = future.result()
                except BrokenExecutor:  # Most often for lack of memory, so go on alone.
                    most_sent, results = 0, _run(work, oldest)
                except pickles.NotSentError:
                    if workers.cluster:
                        raise
                    most_sent, results = 0, _run(work, oldest)
                yield from results
                continue
            taken += size
    finally:
        for _, future in line:
            future.cancel()


def _send(work: Callable[[Item], Result], batch: Sequence[Item], workers: _Workers) -> Future[Any]:
    try:
        job = partial(_run_with, pickles.packed(), work)
    except pickles.NotSentError as error:
        failed: Future[Any] = Future()
        failed.set_exception(error)
        return failed
    if workers.cluster:
        return workers.cluster.submit(job, batch)
    with _pools_lock:
        try:
            return _pool(workers.count).submit(job, batch)
        except BrokenExecutor:
            del _pools[workers.count]
            return _pool(workers.count).submit(job, batch)


def _pool(count: int) -> loky.ProcessPoolExecutor:
    if count not in _pools:
        _pools[count] = loky.ProcessPoolExecutor(
            count, timeout=_WORKER_IDLE_S, initializer=_end_with, initargs=(os.getpid(),)
        )
    return _pools[count]


def _run_with(
    plugins: pickles.Packed, work: Callable[[Item], Result], batch: Sequence[Item]
) -> list[Result | FileError]:
    with registry.using(pickles.unpacked(plugins)):
        return _run(work, batch)


def _run(work: Callable[[Item], Result], batch: Sequence[Item]) -> list[Result | FileError]:
    return [_attempt(work, item) for item in batch]


def _attempt(work: Callable[[Item], Result], item: Item) -> Result | FileError:
    try:
        with one_thread():
            return work(item)
    except FileError as error:
        # A new one, since the traceback would keep the file's samples alive.
        return FileError(error.file, error.cause, error.remedy)


def _giving_way(work: Callable[[Item], Result], item: Item) -> Result:
    """Below the app and the browser in priority. Imports are not, or the help would come late."""
    with suppress(psutil.AccessDenied):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    return work(item)


def _end_with(parent: int) -> None:
    """Make this worker end when the process that it works for does, even if that is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
