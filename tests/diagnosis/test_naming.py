"""Naming on simulated signals. The real recordings are in `test_naming_on_rigs.py`."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bearing_core.bearings import Geometry, OtherFrequency
from bearing_core.datasets.simulator import ORDERS, simulate_recording, simulate_rig
from bearing_core.diagnosis import name_fault, pool_verdicts, verdict_on
from bearing_core.errors import DataError, SettingError
from harness.impacts import (
    DRIVE_END,
    FAN_END,
    FS,
    IMS,
    NOISE,
    RPM,
    SHAFT,
    SHAFT_HZ,
    TIME,
    harmless,
    knocking,
)
from harness.naming import pure_tones

OUTER = knocking(DRIVE_END.outer)


@pytest.mark.parametrize("speed_error", [-0.1, 0, 0.1])
def test_every_simulated_state_is_named_double_faults_included(speed_error):
    for recording in simulate_rig()[::15]:
        verdict = verdict_on(replace(recording, rpm=recording.rpm * (1 + speed_error)))
        assert verdict.fault == recording.label.replace(" ", "").replace("healthy", "none")
        assert verdict.rpm == pytest.approx(recording.rpm, rel=0.01)


def test_the_evidence_shows_each_fault_on_its_own_bearing():
    verdict = verdict_on(simulate_recording(["inner", "outer"], rpm=1200))
    evidence = {each.fault: each for each in verdict.evidence}
    inner, outer = evidence["inner"], evidence["outer"]
    assert (inner.channel, outer.channel) == (0, 1)
    assert inner.harmonics_hz == pytest.approx(20 * ORDERS.inner * np.arange(1, 5), rel=0.01)
    assert np.diff(inner.sidebands_hz)[0] == pytest.approx(40, rel=0.01)
    assert not outer.sidebands_hz
    assert np.interp(outer.harmonics_hz[0], outer.spectrum.frequencies, outer.spectrum.heights) > 10
    assert "Inner race" in verdict.reading
    assert "Outer race" in verdict.reading


def test_two_faults_are_named_from_one_sensor():
    both = simulate_recording(["inner", "outer"], rpm=1200, seconds=2)
    assert name_fault(both.samples.sum(axis=0), both.fs, 1200, ORDERS).fault == "inner+outer"


def test_knocks_at_the_cage_rate_are_the_cage_only_on_a_machine_known_to_have_no_such_belt():
    recording = simulate_recording(["cage"], rpm=1800, seconds=3)
    unlisted = verdict_on(recording)
    assert unlisted.fault == "none"
    assert "a belt" in unlisted.reading
    assert "the cage" in unlisted.reading
    vanes, belt = OtherFrequency("vanes", 7), OtherFrequency("V-belt", 0.43)
    assert verdict_on(replace(recording, other_frequencies=(vanes,))).fault == "cage"
    listed = verdict_on(replace(recording, other_frequencies=(belt,)))
    assert listed.fault == "none"
    assert "V-belt" in listed.reading


@pytest.mark.parametrize("orders", [DRIVE_END, FAN_END, IMS, None])
def test_what_is_not_a_bearing_fault_is_not_accused(orders):
    signals = harmless()
    named = {what: name_fault(signal, FS, RPM, orders).fault for what, signal in signals.items()}
    assert named == dict.fromkeys(signals, "none")


def test_tones_are_not_accused():
    assert {verdict_on(each).fault for each in pure_tones(36)} == {"none"}


def test_impacts_on_a_whole_order_get_both_readings_unless_the_vanes_are_listed():
    signal = knocking(3) + SHAFT
    verdict = name_fault(signal, FS, RPM, FAN_END)
    assert (verdict.fault, verdict.confidence) == ("bearing", "low")
    assert verdict.impact_hz == pytest.approx(3 * SHAFT_HZ, rel=0.002)
    assert "outer race" in verdict.reading
    assert "3 times a turn" in verdict.reading
    listed = name_fault(signal, FS, RPM, FAN_END, other_frequencies=[OtherFrequency("vanes", 3)])
    assert listed.fault == "none"
    assert "vanes, which is among" in listed.reading


def test_listed_vanes_do_not_hide_a_fault_beside_them():
    signal, vanes = knocking(FAN_END.outer) + SHAFT, [OtherFrequency("vanes", 3)]
    assert name_fault(signal, FS, RPM, FAN_END, other_frequencies=vanes).fault == "outer"


def test_a_fault_near_a_shaft_harmonic_comes_with_a_caution_if_the_speed_is_unconfirmed():
    verdict = name_fault(knocking(IMS.outer), FS, RPM, IMS)
    assert (verdict.fault, verdict.speed_confirmed) == ("outer", False)
    assert verdict.confidence != "high"
    assert "7 times a turn" in verdict.reading


@pytest.mark.parametrize("factor", [0.88, 1.12, 1.15, 1.51])
def test_a_wrong_speed_does_not_turn_one_part_into_another(factor):
    inner = knocking(DRIVE_END.inner, modulated=1) + SHAFT
    verdict = name_fault(inner, FS, factor * RPM, DRIVE_END)
    assert verdict.fault in ({"inner"} if factor < 1.14 else {"inner", "bearing"})
    if verdict.faults:
        assert verdict.rpm == pytest.approx(RPM, rel=0.01)
        assert "not the stated" in verdict.reading


def test_two_parts_that_fit_are_both_said():
    verdict = name_fault(knocking(DRIVE_END.inner), FS, 1.13 * RPM, DRIVE_END)
    assert verdict.fault == "bearing"
    assert re.search(r"If the shaft turns at 1,74\d rpm, it may be the inner race", verdict.reading)
    assert "the ball" in verdict.reading
    assert max(each.count(" rpm") for each in verdict.reading.split(". ")) == 1


@pytest.mark.parametrize(("rpm", "orders"), [(RPM, None), (None, None), (RPM, IMS)])
def test_damage_is_reported_with_its_rate_where_the_bearing_is_not_known(rpm, orders):
    verdict = name_fault(OUTER + SHAFT, FS, rpm, orders)
    assert (verdict.fault, verdict.faults, verdict.damaged) == ("bearing", (), True)
    assert verdict.impact_hz == pytest.approx(DRIVE_END.outer * SHAFT_HZ, rel=0.002)


def test_without_a_speed_the_part_is_named_only_if_the_shaft_shows():
    verdict = name_fault(OUTER + SHAFT, FS, None, DRIVE_END)
    assert (verdict.fault, round(verdict.rpm, -1)) == ("outer", RPM)
    assert name_fault(OUTER, FS, None, DRIVE_END).fault == "bearing"


@pytest.mark.parametrize("bearing", [(5.4152, 3.5848, 4.7135), Geometry(9, 7.94, 39.04)])
def test_the_bearing_may_be_three_numbers_or_a_geometry(bearing):
    assert name_fault(OUTER[:, None], FS, RPM, bearing).fault == "outer"


def test_a_fault_is_named_while_the_shaft_slows():
    verdict = name_fault(knocking(DRIVE_END.outer, drift=-0.1), FS, RPM, DRIVE_END)
    assert verdict.fault == "outer"
    assert verdict.drift == pytest.approx(-0.1, abs=0.01)


def test_gaps_dead_channels_and_integers_do_no_harm():
    gapped = np.where((TIME > 0.3) & (TIME < 0.4), np.nan, OUTER)
    verdict = name_fault([0 * TIME, np.nan * TIME, gapped], FS, RPM, DRIVE_END)
    assert (verdict.fault, verdict.evidence[0].channel) == ("outer", 2)
    assert verdict.span_s == pytest.approx((0.4, 2), abs=0.001)
    assert verdict.quality.rows_with("dead") == [0, 1]
    assert name_fault((1000 * OUTER).astype(np.int16), FS, RPM, DRIVE_END).fault == "outer"


def test_a_passing_fault_in_a_long_recording_is_found_with_when():
    signal = np.random.default_rng(2).standard_normal(90 * FS, dtype=np.float32)
    signal[30 * FS : 44 * FS] = np.tile(OUTER, 7)
    verdict = name_fault(signal, FS, RPM, DRIVE_END)
    assert verdict.fault == "outer"
    assert verdict.found_s == (pytest.approx((30, 44), abs=3.5),)
    assert "It shows from" in verdict.reading


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((NOISE, None, RPM, DRIVE_END), "sampling rate"),
        ((NOISE, FS, 0, DRIVE_END), "not turning"),
        ((NOISE, 200, RPM, DRIVE_END), "sampling rate"),
        ((NOISE[:500], FS, RPM, DRIVE_END), "shaft turns"),
        (([], FS, RPM, DRIVE_END), "shaft turns"),
        ((0 * NOISE, FS, RPM, DRIVE_END), "dead"),
        ((1e-6 * NOISE, FS, RPM, DRIVE_END), "dead"),
        (([NOISE, 0 * NOISE], FS, RPM, DRIVE_END), "channel 2 seems dead"),
        ((np.nan * NOISE, FS, RPM, DRIVE_END), "gap"),
    ],
)
def test_it_says_why_it_could_not_search(arguments, cause):
    verdict = name_fault(*arguments)
    assert verdict.fault == "unknown"
    assert cause in verdict.reading


def test_bad_arguments_are_refused():
    with pytest.raises(SettingError, match="shaft speed"):
        name_fault(NOISE, FS, -1, DRIVE_END)
    with pytest.raises(SettingError, match="three numbers"):
        name_fault(NOISE, FS, RPM, (5.4, 3.6))
    with pytest.raises(DataError, match="verdict_on"):
        name_fault(simulate_recording(), FS, RPM, DRIVE_END)


def test_a_cluster_takes_the_faults_of_its_majority():
    both, inner, healthy = (
        verdict_on(simulate_recording(faults)) for faults in (["inner", "ball"], ["inner"], [])
    )
    unknown, undecided = name_fault(NOISE, None), name_fault(OUTER, FS, RPM)
    verdicts = [both, inner, healthy, unknown]
    pooled = pool_verdicts(verdicts)
    assert (pooled.name, pooled.example) == ("Inner race", 1)
    assert pooled.shares == pytest.approx({"inner": 2 / 3, "ball": 1 / 3})
    assert pool_verdicts(verdicts, [5, 1, 1, 9]).fault == "inner+ball"
    assert pool_verdicts(verdicts, [0, 1, 3, 0]).fault == "none"
    assert pool_verdicts(verdicts, [0, 0, 0, 1]).fault == "unknown"
    assert pool_verdicts([inner, undecided, healthy]).fault == "bearing"


def test_a_recording_is_judged_by_its_signal_and_not_by_its_name():
    both = replace(simulate_recording(["inner", "outer"], rpm=1200), name="ball", label="healthy")
    assert verdict_on(both).fault == "inner+outer"
    assert verdict_on(replace(both, fs=None, load=None)).fault == "unknown"
