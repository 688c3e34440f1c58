"""Features that stay put when the speed changes, and taking out what does not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.analysis.apply.loads import load_span, outside_span
from bearing_core.features.extract import extract_planned
from bearing_core.features.selection.compensation import varying_terms, within_classes
from bearing_core.recordings import Recording
from bearing_core.recordings.speed.measured import Tachometer
from tests.features.machines import SMALL, machine

BLIND = bc.Settings(use_labels=False)


def at(part, rpm, *, gain=1, run=0, **more):
    """Each fault rings a resonance of its own, and the level rises with the speed squared."""
    ring = {None: 0.2, "inner": 0.12, "outer": 0.3, "ball": 0.4}[part]
    more |= {"turns": rpm / 30, "gain": gain * (rpm / 1000) ** 2, "ring": ring, "run": run}
    return machine(part, **SMALL | {"rpm": rpm}, **more)


def ari(recordings, analysis):
    truth = analysis.to_frame()["file"].map({each.name: each.label for each in recordings})
    return adjusted_rand_score(truth, analysis.labels)


def notes(analysis):
    return " ".join(analysis.space.table.notes)


def means(recording, family):
    return bc.extract_features(recording, window_length=12_000, families=[family]).values.mean(0)


def test_shaft_orders_are_the_amplitudes_of_their_tones():
    recording = machine(None, **SMALL, tones={1: 30, 2: 10, 3: 4})
    np.testing.assert_allclose(means(recording, "shaft"), [30, 10, 4], rtol=0.02)


def test_band_kurtosis_of_noise_is_two():
    np.testing.assert_allclose(means(machine(None, **SMALL), "bursts"), 2, atol=0.2)


def test_a_tone_hardly_moves_the_floor_but_moves_the_shape():
    plain, toned = machine(None, **SMALL), machine(None, **SMALL, tones={70: 1})
    floor, shape = (np.max(means(toned, each) / means(plain, each)) for each in ("floor", "shape"))
    assert floor < 1.3 < 5 < shape


def test_orders_follow_the_tachometer():
    times = np.arange(48_000) / 12_000
    turns = 15 * times + 2.5 * times**2
    pulses = np.interp(np.arange(int(turns[-1])), turns, times)
    tachometer = Tachometer("tach", "pulse times", pulses, np.arange(len(pulses), dtype=float), 1)
    samples = np.sin(2 * np.pi * turns) + 0.5 * np.sin(6 * np.pi * turns)
    run_up = Recording.from_samples("run-up", samples, fs=12_000, tachometer=tachometer)
    table = bc.extract_features(run_up, window_length=12_000, families=["shaft"])
    np.testing.assert_allclose(table.values, [[1, 0, 0.5]] * 4, atol=0.02)
    np.testing.assert_allclose(table.conditions["speed"], [1050, 1350, 1650, 1950], rtol=0.01)


def test_the_slope_within_classes_is_that_of_the_level():
    # The loud class is only at high speeds, which would steepen a plain regression.
    quiet = [at(None, rpm) for rpm in (900, 1800)]
    loud = [replace(at(None, 1800, gain=9, run=run), label="loud") for run in range(2)]
    table = bc.extract_features(quiet + loud, families=["time"])
    contrasts = within_classes(table, varying_terms(table))
    assert contrasts.fit(np.log(table.values[:, :1])).slopes.item() == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("repeats", [2, 4])
def test_a_fault_recorded_only_at_high_speed_survives(repeats):
    inner = [at("inner", 900, run=run) for run in range(repeats)]
    inner += [at("inner", 1800, run=run) for run in range(2)]
    recordings = inner + [at("outer", 1800, run=run) for run in range(max(repeats - 1, 2))]
    analysis = bc.analyze(recordings, BLIND)
    assert "effect of speed is taken out" in notes(analysis)
    assert ari(recordings, analysis) == 1


def test_a_lone_recording_at_another_speed_may_be_another_state():
    known = [at(part, 1800, run=run) for part in ("inner", "outer") for run in range(2)]
    analysis = bc.analyze([*known, at(None, 900)], BLIND)
    assert "is not taken out" in notes(analysis)
    assert ari([*known, at(None, 900)], analysis) == 1


def test_speed_stays_in_where_it_cannot_be_told_from_the_state():
    pairs = (("inner", 900), ("outer", 1800))
    recordings = [at(part, rpm, run=run) for part, rpm in pairs for run in range(3)]
    analysis = bc.analyze(recordings, BLIND)
    assert "is not taken out" in notes(analysis)
    assert ari(recordings, analysis) == 1


@pytest.mark.parametrize("loads", [[f"{n}0 %" for n in range(10)], ["idle", "half", "full"]])
def test_a_stated_load_is_taken_out(loads):
    recordings = [
        replace(at(part, 1500, gain=30 ** (step / len(loads))), tags={"Load": load})
        for part in (None, "outer")
        for step, load in enumerate(loads)
    ]
    analysis = bc.analyze(recordings, BLIND)
    assert "effect of load is taken out" in notes(analysis)
    assert ari(recordings, analysis) == 1
    assert not bc.analyze(recordings, replace(BLIND, compensate=False)).space.selection.compensation


@pytest.mark.parametrize("rpm", [1500, None])
def test_levels_of_unbalance_are_found_by_the_shaft_s_line(rpm):
    recordings = [
        replace(at(None, 1500, tones={1: size}, run=(size, run)), label=str(size), rpm=rpm)
        for size in (0.1, 0.25, 0.6)
        for run in range(4)
    ]
    assert ari(recordings, bc.analyze(recordings, BLIND)) == 1


@pytest.fixture(scope="module")
def trained():
    return bc.analyze([at(part, rpm) for part in (None, "inner") for rpm in (900, 1300, 2000)])


def test_a_speed_in_between_is_no_new_fault_but_a_new_fault_is(trained, tmp_path):
    trained.save(tmp_path / "speeds.lens")
    new = [at(part, rpm) for rpm in (1100, 1600) for part in (None, "inner", "outer")]
    frame = bc.load(tmp_path / "speeds.lens").apply(new).to_frame()
    assert frame["state"].tolist() == ["healthy", "inner", "novel"] * 2
    assert not frame["new_speed"].any()


def test_a_speed_outside_the_range_is_called_new(trained):
    applied = trained.apply([at("outer", 3000)])
    [placed] = applied.placements
    assert (placed.state, placed.novel, placed.new_speed) == ("new speed", False, True)
    assert "3,000 rpm is a new speed: the analysis was trained at 900–2,000 rpm" in applied.notes[0]


def test_a_new_load_is_no_new_fault_and_a_new_fault_gets_no_state(tmp_path):
    def loaded(part, load, gain=1, run=0):
        return replace(at(part, 1500, gain=gain, run=run), tags={"Load": load} if load else {})

    known = [loaded(part, f"{n} hp", run=n) for part in (None, "inner") for n in (1, 3)]
    # That another state is known at 9 hp says nothing of this one.
    bc.analyze([*known, loaded(None, "9 hp", run=9)]).save(tmp_path / "loads.lens")
    new = [loaded("inner", "9 hp"), loaded("inner", "9 hp", gain=4)]
    new += [loaded("outer", load) for load in ("12 hp", "2 hp", None)]
    applied = bc.load(tmp_path / "loads.lens").apply(new)
    frame = applied.to_frame()
    assert frame["state"].tolist() == ["inner", "new load", "new load", "novel", "novel"]
    assert frame["new_load"].tolist() == [True] * 3 + [False] * 2
    assert frame["novel"].tolist() == [False] * 3 + [True] * 2
    assert "“9 hp” is new" in applied.notes[0]
    assert "not trained beyond 1 hp and 3 hp" in applied.notes[0]


@pytest.mark.parametrize(
    ("stated", "inside", "outside"),
    [
        (["10 %", "9 %", None, "100 %"], ["50 %", "110 %", None], ["0 %", "130 %", "idle"]),
        ([1e-5, 2e-5], [1.5e-5, np.nan], [1.0, -1e-5]),
        (["0 hp"], ["0hp", 0], ["1 hp"]),
        (["light", "heavy"], ["Heavy"], ["medium", 3]),
        ([None], ["heavy", 3], []),
    ],
)
def test_which_loads_are_new(stated, inside, outside):
    span = load_span(pd.Series(stated))
    assert [load for load in inside + outside if outside_span(load, span)] == outside


def test_a_model_of_one_speed_takes_a_recording_without_any():
    model = bc.analyze([at(part, 1500, run=n) for part in (None, "inner") for n in (0, 1)], BLIND)
    [placed] = model.apply([replace(at("inner", 1500, run=2), rpm=None)]).placements
    assert placed.cluster == model.labels[-1]


def test_speeds_that_the_signals_show_need_not_be_stated():
    tones = {1: 1, 2: 0.7, 3: 0.5, 4: 0.4, 5: 0.3}
    stated = [at(part, rpm, tones=tones) for part in (None, "inner") for rpm in (1000, 1400, 1900)]
    analysis = bc.analyze([replace(each, rpm=None) for each in stated], BLIND)
    np.testing.assert_allclose(
        analysis.space.table.metadata["speed"], [r.rpm for r in stated], 0.01
    )
    assert "estimated from the signals" in notes(analysis)
    assert ari(stated, analysis) == 1
    [placed] = analysis.apply([replace(at(None, 1200, tones=tones), rpm=None)]).placements
    assert (placed.cluster, placed.novel) == (analysis.labels[0], False)


def test_fault_lines_follow_a_drift_with_no_tachometer():
    steady = machine("outer", **SMALL, tones={1: 1, 2: 1, 3: 1})
    even = np.linspace(0, 1, steady.n_samples)
    samples = np.interp(0.955 * even + 0.045 * even**2, even, steady.samples[0])
    drifting = Recording.from_samples("drift", samples, fs=12_000, rpm=1750, orders=steady.orders)
    planned = bc.features.plan_windows([drifting], length=24_000)
    blind = replace(planned, plan=replace(planned.plan, tracked=False))
    followed, smeared = (
        extract_planned(each, ["signature"]).to_frame()["signature_outer_depth:channel 1"].item()
        for each in (planned, blind)
    )
    assert followed > 1.5 * smeared
