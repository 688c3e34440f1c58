"""Machines that were once given an all-clear, made from the IMS and FEMTO runs."""

from dataclasses import replace

import numpy as np
import pytest

from bearing_core.trend import ALARMS, Upkeep, judge_history, measure_histories
from harness.histories import pieces, slowed
from harness.rigs import ORDERS_6203
from harness.runs import (
    FEMTO_RPM,
    IMS_DAMAGED,
    femto_run,
    ims_run,
    read_quietly,
    sound_series,
    weekly,
    with_samples,
)

pytestmark = pytest.mark.usefixtures("data")


def follow(recordings):
    (history,) = measure_histories(recordings)
    return judge_history(history, Upkeep())


def statuses(trend):
    return trend.rows["status"].tolist()


def first_alarm(trend):
    return next(iter(np.flatnonzero(trend.rows["alarm"])), None)


def sound(count=24):
    return ims_run()[:count]


def of_17_february():
    return [each for each in ims_run() if each.recorded_at.day == 17][:24]


def scaled(recordings, gain, **metadata):
    return [with_samples(each, gain * each.samples, **metadata) for each in recordings]


@pytest.mark.parametrize("bearing_known", [True, False])
def test_ims_alerts_on_16_february_and_reaches_danger(bearing_known):
    run = ims_run()[::2] if not bearing_known else ims_run()
    trend = follow(run if bearing_known else [replace(each, orders=None, rpm=None) for each in run])
    assert trend.rows["time"][first_alarm(trend)].date() == IMS_DAMAGED.date()
    assert trend.rows["alarm"][first_alarm(trend) :].all()
    assert statuses(trend).index("danger") > 0.9 * len(run)
    assert trend.status == "danger"
    assert ("Outer race" in trend.reason) == bearing_known


@pytest.mark.parametrize("name", FEMTO_RPM)
def test_every_femto_run_reaches_danger_late(name):
    found = statuses(follow(femto_run(name)))
    assert found[-3:] == ["danger"] * 3
    assert found.index("danger") > 0.9 * len(found)
    assert not set(found[: len(found) // 7]) & set(ALARMS)


def test_nine_times_the_rms_is_danger_at_once():
    trend = follow(weekly(sound() + scaled(ims_run()[24:26], 9)))
    assert statuses(trend) == ["ok"] * 24 + ["danger"] * 2
    assert "ninefold" in trend.reason


def test_a_fault_that_was_always_there_is_no_baseline():
    trend = follow(weekly(of_17_february()))
    assert set(statuses(trend)) == {"alert"}
    assert "Outer race" in trend.reason
    assert "no sound baseline" in trend.reason


def test_new_recordings_are_judged_against_the_machine_s_baseline():
    trend = follow(sound() + of_17_february())
    assert statuses(trend) == ["ok"] * 24 + ["alert"] * 24
    assert trend.baseline == (0, 20)


def test_a_sound_machine_at_a_new_speed_is_a_new_duty():
    faster = scaled(ims_run()[24:32], 2.5, rpm=2600.0, fs=20_480 * 1.3)
    trend = follow(weekly(sound() + faster))
    assert statuses(trend)[24:] == ["check"] * 4 + ["ok"] * 4
    assert "new duty, 2,600 rpm" in trend.rows["reason"][24]


@pytest.mark.parametrize("gain", [0, 0.002, 0.02, 0.1])
def test_the_alert_stays_when_the_sensor_falls_off(gain):
    hiss = np.random.default_rng(0).normal(0, 0.07 * gain, (6, 20_480))
    fallen = [with_samples(sound()[0], samples) for samples in hiss]
    trend = follow(weekly(sound() + of_17_february()[:6] + fallen))
    assert statuses(trend)[-7:] == ["alert"] + ["check"] * 6
    assert (trend.status, trend.since) == ("alert", 24)
    assert "sensor" in trend.reason
    assert "The alert stays" in trend.rows["reason"].iloc[-1]


@pytest.mark.parametrize(
    ("order", "words"),
    [(1, "1× has grown fivefold, as with unbalance"), (2, "as with misalignment")],
)
def test_what_grew_is_said(order, words):
    line = 0.04 * np.sin(2 * np.pi * order * 2000 / 60 * np.arange(20_480) / 20_480)
    gains = [1] * 24 + [3, 4, 5, 5]
    readings = zip(sound(28), gains, strict=True)
    trend = follow(weekly([with_samples(each, each.samples + g * line) for each, g in readings]))
    assert trend.status == "alert"
    assert words in trend.reason
    assert trend.leading[0] == ("1×" if order == 1 else "2× to 5×")


def test_since_is_the_start_of_the_present_episode():
    trend = follow(femto_run("1_2"))
    alarm = trend.rows["alarm"].to_numpy()
    assert alarm[trend.since :].all()
    assert not alarm[trend.since - 1]
    relapse = sound() + of_17_february()[:4] + ims_run()[24:32] + of_17_february()[4:7]
    twice = follow(weekly(relapse))
    assert (first_alarm(twice), twice.since) == (24, 36)


def test_an_early_step_that_stays_level_is_only_watched():
    found = statuses(follow(femto_run("2_1")))
    level = found[len(found) // 5 : int(0.93 * len(found))]
    assert set(level) == {"watch"}
    assert found[-1] == "danger"


@pytest.mark.parametrize("count", [5, 13, 40, 160, 177])
def test_a_status_uses_no_later_reading(count):
    run = femto_run("2_1")
    whole, part = follow(run).rows[:count], follow(run[:count]).rows
    assert part[["status", "reason"]].equals(whole[["status", "reason"]])


def test_sound_rigs_raise_no_alert_through_changes_of_speed_and_load():
    assert first_alarm(follow(sound_series()["ADI"])) is None


def test_too_slow_a_rate_is_said_and_ends_no_alert():
    blind = follow(weekly([slowed(each, 400) for each in sound(8)]))
    assert set(statuses(blind)) == {"check"}
    assert "400 Hz is too slow" in blind.reason
    assert blind.standing.action.startswith("Record at")
    damaged = of_17_february()
    dropped = follow(weekly(sound() + damaged[:3] + [slowed(each, 400) for each in damaged[3:8]]))
    assert statuses(dropped)[-6:] == ["alert"] + ["check"] * 5
    assert (dropped.status, dropped.standing.cause) == ("alert", "Outer race")


def test_weak_lines_are_watched_and_raise_no_alarm_until_they_grow(data):
    path = next((data / "motor_sound").glob("*NewBearing*50Hz.wav"))
    (motor,) = read_quietly(path, rpm=1494, orders=ORDERS_6203)
    readings = pieces(motor, 10, 2.0)
    trend = follow(weekly(readings[:8] + scaled(readings[8:], 1.9)))
    assert statuses(trend)[:8] == ["watch"] * 8
    assert trend.rows["trace"][:8].sum() >= 4
    assert set(trend.rows["fault"][:8]) == {"none"}
    assert trend.status == "alert"


def test_a_trace_that_wavers_around_medium_confidence_raises_no_alarm(data):
    path = next((data / "motor_sound").glob("*NewBearing*40Hz.wav"))
    (motor,) = read_quietly(path, rpm=1195, orders=ORDERS_6203)
    assert statuses(follow(weekly(pieces(motor, 8, 1.8)))) == ["watch"] * 8


def test_damage_that_is_louder_than_any_change_of_unit_is_still_damage():
    trend = follow(weekly(sound(8) + scaled(of_17_february()[:1], 1000)))
    assert trend.status == "danger"
