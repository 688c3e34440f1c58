"""Text tables as people save them."""

import numpy as np
import pandas as pd
import pytest

from harness.samples import FS, SIGNAL, TIME, N, frame, loaded_from, only, refusal

CLEAN = frame().to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CLEAN.splitlines()
BODY = "\n".join(ROWS)
STAMPS = pd.Timestamp("2024-03-04 23:59:59.98") + pd.to_timedelta(TIME, "s")


def with_time(name, times, **options):
    return pd.DataFrame({name: times, "x": SIGNAL[0], "y": SIGNAL[1]}).to_csv(
        index=False, **options
    )


def lines(values, form="{}"):
    return "\n".join(form.format(*np.atleast_1d(value)) for value in values)


SAME = {
    "semicolons and decimal commas": frame().to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": frame().to_csv(index=False, decimal=","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": frame().to_string(index=False, float_format="{:.9f}".format),
    "utf-16": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "preamble": 'Rig 3; "test\nOperator,Ann\nGain,10\n2024\n\n' + CLEAN,
    "units row": "Time,x,y\ns,g,g\n\n" + BODY,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "no header": BODY,
    "comment header": "# time x y\n" + BODY.replace(",", " "),
    "numbered header": "0,1,2\n" + BODY,
    "index column": frame().to_csv(),
    "row names from R": HEADER + "\n" + lines(zip(range(N), ROWS, strict=True), '"{}",{}'),
    "footer": CLEAN + "Total,3.5,2.5\nExported by Logger 2\n",
    "repeated header": "\n".join([HEADER, *ROWS[:300], HEADER, *ROWS[300:]]),
    "cut-off last line": CLEAN + "0.046875,0.1",
    "units in cells": lines(zip(TIME, *SIGNAL, strict=True), "{}s,{} g,{} g"),
    "a decimal mark for each column": "t;x;y\n"
    + "\n".join(f"{t};" + f"{x};{y}".replace(".", ",") for t, x, y in frame().to_numpy()),
    "stated in thousands": "Sample rate,12,800 Hz\nx,y\n" + lines(SIGNAL.T, "{},{}"),
    "stated for each channel": "Sample rate,12800,12800\nx,y\n" + lines(SIGNAL.T, "{},{}"),
    "status column": frame().assign(status=["ok", "ok", "busy"] * 200).to_csv(index=False),
    "unicode minus": CLEAN.replace(",-", ",−"),
    "channels in rows": frame().T.to_csv(header=False),
    "newest first": frame()[::-1].to_csv(index=False),
    "time last": frame().iloc[:, [1, 2, 0]].to_csv(index=False),
    "milliseconds": with_time("t_ms", TIME * 1e3),
    "microseconds in Windows text": with_time("Zeit [µs]", TIME * 1e6).encode("cp1252"),
    "Chinese Windows text": with_time("时间(ms)", TIME * 1e3).encode("gb18030"),
    "epoch nanoseconds": with_time("timestamp", STAMPS.as_unit("ns").astype("int64")),
    "stamps over midnight": with_time("when", STAMPS),
    "twelve-hour stamps": with_time("when", STAMPS.strftime("%m/%d/%Y %I:%M:%S.%f %p")),
    "rounded time": with_time("time", TIME.round(5)),
    "stated rate": "Sample rate: 12.8 kHz\nx,y\n" + lines(SIGNAL.T, "{},{}"),
    "stated interval": "Sample Interval (us),78.125\nx,y\n" + lines(SIGNAL.T, "{},{}"),
    "stated among others": "# rig=3, fs=12800 Hz, gain=2\nx,y\n" + lines(SIGNAL.T, "{},{}"),
    "constant and speed columns": frame().assign(gain=2, rpm=1500 + SIGNAL[0]).to_csv(index=False),
}


@pytest.mark.parametrize("way", SAME)
def test_a_table_gives_the_clean_result(way):
    recording = only(loaded_from(SAME[way]))
    assert recording.fs == FS
    np.testing.assert_allclose(recording.samples, SIGNAL)


@pytest.mark.parametrize("unit", ["m/s^2", "m/s²", "m/s2", "m s-2"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_acceleration_is_spelled_one_way(unit, encoding):
    recording = only(loaded_from(CLEAN.replace("y (g)", f"y [{unit}]").encode(encoding)))
    assert [(c.name, c.unit) for c in recording.channels] == [("x", "g"), ("y", "m/s²")]


@pytest.mark.parametrize("header", ["", "accel\n"])
def test_one_column_of_decimal_commas(header):
    recording = only(loaded_from(header + lines(SIGNAL[0], "{:.5f}").replace(".", ",")))
    np.testing.assert_allclose(recording.samples, SIGNAL[:1])


def test_commas_that_could_be_either_are_not_guessed():
    counts = np.random.default_rng(0).integers(400, 600, (N, 2))
    text = lines(counts, "{},{}")
    assert "decimal mark" in refusal(loaded_from(text))
    np.testing.assert_array_equal(only(loaded_from(text, decimal=".")).samples, counts.T)
    np.testing.assert_array_equal(only(loaded_from("x,y\n" + text)).samples, counts.T)
    assert only(loaded_from(text, decimal=",")).samples.shape == (1, N)
    assert "decimal mark" in refusal(loaded_from(lines(counts * 2, "{:,}\t{:,}")))


def test_missing_rows_become_gaps_and_leave_the_rate_alone():
    lost = [100, *range(300, 340)]
    loaded = loaded_from(frame().drop(lost).to_csv(index=False))
    expected = SIGNAL.copy()
    expected[:, lost] = np.nan
    np.testing.assert_allclose(only(loaded).samples, expected)
    assert only(loaded).fs == FS
    assert "Gaps" in loaded.notes[0]


@pytest.mark.parametrize("row", [0, 1, 200])
@pytest.mark.parametrize("cell", ["", "NaN", "#N/A", "OVER", "9.9e37"])
def test_a_missing_value_keeps_its_place(cell, row):
    table = frame().astype(object)
    table.iloc[row, 1] = cell
    values = only(loaded_from(table.to_csv(index=False))).samples
    assert np.argwhere(np.isnan(values)).tolist() == [[0, row]]
    assert values.shape == (2, N)


def test_a_long_pause_costs_no_memory():
    times = TIME + 1e6 * (np.arange(N) >= 300)
    recording = only(loaded_from(with_time("Time (s)", times)))
    assert (recording.fs, recording.n_samples) == (pytest.approx(FS), N + 1)


@pytest.mark.parametrize("fs", [97, 770, 980, 1652, 12_800])
def test_stamps_rounded_to_a_millisecond_give_the_rate_and_no_gaps(fs):
    times = (np.arange(N) / fs).round(3)
    recording = only(loaded_from(with_time("Time (s)", times)))
    assert (recording.fs, recording.n_samples) == (pytest.approx(fs, rel=0.003), N)


def test_a_rate_that_changes_is_not_averaged():
    times = np.cumsum(np.where(np.arange(N) < 300, 0.001, 0.002))
    loaded = loaded_from(with_time("Time (s)", times))
    assert only(loaded).fs is None
    assert "no single rate" in loaded.notes[0]


def test_rows_out_of_order_are_refused():
    assert "order" in refusal(
        loaded_from(frame().sample(frac=1, random_state=0).to_csv(index=False))
    )


def test_times_win_over_a_stated_rate_that_they_contradict():
    loaded = loaded_from("fs = 25600\n" + CLEAN)
    assert only(loaded).fs == FS
    assert "25600" in loaded.notes[0]


def test_a_counter_gives_no_rate():
    for name in ("time", "sample", "Unnamed: 0"):
        recording = only(loaded_from(with_time(name, np.arange(N))))
        assert (recording.fs, recording.channel_names) == (None, ("x", "y"))


def test_a_minus_after_the_number_is_not_taken_for_a_unit():
    written = [f"{abs(value)}{'-' * int(value < 0)}" for value in SIGNAL[1] - 0.1]
    loaded = loaded_from(frame().assign(**{"y (g)": written}).to_csv(index=False))
    assert only(loaded).channel_names == ("x",)
    assert "Excluded y, which holds text" in loaded.notes[0]
    alone = refusal(loaded_from(pd.DataFrame({"time": TIME, "y": written}).to_csv(index=False)))
    assert "only text such as “0." in alone
