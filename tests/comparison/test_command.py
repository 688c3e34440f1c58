import json

import pandas as pd
import pytest
from click.testing import CliRunner

from bearing_core.cli import main
from tests.comparison.made_up import three_states

pytestmark = pytest.mark.usefixtures("one_process")


def run(out, *arguments):
    return CliRunner().invoke(main, ["compare", "--out", str(out), *map(str, arguments)])


def summary_of(out, *arguments):
    result = run(out, "--jobs", 1, *arguments)
    assert result.exit_code == 0, result.output
    return json.loads((out / "summary.json").read_text(encoding="utf-8"))


def names_in(folder):
    return {each.name for each in folder.iterdir()}


@pytest.fixture
def tables(tmp_path):
    for name, rows in three_states().to_frame().reset_index().groupby("file"):
        rows[["x0", "x1", "label"]].to_csv(tmp_path / name, index=False)
    return *tmp_path.glob("*.csv"), "--columns", "features"


def test_it_writes_thirty_runs_of_both_cases(tables, tmp_path):
    chosen = "--algorithm", "fcm", "--algorithm", "fn-dbscan", "--m", 1.5, "--nu", 3
    summary = summary_of(tmp_path / "out", *tables, *chosen, "--hold-out", "file")
    runs = pd.read_csv(tmp_path / "out" / "runs.csv")
    assert list(runs) == ["algorithm", "case", "seed", "rand", "ari"]
    assert runs.groupby(["algorithm", "case"])["seed"].nunique().tolist() == [30] * 4
    settings = {each["title"]: each["settings"] for each in summary["cases"][0]["algorithms"]}
    assert (settings["FCM"]["m"], settings["FN-DBSCAN"]["nu"]) == (1.5, 3)
    assert summary["held_out"]["file"]["balanced_accuracy"]["FCM"]["held_out"] == 1


def test_it_leads_with_the_finding_and_reads_each_score(tables, tmp_path):
    printed = run(tmp_path / "out", *tables, "--algorithm", "kmeans", "--runs", 2).stdout
    assert printed.startswith("Over 2 ") and "matches the classes" in printed


def test_figures_are_written_on_request_and_replace_only_their_own(tables, tmp_path):
    out, quick = tmp_path / "out", ("--algorithm", "kmeans", "--no-labels", "--runs", 2)
    summary_of(out, *tables, *quick, "--figures", "svg", "--greyscale")
    assert names_in(out / "figures") == {
        "states_silhouette.svg",
        "states_clusters.svg",
        "ranking.svg",
    }
    assert names_in(out / "tables") == {"states_scores.tex", "ranking.tex"}
    (out / "figures" / "ranking.svg").rename(out / "figures" / "kept.svg")
    (mine := out / "tables" / "ranking.tex").write_text("mine")
    refused = run(out, *tables, *quick, "--jobs", 1, "--no-names")
    assert refused.exit_code and "ranking.tex: It is not from an earlier run" in refused.output
    assert names_in(out / "figures") == {"states_silhouette.svg", "states_clusters.svg", "kept.svg"}
    summary_of(out, *tables, *quick)
    assert names_in(out / "figures") | names_in(out / "tables") == {"kept.svg", mine.name}


def test_without_labels_it_reports_silhouette_and_stability(tables, tmp_path):
    summary = summary_of(tmp_path / "out", *tables, "--no-labels", "--algorithm", "kmeans")
    assert pd.read_csv(tmp_path / "out" / "runs.csv")["silhouette"].median() > 0.7
    assert summary["stability"]["k-means"]["jaccard"] == 1


def test_the_number_of_clusters_asked_for_reaches_every_algorithm(tables, tmp_path):
    chosen = "--algorithm", "fcm", "--algorithm", "clara", "--clusters", 5, "--runs", 2
    cases = summary_of(tmp_path / "out", *tables, *chosen)["cases"]
    counts = [[each["n_clusters"]["median"] for each in case["algorithms"]] for case in cases]
    assert counts == [[5, 5], [2, 2]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "Give a PATH"),
        (("--study", "cwru"), "97, 278–285 and 294–297"),
        (("--study", "two-bearing", "--zeta", 1), "its own settings"),
        (("--study", "two-bearing", "mine"), "Leave out the PATH"),
    ],
)
def test_bad_requests_get_a_plain_message(tmp_path, arguments, words):
    result = run(tmp_path / "out", *arguments)
    assert result.exit_code and words in result.output
    assert not (tmp_path / "out").exists()
