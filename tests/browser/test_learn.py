"""The Learn page in a classroom: by mouse, by finger, from a link and on a projector."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from bearing_core.datasets.simulator import FS, simulate_recording
from bearing_core.lessons.catalogue import lessons
from harness import driving
from harness.driving import TWO_FRAMES, along, go_to, running_app, slider, type_value, until

TABLET = {"has_touch": True, "viewport": {"width": 820, "height": 1180}}


def settled(page):
    expect(page.locator(".lesson")).to_have_attribute("data-state", "settled")


def visit(page, url, query):
    page.goto(f"{url}/learn?{query}")
    settled(page)


def press(page, name):
    page.locator(".learn").get_by_role("button", name=name, exact=True).click()
    settled(page)


def pixels(page):
    page.evaluate(TWO_FRAMES)
    return page.locator(".sheet canvas").first.evaluate("canvas => canvas.toDataURL()")


def spot(page, across, down):
    box = page.locator(".sheet").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def stroke(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end), steps=8)
    page.mouse.up()
    settled(page)


def linked(page, name):
    """A value in the address, which is rewritten only once the hand rests."""
    settled(page)
    written = "async learn => new URL((await learn.getRootNode().view).link).href === location.href"
    until(page, lambda: page.locator(".learn").evaluate(written))
    return parse_qs(urlsplit(page.url).query)[name][0]


def reading(page, name):
    return page.locator(".reading", has=page.get_by_text(name, exact=True)).locator("b")


def test_every_lesson_fits_the_screen_offline_and_shows_what_it_promises(page, app_url):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    page.emulate_media(reduced_motion="reduce")
    visit(page, app_url, "")
    expect(page.locator(".learn .badge")).to_have_text("Simulated")
    for lesson in lessons().values():
        press(page, f"{lesson.number} {lesson.name}".strip())
        for task in page.locator(".story li").all():
            expect(task.locator(".see")).to_be_hidden()
            task.get_by_role("button", name="Show me").click()
            expect(task.locator(".see")).to_be_visible()
        expect(page.locator("math .now").first).to_be_visible()
        assert linked(page, "lesson") == lesson.key
        box = page.locator(".sums").bounding_box()
        assert box["y"] + box["height"] <= 768
    assert hosts - {""} == {urlsplit(app_url).netloc}


def test_the_picture_and_the_formula_answer_during_a_drag(page, app_url):
    visit(page, app_url, "lesson=fuzzifier")
    before, formula = pixels(page), page.locator("math").text_content()
    page.mouse.move(*along(slider(page, "Fuzzifier m"), 0.3))
    page.mouse.down()
    page.mouse.move(*along(slider(page, "Fuzzifier m"), 0), steps=5)
    expect(reading(page, "Mean top membership")).to_have_text("1.00")
    assert pixels(page) != before and page.locator("math").text_content() != formula
    page.mouse.up()
    expect(page.locator(".story .see").first).to_be_visible()


def test_detail_follows_the_dragged_observer(page, app_url):
    visit(page, app_url, "lesson=observer&zeta=3")
    handle = page.get_by_role("button", name="Focal point")
    handle.hover()
    page.mouse.down()
    page.mouse.move(*spot(page, 0.75, 0.75), steps=6)
    expect(page.locator(".story .see").nth(1)).to_be_visible()
    page.mouse.up()
    settled(page)
    across = float(linked(page, "focal_point").split(",")[0])
    handle.press("ArrowLeft")
    settled(page)
    assert float(linked(page, "focal_point").split(",")[0]) < across


def test_the_bearing_turns_and_its_sound_is_the_signal_on_show(page, app_url):
    page.add_init_script(
        """window.heard = [];
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (...when) {
          heard.push([this.buffer.sampleRate, Array.from(this.buffer.getChannelData(0))]);
          start.apply(this, when);
        };"""
    )
    visit(page, app_url, "lesson=fault")
    assert pixels(page) != pixels(page)
    press(page, "▶ Listen")
    press(page, "None")
    press(page, "■ Stop")
    press(page, "Ball")
    (rate, faulty), (_, healthy) = json.loads(page.evaluate("JSON.stringify(heard)"))
    assert 0 < 3 * np.abs(healthy).max() < np.abs(faulty).max() < 1
    signal = simulate_recording(["outer"], severity=1.0, rpm=600, noise=1.0, seed=0).samples[0]
    assert rate == FS
    np.testing.assert_allclose(faulty / np.max(faulty), signal / signal.max(), atol=1e-5)


def test_show_me_listens_and_its_tick_outlives_the_lesson(page, app_url):
    page.emulate_media(reduced_motion="reduce")
    visit(page, app_url, "lesson=fault")
    page.get_by_role("button", name="Show me").first.click()
    expect(page.get_by_role("button", name="■ Stop")).to_be_visible()
    expect(page.locator("li.done")).to_have_count(1)
    type_value(page, "Speed rpm", 700)
    for title, key in (("3 Fuzzifier", "fuzzifier"), ("1 Fault", "fault")):
        press(page, title)
        page.wait_for_url(f"**lesson={key}*")
    page.reload()
    settled(page)
    expect(page.locator("li.done")).to_have_count(1)
    press(page, "Reset")
    expect(page.locator("li.done")).to_have_count(0)


def test_a_typed_value_is_the_one_meant_or_gets_a_message(page, app_url):
    def typed(name, text):
        type_value(page, name, text)
        settled(page)
        return page.get_by_role("textbox", name=f"{name}, typed").input_value()

    visit(page, app_url, "lesson=fault")
    assert [typed("Speed rpm", text) for text in ("1,200", "900 rpm")] == ["1200", "900"]
    for wrong in ("5000", "fast"):
        assert typed("Speed rpm", wrong) == "900"
        expect(page.locator(".learn .error")).to_have_text(re.compile(f"{wrong}.*300 to 1,500"))
    press(page, "6 Density")
    assert typed("Closeness ε", "0.08") == "0.99362"
    expect(page.locator(".slider .aside").first).to_have_text("r = 0.08")
    assert typed("Closeness ε", "0.5") == "0.99362"
    expect(page.locator(".learn .error")).to_contain_text("or a radius from")


def test_lesson_nine_is_done_by_hand_in_one_unit_and_show_me_keeps_the_seed(page, app_url):
    page.emulate_media(reduced_motion="reduce")
    visit(page, app_url, "lesson=by-hand&seed=2&cursor=91.4")
    band = page.get_by_role("textbox", name="Band Hz, typed")
    stroke(page, (0.25, 0.3), (0.5, 0.3))
    assert 2000 < int(band.input_value()) < 3500
    type_value(page, "Band Hz", 7.8)
    expect(page.locator(".learn .error")).to_contain_text("“7.8” was not used")
    type_value(page, "Band Hz", 3.8)
    expect(band).to_have_value("3800")
    type_value(page, "Speed rpm", "1,769")
    press(page, "B")
    expect(reading(page, "Cursor")).to_have_text("3.00")
    expect(reading(page, "Lines between")).to_have_text("4")
    for _ in range(8):
        slider(page, "Cursor Hz").press("ArrowRight")
        settled(page)
    expect(reading(page, "Cursor")).not_to_have_text("3.00")
    page.get_by_role("button", name="Show me").nth(1).click()
    expect(page.locator(".story .see").nth(1)).to_be_visible()
    assert linked(page, "seed") == "2"


def test_on_a_phone_the_task_stands_above_its_controls_and_stays_in_view(page, app_url):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, app_url, "lesson=fault")
    task, knobs = (page.locator(each).bounding_box() for each in (".tasks", ".knobs"))
    assert 0 <= knobs["y"] - task["y"] - task["height"] < 20
    page.locator(".sheet").last.scroll_into_view_if_needed()
    page.get_by_role("button", name="Next task").click()
    expect(page.get_by_text("Move the fault")).to_be_in_viewport()


def test_copy_link_takes_what_was_just_typed_with_a_clipboard_or_without(page, app_url):
    def copy_with(seed):
        page.get_by_role("spinbutton", name="Seed").fill(seed)
        page.get_by_title("A link to exactly this view.").click()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, app_url, "lesson=fuzzifier")
    copy_with("7")
    assert page.evaluate("navigator.clipboard.readText()").endswith("?lesson=fuzzifier&seed=7")
    for seed, clipboard in enumerate(("undefined", "{ writeText: () => Promise.reject() }"), 8):
        page.evaluate(
            f"() => {{ Object.defineProperty(navigator, 'clipboard', "
            f"{{ value: {clipboard}, configurable: true }}); }}"
        )
        copy_with(str(seed))
        box = page.get_by_role("textbox", name="Link")
        expect(box).to_have_value(f"{app_url}/learn?lesson=fuzzifier&seed={seed}")
        expect(box).to_be_focused()
        page.keyboard.press("Escape")


def test_a_painting_outlives_a_preset_a_reload_and_a_stray_click(page, app_url):
    visit(page, app_url, "lesson=sandbox")
    press(page, "Clear")
    stroke(page, (0.3, 0.6), (0.7, 0.6))
    painted, starts = linked(page, "points"), page.locator(".handle.starts").first.bounding_box()
    page.locator(".handle.starts").first.drag_to(page.locator(".sheet").first)
    assert page.locator(".handle.starts").first.bounding_box() != starts
    page.get_by_role("combobox", name="Shape").select_option("moons")
    page.mouse.click(*spot(page, 0.5, 0.3))
    page.reload()
    settled(page)
    assert (linked(page, "shape"), linked(page, "points")) == ("moons", painted)
    press(page, "Paint")
    page.mouse.click(*spot(page, 0.5, 0.3))
    assert linked(page, "points")[:-20] == painted
    press(page, "Clear")
    page.reload()
    settled(page)
    press(page, "Undo")
    assert linked(page, "points").startswith(painted)


def test_the_sandbox_tasks_by_hand_in_order_are_ticked_only_when_done(page, app_url):
    def place(*places):
        box = page.locator(".sheet").first.bounding_box()
        unit = min(box["width"] / 1.4, box["height"])
        for x, y in places:
            across, down = (x - 0.7) * unit / box["width"], (0.5 - y) * unit / box["height"]
            page.mouse.click(*spot(page, 0.5 + across, 0.5 + down))
        settled(page)
        expect(page.locator(".sheet").first.locator(".starts")).to_have_count(len(places))

    def choose(shape, versus):
        page.get_by_role("combobox", name="Shape").select_option(shape)
        page.get_by_role("combobox", name="Beside it").select_option(versus)
        settled(page)

    def ticked_at_the_end(count):
        assert page.locator("li.done").count() == count - 1
        slider(page, "Step").press("Home")
        settled(page)
        slider(page, "Step").press("End")
        expect(page.locator("li.done")).to_have_count(count)

    visit(page, app_url, "lesson=sandbox")
    choose("unequal", "none")
    press(page, "Place prototypes")
    place((0.5, 0.5), (1.12, 0.66), (1.12, 0.34))
    ticked_at_the_end(1)
    choose("nested", "kmeans")
    place((0.27, 0.72), (0.44, 0.72), (0.35, 0.24), (1.05, 0.5))
    ticked_at_the_end(2)
    choose("rings", "fn-dbscan")
    ticked_at_the_end(3)


def test_painting_placing_stepping_and_playing(page, app_url):
    visit(page, app_url, "lesson=sandbox")
    press(page, "Clear")
    stroke(page, (0.2, 0.3), (0.4, 0.3))
    stroke(page, (0.6, 0.7), (0.8, 0.7))
    painted = linked(page, "points")
    press(page, "Erase")
    stroke(page, (0.2, 0.3), (0.25, 0.3))
    assert 0 < len(linked(page, "points")) < len(painted)
    press(page, "Undo")
    assert linked(page, "points") == painted

    press(page, "Place prototypes")
    for place in ((0.3, 0.8), (0.4, 0.85)):
        page.mouse.click(*spot(page, *place))
    settled(page)
    expect(page.locator(".handle.starts")).to_have_count(2)
    note, objective = page.locator(".note").first, page.locator(".note").last
    expect(note).to_contain_text("step 0 of")
    start, first = pixels(page), float(objective.text_content())
    press(page, "Step forward")
    assert pixels(page) != start and float(objective.text_content()) < first
    press(page, "Step back")
    assert pixels(page) == start
    press(page, "Play")
    expect(note).to_have_text(re.compile(r"step (\d+) of \1$"))
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_link_restores_everything_on_a_cold_server(page, app_url, visitor):
    visit(page, app_url, "lesson=sandbox")
    page.get_by_role("combobox", name="Shape").select_option("moons")
    page.get_by_role("combobox", name="Beside it").select_option("fn-dbscan")
    page.get_by_role("spinbutton", name="Seed").fill("7")
    type_value(page, "Fuzzifier m", 1.6)
    settled(page)
    press(page, "Random start")
    press(page, "Step back")
    linked(page, "step")
    with running_app() as cold:
        student = visitor()
        visit(student, cold.url, urlsplit(page.url).query)
        expect(student.get_by_role("spinbutton", name="Seed")).to_have_value("7")
        assert student.locator(".note").all_inner_texts() == page.locator(".note").all_inner_texts()
        assert pixels(student) == pixels(page)


def test_a_damaged_link_still_opens_and_says_so(page, app_url):
    visit(page, app_url, "lesson=fuzzifier&m=two")
    expect(page.locator(".learn .error")).to_contain_text("reset: m")
    visit(page, app_url, "lesson=astrology")
    expect(page.locator(".learn .error")).to_contain_text("no lesson")


def test_presenting_enlarges_the_plot_and_type_and_hides_the_rest(page, app_url):
    def sizes():
        box = page.locator(".sheet").first.bounding_box()
        return box["width"] * box["height"], page.locator("math").first.bounding_box()["width"]

    visit(page, app_url, "lesson=stretch")
    before = sizes()
    press(page, "Present")
    expect(page.locator(".story")).to_be_hidden()
    assert linked(page, "present") == "1"
    assert all(now > 1.25 * was for now, was in zip(sizes(), before, strict=True))
    assert page.evaluate("!document.elementFromPoint(60, 28).closest('header')")
    page.keyboard.press("PageDown")
    expect(page.locator(".lesson")).to_have_attribute("data-lesson", "observer")
    page.keyboard.press("Escape")
    expect(page.locator(".story")).to_be_visible()


def cut_off(page):
    """The controls that lie beyond the screen's sides or, when presenting, are scrolled away."""
    return page.locator(".learn").evaluate(
        """learn => [...learn.querySelectorAll("button, input, select")].filter((control) => {
          const box = control.getBoundingClientRect();
          const knobs = control.closest(".presenting .knobs")?.getBoundingClientRect();
          return box.left < 0 || box.right > innerWidth || box.bottom > knobs?.bottom;
        }).map((control) => control.ariaLabel ?? control.textContent)"""
    )


def test_the_fullest_sandbox_fits_a_projector_and_a_phone_and_keeps_the_keyboard(page, app_url):
    visit(page, app_url, "lesson=sandbox&shape=stretched&algorithm=gkfp&versus=fn-dbscan&present=1")
    for width, height in ((1280, 720), (1024, 768), (1920, 1080), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        assert not cut_off(page), width
    for _ in range(12):
        page.keyboard.press("Shift+Tab")
        assert not page.evaluate("document.activeElement.closest('header, a')")
    page.get_by_role("button", name="Leave").click()
    assert not cut_off(page)


@pytest.fixture
def tablet(visitor):
    return visitor(**TABLET)


def test_a_finger_slides_and_paints_on_a_tablet(tablet, app_url):
    visit(tablet, app_url, "lesson=fuzzifier")
    tablet.touchscreen.tap(*along(slider(tablet, "Fuzzifier m"), 0.9))
    tablet.touchscreen.tap(*spot(tablet, 0.8, 0.5))
    assert float(linked(tablet, "probe").split(",")[0]) > 1 and float(linked(tablet, "m")) > 5
    press(tablet, "Sandbox")
    press(tablet, "Clear")
    finger = tablet.context.new_cdp_session(tablet)
    for kind, down in (("touchStart", 0.3), *(("touchMove", y) for y in (0.4, 0.5, 0.6))):
        x, y = spot(tablet, 0.5, down)
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        settled(tablet)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert len(linked(tablet, "points")) >= 4 * 15
    assert tablet.locator(".learn").evaluate("node => node.scrollWidth <= node.clientWidth")


def test_lessons_leave_the_users_analysis_alone(page, app_url):
    def fuzzifier():
        return page.get_by_role("textbox", name="Fuzzifier m, typed")

    page.goto(f"{app_url}/?m=1.5")
    driving.fresh(page)
    driving.idle(page)  # the map gains details after it has settled
    before = driving.picture(page)
    visit(page, app_url, "lesson=fuzzifier&m=6&seed=4")
    go_to(page, "Tune")
    driving.fresh(page)
    driving.idle(page)
    expect(fuzzifier()).to_have_value("1.5")
    assert driving.picture(page) == before
    go_to(page, "Learn")
    settled(page)
    expect(fuzzifier()).to_have_value("6")
