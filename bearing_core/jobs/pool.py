"""The worker processes: a loky pool that all threads share, or a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import psutil
from joblib.externals import loky

from bearing_core.plugins import pickles, registry

T = TypeVar("T")

# For work that a page waits on. Each further process costs 150 MB.
FEW_JOBS = min(loky.cpu_count(), 4)
# A new process spends a second or two on imports, so less CPU time than this is quicker alone.
WORTH_WORKERS_S = 3.0
_WORTH_RUNNING_WORKERS_S = 0.5
_WORKER_IDLE_S = 60
_NICENESS = 3

# By size. Every thread shares them, so that many visitors start no more processes than one.
_pools: dict[int, loky.ProcessPoolExecutor] = {}
_pools_lock = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """The processes besides this one. A `cluster` does all the work, and local ones share it."""

    count: int
    cluster: Executor | None = None

    def are_worth(self, seconds: float) -> bool:
        """Whether so much work is sooner done with them, though they may have to be started."""
        running = self.count in _pools and seconds > _WORTH_RUNNING_WORKERS_S
        return self.count > 0 and (running or seconds > WORTH_WORKERS_S)

    def prepare(self, work: object) -> Future[object]:
        """Have one of them start, and import what this work needs."""
        return self._submit(partial(callable, work))

    def run(self, job: Callable[[], T]) -> Future[T]:
        """Have one of them do a job. A local one gives way to the app and the browser."""
        return self._submit(job if self.cluster else partial(_at_low_priority, job))

    def _submit(self, job: Callable[[], T]) -> Future[T]:
        try:
            plugins = pickles.packed()
        except pickles.NotSentError as error:
            failed: Future[T] = Future()
            failed.set_exception(error)
            return failed
        # Wrapped whole, since Dask would look inside arguments for tasks of its own.
        job = partial(_with_plugins, plugins, job)
        if self.cluster:
            return self.cluster.submit(job)
        with _pools_lock:
            try:
                return _pool(self.count).submit(job)
            except BrokenExecutor:
                del _pools[self.count]
                return _pool(self.count).submit(job)


_chosen: ContextVar[Workers | None] = ContextVar("workers", default=None)


@contextmanager
def in_parallel(jobs: int | None = None, *, client: Any = None) -> Iterator[None]:
    """Share long work among `jobs` processes (one a core), or send files to a Dask `client`."""
    if client:
        workers = Workers(max(1, sum(client.nthreads().values())), client.get_executor(pure=False))
    else:
        workers = Workers((jobs or loky.cpu_count()) - 1)
    token = _chosen.set(workers)
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        if pool := _pools.pop(workers.count, None):
            pool.shutdown(wait=False, kill_workers=True)
        raise
    finally:
        _chosen.reset(token)


def chosen_workers() -> Workers:
    """Those of `in_parallel`, or none outside it."""
    return _chosen.get() or Workers(0)


def local_workers() -> Workers:
    """Those of `in_parallel` if they are on this computer, and otherwise a few."""
    chosen = _chosen.get()
    return chosen if chosen and not chosen.cluster else Workers(FEW_JOBS - 1)


def _pool(count: int) -> loky.ProcessPoolExecutor:
    if count not in _pools:
        _pools[count] = loky.ProcessPoolExecutor(
            count, timeout=_WORKER_IDLE_S, initializer=_end_with, initargs=(os.getpid(),)
        )
    return _pools[count]


def _with_plugins(plugins: pickles.Packed, job: Callable[[], T]) -> T:
    with registry.using(pickles.unpacked(plugins)):
        return job()


def _at_low_priority(job: Callable[[], T]) -> T:
    """Lower this process's priority. Its imports came before, or its help would come late."""
    with suppress(psutil.AccessDenied):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    return job()


def _end_with(parent: int) -> None:
    """Make this worker end when the process that it works for does, even if that is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
