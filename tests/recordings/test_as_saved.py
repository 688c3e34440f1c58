"""Tables as loggers, scripts and spreadsheets write them, with more in them than the signal."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearing_core.recordings import Layout
from harness.samples import (
    FORMATS,
    FS,
    SIGNAL,
    TIME,
    N,
    frame,
    loaded_from,
    mat,
    only,
    read_uploads,
    refusal,
    saved,
    wav,
)

COUNT = np.arange(N)


def lines(form, header=""):
    rows = (form.format(t=t, x=x, y=y) for t, x, y in zip(TIME, *SIGNAL, strict=True))
    return header + "\n".join(rows)


def beside(**columns):
    return frame().assign(**columns).to_csv(index=False)


SAME = {
    "channels in turn": lambda: lines("{t},x,{x}\n{t},y,{y}", "time,which,value\n"),
    "numbered sensors": lambda: lines("{t},1,{x}\n{t},2,{y}", "time,sensor_id,value\n"),
    "channels in blocks": lambda: frame().melt("Time (s)").to_csv(index=False),
    "printed names": lambda: lines("time={t}, ax={x}, ay={y}", "Starting sensor\n"),
    "serial monitor": lambda: lines("12:00:0{t:.7f} -> X: {x} Y: {y}"),
    "printed lists": lambda: lines("[{t}, {x}, {y}]"),
    "JSON lines": lambda: lines('{{"time": {t}, "x": {x}, "y": {y}}}'),
    "commented header": lambda: lines("{t},{x},{y}", ";Title,logger\n;Headers,time,x,y\n"),
    "thousands in a setting": lambda: lines("{t},{x},{y}", "# Speed: 1,797 rpm\n"),
    "line breaks in headings": lambda: lines("{t},{x},{y}", '"Time\n(s)","x\n(g)","y\n(g)"\n'),
    "a column of the rate": lambda: lines(f"{{x}},{{y}},{FS}", "x,y,fs\n"),
    "a column of the step": lambda: lines(f"{1 / FS},{{x}},{{y}}", "dt (s),x,y\n"),
    "the rate written once": lambda: lines("{x},{y},", "x,y,fs\n").replace(",\n", f",{FS}\n", 1),
    "a flag": lambda: beside(alarm=(COUNT > 300).astype(int)),
    "a counter that wraps": lambda: beside(packet=COUNT % 16),
    "Russian milliseconds": lambda: (
        (frame() * [1000, 1, 1]).set_axis(["Время, мс", "x", "y"], axis=1).to_csv(index=False)
    ),
    "big-endian UTF-16": lambda: frame().to_csv(index=False).encode("utf-16-be"),
    "xlsx called csv": FORMATS["a.xlsx"],
}


@pytest.mark.parametrize("way", SAME)
def test_the_signal_and_its_rate_are_found(way):
    recording = only(loaded_from(SAME[way]()))
    assert recording.fs == pytest.approx(FS, rel=1e-5)
    np.testing.assert_allclose(recording.samples, SIGNAL)


def test_sensors_with_times_of_their_own_are_separate_recordings():
    slow = pd.DataFrame({"time": 2 * TIME[:300], "sensor": "b", "value": SIGNAL[1, :300]})
    fast = pd.DataFrame({"time": TIME, "sensor": "a", "value": SIGNAL[0]})
    found = loaded_from(pd.concat([fast, slow]).sort_values("time").to_csv(index=False)).recordings
    assert {each.name: each.fs for each in found} == {"a.csv [a]": FS, "a.csv [b]": FS / 2}


def test_a_column_called_sensor_may_hold_the_samples():
    counts = np.round(20 * SIGNAL[0])
    table = pd.DataFrame({"time": TIME, "sensor": counts, "y": SIGNAL[1]})
    assert np.array_equal(only(loaded_from(table.to_csv(index=False))).samples[0], counts)


def test_a_dead_input_is_left_out():
    loaded = loaded_from(wav(signal=SIGNAL * [[0], [1]]), "a.wav")
    assert only(loaded).channel_names == ("channel 2",)
    assert "Excluded channel 1" in loaded.notes[0]


def test_many_dropped_samples_leave_the_rate_alone():
    dropped = np.random.default_rng(0).choice(COUNT[1:-1], N // 5, replace=False)
    recording = only(loaded_from(frame().drop(dropped).to_csv(index=False)))
    assert recording.fs == FS
    assert set(np.flatnonzero(np.isnan(recording.samples[0]))) == set(dropped)


def test_epoch_milliseconds_at_one_kilohertz_are_not_a_counter():
    table = pd.DataFrame({"timestamp": 1_700_000_000_000 + COUNT, "x": SIGNAL[0]})
    assert only(loaded_from(table.to_csv(index=False))).fs == 1000


def test_seconds_that_could_be_milliseconds_are_asked_about():
    text = pd.DataFrame({"time": COUNT * 0.005, "x": SIGNAL[0]}).to_csv(index=False)
    loaded = loaded_from(text)
    assert (only(loaded).fs, list(loaded.questions[0].asks)) == (200, ["time_unit"])
    for answer in ({"fs": 200_000}, {"layout": Layout(time_unit="ms")}):
        answered = loaded_from(text, **answer)
        assert (only(answered).fs, answered.questions) == (200_000, [])


def test_zeros_at_the_start_do_not_hide_decimal_commas():
    values = np.concatenate([np.zeros(500), SIGNAL[0]])
    text = "\n".join(f"{value:g}".replace(".", ",") for value in values)
    assert np.array_equal(only(loaded_from(text)).samples[0], values)


def test_a_spoiled_first_row_is_not_the_header():
    recording = only(loaded_from(frame().to_csv(index=False).replace("\n0.0,", "\nabout 0.0,", 1)))
    assert (recording.channel_names, recording.n_samples, recording.fs) == (("x", "y"), N, FS)


@pytest.mark.parametrize("indent", [None, 1])
def test_json_is_not_mistaken_for_a_table(indent):
    text = json.dumps({"x": SIGNAL[0].tolist(), "y": SIGNAL[1].tolist()}, indent=indent)
    assert "not in a format" in refusal(loaded_from(text, "a.json"))


def test_a_spectrum_is_refused_alone_and_asked_about_beside_its_signal():
    spectrum = {"f": COUNT * FS / N, "P": np.abs(np.fft.fft(SIGNAL[0]))}
    assert "spectrum" in refusal(loaded_from(pd.DataFrame(spectrum).to_csv(index=False)))
    (question,) = loaded_from(mat(x=SIGNAL[0], fs=FS, **spectrum), "a.mat").questions
    assert "signals" in question.asks


@pytest.mark.parametrize("stated", [{"fs_kHz": FS / 1000}, {"Ts": 1 / FS}])
def test_the_rate_under_other_names(stated):
    assert only(loaded_from(mat(x=SIGNAL[0], **stated), "a.mat")).fs == FS


def test_x_and_y_as_scikit_learn_has_them():
    content = saved(lambda file: np.savez(file, X=SIGNAL.T, y=COUNT % 3))
    (table,) = loaded_from(content, "a.npz").tables
    assert (table.values.shape, set(table.labels)) == ((N, 2), {"0", "1", "2"})


def test_labels_that_differ_in_spelling_are_one_class():
    folders = ["normal", "normal", "Normal", "B", "b"]
    loaded = read_uploads((f"{name}/{n}.wav", wav()) for n, name in enumerate(folders))
    assert [each.label for each in loaded.recordings] == ["normal"] * 3 + ["B", "b"]
    assert "“Normal” as “normal”" in loaded.notes[0]


def test_a_file_cut_short_is_no_table_of_features_and_raises_no_question():
    text = lines("{x},{y}", "x,y\n")
    loaded = read_uploads([("cut.csv", text[:3000].encode()), ("whole.csv", text.encode())])
    assert ([error.file for error in loaded.skipped], loaded.tables) == (["cut.csv"], [])
    assert list(loaded.questions[0].asks) == ["fs"]


def test_earlier_verdicts_are_not_labels():
    verdicts = b"file,state,membership,novel,fault\na.wav,inner,0.9,false,inner\n"
    (recording,) = read_uploads([("a.wav", wav()), ("recordings.csv", verdicts)]).recordings
    assert recording.label is None


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    preamble=st.lists(st.sampled_from(["Pump 3", "", "# gain = 10", "Date: 2024-03-01"])),
    unit=st.sampled_from([("s", 1), ("ms", 1e3), ("µs", 1e6)]),
    units_row=st.booleans(),
    trailing=st.booleans(),
    blank_at=st.integers(0, N),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_mix_of_habits_gives_the_same_recording(
    marks, preamble, unit, units_row, trailing, blank_at, ending, encoding
):
    separator, decimal = marks
    head = [["Time", "x", "y"], [unit[0], "g", "g"]]
    head = head if units_row else [[f"{a}({b})" for a, b in zip(*head, strict=True)]]
    body = np.char.replace(np.column_stack([TIME * unit[1], *SIGNAL]).astype(str), ".", decimal)
    rows = [separator.join(row) + separator * trailing for row in [*head, *body]]
    rows.insert(len(head) + blank_at, "")
    recording = only(loaded_from(ending.join([*preamble, *rows, ""]).encode(encoding)))
    assert recording.fs == pytest.approx(FS)
    assert [(each.name, each.unit) for each in recording.channels] == [("x", "g"), ("y", "g")]
    np.testing.assert_allclose(recording.samples, SIGNAL)
