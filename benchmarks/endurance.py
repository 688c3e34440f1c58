"""Memory of the server and of the page over ten minutes of dragging."""

import time
from itertools import cycle

import psutil
from playwright.sync_api import sync_playwright

from benchmarks import hand
from benchmarks.hand import M, tune_page
from benchmarks.measuring import report
from harness import driving
from harness.data import DRIVE_END

MINUTES = 10
# Caches fill during the first minutes.
WARM_MINUTES = 2


def main() -> None:
    with sync_playwright() as playwright:
        browser = driving.launch(playwright)
        with tune_page(browser, *DRIVE_END) as (page, pid):
            inspector = page.context.new_cdp_session(page)
            names, start, server, heap = cycle([M, "Clusters c"]), time.monotonic(), [], []
            for minute in range(1, MINUTES + 1):
                while time.monotonic() - start < 60 * minute:
                    # Uneven lengths end each drag on new settings, and so on a new result.
                    seconds = 6 + time.monotonic() % 1.6
                    hand.paints_a_second(page, hand.along_slider(page, next(names)), seconds)
                    driving.fresh(page)
                inspector.send("HeapProfiler.collectGarbage")
                heap.append(inspector.send("Runtime.getHeapUsage")["usedSize"] / 1e6)
                server.append(psutil.Process(pid).memory_info().rss / 1e6)
            frames = hand.painted(page)
    for name, sizes in (("server", server), ("page", heap)):
        warm, last = sizes[WARM_MINUTES - 1], sizes[-1]
        measured = f"{warm:.0f} MB after {WARM_MINUTES} minutes, {last:.0f} MB after {MINUTES}"
        report(f"Memory of the {name}, {frames:,} frames", measured, "flat", last <= 1.1 * warm)


if __name__ == "__main__":
    main()
