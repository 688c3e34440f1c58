"""Which column is what, in files and in DataFrames."""

import io

import numpy as np
import pandas as pd
import pytest

import bearing_core as bc
from bearing_core.analysis import data_of
from bearing_core.recordings import Layout, ReadOptions
from harness.samples import read_uploads
from tests.tables.made_up import FEATURES, as_csv, study

ROLES = {"file": "group", "window": "ignored", "load": "tag", "rpm": "tag", "label": "label"}
ROLES |= dict.fromkeys(FEATURES, "feature")


def loaded_from(content, name="a.csv", **layout):
    return read_uploads([(name, content)], ReadOptions(layout=Layout(**layout)))


def roles_in(frame, **layout):
    return loaded_from(as_csv(frame), **layout).tables[0].roles


def written(method, frame):
    buffer = io.BytesIO()
    getattr(frame, method)(buffer)
    return buffer.getvalue()


SAVED = {
    "plain.csv": as_csv,
    "indexed.csv": lambda frame: as_csv(frame, index=True),
    "german.csv": lambda frame: as_csv(frame, sep=";", decimal=","),
    "titled.csv": lambda frame: b"Features of rig 2\n\n" + as_csv(frame),
    "totalled.csv": lambda frame: as_csv(frame) + b"Total,336,144,169344,190,410,420,\n",
    "summed.csv": lambda frame: as_csv(
        pd.concat([frame, frame.sum(numeric_only=True).to_frame().T])
    ),
    "quoted.csv": lambda frame: as_csv(frame, quoting=1, lineterminator="\r\n"),
    "units.csv": lambda frame: as_csv(
        frame.rename(columns={"file": "File Name", "load": "Load (hp)", "rpm": "Speed (rpm)"})
    ),
    "book.xlsx": lambda frame: written("to_excel", frame),
    "arrow.parquet": lambda frame: written("to_parquet", frame),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved(name):
    frame = study()
    loaded = loaded_from(SAVED[name](frame), name)
    table = data_of(loaded)
    assert (table.names, loaded.questions) == (FEATURES, [])
    np.testing.assert_allclose(table.values, frame[FEATURES])
    assert table.windows[["file", "label"]].to_numpy().tolist() == (
        frame[["file", "label"]].to_numpy().tolist()
    )
    assert table.conditions["speed"].tolist() == frame["rpm"].tolist()
    assert table.conditions["load"].astype(int).tolist() == frame["load"].tolist()


def test_every_column_is_accounted_for():
    assert roles_in(study()) == ROLES
    assert bc.FeatureTable.from_frame(study()).notes == (
        "Columns: features rms, kurtosis and crest; label label; group file; tags load and rpm; "
        "ignored window.",
    )


def test_long_unlabelled_tables_with_plain_names_are_no_signals():
    frame = study(100).drop(columns="label").rename(columns=dict(zip(FEATURES, "abc", strict=True)))
    loaded = loaded_from(as_csv(frame))
    assert (loaded.tables[0].feature_names, loaded.questions) == (tuple("abc"), [])


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("load_rms", np.random.default_rng(0).random(96), "feature"),
        ("sorted", np.linspace(0.1, 3, 96), "feature"),
        ("counter", np.arange(96), "ignored"),
        ("empty", ["NaN"] * 96, "ignored"),
        ("target", np.repeat([0, 1, 2], 32), "tag"),
        ("operator", ["a", "b"] * 48, "tag"),
        ("fault_size", [0.007, 0.014] * 48, "tag"),
    ],
)
def test_a_further_column(name, values, role):
    frame = study()
    frame.insert(4, name, values)
    assert roles_in(frame) == ROLES | {name: role}


def test_metadata_in_words_is_not_taken_for_the_label():
    frame = study().drop(columns="label").assign(load=["low", "high"] * 48)
    assert "label" not in roles_in(frame).values()


def test_what_the_user_says_holds():
    said = roles_in(study(), group="load", tags=("crest",), ignore=("RPM",))
    assert said == ROLES | {"load": "group", "file": "tag", "crest": "tag", "rpm": "ignored"}
    assert roles_in(study(), signals=("load", "rms")) == ROLES | {
        "load": "feature",
        "kurtosis": "ignored",
        "crest": "ignored",
    }


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ({"group": "bearing"}, "no column “bearing”. Choose from file, window"),
        ({"group": "load", "tags": ("load",)}, "“load” is given two roles"),
        ({"ignore": tuple(FEATURES)}, "None of its columns is a feature"),
    ],
)
def test_roles_that_cannot_be(layout, words):
    (error,) = loaded_from(as_csv(study()), **layout).skipped
    assert words in str(error)


def test_a_signal_is_not_clustered_sample_by_sample_for_an_ignored_column():
    signal = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 2)), columns=["ax", "ay"])
    (error,) = loaded_from(as_csv(signal), ignore=("ay",)).skipped
    assert "looks like a signal" in str(error)


def test_a_later_role_replaces_an_earlier_one():
    later = Layout(ignore=("load",)).over(Layout(tags=("load", "rpm"), group="file"))
    assert later == Layout(ignore=("load",), tags=("rpm",), group="file")


def test_a_frame_of_any_types(caplog):
    frame = study().astype({"label": "category", "load": "Int64", "rms": object})
    frame = frame.assign(when=pd.Timestamp("2024-01-01")).set_index(["file", "window"])
    frame.iloc[2, frame.columns.get_loc("crest")] = np.nan
    table = bc.FeatureTable.from_frame(frame)
    assert (table.names, len(table.metadata)) == (FEATURES, 12)
    assert table.windows["start_s"].tolist() == [0, 1, *range(3, 96)]
    assert "ignored window and when" in caplog.text and "missing value in crest: 1" in caplog.text
    with pytest.raises(bc.BearingLensError, match="DataFrame: It is empty"):
        bc.analyze(frame.iloc[:0])
