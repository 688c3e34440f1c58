"""Stability and Compare on the drive end: until the first picture, and until all is there."""

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import report
from harness import driving
from harness.data import DRIVE_END

TARGETS = {"first picture": 2.0, "complete": 10.0}
# Timed by the page's own frames: asking from outside would add to the browser's load.
_STOPWATCH = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const drawn = (chart) => chart.querySelector(".trace");
  window.watched = new Promise((resolve) => addEventListener("pointerdown", ({ timeStamp }) => {
    let first;
    const look = () => {
      const [charts, now] = [all("[data-testid=stPlotlyChart]"), performance.now() - timeStamp];
      if (charts.some(drawn)) first ??= now;
      const ended = all("[data-test-script-state=notRunning]").length;
      if (first && ended && charts.every(drawn)) resolve([first, now]);
      else setTimeout(() => requestAnimationFrame(look), 50);
    };
    look();
  }, { once: true, capture: true }));
}"""


def seconds_on(page: Page, url: str, title: str) -> tuple[float, float]:
    """From a click in the header of a settled Tune page."""
    page.goto(url)
    driving.fresh(page)
    driving.idle(page)
    page.evaluate(_STOPWATCH)
    driving.go_to(page, title)
    first, complete = page.evaluate("window.watched")
    return first / 1000, complete / 1000


def main() -> None:
    with sync_playwright() as playwright:
        browser = driving.launch(playwright)
        for title in ("Stability", "Compare"):
            with driving.running_app(*DRIVE_END) as server:
                first, second = (
                    seconds_on(driving.new_page(browser), server.url, title) for _ in range(2)
                )
            for (part, target), cold, shared in zip(TARGETS.items(), first, second, strict=True):
                measured = f"{cold:.1f} s; a second visitor {shared:.1f} s ({cold / shared:.1f}×)"
                report(f"{title}, {part}", measured, f"≤ {target:g} s", cold <= target)


if __name__ == "__main__":
    main()
