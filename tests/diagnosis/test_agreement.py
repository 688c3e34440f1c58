"""Page, command, report and Python give one answer, whether or not it was cached."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import bearing_core as bc
from bearing_core.analysis.apply.new_recordings import Applier
from bearing_core.analysis.diagnosing import diagnose
from bearing_core.api.downloads import Downloads
from bearing_core.api.signal.actions import ACTIONS
from bearing_core.cli import main
from bearing_core.datasets.simulator import FS, ORDERS, simulate_recording
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.progress import silent
from bearing_core.session.project import NEW
from bearing_core.session.view import View
from bearing_core.workflows import diagnoses, plant
from harness.sessions import upload

pytestmark = pytest.mark.filterwarnings("ignore:.*Used as a labels file")

RPM = 2400
BEARING = f"{ORDERS.inner}; {ORDERS.outer}; {ORDERS.ball}"


def write(folder, signals, **columns):
    """`signals` has each file's faults. Their metadata goes in a labels file."""
    folder.mkdir(exist_ok=True)
    for seed, (name, faults) in enumerate(signals.items()):
        samples = simulate_recording(faults, rpm=RPM, seconds=0.5, seed=seed).samples[0]
        np.save(folder / name, samples)
    rows = {"file": list(signals), "fs": FS, "rpm": RPM, **columns}
    pd.DataFrame(rows).to_csv(folder / "labels.csv", index=False)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def command(*arguments, out):
    arguments = [*map(str, arguments), "--out", str(out)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def cells(table):
    content = table if isinstance(table, bytes) else csv_bytes(table)
    frame = pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)
    return frame.set_index("file").sort_index()


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    signals = {f"{letter}.npy": ["outer"] * (letter > "d") for letter in "abcdefgh"}
    labels = ["healthy"] * 4 + ["worn"] * 4
    folder = tmp_path_factory.mktemp("agreement") / "known"
    write(folder, signals, label=labels, orders=BEARING, load=[1, 2] * 4)
    command("analyze", folder, "--clusters", 2, out=folder.parent)
    return folder


@pytest.mark.parametrize("dated", [False, True])
def test_page_command_report_and_python_agree(session, tmp_path, dated):
    signals = {f"{letter}.npy": ["inner"] * (letter > "f") for letter in "abcdefgh"}
    times = {"date": [f"2024-05-{day:02}" for day in range(1, 9)]} if dated else {}
    folder = write(tmp_path / "pump", signals, orders=BEARING, machine="pump", **times)
    in_python = diagnose(bc.read(folder))
    assert len(in_python.rows) == (1 if dated else 8)
    assert in_python.rows[0].cause == "Inner race"
    expected = cells(in_python.to_frame())
    assert expected["fault"].tolist() == ["none"] * 6 + ["inner"] * 2

    for options in ([], [], ["--no-cache"]):
        printed = command("diagnose", folder, *options, out=tmp_path)
        assert cells((tmp_path / "recordings.csv").read_bytes()).equals(expected)
    project = upload(session, contents(folder))
    assert cells(diagnoses.diagnosis_of(project).to_frame()).equals(expected)
    assert plant.trends_of(project, silent)[0].status == in_python.rows[0].status
    on_signal = ACTIONS["verdict"](project, {"recording": "h.npy"})
    assert on_signal["reading"] == in_python.verdicts["h.npy"].reading
    for text in (printed, Downloads(View.of(project)).report()):
        assert in_python.headline in text and in_python.rows[0].action in text


@pytest.mark.parametrize("opened", [False, True])
def test_new_recordings_inherit_the_bearing_everywhere(session, known, tmp_path, opened):
    new, model = write(tmp_path / "new", {"x.npy": ["outer"]}), known.parent / "analysis.lens"
    assert diagnose(bc.read(new), bc.load(model)).verdicts["x.npy"].fault == "outer"
    command("diagnose", new, "--model", model, out=tmp_path)
    assert cells((tmp_path / "recordings.csv").read_bytes()).loc["x.npy", "fault"] == "outer"
    upload(session, {model.name: model.read_bytes()} if opened else contents(known))
    project = upload(session, contents(new), NEW)
    assert ACTIONS["verdict"](project, {"recording": "x.npy"})["name"] == "Outer race"
    assert diagnoses.diagnosis_of(project).verdicts["x.npy"].fault == "outer"


def test_a_new_file_named_like_an_old_one_opens_as_itself(session, known, tmp_path):
    upload(session, contents(known))
    new = contents(write(tmp_path / "new", {"a.npy": ["inner"]}))
    project = upload(session, {"a.npy": new["a.npy"]}, NEW)
    old, (added,) = project.recordings["a.npy"], project.new_recordings
    for link, recording in ((added.id, added), (old.id, old), ("a.npy", old)):
        assert ACTIONS["about"](project, {"recording": link})["id"] == recording.id


def test_a_corrected_load_is_not_hidden_by_the_cache(known, tmp_path):
    states = []
    for load in (9, 1):
        new = write(tmp_path / "new", {"x.npy": ["inner", "ball"]}, load=load)
        command("diagnose", new, "--model", known.parent / "analysis.lens", out=tmp_path)
        states += cells((tmp_path / "recordings.csv").read_bytes())["state"].tolist()
    assert states == ["new load", "novel"]


def test_a_cached_placement_equals_a_fresh_one_whatever_has_changed(known):
    analysis, recording = bc.load(known.parent / "analysis.lens"), bc.read(known)[-1]
    changes = [{}, {"name": "other"}, {"tags": {"load": "9"}}, {"rpm": 1200.0}, {"orders": None}]
    recordings, cache = [replace(recording, **each) for each in changes], {}
    for model in (analysis, analysis.named({0: "first", 1: "second"})):
        fresh = Applier(model).apply(recordings).to_frame()
        for _ in range(2):
            assert Applier(model, placements=cache).apply(recordings).to_frame().equals(fresh)
    assert len(cache) == 2 * (len(changes) - 1)
