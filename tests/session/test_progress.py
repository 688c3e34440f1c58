"""A student's ticks and answers are kept with the project that the class starts from."""

import pytest

from bearing_core.errors import SettingError
from bearing_core.projects.store import ProjectStore
from bearing_core.session.revisions import Tab, acting
from bearing_core.session.rig import RIG
from bearing_core.session.session import Session
from bearing_core.session.task_progress import LONGEST_ANSWER, TaskProgress, TaskRecord

ANSWER = "<b>Four</b>\n=1+1 ζ"


def test_progress_outlasts_a_restart_and_another_project(tmp_path):
    session = Session(ProjectStore(tmp_path))
    session.lab.progress.tick("states", "count", shown=True)
    session.start("Mine")
    session.lab.progress.write("states", "why", ANSWER)
    session.lab.progress.rename("A student")
    assert session.autosave.flush()
    from_disk = TaskProgress(ProjectStore(tmp_path).load(RIG).tuning.progress)
    for progress in (from_disk, Session(ProjectStore(tmp_path)).lab.progress):
        assert progress.entry("states", "count").shown
        assert (progress.name, progress.entry("states", "why").answer) == ("A student", ANSWER)
        assert progress.entry("other", "why") == TaskRecord()


def test_a_stale_tab_keeps_its_answer_and_puts_no_other_behind(tmp_path):
    session = Session(ProjectStore(tmp_path))
    revision = session.revisions.present
    with acting(Tab("stale", 0)):
        session.lab.progress.write("states", "why", "Because")
    assert session.lab.progress.entry("states", "why").answer == "Because"
    assert session.revisions.present == revision


def test_damage_or_too_long_an_answer_costs_no_other():
    progress = TaskProgress(
        {"name": 3, "tasks": {"a/bad": {"answer": 1}, "a/good": {"answer": "Yes"}}}
    )
    with pytest.raises(SettingError, match="Shorten"):
        progress.write("a", "good", "x" * (LONGEST_ANSWER + 1))
    assert progress.plain() == {"tasks": {"a/good": {"answer": "Yes"}}}
