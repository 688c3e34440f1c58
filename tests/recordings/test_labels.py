from dataclasses import replace

import pandas as pd
import pytest

from bearing_core.bearings import FaultOrders
from bearing_core.errors import FileError
from bearing_core.recordings import (
    Channel,
    ReadOptions,
    Recording,
    audit,
    guess_healthy,
    propose_from_names,
    read,
)
from bearing_core.recordings.metadata.names import Proposal
from harness.samples import FS, SIGNAL, npy, read_uploads, saved, wav, zipped

ONE = npy(SIGNAL[0])


def labels_in(files, **options):
    uploads = files.items() if isinstance(files, dict) else [(name, ONE) for name in files]
    return [r.label for r in read_uploads(uploads, ReadOptions(**options)).recordings]


def named(*names):
    return [Recording.from_samples(name, SIGNAL[0] + n) for n, name in enumerate(names)]


@pytest.mark.parametrize(
    ("files", "labels"),
    [
        (["d/normal/1.npy", "d/worn/1.npy", "d/1.npy"], ["normal", "worn", None]),
        (["d/1.npy", "d/2.npy"], [None, None]),
        (["train/a/1.npy", "test/a/1.npy", "test/b/600rpm/1.npy"], ["a", "a", "b"]),
        (["p1/normal/1.npy", "p2/inner/007/1.npy"], ["normal", "inner/007"]),
        (["2024-01-01/1.npy", "2024-01-02/1.npy"], [None, None]),
        (["01-04-2024/1.npy", "08-04-2024/1.npy"], [None, None]),
        (["set/a/1.npy", "set/b/1.npy", "loose.npy"], ["a", "b", None]),
        (["normal/1.npy", "loose.npy"], ["normal", None]),
        (["p1/normal/1.npy", "p1/B/1.npy", "p2/normal/1.npy", "p2/B/1.npy"], ["normal", "B"] * 2),
        (["x/light/1.npy", "y/light/1.npy"], ["x/light", "y/light"]),
        (["ok/2000_1/0.npy", "ok/2500_2/0.npy", "worn/2000_1/0.npy"], ["ok", "ok", "worn"]),
    ],
)
def test_folders_give_labels(files, labels):
    assert labels_in(files) == labels


def zip_of(*folders):
    return zipped({f"{folder}/1.npy": ONE for folder in folders})


@pytest.mark.parametrize("classes", [["a", "b"], ["B", "normal"], ["0", "1"]])
@pytest.mark.parametrize("wrapper", ["", "faults/"])
def test_what_else_is_loaded_leaves_a_zips_labels_alone(classes, wrapper):
    first = {"bearing faults.zip": zip_of(*(wrapper + name for name in classes))}
    assert labels_in(first) == classes
    assert labels_in({**first, "loose.npy": ONE}) == [*classes, None]
    assert labels_in({**first, "more.zip": zip_of(*classes)}) == classes * 2
    assert labels_in({**first, "one.zip": zip_of(classes[0])}) == [*classes, classes[0]]


def test_zips_that_are_classes_themselves():
    flat = zipped({"1.npy": ONE})
    assert labels_in({"a.zip": flat, "b.zip": flat}) == ["a", "b"]
    assert labels_in({"a.zip": flat, "loose.npy": ONE}) == [None, None]
    graded = dict.fromkeys(["inner.zip", "outer.zip"], zip_of("heavy", "light"))
    assert labels_in(graded) == ["inner/heavy", "inner/light", "outer/heavy", "outer/light"]


def test_files_of_one_name_stay_apart(tmp_path):
    for folder in ("normal", "inner"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.wav").write_bytes(wav())
    expected = [("inner/1.wav", "inner"), ("normal/1.wav", "normal")]
    for paths in (tmp_path, sorted(tmp_path.iterdir()), [tmp_path, tmp_path / "inner/1.wav"]):
        assert [(r.name, r.label) for r in read(paths)] == expected
    uploaded = read_uploads([("1.npy", ONE), ("1.npy", ONE)]).recordings
    assert [recording.name for recording in uploaded] == ["1.npy", "1 (2).npy"]


@pytest.mark.parametrize(
    "text",
    [
        "file,label\n01.npy,007\nb.npy,Außenring\n",
        "Label;File name\n007;01\n\nAußenring;C:\\data\\B.NPY\n",
        "My labels\nfile\tlabel\n./01.npy\t007\nb.npy\tAußenring\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_labels_file_among_the_uploads(text, encoding):
    files = {"01.npy": ONE, "b.npy": ONE, "c.npy": ONE, "list.csv": text.encode(encoding)}
    assert labels_in(files) == ["007", "Außenring", None]


def test_a_labels_spreadsheet_in_a_zip():
    table = pd.DataFrame({"file": ["a.npy"], "label": [1]})
    content = zipped({"a.npy": ONE, "labels.xlsx": saved(lambda f: table.to_excel(f, index=False))})
    assert labels_in({"set.zip": content}) == ["1"]


def test_a_labels_file_overrides_and_options_only_fill_in():
    labels = b"file,fs,rpm,load\na.wav,8000,900,heavy\ngone.wav,1,1,\n"
    files = [("a.wav", wav()), ("b.wav", wav()), ("c.npy", ONE), ("labels.csv", labels)]
    loaded = read_uploads(files, ReadOptions(fs=100, rpm=600))
    assert [(r.fs, r.rpm) for r in loaded.recordings] == [(8000, 900), (FS, 600), (100, 600)]
    assert loaded.recordings[0].tags == {"load": "heavy"}
    notes = " ".join(loaded.notes)
    assert "gone.wav" in notes
    assert "b.wav: Kept the known 12800 Hz" in notes


def test_a_name_that_fits_two_files_labels_neither():
    files = {"a/1.npy": ONE, "b/1.npy": ONE}
    assert labels_in({**files, "l.csv": b"file,label\n1.npy,x"}) == ["a", "b"]
    assert labels_in({**files, "l.csv": b"file,label\nb/1.npy,x"}) == ["a", "x"]
    assert labels_in({**files, "a/l.csv": b"file,label\n1.npy,x"}) == ["x", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,fs\na.wav,fast", "fast"),
        ("file,fs\na.wav,12.000", "plain number"),
        ("file,label\na.wav,x\na.wav,y", "two values"),
        ("name,what\na.wav,x", "columns file and"),
    ],
)
def test_a_bad_labels_file_is_an_error(tmp_path, text, message):
    (tmp_path / "a.wav").write_bytes(wav())
    (tmp_path / "l.csv").write_text(text)
    with pytest.raises(FileError, match=message):
        read(tmp_path / "a.wav", labels=tmp_path / "l.csv")


@pytest.mark.parametrize(
    "expected",
    [
        {
            "IR2_600.mat": ("IR2", 600),
            "IR2_900.mat": ("IR2", 900),
            "Normal_600.mat": ("Normal", 600),
        },
        {"ok_1772rpm_1.csv": ("ok", 1772), "worn-1730RPM-2.csv": ("worn", 1730)},
        {
            "normal1.wav": ("normal", None),
            "normal2.wav": ("normal", None),
            "inner1.wav": ("inner", None),
        },
        {"a_101.csv": ("a", None), "a_102.csv": ("a", None), "b_101.csv": ("b", None)},
        {
            "IR007_0.csv": ("IR007", None),
            "IR007_1.csv": ("IR007", None),
            "B007_0.csv": ("B007", None),
        },
    ],
)
def test_names_propose_labels_and_speeds(expected):
    proposals = propose_from_names(named(*expected))
    assert proposals == {name: Proposal(*metadata) for name, metadata in expected.items()}


def test_names_that_only_count_propose_nothing():
    assert not propose_from_names(named("acc_00001.csv", "acc_00002.csv"))
    assert not propose_from_names(named("2004.02.12.10.32.39", "2004.02.12.10.42.39"))


@pytest.mark.parametrize(
    ("labels", "healthy"),
    [
        (["IR2", "Normal", None], "Normal"),
        (["abnormal", "not ok", "no fault"], "no fault"),
        (["healthy + inner", "unhealthy", "H"], "H"),
        (["inner", "outer"], None),
    ],
)
def test_the_healthy_label_is_guessed(labels, healthy):
    assert guess_healthy(labels) == healthy


def test_the_audit_finds_copies_and_confounds():
    a, b = (replace(r, label=r.name, fs=FS, source="MAT") for r in named("a", "b"))
    assert audit([a, b]) == []
    assert "same samples under different labels" in audit([a, replace(b, digest=a.digest)])[0]
    assert "sampling rate" in audit([a, replace(b, fs=48_000)])[0]
    assert "source" in audit([a, replace(b, source="WAV")])[0]
    in_g = replace(a, channels=(Channel("x", "g"),))
    assert "unit" in audit([in_g, replace(b, channels=(Channel("x", "V"),))])[0]
    assert audit([in_g, replace(b, channels=(Channel("x", "m/s²"),))]) == []
    assert audit([a, b, replace(b, fs=48_000, digest="other")]) == []


def test_a_labels_file_may_name_one_of_the_users_bearings():
    own = {"Pump DE": FaultOrders(5.415, 3.585, 4.714)}
    files = [("a.wav", wav()), ("labels.csv", b"file,bearing\na.wav,pump de")]
    assert read_uploads(files, ReadOptions(bearings=own)).recordings[0].orders == own["Pump DE"]
