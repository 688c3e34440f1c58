"""Samples that were written wrapped, stuck, interleaved or all on one line."""

import numpy as np
import pandas as pd
import pytest

from bearing_core.recordings import Layout, ReadOptions, formats, read_paths
from bearing_core.signal.quality import quality_of
from harness.samples import FS, loaded_from, npy, only, read_uploads, refusal, wav

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(3, 4000)).round(4)
TONE = np.sin(np.arange(4000) / 20)
PULSES = np.arange(4000) % 200 < 60


def read(values, name="a.npy", **layout):
    return loaded_from(npy(values), name, fs=FS, layout=Layout(**layout))


@pytest.mark.parametrize("bits", [8, 12, 16, 24, 32])
@pytest.mark.parametrize("shape", [NOISE[0], NOISE[0] + 2.5, 3 * TONE + NOISE[0] / 10])
def test_wrapped_counts_are_unwrapped(bits, shape):
    counts = np.round(shape * 2 ** min(bits - 4, 9))
    loaded = read(counts % 2**bits)
    np.testing.assert_array_equal(only(loaded).samples[0], counts)
    assert f"wrapped round at {bits} bits" in loaded.notes[0]


def test_unsigned_counts_that_were_written_as_signed():
    counts = np.round(2**15 + 300 * NOISE[0]).astype("u2")
    np.testing.assert_array_equal(only(read(counts.view("i2"))).samples[0], counts)


def test_values_that_were_scaled_after_wrapping_are_flagged():
    counts = np.round(300 * NOISE[0])
    assert "wrapped" in quality_of(only(read(counts % 2**16 / 16_384))).flaws
    assert "wrapped" in quality_of(only(loaded_from(wav(signal=counts % 2**16 / 2**15 - 1)))).flaws


@pytest.mark.parametrize(
    "values",
    [
        255 * PULSES,
        np.clip(4095 * PULSES + np.round(6 * NOISE[0] + 9 - 18 * PULSES), 0, 4095),
        np.clip(np.round(128 + 400 * NOISE[0]), 0, 255),
        np.round(128 + 127 * np.sin(2.9 * np.arange(4000))),
        np.where(np.arange(4000) % 500 == 9, 65_535, np.round(2000 + 50 * NOISE[0])),
        RANDOM.integers(0, 2**16, 4000),
        np.sign(NOISE[1]) + NOISE[0] / 20,
    ],
)
def test_what_leaps_for_other_reasons_is_left_alone(values):
    recording = only(read(values * 1.0))
    np.testing.assert_array_equal(recording.samples[0], values)
    assert "wrapped" not in quality_of(recording).flaws


@pytest.mark.parametrize(("before", "after"), [(32, 0), (9, 0), (0, 500), (300, 20)])
@pytest.mark.parametrize("value", [0, -45.09, 0.3])
def test_a_stuck_run_at_either_end_is_excluded(before, after, value):
    loaded = read(np.pad(NOISE[0], (before, after), constant_values=value))
    np.testing.assert_array_equal(only(loaded).samples, NOISE[:1])
    assert quality_of(only(loaded)).code == "ok"
    assert "run of one value" in loaded.notes[0]


def test_each_capture_loses_its_own_stuck_run():
    stuck = np.where(np.arange(4000) < [[32], [33], [0]], 50, NOISE)
    assert [r.n_samples for r in read(stuck, kind="recordings").recordings] == [3968, 3967, 4000]
    np.testing.assert_array_equal(only(read(stuck, kind="channels")).samples, NOISE[:, 33:])
    joined = only(read(stuck, kind="pieces")).samples[0]
    np.testing.assert_array_equal(np.isnan(joined), stuck.ravel() == 50)


def test_a_clipped_start_and_a_sensor_that_died_are_no_stuck_runs():
    clipped = only(read(np.clip(2 * np.cos(np.arange(4000) / 20) + NOISE[0] / 50, -1, 1)))
    died = only(read(np.where(np.arange(4000) < 2000, NOISE[0], 0)))
    found = [(each.n_samples, quality_of(each).code) for each in (clipped, died)]
    assert found == [(4000, "clipped"), (4000, "dead")]


def test_a_long_file_with_a_stuck_start_is_still_read_in_stretches(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "LONG_VALUES", 1000)
    monkeypatch.setattr(formats, "_HEAD_VALUES", 900)
    np.save(tmp_path / "a.npy", np.r_[np.zeros(40), NOISE[0]])
    recording = only(read_paths(tmp_path))
    assert recording.load.stretches.first_row == 40
    np.testing.assert_array_equal(recording.samples, NOISE[:1])
    np.testing.assert_array_equal(recording.between(10, 20), NOISE[:1, 10:20])


AXES = RANDOM.normal(scale=0.1, size=(400, 3, 128)).round(3) + np.array([[0], [0], [1]])
FLAT = AXES.transpose(0, 2, 1).reshape(400, -1).round(3)
NAMES = [f"{axis}_{n}" for n in range(128) for axis in "xyz"]
LABELS = ["worn", "new"] * 200
INTERLEAVED = {
    "rows.csv": (40, lambda: pd.DataFrame(FLAT[:40]).to_csv(header=False, index=False)),
    "many rows.csv": (400, lambda: pd.DataFrame(FLAT).to_csv(header=False, index=False)),
    "labels first.csv": (4, lambda: pd.DataFrame(FLAT[:4], LABELS[:4]).to_csv(header=False)),
    "labels last.csv": (
        20,
        lambda: pd.DataFrame(FLAT, columns=NAMES).assign(label=LABELS)[:20].to_csv(),
    ),
    "rows.npy": (40, lambda: npy(FLAT[:40])),
    "many rows.npy": (400, lambda: npy(FLAT)),
    "columns.npy": (5, lambda: npy(FLAT[:5].T)),
    "one.npy": (1, lambda: npy(FLAT[0])),
}


@pytest.mark.parametrize("name", INTERLEAVED)
def test_interleaved_axes_are_asked_about_and_read_once_the_user_says_so(name):
    count, content = INTERLEAVED[name]
    files = [(name, content() if name.endswith("npy") else content().encode())]
    (question,) = read_uploads(files).questions
    assert "3 channels" in question.asks["interleaved"]
    loaded = read_uploads(files, ReadOptions().answering(question, Layout(interleaved=3, fs=FS)))
    np.testing.assert_allclose([each.samples for each in loaded.recordings], AXES[:count])
    assert not loaded.questions
    if "labels" in name:
        assert [each.label for each in loaded.recordings] == LABELS[:count]
    denied = read_uploads(files, ReadOptions().answering(question, Layout(interleaved=1)))
    assert not any("interleaved" in each.asks for each in denied.questions)


def test_channels_that_cannot_share_a_row_are_refused():
    assert "384 values, which 5 channels" in refusal(read(FLAT[:40], interleaved=5))


ROWS = NOISE.T[:500]


def rows(between, end):
    return "".join(between.join(map(str, row)) + end for row in ROWS)


ONE_LINE = {
    "semicolons": rows(",", ";"),
    "a header": "x,y,z;" + rows(",", ";") + "\n",
    "a header on its own line": "x,y,z\n" + rows(",", ";"),
    "spaces": rows(", ", "; "),
    "MATLAB": "[" + rows(" ", "; ")[:-2] + "]",
    "tabs and decimal commas": rows("\t", ";").replace(".", ","),
    "bars": rows(";", "|"),
    "markers": "999,999,999;" + rows(",", ";") + "111,111,111;",
    "line breaks too": rows(",", ";\n"),
    "packets": "".join(
        f"{r};" + "\n" * (n % 20 == 19) for n, r in enumerate(rows(",", " ").split())
    ),
}


@pytest.mark.parametrize("way", ONE_LINE)
def test_rows_that_end_in_a_mark(way):
    np.testing.assert_array_equal(only(loaded_from(ONE_LINE[way], fs=FS)).samples, ROWS.T)


def test_one_line_of_decimal_commas_is_one_signal():
    text = ";".join(map(str, NOISE[0])).replace(".", ",")
    np.testing.assert_array_equal(only(loaded_from(text)).samples, NOISE[:1])
