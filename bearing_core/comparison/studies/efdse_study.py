"""The study that proposed EFDSE: k-means, CLARA and DBSCAN on CWRU's drive end."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from bearing_core.analysis import Pipeline, Settings
from bearing_core.comparison.cases import detection_case, entries_for
from bearing_core.comparison.result import compare_case, stability_of
from bearing_core.comparison.studies.fuzzy_study import CWRU_RATE, CWRU_WINDOW
from bearing_core.comparison.studies.study import (
    AS_PUBLISHED,
    ClaimVerdict,
    Effort,
    Finding,
    Rerun,
    Study,
)
from bearing_core.datasets.download import CWRU_SETS
from bearing_core.features import extract_features
from bearing_core.progress import Report
from bearing_core.recordings import Recording

ALGORITHMS = ("kmeans", "clara", "dbscan")
PUBLISHED_ORDER = ["k-means", "CLARA", "DBSCAN"]
PUBLISHED_COUNT, COUNTS_TRIED = 2, range(2, 11)
# Each index's title, and whether a higher value is better.
VOTERS = {
    "silhouette": ("silhouette", True),
    "calinski_harabasz": ("Calinski-Harabasz", True),
    "davies_bouldin": ("Davies-Bouldin", False),
    "dunn": ("Dunn", True),
}
ORDERED_BY = {
    "shape": ("EFDSE, the published shape score", True),
    "anchored": ("EFDSE, our outline score", True),
    "within_sum_of_squares": ("within-cluster sum of squares", False),
    "silhouette": ("silhouette", True),
}


def _rerun(recordings: Sequence[Recording], seed: int, effort: Effort) -> Rerun:
    table = extract_features(
        recordings,
        window_length=CWRU_WINDOW,
        channels=["DE"],
        rate=CWRU_RATE,
        families=("time", "power"),
        progress=partial(effort.report, "Computing features"),
    )
    settings = Settings(
        algorithm="kmeans", selection="efdse-pair", scaling="linear", balance=False, seed=seed
    )
    pipeline = Pipeline(table)
    case = detection_case(pipeline.space(settings), settings)
    runs = compare_case(case, entries_for(settings, ALGORITHMS), **effort._asdict())
    ranking = stability_of(runs, effort.report, by_recording=False)
    scores = ranking.to_frame()
    findings = [
        _vote(pipeline, settings, effort.report),
        *(_order(scores[name], *meaning) for name, meaning in ORDERED_BY.items()),
    ]
    return Rerun(table, findings, {AS_PUBLISHED: [runs]}, ranking=ranking)


def _vote(pipeline: Pipeline, settings: Settings, report: Report) -> Finding:
    """The finding on the number of clusters, by a vote of four validity indices."""
    rows = {}
    for done, count in enumerate(COUNTS_TRIED):
        report("Voting on the number of clusters", done, len(COUNTS_TRIED))
        rows[count] = pipeline.run(settings.tuned({"n_clusters": count})).indices
    indices = pd.DataFrame.from_dict(rows, orient="index", dtype=float)
    votes = {
        title: int(indices[name].idxmax() if higher else indices[name].idxmin())
        for name, (title, higher) in VOTERS.items()
    }
    leaders = pd.Series(votes).mode().tolist()
    verdict: ClaimVerdict = "partly" if PUBLISHED_COUNT in leaders else "differs"
    return Finding(
        "Number of clusters, by a vote of indices",
        f"k = {PUBLISHED_COUNT}",
        ", ".join(f"{title} {count}" for title, count in votes.items()),
        "agrees" if leaders == [PUBLISHED_COUNT] else verdict,
    )


def _order(scores: pd.Series, title: str, higher: bool) -> Finding:
    """The finding on one score's order. Scores equal to three places agree only partly."""
    ordered = scores.round(3).sort_values(ascending=not higher, kind="stable")
    as_published = ordered[PUBLISHED_ORDER] * (1 if higher else -1)
    verdict: ClaimVerdict = "differs"
    if as_published.is_monotonic_decreasing:
        verdict = "agrees" if as_published.is_unique else "partly"
    ours = ", ".join(f"{name} {value:.3f}" for name, value in ordered.items())
    return Finding(f"Order by {title}", ", ".join(PUBLISHED_ORDER), ours, verdict)


STUDY = Study(
    key="efdse",
    title="EFDSE study: CWRU",
    summary="k-means, CLARA and DBSCAN on the drive end, in peak-to-average ratio and kurtosis, "
    "ranked by stability.",
    assumptions=(
        "The records are not stated: ours are healthy 97 and the three drive-end faults at three "
        "sizes and four loads, at 12 kHz, from the drive-end accelerometer.",
        "The window is not stated: ours has 2,000 samples.",
        "Both features are scaled to 0–1, with no logarithm and no weights.",
        "The indices that vote on k are ours, and judge k-means for k from 2 to 10.",
        "DBSCAN's settings are not stated: ours are 5 neighbours, and the radius that gives two "
        "clusters with the best silhouette. Its noise is left out of the sum of squares and the "
        "silhouette, which makes them optimistic.",
        "EFDSE is a reconstruction, as our copy of the paper lacks its formulas. The clipping of "
        "cells, the 15 harmonics and the 20 repeats are ours. Windows are drawn, as published.",
        "The runs against healthy and faulty are ours: the paper ranks by stability.",
    ),
    algorithms=ALGORITHMS,
    procedure=_rerun,
    records=CWRU_SETS["drive-end"],
)
