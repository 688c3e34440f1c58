from dataclasses import replace

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from bearing_core.analysis import Settings
from bearing_core.analysis.names import WindowNames
from bearing_core.analysis.saved import to_bytes
from bearing_core.bearings import SIMULATED_BEARING, Geometry
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.diagnosis.faults import search as fault_search
from bearing_core.features import FeatureTable
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.recordings import ReadyTable
from bearing_core.session import cluster_names as names
from harness import sessions
from harness.data import ROOT
from harness.sessions import use
from pages.views.diagnose import renaming

FAULT, CLUSTERS, NEW = "What is wrong", "Clusters", "New recordings"
RUN = [
    replace(
        simulate_recording(["outer"] * (n >= 8), rpm=2400, seconds=0.4, seed=n),
        name=f"day {n}",
        label=None,
    )
    for n in range(12)
]
TWO = Settings(n_clusters=2)


@pytest.fixture(autouse=True)
def no_links(monkeypatch):
    """The page runs here without the app, so it has no other page to link to."""
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)


def visit(view, **address):
    page = AppTest.from_file(ROOT / "pages" / "diagnose.py", default_timeout=300)
    page.query_params.update(view=view, **address)
    assert not page.run().exception
    return page


def words_on(page):
    elements = (*page.subheader, *page.markdown, *page.caption, *page.info, *page.warning)
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize(
    "settings",
    [
        TWO,
        Settings(purpose="faults", n_clusters=2),
        Settings(algorithm="kmeans", n_clusters=2, features=["time_rms:bearing 1"]),
        Settings(algorithm="dbscan", parameters={"radius": 1e-6, "min_samples": 5}),
    ],
)
def test_every_view_works_whatever_the_clustering(session, settings):
    use(session, RUN, settings)
    assert "4 of 12 recordings need attention" in words_on(visit(FAULT))
    assert "Band used" in words_on(visit(FAULT, open="day 9"))
    assert ("Band used" in words_on(visit(CLUSTERS))) == (settings.algorithm != "dbscan")
    assert "Nothing is fitted again" in words_on(visit(NEW))


def test_a_ready_table_says_what_is_missing(session):
    values = np.random.default_rng(0).random((30, 2))
    table = FeatureTable.from_ready([ReadyTable("own.csv", ("a", "b"), values, (None,) * 30)])
    use(session, table, TWO)
    for view in (FAULT, CLUSTERS):
        assert "needs signals" in visit(view).info[0].value
    assert "made from recordings" in visit(NEW).info[0].value


def test_one_recording_is_enough_to_name_a_fault(session):
    use(session, [simulate_recording(["inner"])])
    assert "Inner race" in words_on(visit(FAULT))


def test_a_geometry_is_checked_and_given_to_the_chosen_recordings(session):
    use(session, [replace(each, orders=None) for each in RUN], TWO)
    page = visit(FAULT, open="day 9")
    assert "Bearing damage" in words_on(page)
    page.multiselect[0].set_value(["day 9"])
    page.segmented_control[0].set_value("Geometry").run()
    for box, value in zip(page.number_input, (13, 75.0, 52.0), strict=False):
        box.set_value(value)
    assert "do not fit" in page.run().error[0].value
    page.number_input[1].set_value(7.5).run()
    assert not page.button[0].click().run().exception
    given = {each.name: each.orders for each in session.project.files.recordings if each.orders}
    assert given == {"day 9": SIMULATED_BEARING.orders}
    assert "not known for 11" in words_on(page)


def press(page, words):
    assert not next(each for each in page.button if words in each.label).click().run().exception


def test_a_speed_stays_with_the_recordings_that_it_was_given_for(session):
    use(session, RUN[:3], TWO)
    page = visit(FAULT)
    page.multiselect[0].set_value(["day 1"])
    page.number_input[0].set_value(2300)
    page.text_input[0].set_value("belt = 0.42x, mesh = 1200 Hz")
    press(page, "Use these")
    page = visit(FAULT)
    page.selectbox[0].set_value("6309")
    press(page, "Use these")
    recordings = session.project.files.recordings
    assert [each.rpm for each in recordings] == [2400, 2300, 2400]
    assert [len(each.other_frequencies) for each in recordings] == [0, 2, 0]
    assert {each.orders.estimated_for for each in recordings} == {"6309"}
    assert "6309, estimated" in words_on(page)
    press(visit(FAULT), "Take back the speed")
    assert {each.rpm for each in session.project.files.recordings} == {2400}


def test_a_second_geometry_replaces_a_kept_one_only_on_request(session):
    use(session, RUN[:2], TWO)
    own = OwnBearings(session.store.folder)
    own.add({"pump": (first := Geometry(9, 7.94, 39.04).orders)})
    page = visit(FAULT)
    page.segmented_control[0].set_value("Geometry").run()
    for box, value in zip(page.number_input, (13, 7.5, 52.0), strict=False):
        box.set_value(value)
    page.text_input[0].set_value("pump")
    press(page, "Use these")
    assert "already has pump" in page.error[0].value and own.all() == {"pump": first}
    page.checkbox[0].check()
    press(page, "Use these")
    assert own.all() == {"pump": SIMULATED_BEARING.orders}


def test_names_are_saved_and_come_back_with_no_recordings(session):
    use(session, RUN, TWO)
    analysis = session.project.tuning.settled().analysis
    assert renaming.propose(session.project.tuning, analysis)
    names.rename(session.project.tuning, analysis, int(analysis.labels[0]), "as new")
    before = names.cluster_names(session.project.tuning, analysis)
    assert set(before) == {("as new", "user"), ("Outer race", "signal")}
    content = to_bytes(names.named(session.project.tuning, analysis))
    session.project.tuning.window_names = WindowNames()
    sessions.upload(session, {"run.lens": content})
    assert (
        names.cluster_names(session.project.tuning, session.project.tuning.settled().analysis)
        == before
    )
    assert "Outer race" in words_on(page := visit(CLUSTERS))
    assert "Found: 0 of 12" in words_on(page)


def test_naming_gives_way_to_a_drag(session, monkeypatch):
    use(session, [replace(each, rpm=2401.0) for each in RUN], TWO)
    tuning, searched, search = session.project.tuning, [], fault_search.verdict_on

    def dragged_meanwhile(recording):
        searched.append(recording)
        tuning.tune({"m": 1.5})
        return search(recording)

    monkeypatch.setattr(fault_search, "verdict_on", dragged_meanwhile)
    assert not renaming.propose(tuning, tuning.settled().analysis)
    assert names.cluster_names(tuning, tuning.draft().analysis) == [None, None]
    assert len(searched) == 1
