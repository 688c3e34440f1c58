"""`python -m docs.pictures` makes the manual's pictures and live figure, on the simulated rig."""

import io
import math
from pathlib import Path
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import bearing_core as bc
from bearing_core.api.tune.live_figure import live_figure
from harness import driving

HERE = Path(__file__).parent
N_FRAMES, FRAME_MS, WIDTH = 36, 110, 900
OUTER = "simulated outer, 900 rpm, heavy load, run 1"
SANDBOX = "lesson=sandbox&shape=moons&versus=fn-dbscan&starts=0.2,0.8,0.4,0.9&present=1"


def drag_round_the_map(page: Page) -> list[Image.Image]:
    driving.choose_algorithm(page, "FCMFP")
    driving.fresh(page)
    driving.idle(page)
    plot = page.locator(".plot canvas").last.bounding_box()
    assert plot is not None
    page.mouse.move(*driving.along(page.locator(".observer").last, 0.5))
    page.mouse.down()
    frames = []
    for step in range(N_FRAMES):
        angle = 2 * math.pi * step / N_FRAMES
        x = plot["x"] + plot["width"] * (0.5 + 0.3 * math.cos(angle))
        y = plot["y"] + plot["height"] * (0.5 + 0.25 * math.sin(angle))
        page.mouse.move(x, y)
        page.wait_for_timeout(FRAME_MS)
        frame = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        frame.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        frames.append(frame)
    page.mouse.up()
    return frames


def walk_throughs(page: Page, url: str) -> None:
    for name, query in (("lesson", "lesson=fault&rpm=1200"), ("sandbox", SANDBOX)):
        page.goto(f"{url}/learn?{query}")
        page.locator(".lesson[data-state=settled]").wait_for()
        driving.idle(page)
        page.screenshot(path=HERE / f"{name}.png")
    page.goto(f"{url}/signal?{urlencode({'recording': OUTER})}")
    driving.signal_settled(page)
    driving.idle(page)
    page.screenshot(path=HERE / "signal.png")
    for name in ("diagnose", "trend", "compare", "stability"):
        page.goto(f"{url}/{name}")
        if name == "diagnose":
            page.get_by_text("Press a row").wait_for()
            page.locator(".answers tbody tr").first.click()
        page.locator(".js-plotly-plot").first.wait_for()
        driving.idle(page)
        page.screenshot(path=HERE / f"{name}.png")


def write_live_figure() -> None:
    analysis = bc.analyze(bc.simulate_rig(), bc.Settings(algorithm="fcmfp"))
    live_figure(analysis, "Two-bearing rig").save(HERE / "live.html")


def main() -> None:
    write_live_figure()
    with driving.running_app() as server, sync_playwright() as playwright:
        page = driving.new_page(browser := driving.launch(playwright))
        page.goto(server.url)
        driving.fresh(page)
        driving.idle(page)
        page.screenshot(path=HERE / "tune.png")
        first, *rest = drag_round_the_map(page)
        walk_throughs(driving.new_page(browser), server.url)
    first.save(HERE / "drag.webp", save_all=True, append_images=rest, duration=FRAME_MS, quality=70)


if __name__ == "__main__":
    main()
