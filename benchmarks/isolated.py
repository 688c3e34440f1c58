"""Running work in a process of its own, to measure its peak memory and to cap it."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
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


class CommandCost(NamedTuple):
    """The time and memory of a command, with its start and all its worker processes."""

    seconds: float
    processor_seconds: float
    peak_mb: float


def cost_of_command(arguments: list[object], cache: Path) -> CommandCost:
    command = [sys.executable, "-m", "bearing_core", *map(str, arguments)]
    environment = {**os.environ, "BEARING_LENS_CACHE": str(cache)}
    quiet = subprocess.DEVNULL
    start, peak, busy = time.perf_counter(), 0, dict[int, float]()
    with psutil.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                busy |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            # Looking more often would take a share of the second worker's core.
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return CommandCost(time.perf_counter() - start, sum(busy.values()), peak / 1e6)


def _process_id() -> int:
    return psutil.Process().pid
