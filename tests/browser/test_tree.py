"""The cluster tree, by mouse, keyboard and touch."""

from playwright.sync_api import expect

from harness.driving import picture, settled


def grown(page, address):
    page.goto(address)
    settled(page)
    expect(page.locator(".cluster-tree .fork").first).to_be_visible()
    return page.get_by_role("slider", name="Cluster tree")


def middle(locator):
    # The tree is drawn anew as each mark arrives, and an element that has just gone has no box.
    box = next(filter(None, (locator.bounding_box() for _ in range(20))))
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_count(page, count):
    expect(page.locator(".tune")).to_have_attribute("data-clusters", str(count))
    settled(page)
    expect(page.locator(".cluster-tree")).not_to_have_attribute("data-state", "stale")


def test_a_drag_sets_the_count_and_a_fork_lights_the_map(page, app_url):
    tree = grown(page, app_url)
    expect(tree).to_be_in_viewport(ratio=1)
    plain = picture(page)
    page.mouse.move(*middle(page.locator(".cluster-tree .fork").first))
    expect(page.locator(".cluster-tree .readout")).to_contain_text("higher in")
    assert picture(page) != plain

    page.mouse.move(*middle(tree.locator(".present b")))
    page.mouse.down()
    page.mouse.move(*middle(tree.locator("text").nth(2)), steps=4)
    page.mouse.up()
    expect_count(page, 3)
    level = page.get_by_role("group", name="Levels").get_by_role("button", name="7, suggested")
    expect(level).to_have_text("7, suggested")
    level.click()
    expect_count(page, 7)
    expect(level).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".cluster-tree .marks")).to_contain_text("holds")

    tree.press("ArrowDown")
    expect_count(page, 8)
    tree.press("ArrowLeft")
    expect(page.locator(".cluster-tree .readout")).to_contain_text("at 8 clusters")


def test_a_finger_taps_a_fork_and_sets_zeta(visitor, app_url):
    page = visitor(has_touch=True)
    tree = grown(page, app_url + "/?algorithm=fcmfp")
    page.touchscreen.tap(*middle(page.locator(".cluster-tree .fork").first))
    expect(page.locator(".cluster-tree .readout")).to_contain_text("higher in")
    expect_count(page, 7)
    row = tree.locator("text").nth(1)
    count = row.text_content()
    page.touchscreen.tap(*middle(row))
    expect_count(page, count)
    assert "zeta=" in page.url
