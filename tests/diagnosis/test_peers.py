"""Weak evidence beside its peers, slow rates, and the verdict on a group."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from scipy.signal import butter, sosfilt

from bearing_core.analysis.diagnosing import diagnose
from bearing_core.diagnosis import judge_together, pool_verdicts, verdict_on
from bearing_core.diagnosis.faults.peers import Peers
from bearing_core.recordings import Channel, Recording, read
from harness.impacts import DRIVE_END, FS, NOISE, RPM, SHAFT, SHAFT_HZ, TIME, knocking
from harness.naming import resampled


def recorded(signal, unit=None, **metadata):
    metadata = {"fs": FS, "rpm": RPM, "orders": DRIVE_END} | metadata
    return Recording.from_samples("signal", signal, channels=[Channel("x", unit)], **metadata)


def wavy(depth=0.1, gain=1.0, seed=0, **metadata):
    """Noise that swells at the outer race's rate and its harmonics, without impacts."""
    angles = 2 * np.pi * DRIVE_END.outer * SHAFT_HZ * TIME
    swell = 1 + depth * sum(np.cos(k * angles) for k in (1, 2, 3, 4))
    noise = np.random.default_rng(seed).standard_normal(len(TIME))
    return recorded(gain * (noise * swell + SHAFT), **metadata)


def judged(*recordings, **options):
    return judge_together(recordings, [verdict_on(each) for each in recordings], **options)


@pytest.fixture(scope="module")
def weak():
    verdict = verdict_on(wavy())
    assert (verdict.fault, verdict.confidence, verdict.weak) == ("outer", "low", True)
    return verdict


def test_weak_lines_alone_stay_damage_and_say_their_doubt(weak):
    assert judge_together([wavy()], [weak])[0].fault == "outer"
    (row,) = diagnose([wavy()]).rows
    assert (row.status, row.verdict.fault) == ("watch", "outer")
    assert row.action.startswith("Measure again") and "no other recording" in row.reason
    assert "compare another recording" in weak.reading


def test_weak_lines_that_are_no_louder_than_their_peers_are_a_trace():
    for verdict in judged(wavy(), wavy(seed=1)):
        assert (verdict.fault, verdict.trace, verdict.damaged) == ("none", True, False)
        assert (verdict.name, verdict.confidence) == ("Trace", None)
        assert "weak outer race lines at 104.0 Hz" in verdict.reading


def test_weak_lines_are_damage_once_the_high_band_has_grown():
    grown = judged(wavy(gain=2), wavy(seed=1))[0]
    assert grown.fault == "outer"
    assert grown.louder == pytest.approx(2, rel=0.03)


def test_strong_evidence_stands_in_every_recording():
    struck = [recorded(knocking(DRIVE_END.outer) + size * SHAFT) for size in (1, 2)]
    assert [each.fault for each in judged(*struck, wavy(depth=0.3), wavy(0.3, seed=1))] == [
        "outer"
    ] * 4


@pytest.mark.parametrize(
    "other",
    [{"rpm": 1000}, {"rpm": 0}, {"machine": "fan"}, {"point": "NDE"}, {"unit": "V"}],
    ids=str,
)
def test_what_is_not_comparable_is_no_peer(weak, other):
    peer = recorded(NOISE, **other)
    assert judge_together([wavy(), peer], [weak, verdict_on(peer)])[0].fault == "outer"


@pytest.mark.parametrize(
    ("files", "is_trace"),
    [
        (["worn_a.wav", "spare_b.wav"], True),
        (["worn/a.wav", "normal/a.wav"], True),
        (["pump/a.wav", "fan/a.wav"], False),
    ],
)
def test_states_in_names_and_folders_are_peers_and_other_machines_are_not(
    tmp_path, files, is_trace
):
    for file, made in zip(files, (wavy(), wavy(seed=1)), strict=True):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        soundfile.write(tmp_path / file, made.samples[0] / 10, FS)
    found = judged(*read(tmp_path, rpm=RPM, orders=DRIVE_END))
    assert [each.trace for each in found] == [is_trace] * 2


def test_a_dead_sensor_makes_no_one_look_loud():
    assert judged(wavy(), wavy(seed=1), recorded(1e-6 * NOISE))[0].trace


def test_a_healthy_class_is_the_measure_where_there_is_one():
    quiet = [recorded(0.3 * np.roll(NOISE, shift)) for shift in range(3)]
    healthy = [recorded(np.roll(NOISE, shift), label="as new") for shift in range(3)]
    assert judged(wavy(), *quiet, *healthy)[0].fault == "outer"
    assert judged(wavy(), *quiet, *healthy, healthy="as new")[0].trace


def test_a_baseline_of_another_rate_and_unit_is_compared_where_both_reach():
    hiss = sosfilt(butter(12, 8000, "high", fs=FS, output="sos"), NOISE)
    slower = resampled(recorded(9.80665 * NOISE, "m/s²"), 12_800)
    own = verdict_on(wavy(unit="g"))
    assert Peers.of_baseline([verdict_on(slower)]).judge(own).trace
    assert Peers.of_baseline([verdict_on(recorded(0.3 * NOISE + 3 * hiss, "g"))]).judge(own).trace


@pytest.mark.parametrize("fs", [1600, 800, 400])
def test_a_slow_rate_clears_no_bearing_but_still_gives_velocity(fs):
    verdict = verdict_on(resampled(recorded(NOISE / 100 + SHAFT / 10, "g"), fs))
    assert (verdict.fault, verdict.needed_fs) == ("unknown", 5000)
    assert "Record at 5,000 Hz or more" in verdict.reading
    assert verdict.velocity_mm_s == pytest.approx(
        980.665 / (2 * np.pi * SHAFT_HZ) / 2**0.5, rel=0.02
    )


def test_a_mixed_group_gives_each_part_with_its_share():
    inner = verdict_on(recorded(knocking(DRIVE_END.inner, modulated=1) + SHAFT))
    outer = verdict_on(recorded(knocking(DRIVE_END.outer) + SHAFT))
    pooled = pool_verdicts([inner, outer], [48, 52])
    assert (pooled.name, pooled.fault) == ("Outer race 52%, inner race 48%", "inner+outer")
    assert "confidence" not in pooled.reading
    assert pool_verdicts([inner, outer]).name == "Inner race 50%, outer race 50%"
    assert pool_verdicts([inner, outer], [1, 9]).name == "Outer race"
    assert (
        pool_verdicts([inner, outer, replace(outer, damaged=False, faults=())], [1, 1, 3]).name
        is None
    )
