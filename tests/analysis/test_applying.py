from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import resample

from bearing_core.analysis import Pipeline, Settings, analyze
from bearing_core.analysis.apply.new_recordings import NOVEL
from bearing_core.analysis.saved import from_bytes, to_bytes
from bearing_core.clustering import ALGORITHMS
from bearing_core.datasets.simulator import simulate_recording, simulate_rig
from bearing_core.errors import DataError
from bearing_core.features import FeatureTable
from bearing_core.recordings import Channel, ReadyTable, Recording


def part_of_rig(seed):
    """Healthy, inner and outer, at one speed."""
    return [each for each in simulate_rig(seed)[:135] if each.rpm == 900]


KNOWN, NEW = part_of_rig(0), part_of_rig(1)[::5]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(KNOWN)


@pytest.fixture(scope="module")
def analysis(pipeline):
    return from_bytes(to_bytes(pipeline.run(Settings())))


def remade(recording, samples=None, **metadata):
    samples = recording.samples if samples is None else samples
    given = {"fs": recording.fs, "channels": recording.channels, "rpm": recording.rpm} | metadata
    return Recording.from_samples("new", samples, orders=recording.orders, **given)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_training_recording_gets_its_own_memberships_and_place(pipeline, algorithm):
    analysis = from_bytes(to_bytes(pipeline.run(Settings(algorithm=algorithm, n_clusters=3))))
    (placed,) = analysis.apply([KNOWN[20]]).placements
    rows = (analysis.space.table.windows["file"] == KNOWN[20].name).to_numpy()
    points = analysis.space.plane.points
    assert placed.memberships == pytest.approx(analysis.membership[rows].mean(axis=0), abs=1e-4)
    assert placed.place == pytest.approx(np.median(points[rows], axis=0), abs=0.02 * np.ptp(points))
    assert not placed.novel


def test_new_recordings_get_their_state_whatever_their_label_says(analysis):
    frame = analysis.apply([replace(each, label="ball") for each in NEW]).to_frame()
    assert frame["state"].tolist() == [each.label for each in NEW]
    assert frame.filter(like="membership_").sum(axis=1).to_numpy() == pytest.approx(1)


def test_a_novel_recording_is_never_healthy_even_in_the_healthy_cluster(analysis):
    healthy = NEW[0]
    (quiet,) = analysis.apply([remade(healthy, healthy.samples * 0.3)]).placements
    assert quiet.cluster == analysis.apply([healthy]).placements[0].cluster
    assert (quiet.novel, quiet.state) == (True, NOVEL)


def test_another_rate_unit_or_order_of_channels_is_converted(analysis):
    one = NEW[4]
    metric = [Channel(each.name, "m/s²") for each in one.channels]
    extra = [*one.channels[::-1], Channel("spare")]
    variants = [
        one,
        remade(one, one.samples * 9.80665, channels=metric),
        remade(one, one.samples[[1, 0, 0]], channels=extra),
        remade(one, resample(one.samples, 2 * one.n_samples, axis=1), fs=2 * one.fs),
    ]
    applied = analysis.apply(variants)
    for placed in applied.placements:
        assert placed.state == one.label
        assert placed.memberships == pytest.approx(applied.placements[0].memberships, abs=0.02)
    assert len(applied.placements) == 4
    assert "Resampled" in " ".join(applied.notes)


def test_what_cannot_be_converted_is_refused_and_the_rest_go_on(analysis):
    one = NEW[0]
    causes = {
        "too slowly": remade(one, one.samples[:, ::4], fs=one.fs / 4),
        "rate is not known": remade(one, fs=None),
        "lacks the channels": remade(one, one.samples[:1], channels=[Channel("DE")]),
        "unit": remade(one, channels=[Channel(each.name, "V") for each in one.channels]),
        "no whole window": remade(one, 0 * one.samples),
    }
    applied = analysis.apply([*causes.values(), one])
    assert len(applied.placements) == 1
    for cause, error in zip(causes, applied.refused, strict=True):
        assert cause in error.cause


def test_features_defined_otherwise_are_not_compared(analysis, monkeypatch):
    monkeypatch.setattr("bearing_core.analysis.apply.new_recordings.DEFINITIONS_VERSION", 99)
    with pytest.raises(DataError, match="computes features differently"):
        analysis.apply(NEW[:1])


def test_an_analysis_of_a_ready_table_cannot_measure_recordings():
    values = np.random.default_rng(0).random((30, 2))
    table = FeatureTable.from_ready([ReadyTable("own.csv", ("a", "b"), values, (None,) * 30)])
    with pytest.raises(DataError, match="table of features"):
        analyze(table, Settings(n_clusters=2)).apply(NEW[:1])


def test_an_analysis_for_other_machines_is_saved_and_applied(pipeline):
    analysis = from_bytes(to_bytes(pipeline.run(Settings(purpose="faults"))))
    outer = simulate_recording(["outer"], rpm=1300, seconds=2)
    other = remade(outer, 40 * outer.samples[0], channels=[Channel("x", "V")])
    applied = analysis.apply([other, replace(other, rpm=None)])
    assert [each.state for each in applied.placements] == ["outer"]
    assert "speed" in applied.refused[0].cause
