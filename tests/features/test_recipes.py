"""Which recipe is chosen and why, and tables that read back to the same clusters."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import soundfile
from click.testing import CliRunner
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings, data_of
from bearing_core.analysis.contest import best_score, winner
from bearing_core.analysis.explain.summary import summarise
from bearing_core.cli import main
from bearing_core.features import streaming
from bearing_core.features.extract import extract_planned
from bearing_core.features.families.catalogue import PUBLISHED_FAMILIES
from bearing_core.features.recipes import recipe_and_reason
from bearing_core.features.selection import generalisation
from bearing_core.recordings import read_paths
from tests.features.machines import SMALL, machine

pytestmark = [
    pytest.mark.usefixtures("one_process"),
    pytest.mark.filterwarnings("ignore:.*labels file"),
]

RINGS = {None: 0.2, "inner": 0.12, "outer": 0.3}
HARMONICS = {1: 1, 2: 0.7, 3: 0.5, 4: 0.4, 5: 0.3}
BLIND = Settings(use_labels=False)


def running(part, rpm, load=1, seconds=2):
    """The level rises with the speed and the load, and the shaft's harmonics show the speed."""
    sound = {"gain": load * (rpm / 1000) ** 2, "ring": RINGS[part], "tones": HARMONICS}
    recording = machine(part, **SMALL | {"rpm": rpm}, turns=rpm / 60 * seconds, **sound)
    return replace(recording, tags={"load": f"{load} kW"})


def toned(label, order, run):
    return replace(machine(None, **SMALL, tones={order: 3}, run=(order, run)), label=label)


AT_SPEEDS = [running(part, rpm) for part in RINGS for rpm in (1000, 1400, 1900)]
AT_LOADS = [running(part, 1750, load) for part in RINGS for load in (1, 2, 4)]
TONES = [toned(str(order), order, run) for order in (20, 70) for run in range(2)]
# Each recording rings a resonance of its own, so only the rate of its impacts tells the class.
DISGUISED = [
    machine(part, **SMALL, ring=ring, modulation=0, gain=run, run=run)
    for part in ("inner", "outer")
    for run, ring in enumerate((0.1, 0.22, 0.35), start=1)
]


def written(folder, recordings, *metadata):
    """The recordings as files, with their labels, and whichever metadata is named."""
    folder.mkdir()
    rows = []
    for letter, each in zip("abcdefghijkl", recordings, strict=False):
        soundfile.write(folder / f"{letter}.wav", each.samples[0], int(each.fs), "FLOAT")
        rows.append((f"{letter}.wav", each.label, each.rpm, each.tags.get("load")))
    frame = pd.DataFrame(rows, columns=["file", "label", "rpm", "load"])
    frame["orders"] = "5.415,3.585,4.713"
    frame[["file", "label", *metadata]].to_csv(folder / "labels.csv", index=False)
    return folder


def features(folder, out, *options, succeeds=True):
    words = ["features", folder, "--out", out, *options]
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def read_back(path):
    return bc.analyze(data_of(read_paths([path])))


def chosen(table):
    recipe, reason = recipe_and_reason(table)
    return recipe.name, reason


@pytest.mark.parametrize(
    ("recordings", "settings", "name", "words"),
    [
        (TONES, Settings(), "published", "named 100% of the windows of held-out recordings"),
        (
            [running(p, 1750, seconds=4) for p in RINGS],
            Settings(),
            "published",
            "No class has a second recording",
        ),
        ([running(p, 1750, seconds=0.4) for p in RINGS], Settings(), "published", "too short"),
        (AT_SPEEDS, Settings(selection="efdse-pair"), "published", "a paper's"),
        (TONES, BLIND, "resonances", "labels cannot choose"),
        (AT_SPEEDS, Settings(), "resonances", "The speeds differ"),
        (DISGUISED, Settings(), "resonances", "for “published”"),
        (TONES, Settings(purpose="faults"), "faults", "other machines"),
    ],
)
def test_each_recipe_is_chosen_with_its_reason(recordings, settings, name, words):
    recipe, reason = chosen(Pipeline(recordings).table(settings))
    assert recipe == name and words in reason


@pytest.mark.parametrize(
    ("scores", "place"),
    [([0.8, 0.84], 0), ([0.8, 0.86], 1), ([0.7, 0.86, 0.9], 1), ([0.5, None], 0), ([None] * 2, 0)],
)
def test_a_later_entry_wins_only_by_a_margin(scores, place):
    assert winner(scores) == place


def test_the_summary_of_a_saved_analysis_has_its_recipe_and_the_reason(tmp_path):
    bc.analyze(TONES).save(tmp_path / "a.lens")
    recipe = summarise(bc.load(tmp_path / "a.lens"))["recipe"]
    assert recipe["name"] == "published" and "100%" in recipe["reason"]


def test_a_table_of_the_user_s_own_has_no_recipe_and_keeps_its_speed():
    speeds = np.repeat([900, 1400, 2000] * 2, 4)
    columns = {"file": np.repeat([*"abcdef"], 4), "label": np.repeat(["x", "y"], 12), "rpm": speeds}
    noise = np.random.default_rng(0).uniform(1, 2, (2, 24))
    space = bc.analyze(pd.DataFrame(columns | {"time_rms": speeds * noise[0], "z": noise[1]})).space
    assert recipe_and_reason(space.table) == (None, "")
    assert space.selection.compensation is None and len(space.selection.axes) == 2


@pytest.mark.parametrize("use_labels", [True, False])
@pytest.mark.parametrize(
    ("recordings", "metadata", "purpose", "name"),
    [
        (AT_SPEEDS, ["rpm"], "states", "a.csv"),
        (AT_SPEEDS, [], "states", "a.parquet"),
        (AT_LOADS, ["rpm", "load"], "states", "a.parquet"),
        (DISGUISED, ["rpm", "orders"], "states", "a.parquet"),
        (AT_SPEEDS, ["rpm", "orders"], "faults", "a.csv"),
        ([running(p, 1750, n, 1) for p in RINGS for n in (1, 2, 3)], [], "faults", "a.csv"),
    ],
    ids=["speeds", "no speeds", "loads", "contest", "faults", "a window each"],
)
def test_the_automatic_recipe_reads_back_to_the_same_clusters(
    tmp_path, recordings, metadata, purpose, name, use_labels
):
    folder, out = written(tmp_path / "in", recordings, *metadata), tmp_path / name
    features(folder, out, "--recipe", "auto", "--purpose", purpose, *["--no-labels"][use_labels:])
    direct = bc.analyze(bc.read(folder), Settings(purpose=purpose, use_labels=use_labels))
    again = read_back(out)
    assert chosen(again.space.table)[0] == chosen(direct.space.table)[0]
    assert not again.space.table.by_row
    assert again.space.selection.reason.count("effect") == direct.space.selection.reason.count(
        "effect"
    )
    # The last components are noise, and their directions are all but arbitrary.
    np.testing.assert_allclose(abs(again.space.X[:, :2]), abs(direct.space.X[:, :2]), atol=1e-3)
    assert adjusted_rand_score(direct.labels, again.labels) == 1


def test_a_plugin_s_column_keeps_its_weight_when_read_back(tmp_path):
    bc.register_feature("loudest", lambda window, fs: window.max())
    folder = written(tmp_path / "in", AT_SPEEDS, "rpm")
    features(folder, tmp_path / "a.parquet", "--recipe", "resonances", "--no-labels")
    direct, again = bc.analyze(bc.read(folder), BLIND), read_back(tmp_path / "a.parquet")
    assert again.space.selection.sources[-1].name.startswith("loudest")
    np.testing.assert_allclose(abs(again.space.X[:, :2]), abs(direct.space.X[:, :2]), atol=1e-3)


def test_pieces_share_their_columns_whatever_each_states(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_BYTES", 1)
    folder = written(tmp_path / "in", AT_LOADS[:3])
    (folder / "labels.csv").write_text("file,rpm,load,run\nb.wav,1750,2 kW,first\n")
    features(folder, tmp_path / "a.parquet", "--recipe", "published")
    frame = pd.read_parquet(tmp_path / "a.parquet").drop_duplicates("file").iloc[:, :6]
    assert list(frame) == ["file", "start_s", "label", "rpm", "load", "run"]
    stated = frame.iloc[:, 3:].dropna(how="all").to_numpy().tolist()
    assert stated == [[1750, "2 kW", bc.read(folder)[1].run]]


def test_the_contest_needs_only_its_own_rows(monkeypatch):
    monkeypatch.setattr(generalisation, "_MOST_WINDOWS", 30)
    monkeypatch.setattr(streaming, "PIECE_BYTES", 1)
    planned = bc.features.plan_windows(DISGUISED)
    whole = extract_planned(planned, PUBLISHED_FAMILIES).canonical()[0]
    sample = streaming.extract_contest_rows(planned, PUBLISHED_FAMILIES)
    assert len(sample.values) == 30 < len(whole.values)
    np.testing.assert_array_equal(sample.values, whole.values[generalisation.contest_rows(whole)])
    assert best_score(sample, 12) == best_score(whole, 12)


@pytest.mark.parametrize(
    ("recordings", "options", "told"),
    [(TONES, [], False), (TONES, ["--no-labels"], True), (AT_SPEEDS[:6], [], True)],
)
def test_the_default_table_says_when_analyze_would_take_another(
    tmp_path, recordings, options, told
):
    folder = written(tmp_path / "in", recordings, "rpm")
    assert ("--recipe auto" in features(folder, tmp_path / "a.parquet", *options)) is told
    assert pd.read_parquet(tmp_path / "a.parquet").shape[1] == 3 + 817


def test_the_default_table_has_settings_that_give_its_clusters(tmp_path):
    folder = written(tmp_path / "in", AT_SPEEDS, "rpm")
    features(folder, tmp_path / "a.parquet", "--window", 3200)
    settings = Settings(window_length=3200, families=PUBLISHED_FAMILIES, compensate=False)
    direct, again = bc.analyze(bc.read(folder), settings), read_back(tmp_path / "a.parquet")
    np.testing.assert_allclose(again.space.X, direct.space.X, atol=1e-4)


def test_a_recipe_that_contradicts_the_purpose_is_refused(tmp_path):
    options = "--recipe", "published", "--purpose", "faults"
    folder = written(tmp_path / "in", TONES[:1])
    assert "Leave out --recipe" in features(folder, tmp_path / "a.csv", *options, succeeds=False)


def test_a_table_with_estimated_speeds_is_not_taken_for_one_without():
    recordings = [*AT_SPEEDS[:-1], replace(AT_SPEEDS[-1], rpm=None)]
    pipeline = Pipeline(recordings)
    assert not pipeline.table(BLIND).excluded
    stated_only = pipeline.table(replace(BLIND, compensate=False))
    assert [each.file for each in stated_only.excluded] == [recordings[-1].name]
