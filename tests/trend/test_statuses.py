from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy.signal import lfilter

import bearing_core as bc
from bearing_core.datasets.plant import simulate_plant
from bearing_core.diagnosis import Verdict
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.figures.trend import levels_figure
from bearing_core.jobs.cache import DiskCache
from bearing_core.recordings import Channel, Recording
from bearing_core.trend import Indicators, history, measure_histories, standings_of
from bearing_core.trend.indicators import BANDS, measure_indicators

FS, N = 12_000, 6000
TIME = np.arange(N) / FS


def reading(n, gain=1.0, unit=None, tone=0.0, **metadata):
    """A gain for each channel."""
    gains = np.atleast_1d(gain)[:, None]
    noise = lfilter([0.1], [1, -0.8], np.random.default_rng(n).standard_normal((len(gains), N)))
    channels = [Channel(name, unit) for name in "xy"[: len(gains)]]
    samples = gains * noise + tone
    usual = {"fs": FS, "recorded_at": datetime(2024, 1, 1) + timedelta(n)}
    return Recording.from_samples(f"run {n}", samples, channels=channels, **usual | metadata)


def series(gains, first=0, **metadata):
    return [reading(first + n, gain, **metadata) for n, gain in enumerate(gains)]


def letters(recordings, *arguments, **options):
    trend = bc.follow_trend(recordings, *arguments, **options)
    return "".join(status[0] for status in trend.rows["status"])


def first_alarm(trend):
    return next(iter(np.flatnonzero(trend.rows["alarm"])), None)


def test_levels_agree_with_their_closed_forms():
    tone = 9.80665 * np.sin(2 * np.pi * 50 * TIME)
    recording = reading(0, 1e-3, "m/s²", tone, rpm=3000)
    found = measure_indicators(recording)
    assert bc.follow_trend([recording]).standing.velocity_mm_s == pytest.approx(22.07, rel=0.01)
    assert np.nansum(10 ** (found.levels[0, BANDS] / 10)) == pytest.approx(0.5, rel=0.02)
    assert found.levels[0, BANDS.stop] == pytest.approx(0, abs=0.1)  # 1× is 1 g


def test_too_few_readings_is_said_and_is_not_ok():
    trend = bc.follow_trend(series([1] * 4))
    assert set(trend.rows["status"]) == {"check"}
    assert "Too few readings" in trend.reason
    assert letters(series([1] * 5)) == "ooooo"
    assert letters(series([1, 1, 9])) == "ccd"


def test_a_status_needs_two_readings_to_rise_and_three_to_fall():
    gains = [1] * 20 + [1.7, 1, 1, 1, 2.3, 2.3, 1, 1, 1]
    assert letters(series(gains)[::-1])[20:] == "oooowaaao"


def test_a_fast_rise_is_graver_than_a_slow_one_to_the_same_level():
    assert letters(series([1] * 20 + [2.9]))[-1] == "d"
    assert letters(series([1] * 20 + list(np.geomspace(1, 2.9, 30))))[-1] == "a"


def test_a_steady_climb_from_the_first_reading_is_not_taken_for_the_baseline():
    assert letters(series(np.geomspace(1, 4, 18)))[-1] in "ad"
    shaft = 0.05 * np.sin(2 * np.pi * 25 * TIME)
    climbing = [reading(n, 0.3, tone=(1 + n / 3) * shaft, rpm=1500.0) for n in range(16)]
    assert "unbalance" in bc.follow_trend(climbing).reason


def test_stops_spoil_no_baseline_and_end_no_alert():
    gains = [0.02] * 3 + [1] * 6 + [0.02] * 2 + [1] * 4 + [2.3, 2.3, 0.02, 2.3]
    assert letters(series(gains)) == "sssoooooossoooowaca"
    failing = bc.follow_trend([*series([1] * 8 + [9]), reading(9, 0.02, rpm=0.0)])
    assert (failing.rows["status"].iloc[-1], failing.status) == ("stopped", "danger")


def test_a_flat_signal_is_a_dead_sensor_and_no_stop():
    assert letters(series([1] * 6 + [0, 1])) == "ooooooco"


def test_losing_the_channel_that_shows_the_damage_clears_nothing():
    trend = bc.follow_trend(series([(1, 1)] * 8 + [(2.3, 1)] * 2 + [(0.02, 1)] * 5))
    assert trend.rows["status"].tolist()[-6:] == ["alert"] + ["check"] * 5
    assert trend.status == "alert"
    assert letters(series([(1, 1)] * 8 + [(0.02, 1), (0.02, 9)]))[-2:] == "cd"


@pytest.mark.parametrize(("excess", "settling"), [(2, 10), (0.5, 25), (1, 1.5), (-0.3, 4)])
def test_run_in_raises_no_alarm_and_hides_no_damage(excess, settling):
    gains = 1 + excess * np.exp(-np.arange(70) / settling)
    found = letters(series([*gains, 2.5, 2.5]))
    assert set(found[:70]) <= set("ow")
    assert found[-1] in "ad"


def test_one_knock_in_the_baseline_does_not_blunt_it():
    assert letters(series([1] * 8 + [2.3] + [1] * 14 + [1.6] * 2))[-3:] == "oow"


def test_a_louder_way_of_running_is_learnt_once_it_has_passed():
    assert set(letters(series(([1] * 6 + [1.8] * 6) * 4))[18:]) == {"o"}


def test_a_tone_that_drifts_into_the_next_band_has_not_grown():
    tones = [0.3 * np.sin(2 * np.pi * hertz * TIME) for hertz in [1250] * 8 + [1310] * 3]
    assert set(letters([reading(n, tone=tone) for n, tone in enumerate(tones)])) == {"o"}


def test_a_new_duty_hides_neither_an_alert_nor_a_collapse():
    sound = series([1] * 8, rpm=1500.0)
    assert letters([*sound, reading(8, 12, rpm=1650.0)])[-1] == "d"
    assert letters(sound + series([0.3, 0.3, 0.3, 2.7], 8, rpm=750.0))[8:] == "cccd"
    worn = sound + series([2.3] * 2, 8, rpm=1500.0) + series([2.3] * 7, 10, rpm=1800.0)
    assert letters(worn)[9:] == "accccaaa"
    loaded = series([1] * 8, tags={"load": "50"}) + series([2] * 6, 8, tags={"load": "100"})
    assert letters(loaded)[8:] == "ccccoo"


def test_a_change_of_speed_that_only_the_signal_shows_is_a_new_duty():
    def turning(hertz, gains, first=0):
        shaft = sum(np.sin(2 * np.pi * k * hertz * TIME) / k for k in (1, 2, 3))
        return [reading(first + n, gain, tone=0.2 * gain * shaft) for n, gain in enumerate(gains)]

    slow = turning(36, [1] * 6)
    faster = bc.follow_trend(slow + turning(55, [4] * 2, 6))
    assert faster.rows["status"].tolist() == ["ok"] * 6 + ["check"] * 2
    assert faster.standing.cause == "New duty"
    assert letters(slow + turning(36, [4] * 2, 6))[6:] == "dd"


def test_units_are_converted_or_else_excluded_and_said():
    in_g = series([1] * 8, unit="g")
    assert letters(in_g + series([9.80665] * 3, 8, unit="m/s²"))[8:] == "ooo"
    trend = bc.follow_trend(in_g + series([100] * 6, 8, unit="mV"))
    assert set(trend.rows["status"][8:]) == {"check"}
    assert any("run 8" in note and "sensitivity" in note for note in trend.notes)
    assert "unit or the gain" in bc.follow_trend(series([1] * 8 + [1000])).reason


def test_another_sampling_rate_is_compared_band_by_band():
    halved = [
        Recording.from_samples(
            each.name, np.fft.irfft(lines) / 2, fs=FS / 2, recorded_at=each.recorded_at
        )
        for each in series([1, 1, 9], 8)
        for lines in [np.fft.rfft(each.samples)[:, : N // 4 + 1]]
    ]
    assert letters(series([1] * 8) + halved)[8:] == "ood"


@pytest.mark.parametrize(
    ("machine_class", "zone", "status"),
    [
        (None, "", "watch"),
        ("large-flexible", "B", "ok"),
        ("large-rigid", "C", "alert"),
        ("medium-rigid", "D", "danger"),
    ],
)
def test_the_zone_needs_the_class(machine_class, zone, status):
    tone = 5 / 22.07 * np.sin(2 * np.pi * 50 * TIME)
    trend = bc.follow_trend(
        series([0.1] * 6, unit="g", tone=tone, rpm=3000.0), machine_class=machine_class
    )
    last = trend.rows.iloc[-1]
    assert last.velocity_mm_s == pytest.approx(5, rel=0.03)
    assert (last.zone, last.status) == (zone, status)


def test_the_baseline_can_be_moved_and_a_repair_starts_a_new_one():
    recordings = series([1] * 10 + [2.3] * 10)
    assert first_alarm(bc.follow_trend(recordings)) == 11
    moved = bc.follow_trend(recordings, (10, 18))
    assert (moved.baseline, first_alarm(moved)) == ((10, 18), None)
    repaired = bc.follow_trend(recordings, repairs=[14])
    assert (first_alarm(repaired), repaired.status, repaired.baseline) == (11, "ok", (14, 20))
    assert "since its repair" in bc.follow_trend(recordings, repairs=[20]).reason


def test_bad_arguments_are_explained():
    recordings = series([1] * 8)
    with pytest.raises(DataError, match="Widen"):
        bc.follow_trend(recordings, (0, 2))
    with pytest.raises(SettingError, match="1 to 8"):
        bc.follow_trend(recordings, (5, 20))
    with pytest.raises(SettingError, match="medium-rigid"):
        bc.follow_trend(recordings, machine_class="big")
    with pytest.raises(DataError, match="Recordings are needed"):
        bc.follow_trend(np.zeros((8, N)))
    with pytest.raises(DataError, match="follow_machines"):
        bc.follow_trend([replace(each, machine=each.name) for each in recordings])
    with pytest.raises(FileError, match="sampling rate"):
        bc.follow_trend(series([1] * 8, fs=None))


def test_a_reading_that_cannot_be_measured_keeps_its_row():
    assert letters([*series([1] * 6), reading(6, fs=None), reading(7)]) == "ooooooco"


def test_next_week_computes_only_its_own_readings(tmp_path, monkeypatch):
    recordings, measured = series([1] * 9), []
    caches = {"cache": DiskCache(tmp_path, Indicators), "verdicts": DiskCache(tmp_path, Verdict)}
    measure_histories(recordings[:8], **caches)

    def counting(recording, **options):
        measured.append(recording.name)
        return measure_indicators(recording, **options)

    monkeypatch.setattr(history, "measure_indicators", counting)
    (cached,) = measure_histories(recordings, **caches)
    assert measured == ["run 8"]
    (fresh,) = measure_histories(recordings)
    np.testing.assert_array_equal(cached.indicators[0].levels, fresh.indicators[0].levels)


def test_the_simulated_plant_has_each_of_its_stories():
    trends = bc.follow_machines(simulate_plant())
    assert [each.status for each in trends] == ["danger", "alert", "watch", "check", "ok", "ok"]
    for trend, words in zip(trends, ["Outer race", "unbalance", "kHz", "new duty"], strict=False):
        assert words in trend.reason


def test_a_slow_machine_is_measured_from_2_hz():
    time = np.arange(4 * FS) / FS
    shaking = 12e-3 * 2**0.5 * (2 * np.pi * 500 / 60) * np.sin(2 * np.pi * 500 / 60 * time)
    hiss = np.random.default_rng(0).normal(0, 0.05, len(time))
    recording = Recording.from_samples(
        "fan", shaking + hiss, channels=[Channel("x", "m/s²")], fs=FS, rpm=500
    )
    found = bc.follow_trend([recording]).standing
    assert found.velocity_mm_s == pytest.approx(12, rel=0.03)
    assert (found.zone, found.status, found.cause) == ("D", "danger", "Unbalance")
    assert "balance the rotor" in found.action


def test_a_channel_that_joins_late_learns_its_own_baseline():
    assert letters(series([1] * 21 + [(1, 5)] * 6 + [(1, 12)] * 2))[20:] == "ooooooowa"
    assert letters(series([1] * 6 + [(1, 5)] + [1] * 2)) == "o" * 9


def test_danger_dates_from_its_own_first_reading_and_the_episode_from_the_alert():
    trend = bc.follow_trend(series([1] * 8 + [2.3] * 3 + [9] * 2))
    assert (trend.since, trend.status_since) == (9, 11)
    assert "danger since 2024-01-12" in trend.reading
    assert "began on 2024-01-10" in trend.reason


def test_a_reading_is_out_of_date_by_its_machine_s_own_interval_and_an_alarm_stands():
    def machine(name, gains, days):
        return [
            replace(each, machine=name, recorded_at=datetime(2020, 1, 1) + timedelta(n * days))
            for n, each in enumerate(series(gains))
        ]

    plant = machine("yearly", [1] * 5, 360) + machine("weekly", [1] * 5, 7)
    plant += machine("failed", [1] * 5 + [9], 7) + machine("latest", [1] * 5, 450)
    found = {each.machine: each.status for each in bc.follow_machines(plant)}
    assert found == {"failed": "danger", "weekly": "check", "yearly": "ok", "latest": "ok"}


def test_recordings_with_no_time_and_no_counter_do_not_depend_on_each_other():
    names = "loud", "quiet", "sound 1_600", "sound 2_900"
    recordings = [
        replace(each, name=name, machine="pump", recorded_at=None)
        for name, each in zip(names, series([30, 1, 1, 30]), strict=True)
    ]
    assert letters(recordings) == "osso"  # It is told that they are a history.
    (trend,) = bc.follow_machines(recordings)
    assert [each.status for each in standings_of([trend])] == ["ok"] * 4
    assert "judged apart" in trend.order_note


def test_a_repair_and_a_baseline_hold_for_every_point():
    recordings = [
        replace(each, name=f"{each.name} {point}", point=point)
        for point, gains in (("DE", [1] * 6 + [9] * 7), ("NDE", [3] * 13))
        for each in series(gains)
    ]
    trend = bc.follow_trend(recordings, (0, 10))
    assert (trend.status, trend.worst.name, trend.since) == ("danger", "point DE", 12)
    assert trend.at_worst.baseline == (0, 5)
    repaired = bc.follow_trend(recordings, repairs=[16])
    assert (repaired.status, repaired.at_worst.repairs) == ("ok", (8,))


def test_a_reading_with_no_level_is_drawn_apart_from_the_scale():
    figure = levels_figure(bc.follow_trend(series([1] * 6 + [0])), "rise_db", 200)
    assert {each.name: each.yaxis for each in figure.data if each.name} == {
        "ok": "y",
        "check": "y2",
    }
