"""Labels and names given in the live view, and their Undo."""

from dataclasses import replace

import numpy as np
import pytest

from bearing_core.analysis import Settings
from bearing_core.api.tune.actions import frame
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.errors import SettingError
from harness.sessions import use

MADE = [
    replace(
        simulate_recording(faults, severity=3, rpm=3000, seconds=0.5, seed=10 * number + repeat),
        name=f"{number} {repeat}",
        label=None,
    )
    for number, faults in enumerate([[], ["inner"]])
    for repeat in range(3)
]


@pytest.fixture
def project(session):
    settings = Settings(n_clusters=2, selection="efdse-pair", parameters={"m": 1.5})
    return use(session, MADE, settings)


def label(project, rows, text, recordings=False):
    layout = frame(project, {})["scene"]["layout"]
    runs = [[row, row + 1] for row in rows]
    value = {"runs": runs, "label": text, "recordings": recordings, "layout": layout}
    return frame(project, {"command": "label", "value": value})


def labels_of(project):
    return {name: each.label for name, each in project.recordings.items() if each.label}


def test_a_recording_is_labelled_in_one_step_that_keeps_the_tuning(project):
    before, settings = frame(project, {}), project.tuning.settings
    asked = before["labelling"]["next"]
    after = label(project, [asked["row"]], " worn ", recordings=True)
    assert labels_of(project) == {asked["file"]: "worn"}
    assert project.tuning.settings == settings
    assert list(after["names"].values()) == ["worn"]
    assert after["labelling"]["next"]["file"][0] != asked["file"][0]
    frame(project, {"command": "undo"})
    assert (labels_of(project), project.tuning.settings) == ({}, settings)
    assert not project.history


def test_a_second_label_in_a_cluster_gets_its_own_and_undo_takes_both_back(project):
    label(project, [0], "Left")
    assert len(label(project, [1], "right")["picture"]["slots"]) == 3
    assert label(project, [2], "LEFT")["scene"]["classes"] == ("Left", "right")
    for _ in range(2):
        undone = frame(project, {"command": "undo"})
    assert (len(undone["picture"]["slots"]), undone["scene"]["classes"]) == (2, ("Left",))


def test_the_weight_of_the_labels_moves_the_centres_in_flight(project):
    plain = frame(project, {})["picture"]["centres"]
    label(project, [0], "odd")

    def moved(weight):
        answer = frame(project, {"values": {"label_weight": weight}, "draft": True})
        return np.abs(answer["picture"]["centres"] - plain).max()

    assert moved(0) < moved(1) / 5 < moved(1) < moved(5)


def test_unlabelling_takes_a_windows_own_label_before_its_recordings(project):
    label(project, [0], "sound", recordings=True)
    label(project, [0], "odd")
    assert label(project, [0], "")["scene"]["classes"] == ("sound",)
    assert label(project, [0], "")["scene"]["classes"] == ()


def test_labels_that_are_switched_off_are_not_overwritten(session):
    truth = [replace(each, label="truth") for each in MADE]
    project = use(session, truth, Settings(use_labels=False, n_clusters=2))
    assert label(project, [0], "guess", recordings=True)["scene"]["classes"] == ("guess",)
    assert set(labels_of(project).values()) == {"truth"}


def test_windows_chosen_on_another_map_are_refused(project):
    value = {"runs": [[0, 1]], "label": "x", "recordings": False, "layout": "an older one"}
    with pytest.raises(SettingError, match="map has changed"):
        frame(project, {"command": "label", "value": value})


def test_a_name_goes_to_the_windows_that_its_box_stood_for(project):
    view = frame(project, {})["naming"]["view"]
    meant = project.tuning.on_show().analysis.labels == 1
    frame(project, {"values": {"n_clusters": 4}})
    value = {"view": view, "cluster": 1, "name": "Pump A"}
    boxes = frame(project, {"command": "name", "value": value})["naming"]["clusters"]
    named = [cluster for cluster, box in enumerate(boxes) if box["own"] == "Pump A"]
    assert np.array_equal(np.isin(project.tuning.on_show().analysis.labels, named), meant)
