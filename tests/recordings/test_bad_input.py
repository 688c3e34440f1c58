import pickle

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearing_core.errors import DataError, FileError
from bearing_core.recordings import FileWarning, limits, read
from harness import samples
from harness.samples import (
    FORMATS,
    HUGE,
    SIGNAL,
    N,
    loaded_from,
    npy,
    only,
    read_uploads,
    refusal,
    wav,
    zipped,
)

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)

BAD = {
    "empty.csv": (b"", "empty"),
    "header.csv": (b"time,x\n", "no table of numbers"),
    "short.csv": (b"0.1\n0.2\n0.4\n0.1\n", "too short"),
    "silent.wav": (wav(signal=np.zeros((1, N))), "silent"),
    "nan.npy": (npy(np.full(N, np.nan)), "NaN"),
    "times.npy": (npy(samples.TIME), "no signal"),
    "image.npy": (npy(np.ones((40, 40, 3))), "3 dimensions"),
    "notes.txt": (b"Recorded on rig 3.\nAsk Ann about it.\n", "no table of numbers"),
    "photo.png": (np.random.default_rng(0).bytes(4000), "not in a format"),
    "broken.mat": (b"not a mat file" * 20, "damaged"),
    "broken.zip": (b"PK\3\4", "damaged"),
    "model.pkl": (pickle.dumps([1]), "pickle"),
    "objects.npy": (npy(np.array([{}], dtype=object)), "pickle"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_listed_while_the_others_load(name):
    content, cause = BAD[name]
    loaded = read_uploads([(name, content), ("good.wav", wav())])
    assert [recording.name for recording in loaded.recordings] == ["good.wav"]
    (error,) = loaded.skipped
    assert (error.file, cause in error.cause, bool(error.remedy)) == (name, True, True)


def test_read_warns_of_what_it_skips_and_raises_if_nothing_is_left(tmp_path):
    with pytest.raises(DataError, match="No recording"):
        read(tmp_path)
    with pytest.raises(FileError, match="no such file"):
        read(tmp_path / "gone.wav")
    (tmp_path / "empty.csv").touch()
    (tmp_path / "good.wav").write_bytes(wav())
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    with pytest.warns(FileWarning, match="empty.csv") as warned:
        assert len(read(tmp_path)) == len(warned) == 1


def test_names_in_zips_and_uploads_cannot_escape(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    content = zipped({"../up.wav": wav(), f"{tmp_path}/at.wav": wav(), "__MACOSX/._a": b"x"})
    names = [r.name for r in loaded_from(content, "../z.zip").recordings]
    assert len(names) == 2
    assert all(name.startswith("z.zip/") and ".." not in name for name in names)
    assert list(tmp_path.rglob("*")) == [tmp_path / "work"]


@pytest.mark.parametrize("way", ["link", "storage"])
def test_a_mat_file_cannot_read_other_files(tmp_path, way):
    other = tmp_path / "other"

    def point_outside(file):
        if way == "link":
            with h5py.File(other, "w") as target:
                target["x"] = SIGNAL[0]
            file["x"] = h5py.ExternalLink(str(other), "x")
        else:
            SIGNAL[0].tofile(other)
            file.create_dataset("x", (N,), "f8", external=[(str(other), 0, 8 * N)])

    assert refusal(loaded_from(samples.mat73(point_outside), "a.mat"))


def test_zips_are_limited_in_depth_size_and_count(monkeypatch):
    content = zipped({"a.wav": wav()})
    for _ in range(limits.MAX_ZIP_DEPTH - 1):
        content = zipped({"inner.zip": content})
    assert only(loaded_from(content, "z.zip"))
    assert "nested" in refusal(loaded_from(zipped({"inner.zip": content}), "z.zip"))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_FILES", 3)
    assert "unpacks to" in refusal(loaded_from(zipped({"a.csv": bytes(20_000)}), "z.zip"))
    assert "limit of 3" in refusal(loaded_from(zipped(dict.fromkeys("abcd", b"1")), "z.zip"))
    with pytest.raises(DataError, match="more than 3 files"):
        read_uploads([(name, b"1") for name in "abcd"])


@pytest.mark.parametrize("name", HUGE)
def test_a_declared_size_is_refused_before_it_is_made(name):
    assert "limit" in refusal(loaded_from(HUGE[name](), name))


def check_outcome(loaded):
    assert loaded.recordings or loaded.tables or loaded.skipped or loaded.notes
    for recording in loaded.recordings:
        assert recording.samples.shape == (len(recording.channels), recording.n_samples)
        assert recording.fs is None or 0 < recording.fs < np.inf
        assert not np.isinf(recording.samples).any()


WORDS = ["", "0", "1", "-1,5", "2.5", "1e999", "nan", "12:30:01", "time", "t (ms)", "fs=0", "g"]
WORDS += ["file", "label", "rpm", "#", '"', "é", "1,234", "2024-01-01", "Hz", "x/", "²", "\n"]
rows = st.lists(st.lists(st.sampled_from(WORDS), max_size=5), max_size=5)


@seeded
@given(rows, rows, st.sampled_from(",;\t "), st.sampled_from([0, 3, 100]), st.integers(0, 100))
def test_no_text_trips_the_parser(above, within, separator, length, place):
    body = [[str(n / 1000), str(x)] for n, x in enumerate(SIGNAL[0, :length])]
    table = above + body[:place] + within + body[place:]
    loaded = loaded_from("\n".join(separator.join(row) for row in table))
    check_outcome(loaded)
    # That wording is kept for exceptions that no reader meant to raise.
    assert not any("damaged or cut off (" in error.cause for error in loaded.skipped)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["struct.mat", "a.npz", "24.wav", "a.tdms", "a.lvm", "a.uff"])
def test_damaged_bytes_give_a_recording_or_a_plain_error(name):
    whole = FORMATS[name]()

    @settings(seeded, max_examples=50)
    @given(st.dictionaries(st.integers(0, 400), st.integers(0, 255), min_size=1, max_size=4))
    def check(changes):
        content = bytearray(whole)
        for place, byte in changes.items():
            content[place] = byte
        check_outcome(loaded_from(bytes(content), name))

    check()
