"""In a blind lab, no task tells the browser the truth."""

import json

import pytest

from bearing_core.datasets.simulator import ORDERS
from bearing_core.lessons.page_tasks import PageState
from bearing_core.lessons.student_tasks import StudentTasks, TaskRequest
from tests.lab.classroom import reveal, tune, visit

LESSON = """
title = "Lab"

[[try]]
id = "count"
on = "tune"
do = "Find the states."
see = "Secret: there are three."
set = { n_clusters = 3 }
expect = { clusters = 3 }

[[try]]
id = "method"
on = "tune"
do = "Use FCM."
see = "Secret: it finds three."
expect = { algorithm = "fcm" }

[[try]]
id = "any"
on = "tune"
do = "Ask for more than two."
see = "It gives what you ask."
set = { n_clusters = 5 }
expect = { clusters = [3, inf] }
safe = true

[[try]]
id = "line"
on = "signal"
recording = "Secret-spalled/2-Secret-spalled.npz"
do = "Find its line."
set = { cursor = 139 }
expect = { cursor_on = "outer" }

[[try]]
id = "lost"
on = "signal"
recording = "Secret-misspelt.npz"
ask = "What is wrong?"
"""


@pytest.fixture
def lessons(tmp_path):
    (tmp_path / "lab.toml").write_text(LESSON, encoding="utf-8")
    return tmp_path


def test_no_tick_hint_or_show_me_tells_until_the_truth_is_revealed(serve, folder, lessons):
    def ask(action, task, **more):
        heard.append(student.answer(TaskRequest(action, "lab", task, **more)))
        return heard[-1]["tasks"][0]

    def ticked():
        view = PageState(recording=recording["link"], cursor=25 * ORDERS.outer, shaft=25)
        return [
            ask("tick", each, view=view)["ticked"] for each in ("count", "method", "any", "line")
        ]

    users = serve(folder)
    student, heard = StudentTasks(visit(users), lessons), []
    recording, before = student.for_panel()[3]["recording"], student.session.project.tuning.settings
    assert users.config.blind.labels[recording["name"]] == "Secret-spalled"
    assert not any(ask("show", each)["shows"] or heard[-1]["view"] for each in ("count", "line"))
    assert student.session.project.tuning.settings == before
    tune(student.session, values={"n_clusters": 3})
    assert ticked() == [False, True, True, False]
    sent = json.dumps([heard, student.for_panel(), student.for_learn()[0]])
    assert "what you ask" in sent
    assert not [word for word in ("Secret", "outer", "n_clusters", '"139') if word in sent]
    reveal(users, truth=True)
    visit(users)
    assert ticked() == [True] * 4 and "three" in ask("tick", "count")["see"]


def test_tasks_tick_only_on_the_served_recordings(serve, folder, lessons):
    student = StudentTasks(visit(serve(folder, blind=False)), lessons)
    student.session.start("Mine")
    assert student.is_elsewhere
    assert not student.answer(TaskRequest("tick", "lab", "method"))["tasks"][0]["ticked"]
    student.answer(TaskRequest("return"))
    student.session.finish_pending()
    assert student.answer(TaskRequest("tick", "lab", "method"))["tasks"][0]["ticked"]
