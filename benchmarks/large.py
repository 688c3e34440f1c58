"""Dragging, and the server's memory, at 22,000 windows."""

import tempfile
import threading
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from scipy.io import loadmat, savemat

from benchmarks import hand
from benchmarks.measuring import report
from harness import driving
from harness.data import DRIVE_END


def write_ten_classes(folder: Path, copies: int) -> None:
    """Each copy has noise of its own, at 5 % of the signal, so that no cache can share work."""
    random = np.random.default_rng(0)
    for path in DRIVE_END:
        original = loadmat(path)
        for copy in range(copies):
            noisy = {
                name: values + random.normal(0, 0.05 * values.std(), values.shape)
                for name, values in original.items()
                if not name.startswith("__")
            }
            savemat(folder / f"{path.stem}_{copy}.mat", noisy)


def main() -> None:
    sizes, done = [], threading.Event()

    def watch(pid: int) -> None:
        while not done.wait(0.02):
            sizes.append(psutil.Process(pid).memory_info().rss / 1e9)

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_ten_classes(Path(folder), 10)
        with driving.running_app(folder) as server:
            # Nothing is computed before the first visit, so the watch sees every stage.
            threading.Thread(target=watch, args=(server.pid,), daemon=True).start()
            page = driving.new_page(driving.launch(playwright))
            page.goto(server.url)
            driving.fresh(page)
            rate = hand.paints_a_second(page, hand.along_slider(page, hand.M))
            report("Paints a second, 22,000 windows, m", f"{rate:.0f}", "≥ 15", rate >= 15)
            for title in ("GK", "FCMFP", "FN-DBSCAN"):
                driving.choose_algorithm(page, title)
                driving.fresh(page)
            done.set()
    peak = max(sizes)
    report("Peak memory of the server, 22,000 windows", f"{peak:.2f} GB", "< 1.5 GB", peak < 1.5)


if __name__ == "__main__":
    main()
