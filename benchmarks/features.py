"""The 817 features beside a plain SciPy and PyWavelets loop over windows."""

import numpy as np

from bearing_core.features import extract_features
from bearing_core.jobs.threads import one_thread
from bearing_core.recordings import Recording
from benchmarks.measuring import best_seconds, report
from harness.plain_features import plain_features

FS, LENGTH = 12_000, 2000


def against_plain_loop(n_windows: int = 2200, n_looped: int = 100) -> dict[str, float]:
    """Seconds for `n_windows` of one channel. The loop is timed on fewer, and scaled up."""
    windows = np.random.default_rng(0).standard_normal((n_windows, LENGTH))
    recordings = [
        Recording.from_samples(f"noise {number}", part.ravel(), fs=FS)
        for number, part in enumerate(np.array_split(windows, max(1, n_windows // 60)))
    ]
    with one_thread():
        seconds = best_seconds(lambda: extract_features(recordings))
        looped = best_seconds(lambda: [plain_features(each, FS) for each in windows[:n_looped]])
    return {"seconds": seconds, "loop_seconds": looped * n_windows / n_looped}


def main() -> None:
    times = against_plain_loop()
    seconds, ratio = times["seconds"], times["loop_seconds"] / times["seconds"]
    report("817 features of 2,200 windows", f"{seconds:.2f} s", "≤ 2 s", seconds <= 2)
    measured = f"{ratio:.0f}× ({times['loop_seconds']:.0f} s)"
    report("  beside a SciPy and PyWavelets loop", measured, "≥ 10×", ratio >= 10)


if __name__ == "__main__":
    main()
