"""What the default chooses for each purpose, on simulated machines."""

from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.links import from_query, to_query
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.errors import SettingError
from bearing_core.features import SeparationSelector
from bearing_core.features.families.catalogue import STANDARD_FAMILIES
from bearing_core.features.selection.compensation import speeds_vary
from bearing_core.features.selection.generalisation import held_out_score
from tests.features.machines import LARGE, SMALL, machine

KINDS = (None, "inner", "outer", "ball")
FAULTS = Settings(purpose="faults")
TRAINED = [machine(part, **SMALL, run=run) for part in KINDS for run in range(2)]
# As on a real machine, the level rises steeply with the speed.
AT_SPEEDS = [
    machine(part, **SMALL | {"rpm": rpm}, turns=rpm / 25, gain=(rpm / 1000) ** 3)
    for part in KINDS[:3]
    for rpm in (900, 1400, 2000)
]


def families(features):
    return {feature.family for feature in features}


def notes(analysis):
    return " ".join(analysis.space.table.notes)


def test_the_purpose_travels_in_a_link_and_is_checked():
    assert from_query(parse_qs(to_query(FAULTS))) == FAULTS
    with pytest.raises(SettingError, match="states, faults"):
        Settings(purpose="both")


@pytest.mark.parametrize("use_labels", [True, False])
def test_faults_are_told_apart_by_their_lines(use_labels):
    analysis = bc.analyze(TRAINED, replace(FAULTS, use_labels=use_labels, n_clusters=4))
    assert families(analysis.space.selection.axes) == {"signature"}
    assert adjusted_rand_score(np.repeat(range(4), 4), analysis.labels) == 1
    assert "32 shaft turns" in notes(analysis)


def test_a_saved_model_names_faults_at_another_rate_speed_bearing_channel_and_gain(tmp_path):
    bc.analyze(TRAINED, FAULTS).save(tmp_path / "faults.lens")
    others = [machine(part, **LARGE, gain=500) for part in KINDS]
    applied = bc.load(tmp_path / "faults.lens").apply(others)
    assert [each.state for each in applied.placements] == [each.label for each in others]


def test_faults_of_the_shaft_are_found_in_the_order_bands():
    recordings = [
        replace(machine(None, **SMALL | {"rpm": rpm}, tones={order: 0.4}, run=order), label=label)
        for label, order in (("unbalance", 1), ("misalignment", 2))
        for rpm in (1000, 1400, 1900)
    ]
    analysis = bc.analyze(recordings, replace(FAULTS, n_features=3))
    assert "orders" in families(analysis.space.selection.axes)
    assert analysis.agreement.ari == 1


@pytest.mark.parametrize(
    ("unknown", "asked", "not_asked"),
    [({"orders": None}, "bearing", "shaft speed"), ({"rpm": None}, "shaft speed", "bearing")],
)
def test_what_is_unknown_is_done_without_and_asked_for(unknown, asked, not_asked):
    analysis = bc.analyze([replace(each, **unknown) for each in TRAINED[:6]], FAULTS)
    assert "signature" not in families(analysis.space.table.features)
    assert not set(analysis.labels[analysis.space.table.class_codes == 0]) & set(
        analysis.labels[analysis.space.table.class_codes > 0]
    )
    assert f"Without the {asked}, features" in notes(analysis)
    assert f"Without the {not_asked}" not in notes(analysis)


def test_one_recording_without_a_speed_does_not_degrade_the_rest():
    table = Pipeline([*TRAINED[:-1], replace(TRAINED[-1], rpm=None)]).table(FAULTS)
    assert "signature" in families(table.features)
    assert [each.file for each in table.excluded] == [TRAINED[-1].name]


def test_a_window_by_hand_is_taken_as_turns_at_the_usual_speed():
    assert Pipeline(TRAINED[:2]).table(replace(FAULTS, window_length=6600)).plan.turns == 16


def test_the_studies_pairs_are_refused_for_faults():
    with pytest.raises(SettingError, match="do not generalise"):
        bc.analyze(TRAINED[:4], replace(FAULTS, selection="efdse-pair"))


def test_published_features_that_hold_are_kept():
    recordings = [
        replace(machine(None, **SMALL, tones={order: 3}, run=(order, run)), label=str(order))
        for order in (20, 70)
        for run in range(2)
    ]
    table = Pipeline(recordings).table(Settings())
    assert (table.plan.length, families(table.features)) == (2000, {*STANDARD_FAMILIES, "shaft"})


@pytest.mark.parametrize("use_labels", [True, False])
def test_clusters_follow_the_fault_and_not_the_speed(use_labels):
    pipeline, settings = Pipeline(AT_SPEEDS), Settings(use_labels=use_labels, n_clusters=3)
    analysis, table = pipeline.run(settings), pipeline.table(settings)
    assert table.plan.length > bc.features.plan_windows(AT_SPEEDS).plan.length
    assert adjusted_rand_score(table.class_codes, analysis.labels) == 1
    assert "effect of speed is taken out" in notes(analysis)


def test_states_that_differ_only_in_level_survive_other_speeds():
    recordings = [
        replace(machine(None, **SMALL | {"rpm": rpm}, turns=rpm / 25, gain=gain), label=str(gain))
        for gain in (1, 4)
        for rpm in (900, 1400, 2000)
    ]
    analysis = bc.analyze(recordings, Settings(use_labels=False, n_clusters=2))
    gains = analysis.space.table.windows["file"].str.split().str[-2]
    assert adjusted_rand_score(gains, analysis.labels) == 1


def test_unknown_speeds_are_asked_for_when_there_are_no_labels():
    unknown = [replace(each, rpm=None, label=None) for each in TRAINED]
    assert any("give them" in note for note in Pipeline(unknown).table(Settings()).notes)


def test_short_recordings_such_as_the_rig_s_are_measured_once():
    measured = {}
    Pipeline(simulate_rig()[::15], measured).table(Settings())
    assert len(measured) == 21


@pytest.mark.parametrize(
    ("speeds", "vary"),
    [
        ([600, 900] * 3, True),
        ([1730, 1797] * 3, False),
        ([1800] * 19 + [600], False),
        ([600, 900, None] * 2, False),
    ],
)
def test_slip_or_one_outlier_is_not_another_speed(speeds, vary):
    assert speeds_vary(speeds) is vary


def test_a_held_out_recording_is_never_trained_on():
    table = bc.extract_features([*AT_SPEEDS[:6], AT_SPEEDS[6]], families=["time"])
    tested = []

    def name(trained, codes, unseen):
        assert not {*map(tuple, trained)} & {*map(tuple, unseen)}
        assert len(set(codes)) == 3
        tested.append(len(unseen))
        return np.zeros(len(unseen), int)

    assert held_out_score(table, table.features, SeparationSelector(), name) == 0.5
    assert tested == [2 * len(table.windows) // 7] * 3


def test_a_short_outlier_with_no_speed_does_not_bring_the_speed_back():
    stray = replace(machine(None, **SMALL, turns=15), rpm=None)
    pipeline, settings = Pipeline([*AT_SPEEDS, stray]), Settings(use_labels=False, n_clusters=3)
    table = pipeline.table(settings)
    assert [each.file for each in table.excluded] == [stray.name]
    assert adjusted_rand_score(table.class_codes, pipeline.run(settings).labels) == 1
