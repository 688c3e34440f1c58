from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, sync_playwright

from harness.data import unavailable
from harness.driving import launch, new_page, running_app, settled

# A test's page is gone before optimising its scripts pays, and Playwright asks for stack traces.
SHORT_LIVED = "--js-flags=--no-maglev --no-turbofan --no-enable-lazy-source-positions"
# Spinners repaint for as long as a test waits. And the app compiles Plotly ahead of its first
# chart, which most tests never come to.
NO_IDLE_WORK = """{
  const still = new CSSStyleSheet();
  still.replaceSync(`
    *, ::before, ::after { animation: none !important; transition: none !important }
    [data-testid=stStatusWidget] { display: none !important }`);
  document.adoptedStyleSheets.push(still);
  HTMLHeadElement.prototype.append = function (...nodes) {
    Element.prototype.append.apply(this, nodes.filter((node) => node.rel !== "modulepreload"));
  };
}"""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright, SHORT_LIVED, "--disable-gpu", prefer_shell=True)
        except Error as error:
            unavailable(f"Chromium cannot start: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def app_url(private_cache, browser):
    """One server for all tests; each page has a workspace of its own on it."""
    with running_app() as server:
        yield server.url


@contextmanager
def visiting(browser):
    """Makes new visitors, with Playwright's options. A script error in any tab is a failure."""
    contexts, errors = [], []

    def visitor(**options):
        page = new_page(browser, **options)
        contexts.append(page.context)
        page.context.add_init_script(NO_IDLE_WORK)
        page.context.on(
            "weberror", lambda each: errors.append(each.error.stack or each.error.message)
        )
        return page

    yield visitor
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def visitor(browser):
    with visiting(browser) as visitor:
        yield visitor


@pytest.fixture
def page(visitor):
    return visitor()


@pytest.fixture(scope="module")
def module_tune(browser, app_url):
    with visiting(browser) as visitor:
        page = visitor()
        page.goto(app_url)
        yield page


@pytest.fixture
def shared_tune(module_tune):
    """Tune, loaded once for a file's tests that change only what Undo takes back."""
    settled(module_tune)
    yield module_tune
    settled(module_tune)
    undo = module_tune.locator(".controls").get_by_role("button", name="Undo", exact=True)
    while undo.is_enabled():
        undo.click()
        settled(module_tune)


@pytest.fixture
def tune(page, app_url):
    """Tune, for a new visitor."""
    page.goto(app_url)
    settled(page)
    return page
