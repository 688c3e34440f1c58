"""The project is the one source of truth: across tabs, addresses and restarts."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

import bearing_core as bc
from bearing_core.projects.store import ProjectStore
from bearing_core.storage import OWNER
from harness.data import ROOT
from harness.driving import (
    COMMAND,
    choose_algorithm,
    expect_algorithm,
    free_port,
    fresh,
    go_to,
    idle,
    running_app,
    settled,
    type_value,
    until,
)
from tests.browser.recordings_steps import (
    cell,
    click_tick,
    open_recordings,
    press,
    strip_says,
    switch_project,
    type_in_cell,
    upload,
)
from tests.projects.files import added, two_classes, write

M, SPEED = "Fuzzifier m", 4
STANDING = "**/lens/standing"


def typed(page, name):
    return page.get_by_role("textbox", name=f"{name}, typed")


def download(page, menu, button, folder):
    press(page, menu)
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button).click()
    page.keyboard.press("Escape")
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def open_file(page, menu, key, path):
    press(page, menu)
    page.locator(f"[class*=st-key-upload_{key}_] input").set_input_files(path)


@pytest.fixture
def own(page, app_url):
    """Tune, on six uploaded recordings."""
    upload(open_recordings(page, app_url), two_classes())
    strip_says(page, "6 recordings")
    press(page, "See the clusters")
    settled(page)
    return page


def second_tab(page, url):
    other = page.context.new_page()
    other.goto(url)
    return other


def test_a_saved_analysis_replaces_the_view_and_a_reload_keeps_its_settings(
    page, app_url, tmp_path
):
    settings = bc.Settings(algorithm="gk", n_clusters=2, parameters={"m": 1.6})
    bc.analyze(added(two_classes()).recordings, settings).save(tmp_path / "pump.lens")
    page.goto(app_url)
    settled(page)
    type_value(page, M, 2.5)
    page.wait_for_url("**m=2.5*")
    open_file(page, "Save or export", "lens", tmp_path / "pump.lens")
    for _ in range(2):
        strip_says(page, "pump.lens")
        expect_algorithm(page, "gk")
        expect(typed(page, M)).to_have_value("1.6")
        expect(page.locator(".tune")).to_have_attribute("data-clusters", "2")
        page.evaluate("history.replaceState(history.state, '', '?m=2.5')")
        page.reload()


def test_labelling_by_names_shows_the_new_classes_at_once(page, app_url):
    files = {f"{n}.wav": content for n, content in enumerate(two_classes().values())}
    upload(open_recordings(page, app_url), files)
    strip_says(page, "no labels")
    press(page, "See the clusters")
    settled(page)
    for name, value in (("Clusters c", 2), (M, 1.5), (M, 1.7)):
        type_value(page, name, value)
        fresh(page)
    idle(page)
    page.get_by_role("tab", name="Names").click()
    for cluster, name in enumerate(("quiet", "loud")):
        idle(page)
        page.get_by_role("textbox", name=f"Cluster {cluster}").fill(name)
        page.keyboard.press("Enter")
    press(page, "Label 6 recordings by these names")
    strip_says(page, "2 classes")
    expect(page.locator(".tune")).to_contain_text("Agreement")


def test_a_tab_exports_what_it_shows_never_writes_back_and_catches_up(own, app_url, tmp_path):
    choose_algorithm(own, "GK")
    fresh(own)
    idle(own)
    own.route(STANDING, lambda route: route.fulfill(json={"unsaved": False}))  # as if hidden
    other = second_tab(own, app_url)
    settled(other)
    choose_algorithm(other, "k-means")
    fresh(other)
    expect_algorithm(own, "gk")
    saved = download(own, "Save or export", "Save this analysis", tmp_path)
    assert bc.load(saved).settings.algorithm == "gk"
    type_value(own, "Clusters c", 4)
    expect_algorithm(own, "kmeans")
    expect(own.get_by_text("had changed in another tab")).to_be_visible()
    expect(typed(own, "Clusters c")).to_have_value("2")
    own.unroute(STANDING)
    choose_algorithm(other, "FCM")
    expect_algorithm(own, "fcm")


def test_a_finished_stability_page_catches_up(own, app_url):
    go_to(own, "Stability")
    verdicts = own.get_by_test_id("stTable").first.locator("tbody tr")
    expect(verdicts).to_have_count(2)
    idle(own)
    other = second_tab(own, app_url)
    settled(other)
    type_value(other, "Clusters c", 3)
    expect(verdicts).to_have_count(3)


def test_a_reload_with_an_old_address_reverts_nothing_and_a_link_applies_once(own, app_url):
    type_value(own, M, 1.5)
    own.wait_for_url("**m=1.5*")
    link = own.url
    own.route(STANDING, lambda route: route.fulfill(json={"unsaved": False}))
    other = second_tab(own, f"{app_url}/?m=1.5&window_length=1024")
    settled(other)
    assert own.url == link
    own.reload()
    own.wait_for_url("**window_length=1024*")
    own.goto(link)
    settled(own)
    assert "window_length" not in own.url
    other.wait_for_url(lambda url: "window_length" not in url)


def test_removing_closes_its_form_and_is_undone_one_step_at_a_time(page, app_url):
    upload(open_recordings(page, app_url), two_classes())
    strip_says(page, "6 recordings")
    type_in_cell(page, 1, SPEED, "1200")
    expect(page.get_by_role("button", name="Discard edits")).to_be_visible()
    click_tick(page, 0)
    expect(page.get_by_role("button", name="Edit 1 ticked")).to_be_visible()
    for wanted in ("inner", ""):
        page.get_by_role("textbox", name="Find").fill(wanted)
        page.keyboard.press("Enter")
        idle(page)
    press(page, "Edit 1 ticked")
    page.get_by_role("textbox", name="Label", exact=True).fill("Inner")
    press(page, "Apply")
    expect(page.get_by_role("button", name="Apply")).to_have_count(0)
    expect(cell(page, 0, 2)).to_have_text("inner")
    press(page, "Remove 1 ticked")
    press(page, "Remove 1 recording")
    strip_says(page, "5 recordings")
    expect(page.get_by_role("button", name=re.compile(r"Remove \d+ recording"))).to_have_count(0)
    press(page, "Undo")
    strip_says(page, "6 recordings")
    press(page, "Undo")
    expect(cell(page, 0, 2)).to_have_text("normal")
    expect(cell(page, 1, SPEED)).to_have_text("1200")


def test_the_owners_work_survives_a_kill_and_is_found_by_the_printed_address(
    page, visitor, tmp_path, monkeypatch
):
    home, port, opened = tmp_path / "home", free_port(), tmp_path / "opened"
    write(tmp_path, {"browser": f'#!/bin/sh\necho "$1" > {opened}\n'.encode()})
    (tmp_path / "browser").chmod(0o700)
    monkeypatch.setenv("BROWSER", str(tmp_path / "browser"))
    with running_app(home=home, port=port, browser=True, stdout=subprocess.PIPE, text=True) as app:
        printed = next(word for line in app.stdout for word in line.split() if "://" in word)
        page.goto(printed)
        settled(page)
        assert "key" not in page.url
        until(page, lambda: opened.exists() and opened.read_text().strip() == printed)
        go_to(page, "Recordings")
        idle(page)
        upload(page, two_classes())
        strip_says(page, "6 recordings")
        press(page, "Projects")
        page.get_by_role("textbox", name="Name of this project").fill("Pump 7")
        page.keyboard.press("Enter")
        strip_says(page, "Pump 7")
        page.keyboard.press("Escape")
        monkeypatch.setenv("BEARING_LENS_HOME", str(home))
        second = subprocess.run(
            [*COMMAND, "--no-browser"], cwd=ROOT, capture_output=True, text=True
        )
        assert second.returncode and "already running" in second.stderr and printed in second.stderr
        press(page, "See the clusters")
        settled(page)
        type_value(page, M, 1.3)
        page.wait_for_url("**m=1.3*")
        store = ProjectStore(home / OWNER)
        [saved] = [each.id for each in store.summaries() if each.title == "Pump 7"]
        until(page, lambda: "1.3" in str(store.load(saved).tuning.settings))
    expect(page.get_by_role("alert").filter(has_text="is not running")).to_be_visible()
    with running_app(home=home, port=port) as app:
        expect(page.get_by_text("is not running")).to_have_count(0)
        other = visitor()
        other.goto(app.url)
        strip_says(other, "Simulated")
        other.goto(printed)
        strip_says(other, "Pump 7")
        expect(typed(other, M)).to_have_value("1.3")


def test_a_project_is_exported_deleted_and_opened_again(own, tmp_path):
    type_value(own, M, 1.3)
    own.wait_for_url("**m=1.3*")
    file = download(own, "Projects", "Export this project", tmp_path)
    switch_project(own, "Two-bearing rig")
    expect(own.locator(".tune")).to_have_attribute("data-clusters", "7")
    press(own, "Projects")
    press(own, "Delete")
    press(own, "Delete Your recordings")
    expect(own.get_by_role("button", name="Your recordings")).to_have_count(0)
    open_file(own, "Projects", "lensproject", file)
    strip_says(own, "6 recordings")
    expect(typed(own, M)).to_have_value("1.3")
