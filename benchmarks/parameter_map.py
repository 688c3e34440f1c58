"""How soon the parameter map shows and fills on the drive end, and whether it slows a drag."""

import sys
import time

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks import hand
from benchmarks.hand import M, tune_page
from benchmarks.measuring import report
from harness import driving
from harness.data import DRIVE_END

FIRST_S, COMPLETE_S = 2, 15
# Two drags of the same slider differ by about this much.
LEAST_SHARE = 0.9
_UNTIL = """(chart, states) => new Promise((resolve) => {
  const look = () => states.split("|").includes(chart.dataset.state) && resolve();
  new MutationObserver(look).observe(chart, { attributeFilter: ["data-state"] });
  look();
})"""


def at_rest(page: Page) -> None:
    driving.fresh(page)
    expect(page.locator(".slider .plateau.faded:visible")).to_have_count(0)
    driving.idle(page)


def report_filling(page: Page, name: str, start: float) -> None:
    times = []
    for state in ("filling|complete", "complete"):
        page.locator(".parameter-map").evaluate(_UNTIL, state)
        times.append(time.perf_counter() - start)
    first, complete = times
    cells = page.locator(".parameter-map rect").count()
    measured = f"first {first:.1f} s, all {cells} cells {complete:.1f} s"
    met = first <= FIRST_S and complete <= COMPLETE_S
    report(f"Parameter map, {name}", measured, f"≤ {FIRST_S}, {COMPLETE_S} s", met)


def colour_by(page: Page, measure: str) -> None:
    page.get_by_role("combobox", name="Colour the parameter map by").select_option(measure)


def drag_rate(page: Page) -> float:
    return hand.paints_a_second(page, hand.along_slider(page, M))


def main() -> None:
    with sync_playwright() as playwright:
        browser = driving.launch(playwright)
        for title in sys.argv[1:] or ("FCM", "GK", "FCMFP", "FN-DBSCAN"):
            # A new server for each, so that every map has to start its worker.
            with tune_page(browser, *DRIVE_END) as (page, _):
                driving.choose_algorithm(page, title)
                at_rest(page)
                start = time.perf_counter()
                driving.open_tab(page, "Parameter map")
                report_filling(page, title, start)
                start = time.perf_counter()
                colour_by(page, "stability")
                report_filling(page, f"{title}, stability", start)
        with tune_page(browser, *DRIVE_END) as (page, _):
            drag_rate(page)
            at_rest(page)
            alone = drag_rate(page)
            driving.open_tab(page, "Parameter map")
            colour_by(page, "stability")
            page.wait_for_timeout(4000)
            expect(page.locator(".parameter-map")).to_have_attribute("data-state", "filling")
            beside = drag_rate(page)
            measured = f"{beside:.0f}; alone {alone:.0f}; {beside / alone:.2f}×"
            met = beside >= LEAST_SHARE * alone
            report("Paints a second while the map fills", measured, f"≥ {LEAST_SHARE}×", met)


if __name__ == "__main__":
    main()
