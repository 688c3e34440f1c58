"""The live figure: from disk, by touch, in a notebook's frame, and with hostile names."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import bearing_core as bc
from bearing_core.api.tune.live_figure import live_figure
from bearing_core.datasets.simulator import simulate_recording
from harness.driving import along, picture, slider, type_value, window_pixel

MARKUP = "</script><!--<img src=x onerror='window.ran=1'>"
M = "Fuzzifier m"


@pytest.fixture(scope="module")
def recordings():
    return [
        replace(each, name=f"{MARKUP} {each.label} {seed}", label=f"{MARKUP} {each.label}")
        for seed in range(2)
        for each in (simulate_recording(seed=seed), simulate_recording(["outer"], seed=seed))
    ]


def opened(page, figure, folder):
    figure.save(path := folder / "live.html")
    page.goto(path.as_uri())
    expect(page.locator(".figure[data-painted]")).to_have_attribute("data-state", "saved")


def score(page, name):
    return page.locator(f"[data-score={name}] b")


def test_it_previews_offline_and_text_stays_text(page, recordings, tmp_path):
    analysis, asked = bc.analyze(recordings).named({0: MARKUP}), []
    page.on("request", lambda request: asked.append(request.url))
    page.context.set_offline(True)
    opened(page, live_figure(analysis, MARKUP), tmp_path)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.get_by_text("Simulated data")).to_be_visible()
    expect(score(page, "Stability")).to_have_text(f"{analysis.stability().mean:.2f}")
    saved = picture(page)

    type_value(page, "Clusters c", 3)
    expect(page.get_by_text("This is a preview")).to_be_visible()
    expect(page.locator(".stability")).to_have_attribute("data-state", "stale")
    three = bc.analyze(recordings, replace(analysis.settings, n_clusters=3))
    expect(score(page, "Agreement")).to_have_text(f"{three.agreement.ari:.2f}")
    assert picture(page) != saved

    page.get_by_role("button", name="Back to the saved setting").click()
    expect(page.locator(".stability")).to_have_attribute("data-state", "fresh")
    assert picture(page) == saved
    window_pixel(page)
    expect(page.get_by_role("tooltip")).to_contain_text(MARKUP)
    expect(page.get_by_role("tooltip")).to_contain_text("Cluster")
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    assert [url for url in asked if not url.startswith("blob:")] == [page.url]


def test_in_a_notebook_the_focal_point_can_be_dragged(page, recordings):
    analysis = bc.analyze(recordings, bc.Settings(algorithm="fcmfp"))
    page.set_content(analysis.show()._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Focal point").hover()
    page.mouse.down()
    page.mouse.move(200, 200, steps=5)
    expect(frame.get_by_text("This is a preview")).to_be_visible()
    page.mouse.up()
    assert along(frame.locator(".observer"), 0.5) == pytest.approx((200, 200), abs=4)


def test_a_finger_moves_a_slider_and_asks_about_a_window(visitor, recordings, tmp_path):
    page = visitor(has_touch=True, viewport={"width": 390, "height": 800})
    opened(page, live_figure(bc.analyze(recordings)), tmp_path)
    place = window_pixel(page)
    page.mouse.move(0, 0)
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.touchscreen.tap(*place)
    expect(page.get_by_role("tooltip")).to_be_visible()
    page.touchscreen.tap(*along(slider(page, M), 0.9))
    expect(page.get_by_text("This is a preview")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_method_that_it_cannot_refit_is_greyed(page, recordings, tmp_path):
    opened(page, live_figure(bc.analyze(recordings, bc.Settings(algorithm="kmeans"))), tmp_path)
    expect(slider(page, "Clusters c")).to_be_disabled()
    expect(page.get_by_text("Trying others takes Bearing Lens itself")).to_be_visible()
    window_pixel(page)
    expect(page.get_by_role("tooltip")).to_contain_text("Cluster")
