from dataclasses import replace

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from bearing_core.analysis import Settings
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.clustering import ALGORITHMS
from bearing_core.jobs.cache import MemoryCache
from bearing_core.stability import efdse
from harness.data import ROOT
from harness.sessions import use
from tests.stability.tables import table_of, three_blobs

PLAIN = Settings(selection="all", scaling="linear")
# The cases share what the sweeps remember, as visitors would.
RESULTS = MemoryCache(1000)


def twice(*arguments, **options):
    return efdse(*arguments, **options | {"n_repeats": 2})


@pytest.fixture
def visit(session, one_process, monkeypatch):
    monkeypatch.setattr("pages.views.stability.sweeps.RESULTS", RESULTS)
    # Fewer repeats and steps: the numbers are tested with the sweeps.
    monkeypatch.setattr("bearing_core.analysis.fitted.efdse", twice)
    monkeypatch.setattr("bearing_core.analysis.sweeps.stability.STEPS", 3)
    monkeypatch.setattr("bearing_core.analysis.sweeps.stability.COUNTS_ALWAYS_TRIED", 4)

    def visit(table, **changes):
        use(session, table, replace(PLAIN, **changes))
        page = AppTest.from_file(ROOT / "pages" / "stability.py", default_timeout=300).run()
        assert not page.exception
        assert page.subheader[-1].value == "Can the score be trusted?"
        assert " nan" not in words_on(page)
        return page

    return visit


def words_on(page):
    return " ".join(each.value for each in (*page.markdown, *page.caption, *page.warning))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_gets_a_verdict_for_each_cluster(visit, session, algorithm):
    page = visit(three_blobs(18, names=None), algorithm=algorithm, n_clusters=3)
    table, result = page.table[0].value, session.project.tuning.settled().analysis.stability()
    assert [cell[:4] for cell in table["Outline"]] == [f"{s:.2f}" for s in result.anchored]
    assert len(page.get("plotly_chart")) == (8 if algorithm in ("kmeans", "clara") else 9)
    assert not page.segmented_control  # its rows are independent


def test_with_no_cluster_the_sweeps_still_show_a_way_out(visit):
    page = visit(three_blobs(18, names=None), algorithm="dbscan", parameters={"radius": 1e-9})
    assert "Every row is noise" in page.warning[0].value
    assert not page.table and "stable at" in words_on(page)


def test_one_cluster_is_not_praised(visit):
    page = visit(three_blobs(18, names=None), n_clusters=1)
    assert "its stability says nothing" in words_on(page)


@pytest.mark.parametrize("X", [np.eye(3), np.arange(6.0)[:, None]], ids=["3 rows", "1 feature"])
def test_the_smallest_tables_have_a_page(visit, X):
    assert "Which algorithm" in visit(table_of(X)).subheader[-2].value


def test_one_recording_a_cluster_is_too_few_unless_windows_are_asked_for(visit):
    page = visit(three_blobs(12, names=("![x](y)", "b", "c"), n_files=3), algorithm="clara")
    assert "![x](y)" not in page.table[0].value.to_string()
    assert page.table[0].value["Verdict"].str.contains("Unconfirmed.*too few").all()
    page.segmented_control[0].set_value("Windows").run()
    assert not page.exception
    assert page.table[0].value["Verdict"].str.contains("Stable").all()


def test_a_ranked_result_opens_exactly(visit, session, monkeypatch):
    page, went = visit(three_blobs(18, names=None), n_clusters=3), []
    ranking = Sweeps(session.project.tuning.settled().analysis, memory=RESULTS).ranking()
    monkeypatch.setattr(st, "switch_page", lambda page: went.append(page) or st.stop())
    page.button(key="open-DBSCAN").click().run()
    assert went == ["pages/tune.py"]
    opened = session.project.tuning.settled().analysis.stability()
    assert opened.mean == ranking.to_frame().loc["DBSCAN", "anchored"]
