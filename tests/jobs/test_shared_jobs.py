import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from bearing_core.analysis import Settings
from bearing_core.analysis.sweeps.shared_jobs import quickest_first
from bearing_core.jobs.cache import MemoryCache
from bearing_core.jobs.pool import in_parallel
from bearing_core.jobs.workers import SharedJobs
from bearing_core.progress import silent

ITEMS = "abcd"


def process_of(item, check):
    return os.getpid()


def failing(item, check):
    raise LookupError(item)


def test_what_is_known_comes_first():
    jobs = SharedJobs(process_of, MemoryCache(9), "kind", 0)
    list(jobs.results("c", silent))
    assert [item for item, _ in jobs.results(ITEMS, silent)] == list("cabd")


def test_settings_that_need_a_search_come_last():
    requests = [Settings(algorithm=key) for key in ("gkfp", "dbscan", "fcm", "kmeans")]
    order = [each.algorithm for each in quickest_first(requests)]
    assert order == ["fcm", "kmeans", "dbscan", "gkfp"]


def test_two_visitors_divide_the_work_and_both_get_all_of_it():
    done, both_at_work = Counter(), threading.Barrier(2, timeout=60)

    def work(item, check):
        both_at_work.wait()
        done[item] += 1
        return item.upper()

    jobs = SharedJobs(work, MemoryCache(9), "kind", 0)
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: dict(jobs.results(ITEMS, silent)), range(2)))
    assert answers == [{each: each.upper() for each in ITEMS}] * 2
    assert set(done.values()) == {1}


def test_workers_do_what_is_wanted_later(eager_workers):
    jobs, deadline = SharedJobs(process_of, MemoryCache(9), "kind", 0), time.monotonic() + 120
    with in_parallel(2), jobs.begun(ITEMS):
        while jobs.known(ITEMS[0]) is None and time.monotonic() < deadline:
            time.sleep(0.02)
    assert os.getpid() not in dict(jobs.results(ITEMS, silent)).values()


def test_one_job_means_no_worker(eager_workers, monkeypatch):
    monkeypatch.setattr(threading, "Thread", pytest.fail)
    jobs = SharedJobs(process_of, MemoryCache(9), "kind", 60)
    with in_parallel(1):
        assert set(dict(jobs.results(ITEMS, silent)).values()) == {os.getpid()}


def test_an_error_reaches_the_caller_and_blocks_no_later_attempt(eager_workers):
    memory = MemoryCache(9)
    with in_parallel(2), pytest.raises(LookupError):
        list(SharedJobs(failing, memory, "kind", 0).results(ITEMS, silent))
    with in_parallel(1):
        again = SharedJobs(process_of, memory, "kind", 0)
        assert len(list(again.results(ITEMS, silent))) == len(ITEMS)
