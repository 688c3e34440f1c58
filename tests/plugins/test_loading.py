"""`--plugin`, and a plugin's way to worker processes and Dask."""

import json
import os
import subprocess
import sys
import threading

import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import Client

import bearing_core as bc
from bearing_core.cli import COMMANDS, main
from bearing_core.errors import PluginError
from bearing_core.plugins import registry
from harness import plugins
from harness.data import ROOT


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def file(tmp_path):
    return plugins.write(tmp_path, plugins.ALGORITHMS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_it(file, command):
    output = run(command, "--plugin", file, "--help").output
    assert "--plugin FILE.py" in output
    assert ("--reg-covar" in output) == (command in ("analyze", "sweep", "compare"))
    assert not registry.registered()


def test_analyze_sweep_and_compare(file, blobs_file, tmp_path):
    own = ["--plugin", file, "--algorithm", "mixture", "--reg-covar", 0.01, blobs_file, "--out"]
    assert run("analyze", *own, tmp_path / "a").exit_code == 0
    summary = json.loads((tmp_path / "a" / "summary.json").read_text())
    assert summary["plugins"] == [{"kind": "algorithm", "name": "mixture", "file": "mine.py"}]
    assert bc.Settings(**summary["settings"]).parameters == {"reg_covar": 0.01}
    assert run("sweep", "--y", "reg_covar", "--steps", 2, *own, tmp_path / "s").exit_code == 0
    assert set(pd.read_csv(tmp_path / "s" / "sweep.csv")["reg_covar"]) == {1e-6, 1}
    others = ["--algorithm", "fcm", "--algorithm", "hdbscan", "--runs", 3, "--jobs", 1]
    assert run(*own[:2], "compare", *others, *own[2:], tmp_path / "c").exit_code == 0
    runs = pd.read_csv(tmp_path / "c" / "runs.csv")
    assert set(runs["algorithm"]) == {"fcm", "hdbscan", "mixture"}
    assert run("analyze", *own[2:], tmp_path / "b").exit_code == 2


def test_an_edit_is_never_served_from_the_disk_cache(ramps_folder, tmp_path):
    def column(text):
        file, out = plugins.write(tmp_path, text), tmp_path / "features.csv"
        assert run("features", ramps_folder, f"--plugin={file}", "--out", out).exit_code == 0
        return pd.read_csv(out).filter(like="ramp").iloc[:, 0]

    assert column(plugins.FEATURE).min() < 0 < column(plugins.FEATURE.replace("** 3", "** 2")).min()


def test_an_edit_of_a_module_that_a_function_imports_counts_too(tmp_path):
    file = plugins.write(
        tmp_path, plugins.FEATURE.replace("    return", "    import late\n    return")
    )

    def digests(text):
        plugins.write(tmp_path, text, "late.py")
        bc.load_plugin(file)
        return registry.digests()

    assert digests("A = 1") == digests("A = 1") != digests("A = 2")


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("1 / 0", "mine.py, line 9: The plugin failed to load. ZeroDivisionError"),
        ("def (:", "mine.py, line 9: The plugin failed to load. SyntaxError"),
        ("raise SystemExit", "mine.py, line 9"),
        ("import broken_helper", "mine.py, line 9, in broken_helper.py, line 2"),
        ("bc.register_feature('f', 3)", "mine.py, line 9: The plugin failed to load. The feature"),
    ],
)
def test_a_file_that_fails_is_named_with_its_line_and_leaves_nothing(tmp_path, ending, words):
    plugins.write(tmp_path, "\nimport nowhere", "broken_helper.py")
    file = plugins.write(tmp_path, plugins.ALGORITHMS + ending)
    result = run("bearings", "--plugin", file)
    assert result.exit_code == 1 and words in result.output
    with pytest.raises(PluginError):
        bc.load_plugin(file)
    assert not registry.registered()


def test_a_file_that_is_missing_empty_or_a_namesake(file, tmp_path):
    assert "cannot be opened" in run("bearings", "--plugin", tmp_path / "none.py").output
    empty = plugins.write(tmp_path, "", "empty.py")
    assert "registers nothing" in run("bearings", "--plugin", empty).output
    twin = plugins.write(tmp_path, plugins.ALGORITHMS, "twin.py")
    assert "There is already" in run("bearings", "--plugin", file, "--plugin", twin).output


def measured_by(count=6):
    """The processes that gave the values of a feature which returns their id."""
    table = bc.extract_features(plugins.ramps(count=count), families=["plugin:process"])
    return set(table.values[:, 0])


def test_workers_get_the_plugin_as_it_was_loaded(eager_workers, tmp_path):
    plugins.write(tmp_path, "import os\ndef process(window, fs): return os.getpid()", "pid.py")
    text = "import bearing_core, pid\nbearing_core.register_feature('process', pid.process)"
    bc.load_plugin(file := plugins.write(tmp_path, text))
    file.unlink()
    (tmp_path / "pid.py").unlink()
    with bc.in_parallel(2):
        assert measured_by() - {os.getpid()}
        lock = threading.Lock()
        bc.register_feature("process", lambda window, fs: lock and os.getpid())
        assert measured_by() == {os.getpid()}


NOTEBOOK = """
import os
import bearing_core as bc
from sklearn.cluster import KMeans
from bearing_core.jobs import pool
from harness import plugins

class Mine(KMeans):
    def fit(self, X, sample_weight=None):
        self.process_ = os.getpid()
        return super().fit(X, sample_weight=sample_weight)

bc.register_algorithm("mine", Mine(), clusters="n_clusters")
bc.register_feature("process", lambda window, fs: os.getpid())

def fitted():
    recordings = plugins.ramps(count=2)
    analysis = bc.analyze(recordings, bc.Settings(algorithm="mine", n_clusters=2))
    return analysis.model._fitted.estimator.process_, analysis.space.table.values[0, -1]

there = pool.Workers(1).run(fitted).result()
assert there[0] == there[1] != os.getpid()
"""


def test_classes_and_lambdas_of_a_prompt_reach_a_worker():
    subprocess.run([sys.executable, "-c", NOTEBOOK], cwd=ROOT, check=True)


def test_a_dask_cluster_gets_it_and_its_errors_come_back():
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with Client(host="127.0.0.1", **options) as client, bc.in_parallel(client=client):
        bc.register_feature("process", lambda window, fs: os.getpid())
        assert measured_by(2) == set(client.run(os.getpid).values())
        bc.register_feature("process", lambda window, fs: 1 / 0)
        with pytest.raises(PluginError, match=r"test_loading\.py, line \d+: .*ZeroDivision"):
            measured_by(2)
        lock = threading.Lock()
        bc.register_feature("process", lambda window, fs: lock and 1)
        with pytest.raises(PluginError, match="cannot be sent to the workers"):
            measured_by(2)
