"""The Signal page, and the ways to it, in Chromium."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from harness.driving import (
    along,
    fresh,
    go_to,
    idle,
    signal_settled,
    slider,
    window_pixel,
)

OUTER = "recording=simulated outer, 600 rpm, light load, run 1"
# Notes the peak and length of every sound that is started.
EAVESDROP = """{
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...given) {
    const samples = this.buffer.getChannelData(0);
    const peak = samples.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
    (window.heard ??= []).push([peak, this.buffer.duration]);
    start.apply(this, given);
  };
}"""


def visit(page, app_url, query=OUTER):
    page.goto(f"{app_url}/signal?{query}")
    signal_settled(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def chart(page, name):
    return page.locator(f".{name} canvas").first


def linked(page, name):
    page.wait_for_url(re.compile(f"[?&]{name}="), wait_until="commit")
    return parse_qs(urlsplit(page.url).query)[name][0]


def test_the_envelope_follows_a_drag_of_the_band_and_the_address_restores_the_view(page, app_url):
    visit(page, app_url, f"{OUTER}&band=2000,5000&scale=sideways")
    expect(page.locator(".told")).to_contain_text("reset: scale")
    expect(page.locator(".verdict")).to_contain_text("Outer race")
    x, y = along(slider(page, "Demodulation band"), 0.5)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=4)
    expect(page.locator(".envelope .note")).to_contain_text(re.compile(r"^7,\d{3}–10,"))
    page.mouse.up()
    press(page, "Orders")
    press(page, "Velocity")
    page.get_by_role("combobox", name="Compare with").select_option("healthy")
    expect(page.locator(".spectrum-difference")).to_be_visible()
    linked(page, "versus")
    signal_settled(page)
    notes = page.locator(".signal .note").all_inner_texts()
    page.reload()
    signal_settled(page)
    assert page.locator(".signal .note").all_inner_texts() == notes
    assert any("mm/s rms" in note for note in notes)


def test_zoom_cursor_band_and_speed_by_keyboard_and_the_speed_lasts(page, app_url):
    visit(page, app_url)
    note = page.locator(".spectrum .note")
    expect(note).to_contain_text("Δf 12.2 Hz")
    chart(page, "spectrum").press("+")
    expect(note).to_contain_text("Δf 6.1 Hz")
    chart(page, "envelope").press("Escape")
    expect(page.locator(".cursor")).to_contain_text("Click a peak")
    chart(page, "envelope").press("ArrowRight")
    expect(page.locator(".cursor p[aria-live]")).to_contain_text("BPFO")
    chart(page, "kurtogram").press("ArrowDown")
    assert linked(page, "band")

    speed = page.get_by_role("spinbutton", name="Shaft speed, in rpm")
    before = float(speed.input_value())
    slider(page, "Shaft speed on the envelope spectrum").press("PageUp")
    expect(page.locator(".told")).to_contain_text("The speed is now")
    page.reload()
    signal_settled(page)
    assert float(speed.input_value()) == pytest.approx(1.01 * before, abs=0.02)
    page.locator(".st-key-undo button:visible").click()
    expect(speed).to_have_value(f"{before:g}")


def test_a_link_says_what_its_recording_lacks_and_a_measured_speed_is_kept(page, app_url):
    visit(page, app_url, f"{OUTER}&channel=Z&time=50,60")
    expect(page.locator(".told")).to_contain_text("no channel called Z")
    expect(page.locator(".told")).to_contain_text("time, 50–60 s")
    page.get_by_role("spinbutton", name="Shaft speed, in rpm").fill("0.001")
    page.keyboard.press("Enter")
    expect(page.locator(".told")).to_contain_text("too slow")


def test_it_plays_at_a_safe_level_and_saves_its_figures(page, app_url):
    page.add_init_script(EAVESDROP)
    visit(page, app_url, f"{OUTER}&time=0.2,0.7")
    press(page, "▶ Listen")
    [[peak, seconds]] = page.wait_for_function("window.heard").json_value()
    assert 0.1 < peak <= 0.5 and seconds == pytest.approx(0.5, abs=0.001)
    press(page, "■ Listen")

    page.get_by_label("Save: Envelope spectrum").click()
    with page.expect_download() as download:
        press(page, "Save as SVG")
    drawing = download.value.path().read_text(encoding="utf-8")
    assert "Simulated data" in drawing and "BPFO" in drawing
    page.get_by_label("Save: Spectrogram").click()
    press(page, "Add to the report")
    expect(page.get_by_role("heading", name="Added to the report")).to_be_visible()


def test_a_point_on_tune_opens_beside_the_map_stays_and_leads_on(page, app_url):
    page.goto(app_url)
    fresh(page)
    page.mouse.click(*window_pixel(page))
    signal_settled(page)
    name = page.locator(".compact > header b").inner_text()
    slider(page, "Fuzzifier m").press("ArrowRight")
    fresh(page)
    idle(page)
    expect(page.locator(".compact .envelope")).to_be_visible()
    expect(page.locator(".lens-contrast").first).to_contain_text("dB")
    page.locator(".compact").get_by_role("link", name="Open on Signal").click()
    recording = page.get_by_role("combobox", name="Recording")
    expect(recording).to_have_value(name)

    go_to(page, "Tune")
    page.get_by_role("link", name="A typical signal").first.click()
    expect(page.get_by_role("button", name="dB", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )


def test_a_phone_needs_no_sideways_scrolling(visitor, app_url):
    phone = visitor(viewport={"width": 390, "height": 844}, has_touch=True)
    visit(phone, app_url, f"{OUTER}&versus=healthy")
    rights = phone.locator(".signal :is(button, select, input, canvas)").evaluate_all(
        "nodes => nodes.map((node) => node.getBoundingClientRect().right)"
    )
    assert max(rights) <= 390
