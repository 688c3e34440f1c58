from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from bearing_core.analysis import Settings
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.errors import DataError
from bearing_core.features import FeatureTable
from bearing_core.progress import silent
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import ReadyTable
from bearing_core.trend import history
from bearing_core.workflows import plant
from bearing_core.workflows.life_states import life_states
from harness.data import ROOT
from harness.sessions import use


def machine(name, count, faulty_from, seed=0):
    return [
        replace(
            simulate_recording(
                ["outer"] * (n >= faulty_from), severity=0.2, rpm=2400, seconds=0.4, seed=seed + n
            ).only(["bearing 1"]),
            name=f"{name}/day {n}",
            label=None,
            recorded_at=datetime(2024, 1, 1) + timedelta(n),
        )
        for n in range(count)
    ]


PUMP, FAN = machine("pump", 12, 8), machine("*fan*", 7, 99, seed=50)


def visit(**query):
    page = AppTest.from_file(ROOT / "pages" / "trend.py", default_timeout=300)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def words_on(page):
    elements = (*page.subheader, *page.markdown, *page.caption, *page.info)
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


@pytest.fixture(autouse=True)
def lone_page(monkeypatch):
    """A page that runs without the app has no other to link to."""
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)


@pytest.mark.parametrize("view", ["Levels", "Spectra", "States", "Readings"])
@pytest.mark.parametrize("recordings", [PUMP + FAN, PUMP[-1:]], ids=["plant", "one reading"])
def test_every_view_shows_the_most_urgent_machine(session, view, recordings):
    use(session, recordings)
    assert "Outer race" in words_on(visit(view=view))


@pytest.mark.parametrize(
    "settings",
    [
        Settings(purpose="faults", n_clusters=2),
        Settings(algorithm="kmeans", n_clusters=2, features=["time_rms:bearing 1"]),
        Settings(algorithm="dbscan", parameters={"radius": 1e-6, "min_samples": 5}),
    ],
)
def test_the_states_show_whatever_the_clustering(session, settings):
    use(session, PUMP + FAN, settings)
    assert len(visit(view="States").get("plotly_chart")) == 2


def test_the_states_follow_the_settings_on_tune(session):
    for recordings, as_on_tune in ((PUMP, True), (PUMP + FAN, False)):
        project = use(session, recordings, Settings(n_clusters=3))
        life = life_states(project, plant.trends_of(project, silent)[0], silent)
        assert (life.as_on_tune, len(life.names), len(life.placements)) == (as_on_tune, 3, 12)


def test_a_machine_stays_open_when_a_repair_changes_its_rank(session):
    use(session, PUMP + machine("worn", 9, 6, seed=80))
    page = visit()
    opened = page.markdown[0].value.split()[0]
    page.multiselect[0].set_value([len(page.multiselect[0].options)]).run()
    assert page.markdown[0].value.startswith(opened)
    assert "since its repair" in words_on(page)


def test_a_ready_table_says_what_is_missing(session):
    values = np.random.default_rng(0).random((30, 2))
    use(session, FeatureTable.from_ready([ReadyTable("own.csv", ("a", "b"), values, (None,) * 30)]))
    assert "needs signals" in words_on(visit())


def test_new_recordings_meet_the_old_baseline_and_only_they_are_measured(session, monkeypatch):
    project = use(session, PUMP[:8])
    assert plant.trends_of(project, silent)[0].status == "ok"
    measured, measure = [], history.measure_indicators
    monkeypatch.setattr(
        history,
        "measure_indicators",
        lambda each, **how: measured.append(each) or measure(each, **how),
    )
    project.kept.clear()  # as after a restart
    later = [each.name for each in PUMP[8:]]
    project.update(lambda _: RecordingSet.of(PUMP).holding_out(later, held_out=True), "adding")
    (trend,) = plant.trends_of(project, silent)
    assert (trend.since, trend.baseline, len(measured)) == (8, (0, 8), 4)


def test_upkeep_is_kept_by_name_and_can_be_undone(session):
    project = use(session, PUMP[1:] + FAN)

    def pump():
        return next(each for each in plant.trends_of(project, silent) if each.machine == "pump")

    with pytest.raises(DataError, match="Widen"):
        plant.move_baseline(project, pump(), (0, 2))
    plant.move_baseline(project, pump(), (1, 5))
    plant.set_machine_class(project, pump(), "large-flexible")
    loaded = RecordingSet.of(PUMP + FAN).loaded
    project.update(lambda files: replace(files, loaded=loaded), "adding an earlier file")
    assert pump().baseline == (2, 7)
    assert pump().rows["zone"][0] in "ABCD"
    plant.mark_repairs(project, pump(), [12])
    assert pump().status == "check"
    project.undo()
    assert pump().status == "alert"


@pytest.mark.parametrize("view", ["Levels", "Spectra", "States", "Readings"])
def test_a_machine_opens_at_its_worst_point_and_offers_the_others(session, view):
    points = {"DE": machine("pump", 7, 99, seed=50), "NDE": PUMP[3:10]}
    use(
        session,
        [
            replace(each, name=f"{each.name} {point}", machine="pump", point=point)
            for point, own in points.items()
            for each in own
        ],
    )
    page = visit(view=view)
    assert "At point NDE: Outer race" in words_on(page)
    assert page.selectbox[0].options == ["● point DE: ok", "▲ point NDE: alert"]
    assert page.selectbox[0].value == 1
    assert not page.selectbox[0].set_value(0).run().exception


def test_a_click_on_a_chart_that_has_left_the_page_does_no_harm(session, monkeypatch):
    clicks = []
    monkeypatch.setattr(
        "pages.views.frame.chart", lambda figure, on_select, **_: clicks.append(on_select())
    )
    use(session, PUMP)
    visit()
    assert len(clicks) == 1
