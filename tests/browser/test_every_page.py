"""Each page, whatever it shows: to axe-core's rules, on a phone, and in Firefox and WebKit."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from harness.data import ROOT, unavailable
from harness.driving import TWO_FRAMES, fresh, idle, until
from tests.browser.firefox import firefox_tab
from tests.browser.webkit import webkit_tab

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("[a-z]*.py"))
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
# In the page and in the live views' shadow trees.
FIND = """((selector) => [...document.querySelectorAll("div")].map((each) => each.shadowRoot)
  .concat(document).flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]))"""
PICTURE = "canvas, .js-plotly-plot .main-svg, .answers table"
PAINTED = """(each.tagName !== "CANVAS" ||
  each.getContext("2d")?.getImageData(0, 0, each.width, each.height).data.some(Boolean))"""
UNSETTLED = '[data-state="loading"], [data-state="moving"]'
REDRAWN = """charts => charts.every((each) =>
  Math.abs(each.clientWidth - each.closest("[data-testid=stFullScreenFrame]").clientWidth) < 2)"""
every_page = pytest.mark.parametrize("name", PAGES)


def address(url, name):
    return f"{url}/{name}".removesuffix("tune")


def visit(page, url, name):
    page.goto(address(url, name))
    expect(page.locator(PICTURE).first).to_be_attached()
    expect(page.locator(UNSETTLED)).to_have_count(0)
    if name == "tune":
        fresh(page)
    idle(page)


def violations(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    run = "async options => (await axe.run(options)).violations"
    found = page.evaluate(run, {"runOnly": RULES, "resultTypes": ["violations"]})
    return [
        (rule["id"], node["html"][:200], node["failureSummary"][:260])
        for rule in found
        for node in rule["nodes"]
    ]


def overprinted(page):
    """Pairs of a chart's titles and keys that lie on one another."""
    titles = page.locator(".annotation-text, .st-key-descriptors .legendtext").filter(
        has_text=re.compile(r".{9}")
    )
    boxes = titles.evaluate_all("all => all.map(x => [x.textContent, x.getBoundingClientRect()])")
    return [
        (one, other)
        for (one, a), (other, b) in combinations(boxes, 2)
        if max(a["left"], b["left"]) < min(a["right"], b["right"]) and abs(a["y"] - b["y"]) < 10
    ]


@every_page
def test_it_is_accessible_light_and_dark_and_fits_a_phone(page, app_url, name):
    if not AXE.exists():
        unavailable("axe-core is not installed: run `npm ci`")
    page.set_viewport_size({"width": 1366, "height": 3600})  # axe skips what is scrolled away
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        visit(page, app_url, name)
        assert not violations(page), scheme
    page.set_viewport_size({"width": 390, "height": 844})
    charts = page.locator(".js-plotly-plot .main-svg:first-child:visible")
    until(page, lambda: charts.evaluate_all(REDRAWN))
    page.evaluate(TWO_FRAMES)
    assert not overprinted(page)
    main = page.get_by_test_id("stMain")
    until(page, lambda: main.evaluate("main => main.scrollWidth <= main.clientWidth"))


@pytest.fixture(scope="module", params=[firefox_tab, webkit_tab], ids=["firefox", "webkit"])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@every_page
def test_it_draws_in_other_browsers(tab, app_url, name):
    tab.goto("about:blank")  # Leaving a page cuts its requests short, which is logged.
    tab.value_of("1")
    tab.errors.clear()
    tab.goto(address(app_url, name))
    tab.wait_for(f"{FIND}('{PICTURE}').some((each) => each.clientWidth > 100 && {PAINTED})")
    tab.wait_for(f"{FIND}('[data-test-script-state=notRunning]').length")
    tab.wait_for(f"!{FIND}('{UNSETTLED}').length")
    failures = "[data-testid=stAlertContentError], [data-testid=stException], .error:not([hidden])"
    assert not tab.value_of(f"{FIND}('{failures}').map((each) => each.textContent).join()")
    assert not tab.errors
