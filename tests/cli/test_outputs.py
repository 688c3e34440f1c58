import csv
import io
import shutil
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import bearing_core as bc
from bearing_core.cli import COMMANDS, inputs, main
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.recordings import ReadOptions, read_paths
from bearing_core.result_files import RESULTS, is_result

METADATA = ("--fs", 50_000, "--rpm", 3000, "--bearing", 6205, "--jobs", 1)
QUICKLY = {
    "analyze": ("--clusters", 2, "--selection", "efdse-pair"),
    "compare": ("--clusters", 2, "--selection", "efdse-pair", "--algorithm", "fcm", "--runs", 2),
    "diagnose": (),
    "trend": (),
}
LABELS = b"file,label\n00.npy,healthy\n"


def run(*arguments, succeeds=True):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for number in range(12):
        made = simulate_recording(["outer"] * (number > 8), rpm=3000, seconds=0.3, seed=number)
        np.save(folder / f"{number:02}.npy", made.samples[0])
    return folder


@pytest.fixture(scope="module")
def results(recordings, tmp_path_factory):
    """A folder for each command, with one run in it."""
    root = tmp_path_factory.mktemp("results")
    for command, options in QUICKLY.items():
        model = ("--model", root / "analyze" / "analysis.lens") * (command == "diagnose")
        run(command, recordings, *METADATA, *options, *model, "--out", root / command)
    return root


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(inputs.Inputs, "read", Mock(side_effect=AssertionError("It began.")))


@pytest.mark.parametrize("way", ["itself", "folder", "link", "link in folder", "labels"])
def test_features_never_replaces_an_input(way, tmp_path, no_work):
    (tmp_path / "d").mkdir(), (tmp_path / "links").mkdir()
    (own := tmp_path / "d" / "a.csv").write_bytes(b"x\n1\n2\n")
    (tmp_path / "links" / "b.csv").symlink_to(own)
    given = {
        "itself": [tmp_path / "d" / ".." / "d" / "a.csv"],
        "folder": [tmp_path],
        "link": [tmp_path / "links" / "b.csv"],
        "link in folder": [tmp_path / "links"],
        "labels": [tmp_path / "other", "--labels", own],
    }
    assert "It is an input" in run("features", *given[way], "--out", own, succeeds=False)
    assert own.read_bytes() == b"x\n1\n2\n"


@pytest.mark.parametrize("name", ["mine.csv", "features.csv", "windows.csv", "mine.parquet"])
@pytest.mark.parametrize("columns", ["x", "file start_s label", "file start_s label cluster"])
def test_features_never_replaces_a_table_of_the_user(name, columns, tmp_path, no_work):
    table = pd.DataFrame(1, index=[0], columns=columns.split())
    (table.to_csv if name.endswith("csv") else table.to_parquet)(tmp_path / name, index=False)
    before = contents(tmp_path)
    refusal = run("features", "elsewhere", "--out", tmp_path / name, succeeds=False)
    assert f"{name}: It is not from an earlier run" in refusal and contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "how"), [("all.csv", "--purpose=states"), ("all.parquet", "--recipe=faults")]
)
def test_features_replaces_its_own_table_among_the_recordings(recordings, tmp_path, name, how):
    shutil.copy(recordings / "00.npy", tmp_path)
    (tmp_path / f".0123abcd.{name}").write_bytes(b"from a killed run")
    for _ in range(2):
        assert "1 recording are in" in run(
            "features", tmp_path, *METADATA, how, "--out", tmp_path / name
        )
    assert {*contents(tmp_path)} == {"00.npy", name}


@pytest.mark.parametrize("command", QUICKLY)
def test_no_command_replaces_an_input_or_a_file_of_the_user(command, results, tmp_path, no_work):
    for name in contents(results / command):
        (folder := tmp_path / f"with {name}").mkdir()
        model = ("--model", "any.lens") * (command == "diagnose")
        (folder / name).write_bytes(LABELS)
        refusal = run(command, folder, *model, "--out", folder, succeeds=False)
        assert f"{name}: It is not from an earlier run" in refusal
        assert contents(folder) == {name: LABELS}
        shutil.copy(results / command / name, folder)
        for given in ([folder / name], [folder, "--labels", folder / name]):
            assert "It is an input" in run(command, *given, *model, "--out", folder, succeeds=False)


def test_a_place_that_cannot_be_written_is_refused_before_any_work(tmp_path, no_work):
    (tmp_path / "file").touch()
    assert "is no folder" in run("trend", "d", "--out", tmp_path / "file" / "r", succeeds=False)


def test_every_result_is_known_again_until_the_user_adds_labels(results, tmp_path):
    for command in QUICKLY:
        written = list((results / command).iterdir())
        assert written
        assert all(is_result(path, path.name) for path in written)
        assert {path.name for path in written} <= RESULTS[command].keys()
    table = pd.read_csv(results / "diagnose" / "recordings.csv")
    table.assign(label="mine").to_csv(tmp_path / "recordings.csv", index=False)
    assert not is_result(tmp_path / "recordings.csv", "recordings.csv")


def test_results_among_the_recordings_are_passed_over_in_silence(recordings, results, tmp_path):
    shutil.copy(recordings / "00.npy", shutil.copytree(results, tmp_path / "all"))
    loaded = read_paths(tmp_path / "all", ReadOptions(fs=50_000))
    assert (len(loaded.recordings), loaded.tables, loaded.skipped) == (1, [], [])


def test_a_run_leaves_only_its_own_files_and_the_users(recordings, results, tmp_path):
    out = shutil.copytree(results / "diagnose", tmp_path / "out")
    own = {"notes.txt": b"mine", ".hidden": b"mine", "analysis.lens": b"of another command"}
    killed = {".0123abcd.evidence.csv": b"half", ".0123abcd..4567abcd.memberships.csv": b"half"}
    for name, content in (own | killed).items():
        (out / name).write_bytes(content)
    run("diagnose", recordings / "00.npy", *METADATA, "--out", out)
    assert {*contents(out)} == {*own, "recordings.csv", "evidence.csv"}
    (out / "memberships.csv").write_bytes(LABELS)
    run("diagnose", recordings / "00.npy", *METADATA, "--out", out)
    assert contents(out).items() >= (own | {"memberships.csv": LABELS}).items()


def test_commands_that_share_a_folder_keep_each_others_summary(recordings, results, tmp_path):
    out = shutil.copytree(results / "analyze", tmp_path / "out")
    analysed = contents(out)
    run("compare", recordings, *METADATA, *QUICKLY["compare"], "--out", out)
    compared = contents(out)
    assert compared["summary_analyze.json"] == analysed.pop("summary.json")
    assert analysed.items() <= compared.items()
    run("analyze", recordings, *METADATA, *QUICKLY["analyze"], "--out", out)
    assert contents(out)["summary_compare.json"] == compared["summary.json"]
    assert not (out / "summary_analyze.json").exists()


@pytest.mark.parametrize("failing", range(5))
def test_a_failure_at_any_step_leaves_the_earlier_run(
    recordings, results, tmp_path, monkeypatch, failing
):
    out = shutil.copytree(results / "diagnose", tmp_path / "out")
    earlier, rename, seen = contents(out), Path.replace, []

    def in_use(source, target):
        if source.parent == out and not (source.name[0] == target.name[0] == "."):
            seen.append({name: each for name, each in contents(out).items() if name[0] != "."})
            if len(seen) == failing + 1:
                raise PermissionError(13, "It is in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", in_use)
    refusal = run("diagnose", recordings / "00.npy", *METADATA, "--out", out, succeeds=False)
    assert ".csv: It cannot be written (It is in use)" in refusal
    assert contents(out) == earlier
    # What a kill at each step would have left.
    assert all(len({each == earlier[name] for name, each in left.items()}) < 2 for left in seen)


def test_an_interrupt_between_files_keeps_all_the_earlier_ones(
    recordings, results, tmp_path, monkeypatch
):
    out = shutil.copytree(results / "analyze", tmp_path / "out")
    monkeypatch.setattr(bc.Analysis, "save", save := Mock(side_effect=KeyboardInterrupt))
    run(
        "analyze",
        recordings,
        *METADATA,
        *QUICKLY["analyze"],
        "--m",
        3,
        "--out",
        out,
        succeeds=False,
    )
    assert save.called
    assert contents(out) == contents(results / "analyze")


def test_downloads_have_a_byte_order_mark_and_files_for_programs_have_none(results):
    download = csv_bytes(pd.DataFrame({"m/s²": ["0.007″"]}))
    assert download == "m/s²\r\n0.007″\r\n".encode("utf-8-sig")
    for path in results.rglob("*.csv"):
        with path.open(encoding="utf-8") as stream:
            assert next(csv.reader(stream))[0].isascii(), path.name


def test_every_command_prints_in_a_windows_code_page(recordings, tmp_path, monkeypatch):
    shutil.copy(recordings / "00.npy", tmp_path / "0.007″ ρ 正.npy")
    calls = [[name, "--help"] for name in COMMANDS] + [["inspect", str(tmp_path), "--fs", "1000"]]
    printed = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed, "cp1252"))
    for arguments in calls:
        main(arguments, standalone_mode=False)
    assert '0.007" rho \\u6b63.npy' in printed.getvalue().decode("cp1252")
