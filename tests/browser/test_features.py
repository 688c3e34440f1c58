"""The Features page, on six uploaded recordings."""

import re

from playwright.sync_api import expect

from harness.driving import go_to, settled
from tests.browser.recordings_steps import open_recordings, strip_says, upload
from tests.projects.files import two_classes, zipped


def pick(page, name, words):
    box = page.get_by_role("combobox", name=name)
    box.click()
    box.fill(words)
    page.get_by_role("option").filter(has_text=words).first.click()


def test_features_are_removed_and_added_by_hand_and_tune_uses_them(page, app_url):
    upload(open_recordings(page, app_url), {"set.zip": zipped(two_classes())})
    strip_says(page, "6 recordings · 2 classes")
    go_to(page, "Features")
    heading = page.get_by_role("heading", name=re.compile(r"\d+ features? of"))
    count = int(heading.inner_text().split()[0])
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(2)
    pick(page, "Add a feature", "skewness")
    expect(heading).to_contain_text(f"{count + 1} features of")
    expect(page.locator(".st-key-chosen")).to_contain_text("skewness")
    for left in (count, count - 1):
        page.locator(".st-key-remove-1 button:visible").click()
        expect(heading).to_contain_text(f"{left} features of")
    go_to(page, "Tune")
    settled(page)
    expect(page.locator(".foot").last).to_contain_text(f"map of {count - 1} features")
