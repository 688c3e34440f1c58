"""Editing an open project, undoing that, and tabs that are behind."""

from dataclasses import replace

import pytest

from bearing_core.analysis import Settings
from bearing_core.bearings import FaultOrders
from bearing_core.errors import SettingError
from bearing_core.projects.edits import AS_READ
from bearing_core.session.cluster_names import rename
from bearing_core.session.revisions import Tab, acting
from bearing_core.session.rig import RIG, rig_pipeline
from bearing_core.workflows import intake
from harness.sessions import upload
from tests.projects.files import wav


def for_all(project, **values):
    return dict.fromkeys(project.recordings, values)


def test_each_project_comes_back_as_it_was_left(session, project, tuned):
    session.select(RIG)
    assert session.project.tuning.settings == Settings()
    for seed in range(3):
        session.start()
        upload(session, {"other.wav": wav(seed=seed)})
    assert project not in session.open_projects
    session.select(project.id)
    assert (session.project.tuning.settings, len(session.project.recordings)) == (tuned, 6)
    session.project.update(lambda files: files.without(files.files), "removing all")
    assert session.project.tuning.pipeline is rig_pipeline()
    session.to_undo.undo()
    assert (session.project.tuning.settings, len(session.project.recordings)) == (tuned, 6)


def test_a_speed_keeps_the_tuning_and_the_names_of_clusters(project, tuned):
    names = project.tuning.window_names
    project.edit_metadata(for_all(project, rpm=1200))
    assert {recording.rpm for recording in project.tuning.pipeline.data} == {1200}
    assert (project.tuning.settings, project.tuning.window_names) == (tuned, names)
    project.edit_metadata(for_all(project, rpm=AS_READ))
    assert not project.files.edits


def test_a_new_class_frees_the_count_and_keeps_the_fuzzifier(session, project, tuned):
    upload(session, {"outer/0.wav": wav(2500)})
    assert project.tuning.settings == replace(tuned, n_clusters=None)
    assert project.tuning.settled().analysis.n_clusters == 3


def test_settings_that_the_data_can_no_longer_follow_are_dropped(project, tuned):
    project.tuning.change(
        replace(tuned, selection="separation", only=("folder", "inner"), n_clusters=4)
    )
    project.edit_metadata(for_all(project, label=" "))
    assert project.tuning.settings == Settings(n_clusters=4, parameters={"m": 1.4})


def test_a_bad_edit_changes_nothing(project):
    before = project.files, len(project.history)
    with pytest.raises(SettingError, match=r"rate of inner/0\.wav must be above 0"):
        project.edit_metadata({"normal/0.wav": {"label": "x"}, "inner/0.wav": {"fs": 0}})
    assert (project.files, len(project.history)) == before


def test_a_typed_label_joins_its_class_whatever_its_capitals(project):
    project.edit_metadata({"inner/0.wav": {"label": "Normal"}})
    assert {each.label for each in project.recordings.values()} == {"inner", "normal"}
    project.edit_metadata({n: {"label": "Inner"} for n in ("inner/1.wav", "inner/2.wav")})
    assert {each.label for each in project.recordings.values()} == {"Inner", "normal"}


def test_one_undo_takes_back_every_kind_of_change_one_step_at_a_time(project):
    def state():
        metadata = [(r.name, r.label, r.orders) for r in project.recordings.values()]
        tuning = project.tuning
        return metadata, tuning.settings, dict(tuning.window_names.spans), {**project.preferences}

    def pick_features():
        names = project.tuning.settled().analysis.space.table.names[:2]
        project.tuning.change_features(selection="by-hand", features=names)

    changes = [
        pick_features,
        lambda: project.edit_metadata({"inner/0.wav": {"label": "worn"}}),
        lambda: project.edit_metadata(for_all(project, orders=FaultOrders(5.4, 3.6, 4.7))),
        lambda: rename(project.tuning, project.tuning.settled().analysis, 0, "mine"),
        lambda: project.prefer("baseline", [0, 3], "moving the baseline"),
        lambda: project.update(lambda files: files.without(["normal/1.wav"]), "removing"),
        lambda: project.tuning.change_features(selection="auto", features=()),
    ]
    states = []
    for change in changes:
        states.append(state())
        change()
        assert state() != states[-1]
    while states:
        project.undo()
        assert state() == states.pop()


def test_the_revision_only_rises_across_data_projects_and_restarts(session, project, restart):
    seen = [project.tuning.revision]
    project.edit_metadata(for_all(project, rpm=900))
    seen.append(project.tuning.revision)
    session.select(RIG)
    seen.append(session.project.tuning.revision)
    session.select(project.id)
    seen += [project.tuning.revision, restart(session).project.tuning.revision]
    assert seen == sorted(set(seen))


def test_a_tab_that_is_behind_writes_nothing_back_and_exports_what_it_shows(session, project):
    one, two = (Tab(id, session.revisions.present) for id in "12")
    with acting(one):
        for m in (1.5, 1.6):  # Its own changes never put it behind.
            project.tuning.tune({"m": m})
    session.note_shown(one)
    assert not session.revisions.is_behind(one)
    two = replace(two, revision=session.revisions.present)
    with acting(two):
        project.tuning.change(Settings(algorithm="kmeans", n_clusters=2))
    before = session.revisions.present
    with acting(one):
        project.tuning.change(Settings(algorithm="gk"))
        project.edit_metadata(for_all(project, label="lost"))
        project.preferences["x"] = 1
        project.undo()
        session.rename("Lost")
        session.delete(project.id)
    assert (session.revisions.present, project.tuning.settings.algorithm) == (before, "kmeans")
    assert session.revisions.was_refused(one)
    assert session.shown_in(one.id).analysis.settings.parameters["m"] == 1.6
    assert session.shown_in(two.id).analysis.settings.algorithm == "kmeans"


def test_what_was_meant_for_one_project_never_lands_in_another(session, project):
    drawn = Tab("1", session.revisions.present)
    with acting(drawn):
        session.select(RIG)
        session.project.tuning.change(Settings(seed=7))
    assert session.project.tuning.settings.seed == 0
    intake.receive(session, [("late.wav", wav(seed=8))], into=project.id)
    intake.finish(session, lambda *step: None)
    assert session.project is project and "late.wav" in project.recordings


def test_a_control_that_was_drawn_for_other_data_does_nothing(project):
    old = project.tuning
    project.edit_metadata(for_all(project, rpm=900))
    steps = len(project.history)
    old.change(Settings(seed=9))
    assert (project.tuning.settings.seed, len(project.history)) == (0, steps)
