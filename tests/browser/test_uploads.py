"""Uploads while the page reruns, menus close and pages change."""

import pytest
from playwright.sync_api import expect

import bearing_core as bc
from harness.driving import go_to, idle, until
from tests.browser.recordings_steps import open_recordings, press, strip_says, upload
from tests.projects.files import added, two_classes, wav

UPLOADS = "**/_stcore/upload_file/**"


@pytest.fixture
def held(page):
    """Uploads wait here until a test lets them go on."""
    routes = []
    page.route(UPLOADS, lambda route: routes.append(route))
    return routes


def wait_for(page, held, count):
    until(page, lambda: len(held) >= count)


def rerun_often(page):
    for _ in range(3):
        page.keyboard.press("r")
        idle(page)


def rerun_until_strip_says(page, words):
    def says():
        page.keyboard.press("r")
        return words in page.locator(".lens-strip").inner_text()

    until(page, says)
    rerun_often(page)
    strip_says(page, words)


def test_reruns_during_and_after_an_upload_take_each_file_once(page, app_url, held):
    upload(open_recordings(page, app_url), two_classes())
    wait_for(page, held, 6)
    rerun_often(page)
    for route in held:
        route.continue_()
    rerun_until_strip_says(page, "6 recordings")
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    press(page, "Undo")
    strip_says(page, "Simulated")


def test_a_file_chosen_in_a_menu_opens_though_the_menu_closes_and_the_page_changes(
    page, app_url, held, tmp_path
):
    bc.analyze(added(two_classes()).recordings).save(tmp_path / "pump.lens")
    press(open_recordings(page, app_url), "Save or export")
    page.get_by_test_id("stPopoverBody").locator("[type=file]").set_input_files(
        tmp_path / "pump.lens"
    )
    page.keyboard.press("Escape")
    wait_for(page, held, 1)
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    expect(page.get_by_test_id("stFileChip")).to_be_visible()
    go_to(page, "Signal")
    idle(page)
    held[0].continue_()
    rerun_until_strip_says(page, "pump.lens")
    press(page, "Projects")
    expect(page.locator("[class*=st-key-open-]").filter(has_text="pump")).to_have_count(1)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    expect(page.get_by_test_id("stFileChip")).to_have_count(0)


def test_leaving_during_an_upload_is_said(page, app_url, held):
    upload(open_recordings(page, app_url), {"slow.wav": wav()})
    wait_for(page, held, 1)
    go_to(page, "Learn")
    expect(page.get_by_text("An upload had not finished")).to_be_visible()
    held[0].abort()
