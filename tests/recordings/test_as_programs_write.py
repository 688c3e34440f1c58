"""Kinds of file that real programs write, each with the one known signal in it."""

import bz2
import gzip
import io
import json
import lzma
import struct
import zipfile
from datetime import datetime, timedelta

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import soundfile
import xlwt

from bearing_core.errors import FileError
from bearing_core.recordings import Layout, ReadOptions, formats, read_paths
from harness import samples
from harness.samples import (
    FORMATS,
    FS,
    SIGNAL,
    TIME,
    N,
    frame,
    loaded_from,
    mat,
    npy,
    only,
    read_uploads,
    refusal,
    saved,
    wav,
)

CLEAN = FORMATS["a.csv"]()


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("run")
    for row, cells in enumerate([frame().columns, *frame().to_numpy()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return saved(book.save)


def octave():
    def block(name, kind, body):
        return f"# name: {name}\n# type: {kind}\n{body}\n\n\n"

    rows = "\n".join(f" {x} {y}" for x, y in SIGNAL.T)
    return (
        "# Created by Octave 9.2.0\n"
        + block("run", "scalar struct", "# ndims: 2\n 1 1\n# length: 2")
        + block("data", "matrix", f"# rows: {N}\n# columns: 2\n{rows}")
        + block("unit", "sq_string", "# elements: 1\n# length: 1\ng")
        + block("fs", "scalar", FS)
    )


def streamed(size):
    content = bytearray(wav("PCM_24"))
    for place in (4, content.find(b"data") + 4):
        struct.pack_into("<I", content, place, size)
    return bytes(content)


def flac_of_unknown_length():
    content = bytearray(wav("PCM_24", kind="FLAC"))
    content[22:26] = bytes(4)
    return bytes(content)


def hdf5(fill):
    def write(file):
        with h5py.File(file, "w") as content:
            fill(content)

    return saved(write)


def records(file):
    file["run"] = frame().set_axis(["time", "x", "y"], axis=1).to_records(index=False)


def padded(content):
    return b"\r\n".join(line.ljust(80) for line in content.splitlines())


def settings_above(rows):
    return "Legend\tx\ty\n" + rows + frame().to_csv(index=False, header=False, sep="\t")


SAME = {
    "a.csv.gz": lambda: gzip.compress(CLEAN),
    "a.csv.bz2": lambda: bz2.compress(CLEAN),
    "a.mat.xz": lambda: lzma.compress(FORMATS["a.mat"]()),
    "a.xls": xls,
    "octave.mat": octave,
    "ascii.mat": lambda: saved(lambda file: np.savetxt(file, frame())),
    "nought.wav": lambda: streamed(0),
    "largest.wav": lambda: streamed(2**32 - 1),
    "unknown.flac": flac_of_unknown_length,
    "records.h5": lambda: hdf5(records),
    "padded.uff": lambda: padded(samples.uff()),
    "blank lines.lvm": lambda: samples.lvm("One").replace(b"\n0.01", b"\n\r\n0.01") + b"\t\n\n\n",
    "bytes.parquet": lambda: frame().assign(id=b"\xff", parts=[[1]] * N).to_parquet(),
    "offsets in the first row.csv": lambda: (
        frame().to_csv(index=False, header=False).replace("\n", ",0.89,0.9,0.8\n", 1)
    ),
    "settings.xls": lambda: settings_above("On/Off\tON\tON\nGain\t0.1\t0.1\n\nTime and data\n"),
    "units among settings.txt": lambda: settings_above("Unit\tg\tg\nGain\t0.1\t0.2\n"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_signal_and_its_rate_are_found(name):
    loaded = loaded_from(SAME[name](), name)
    assert (only(loaded).fs, loaded.notes) == (FS, [])
    np.testing.assert_allclose(only(loaded).samples, SIGNAL, atol=1e-5)


def test_names_and_units_above_the_settings():
    channels = only(loaded_from(SAME["units among settings.txt"]())).channels
    assert [(each.name, each.unit) for each in channels] == [("x", "g"), ("y", "g")]


def test_a_damaged_xls_is_refused_and_so_is_a_bomb():
    assert "damaged" in refusal(loaded_from(xls()[:3000], "a.xls"))
    assert "limit" in refusal(loaded_from(gzip.compress(bytes(10**6)), "a.gz", most_values=1000))


@pytest.mark.parametrize("kind", ["WAV", "RF64"])
def test_what_is_left_of_cut_off_audio_is_read_with_a_note(kind):
    loaded = loaded_from(wav(kind=kind)[: -8 * 200], "a.wav")
    np.testing.assert_allclose(only(loaded).samples, SIGNAL[:, :-200], atol=1e-6)
    assert "cut off" in loaded.notes[0]


@pytest.mark.parametrize("x_columns", ["No", "One"])
@pytest.mark.parametrize("fs", [2048, 25_600])
def test_a_rounded_step_gives_the_rate(x_columns, fs, monkeypatch):
    monkeypatch.setattr(samples, "TIME", np.arange(N) / fs)
    content = samples.lvm(x_columns).replace(b"7.812500E-05", f"{1 / fs:.6f}".encode())
    assert only(loaded_from(content, "a.lvm")).fs == fs


@pytest.mark.parametrize(
    ("heading", "name", "unit"),
    [
        ("X (rad/s)", "X", "rad/s"),
        ("X [deg/s]", "X", "°/s"),
        ("X (V/g)", "X", "V/g"),
        ("X / mm/s", "X", "mm/s"),
        ("X mm/s", "X mm/s", "mm/s"),
        ("X (mm/s^2)", "X", "m/s²"),
    ],
)
def test_a_slash_in_a_unit(heading, name, unit):
    first, _ = only(loaded_from(CLEAN.replace(b"x (g)", heading.encode()))).channels
    assert (first.name, first.unit) == (name, unit)


def struct_array(file):
    for field, values in {"Data": SIGNAL, "Name": ["DE", "FE"], "unit": ["g", "m/s^2"]}.items():
        cells = []
        for number, value in enumerate(values):
            text = isinstance(value, str)
            data = np.array([[ord(c)] for c in value], "u2") if text else value[None]
            cells.append(file.create_dataset(f"#refs#/{field}{number}", data=data))
            cells[-1].attrs["MATLAB_class"] = np.bytes_("char" if text else "double")
        file[f"s/{field}"] = np.array([[cell.ref] for cell in cells], h5py.ref_dtype)
    file["fs"] = [[float(FS)]]


def with_attributes(file):
    file.attrs["sample_rate"] = FS
    file["data"] = SIGNAL.T
    file["data"].attrs.update(units=["g", "m/s2"], channels=["DE", "FE"])


@pytest.mark.parametrize(
    "content",
    [
        mat(DE={"y": SIGNAL[0], "unit": "g"}, FE={"y": SIGNAL[1], "unit": "m/s^2"}, fs=FS),
        mat(DE=SIGNAL[0], DE_unit="g", FE=SIGNAL[1], FE_unit="m/s^2", fs=FS),
        samples.mat73(struct_array),
        hdf5(with_attributes),
    ],
    ids=["structs", "variables", "v7.3", "attributes"],
)
def test_each_variable_keeps_its_own_unit(content):
    recording = only(loaded_from(content, "a.mat"))
    assert [(c.name[:2], c.unit) for c in recording.channels] == [("DE", "g"), ("FE", "m/s²")]
    assert recording.fs == FS


def test_a_universal_file_in_inches():
    factors = "".join(f"{value:25.17E}" for value in (1 / 0.0254, 0.2248, 1.8))
    system = f"    -1\n   164\n{7:10}{'IN':20}{2:10}\n{factors}\n{459.67:25.17E}\n    -1\n".encode()
    unlabelled = samples.uff().replace(b" g    ", b" NONE ", 1)
    recording = only(loaded_from(system + unlabelled, "a.uff"))
    assert [channel.unit for channel in recording.channels] == ["m/s²", "g"]
    np.testing.assert_allclose(recording.samples, SIGNAL * [[0.0254], [1]])


MIDNIGHT = datetime(2024, 5, 2)
OFFSETS = [timedelta(milliseconds=2 * (n - N // 2)) for n in range(N)]


@pytest.mark.parametrize(
    "written",
    [
        lambda offset: f"{MIDNIGHT + offset:%H%M%S%f}"[:-3],
        lambda offset: f"{MIDNIGHT + offset - timedelta(hours=9):%H%M%S%f}",
        lambda offset: f"{MIDNIGHT + offset - timedelta(minutes=7):%H%M%S.%f}",
        lambda offset: f"{MIDNIGHT + offset:%Y%m%d%H%M%S%f}"[:-3],
        lambda offset: str(MIDNIGHT + offset).removesuffix(" 00:00:00"),
        lambda offset: str(pd.Timedelta(offset)),
        lambda offset: "-" * (offset.days < 0) + str(abs(offset)),
    ],
)
def test_clocks_in_text(written):
    table = pd.DataFrame({"time": list(map(written, OFFSETS)), "x": SIGNAL[0]})
    loaded = loaded_from(table.to_csv(index=False))
    assert (only(loaded).fs, only(loaded).n_samples, loaded.notes) == (500, N, [])


@pytest.mark.parametrize("start", [MIDNIGHT, timedelta(0)])
def test_clocks_and_an_empty_styled_cell_in_a_workbook(start):
    book = openpyxl.Workbook()
    for row in [("time", "x"), *zip((start + each for each in OFFSETS), SIGNAL[0], strict=True)]:
        book.active.append(row)
    book.active["XFD5000"].number_format = "0.0"
    recording = only(loaded_from(saved(book.save), "a.xlsx"))
    assert (recording.fs, recording.n_samples) == (500, N)


def test_parquet_stamps_give_the_time_of_recording():
    index = pd.date_range("2024-01-02 09:30", periods=N, freq="250us", tz="Europe/Berlin")
    recording = only(loaded_from(pd.DataFrame({"x": SIGNAL[0]}, index).to_parquet(), "a.parquet"))
    assert recording.recorded_at == datetime(2024, 1, 2, 9, 30)


def in_cells(written):
    return pd.DataFrame({"label": ["ok", "worn"], "fs": FS, "wave": list(map(written, SIGNAL))})


def joined(separator):
    return in_cells(lambda row: separator.join(map(str, row)))


def elements(*values):
    cells = np.empty(len(values), object)
    cells[:] = values
    return cells


CAPTURES = {
    "semicolons.csv": lambda: joined(";").to_csv(index=False),
    "lists.csv": lambda: in_cells(lambda row: str(row.tolist())).to_csv(index=False),
    "commas.csv": lambda: joined(" ").to_csv(index=False, sep=";").replace(".", ","),
    "a.xlsx": lambda: saved(lambda file: joined(",").to_excel(file, index=False)),
    "a.parquet": lambda: in_cells(list).to_parquet(),
    "structs.mat": lambda: mat(
        s=np.array([("ok", SIGNAL[0]), ("worn", SIGNAL[1])], [("label", "O"), ("x", "O")]), fs=FS
    ),
}


@pytest.mark.parametrize("name", CAPTURES)
def test_a_capture_in_each_cell(name):
    found = loaded_from(CAPTURES[name](), name).recordings
    assert [(each.label, each.fs) for each in found] == [("ok", FS), ("worn", FS)]
    np.testing.assert_allclose([each.samples[0] for each in found], SIGNAL)


def test_cells_are_recordings_of_their_folders_class_unless_the_user_says_otherwise():
    files = [(f"{name}/a.mat", mat(**{name: elements(*SIGNAL)}, fs=FS)) for name in ("ok", "bad")]
    loaded = read_uploads(files)
    assert [each.label for each in loaded.recordings] == ["ok", "ok", "bad", "bad"]
    (question,) = loaded.questions
    answered = read_uploads(files, ReadOptions().answering(question, Layout(kind="channels")))
    np.testing.assert_array_equal([each.samples for each in answered.recordings], [SIGNAL] * 2)
    assert only(loaded_from(mat(c=elements(TIME, *SIGNAL)), "a.mat")).fs == FS


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        *[("Außenring", "utf-8"), ("Außenring", "cp850"), ("дефект", "cp866")],
        *[("内圈故障", "gbk"), ("正常", "gbk"), ("内輪きず", "cp932"), ("정상", "cp949")],
    ],
)
def test_names_in_a_zip_that_states_no_encoding(label, encoding):
    stand_in = "Q" * len(label.encode(encoding))
    content = samples.zipped({f"{stand_in}/a.wav": wav(), "normal/b.wav": wav()})
    content = content.replace(f"{stand_in}/".encode(), f"{label}/".encode(encoding))
    assert not zipfile.ZipFile(io.BytesIO(content)).infolist()[0].flag_bits & 0x800
    assert {each.label for each in loaded_from(content, "z.zip").recordings} == {label, "normal"}


def labelled(text, encoding="utf-8", **options):
    files = [("a.wav", wav()), ("b.wav", wav()), ("labels.csv", text.encode(encoding))]
    return read_uploads(files, ReadOptions(**options))


def test_the_encoding_is_shown_and_can_be_corrected():
    files = [("a.csv", CLEAN.decode().replace("x (g)", "Außen").encode("cp850"))]
    (how,) = read_uploads(files).layouts
    assert how.proposed.encoding not in {None, "utf-8"}
    given = Layout(encoding="cp850")
    for options in (ReadOptions(layout=given), ReadOptions().answering(how, given)):
        assert only(read_uploads(files, options)).channel_names[0] == "Außen"


def test_awkward_cells_in_a_labels_file():
    text = '\ufefffile,label,rpm\na.wav,"0.007"" deep\nscratch",n/a\nb.wav,\'=inner,900\n'
    found = [(each.label, each.rpm) for each in labelled(text).recordings]
    assert found == [('0.007" deep scratch', None), ("=inner", 900)]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_sidecar_describes_its_namesake(indent):
    text = json.dumps({"daq": {"sample_rate": FS}, "rpm": 1500.5, "machine": "fan"}, indent=indent)
    files = [("a.npy", npy(SIGNAL[0])), ("a.json", text.encode()), ("about.json", text.encode())]
    loaded = read_uploads(files)
    assert [(each.fs, each.rpm, each.machine) for each in loaded.recordings] == [
        (FS, 1500.5, "fan")
    ]
    assert [(error.file, "metadata" in error.cause) for error in loaded.skipped] == [
        ("about.json", True)
    ]


def test_our_results_are_never_input(tmp_path):
    evidence = "file,fault,rpm,band_low_hz,band_high_hz,reading\na.wav,outer,1500,1,2,x\n"
    (tmp_path / "results").mkdir()
    (tmp_path / "results/evidence.csv").write_text(evidence)
    (tmp_path / "a.wav").write_bytes(wav())
    recording = only(read_paths(tmp_path, ReadOptions(rpm=1800)))
    assert (recording.rpm, recording.label) == (1800, None)
    renamed = labelled(evidence)
    assert (renamed.recordings[0].rpm, "result" in renamed.skipped[0].cause) == (None, True)


PULSES = 0.9 * (np.arange(20 * N) % 512 < 30)
LONG = np.vstack([np.tile(SIGNAL, 20), PULSES]).astype(np.float32)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.wav", wav(signal=LONG)),
        ("a.flac", wav("PCM_24", LONG, "FLAC")),
        ("columns.npy", npy(np.ascontiguousarray(LONG.T))),
        ("rows.npy", npy(LONG)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_long_file_is_read_a_stretch_at_a_time(name, content, tmp_path, monkeypatch):
    whole = only(loaded_from(content, name, fs=FS))
    monkeypatch.setattr(formats, "LONG_VALUES", 10_000)
    monkeypatch.setattr(formats, "_HEAD_VALUES", 9_000)
    (tmp_path / name).write_bytes(content)
    found = only(read_paths(tmp_path, ReadOptions(fs=FS)))
    assert (found.digest, found.n_samples, found.rpm) == (whole.digest, 20 * N, 1500)
    np.testing.assert_array_equal(found.between(5000, 5100), whole.samples[:, 5000:5100])
    np.testing.assert_array_equal(found.samples, whole.samples)
    soundfile.write(tmp_path / name, SIGNAL.T, FS, format="WAV")
    with pytest.raises(FileError, match="changed"):
        found.between(0, 10)


MADE = {
    "rounded_step.lvm": (1, 4000, 2048),
    "struct_array_v73.mat": (2, 20_000, 25_600),
    "clock_as_digits.csv": (1, 4000, 500),
    "text_named_xls.xls": (3, 4001, 25_600),
    "unknown_length.flac": (1, 20_000, 25_600),
    "padded_double.uff": (1, 2001, 25_600),
    "padded_no_newline.uff": (1, 2001, 25_600),
    "negative_durations.xlsx": (1, 2000, 1000),
    "../../adi/0600_GoB_GS_BaLo_WA_00lb.Wfm.csv": (3, 40_000, 20_000),
}


@pytest.mark.parametrize("name", MADE)
def test_files_in_the_shape_of_public_ones(data, name):
    recording = only(read_paths(data / "made/formats" / name))
    assert (*recording.samples.shape, recording.fs) == MADE[name]
    assert np.isfinite(recording.samples).all()
