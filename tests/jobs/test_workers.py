import os
import subprocess
import sys

import pytest

from bearing_core.errors import FileError
from bearing_core.jobs.pool import in_parallel
from bearing_core.jobs.workers import spread
from harness.data import ROOT


def process_of(_):
    return os.getpid()


def test_results_keep_their_order_and_a_bad_file_stops_nothing(eager_workers):
    def square(number):
        if number == 77:
            raise FileError("77.csv", "It is bad.", "Mend it.")
        return number**2, os.getpid()

    steps = []
    with in_parallel(2):
        results = list(spread(square, range(1200), lambda *step: steps.append(step)))
    assert str(results.pop(77)) == "77.csv: It is bad. Mend it."
    assert [square for square, _ in results] == [n**2 for n in range(1200) if n != 77]
    assert {pid for _, pid in results[2:]} > {os.getpid()}
    assert steps == [(done, 1200) for done in range(1, 1201)]


def test_workers_wait_for_a_slow_caller(eager_workers, tmp_path):
    with in_parallel(2):
        results = spread(lambda number: (tmp_path / str(number)).touch(), range(1500))
        for _ in range(10):
            next(results)
        assert len(list(spread(abs, range(300)))) == 300  # The worker is through what it was sent.
        assert len(list(tmp_path.iterdir())) < 100
        assert len(list(results)) == 1490


def test_a_small_job_starts_no_worker():
    with in_parallel(2):
        assert set(spread(process_of, range(500))) == {os.getpid()}


def test_nothing_leaves_this_process_unless_asked(eager_workers):
    assert set(spread(process_of, range(20))) == {os.getpid()}


def test_the_work_goes_on_when_a_worker_dies(eager_workers):
    parent = os.getpid()
    with in_parallel(2):
        results = spread(lambda n: n if os.getpid() == parent else os._exit(1), range(90))
        assert list(results) == list(range(90))
        assert set(spread(process_of, range(20))) > {parent}


def test_a_fault_in_a_worker_reaches_the_caller(eager_workers):
    parent = os.getpid()
    with pytest.raises(ZeroDivisionError), in_parallel(2):
        list(spread(lambda _: 1 / (os.getpid() == parent), range(9)))


def test_abandoned_work_stops_and_spoils_nobody_else(eager_workers, tmp_path):
    with in_parallel(2):
        mine = spread(lambda number: (tmp_path / str(number)).touch(), range(1500))
        others = spread(abs, range(300))
    for _ in range(10):
        next(mine), next(others)
    mine.close()
    assert list(others) == list(range(10, 300))
    assert len(list(tmp_path.iterdir())) < 100


ENDLESS = """
import os
from bearing_core.jobs import pool, workers
pool.WORTH_WORKERS_S = -1
with pool.in_parallel(2):
    for pid in workers.spread(lambda _: os.getpid(), range(10**9)):
        if pid != os.getpid():
            print(pid, flush=True)
"""


def test_workers_end_when_their_parent_is_killed():
    command = [sys.executable, "-c", ENDLESS]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=ROOT, **quiet) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The workers share the pipe, so this times out while any of them lives.
        parent.communicate(timeout=60)
