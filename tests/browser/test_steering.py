"""Labelling on the Tune map, by mouse, keyboard and touch, and what must not be disturbed."""

import re
import time
from xml.etree import ElementTree

from playwright.sync_api import expect

from harness.data import FAN_END
from harness.driving import (
    choose_algorithm,
    fresh,
    idle,
    picture,
    running_app,
    saved_figure,
    settled,
    slider,
    type_value,
)

UNLABELLED = "/?use_labels=false&n_clusters=4"


def opened(page, address):
    page.goto(address)
    settled(page)
    return page


def canvas(page):
    return page.locator(".plot canvas").last


def left_half(page):
    box = canvas(page).bounding_box()
    corners = [(0.05, 0.2), (0.45, 0.2), (0.45, 0.9), (0.05, 0.9)]
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.locator(".label-bar [role=status]")


def test_a_lasso_labels_windows_the_contours_move_and_undo_goes_back(page, app_url):
    opened(page, app_url + UNLABELLED)
    button(page, "Label").click()
    first, *rest = left_half(page)
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=3)
    page.mouse.up()
    expect(status(page)).to_contain_text(re.compile(r"\d+ windows of \d+ recordings selected"))
    page.keyboard.type("<b>worn")
    page.keyboard.press("Enter")
    expect(page.locator(".label-bar .chips").last).to_have_text(" <b>worn")
    settled(page)
    steered = picture(page)
    type_value(page, "Weight of labels λ", 0)
    expect(page).to_have_url(re.compile("label_weight=0"))
    assert picture(page) != steered
    page.reload()
    expect(page.locator(".steering")).to_contain_text("windows have a label")
    for _ in range(2):
        button(page, "Undo").click()
        settled(page)
    expect(slider(page, "Weight of labels λ")).to_be_hidden()


def test_the_next_recording_is_offered_and_one_answer_leads_to_the_next(page, app_url):
    opened(page, app_url + UNLABELLED)
    card = page.locator(".next")
    expect(card).to_contain_text("typical of cluster")
    first = card.locator("b").inner_text()
    button(page, "Show and label it").click()
    expect(page.locator(".compact > header")).to_contain_text(first)
    page.keyboard.type("sound\n")
    expect(card.locator("b")).not_to_have_text(first)
    expect(status(page)).to_contain_text(card.locator("b").inner_text())
    box = canvas(page).bounding_box()
    left, top = box["x"] + 14, box["y"] + 14  # within the rounded corner, and with no window
    page.mouse.move(left, top)
    page.mouse.down()
    page.mouse.move(left + 10, top)
    page.mouse.move(left, top + 10)
    page.mouse.up()
    expect(status(page)).to_contain_text("Draw round points")


def test_the_keyboard_selects_and_labels(tune):
    button(tune, "Save this figure").focus()
    tune.keyboard.press("Tab")
    expect(canvas(tune)).to_be_focused()
    expect(tune.get_by_role("tooltip")).to_contain_text("simulated")
    for key in ("Space", "ArrowLeft", "Shift+ArrowLeft"):
        tune.keyboard.press(key)
    expect(status(tune)).to_contain_text("3 windows")
    tune.keyboard.press("l")
    tune.keyboard.type("odd\n")
    expect(tune.locator(".tune")).to_have_attribute("data-clusters", "8")
    expect(tune.locator(".scores")).to_contain_text("steered")


def test_a_finger_draws_a_lasso(visitor, app_url):
    page = visitor(has_touch=True, viewport={"width": 390, "height": 844})
    opened(page, app_url)
    button(page, "Label").tap()
    touch = page.context.new_cdp_session(page)
    # The finger rests before it lifts. After a fling, Chromium takes the next tap for stopping it.
    began = time.time() - 1
    for step, (x, y) in enumerate(left_half(page)):
        event = {"type": "touchMove" if step else "touchStart", "timestamp": began + step / 10}
        touch.send("Input.dispatchTouchEvent", {**event, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(status(page)).to_contain_text("selected")
    page.locator(".label-bar").get_by_role("button", name="healthy").tap()
    page.get_by_role("button", name=re.compile(r"Label \d+ windows")).tap()
    expect(page.locator(".groups").last).to_contain_text("labelled")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_name_typed_while_results_arrive_is_kept_for_its_cluster(tune):
    tune.get_by_role("tab", name="Names").click()
    box = tune.get_by_role("textbox", name="Cluster 6", exact=True)
    box.click()
    tune.keyboard.type("Pum")
    slider(tune, "Clusters c").evaluate(
        "range => { range.value = 9; range.oninput(); range.onchange(); }"
    )
    expect(tune.locator(".tune")).to_have_attribute("data-clusters", "9")
    fresh(tune)
    idle(tune)
    tune.keyboard.type("p A\n")
    expect(box).to_have_value("Pump A")
    box.blur()
    expect(tune.locator(".names input")).to_have_count(9)
    expect(tune.locator(".names input[value='Pump A']").first).to_be_attached()


def test_an_undone_name_leaves_its_box_even_while_it_has_the_focus(tune):
    tune.get_by_role("tab", name="Names").click()
    box = tune.get_by_role("textbox", name="Cluster 0", exact=True)
    box.click()
    tune.keyboard.type("Pump A\n")
    expect(button(tune, "Undo")).to_be_enabled()
    settled(tune)
    button(tune, "Undo").dispatch_event("click")
    expect(box).to_have_value("")


def test_arrow_keys_never_jam_a_slider(shared_tune):
    type_value(shared_tune, "Fuzzifier m", 1.05)
    settled(shared_tune)
    handle, seen = slider(shared_tune, "Fuzzifier m"), []
    for _ in range(4):
        handle.press("ArrowRight")
        settled(shared_tune)
        seen.append(handle.get_attribute("aria-valuetext"))
    assert seen == ["1.06", "1.07", "1.08", "1.09"]


def test_arrow_keys_walk_the_focal_point_along_the_clusters(shared_tune):
    choose_algorithm(shared_tune, "FCMFP")
    clusters = shared_tune.get_by_role("combobox", name="Focal point over a cluster")
    for _ in range(3):
        clusters.press("ArrowDown")
        settled(shared_tune)
    expect(clusters).to_have_value("2")


def test_tab_goes_from_save_or_export_into_its_menu(shared_tune):
    idle(shared_tune)
    shared_tune.get_by_role("button", name="Save or export").press("Enter")
    expect(shared_tune.get_by_test_id("stPopoverBody").get_by_role("button").first).to_be_visible()
    shared_tune.keyboard.press("Tab")
    expect(shared_tune.get_by_test_id("stPopoverBody").locator(":focus")).to_have_count(1)
    shared_tune.keyboard.press("Escape")


def test_a_result_that_says_nothing_is_explained_above_the_fold(visitor, app_url):
    page = visitor(viewport={"width": 1024, "height": 768})
    opened(page, app_url + "/?algorithm=fn-dbscan&epsilon=0.8&nu=3")
    type_value(page, "Density ν", 5000)
    notice = page.locator(".scores .notice").first
    expect(notice).to_contain_text("lower ν")
    expect(notice).to_be_in_viewport(ratio=1)
    expect(page.locator(".tiles")).to_be_in_viewport(ratio=1)
    expect(page.locator(".foot").last).not_to_contain_text("own cluster")


def test_a_saved_view_says_what_it_leaves_out(page, data):
    with running_app(*FAN_END[1:3]) as server:
        opened(page, server.url + "/?only=file&only=278.mat&n_clusters=2")
        page.get_by_role("combobox", name="Colour by").select_option("fact:time")
        page.get_by_role("tab", name="Details").click()
        button(page, "Cluster 1 alone").press("Enter")
        expect(page.locator(".scale").last).to_contain_text("in cluster 1")
        expect(button(page, "Cluster 1 alone")).to_be_focused()
        expect(page.locator(".groups .ramp")).to_be_visible()
        drawing = " ".join(ElementTree.fromstring(saved_figure(page, "SVG")).itertext())
    for words in ("only file: 278.mat", "cluster 1 alone", "Time (s)"):
        assert words in drawing
