"""EFDSE on the CWRU sets: how it follows Jaccard across c, and what the image does to it."""

import pandas as pd

from bearing_core import read
from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.analysis.sweeps.stability_results import rank_correlation
from harness.data import DRIVE_END, FAN_END

# The number of states, and a number of clusters that splits some of them.
SETS = {"Fan end": (FAN_END, (4, 6)), "Drive end": (DRIVE_END, (10, 13))}


def following_jaccard(sweeps: Sweeps) -> dict[str, float]:
    """Rank correlations with Jaccard: of the means at each c, and of the single clusters."""
    sweep = sweeps.against_count()
    means, clusters = sweep.to_frame(), sweep.cluster_scores
    print(means[["anchored", "worst", "shape", "jaccard"]].T.round(2).to_string(), end="\n\n")
    return {
        "highest c": max(sweep.values),
        "clusters": len(clusters),
        "anchored, by c": rank_correlation(means["anchored"], means["jaccard"]),
        "anchored, by cluster": rank_correlation(clusters["anchored"], clusters["jaccard"]),
        "shape, by cluster": rank_correlation(clusters["shape"], clusters["jaccard"]),
    }


def moved_by_image(sweeps: Sweeps) -> dict[str, float]:
    """The furthest that scores move when the image size or clipping is halved or doubled."""
    found = sweeps.sensitivity()
    usual, moved = found.usual, {"anchored": found.usual.mean}
    for name, varied in (("size", found.by_image_size), ("clip", found.by_clip)):
        others = varied.values()
        moved[f"{name}: mean"] = found.shift(varied)
        moved[f"{name}: one"] = found.cluster_shift(varied)
        moved[f"{name}: shape"] = max(abs(s.shape.mean() - usual.shape.mean()) for s in others)
    return moved | {"verdicts changed": len(found.changed_verdicts)}


def main() -> None:
    following = {}
    moved: dict[str, dict[str, float]] = {}
    for name, (files, counts) in SETS.items():
        pipeline = Pipeline(read(files))
        sweeps = {c: Sweeps(pipeline.run(Settings(n_clusters=c))) for c in counts}
        print(name)
        following[name] = following_jaccard(sweeps[counts[0]])
        moved |= {f"{name}, c = {c}": moved_by_image(each) for c, each in sweeps.items()}
    for table in (following, moved):
        print(pd.DataFrame(table).T.round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
