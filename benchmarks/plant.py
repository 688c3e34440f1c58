"""`trend` on a plant of 50 machines with 200 readings each, and then on one more week.

`python -m benchmarks.plant [MACHINES]` takes a smaller plant.
"""

import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import wavfile

from bearing_core.datasets.simulator import ORDERS, simulate_recording
from benchmarks.isolated import cost_of_command
from benchmarks.measuring import report

MACHINES, WEEKS, FS, RPM = 50, 200, 25_000, 1480
# One machine in this many has a fault in its last weeks.
FAILING, FAULTY_WEEKS = 5, 40


def write_week(folder: Path, machines: int, week: int) -> None:
    for machine in range(machines):
        severity = max(0, week - WEEKS + FAULTY_WEEKS) / FAULTY_WEEKS * (machine % FAILING == 0)
        seed = machine * 1000 + week
        samples = simulate_recording(["outer"], severity=severity, rpm=RPM, seed=seed).samples
        path = folder / f"machine {machine}" / f"{date(2020, 1, 6) + timedelta(weeks=week)}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        wavfile.write(path, FS, samples[0, ::2].astype(np.float32))


def run(folder: Path) -> tuple[float, str, float]:
    """Seconds, the cost in words, and the peak megabytes of all its processes together."""
    orders = f"{ORDERS.inner},{ORDERS.outer},{ORDERS.ball}"
    options = ["--rpm", RPM, "--orders", orders, "--out", folder / "out", "--jobs", 2]
    seconds, busy, peak = cost_of_command(["trend", folder / "plant", *options], folder / "cache")
    return seconds, f"{seconds:.1f} s, {busy:.1f} s of CPU", peak


def main(machines: int = MACHINES) -> None:
    full = machines == MACHINES
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for week in range(WEEKS):
            write_week(folder / "plant", machines, week)
        seconds, cost, megabytes = run(folder)
        report(
            f"{machines} machines, {WEEKS} readings each",
            cost,
            "< 180 s",
            seconds < 180 if full else None,
        )
        report(
            "Peak memory", f"{megabytes:,.0f} MB", "< 1,000 MB", megabytes < 1000 if full else None
        )
        write_week(folder / "plant", machines, WEEKS)
        seconds, cost, _ = run(folder)
        report("A further week", cost, "< 10 s", seconds < 10 if full else None)
        rows = pd.read_csv(folder / "out" / "trend.csv")
    failing = rows["machine"].str.split().str[1].astype(int) % FAILING == 0
    sound = rows[~failing | (rows.groupby("machine").cumcount() <= WEEKS - FAULTY_WEEKS)]
    report("Alerts in simulated sound readings", f"{sound['alarm'].sum()} in {len(sound):,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
