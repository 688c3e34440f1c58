"""The published studies, by the manual's own commands, which test_docs leaves to this file."""

import pandas as pd
import pytest

from harness.data import DRIVE_END, FAN_END, ROOT
from tests.comparison.test_command import names_in, summary_of
from tests.test_docs import commands


def rerun(study, out, records=(), *options):
    """The manual's command for this study, on these records in place of its folder."""
    [command] = [each for each in commands(ROOT / "docs" / "studies.md") if study in each]
    assert command[0] == "compare" and ("cwru/" in command) == bool(records)
    words = [word for word in command[1:] if word != "cwru/"]
    return summary_of(out, *records, *[out if w == "results" else w for w in words], *options)


def medians(cases):
    return {each["algorithm"]: each[cases["score"]]["median"] for each in cases["algorithms"]}


def test_the_cwru_study_agrees_with_an_independent_prototype(data, tmp_path):
    summary = rerun("cwru", tmp_path, FAN_END, "--runs", 6)
    published = summary["variants"]["as published"]
    assert "270 windows" in published["quotation"]
    rand = medians(published["cases"][0])
    assert (rand["fcm"], rand["fn-dbscan"]) == pytest.approx((0.91, 0.78), abs=0.01)
    assert min(medians(summary["variants"]["our defaults"]["cases"][0]).values()) > 0.95
    assert pd.read_csv(tmp_path / "cluster_counts.csv")["n_clusters"].nunique() > 5
    ranked, *_ = summary["findings"]
    assert "FCMFP 6" in ranked["ours"] and "no test and no p" in published["quotation"]
    untested = next(each for each in summary["findings"] if "against FCM" in each["question"])
    assert (untested["ours"], untested["verdict"]) == ("too few runs to test", "")
    figures, tables = names_in(tmp_path / "figures"), names_in(tmp_path / "tables")
    assert {"states_rand.pdf", "detection_clusters.pdf", "cluster_counts.pdf"} <= figures
    assert {"findings.tex", "states_scores.tex", "detection_pairs_retuned.tex"} <= tables


def test_the_simulated_study_needs_no_path_and_tries_both_focal_points(tmp_path):
    summary = rerun("two-bearing", tmp_path, (), "--runs", 2, "--figures", "svg")
    assert "315 simulated recordings" in summary["variants"]["as published"]["quotation"]
    assert sum(each["question"].startswith("Focal point") for each in summary["findings"]) == 2
    assert len([*tmp_path.glob("figures/focal_point_*.svg")]) == 2
    assert all("Simulated data" in each.read_text() for each in tmp_path.glob("tables/*.tex"))


def test_the_efdse_study_ranks_three_algorithms_at_two_clusters(data, tmp_path):
    ranked = rerun("efdse", tmp_path, DRIVE_END, "--runs", 2, "--figures", "svg")["stability"]
    assert {name: row["clusters"] for name, row in ranked.items()} == {
        "k-means": 2,
        "CLARA": 2,
        "DBSCAN": 2,
    }
    assert all(0.5 < row["anchored"] < row["shape"] for row in ranked.values())
