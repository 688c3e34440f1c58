"""The Recordings page's waveform and spectrum of a 20-minute recording at 50 kHz."""

from functools import partial

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.figures.signals import spectrum_figure, waveform_figure
from benchmarks.measuring import best_seconds, report

FS, MINUTES = 50_000, 20


def draw(samples: Floats) -> None:
    for figure in (waveform_figure(samples, FS), spectrum_figure(samples, FS)):
        figure.to_json()


def main() -> None:
    samples = np.random.default_rng(0).normal(size=MINUTES * 60 * FS)
    short, long = (best_seconds(partial(draw, part)) for part in (samples[: 120 * FS], samples))
    measured = f"{long:.2f} s, {long / short:.1f} times as long as 2 minutes"
    report(f"Both figures of {MINUTES} minutes", measured, "at most 10", long <= 10 * short)


if __name__ == "__main__":
    main()
