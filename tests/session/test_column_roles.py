"""Roles that are changed in a project last, and those of released projects stay."""

from pathlib import Path

import numpy as np
import pytest

import bearing_core as bc
from bearing_core.projects.read_choices import with_roles, with_rows_independent
from bearing_core.session.cluster_names import rename
from bearing_core.workflows import intake
from bearing_core.workflows.labelling import give_label
from harness.sessions import upload
from tests.tables.made_up import FEATURES, as_csv, study

FOLDER = Path(__file__).with_name("version-1")


def change(project, **roles):
    project.update(lambda files: with_roles(files, roles), "a role")
    return project.files.data


def test_a_role_lasts_and_is_undone(session, restart):
    project = upload(session, {"mine.csv": as_csv(study())})
    change(project, load="feature")
    table = change(project, rpm="group")
    assert (table.names, table.group) == (["load", *FEATURES], "rpm")
    assert project.files.tables[0].roles["file"] == "tag"
    assert restart(session).project.files.data.digest == table.digest
    imported = upload(session, {"a.lensproject": intake.project_bytes(project)})
    assert imported is not project and imported.files.data.digest == table.digest
    assert change(project, rpm="tag").by_row
    for _ in range(3):
        project.undo()
    assert (project.files.data.names, project.files.data.group) == (FEATURES, "file")


def test_labels_and_names_stay_with_their_rows(session):
    frame = study().drop(columns="label")
    frame.loc[0, "crest"] = None
    project = upload(session, {"mine.csv": as_csv(frame)})
    analysis = project.tuning.settled().analysis
    give_label(project, analysis, np.arange(95) // 10 == 2, "worn", to_recordings=False)
    rename(project.tuning, analysis, analysis.labels[-1], "Pump A")
    for roles in ({"crest": "ignored"}, {"file": "tag"}):
        change(project, **roles)
        analysis = project.tuning.settled().analysis
        assert np.flatnonzero(analysis.space.table.class_codes >= 0).tolist() == [*range(21, 31)]
        assert project.tuning.window_names.of_clusters(analysis) == {analysis.labels[-1]: "Pump A"}


def test_a_role_that_cannot_be_changes_nothing(session):
    project = upload(session, {"mine.csv": as_csv(study())})
    with pytest.raises(bc.BearingLensError, match="“file” holds words"):
        change(project, file="feature")
    with pytest.raises(bc.BearingLensError, match="needs a feature"):
        change(project, **dict.fromkeys(FEATURES, "ignored"))
    assert project.files.data.names == FEATURES


def test_the_rows_of_several_tables_may_be_independent(session):
    parts = study().drop(columns="file").groupby("label")
    files = upload(session, {f"{label}.csv": as_csv(rows) for label, rows in parts}).files
    independent = with_rows_independent(files, True)
    assert (files.data.by_row, independent.data.by_row) == (False, True)
    assert not with_rows_independent(independent, False).data.by_row


def test_a_released_project_keeps_its_features_and_names(session, restart):
    upload(session, {"table.lensproject": (FOLDER / "table.lensproject").read_bytes()})
    for project in (session.project, restart(session).project):
        assert project.files.data.names == ["window", "load", *FEATURES]
        analysis = project.tuning.settled().analysis
        names = project.tuning.window_names.of_clusters(analysis)
        assert list(names.values()) == ["worn"]
        assert (analysis.labels == next(iter(names))).nonzero()[0][:4].tolist() == [3, 4, 5, 6]
    assert change(project, load="tag").names == ["window", *FEATURES]


def test_a_released_analysis_keeps_its_features():
    table = bc.load(FOLDER / "table.lens").space.table
    assert table.names == ["window", "load", *FEATURES] and table.by_row
