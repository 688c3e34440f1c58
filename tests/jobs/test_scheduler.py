"""Long work gives way to drags, background jobs give way to each other, and none waits for ever."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from unittest.mock import Mock

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import bearing_core as bc
from bearing_core.analysis import Pipeline
from bearing_core.api.downloads import Downloads
from bearing_core.api.signal.actions import ACTIONS as SIGNAL
from bearing_core.api.tune.actions import ACTIONS as TUNE
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.jobs import scheduler
from bearing_core.jobs.scheduler import dragging, give_way, queued
from bearing_core.jobs.threads import one_thread
from bearing_core.lessons import frames
from bearing_core.progress import silent
from bearing_core.session.view import View
from bearing_core.workflows import diagnoses, plant
from harness.sessions import upload, use
from tests.comparison.made_up import three_states
from tests.projects.files import wav

pytestmark = pytest.mark.usefixtures("one_process")


@pytest.fixture
def other():
    """Another visitor's thread."""
    with ThreadPoolExecutor(1) as thread:
        yield thread


@pytest.fixture
def endless_rests(monkeypatch):
    monkeypatch.setattr(scheduler, "STINT_S", 0)
    monkeypatch.setattr(scheduler, "REST_S", 1000)


def page_work():
    give_way()
    give_way()


def background_job(check=lambda: None):
    with queued(check) as step:
        step()
        step()


def held_up(future):
    return not wait([future], timeout=0.1).done


@pytest.mark.parametrize("work", [page_work, background_job])
def test_work_rests_only_while_a_hand_drags(other, endless_rests, work):
    assert other.submit(work).result(timeout=30) is None
    with dragging():
        running = other.submit(work)
        assert held_up(running)
    running.result(timeout=30)


@pytest.mark.parametrize("work", [page_work, background_job])
def test_an_endless_drag_starves_no_work(other, monkeypatch, work):
    monkeypatch.setattr(scheduler, "STINT_S", 0)
    monkeypatch.setattr(scheduler, "REST_S", 0.01)
    with dragging():
        assert other.submit(work).result(timeout=30) is None


def test_neither_a_frame_nor_short_work_rests(other, monkeypatch):
    monkeypatch.setattr(scheduler, "_rest", pytest.fail)
    with dragging():
        assert other.submit(page_work).result(timeout=30) is None
        monkeypatch.setattr(scheduler, "STINT_S", 0)
        page_work()


def test_jobs_go_one_at_a_time_and_a_waiting_one_can_be_abandoned(other, monkeypatch):
    monkeypatch.setattr(scheduler, "LONGEST_TURN_S", 1000)
    divisor = [1]
    with queued(lambda: None) as step:
        step()
        second = other.submit(background_job, lambda: 1 / divisor[0])
        assert held_up(second)
        divisor[0] = 0
        assert isinstance(second.exception(timeout=30), ZeroDivisionError)
    other.submit(background_job).result(timeout=30)


def test_a_step_that_never_ends_does_not_block_the_others(other):
    with queued(lambda: None) as step:
        step()
        assert other.submit(background_job).result(timeout=30) is None


def test_one_thread_lasts_until_the_last_threads_block_ends(other):
    def blas_threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    begun, first_is_over = threading.Event(), threading.Event()

    def second():
        with one_thread():
            begun.set()
            first_is_over.wait(30)
            return blas_threads()

    with threadpool_limits(2):
        with one_thread():
            limited, later = blas_threads(), other.submit(second)
            begun.wait(30)
        first_is_over.set()
        assert later.result(timeout=30) == limited


def signals(session):
    made = [simulate_recording(["outer"] * (n % 2), rpm=1200, seed=n) for n in range(4)]
    return use(session, [replace(each, name=f"{n}.wav") for n, each in enumerate(made)])


def points(session):
    project = use(session, three_states(), bc.Settings(algorithm="kmeans"))
    project.tuning.settled()
    return project


def figures(session):
    return points(session).tuning.settled().analysis


def files(session):
    return session


# What each needs beforehand, and the work. None is given a progress function that could rest.
LONG_WORK = {
    "reading files": (files, lambda to: upload(to, {f"{n}.wav": wav(300, n) for n in range(3)})),
    "features": (signals, lambda project: project.tuning.pipeline.table(bc.Settings())),
    "Trend": (signals, lambda project: plant.trends_of(project, silent)),
    "Diagnose": (signals, diagnoses.diagnosis_of),
    "Signal": (signals, lambda project: SIGNAL["groups"](project, {"wait": True})),
    "a report": (points, lambda project: Downloads(View.of(project)).report()),
    "figures": (figures, lambda analysis: [bc.plot_contours(analysis) for _ in range(2)]),
    "a lesson": (files, lambda _: frames.answer({"lesson": "stability", "values": {"c": "7"}})),
    "Stability": (figures, lambda analysis: analysis.stability()),
    "Compare": (files, lambda _: bc.compare(Pipeline(three_states()), ["kmeans"], n_runs=2)),
    "the parameter map": (points, lambda project: TUNE["sweep"](project, {})),
    "the tree": (points, lambda project: TUNE["tree"](project, {})),
}


@pytest.mark.parametrize("name", LONG_WORK)
def test_all_long_work_rests_beside_a_drag(name, session, other, monkeypatch):
    prepare, work = LONG_WORK[name]
    subject = prepare(session)
    monkeypatch.setattr(scheduler, "STINT_S", 0)
    monkeypatch.setattr(scheduler, "_rest", rest := Mock())
    with dragging():
        other.submit(work, subject).result()
    assert rest.called


def test_only_a_draft_frame_of_tune_is_a_drag(session, other, monkeypatch):
    project, dragged = points(session), []
    monkeypatch.setattr(scheduler, "BETWEEN_FRAMES_S", 0)
    monkeypatch.setattr(
        "bearing_core.jobs.cache.give_way", lambda: dragged.append(scheduler._is_dragged())
    )
    for draft in (True, False):
        dragged.clear()
        TUNE["frame"](project, {"values": {"n_clusters": 5}, "draft": draft})
        assert set(dragged) == {draft}
