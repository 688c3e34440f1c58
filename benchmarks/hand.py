"""Dragging on the Tune page with real pointer events, and counting the frames that are painted."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page

from harness.driving import along, fresh, new_page, running_app, slider

Path = Callable[[float], tuple[float, float]]
MOVES_A_SECOND = 60
SWEEP_SECONDS = 0.8

M = "Fuzzifier m"


@contextmanager
def tune_page(browser: Browser, *arguments: object) -> Iterator[tuple[Page, int]]:
    """The Tune page of a new server, and that server's process id."""
    with running_app(*arguments) as server:
        page = new_page(browser)
        page.goto(server.url)
        fresh(page)
        yield page, server.pid
        page.context.close()


def painted(page: Page, counter: str = ".tune") -> int:
    return int(page.locator(counter).get_attribute("data-painted") or 0)


def along_slider(page: Page, name: str) -> Path:
    """To and fro over nearly all of a slider."""
    handle = slider(page, name)
    handle.scroll_into_view_if_needed()
    (left, y), (right, _) = along(handle, 0.05), along(handle, 0.95)
    return lambda seconds: (left + (right - left) * abs(seconds / SWEEP_SECONDS % 2 - 1), y)


def round_the_plot(page: Page) -> Path:
    """From the focal point's handle, in a widening circle."""
    x, y = along(page.locator(".observer").last, 0.5)
    return lambda t: (x + 150 * min(t, 1) * math.cos(3 * t), y + 120 * min(t, 1) * math.sin(3 * t))


def paints_a_second(page: Page, path: Path, seconds: float = 4.0, counter: str = ".tune") -> float:
    page.mouse.move(*path(0))
    page.mouse.down()
    before, start = painted(page, counter), time.perf_counter()
    while (now := time.perf_counter() - start) < seconds:
        page.mouse.move(*path(now))
        time.sleep(max(0, now + 1 / MOVES_A_SECOND - (time.perf_counter() - start)))
    rate = (painted(page, counter) - before) / (time.perf_counter() - start)
    page.mouse.up()
    return rate
