"""What HDF5, netCDF and Octave files hold besides the signal."""

import h5py
import numpy as np
import pytest

from bearing_core.recordings import Layout
from harness.samples import FS, SIGNAL, TIME, N, loaded_from, mat, only, refusal, saved

RANDOM = np.random.default_rng(1)
COUNTS = np.round((SIGNAL - 0.5) / 1e-4).astype("i2")


def hdf5(fill):
    def write(buffer):
        with h5py.File(buffer, "w") as file:
            fill(file)

    return loaded_from(saved(write), "a.nc")


def dataset(data, **attributes):
    return hdf5(lambda file: file.create_dataset("acc", data=data).attrs.update(attributes))


@pytest.mark.parametrize(
    ("data", "attributes"),
    [
        (COUNTS.T, {"scale_factor": 1e-4, "add_offset": 0.5}),
        (COUNTS, {"SCALE_FACTOR": np.float32([1e-4]), "ADD_OFFSET": [0.5]}),
        (COUNTS.T * [1, 2], {"scale_factor": [1e-4, 5e-5], "add_offset": 0.5}),
        (COUNTS * [[1], [2]], {"scale_factor": [1e-4, 5e-5], "add_offset": 0.5}),
        (SIGNAL - 3, {"add_offset": 3, "missing_value": "none"}),
        (
            np.round(SIGNAL / 1e-4 + 2**15).astype("u2").view("i2"),
            {"scale_factor": 1e-4, "add_offset": -(2**15) * 1e-4, "_Unsigned": "true"},
        ),
    ],
)
def test_packed_values_are_unpacked(data, attributes):
    recording = only(dataset(data, units="g", **attributes))
    np.testing.assert_allclose(recording.samples, SIGNAL, atol=1e-4)
    assert recording.channels[0].unit == "g"


@pytest.mark.parametrize("name", ["_FillValue", "missing_value"])
def test_a_fill_value_is_a_gap(name):
    counts = np.where(np.arange(N) == 7, -32768, COUNTS[0]).astype("i2")
    samples = only(dataset(counts, scale_factor=1e-4, **{name: np.int16(-32768)})).samples
    assert np.flatnonzero(np.isnan(samples)).tolist() == [7]


def test_counts_with_a_factor_of_no_convention_have_no_unit():
    for loaded in (
        dataset(COUNTS[0], units="g", Scale=1e-4),
        loaded_from(mat(x=COUNTS[0], unit="g", scale_factor=1e-4), "a.mat"),
    ):
        assert only(loaded).channels[0].unit is None
        assert "read as counts" in loaded.notes[0]


def test_a_netcdf_file_with_its_dimensions():
    def fill(file):
        file["time"] = TIME * 1e3
        file["time"].attrs["units"] = "milliseconds since 2024-04-13 09:30"
        file["time"].make_scale("time")
        file["other"] = np.zeros(5 * N)
        file["other"].make_scale("This is a netCDF dimension but not a netCDF variable.  3000")
        file["acc"] = SIGNAL[0]
        file["acc"].dims[0].attach_scale(file["time"])

    loaded = hdf5(fill)
    assert (only(loaded).fs, only(loaded).channel_names, loaded.questions) == (FS, ("acc",), [])


@pytest.mark.parametrize("rate", [{"FS": FS}, {"SAMPLE_RATE": "12.8 kHz"}, {"DT": [1 / FS]}])
def test_attributes_in_capitals(rate):
    recording = only(dataset(SIGNAL[0], RPM=1500, UNITS="g", EMPTY=h5py.Empty("f"), **rate))
    assert (recording.fs, recording.rpm, recording.channels[0].unit) == (FS, 1500, "g")


@pytest.mark.parametrize("kind", [np.bytes_, bytes])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_text_in_hdf5_need_not_be_utf8(kind, encoding):
    def fill(file):
        for name, values, unit in (("Größe", SIGNAL[0], "m/s²"), ("oil", 40 + SIGNAL[1], "°C")):
            attributes = file.create_dataset(name.encode(encoding), data=values).attrs
            attributes["unit"] = attributes["Maß".encode(encoding)] = kind(unit.encode(encoding))

    recording = only(hdf5(fill))
    assert [(each.name, each.unit) for each in recording.channels] == [("Größe", "m/s²")]
    assert recording.excluded == {"oil": "temperature"}


@pytest.mark.parametrize(
    "beside",
    [
        {"IR": RANDOM.random((96, 72))},
        {"outer": RANDOM.random((24, 32))},
        {"camera": RANDOM.integers(0, 255, (48, 64, 3), "u1")},
        {"frames": RANDOM.random((700, 4, 4))},
        {"thermal_image": RANDOM.random((80, 700))},
        {"X": np.fft.fft(SIGNAL[0], 1024)},
        {"ir": RANDOM.normal(size=(8, 8))},
    ],
    ids=lambda beside: next(iter(beside)),
)
@pytest.mark.parametrize("signal", [SIGNAL[0], SIGNAL])
def test_a_picture_beside_the_signal_is_excluded(beside, signal):
    for loaded in (
        loaded_from(mat(s=signal, **beside), "a.mat"),
        hdf5(lambda file: file.update(s=signal, **beside)),
    ):
        np.testing.assert_array_equal(only(loaded).samples, np.atleast_2d(signal))
        assert f"Excluded {next(iter(beside))}" in loaded.notes[0]


def test_captures_beside_their_labels_or_a_long_tachometer_are_no_picture():
    captures, layout = RANDOM.normal(size=(128, 100)), Layout("recordings", along="columns")
    tach = np.arange(12_800) % 400 < 9.0
    for beside in ({"y": np.arange(100) % 3}, {"tach": 5.0 * tach}, {"t": np.arange(12_800) / FS}):
        loaded = loaded_from(mat(x=captures, **beside), "a.mat")
        assert not any("picture" in note for note in loaded.notes)
    content = mat(x=captures, s=SIGNAL[0])
    assert len(loaded_from(content, "a.mat", layout=layout).recordings) == 101


def saved_as(name, kind, *lines):
    return "\n".join([f"# name: {name}", f"# type: {kind}", *map(str, lines), "", ""])


def vector(name, values):
    return saved_as(name, "matrix", f"# rows: {len(values)}", "# columns: 1", *values)


def cell(name, *elements):
    return saved_as(name, "cell", "# rows: 1", f"# columns: {len(elements)}", *elements)


def function(name, *captured):
    return saved_as(
        name, "function handle", "@<anonymous>", "@(t) t", f"# length: {len(captured)}", *captured
    )


SIDES = ("# rows: 2", "# columns: 2")
OLD_RATE, ELEMENT = saved_as("fs", "scalar", 100), "<cell-element>"
IN_A_WORKSPACE = {
    "identity": saved_as("I", "diagonal matrix", *SIDES, 1, 1),
    "permutation": saved_as("P", "permutation matrix", "# size: 2", "# orient: c", 2, 1),
    "complex number": saved_as("c", "complex scalar", "(1,2)"),
    "complex matrix": saved_as("C", "complex matrix", *SIDES, " (1,2) (3,0)", " (4,0) (5,0)"),
    "sparse": saved_as("S", "sparse matrix", "# nnz: 1", *SIDES, "1 1 1"),
    "empty": saved_as("e", "matrix", "# rows: 0", "# columns: 0"),
    "global": saved_as("G", "global scalar", 4),
    "index": saved_as("i", "lazy_index", vector("index_value", [1, 3])),
    "named function": saved_as("h", "function handle", "# subtype: simple", "sin"),
    "function": function("f", OLD_RATE),
    "function of a function": function("g", function("f", OLD_RATE), vector("y", SIGNAL[1])),
    "function in a cell": cell("c", function(ELEMENT, OLD_RATE)),
    "cell of three dimensions": saved_as(
        "c", "cell", "# ndims: 3", " 1 1 2", *[saved_as(ELEMENT, "scalar", 1)] * 2
    ),
}


@pytest.mark.parametrize("other", IN_A_WORKSPACE)
def test_an_octave_workspace(other):
    own = [vector("x", SIGNAL[0]), saved_as("fs", "scalar", FS)]
    for values in ([IN_A_WORKSPACE[other], *own], [*own, IN_A_WORKSPACE[other]]):
        recording = only(loaded_from("# Created by Octave 10.3.0\n" + "".join(values), "a.mat"))
        assert (recording.fs, recording.channel_names) == (FS, ("x",))
        np.testing.assert_array_equal(recording.samples, SIGNAL[:1])


def test_an_octave_struct_array_is_a_recording_an_element():
    signals = cell("x", *(vector(ELEMENT, row) for row in SIGNAL))
    rates = cell("fs", *(saved_as(ELEMENT, "scalar", rate) for rate in (FS, 2 * FS)))
    text = saved_as("runs", "struct", "# ndims: 2", " 1 2", "# length: 2", signals, rates)
    recordings = loaded_from(text, "a.mat").recordings
    assert [each.fs for each in recordings] == [FS, 2 * FS]
    np.testing.assert_array_equal([each.samples[0] for each in recordings], SIGNAL)


def test_an_octave_workspace_in_hdf5():
    def fill(file):
        for name, kind, value in (("x", "matrix", SIGNAL[:1]), ("fs", "scalar", float(FS))):
            file.create_group(name).attrs["OCTAVE_NEW_FORMAT"] = 1
            file[name].update(type=np.bytes_(kind), value=value)

    assert (only(hdf5(fill)).fs, only(hdf5(fill)).channel_names) == (FS, ("x",))


@pytest.mark.parametrize(
    ("start", "remedy"), [(b"CDF\1", "netCDF-4"), (b"Octave-1-L", "-v7"), (b"7z\xbc\xaf", "zip")]
)
def test_a_relative_of_a_known_format_is_named(start, remedy):
    assert remedy in refusal(loaded_from(start + bytes(100), "a.mat"))


def test_a_logical_mask_in_a_workspace_is_no_channel():
    assert only(loaded_from(mat(x=SIGNAL[0], above=SIGNAL[0] > 0), "a.mat")).channel_names == ("x",)
