"""Running work in a process of its own, to measure its peak memory and to cap it."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import psutil


class Cost(NamedTuple):
    """Processor seconds, and peak megabytes above what the process held before the work."""

    result: Any
    seconds: float
    megabytes: float


def _timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def cost_of(
    work: Callable[..., Any],
    *arguments: Any,
    warm_up: Callable[[], object],
    most_megabytes: float = 8000,
    most_seconds: float = 1200,
) -> Cost:
    """`warm_up` pays for the imports. Work that passes a cap is ended, with a `RuntimeError`."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(warm_up).result()
        worker = psutil.Process(pool.submit(_process_id).result())
        before = peak = worker.memory_info().rss
        running = pool.submit(_timed, work, *arguments)
        while not running.done():
            peak = max(peak, worker.memory_info().rss)
            if peak > most_megabytes * 1e6 or sum(worker.cpu_times()[:2]) > most_seconds:
                worker.kill()
                raise RuntimeError(f"It passed {most_megabytes:,} MB or {most_seconds:,} s.")
            time.sleep(0.01)
        result, seconds = running.result()
    return Cost(result, seconds, (peak - before) / 1e6)


def _process_id() -> int:
    return psutil.Process().pid
