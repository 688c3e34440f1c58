"""Which channels are vibration, in what unit, and what the others say of the shaft's speed."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from nptdms import ChannelObject, TdmsWriter

from bearing_core.errors import DataError
from bearing_core.recordings import Layout, ReadOptions, Recording, read_paths
from harness.samples import (
    FS,
    SIGNAL,
    frame,
    loaded_from,
    mat,
    only,
    read_uploads,
    refusal,
    saved,
    wav,
)

TIME = np.arange(FS) / FS
NOISE = np.random.default_rng(1).normal(scale=0.2, size=(2, FS)).round(4)
VIBRATION = NOISE[0]
SLOW = np.arange(101) / 100


def turns(time):
    """A run-up from 1,200 to 1,800 rpm."""
    return 20 * time + 5 * time**2


def hertz(time):
    return 20 + 10 * time


def pulses(count=1, duty=0.1):
    return 5.0 * ((count * turns(TIME) + 0.5) % 1 < duty) + 0.1 * NOISE[1]


def pulse_times(count=1):
    return np.interp(np.arange(1, 25 * count) / count, turns(TIME), TIME)


def table(**columns):
    every = {"time (s)": TIME, "acc (g)": VIBRATION, **columns}
    return pd.DataFrame({k: pd.Series(v) for k, v in every.items()})


def csv(rows=slice(None), **columns):
    return "a.csv", table(**columns)[rows].to_csv(index=False, float_format="%.8g")


def variables(**others):
    return "a.mat", mat(x=VIBRATION, fs=FS, **others)


def tdms_at_two_rates(file):
    def channel(group, name, values, step, unit):
        return ChannelObject(group, name, values, {"wf_increment": step, "unit_string": unit})

    speed = channel("slow", "ai1", 60 * hertz(np.arange(200) / 100), 0.01, "rpm")
    with TdmsWriter(file) as writer:
        writer.write_segment([channel("fast", "ai0", VIBRATION, 1 / FS, "g"), speed])


def with_faults(train):
    """One pulse is missed, and another bounces."""
    starts = np.flatnonzero(np.diff(train) > 3)
    train[starts[8] : starts[8] + 100] = 0
    train[starts[15] + 10 : starts[15] + 15] = 0
    return train


RUN_UPS = {
    "pulses in a WAV": lambda: ("a.wav", wav(signal=np.array([pulses() / 6, VIBRATION]))),
    "pulses that go down": lambda: variables(y=-pulses()),
    "a keyphasor with its gap voltage": lambda: variables(y=-10 - pulses()),
    "rounded pulses": lambda: variables(y=np.exp(-(((turns(TIME) % 1 - 0.5) / 0.01) ** 2))),
    "degrees so far": lambda: csv(**{"encoder (deg)": 360 * turns(TIME)}),
    "a slower variable with its own time": lambda: variables(
        t=TIME, t_rpm=SLOW, rpm=60 * hertz(SLOW)
    ),
    "a missed and a bouncing pulse": lambda: variables(y=with_faults(pulses())),
    "a sine from a pick-up": lambda: variables(tacho=np.sin(2 * np.pi * turns(TIME))),
    "an angle": lambda: variables(encoder=360 * turns(TIME) % 360),
    "pulse times": lambda: variables(tach=pulse_times()),
    "pulse times in ms": lambda: variables(tach=1000 * pulse_times()),
    "pulses by sample number": lambda: variables(tach=np.round(FS * pulse_times())),
    "pulse times in a table": lambda: csv(**{"tach (s)": pulse_times()}),
    "rpm": lambda: csv(**{"n [1/min]": 60 * hertz(TIME)}),
    "Hz": lambda: csv(**{"Shaft speed (Hz)": hertz(TIME)}),
    "rad/s, backwards": lambda: csv(**{"omega (rad/s)": -2 * np.pi * hertz(TIME)}),
    "newest row first": lambda: csv(slice(None, None, -1), rpm=60 * hertz(TIME)),
    "beside its set point": lambda: csv(rpm_setpoint=0 * TIME + 1800, rpm=60 * hertz(TIME)),
    "in every 400th row": lambda: csv(rpm=np.where(np.arange(FS) % 400, np.nan, 60 * hertz(TIME))),
    "a short column with its own time": lambda: csv(time2=2 * SLOW, rpm=60 * hertz(2 * SLOW)),
    "a slower variable": lambda: variables(speed=60 * hertz(SLOW[::10])),
    "a slower TDMS channel": lambda: ("a.tdms", saved(tdms_at_two_rates)),
}


def check_run_up(recording):
    inside = np.linspace(0.1, 0.9, 9)
    assert recording.rpm == pytest.approx(1500, rel=0.003)
    assert recording.speed.mean_rpm == pytest.approx(recording.rpm)
    np.testing.assert_allclose(recording.speed.rpm_at(inside), 60 * hertz(inside), rtol=0.01)
    np.testing.assert_allclose(
        np.diff(recording.speed.turns_at(inside)), np.diff(turns(inside)), atol=0.02
    )


@pytest.mark.parametrize("way", RUN_UPS)
def test_the_speed_is_found_and_kept_out_of_the_vibration(way):
    name, content = RUN_UPS[way]()
    recording = only(loaded_from(content, name))
    np.testing.assert_allclose(recording.samples, [VIBRATION], atol=1e-6)
    check_run_up(recording)


def test_pulses_a_turn_are_asked_for_or_follow_from_a_stated_speed():
    name, content = variables(y=pulses(60, 0.5))
    loaded = loaded_from(content, name)
    assert (only(loaded).rpm, list(loaded.questions[0].asks)) == (None, ["pulses"])
    for answer in ({"layout": Layout(tach="y", pulses=60)}, {"rpm": 1490}):
        answered = loaded_from(content, name, **answer)
        check_run_up(only(answered))
        assert not answered.questions
    assert len(only(loaded_from(content, name, layout=Layout(tach="none"))).channels) == 2


def test_a_speed_in_no_unit_is_asked_about_unless_it_can_only_be_rpm():
    name, content = variables(speed=hertz(TIME))
    loaded = loaded_from(content, name)
    assert (only(loaded).rpm, list(loaded.questions[0].asks)) == (None, ["speed_unit"])
    check_run_up(only(loaded_from(content, name, layout=Layout(speed_unit="Hz"))))


def test_the_speed_follows_a_rate_or_a_mean_that_is_given_later():
    unrated = only(loaded_from(mat(x=VIBRATION, y=pulses()), "a.mat"))
    assert (unrated.rpm, unrated.speed) == (None, None)
    check_run_up(rated := replace(replace(unrated, fs=1000), fs=FS))
    assert replace(rated, rpm=750).speed.rpm_at(0.5) == pytest.approx(750, rel=0.01)


def test_pulses_that_fall_in_a_gap_are_counted():
    check_run_up(only(loaded_from(table(y=pulses()).drop(range(5000, 6500)).to_csv(index=False))))


def test_each_labelled_stretch_has_its_own_speed():
    name, content = csv(rpm=60 * hertz(TIME), state=np.where(TIME < 0.5, "ok", "worn"))
    speeds = [each.rpm for each in loaded_from(content, name).recordings]
    assert speeds == pytest.approx([1350, 1650], rel=0.001)


@pytest.mark.parametrize("values", [60 * hertz(TIME), pulse_times(2)], ids=["speed", "times"])
def test_what_only_rises_is_not_dropped_in_silence(values):
    name, content = variables(u=values)
    assert "as the tachometer" in loaded_from(content, name).notes[0]
    check_run_up(only(loaded_from(content, name, layout=Layout(tach="u", pulses=2))))


def test_a_constant_column_is_a_stated_speed():
    recording = only(loaded_from(frame().assign(rpm=1500).to_csv(index=False)))
    assert (recording.rpm, recording.speed) == (1500, None)


def impacts():
    since = turns(TIME) * 3.6 % 1
    return np.exp(-30 * since) * np.sin(2 * np.pi * 3000 * TIME) + 0.01 * NOISE[1]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("y", impacts()),
        ("y", np.abs(impacts())),
        ("y", np.sin(2 * np.pi * 50 * TIME)),
        ("y", np.clip(NOISE[1], -0.02, 0.02)),
        ("temp", NOISE[1]),
        ("speed", NOISE[1]),
        ("Voltage_0", 2.5 + NOISE[1]),
        ("Sensor (A)", NOISE[1]),
        ("eddy current probe", NOISE[1]),
        ("outer_load_1", 2.5 + NOISE[1]),
        ("high_speed_shaft", 2.5 + NOISE[1]),
        ("inner_1797rpm", 2.5 + NOISE[1]),
        ("encoder_side", NOISE[1]),
    ],
)
def test_vibration_is_not_taken_for_anything_else(name, values):
    recording = only(loaded_from(csv(**{name: values})[1]))
    assert (len(recording.channels), recording.excluded, recording.rpm) == (2, {}, None)


def test_other_quantities_are_left_out_and_said():
    mains, level = np.sin(2 * np.pi * 50 * TIME[:600]), 40 + SIGNAL[0]
    others = {"Ia": mains, "Ib": -mains, "ch7 (A)": mains, "Torque": level, "T1 (°C)": level}
    text = frame().assign(**others, bearing_temp=level).to_csv(index=False)
    loaded = loaded_from(text)
    assert only(loaded).channel_names == ("x", "y")
    assert sorted(only(loaded).excluded.values()) == ["current"] * 3 + ["temperature"] * 2 + [
        "torque"
    ]
    assert "ch7 (current)" in loaded.notes[0]
    assert any("not vibration" in remark for remark in loaded.layouts[0].remarks)
    assert only(loaded_from(text, layout=Layout(signals=("Ia",)))).channel_names == ("Ia",)
    assert "as the signal" in refusal(loaded_from(mat(current=mains, fs=FS), "a.mat"))


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("tachometer_no_header.csv", Layout(fs=20_000)),
        ("encoder.mat", Layout(fs=100_000, pulses=1024)),
        ("pulse_times.mat", Layout(fs=20_000, pulses=2)),
        ("speed_column.csv", Layout()),
        ("speed_and_current.mat", Layout()),
    ],
)
def test_simulated_files_in_the_shape_of_public_ones(data, name, layout):
    recording = only(read_paths(data / "made/speed" / name, ReadOptions(layout=layout)))
    assert (len(recording.channels), recording.rpm) == (1, pytest.approx(1500, abs=1))


def in_units(**factors):
    def text(unit):
        return (frame() * [1, factors[unit], factors[unit]]).to_csv(index=False)

    return [(f"{u}.csv", text(u).replace("(g)", f"({u})").encode()) for u in factors]


def test_mg_is_converted_and_volts_wait_for_a_sensitivity():
    files = in_units(g=1, mg=1000, mV=100, V=0.1)
    loaded = read_uploads(files)
    assert [each.channels[0].unit for each in loaded.recordings] == ["g", "g", "V", "V"]
    (question,) = loaded.questions
    answered = read_uploads(files, ReadOptions().answering(question, Layout(sensitivity=100)))
    assert (list(question.asks), answered.questions) == (["sensitivity"], [])
    for recording in answered.recordings:
        assert recording.channels[0].unit == "g"
        np.testing.assert_allclose(recording.samples, SIGNAL)
        np.testing.assert_allclose(recording.only(["Y"]).between(5, 9), SIGNAL[1:, 5:9])


def test_a_sensitivity_applies_to_no_unit_only_where_nothing_is_in_volts():
    bare, options = [("a.wav", wav())], ReadOptions(layout=Layout(sensitivity=500))
    np.testing.assert_allclose(only(read_uploads(bare, options)).samples, 2 * SIGNAL, atol=1e-6)
    assert read_uploads(bare + in_units(mV=1), options).recordings[0].channels[0].unit is None


def test_channel_names_match_whatever_their_case():
    text = frame().to_csv(index=False)
    files = [("a.csv", text), ("b.csv", text), ("c.csv", text.replace("x", "X"))]
    found = read_uploads((name, each.encode()) for name, each in files).recordings
    assert {each.channel_names for each in found} == {("x", "y")}


def test_an_array_may_lie_either_way():
    for samples in (SIGNAL[0], SIGNAL[:1], SIGNAL[:1].T):
        np.testing.assert_array_equal(Recording.from_samples("a", samples).samples, SIGNAL[:1])
    np.testing.assert_array_equal(Recording.from_samples("a", SIGNAL.T).samples, SIGNAL)
    with pytest.raises(DataError, match=r"shape \(2, 3, 200\)"):
        Recording.from_samples("a", SIGNAL.reshape(2, 3, -1))
