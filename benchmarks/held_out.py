"""Held-out scores on CWRU's drive end, and the same with shuffled labels as a control."""

from dataclasses import replace

import numpy as np

from bearing_core.analysis import Pipeline, Settings
from bearing_core.comparison import held_out
from bearing_core.recordings import read
from benchmarks.measuring import report
from harness.data import DRIVE_END

TARGET_UNSEEN_LOAD, N_SHUFFLES = 0.93, 10


def main() -> None:
    table = Pipeline(read(DRIVE_END)).table(Settings())
    report("Ten classes, an unseen recording", f"{_score(Pipeline(table), 'file'):.3f}")
    score = _score(Pipeline(table), "load")
    report("Ten classes, an unseen load", f"{score:.3f}", "≥ 0.93", score >= TARGET_UNSEEN_LOAD)
    labels, shuffled = table.windows.groupby("file")["label"].first(), []
    for seed in range(N_SHUFFLES):
        dealt = dict(
            zip(labels.index, np.random.default_rng(seed).permutation(labels), strict=True)
        )
        windows = table.windows.assign(label=table.windows["file"].map(dealt))
        shuffled.append(_score(Pipeline(replace(table, windows=windows)), "load"))
    measured = f"{np.mean(shuffled):.3f} ({min(shuffled):.3f} to {max(shuffled):.3f})"
    report("The same, labels shuffled among recordings", measured, "chance: 0.1")


def _score(pipeline: Pipeline, by: str) -> float:
    return held_out(pipeline, Settings(), by).balanced_accuracy


if __name__ == "__main__":
    main()
