"""Reopening a project, an autosave with figures, and the server's memory with idle visitors.

`python -m benchmarks.projects OTHER` also reopens one with the checkout at the path OTHER.
"""

import base64
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import psutil
from playwright.sync_api import Browser, sync_playwright

from bearing_core.api.signal.report_figures import AddedFigure, add_figure
from bearing_core.projects.store import ProjectStore
from bearing_core.session.session import Session
from benchmarks.measuring import checkouts, report
from harness import driving
from harness.data import DRIVE_END, ROOT

VISITORS, STARTS = 200, 3
# Each checkout makes the project in its own format.
_MAKE_PROJECT = """
import sys
from pathlib import Path
from bearing_core.projects.store import ProjectStore
from bearing_core.server.users import OWNER
from bearing_core.session.session import Session
from harness.sessions import upload

home, *paths = map(Path, sys.argv[1:])
session = Session(ProjectStore(home / OWNER))
upload(session, {path.name: path.read_bytes() for path in paths})
session.autosave.flush()
"""


def _to_contours(browser: Browser, checkout: Path, home: Path) -> tuple[float, float]:
    """Seconds from the command, and from when the server is up."""
    page, start = driving.new_page(browser), time.perf_counter()
    with driving.running_app(home=home, cwd=checkout) as server:
        up = time.perf_counter()
        page.goto(server.owner_url)
        page.locator(".tune[data-painted]").wait_for()
        end = time.perf_counter()
    page.context.close()
    return end - start, end - up


def _medians(browser: Browser, checkout: Path, home: Path) -> list[float]:
    # The first start computes the features.
    starts = [_to_contours(browser, checkout, home) for _ in range(STARTS + 1)][1:]
    return [statistics.median(each) for each in zip(*starts, strict=True)]


def reopening(browser: Browser, folder: Path) -> None:
    measured = []
    for number, checkout in enumerate(checkouts()):
        home = folder / f"cwru-{number}"
        command = [sys.executable, "-c", _MAKE_PROJECT, *map(str, [home, *DRIVE_END])]
        subprocess.run(command, cwd=checkout, check=True)
        measured.append(_medians(browser, checkout, home))
    (project, once_up), *others = measured
    rig, rig_once_up = _medians(browser, ROOT, folder / "rig")
    beside = f"{project:.1f} s; {project / rig:.2f}× the simulated rig's {rig:.1f} s"
    report("Command to contours, reopening the drive end", beside, "≤ 1×", project <= rig)
    beside = f"{once_up:.1f} s; the rig {rig_once_up:.1f} s"
    beside += "".join(f"; other {each:.1f} s" for _, each in others)
    report("The same, from when the server is up", beside, "≤ 1 s", once_up <= 1)


def autosave(folder: Path) -> None:
    session, medians = Session(ProjectStore(folder / "figures")), []
    for n_figures in (0, 20):
        for _ in range(n_figures):
            image = base64.b64encode(os.urandom(300_000)).decode()
            add_figure(session.project, AddedFigure("", f"data:image/png;base64,{image}"))
        seconds = []
        for number in range(30):
            session.project.preferences["count"] = number
            start = time.perf_counter()
            session.autosave.flush()
            seconds.append(time.perf_counter() - start)
        medians.append(statistics.median(seconds))
    bare, full = medians
    measured = f"{1e3 * full:.1f} ms; {full / bare:.1f}× that with none"
    report("An autosave with 20 report figures of 300 kB", measured)


def idle_visitors(browser: Browser) -> None:
    """One loads the page. The others send what Tune sends when m is moved, and then rest."""
    with driving.running_app() as server:
        page = driving.new_page(browser)
        page.goto(server.url)
        driving.fresh(page)
        process = psutil.Process(server.pid)
        before = process.memory_info().rss
        for number in range(VISITORS):
            page.context.clear_cookies()
            page.request.get(server.url)
            move = {"values": {"m": 1.3 + number / VISITORS}, "begins": True}
            answer = page.request.post(f"{server.url}/lens/live/tune/frame", data=move).json()
            if "error" in answer:
                raise RuntimeError(answer["error"])
        after = process.memory_info().rss
    measured = f"{after / 1e6:.0f} MB; {after / before:.2f}× the {before / 1e6:.0f} MB with one"
    report(f"Server's memory with {VISITORS} idle visitors", measured)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, BEARING_LENS_CACHE=str(Path(folder, "cache"))),
        sync_playwright() as playwright,
    ):
        browser = driving.launch(playwright)
        reopening(browser, Path(folder))
        autosave(Path(folder))
        idle_visitors(browser)


if __name__ == "__main__":
    main()
