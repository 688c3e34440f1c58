"""A student works through a lecturer's lessons, on Learn, Tune and Signal."""

import re

import pytest
from playwright.sync_api import expect

from bearing_core.lessons.starter_lab import write_lab
from harness import driving
from harness.driving import running_app, type_value

ANSWER = "<b>Seven</b>, or r = c + 1"


@pytest.fixture
def lab(tmp_path):
    write_lab(tmp_path / "lab")
    return tmp_path / "lab"


def press(where, name):
    where.get_by_role("button", name=name).click()


def test_tasks_tick_on_tune_and_signal_and_answers_outlast_a_restart(page, lab, tmp_path):
    serving = {"home": tmp_path / "home", "port": driving.free_port()}
    panel = page.get_by_role("region", name="Tasks")
    task, box = panel.locator("li.current"), panel.get_by_role("textbox", name="Your answer")
    with running_app("--lessons", lab, **serving) as server:
        page.goto(f"{server.url}/learn")
        press(page.locator("[data-task=many]"), "Open Tune")
        driving.settled(page)
        expect(task.locator(".see")).to_be_hidden()
        press(task, "Show me")
        expect(page.locator(".tune")).to_have_attribute("data-clusters", "10")
        expect(task.locator(".see")).to_be_visible()
        tune = page.locator(".tune").bounding_box()
        assert panel.bounding_box()["y"] < tune["y"] < tune["y"] + tune["height"] <= 768
        type_value(page, "Clusters c", 7)
        for _ in range(2):
            press(panel, "Next task")
        box.press_sequentially(ANSWER[:12])
        expect(task.get_by_role("status")).to_contain_text("Saved.")
    box.press_sequentially(ANSWER[12:])
    expect(task.get_by_role("status")).to_contain_text("Not saved yet")
    with running_app("--lessons", lab, **serving) as server:
        expect(task.get_by_role("status")).to_contain_text("Saved.")
        page.evaluate("sessionStorage.clear()")
        page.goto(f"{server.url}/learn")
        expect(page.locator("[data-task=follow] textarea")).to_have_value(ANSWER)
        expect(page.locator("li.done")).to_have_count(2)

        path = lab / "3-faults.toml"
        path.write_text(path.read_text("utf-8").replace("Name each", "Spot each"), "utf-8")
        (lab / "4-more.toml").write_text('title = "More"\ntxet = "x"', "utf-8")
        page.goto(f"{server.url}/learn?lesson=faults")
        expect(page.locator(".story h2")).to_have_text("Spot each fault")
        expect(page.get_by_text("4-more.toml, line 2")).to_be_visible()
        press(page.locator("[data-task=band]"), "Open simulated outer")
        press(task, "Show me")
        expect(task.locator(".see")).to_be_visible()
        for _ in range(2):
            press(panel, "Next task")
        press(page.locator(".signal .choices"), "Orders")
        expect(task.locator(".see")).to_be_visible()
        for _ in range(2):
            press(panel, "Next task")
        expect(page).to_have_url(re.compile("recording=simulated.inner"))
        press(panel, "Faults")
        expect(page.locator(".story h2")).to_have_text("Spot each fault")
