import os
import subprocess
import sys
import time
import tracemalloc
from unittest.mock import Mock

import click
import numpy as np
import pandas as pd
import pytest
import soundfile
from click.testing import CliRunner

import bearing_core as bc
from bearing_core.cli import bulk, main
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.features import extract, streaming
from bearing_core.jobs import workers
from bearing_core.jobs.cache import MemoryCache
from bearing_core.recordings.loading import file_scan, on_disk
from harness.data import ROOT
from harness.driving import free_port
from tests.projects.files import wav, write

METADATA = ("--rpm", 1200, "--bearing", 6205)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BEARING_LENS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "results"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Sixteen simulated recordings, of which the last four have a fault."""
    folder = tmp_path_factory.mktemp("recordings")
    for number in range(16):
        recording = simulate_recording(["outer"] * (number >= 12), rpm=1200, seed=number)
        samples = recording.samples[0].astype(np.float32)
        soundfile.write(folder / f"{number:02}.wav", samples, int(recording.fs), "FLOAT")
    return folder


def run(*arguments, succeeds=True):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def watch(monkeypatch, module, name):
    monkeypatch.setattr(module, name, spy := Mock(wraps=getattr(module, name)))
    return spy


def tones(folder, count, n_samples=20_000):
    return write(folder, {f"{n:03}.wav": wav(300, n, n_samples) for n in range(count)})


def everything(folder, out, *options):
    """The bytes of what all four commands write."""
    model = out / "analyze" / "analysis.lens"
    run("features", folder, *METADATA, *options, "--out", out / "features.csv")
    run("analyze", folder, *METADATA, *options, "--clusters", 2, "--out", out / "analyze")
    run("diagnose", folder, *METADATA, *options, "--model", model, "--out", out / "diagnose")
    run("trend", folder, *METADATA, *options, "--out", out / "trend")
    files = [*out.rglob("*.csv"), *out.rglob("*.json")]
    assert len(files) == 8
    return {file.relative_to(out): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def alone(folder, tmp_path_factory):
    return everything(folder, tmp_path_factory.mktemp("alone"), "--jobs", 1, "--no-cache")


@pytest.mark.parametrize(("name", "read"), [("a.csv", pd.read_csv), ("a.parquet", pd.read_parquet)])
def test_the_table_is_that_of_the_python_api(tmp_path, monkeypatch, name, read):
    monkeypatch.setattr(streaming, "PIECE_BYTES", 1)
    files = {"0.wav": wav(), "1.wav": wav(seed=1), "2.wav": wav(900), "short.wav": wav(300, 3, 99)}
    folder = write(tmp_path / "in", {**files, "labels.csv": b"file,label\n2.wav,worn\n"})
    output = run("features", folder, "--out", tmp_path / name)
    with pytest.warns(UserWarning, match="labels file"):
        expected = bc.extract_features(bc.read(folder)).to_frame().reset_index()
    found = read(tmp_path / name)
    assert list(found) == list(expected) and found.shape == (18, 3 + 817)
    assert np.array_equal(found.iloc[:, 3:].astype("float32"), expected.iloc[:, 3:])
    assert found["label"].fillna("").tolist() == [""] * 12 + ["worn"] * 6
    assert output.count("Excluded short.wav") == 1


def test_a_name_is_no_formula_and_the_table_can_be_analysed(tmp_path):
    folder = write(tmp_path / "in", {"=1+1.wav": wav(), "b.wav": wav(900, 1)})
    run("features", folder, "--out", tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv")["file"][0] == "'=1+1.wav"
    run("analyze", tmp_path / "a.csv", "--clusters", 2, "--out", tmp_path / "out")
    assert pd.read_csv(tmp_path / "out" / "windows.csv")["cluster"].value_counts().tolist() == [
        6,
        6,
    ]


def test_features_for_other_machines(folder, tmp_path):
    run("features", folder, *METADATA, "--purpose", "faults", "--out", tmp_path / "a.parquet")
    metadata = {"rpm": 1200, "orders": bc.recordings.orders_of_bearing("6205")}
    table = bc.analyze(bc.read(folder, **metadata), bc.Settings(purpose="faults")).space.table
    assert np.array_equal(pd.read_parquet(tmp_path / "a.parquet").iloc[:, 3:], table.values)


def test_a_repeated_run_is_the_same_and_measures_nothing(folder, alone, tmp_path, monkeypatch):
    assert everything(folder, tmp_path / "first") == alone
    spies = [watch(monkeypatch, extract, "measure"), watch(monkeypatch, file_scan, "parts_of")]
    assert everything(folder, tmp_path / "second") == alone
    assert [spy.call_count for spy in spies] == [0, 0]


def test_the_cache_goes_by_content(tmp_path, monkeypatch):
    folder, out = tones(tmp_path / "in", 3), tmp_path / "a.csv"
    run("features", folder, "--out", out)
    (folder / "000.wav").rename(folder / "renamed.wav")
    (folder / "001.wav").write_bytes(wav(700, 1, 20_000))
    measure = watch(monkeypatch, extract, "measure")
    run("features", folder, "--out", out)
    assert [call.args[0].name for call in measure.call_args_list] == ["001.wav"]
    run("features", folder, "--no-cache", "--out", tmp_path / "fresh.csv")
    assert out.read_bytes() == (tmp_path / "fresh.csv").read_bytes()


def test_two_workers_give_the_same_bytes(folder, alone, tmp_path, eager_workers, monkeypatch):
    by_workers = watch(monkeypatch, workers, "_by_workers")
    assert everything(folder, tmp_path / "out", "--jobs", 2, "--no-cache") == alone
    assert by_workers.call_count >= 8


def test_a_dask_cluster_gives_the_same_bytes(folder, alone, tmp_path, monkeypatch):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=3, memory_limit=0, **local) as cluster:
        measure = watch(monkeypatch, extract, "measure")
        options = "--scheduler", cluster.scheduler_address, "--no-cache"
        assert everything(folder, tmp_path / "out", *options) == alone
        assert not measure.called
        monkeypatch.setattr(bulk, "code_digest", lambda: os.getpid())
        refused = run("trend", folder, *options, "--out", tmp_path / "other", succeeds=False)
        assert "Not every worker has this version" in refused


def test_a_scheduler_that_is_not_there_is_explained(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "CONNECT_SECONDS", 0.2)
    address = f"tcp://127.0.0.1:{free_port()}"
    arguments = "trend", folder, "--scheduler", address, "--out", tmp_path / "out"
    assert f"No Dask scheduler answers at {address}" in run(*arguments, succeeds=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in run(*arguments, succeeds=False)


def test_a_killed_run_spoils_nothing_and_the_next_goes_on(tmp_path, cache, monkeypatch):
    count, out = 120, tmp_path / "out" / "a.parquet"
    folder = tones(tmp_path / "in", count)
    run("features", tones(tmp_path / "before", 1), "--no-cache", "--out", out)
    earlier = out.read_bytes()
    arguments = ["features", folder, "--jobs", "1", "--out", out]
    with subprocess.Popen([sys.executable, "-m", "bearing_core", *arguments], cwd=ROOT) as process:
        while len(list(cache.glob("[!.]*"))) < count + 20 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert [file.read_bytes() for file in out.parent.iterdir()] == [earlier]
    done = len(list(cache.glob("[!.]*"))) - count
    measure = watch(monkeypatch, extract, "measure")
    run(*arguments)
    assert done >= 20 and measure.call_count == count - done
    expected = bc.extract_features(bc.read(folder)).values
    assert np.array_equal(pd.read_parquet(out).iloc[:, 3:], expected)


def test_memory_does_not_grow_with_the_samples_or_the_table(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_BYTES", 500_000)
    monkeypatch.setattr(on_disk, "_recent", MemoryCache(1))

    def peak(count):
        folder = tones(tmp_path / str(count), count, 100_000)
        tracemalloc.start()
        run("features", folder, "--jobs", 1, "--out", tmp_path / "a.parquet")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    table_bytes = 24 * 50 * 817 * 4
    assert -peak(8) + peak(32) < table_bytes / 2


def test_an_unknown_format_is_refused_before_any_work(folder, tmp_path, cache):
    assert ".csv or .parquet" in run("features", folder, "--out", tmp_path / "a", succeeds=False)
    assert not cache.exists()


@pytest.mark.parametrize("name", ["features", "analyze", "diagnose", "trend"])
def test_help_explains_every_option_and_gives_an_example(name):
    command = main.get_command(None, name)
    options = [each for each in command.params if isinstance(each, click.Option)]
    assert [option.name for option in options if not option.help] == []
    assert f"  bearing-lens {name} " in run(name, "--help")
