import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.sweeps.shared_jobs import Errands
from bearing_core.jobs import workers
from bearing_core.jobs.cache import MemoryCache
from tests.comparison.made_up import three_states

REQUESTS = [Settings(algorithm=key) for key in ("gkfp", "dbscan", "fcm", "kmeans")]


@pytest.fixture(scope="module")
def space():
    return Pipeline(three_states()).space(Settings())


def go_on(*progress):
    pass


def process_of(space, request, check):
    return os.getpid()


def failing(space, request, check):
    raise LookupError(request.algorithm)


def test_the_quickest_come_first_and_what_is_known_before_them(space):
    errands = Errands(process_of, space, MemoryCache(9), "kind", 0, jobs=1)
    list(errands.results(REQUESTS[1:2], go_on))
    order = [request.algorithm for request, _ in errands.results(REQUESTS, go_on)]
    assert order == ["dbscan", "fcm", "kmeans", "gkfp"]


def test_two_visitors_divide_the_work_and_both_get_all_of_it(space):
    done, both_at_work = Counter(), threading.Barrier(2, timeout=60)

    def work(space, request, check):
        both_at_work.wait()
        done[request] += 1
        return request.algorithm

    errands = Errands(work, space, MemoryCache(9), "kind", 0, jobs=1)
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: dict(errands.results(REQUESTS, go_on)), range(2)))
    assert answers == [{each: each.algorithm for each in REQUESTS}] * 2
    assert set(done.values()) == {1}


def test_workers_do_what_is_wanted_later(space, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_WORKERS_S", -1)
    errands = Errands(process_of, space, MemoryCache(9), "kind", 0, jobs=2)
    deadline = time.monotonic() + 120
    with errands.begun(REQUESTS):
        while errands.memory.get(errands.key(REQUESTS[2])) is None and time.monotonic() < deadline:
            time.sleep(0.05)
    assert os.getpid() not in dict(errands.results(REQUESTS, go_on)).values()


def test_an_error_reaches_the_caller_and_blocks_no_later_attempt(space, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_WORKERS_S", -1)
    memory = MemoryCache(9)
    with pytest.raises(LookupError):
        list(Errands(failing, space, memory, "kind", 0, jobs=2).results(REQUESTS, go_on))
    again = Errands(process_of, space, memory, "kind", 0, jobs=1)
    assert len(list(again.results(REQUESTS, go_on))) == len(REQUESTS)
