"""The same work on many files: in this process, or wherever `joblib.parallel_config` says."""

import os
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import psutil
from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend

from bearing_core.errors import FileError
from bearing_core.threads import one_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

# A new process spends a second or two on imports, so less work than this is quicker alone.
WORTH_WORKERS_S = 4.0
_TIMED_ITEMS = 9
_LARGEST_BATCH = 8
_BATCHES_A_ROUND = 32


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


def end_with(parent: int) -> None:
    """Make this worker end when the process that it works for does, even if that is killed."""

    def watch() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _results(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result | FileError]:
    backend, jobs = get_active_backend()
    if hasattr(backend, "client"):  # A Dask cluster, which is running already.
        yield from _by_workers(work, items)
        return
    seconds: deque[float] = deque(maxlen=_TIMED_ITEMS)
    for place, item in enumerate(items):
        left = len(items) - place
        # The lower median passes over a first item that pays for imports.
        long = len(seconds) > 1 and statistics.median_low(seconds) * left > WORTH_WORKERS_S
        if jobs and long and left > 1 and effective_n_jobs(jobs) > 1:
            yield from _by_workers(work, items[place:])
            return
        start = time.perf_counter()
        result = _attempt(work, item)
        seconds.append(time.perf_counter() - start)
        yield result


def _by_workers(
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result | FileError]:
    """In rounds, because joblib does not wait for a slow caller, and results would pile up."""
    batches = effective_n_jobs(None) * _BATCHES_A_ROUND
    size = max(1, min(_LARGEST_BATCH, len(items) // batches))
    step = size * batches
    with Parallel(return_as="generator", batch_size=size, max_nbytes=None) as parallel:
        for start in range(0, len(items), step):
            yield from parallel(delayed(_attempt)(work, item) for item in items[start:][:step])


def _attempt(work: Callable[[Item], Result], item: Item) -> Result | FileError:
    try:
        with one_thread():
            return work(item)
    except FileError as error:
        # A new one, since the traceback would keep the file's samples alive.
        return FileError(error.file, error.cause, error.remedy)
