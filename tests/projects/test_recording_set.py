import numpy as np
import pytest

from bearing_core.errors import DataError, FileError
from bearing_core.features import FeatureTable
from bearing_core.projects.added_files import restored
from bearing_core.projects.given_files import Given
from bearing_core.projects.read_choices import (
    with_answer,
    with_labels_encoding,
    without_labels_file,
)
from bearing_core.recordings import Layout, ReadOptions, read_paths
from tests.projects.files import added, csv, feature_table, npy, tone, two_classes, wav, zipped


def metadata(loaded, attribute):
    return {recording.name: getattr(recording, attribute) for recording in loaded.recordings}


def asked(loaded):
    return [question for question in loaded.layouts if question.asks]


def test_another_file_of_one_name_stays_apart_and_the_same_file_counts_once():
    loaded = added({"a.wav": wav(seed=1)}).editing({"a.wav": {"label": "first"}})
    for seed in (1, 2, 2):
        loaded = added({"a.wav": wav(seed=seed)}, loaded)
    assert metadata(loaded, "label") == {"a.wav": "first", "a (2).wav": None}
    loaded = added({"b.wav": wav(seed=3)}, loaded.without(["a.wav"]))
    assert metadata(loaded, "label") == {"a (2).wav": None, "b.wav": None}


def test_a_mended_file_takes_the_place_of_the_skipped_one():
    loaded = added({"a.wav": b"", "b.wav": wav()})
    assert [error.file for error in loaded.skipped] == ["a.wav"]
    loaded = added({"a.wav": wav(seed=1)}, loaded)
    assert not loaded.skipped
    assert metadata(loaded, "fs") == {"a.wav": 8000, "b.wav": 8000}


def test_folders_added_one_by_one_become_labels_and_edits_stand():
    loaded = added({"normal/1.wav": wav(), "normal/2.wav": wav(seed=1)})
    loaded = added({"inner/1.wav": wav(seed=2)}, loaded.editing({"normal/2.wav": {"label": "x"}}))
    assert list(metadata(loaded, "label").values()) == ["normal", "x", "inner"]


def test_a_later_labels_file_overrules_only_what_it_names():
    loaded = added({"a.wav": wav(), "b.wav": wav(seed=1)})
    loaded = loaded.editing({"a.wav": {"label": "x", "rpm": 900.0}, "b.wav": {"label": "y"}})
    for label in ("typo", "worn"):
        loaded = added({"labels.csv": csv(file=["a.wav"], label=[label])}, loaded)
    assert metadata(loaded, "label") == {"a.wav": "worn", "b.wav": "y"}
    assert metadata(loaded, "rpm")["a.wav"] == 900
    assert loaded.labels_files == ["labels.csv"]
    assert metadata(without_labels_file(loaded, "labels.csv"), "label")["a.wav"] is None
    assert not loaded.without(["a.wav", "b.wav"]).files


def test_the_encoding_of_a_labels_file_holds_until_it_comes_as_unicode():
    text = "file,label\n内.wav,内圈\nb.wav,正常\n"
    loaded = added({"内.wav": wav(), "b.wav": wav(seed=1), "labels.csv": text.encode("gbk")})
    assert loaded.labels_encodings == {"labels.csv": "cp1252"}
    with pytest.raises(FileError, match="not written in utf-16"):
        with_labels_encoding(loaded, "labels.csv", "utf-16")
    loaded = added({"c.wav": wav(seed=2)}, with_labels_encoding(loaded, "labels.csv", "gbk"))
    assert metadata(loaded, "label") == {"内.wav": "内圈", "b.wav": "正常", "c.wav": None}
    assert loaded.labels_encodings == {"labels.csv": "gbk"}
    loaded = added({"labels.csv": text.replace("正常", "外圈").encode()}, loaded)
    assert (metadata(loaded, "label")["b.wav"], loaded.labels_encodings) == ("外圈", {})


def test_part_of_a_zip_stays_out_until_the_zip_is_added_again():
    archive = {"set.zip": zipped(two_classes())}
    loaded = added({"more.wav": wav()}, added(archive).without(["set.zip/inner/0.wav"]))
    assert len(loaded.recordings) == 6
    assert len(added(archive, loaded).recordings) == 7
    rest = loaded.without(name for name in metadata(loaded, "fs") if name != "more.wav")
    assert list(rest.files) == ["more.wav"]


def test_a_rate_is_asked_once_for_a_shape_and_never_assumed_for_later_files():
    loaded = added({"a.npy": npy(), "b.npy": npy(seed=1)})
    [question] = asked(loaded)
    loaded = with_answer(loaded, question, Layout(fs=8000))
    assert not asked(loaded)
    loaded = added({"c.npy": npy(seed=2)}, loaded)
    assert metadata(loaded, "fs") == {"a.npy": 8000, "b.npy": 8000, "c.npy": None}
    assert [question.files for question in asked(loaded)] == [("c.npy",)]
    assert not asked(loaded.editing({"c.npy": {"fs": 500.0}}))


def test_a_corrected_rate_is_not_given_to_later_files_of_the_same_shape():
    def timed(seed):
        return csv(**{"time (s)": np.arange(12_000) / 8000}, x=tone(300, seed))

    files = added({"a.csv": timed(0)})
    files = with_answer(files, files.layouts[0], Layout(fs=9000))
    assert files.layouts[0].proposed.fs == 9000
    assert metadata(added({"b.csv": timed(1)}, files), "fs") == {"a.csv": 9000, "b.csv": 8000}
    files = added({"a.npy": npy()})
    for rate in (8000, 9000):
        files = with_answer(files, files.layouts[0], Layout(fs=rate))
    files = added({"b.npy": npy(seed=1)}, files)
    assert metadata(files, "fs") == {"a.npy": 9000, "b.npy": None}
    assert [question.files for question in asked(files)] == [("b.npy",)]


def test_tables_and_recordings_are_never_mixed():
    loaded = added({"table.csv": feature_table()})
    assert isinstance(loaded.data, FeatureTable)
    assert added({"other.csv": feature_table(("std", "peak"))}, loaded).data.names == [
        "std",
        "peak",
    ]
    mixed = added({"a.wav": wav()}, loaded)
    assert mixed.data == mixed.recordings
    with pytest.raises(DataError, match="not one of the loaded recordings"):
        loaded.editing({"table.csv": {"label": "x"}})


def test_the_commands_options_stay_with_its_files(tmp_path):
    folder, labels = tmp_path / "pump", tmp_path / "secret" / "labels.csv"
    folder.mkdir()
    labels.parent.mkdir()
    (folder / "a.csv").write_bytes(csv(x=tone(300, 0), y=tone(300, 1)))
    labels.write_bytes(csv(file=["a.csv", "lost.csv"], label=["worn", "worn"]))
    paths = [folder, tmp_path / "missing.wav"]
    options = ReadOptions(fs=8000, rpm=900, labels=labels, layout=Layout(signals=("y",)))
    given = Given.of(read_paths(paths, options), paths, options).files
    assert given.notes
    assert str(tmp_path) not in str([given.notes, *map(str, given.skipped)])
    (folder / "later.wav").write_bytes(wav())
    loaded = added({"mine.csv": csv(u=tone(300, 2), v=tone(300, 3))}, given)
    assert [(r.name, r.fs, r.rpm, r.label, r.channel_names) for r in loaded.recordings] == [
        ("a.csv", 8000, 900, "worn", ("y",)),
        ("mine.csv", None, None, None, ("u", "v")),
    ]
    assert (len(given.recordings), given.n_bytes) == (1, 0)


def test_the_commands_sensitivity_says_nothing_of_a_later_upload(tmp_path):
    def volts(seed):
        return csv(**{"x (V)": tone(300, seed)})

    (tmp_path / "a.csv").write_bytes(volts(0))
    options = ReadOptions(fs=8000, layout=Layout(sensitivity=100))
    given = Given.of(read_paths(tmp_path, options), [tmp_path], options).files
    both = added({"b.csv": volts(1)}, given).recordings
    assert [each.channels[0].unit for each in both] == ["g", "V"]


def test_a_file_that_is_brought_back_is_read_with_the_commands_options(tmp_path):
    for seed, name in enumerate(("a.csv", "b.csv")):
        (tmp_path / name).write_bytes(csv(**{"x (V)": tone(300, seed)}))
    options = ReadOptions(fs=8000, layout=Layout(sensitivity=100))
    given = Given.of(read_paths(tmp_path, options), [tmp_path], options).files
    both = restored(given.without(["a.csv"]), given, None).recordings
    assert [(each.fs, each.channels[0].unit) for each in both] == [(8000, "g")] * 2
