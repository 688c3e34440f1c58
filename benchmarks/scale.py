"""Time and memory of reading and analysis, when the input grows tenfold."""

import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
from scipy.io import loadmat, savemat

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.explain.summary import summarise
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.recordings import Recording, read
from benchmarks.isolated import cost_of
from benchmarks.measuring import report
from harness.data import DRIVE_END

GROWTH = 10
IN_LINE = 12
FS = 50_000


def analyse(source: Path | list[Recording]) -> dict[str, float]:
    """Processor seconds of each stage of the `analyze` command, in one process."""
    marks = [time.process_time()]
    pipeline = Pipeline(read(source) if isinstance(source, Path) else source)
    marks.append(time.process_time())
    pipeline.table(Settings())
    marks.append(time.process_time())
    analysis = pipeline.run(Settings())
    marks.append(time.process_time())
    summarise(analysis)
    marks.append(time.process_time())
    return dict(zip(("reading", "features", "clusters", "scores"), np.diff(marks), strict=True))


def warm_up() -> None:
    analyse([simulate_recording(seconds=3), simulate_recording(["inner"], seconds=3)])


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


def write_long(folder: Path, minutes: int) -> None:
    """Noise, with a ringing that comes in three strengths."""
    random = np.random.default_rng(0)
    seconds = np.arange(10 * FS) / FS
    ringing = np.exp(-800 * (seconds % (1 / 107))) * np.sin(2 * np.pi * 3100 * seconds)
    with soundfile.SoundFile(folder / "long.wav", "w", FS, 1, "FLOAT") as sound:
        for stretch in range(6 * minutes):
            sound.write(0.2 * (stretch % 3) * ringing + random.normal(0, 0.02, len(seconds)))


CASES = {
    "set": ("The 10-class set", write_ten_classes, 1),
    "long": ("2 minutes at 50 kHz", write_long, 2),
}


def main(names: Iterable[str] = CASES) -> None:
    for title, write, size in map(CASES.__getitem__, names):
        costs = []
        for factor in (1, GROWTH):
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), size * factor)
                costs.append(cost_of(analyse, Path(folder), warm_up=warm_up))
        small, large = costs
        rows = [
            ("time", small.seconds, large.seconds, "s"),
            ("peak memory", small.megabytes, large.megabytes, "MB"),
        ]
        for what, one, ten, unit in rows:
            measured = f"{ten / one:.1f}× ({one:,.1f} to {ten:,.1f} {unit})"
            report(f"{title} × {GROWTH}: {what}", measured, f"≤ {IN_LINE}×", ten / one <= IN_LINE)
        for stage, one in small.result.items():
            ten = large.result[stage]
            report(f"  {stage}", f"{ten / one:.1f}× ({one:,.2f} to {ten:,.2f} s)")


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
