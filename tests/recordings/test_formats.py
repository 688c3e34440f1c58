from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from bearing_core.recordings import Layout, ReadOptions, read_paths
from bearing_core.recordings.formats import READERS
from harness import samples
from harness.samples import FORMATS, FS, SIGNAL, N, loaded_from, mat, only, refusal


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_recording(name, tmp_path):
    content = FORMATS[name]()
    (tmp_path / name).write_bytes(content)
    recording = only(read_paths(tmp_path))
    assert (recording.name, recording.fs, recording.n_samples) == (name, FS, N)
    assert recording.samples.dtype == np.float64
    np.testing.assert_allclose(recording.samples, SIGNAL, atol=4e-5)
    assert only(loaded_from(content, name)).digest == recording.digest
    assert only(loaded_from(samples.zipped({name: content}), "z.zip")).digest == recording.digest
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_every_reader_is_under_that_contract():
    assert {READERS["." + name.split(".")[1]] for name in FORMATS} == set(READERS.values())


@pytest.mark.parametrize("name", [name for name in FORMATS if name[-4:] not in {".csv", ".wav"}])
def test_a_cut_off_file_is_refused(name):
    content = FORMATS[name]()
    assert name in refusal(loaded_from(content[: int(0.8 * len(content))], name))


@pytest.mark.parametrize("name", ["a.mat", "16.wav", "a.npy", "a.tdms", "a.csv"])
def test_content_counts_for_more_than_the_extension(name):
    assert only(loaded_from(FORMATS[name](), "export.dat")).fs == FS


@pytest.mark.parametrize("x_columns", ["No", "One", "Multi"])
def test_lvm_units_stay_with_their_channels(x_columns):
    channels = only(loaded_from(samples.lvm(x_columns), "a.lvm")).channels
    assert [(c.name, c.unit) for c in channels] == [("x", "g"), ("y", "m/s²")]


def test_spectra_are_refused():
    assert "spectrum" in refusal(loaded_from(samples.uff(function_type=9), "a.uff"))
    assert "spectrum" in refusal(loaded_from(samples.tdms(wf_xunit_string="Hz"), "a.tdms"))
    assert "spectrum" in refusal(loaded_from(samples.npy(np.fft.fft(SIGNAL[0])), "a.npy"))
    table = pd.DataFrame({"Frequency (Hz)": np.arange(N) * 0.5, "Level": SIGNAL[0]})
    assert "spectrum" in refusal(loaded_from(table.to_csv(index=False)))


def test_a_tdms_increment_of_one_is_no_rate():
    assert only(loaded_from(samples.tdms(wf_increment=1.0), "a.tdms")).fs is None


def test_a_shaft_rate_is_not_a_sampling_rate():
    assert only(loaded_from(mat(x=SIGNAL[0], rate=25), "a.mat")).fs is None
    recording = only(loaded_from(mat(bearing={"gs": SIGNAL[0], "sr": 48828, "rate": 25}), "a.mat"))
    assert (recording.fs, recording.rpm, recording.channels[0].unit) == (48828, 1500, "g")


def test_worksheets_are_recordings_and_a_page_of_notes_is_not():
    def write(file):
        with pd.ExcelWriter(file, engine="openpyxl") as book:
            pd.DataFrame({"Notes": ["pump 3"]}).to_excel(book, sheet_name="About", index=False)
            samples.frame().to_excel(book, sheet_name="before", index=False)
            samples.frame().to_excel(book, sheet_name="after", startrow=3, startcol=2)

    loaded = loaded_from(samples.saved(write), "a.xlsx")
    assert [r.name for r in loaded.recordings] == ["a.xlsx [before]", "a.xlsx [after]"]
    assert len({recording.digest for recording in loaded.recordings}) == 1
    assert "About" in loaded.notes[0]


def test_parquet_timestamps_give_the_rate():
    index = pd.date_range("2024-01-01", periods=N, freq="250us")
    recording = only(loaded_from(pd.DataFrame({"x": SIGNAL[0]}, index).to_parquet(), "a.parquet"))
    assert (recording.fs, recording.channel_names) == (4000, ("x",))


REAL = {
    "seven_channels.tdms": (7, 2000, 50_000),
    "microphone_binary.uff": (1, 79_292, 65_536),
    "machine_sound.wav": (1, 160_000, 16_000),
    "repeating_timestamps.xlsx": (1, 82_580, pytest.approx(1652, abs=1)),
    "phone.csv": (4, 1741, pytest.approx(198, abs=1)),
    "oscilloscope_ms.csv": (1, 7817, 781_250),
    "preamble_decimal_comma.txt": (4, 6609, pytest.approx(10, abs=0.01)),
    "increment_in_header.csv": (2, 1200, 50_000),
    "2004.02.19.06.22.39": (4, 20_480, None),
    "femto_acc_00001.csv": (2, 2560, 25_600),
    "femto_semicolon_acc_00001.csv": (2, 2560, 25_600),
}


@pytest.mark.parametrize("name", REAL)
def test_real_files(data, name):
    recording = only(read_paths(data / "formats" / name))
    assert (*recording.samples.shape, recording.fs) == REAL[name]
    assert np.isfinite(recording.samples).all()


def test_real_files_that_need_a_word(data):
    assert "spectrum" in refusal(read_paths(data / "formats/spectrum_not_a_signal.uff"))
    path = data / "formats/columns_are_segments.mat"
    assert "kind" in read_paths(path).questions[0].asks
    recording = only(read_paths(path, ReadOptions(layout=Layout(kind="pieces"))))
    assert (recording.samples.shape, recording.fs) == ((1, 489_120), 48_000)


def test_long_lvm_blocks_are_separate_captures(data):
    captures = read_paths(data / "formats/three_channels.lvm").recordings
    assert [(*each.samples.shape, each.fs) for each in captures] == [(3, 8192, 1024)] * 2
    # Each holds one blow of the hammer, at the trigger.
    assert [np.abs(each.samples[0]).argmax() for each in captures] == [85, 84]


def test_files_named_by_time_are_dated(data):
    recording = only(read_paths(data / "ims/2004.02.12.10.32.39.mat"))
    assert recording.recorded_at == datetime(2004, 2, 12, 10, 32, 39)
