"""A few labels, of recordings or of windows, steer and name the clusters."""

from dataclasses import replace

import numpy as np
import pytest

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.explain.summary import summarise
from bearing_core.analysis.labels.window_labels import relabelled
from bearing_core.analysis.names import label_names
from bearing_core.analysis.next_labels import next_labels
from bearing_core.analysis.saved import OpenedPipeline
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.errors import SettingError
from harness.rigs import hit_sm

FAULTS = {"healthy": [], "inner": ["inner"], "outer": ["outer"]}
MADE = [
    replace(
        simulate_recording(faults, severity=3, rpm=3000, seconds=0.6, seed=10 * number + repeat),
        name=f"{label} {repeat}",
        label=label,
    )
    for number, (label, faults) in enumerate(FAULTS.items())
    for repeat in range(4)
]
THREE, FLAT = Settings(n_clusters=3), Settings(selection="efdse-pair")
FEATURES = {}


def with_labels_on(*names, recordings=MADE):
    kept = [each if each.name in names else replace(each, label=None) for each in recordings]
    return Pipeline(kept, FEATURES)


def states_by_file(analysis):
    return analysis.to_frame().groupby("file")["state"].agg(lambda each: each.mode()[0]).to_dict()


@pytest.fixture(scope="module")
def blind():
    return with_labels_on()


def test_the_first_questions_cover_every_state_and_their_answers_name_the_rest(blind):
    asked = summarise(blind.run(THREE))["label_next"]
    assert sorted(asked) == sorted(each.name for each in MADE)
    assert {name.split()[0] for name in asked[:3]} == set(FAULTS)
    analysis = with_labels_on(*asked[:3]).run(THREE)
    assert states_by_file(analysis) == {each.name: each.label for each in MADE}
    assert sorted(analysis.label_next) == sorted(asked[3:])
    assert "steered" in analysis.label_use


def test_the_questions_do_not_depend_on_the_order_of_the_files(blind):
    backwards = with_labels_on(recordings=MADE[::-1])
    assert backwards.run(FLAT).label_next == blind.run(FLAT).label_next


def test_a_cluster_with_no_label_stays_unnamed_and_is_asked_about_first():
    analysis = with_labels_on("healthy 0", "inner 0").run(THREE)
    cluster = states_by_file(analysis)["outer 1"]
    first, second, *_ = next_labels(analysis)
    assert cluster.startswith("cluster ")
    assert first.file.startswith("outer")
    assert f"typical of {cluster}" in first.why
    assert "may be another state" in second.why


def test_labels_on_everything_score_the_clusters_and_do_not_steer_them():
    pipeline = Pipeline(MADE, FEATURES)
    plain = pipeline.run(THREE)
    assert np.array_equal(plain.membership, pipeline.run(replace(THREE, label_weight=0)).membership)
    assert "steered" not in plain.label_use
    assert plain.label_next == []
    assert "steered" in pipeline.run(replace(THREE, label_weight=1)).label_use


def halves_labelled(pipeline, settings):
    """The two ends of one cluster, under two labels."""
    plain = pipeline.run(settings)
    across, inside = plain.space.plane.points[:, 0], plain.labels == 0
    low, high = np.quantile(across[inside], [0.3, 0.7])
    ends, labels = (inside & (across <= low), inside & (across >= high)), ()
    for chosen, label in zip(ends, ("left", "right"), strict=True):
        labels = relabelled(labels, plain.space.table, chosen, label)
    return replace(settings, window_labels=labels), ends


def test_two_labels_in_one_cluster_add_a_cluster_and_leave_the_map_alone(blind):
    settings, (left, right) = halves_labelled(blind, FLAT)
    before, after = blind.run(FLAT), blind.run(settings)
    assert after.n_clusters == before.n_clusters + 1
    assert after.space.plane is before.space.plane
    frame = after.to_frame()
    assert frame["label"].notna().tolist() == (left | right).tolist()
    assert (frame["state"] == frame["label"])[left | right].mean() > 0.9


def test_a_draft_is_steered_like_the_settled_result(blind):
    settled = blind.run(halves_labelled(blind, FLAT)[0])
    draft = blind.draft(settled.settings)
    assert blind.draft(settled.settings) is draft
    assert draft.n_clusters == settled.n_clusters
    assert sorted(label_names(draft).values()) == sorted(label_names(settled).values())


def test_later_labels_replace_earlier_ones_and_an_empty_one_removes_them(blind):
    table = blind.space(THREE).table
    rows = np.arange(len(table.windows))
    labels = relabelled((), table, rows < 5, "a")
    labels = relabelled(labels, table, rows == 1, "b")
    labels = relabelled(labels, table, rows == 3, "")
    found = blind.space(replace(THREE, window_labels=labels)).table.windows["label"]
    assert found.fillna("-")[:6].tolist() == ["a", "b", "a", "-", "a", "-"]
    assert relabelled(labels, table, rows >= 0, "") == ()


def test_window_labels_outlive_another_window_length(blind):
    table = blind.space(THREE).table
    labels = relabelled((), table, (table.windows["file"] == "inner 2").to_numpy(), "worn")
    shorter = replace(THREE, window_labels=labels, window_length=table.plan.length // 2)
    assert set(blind.space(shorter).table.windows.dropna()["file"]) == {"inner 2"}


def test_window_labels_are_saved_and_can_be_taken_off_again(blind, tmp_path):
    analysis = blind.run(halves_labelled(blind, FLAT)[0])
    analysis.save(tmp_path / "steered.lens")
    opened = bc.load(tmp_path / "steered.lens")
    assert opened.settings == analysis.settings
    again = bc.analyze(opened.source_table, opened.settings)
    assert again.membership == pytest.approx(analysis.membership)
    assert opened.to_frame()["state"].tolist() == analysis.to_frame()["state"].tolist()
    assert (
        not OpenedPipeline(opened).space(replace(opened.settings, window_labels=())).table.classes
    )


@pytest.mark.parametrize("weight", [-1, float("nan"), 1e9])
def test_a_senseless_weight_is_refused(weight):
    with pytest.raises(SettingError, match="weight of the labels"):
        Settings(label_weight=weight)


def test_a_few_labels_leave_the_weights_and_so_the_suggested_count_alone(blind):
    few = with_labels_on("healthy 0", "healthy 1", "healthy 2", "inner 0")
    assert np.array_equal(few.run(THREE).problem.weights, blind.run(THREE).problem.weights)


def test_ten_suggested_labels_name_the_rest_of_hit_sm(data):
    recordings = hit_sm()
    asked = with_labels_on(recordings=recordings).run(Settings()).label_next[:10]
    states = states_by_file(with_labels_on(*asked, recordings=recordings).run(Settings()))
    assert np.mean([states[r.name] == r.label for r in recordings if r.name not in asked]) >= 0.9
