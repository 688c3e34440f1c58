"""Starting the app and driving it in Chromium, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from harness.data import ROOT

COMMAND = (sys.executable, "-m", "bearing_core")
PATIENCE_MS = int(os.environ.get("BEARING_LENS_PATIENCE_MS", 90_000))
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
_DRAWN = """document.querySelector("[data-test-script-state=notRunning]") &&
  !document.querySelector("[data-testid=stSkeleton]")"""

expect.set_options(timeout=PATIENCE_MS)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(command, port, cwd=ROOT, home=None, **options):
    """Run a server until the block ends, with a data folder of its own unless `home` is given.

    The process has a visitor's address in `url`, and the owner's in `owner_url`.
    """
    scratch = tempfile.TemporaryDirectory()
    home = Path(home or scratch.name)
    options = {"stdout": subprocess.DEVNULL, **options}
    environment = {**os.environ, "BEARING_LENS_HOME": str(home)}
    process = subprocess.Popen([*map(str, command)], cwd=cwd, env=environment, **options)
    process.url = f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _answers(port):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        if (key := home / "key").exists():
            process.owner_url = f"{process.url}/?key={key.read_text()}"
        yield process
    finally:
        process.kill()
        process.wait()
        scratch.cleanup()


def running_app(*arguments, command=COMMAND, cwd=ROOT, port=None, browser=False, **options):
    port, quiet = port or free_port(), [] if browser else ["--no-browser"]
    return listening([*command, *arguments, *quiet, "--port", port], port, cwd, **options)


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def launch(playwright, *flags, prefer_shell=False):
    """The browser named by `BEARING_LENS_CHROMIUM`, one on the PATH, or Playwright's own.

    The headless shell opens a page at half the cost, but benchmarks want what users have.
    """
    whole, shell = ["chromium", "chromium-browser", "google-chrome"], ["chromium-headless-shell"]
    found = filter(None, map(shutil.which, shell + whole if prefer_shell else whole + shell))
    path = os.environ.get("BEARING_LENS_CHROMIUM") or next(found, None)
    return playwright.chromium.launch(executable_path=path, args=[*QUIET_FLAGS, *flags])


def new_page(browser, **options):
    """A page in a browser profile of its own, so with projects of its own."""
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
    context.set_default_timeout(PATIENCE_MS)
    context.on("page", lambda page: setattr(page, "runs", ScriptRuns(page)))
    return context.new_page()


class ScriptRuns:
    """Whether Streamlit has run all that a page asked for, read from their websocket.

    The page itself shows no sign between asking for a run and hearing that it has begun.
    """

    def __init__(self, page):
        self.n_asked, self.state = 0, "asked"
        page.on("websocket", self._follow)

    def _follow(self, socket):
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self.n_asked, self.state = self.n_asked + 1, "asked"

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self.state = "running"
        elif message.HasField("script_finished") and self.state == "running":
            again = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.state = "asked" if again else "finished"


def until(page, condition):
    """Wait for a condition outside the page, while Playwright goes on delivering events."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline, "the condition was never met"
        page.wait_for_timeout(30)


def go_to(page, title):
    page.get_by_test_id("stHeader").get_by_role("link", name=title).click()


def settled(page):
    expect(page.locator(".tune")).to_have_attribute("data-state", "settled")


def fresh(page):
    """Wait for the settled picture and its stability score."""
    settled(page)
    expect(page.locator(".stability")).to_have_attribute("data-state", "fresh")


def signal_settled(page):
    """Wait until every chart of the Signal page, or of the compact view, shows the present view."""
    expect(page.locator(".signal:visible")).to_have_attribute("data-state", "settled")


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def along(locator, share):
    """The pixel at a share of the way along an element."""
    box = locator.bounding_box()
    return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2


def type_value(page, name, value):
    box = page.get_by_role("textbox", name=f"{name}, typed")
    box.fill(str(value))
    box.press("Enter")


def choose_algorithm(page, title):
    settled(page)
    if (radio := page.get_by_role("radio", name=title, exact=True)).count():
        radio.click()
    else:
        page.get_by_role("combobox", name="More algorithms").select_option(label=title)
    settled(page)


def expect_algorithm(page, key):
    expect(page.locator(".tune")).to_have_attribute("data-algorithm", key)


def open_tab(page, title):
    """One of the views beside Tune's map."""
    page.locator(".tune").get_by_role("tab", name=title).click()


def picture(page):
    """The live plot's pixels."""
    page.evaluate(TWO_FRAMES)
    return page.locator(".plot canvas").last.evaluate("canvas => canvas.toDataURL()")


def window_pixel(page):
    """Move the pointer over the plot until it rests on a window, and say where that is."""
    canvas = page.locator(".plot canvas").last
    box = canvas.bounding_box()
    for down in (0.5, 0.4, 0.6, 0.3, 0.7):
        for across in range(20, int(box["width"]), 20):
            place = box["x"] + across, box["y"] + down * box["height"]
            page.mouse.move(*place)
            if "pointing" in (canvas.get_attribute("class") or ""):
                return place
    raise AssertionError("the pointer met no window")


def idle(page):
    """Wait until Streamlit has run all that was asked, and drawn every element."""
    expect(page.get_by_test_id("stHeader").locator("a").first).to_be_attached()
    page.evaluate(TWO_FRAMES)  # A widget sends its value only after it has been drawn.
    n_asked = None
    while n_asked != page.runs.n_asked:  # What one run draws may ask for another.
        until(page, lambda: page.runs.state == "finished")
        n_asked = page.runs.n_asked
        page.wait_for_function(_DRAWN, polling=50)
        page.evaluate(TWO_FRAMES)


@contextmanager
def rerunning(page):
    """For input that Streamlit sends only after a pause: waits for the run that it sets off."""
    idle(page)
    n_asked = page.runs.n_asked
    yield
    until(page, lambda: page.runs.n_asked > n_asked)
    idle(page)


def saved_figure(page, form=None):
    """What Tune's camera saves, after choosing a format under Save or export."""
    if form:
        page.get_by_role("button", name="Save or export").click()
        page.get_by_role("radio", name=form).click()
        idle(page)
        page.keyboard.press("Escape")
        settled(page)
    with page.expect_download() as download:
        page.locator(".tune").get_by_role("button", name="Save this figure").click()
    return download.value.path().read_bytes()
