"""The same work on many files: in this process, on all cores, or on a Dask cluster."""

import os
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil
from joblib import Parallel, cpu_count, delayed, effective_n_jobs, parallel_config

from bearing_core.errors import DataError, FileError
from bearing_core.threads import one_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

# A new process spends a second or two on imports, so less CPU time than this is quicker alone.
WORTH_WORKERS_S = 4.0
_WORTH_RUNNING_WORKERS_S = 0.5
_TIMED_ITEMS = 9
_LARGEST_BATCH = 8
_BATCHES_A_ROUND = 32


@dataclass
class _Pool:
    """`config` is for `joblib.parallel_config`."""

    config: Mapping[str, Any]
    running: bool = False

    def pays_for(self, seconds: float) -> bool:
        running = self.running and seconds > _WORTH_RUNNING_WORKERS_S
        return self.config["n_jobs"] > 1 and (running or seconds > WORTH_WORKERS_S)


# Not joblib's own setting, which would also send scikit-learn's small jobs to the workers.
_pool: ContextVar[_Pool | None] = ContextVar("pool", default=None)


@contextmanager
def in_parallel(jobs: int | None = None, *, client: Any = None) -> Iterator[None]:
    """Read and measure many files in `jobs` processes (one a core), or through a Dask `client`."""
    cluster = {"backend": "dask", "n_jobs": -1, "client": client}
    local = {"backend": "loky", "n_jobs": jobs or cpu_count()}
    local |= {"initializer": _end_with, "initargs": (os.getpid(),)}
    token = _pool.set(_Pool(cluster if client else local))
    try:
        yield
    except BrokenExecutor as error:
        raise DataError(
            "A worker process was ended, perhaps for lack of memory. Run again with fewer --jobs."
        ) from error
    finally:
        _pool.reset(token)


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Callable[[int, int], object] | None = None,
) -> Iterator[Result | FileError]:
    """Each item's result or its `FileError`, in order, and never many ahead of the caller."""
    for done, result in enumerate(_results(work, items), start=1):
        if progress:
            progress(done, len(items))
        yield result


def _results(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result | FileError]:
    pool = _pool.get()
    if pool and "client" in pool.config and len(items) > 1:  # A cluster is running already.
        yield from _by_workers(work, items, pool)
        return
    seconds: deque[float] = deque(maxlen=_TIMED_ITEMS)
    for place, item in enumerate(items):
        left = len(items) - place
        # The lower median passes over a first item that pays for imports.
        timed = len(seconds) > 1 and left > 1
        if pool and timed and pool.pays_for(statistics.median_low(seconds) * left):
            yield from _by_workers(work, items[place:], pool)
            return
        start = time.thread_time()
        result = _attempt(work, item)
        seconds.append(time.thread_time() - start)
        yield result


def _by_workers(
    work: Callable[[Item], Result], items: Sequence[Item], pool: _Pool
) -> Iterator[Result | FileError]:
    """In rounds, because joblib does not wait for a slow caller, and results would pile up."""
    pool.running = True
    with parallel_config(**pool.config):
        batches = effective_n_jobs(None) * _BATCHES_A_ROUND
        size = max(1, min(_LARGEST_BATCH, len(items) // batches))
        parallel = Parallel(return_as="generator", batch_size=size, max_nbytes=None)
    step = size * batches
    with parallel:
        for start in range(0, len(items), step):
            yield from parallel(delayed(_attempt)(work, item) for item in items[start:][:step])


def _attempt(work: Callable[[Item], Result], item: Item) -> Result | FileError:
    try:
        with one_thread():
            return work(item)
    except FileError as error:
        # A new one, since the traceback would keep the file's samples alive.
        return FileError(error.file, error.cause, error.remedy)


def _end_with(parent: int) -> None:
    """Make this worker end when the process that it works for does, even if that is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
