"""Many seeded fits, shared with other cores when they take long enough to repay starting them."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from functools import cache
from typing import NamedTuple

from joblib.externals import loky
from sklearn.base import clone

from bearing_core.arrays import Floats
from bearing_core.clustering import Clusterer
from bearing_core.errors import CollapseWarning

# Each worker imports the libraries anew, which takes a second or two and 150 MB.
WORTH_WORKERS_S, MOST_WORKERS, WORKER_IDLE_S = 2.0, 3, 60
QUEUED_FOR_EACH = 2


class Task(NamedTuple):
    model: Clusterer
    X: Floats
    weights: Floats

    @property
    def random(self) -> bool:
        return "random_state" in self.model.get_params()


class Fit(NamedTuple):
    model: Clusterer
    seconds: float


def fit_once(task: Task, seed: int) -> Fit:
    """From a single start, so that runs show how much the start matters."""
    model = clone(task.model)
    if task.random:
        model.set_params(random_state=seed, n_init=1)
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        model.fit(task.X, sample_weight=task.weights)
    return Fit(model, time.perf_counter() - started)


def fit_round(
    tasks: Sequence[Task], seed: int, before_each: Callable[[], None] = lambda: None
) -> list[Fit]:
    fits = []
    for task in tasks:
        before_each()
        fits.append(fit_once(task, seed))
    return fits


@cache
def _pool(n_workers: int) -> loky.ProcessPoolExecutor:
    """Not joblib's own pool: abandoning that ends the work of every visitor who is using it."""
    return loky.ProcessPoolExecutor(n_workers, timeout=WORKER_IDLE_S)


def fit_rounds(
    tasks: Sequence[Task],
    seeds: Sequence[int],
    round_seconds: float,
    jobs: int | None,
    before_each: Callable[[], None],
) -> Iterator[tuple[int, list[Fit]]]:
    """Each seed with its fits, in any order. `jobs` counts this process, which never waits.

    It takes seeds from the front while workers take them from the back, so a worker that is slow
    to start, or is lost, costs nothing.
    """
    n_workers = min(loky.cpu_count() - 1, MOST_WORKERS if jobs is None else jobs - 1)
    if round_seconds * len(seeds) < WORTH_WORKERS_S:
        n_workers = 0
    waiting, sent = list(seeds), dict[int, Future[list[Fit]]]()
    try:
        while waiting or sent:
            while len(waiting) > 1 and len(sent) < QUEUED_FOR_EACH * n_workers:
                try:
                    future = _pool(n_workers).submit(fit_round, tasks, waiting[-1])
                    sent[waiting.pop()] = future
                except BrokenExecutor:
                    _pool.cache_clear()
                    n_workers = 0
            if waiting:
                seed = waiting.pop(0)
            else:
                seed, future = sent.popitem()
                future.cancel()
            yield seed, fit_round(tasks, seed, before_each)
            for seed in [seed for seed, future in sent.items() if future.done()]:
                future = sent.pop(seed)
                if future.exception() is None:
                    yield seed, future.result()
                else:
                    waiting.append(seed)
                    n_workers = 0
    finally:
        for future in sent.values():
            future.cancel()
