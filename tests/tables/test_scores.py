"""Tables of features through the commands and Python: by group, by tag and by row."""

import json

import numpy as np
import pandas as pd
import pytest
import soundfile
from click.testing import CliRunner
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.cli import main
from bearing_core.comparison import held_out, quotation, ways_to_hold_out
from bearing_core.comparison.folds import folds_of
from bearing_core.comparison.held_out_scores import caveats
from bearing_core.recordings import ReadyTable
from tests.tables.made_up import study

from_frame = bc.FeatureTable.from_frame


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def path(tmp_path):
    study().to_csv(tmp_path / "mine.csv", index=False)
    return tmp_path / "mine.csv"


@pytest.mark.parametrize("options", [(), ("--group", "load"), ("--group", "none")])
def test_file_names_are_kept(path, tmp_path, options):
    output = run("analyze", path, *options, "--out", tmp_path / "out")
    windows = pd.read_csv(tmp_path / "out" / "windows.csv")
    assert windows["file"].tolist() == study()["file"].tolist()
    assert adjusted_rand_score(study()["label"], windows["cluster"]) == 1
    assert "ignored window" in output and "96 rows" in output
    opened = bc.load(tmp_path / "out" / "analysis.lens")
    assert opened.to_frame()["file"].tolist() == windows["file"].tolist()
    assert opened.space.table.by_row == ("none" in options)


def test_loads_speeds_and_files_are_held_out(path, tmp_path):
    ways = [word for way in ("load", "file", "rpm") for word in ("--hold-out", way)]
    run("compare", path, "--algorithm", "fcm", "--runs", 2, "--jobs", 1, *ways, "--out", tmp_path)
    scores = json.loads((tmp_path / "summary.json").read_text("utf-8"))["held_out"]
    reached = {way: each["balanced_accuracy"]["FCM"]["held_out"] for way, each in scores.items()}
    assert reached == {"load": 1, "file": 1, "rpm": 1}


@pytest.mark.parametrize("roles", [{}, {"group": "none"}])
def test_no_fold_splits_a_file_or_a_load(roles):
    frame = study().sample(frac=1, random_state=0)
    table = from_frame(frame, **roles)
    for way in ("file", "load"):
        codes = pd.Series(folds_of(table, way).codes)
        assert codes.groupby(frame[way].to_numpy()).nunique().max() == 1 < codes.nunique()
    with pytest.raises(bc.BearingLensError, match="no group or tag called window"):
        folds_of(table, "window")


def test_a_wavering_speed_leaves_a_file_whole():
    frame = study()
    table = from_frame(frame.assign(rpm=frame["rpm"] + frame["window"] * 3))
    assert not folds_of(table, "speed").splits_groups


def test_a_tag_that_changes_within_groups_says_so():
    table = from_frame(study().assign(bearing=lambda rows: rows["label"] + "1"), group="bearing")
    assert ways_to_hold_out(table) == ["file", "load", "speed"]
    assert "both trained on and held out" in caveats([held_out(table, by="load")])[0]


def test_wine_goes_by_row():
    wine = load_wine(as_frame=True).frame
    analysis = bc.analyze(wine)
    table = analysis.space.table
    assert (len(table.names), table.classes, table.healthy) == (13, ("0", "1", "2"), None)
    assert analysis.stability().method.endswith("three quarters of the 178 rows")
    assert ways_to_hold_out(table) == ["row"]
    assert np.bincount(folds_of(table, "file").codes).tolist() == [36, 36, 36, 35, 35]
    score = held_out(wine)
    assert score.title == "Unseen row" and score.balanced_accuracy > 0.85
    (states,) = bc.compare(wine, ["fcm", "kmeans"], n_runs=4, jobs=1)
    assert states.resampled and states.samples.count == 178
    blind = bc.analyze(wine.drop(columns="target"))
    said = [quotation([states]), analysis.label_use, blind.suggestion.reason]
    said += [analysis.stability().summary, *analysis.stability().readings]
    assert not [w for w in ("window", "recording", "healthy", "machine") if w in " ".join(said)]


def test_several_tables_are_groups_unless_said_otherwise():
    values = np.random.default_rng(0).normal(size=(2, 20, 1))
    for independent, count in ((False, 2), (True, 40)):
        tables = [
            ReadyTable(name, ("x",), own, (None,) * 20, independent=independent)
            for name, own in zip("ab", values, strict=True)
        ]
        assert len(set(bc.FeatureTable.from_ready(tables).run_codes)) == count


def test_our_own_features_read_back_to_the_same_clusters(tmp_path):
    rig = bc.simulate_rig()
    for number, each in enumerate([each for each in rig if each.rpm == rig[0].rpm][::5]):
        (folder := tmp_path / "in" / each.label).mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / f"{number}.wav", each.samples[0], int(each.fs), "FLOAT")
    run("features", tmp_path / "in", "--window", 2000, "--out", tmp_path / "features.csv")
    settings = bc.Settings(window_length=2000, families=("time", "spectrum", "wavelet"))
    direct = bc.analyze(bc.read(tmp_path / "in"), settings)
    again = bc.analyze(pd.read_csv(tmp_path / "features.csv"))
    np.testing.assert_allclose(again.space.X, direct.space.X, atol=1e-4)
    columns = ["file", "start_s", "label", "cluster"]
    pd.testing.assert_frame_equal(
        again.to_frame()[columns], direct.to_frame()[columns], check_dtype=False
    )
    direct = bc.analyze(
        bc.extract_features(bc.read(tmp_path / "in")), bc.Settings(use_labels=False)
    )
    again = bc.analyze(pd.read_csv(tmp_path / "features.csv").drop(columns="label"))
    assert adjusted_rand_score(direct.labels, again.labels) == 1
