from dataclasses import replace

import pytest

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.names import (
    QUORUM,
    WindowNames,
    labels_from,
    members,
    proposed_names,
    state_names,
    voters,
)
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.diagnosis import verdict_on

RIG = {each.name: each for each in simulate_rig()[:135] if each.rpm == 900}


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(list(RIG.values()))


@pytest.fixture(scope="module")
def analysis(pipeline):
    return pipeline.run(Settings())


def test_faults_are_proposed_from_a_few_recordings_of_each_cluster(analysis):
    files = [file for counts in members(analysis) for file in voters(counts)]
    assert len(set(files)) == 3 * QUORUM
    verdicts = {file: verdict_on(RIG[file]).without_spectra() for file in files}
    classes = state_names(analysis)
    proposed = {classes[n]: name for n, name in proposed_names(analysis, verdicts).items()}
    assert proposed == {"inner": "Inner race", "outer": "Outer race"}
    assert not proposed_names(analysis, {file: verdicts[file] for file in files[::2]})


def test_a_name_follows_its_windows_through_other_clusterings(pipeline, analysis):
    inner = analysis.labels == state_names(analysis).index("inner")
    names = WindowNames().given(analysis.space.table, inner, "Pump A")
    for settings in (Settings(n_clusters=6), Settings(algorithm="gk", window_length=8000)):
        other = pipeline.run(settings)
        expected = {n: "Pump A" for n, state in enumerate(state_names(other)) if state == "inner"}
        assert expected
        assert names.of_clusters(other) == expected
    assert not names.of_clusters(pipeline.run(Settings(n_clusters=1)))
    assert not names.given(analysis.space.table, inner, "").of_clusters(analysis)


def test_names_do_not_pass_to_other_recordings_of_the_same_name(analysis):
    names = WindowNames().given(analysis.space.table, analysis.labels >= 0, "all")
    others = [each for each in simulate_rig(1)[:135:5] if each.name in RIG]
    assert not names.of_clusters(Pipeline(others).run(Settings()))


def test_a_cluster_that_holds_several_classes_is_not_called_by_one(pipeline):
    assert state_names(pipeline.run(Settings(n_clusters=1))) == ["healthy or inner or outer"]


def test_the_users_name_comes_before_the_class_and_that_before_the_proposal(pipeline, analysis):
    assert state_names(analysis.named({0: "mine"}, {1: "Ball"}))[:2] == [
        "mine",
        state_names(analysis)[1],
    ]
    blind = pipeline.run(Settings(use_labels=False, n_clusters=3))
    assert state_names(blind.named({0: "mine"}, {1: "Ball"})) == ["mine", "Ball?", "cluster 2"]


def test_names_become_labels(analysis):
    names = {n: name for n, name in enumerate(state_names(analysis)) if name != "healthy"}
    expected = {file: each.label for file, each in RIG.items() if each.label != "healthy"}
    assert labels_from(analysis, names) == expected


def test_typical_recordings_carry_a_label_to_a_further_cluster():
    settings = Settings(n_clusters=3, selection="efdse-pair")
    features = {}
    few = [replace(each, label=None if n > 14 else "idle") for n, each in enumerate(RIG.values())]
    for _ in range(4):
        asked = Pipeline(few, features).run(settings).label_next[0]
        few = [replace(each, label="idle") if each.name == asked else each for each in few]
    assert state_names(Pipeline(few, features).run(settings)).count("idle") == 3
