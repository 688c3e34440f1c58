"""Each script is made by the app's own menu, and then run."""

import ast
import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bearing_core as bc
from bearing_core.analysis.saved import to_bytes
from bearing_core.api.downloads import Downloads
from bearing_core.clustering import ALGORITHMS
from bearing_core.projects.given_files import Given
from bearing_core.projects.read_choices import with_answer, with_roles
from bearing_core.recordings import Layout, ReadOptions, read_paths
from bearing_core.session.cluster_names import rename
from bearing_core.session.view import View
from harness import sessions
from harness.data import ROOT
from tests.projects.files import csv, feature_table, npy, tone, two_classes, write, zipped
from tests.tables.made_up import as_csv, study

AWKWARD = '"""\'\\ {x} #; raise SystemExit'


@pytest.fixture(autouse=True)
def in_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upload(session, tmp_path):
    def upload(files):
        write(tmp_path, files)
        sessions.upload(session, files)

    return upload


@pytest.fixture
def export(session, tmp_path):
    def export(with_paths=True):
        text = Downloads(View.of(session.project)).python_script(with_paths=with_paths)
        (tmp_path / "analysis.py").write_text(text, encoding="utf-8")
        return text

    return export


@pytest.fixture
def repeats(session, export):
    def repeats():
        text = export()
        used = {
            node.attr
            for node in ast.walk(ast.parse(text))
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "bc"
        }
        assert used <= set(bc.__all__)
        again = runpy.run_path("analysis.py")["analysis"]
        shown = session.project.tuning.settled().analysis
        pd.testing.assert_frame_equal(again.to_frame(), shown.to_frame(), check_exact=True)
        return text, again

    return repeats


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_after_a_drag(session, upload, repeats, algorithm):
    upload(dict(reversed(two_classes().items())))
    session.project.tuning.change(bc.Settings(algorithm=algorithm, seed=5))
    if "m" in session.project.tuning.settled().analysis.settings.parameters:
        session.project.tuning.tune({"m": 1.37})
        session.project.tuning.draft()
    text, _ = repeats()
    assert len(text.splitlines()) < 30


def test_it_runs_on_its_own_and_writes_the_memberships(session, upload, export, monkeypatch):
    upload(two_classes())
    export()
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    subprocess.run([sys.executable, "analysis.py"], check=True)
    found = pd.read_csv("memberships.csv").filter(like="membership_")
    assert np.allclose(
        found, session.project.tuning.settled().analysis.membership, rtol=0, atol=1e-12
    )


def test_rates_labels_and_names_that_were_typed(session, upload, repeats):
    upload({f"it's {n}.npy": npy(300 + 900 * (n % 2), n) for n in range(6)})
    (question,) = session.project.files.layouts
    session.project.update(lambda files: with_answer(files, question, Layout(fs=8000)), "the test")
    orders = bc.FaultOrders(5.4, 3.6, 4.7)
    session.project.edit_metadata(
        {f"it's {n}.npy": {"label": AWKWARD if n % 2 else "good"} for n in range(5)}
    )
    session.project.edit_metadata({"it's 0.npy": {"rpm": 1500, "orders": orders}})
    rename(session.project.tuning, session.project.tuning.settled().analysis, 1, AWKWARD)
    _, again = repeats()
    assert again.names == {1: AWKWARD}
    assert again.space.table.origins["it's 0.npy"].orders == orders


def test_an_answer_about_columns(session, upload, repeats):
    upload({"a.csv": csv(good=tone(300, 0), worn=tone(900, 1), dry=tone(2000, 2))})
    (question,) = session.project.files.layouts
    answer = Layout(kind="recordings", signals=("good", "dry"), fs=8000)
    session.project.update(lambda files: with_answer(files, question, answer), "the test")
    assert repeats()[1].space.table.classes == ("good", "dry")


def test_a_zip_with_a_bad_file_and_a_removed_one(session, upload, repeats):
    upload({"set.zip": zipped({**two_classes(), "empty.wav": b""})})
    session.project.update(lambda files: files.without(["set.zip/inner/0.wav"]), "the test")
    assert len(repeats()[1].space.table.metadata) == 5


def test_labels_from_folders_that_are_no_longer_all_there(session, upload, repeats):
    upload(two_classes())
    session.project.update(
        lambda files: files.without(f"normal/{n}.wav" for n in range(3)), "the test"
    )
    assert repeats()[1].space.table.classes == ("inner",)


def test_a_ready_table(session, upload, repeats):
    upload({"table.csv": feature_table(("rms", "kurtosis", "crest"))})
    session.project.tuning.change(bc.Settings(algorithm="gk", pair=("rms", "crest")))
    assert repeats()[1].space.X.shape == (60, 2)


def test_a_table_with_groups_and_a_changed_role(session, upload, repeats):
    upload({"table.csv": as_csv(study())})
    session.project.update(lambda files: with_roles(files, {"crest": "ignored"}), "a role")
    table = repeats()[1].space.table
    assert (table.names, len(table.metadata)) == (["rms", "kurtosis"], 12)


def test_files_from_the_command_line(session, tmp_path_factory, repeats, export):
    files = {f"{n}.npy": npy(300 + 900 * (n % 2), n) for n in range(6)}
    folder = write(tmp_path_factory.mktemp("given"), {"runs.zip": zipped(files)})
    sheet = csv(file=list(files), label=["a", "b"] * 3, site=["x"] * 4 + ["y"] * 2)
    labels = write(tmp_path_factory.mktemp("other"), {"labels.csv": sheet}) / "labels.csv"
    options = ReadOptions(fs=8000, labels=labels)
    given = Given.of(read_paths(folder, options), [folder], options)
    session.start().update(lambda _: given.files, "the test")
    session.project.tuning.change(bc.Settings(only=("site", "x")))
    assert len(repeats()[1].space.table.metadata) == 4
    private = export(with_paths=False)
    assert folder.name not in private and labels.parent.name not in private


def test_the_rig_with_removals_and_edits(session, repeats):
    names = [each.name for each in session.project.files.recordings]
    session.project.update(lambda files: files.without({*names} - {*names[::22]}), "the test")
    session.project.update(lambda files: files.editing({names[0]: {"label": None}}), "the test")
    session.project.tuning.change(replace(session.project.tuning.settings, n_clusters=5))
    text, again = repeats()
    assert len(again.space.table.metadata) == len(names[::22])
    assert "simulated" in text and again.space.table.windows["label"].isna().any()


@pytest.mark.parametrize("changes", [{}, {"n_clusters": 3}, {"n_features": 3}])
def test_an_opened_analysis(session, upload, tmp_path, repeats, changes):
    upload(two_classes())
    content = to_bytes(session.project.tuning.settled().analysis)
    write(tmp_path, {"pump.lens": content})
    sessions.upload(session, {"pump.lens": content})
    session.project.tuning.change(replace(session.project.tuning.settings, **changes))
    assert "pump.lens" in repeats()[0]


def test_a_missing_file_is_never_passed_over(upload, export, tmp_path):
    upload(two_classes())
    export()
    (tmp_path / "inner" / "1.wav").unlink()
    with pytest.raises(bc.BearingLensError, match=r"inner/1\.wav: It is not at"):
        runpy.run_path("analysis.py")
