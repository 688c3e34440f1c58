from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from bearing_core.diagnosis import follow_trend, history_of, measure_history
from bearing_core.errors import DataError, SettingError
from bearing_core.features import extract_features
from bearing_core.recordings import Recording
from benchmarks.diagnosis import ims_trend


def series(gains):
    noise = np.random.default_rng(0).standard_normal((len(gains), 6000))
    return [
        Recording.from_samples(f"run {n}", gain * noise[n], fs=12_000)
        for n, gain in enumerate(gains)
    ]


def trend_of(gains, baseline=None):
    return follow_trend(measure_history(series(gains)[::-1]), baseline)


def test_the_alarm_takes_three_in_a_row_and_deviation_rises_with_damage():
    trend = trend_of([1] * 40 + [3, 3, 1, 1] + [2, 3, 4, 5, 6])
    assert trend.rows["file"].tolist() == [f"run {n}" for n in range(49)]
    assert np.flatnonzero(trend.rows["alarm"]).tolist() == [46, 47, 48]
    assert trend.rows["deviation"][43:].is_monotonic_increasing
    assert "at run 46" in trend.reading


def test_times_come_before_names_if_every_recording_has_one():
    dated = [
        replace(each, recorded_at=datetime(2020, 1, 1) - timedelta(hours=n))
        for n, each in enumerate(series([1] * 12))
    ]
    assert follow_trend(measure_history(dated)).rows["file"][0] == "run 11"
    dated[3] = replace(dated[3], recorded_at=None)
    assert follow_trend(measure_history(dated)).rows["file"][0] == "run 0"


def test_a_stop_is_shown_and_neither_spoils_the_baseline_nor_breaks_the_alarm():
    gains = np.array([0.02] * 4 + [1] * 6 + [0.02] * 3 + [1] * 40 + [2, 2, 0.02, 2, 0.02])
    trend = trend_of(gains)
    assert trend.rows["stopped"].tolist() == (gains < 0.1).tolist()
    assert np.flatnonzero(trend.rows["alarm"]).tolist() == [56]


def test_loud_damage_does_not_make_the_healthy_machine_look_stopped():
    trend = trend_of([1] * 22 + [20] * 38)
    assert not trend.rows["stopped"].any()
    assert trend.first_alarm == 24


@pytest.mark.parametrize(("excess", "settling"), [(2, 10), (0.5, 25), (1, 1.5), (-0.3, 4)])
def test_run_in_raises_no_alarm_and_hides_no_damage(excess, settling):
    gains = 1 + excess * np.exp(-np.arange(100) / settling)
    assert trend_of([*gains, 1.8, 1.8, 1.8]).first_alarm == 102


def test_one_knock_in_the_baseline_does_not_blunt_the_alarm():
    assert trend_of([1] * 8 + [4] + [1] * 51 + [1.5] * 3).first_alarm == 62


def test_a_louder_duty_that_the_baseline_holds_raises_no_alarm():
    assert trend_of(([1] * 8 + [2] * 4 + [1] * 8) * 3).first_alarm is None


def test_the_baseline_can_be_moved():
    gains = [1] * 30 + [2] * 30
    assert trend_of(gains).first_alarm == 32
    moved = trend_of(gains, (30, 50))
    assert (moved.baseline, moved.first_alarm) == ((30, 50), None)


def test_a_baseline_recording_is_measured_against_the_others_alone():
    gains = [1.0] * 12
    inside, outside = trend_of(gains, (0, 10)), trend_of(gains, (0, 9))
    assert inside.rows["deviation"][9] == pytest.approx(outside.rows["deviation"][9])


def test_too_little_to_go_on_is_refused():
    with pytest.raises(DataError, match="Load more"):
        trend_of([1] * 4)
    with pytest.raises(DataError, match="Widen"):
        trend_of([1] * 12, (0, 2))
    with pytest.raises(SettingError, match="1 to 12"):
        trend_of([1] * 12, (5, 20))


def test_a_flat_recording_or_a_speed_of_0_is_a_stop():
    recordings = series([1] * 10 + [0, 1, 1])
    recordings[11] = replace(recordings[11], rpm=0.0)
    stopped = follow_trend(measure_history(recordings)).rows["stopped"]
    assert np.flatnonzero(stopped).tolist() == [10, 11]


def test_a_table_gives_the_same_history_as_its_recordings():
    recordings = series([1, 2, 3])
    measured, tabled = measure_history(recordings), history_of(extract_features(recordings))
    assert measured.names == tabled.names
    np.testing.assert_array_equal(measured.levels, tabled.levels)
    assert np.diff(measured.rms_db[:2, 0]) == pytest.approx(20 * np.log10(2), abs=0.2)


def test_the_ims_run_to_failure(data):
    trend, fault = ims_trend()
    assert datetime(2004, 2, 16) <= trend.rows["time"][trend.first_alarm] < datetime(2004, 2, 16, 8)
    assert fault == "outer"
