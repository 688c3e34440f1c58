import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from bearing_core.errors import SettingError
from bearing_core.recordings import Layout, ReadOptions
from harness.samples import (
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
)


def test_files_of_one_shape_are_asked_about_once():
    files = [(f"{n}.npy", npy(SIGNAL.T * n)) for n in (1, 2, 3)] + [("other.npy", npy(SIGNAL[0]))]
    question, other = read_uploads(files).questions
    assert question.files == ("1.npy", "2.npy", "3.npy")
    assert (set(question.asks), set(other.asks)) == ({"kind", "fs"}, {"fs"})
    assert question.proposed.kind == "channels"
    np.testing.assert_allclose(question.preview, SIGNAL.T[:8])

    loaded = read_uploads(files, ReadOptions().answering(question, Layout(kind="pieces", fs=FS)))
    assert [r.fs for r in loaded.recordings] == [FS, FS, FS, None]
    np.testing.assert_allclose(loaded.recordings[0].samples, [SIGNAL.ravel()])
    assert [question.files for question in loaded.questions] == [("other.npy",)]


def test_accepting_a_proposal_changes_nothing_and_ends_the_question():
    files = [("a.mat", mat(x=SIGNAL.T, short=SIGNAL[0, :100], fs=FS))]
    first = read_uploads(files)
    (question,) = first.questions
    second = read_uploads(files, ReadOptions().answering(question, question.proposed))
    assert set(question.asks) == {"kind", "signals"}
    assert (only(second).digest, second.questions) == (only(first).digest, [])


def test_a_layout_that_raised_no_question_can_be_corrected():
    files = [("a.csv", frame().to_csv(index=False).encode())]
    loaded = read_uploads(files)
    (layout,) = loaded.layouts
    assert not loaded.questions
    options = ReadOptions().answering(layout, Layout(signals=("y",), time_unit="ms"))
    recording = only(read_uploads(files, options))
    assert (recording.channel_names, recording.fs) == (("y",), FS * 1000)


def test_time_with_no_unit_is_asked_about_unless_it_can_only_be_seconds():
    text = pd.DataFrame({"time": TIME * 1000, "x": SIGNAL[0]}).to_csv(index=False)
    loaded = loaded_from(text)
    assert (only(loaded).fs, set(loaded.questions[0].asks)) == (None, {"time_unit"})
    assert only(loaded_from(text, layout=Layout(time_unit="ms"))).fs == FS
    assert not loaded_from(text, fs=FS).questions


def test_a_matrix_that_is_long_both_ways_is_asked_about():
    matrix = np.random.default_rng(0).normal(size=(200, 100))
    files = [("a.npy", npy(matrix))]
    (question,) = read_uploads(files).questions
    assert {"along", "kind"} <= set(question.asks)
    loaded = read_uploads(files, ReadOptions().answering(question, Layout("pieces", along="rows")))
    np.testing.assert_array_equal(only(loaded).samples, [matrix.ravel()])


def test_variables_named_after_states_are_separate_recordings():
    loaded = loaded_from(mat(normal=SIGNAL[0], inner_race=SIGNAL[1, :500]), "a.mat", fs=FS)
    found = [(r.name, r.label, r.n_samples) for r in loaded.recordings]
    assert found == [("a.mat [normal]", "normal", N), ("a.mat [inner_race]", "inner_race", 500)]
    assert "kind" in loaded.questions[0].asks


def test_a_label_column_splits_a_long_signal():
    table = pd.DataFrame({"t (s)": np.arange(2 * N) / FS, "x": SIGNAL.ravel()})
    loaded = loaded_from(table.assign(state=["ok"] * N + ["worn"] * N).to_csv(index=False))
    assert [(r.label, r.fs) for r in loaded.recordings] == [("ok", FS), ("worn", FS)]
    np.testing.assert_allclose(loaded.recordings[1].samples, SIGNAL[1:])


@pytest.mark.parametrize("header", [True, False])
def test_iris_is_a_table_of_features(header):
    iris = load_iris(as_frame=True)
    species = iris.target_names[iris.target]
    loaded = loaded_from(iris.data.assign(kind=species).to_csv(index=header, header=header))
    (table,) = loaded.tables
    np.testing.assert_allclose(table.values, iris.data)
    assert (table.labels, loaded.recordings, loaded.questions) == (tuple(species), [], [])


def test_features_with_numbered_or_no_classes():
    iris = load_iris(as_frame=True)
    assert set(loaded_from(iris.frame.to_csv(index=False)).tables[0].labels) == {"0", "1", "2"}
    loaded = loaded_from(iris.data.to_csv(index=False))
    assert set(loaded.tables[0].labels) == {None}
    assert "kind" in loaded.questions[0].asks


def test_a_wide_table_of_features_with_a_file_column_is_not_a_labels_file():
    table = pd.DataFrame(SIGNAL.reshape(12, 100)).add_prefix("band ")
    table = table.assign(file="a.mat", start_s=np.arange(12) % 6 / 4, label=["a", "b"] * 6)
    (found,) = loaded_from(table.to_csv(index=False)).tables
    assert (found.values.shape, found.labels[:2]) == ((12, 100), ("a", "b"))


def test_a_wrong_answer_names_the_choices():
    text = frame().to_csv(index=False)
    assert "Time, x and y" in refusal(loaded_from(text, layout=Layout(signals=("z",))))
    for fs in (0, -1, np.nan, np.inf):
        with pytest.raises(SettingError, match="above 0"):
            ReadOptions(fs=fs)
