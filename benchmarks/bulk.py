"""5,000 files by one worker and by two: python -m benchmarks.bulk [N_FILES [COMMAND...]]."""

import filecmp
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from bearing_core.datasets.simulator import FS, simulate_recording
from benchmarks.isolated import CommandCost, cost_of_command
from benchmarks.measuring import report

N_FILES, SPEED_UP = 5000, 1.6
RPM = 1200
# For each command: what it is told to write, and the table that must not depend on the workers.
OUTPUTS = {
    "features": ("features.parquet", "features.parquet"),
    "trend": ("", "trend.csv"),
    "analyze": ("", "windows.csv"),
    "diagnose": ("", "recordings.csv"),
}


def write_files(folder: Path, count: int) -> None:
    """Simulated seconds at 50 kHz, each with noise of its own. The last fifth have a fault."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    healthy = simulate_recording(rpm=RPM).samples[0]
    faulty = simulate_recording(["outer"], rpm=RPM).samples[0]
    full_scale = 2 * np.abs(faulty).max()
    for number in range(count):
        signal = faulty if number >= 0.8 * count else healthy
        samples = signal + rng.normal(0, 0.3 * healthy.std(), len(signal))
        soundfile.write(folder / f"{number:05}.wav", samples / full_scale, int(FS))


def measure(command: str, files: Path, count: int, scratch: Path) -> None:
    target, table = OUTPUTS[command]

    def by(jobs: int) -> CommandCost:
        own = scratch / str(jobs)
        options = ["--rpm", RPM, "--bearing", 6205, "--jobs", jobs, "--out", own / target]
        return cost_of_command([command, files, *options], own / "cache")

    one, two, again = by(1), by(2), by(2)
    if not filecmp.cmp(scratch / "1" / table, scratch / "2" / table, shallow=False):
        raise AssertionError(f"{command} gave other results with two workers.")
    ratio = one.seconds / two.seconds
    times = f"{one.seconds:.1f} s by one, {two.seconds:.1f} s by two: {ratio:.2f}×"
    report(f"{command}, {count:,} files", times, f"≥ {SPEED_UP}×", ratio >= SPEED_UP)
    report("  again, from the cache", f"{again.seconds:.1f} s")
    report("  peak memory", f"{one.peak_mb:,.0f} MB by one, {two.peak_mb:,.0f} MB by two")


def main(count: int = N_FILES, *commands: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        write_files(files := Path(name, "files"), count)
        for command in commands or OUTPUTS:
            measure(command, files, count, Path(name, command))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else N_FILES, *sys.argv[2:])
