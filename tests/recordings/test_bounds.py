"""What reading costs, and the cause that a refusal names."""

import bz2
import gzip
import io
import lzma
import tracemalloc

import numpy as np
import pytest

from bearing_core.recordings import formats, limits, read_paths
from bearing_core.recordings.formats import text
from bearing_core.recordings.formats import wav as wav_format
from harness.samples import (
    FS,
    SIGNAL,
    TIME,
    frame,
    loaded_from,
    mat,
    npy,
    only,
    refusal,
    wav,
    zipped,
)

PACKERS = {
    "a.csv.gz": lambda content: gzip.compress(content, 1),
    "a.csv.bz2": lambda content: bz2.compress(content, 1),
    "a.csv.xz": lambda content: lzma.compress(content, preset=0),
    "a.zip": lambda content: zipped({"a.csv": content}),
}


@pytest.fixture
def small_bounds(monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE_BYTES", 3 * 2**20)
    for module in (formats, limits):
        monkeypatch.setattr(module, "UNPACKED_AT_ONCE", 1000)


@pytest.mark.parametrize("name", PACKERS)
def test_a_packed_table_is_read_as_it_is_unpacked(name, small_bounds):
    recording = only(loaded_from(PACKERS[name](frame().to_csv(index=False).encode()), name))
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    assert recording.fs == FS


def test_a_large_member_of_a_zip_in_another_format(small_bounds):
    recording = only(loaded_from(zipped({"a.mat": mat(x=SIGNAL)}), "a.zip"))
    np.testing.assert_array_equal(recording.samples, SIGNAL)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.xz", "a.zip"])
def test_one_endless_line_is_refused_without_being_held(name, small_bounds, tmp_path):
    size = 40 * 2**20
    (tmp_path / name).write_bytes(PACKERS[name](b"0," * (size // 2)))
    loaded_from("x\n1\n")
    tracemalloc.start()
    cause = refusal(read_paths(tmp_path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "lines passes the limit" in cause
    assert peak < size / 2


def test_a_stretch_of_a_streamed_wav_reads_only_that_stretch():
    class Counted(io.BytesIO):
        n_read = 0

        def read(self, size=-1):
            self.n_read += len(content := super().read(size))
            return content

    signal = np.tile(SIGNAL, 500)
    content = bytearray(wav("DOUBLE", signal))
    place = content.index(b"data") + 4
    content[4:8] = content[place : place + 4] = bytes(4)
    stream = Counted(content)
    np.testing.assert_array_equal(wav_format.read_rows(stream, 9000, 9100), signal[:, 9000:9100])
    assert stream.n_read < len(content) / 20


NOTHING = np.full(600, np.nan)
PROSE = "The pump was checked on 3 May, and 2 bolts were loose.\n"
PROSE += "It ran at 1,500 rpm, and it was fine.\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "x\n" + "NaN\n" * 600, "empty, NaN"),
        ("a.csv", "nan,nan\n" * 600, "empty, NaN"),
        ("a.csv", frame().assign(**{"x (g)": "NaN", "y (g)": "inf"}).to_csv(), "empty, NaN"),
        ("a.npy", npy(np.full((300, 3), np.nan)), "empty, NaN"),
        ("a.mat", mat(t=TIME, x=NOTHING), "empty, NaN"),
        ("a.wav", wav(signal=NOTHING), "empty, NaN"),
        ("a.txt", PROSE, "prose"),
        ("a.csv", PROSE * 50, "prose"),
        ("a.txt", PROSE.replace("\n", " ") * 50, "prose"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_refusal_names_the_true_cause(name, content, cause):
    assert cause in refusal(loaded_from(content, name))
