"""The Tune page as an instrument, on the simulated rig."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from bearing_core.clustering import ALGORITHMS
from harness.driving import (
    along,
    choose_algorithm,
    fresh,
    go_to,
    open_tab,
    picture,
    saved_figure,
    settled,
    slider,
    type_value,
    window_pixel,
)

M = "Fuzzifier m"


def typed(page, name):
    return page.get_by_role("textbox", name=f"{name}, typed")


def clusters(page):
    return int(page.locator(".tune").get_attribute("data-clusters"))


def drag(page, name, *shares):
    handle = slider(page, name)
    page.mouse.move(*along(handle, shares[0]))
    page.mouse.down()
    for share in shares[1:]:
        page.mouse.move(*along(handle, share), steps=4)


def test_a_first_visit_fits_the_screen_with_the_rig_three_scores_and_what_a_dot_is(tune):
    fresh(tune)
    expect(tune.locator(".lens-strip")).to_contain_text("Simulated")
    assert clusters(tune) == 7
    for part in (".controls", ".stage", ".inspector"):
        box = tune.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 768
    expect(tune.locator(".tile > span")).to_have_text(["Stability", "Separation", "Agreement"])
    expect(slider(tune, "Weight of labels λ")).to_be_hidden()
    expect(tune.locator(".welcome")).to_contain_text("Each dot is a short stretch")
    tune.get_by_role("button", name="Got it").click()
    tune.reload()
    settled(tune)
    expect(tune.locator(".welcome")).to_be_hidden()


def test_the_plot_follows_a_drag_and_stability_waits_for_the_hand(shared_tune):
    fresh(shared_tune)
    before, canvas = picture(shared_tune), shared_tune.locator(".plot canvas").last.element_handle()
    painted = shared_tune.locator(".tune").get_attribute("data-painted")
    drag(shared_tune, M, 0.5, 0.9)
    expect(shared_tune.locator(".tune")).not_to_have_attribute("data-painted", painted)
    assert picture(shared_tune) != before
    shared_tune.mouse.move(*along(slider(shared_tune, M), 0.2))
    assert shared_tune.locator(".stability").get_attribute("data-state") == "stale"
    shared_tune.mouse.up()
    fresh(shared_tune)
    assert canvas.evaluate("node => node.isConnected")


def test_the_settled_picture_does_not_depend_on_the_path(tune):
    tune.get_by_role("combobox", name="Colour by").select_option("class")
    drag(tune, M, 0.5, 1.0, 0.0, 0.3)
    tune.mouse.up()
    settled(tune)
    dragged, value = picture(tune), typed(tune, M).input_value()
    tune.get_by_role("button", name="Reset to defaults").click()
    expect(typed(tune, M)).to_have_value("2")
    type_value(tune, M, value)
    settled(tune)
    assert picture(tune) == dragged


def test_zoom_is_kept_while_a_slider_moves(tune):
    whole = picture(tune)
    tune.get_by_role("button", name="Zoom in").click()
    zoomed = picture(tune)
    for value in (3, 2):
        type_value(tune, M, value)
        settled(tune)
    assert picture(tune) == zoomed != whole


def test_sliders_work_by_keyboard_and_undo_goes_back(shared_tune):
    slider(shared_tune, "Clusters c").press("ArrowLeft")
    expect(shared_tune.locator(".tune")).to_have_attribute("data-clusters", "6")
    settled(shared_tune)
    shared_tune.get_by_role("button", name="Undo").click()
    expect(shared_tune.locator(".tune")).to_have_attribute("data-clusters", "7")


def test_sliders_work_by_touch_on_a_tablet(visitor, app_url):
    page = visitor(has_touch=True, viewport={"width": 820, "height": 1180})
    page.goto(app_url)
    settled(page)
    page.touchscreen.tap(*along(slider(page, M), 0.9))
    expect(page).to_have_url(re.compile(r"m=3\.\d"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 820


def test_a_bad_value_is_explained_and_taken_back(shared_tune):
    type_value(shared_tune, M, 1)
    expect(shared_tune.locator(".messages .error")).to_contain_text("must be a number above 1")
    expect(typed(shared_tune, M)).to_have_value("2")


def test_a_link_gives_another_browser_the_same_settings(shared_tune, visitor):
    type_value(shared_tune, "Clusters c", 5)
    expect(shared_tune).to_have_url(re.compile("n_clusters=5"))
    other = visitor()
    other.goto(shared_tune.url.replace("/?", "/tune?"))
    settled(other)
    assert clusters(other) == 5


def test_settings_survive_other_pages_and_a_reload(tune, app_url):
    type_value(tune, M, 1.5)
    fresh(tune)
    go_to(tune, "Features")
    expect(tune.locator(".tune")).to_have_count(0)
    go_to(tune, "Tune")
    expect(typed(tune, M)).to_have_value("1.5")
    tune.goto(app_url)
    expect(typed(tune, M)).to_have_value("1.5")


@pytest.mark.parametrize("algorithm", list(ALGORITHMS.values())[1:], ids=lambda each: each.key)
def test_every_algorithm_lands_on_several_clusters(shared_tune, algorithm):
    choose_algorithm(shared_tune, algorithm.title)
    fresh(shared_tune)
    assert clusters(shared_tune) > 1
    expect(shared_tune.locator(".advice")).not_to_be_empty()


def test_the_focal_point_is_dragged_on_the_plot_and_height_moves_zeta(tune):
    choose_algorithm(tune, "FCMFP")
    expect(typed(tune, "Focal point x")).to_be_hidden()
    tune.get_by_text("More settings").click()
    before, x = picture(tune), typed(tune, "Focal point x").input_value()
    assert "e-" not in x
    start = along(tune.locator(".observer").last, 0.5)
    tune.mouse.move(*start)
    tune.mouse.down()
    tune.mouse.move(start[0] + 150, start[1] - 60, steps=5)
    expect(typed(tune, "Focal point x")).not_to_have_value(x)
    assert picture(tune) != before
    tune.mouse.up()
    tune.get_by_role("button", name="Mean").click()
    expect(typed(tune, "Focal point x")).to_have_value(x)
    settled(tune)
    zeta, count = float(typed(tune, "Pull ζ").input_value()), clusters(tune)
    type_value(tune, "Height H", 3)
    settled(tune)
    assert float(typed(tune, "Pull ζ").input_value()) < zeta
    assert abs(clusters(tune) - count) <= 2


def test_pointing_at_a_window_names_it_and_clicking_shows_its_signal(tune):
    choose_algorithm(tune, "FN-DBSCAN")
    fresh(tune)
    place = window_pixel(tune)
    tip = tune.get_by_role("tooltip")
    expect(tip).to_contain_text("simulated")
    expect(tip).to_contain_text("neighbour")
    tune.mouse.click(*place)
    expect(tune.locator(".compact .envelope")).to_be_visible()
    if tip.is_visible():  # The pointer may now rest on another window.
        card, plot = tip.bounding_box(), tune.locator(".plot").last.bounding_box()
        assert card["x"] + card["width"] <= plot["x"] + plot["width"]


def test_two_features_one_cluster_alone_and_colours_each_change_the_picture(tune):
    seen = [picture(tune)]
    tune.get_by_role("combobox", name="Plane").select_option("pair")
    expect(tune.get_by_role("combobox", name="Feature across")).to_be_visible()
    settled(tune)
    seen.append(picture(tune))
    open_tab(tune, "Details")
    tune.get_by_role("button", name="Cluster 2 alone").click()
    expect(tune.locator(".scale").last).to_contain_text("in cluster 2")
    seen.append(picture(tune))
    tune.get_by_role("combobox", name="Colour by").select_option("fact:speed")
    expect(tune.locator(".groups").last).to_contain_text("900 rpm")
    seen.append(picture(tune))
    assert len(set(seen)) == 4


def test_a_pinned_result_stays_beside_the_live_one(tune):
    tune.get_by_role("button", name="Pin").click()
    titles = tune.locator(".pane .title")
    expect(titles.last).to_contain_text("ARI to the pinned one 1.00")
    type_value(tune, "Clusters c", 3)
    expect(titles.last).to_contain_text("3 clusters")
    expect(titles.first).to_contain_text("7 clusters")


def test_the_view_is_saved_with_its_contours(tune):
    assert saved_figure(tune).startswith(b"\x89PNG")
    drawing = ElementTree.fromstring(saved_figure(tune, "SVG"))
    strokes = {
        each.get("style") for each in drawing.iter() if "fill: none" in each.get("style", "")
    }
    assert len(strokes) >= 10
    assert "simulated" in "".join(drawing.itertext()).lower()


def test_the_details_list_recordings_and_ambiguous_windows(tune):
    fresh(tune)
    tune.get_by_role("tab", name="By recording").click()
    expect(tune.get_by_test_id("stPlotlyChart")).to_be_visible()
    tune.get_by_role("tab", name="Most ambiguous windows").click()
    expect(tune.get_by_test_id("stDataFrame")).to_be_visible()
