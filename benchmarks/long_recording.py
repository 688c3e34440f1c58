"""`python -m benchmarks.long_recording [MINUTES...]`: the memory of `analyze` on one long file."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from bearing_core.datasets.simulator import simulate_recording
from benchmarks.isolated import cost_of_command
from benchmarks.measuring import report

FS, RPM, SECONDS = 51_200, 1500, 4
MOST_MB = 1000


def write_recording(path: Path, minutes: float) -> None:
    """Four simulated channels, healthy at first and then with an outer-race fault."""
    rng = np.random.default_rng(0)
    simulate = partial(simulate_recording, rpm=RPM, seconds=SECONDS)
    states = simulate([]).samples, simulate(["outer"]).samples
    full_scale, count = 2 * np.abs(states[1]).max(), round(minutes * 60 * FS / states[0].shape[1])
    with soundfile.SoundFile(path, "w", FS, 4, "FLOAT") as sound:
        for number in range(count):
            signal = np.tile(states[2 * number >= count], (2, 1))
            noise = rng.standard_normal(signal.shape, np.float32) * 0.3 * states[0].std()
            sound.write((signal + noise).T / full_scale)


def main(lengths: list[float]) -> None:
    for minutes in lengths:
        with tempfile.TemporaryDirectory() as name:
            write_recording(path := Path(name) / "long.wav", minutes)
            options = ["--rpm", RPM, "--bearing", 6205, "--out", Path(name) / "out"]
            cost = cost_of_command(["analyze", path, *options], Path(name) / "cache")
        measured = f"{cost.peak_mb:,.0f} MB in {cost.seconds:.0f} s"
        work = f"analyze, {minutes:g} minutes of four channels at 51.2 kHz"
        report(work, measured, "< 1 GB", cost.peak_mb < MOST_MB)


if __name__ == "__main__":
    main([float(each) for each in sys.argv[1:]] or [2.5, 10, 20])
