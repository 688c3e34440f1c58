"""Background jobs give way to drags and to each other, and none waits for ever."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from bearing_core.jobs import scheduler as module
from bearing_core.jobs.scheduler import Turns


@pytest.fixture
def pool():
    with ThreadPoolExecutor(1) as threads:
        yield threads


def job(turns, check=lambda: None):
    with turns.background(check) as step:
        step()
        step()


def held_up(future):
    return not wait([future], timeout=0.1).done


def test_a_job_waits_for_a_drag(pool, monkeypatch):
    monkeypatch.setattr(module, "LONGEST_REST_S", 1000)
    turns = Turns()
    with turns.dragging():
        running = pool.submit(job, turns)
        assert held_up(running)
    running.result(timeout=30)


def test_an_endless_drag_does_not_starve_a_job(pool):
    turns = Turns()
    with turns.dragging():
        assert pool.submit(job, turns).result(timeout=30) is None


def test_jobs_go_one_at_a_time_and_a_waiting_one_can_be_abandoned(pool, monkeypatch):
    monkeypatch.setattr(module, "LONGEST_TURN_S", 1000)
    turns, divisor = Turns(), [1]
    with turns.background(lambda: None) as step:
        step()
        second = pool.submit(job, turns, lambda: 1 / divisor[0])
        assert held_up(second)
        divisor[0] = 0
        assert isinstance(second.exception(timeout=30), ZeroDivisionError)
    pool.submit(job, turns).result(timeout=30)


def test_a_step_that_never_ends_does_not_block_the_others(pool):
    turns = Turns()
    with turns.background(lambda: None) as step:
        step()
        assert pool.submit(job, turns).result(timeout=30) is None


def test_a_pages_work_rests_only_while_a_hand_drags(pool, monkeypatch):
    monkeypatch.setattr(module, "LONGEST_REST_S", 1000)
    monkeypatch.setattr(module, "REST_PER_WORK", 1e12)
    turns = Turns()
    rest = turns.giving_way()
    assert pool.submit(rest).result(timeout=30) is None
    with turns.dragging():
        resting = pool.submit(rest)
        assert held_up(resting)
    resting.result(timeout=30)
