"""The Features page's controls, on a few simulated recordings."""

from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from bearing_core.datasets.simulator import simulate_recording
from harness import sessions
from harness.data import ROOT


@pytest.fixture
def page(session):
    faults = ([], ["inner"], ["outer"])
    recordings = [
        replace(simulate_recording(faults[seed % 3], seed=seed), name=f"run {seed}")
        for seed in range(6)
    ]
    sessions.use(session, recordings)
    return ran(AppTest.from_file(ROOT / "pages" / "features.py", default_timeout=120))


def ran(page):
    page = page.run()
    assert not page.exception and not page.error
    return page


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def listed(page):
    """The chosen features, which are numbered in bold, without Markdown's escapes."""
    return [each.value.replace("\\", "") for each in page.markdown if "&nbsp;" in each.value]


def test_a_method_without_labels_names_what_is_behind_its_components(page):
    ran(labelled(page.selectbox, "Selection").select("pca"))
    assert "most like" in listed(page)[0] and "bearing" in listed(page)[0]


def test_picks_outlive_a_change_of_window_and_of_purpose(page):
    def lists_the_pick():
        return any(band in each and "peak" in each for each in listed(page))

    band, before = "5,000–5,312 Hz", len(listed(page))
    adding = labelled(page.selectbox, "Add a feature")
    ran(adding.select_index(adding.options.index(f"bearing 1 · {band} · peak")))
    assert len(listed(page)) == before + 1 and lists_the_pick()
    ran(labelled(page.number_input, "Window (samples)").set_value(25_000))
    assert any(r"windows of 25\,000 samples" in each.value for each in page.caption)
    ran(labelled(page.button_group, "What for").set_value("faults"))
    assert not lists_the_pick()
    ran(labelled(page.button_group, "What for").set_value("states"))
    assert lists_the_pick()
