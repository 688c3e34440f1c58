"""Tasks on Tune and Signal: when they tick, what is kept, and what the browser is told."""

import json

import numpy as np
import pytest

from bearing_core.datasets.simulator import ORDERS
from bearing_core.diagnosis import name_fault
from bearing_core.errors import SettingError
from bearing_core.lessons.catalogue import lessons
from bearing_core.lessons.page_tasks import PageState
from bearing_core.lessons.starter_lab import LAB
from bearing_core.lessons.student_tasks import StudentTasks, TaskRequest
from bearing_core.projects.store import ProjectStore
from bearing_core.session.access import Access
from bearing_core.session.cluster_names import rename
from bearing_core.session.rig import RIG, rig_files
from bearing_core.session.session import Session
from tests.pages.learn.test_own_lessons import ON_PAGES, WITH_EXHIBIT, write

OUTER = "simulated outer, 900 rpm, heavy load, run 1"


@pytest.fixture
def student(tmp_path):
    write(tmp_path, "1-find.toml", ON_PAGES)
    return StudentTasks(Session(ProjectStore(tmp_path / "home")), tmp_path)


def told(student, action, lesson, task, **more):
    return student.answer(TaskRequest(action, lesson, task, **more))["tasks"][0]


def ticks(student, lesson, task, **view):
    return told(student, "tick", lesson, task, view=PageState(**view))["ticked"]


def test_show_me_on_tune_ticks_keeps_the_seed_and_can_be_undone(student):
    project = student.session.project
    project.tuning.change(project.tuning.settings.untuned("gk", seed=5))
    project.tuning.tune({"n_clusters": 2})
    before = project.tuning.settings
    assert not ticks(student, "find", "apart") and "says nothing" not in json.dumps(
        student.for_learn()
    )
    told(student, "show", "find", "apart")
    settings = project.tuning.settings
    assert (settings.algorithm, settings.n_clusters, settings.seed) == ("fcm", 7, 5)
    assert "says nothing" in told(student, "tick", "find", "apart", shown=True)["see"]
    assert project.progress.entry("find", "apart").shown
    project.undo()
    assert project.tuning.settings == before


def test_a_signal_task_ticks_only_on_its_recording_and_within_reach_of_its_line(student):
    on_line = ORDERS.outer * 15
    shown = student.answer(TaskRequest("show", "find", "line"))["view"]
    assert shown == {"channel": "bearing 1", "cursor": "83.4", "recording": OUTER}
    assert not ticks(student, "find", "line", recording=OUTER[:-1] + "2", cursor=on_line, shaft=15)
    for cursor in (None, 0.97 * on_line, 1.03 * on_line, ORDERS.inner * 15):
        assert not ticks(student, "find", "line", recording=OUTER, cursor=cursor, shaft=15)
    assert ticks(student, "find", "line", recording=OUTER, cursor=1.01 * on_line, shaft=15)


def test_work_stays_with_its_task_through_edits_and_a_fresh_start(student):
    told(student, "write", "find", "why", answer="The outer race")
    assert not ticks(student, "find", "why")
    head, *tasks = ON_PAGES.replace("Which part", "What").split("[[try]]")
    (student.folder / "1-find.toml").unlink()
    write(student.folder, "4-find.toml", "[[try]]".join([head, *tasks[::-1]]))
    student.session.delete(RIG)
    assert student.session.autosave.flush()
    again = StudentTasks(Session(ProjectStore(student.folder / "home")), student.folder)
    assert [task["answer"] for task in again.for_panel()] == ["The outer race", "", ""]
    for no_question in ("gone", "apart"):
        with pytest.raises(SettingError, match="Copy any answer"):
            told(student, "write", "find", no_question, answer="Late")


def test_an_exhibits_tick_is_judged_on_the_server(student):
    write(student.folder, "count.toml", WITH_EXHIBIT)
    (task,) = lessons(student.folder)["count"].tasks
    for count, ticked in (("4", False), ("3", True)):
        assert (
            told(student, "tick", "count", task.id, values={"n_clusters": count})["ticked"]
            is ticked
        )
    assert not told(student, "clear", "count", "")["ticked"]


def test_reset_keeps_the_ticks_that_a_lecturer_sees(tmp_path):
    student = StudentTasks(
        Session(ProjectStore(tmp_path), Access(owner=False)), None, has_class=True
    )
    student.session.lab.progress.tick("fault", lessons()["fault"].tasks[0].id)
    assert told(student, "clear", "fault", "")["ticked"]


def test_a_recording_that_is_not_served_is_a_mistake_with_its_line(student):
    write(student.folder, "1-find.toml", ON_PAGES.replace("run 1", "run 9"))
    (mistake,) = map(str, student.mistakes())
    assert mistake.startswith("1-find.toml, line 15: No recording") and "Did you mean" in mistake
    assert student.for_panel()[1]["recording"] is None


def test_each_fault_that_the_lab_asks_for_shows_in_its_signal():
    recordings = {each.name: each for each in rig_files().recordings}
    asked = [each for each in lessons(LAB)["faults"].tasks if each.asks and each.recording]
    labels = set()
    for recording in (recordings[task.recording] for task in asked):
        labels.add(recording.label)
        found = name_fault(
            np.asarray(recording.samples), recording.fs, recording.rpm, ORDERS
        ).faults
        assert set(found) == set(recording.label.split(" + ")) - {"healthy"}
    assert labels == {each.label for each in recordings.values()}


def test_the_labs_tasks_on_tune_can_be_done_without_labels_and_tick_no_earlier(student):
    def done(lesson, task, **view):
        student.session.lab.progress.untick(lesson, [task])
        return ticks(student, lesson, task, **view)

    student, tuning = StudentTasks(student.session, LAB), student.session.project.tuning
    tuning.change(tuning.settings.untuned(use_labels=False))
    holding = []
    for count in (2, 7, 9, 10, 14):
        tuning.tune({"n_clusters": count})
        assert done("states", "many") == (count >= 10)
        assert len(set(tuning.settled().analysis.labels)) == count
        if count in (2, 7, 14) and done("states", "holds"):
            holding.append(count)
            assert tuning.settled().analysis.stability().jaccard.mean() > 0.75
    assert holding == [7]
    assert "speed" in tuning.settled().analysis.space.groups
    assert [done("states", "speed", colour_by=by) for by in ("cluster", "fact:speed")] == [0, 1]
    assert [done("method", "map", tab=tab) for tab in ("Details", "Parameter map")] == [0, 1]
    assert not done("method", "pin")
    tuning.pin(tuning.settled())
    assert done("method", "pin") and not done("method", "gk")
    tuning.change(tuning.settings.untuned("gk").tuned({"n_clusters": 7}))
    assert done("method", "gk") and not done("method", "density")
    tuning.change(tuning.settings.untuned("fn-dbscan"))
    assert done("method", "density")
    for cluster in (0, 1):
        assert not done("faults", "names")
        rename(tuning, tuning.settled().analysis, cluster, f"State {cluster}")
    assert done("faults", "names")
