"""“A comparison of fuzzy clustering algorithms for bearing fault diagnosis”, on its two rigs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bearing_core.analysis import Pipeline, Settings
from bearing_core.clustering.algorithm import rounded
from bearing_core.clustering.suggest.by_zeta import FEWEST_TO_START, HEIGHTS
from bearing_core.comparison.cases import DETECTION, STATES, Case, detection_case, entries_for
from bearing_core.comparison.result import Comparison, compare_case
from bearing_core.comparison.statistics import too_few_runs
from bearing_core.comparison.studies.claims import CountSweep, Viewpoints, sweep_counts
from bearing_core.comparison.studies.study import (
    AS_PUBLISHED,
    RETUNED,
    ClaimVerdict,
    Effort,
    Finding,
    Rerun,
    Study,
    number_ranges,
)
from bearing_core.comparison.wording import finding, other_counts
from bearing_core.datasets.download import CWRU_SETS
from bearing_core.features import FeatureTable, extract_features
from bearing_core.recordings import Recording

ALGORITHMS = ("fcm", "gk", "fcmfp", "fn-dbscan")
CWRU_RATE, CWRU_WINDOW = 12_000, 2000
WINDOWS_A_RECORD, N_SPEEDS = 20, 4
HEIGHT, TEXTBOOK_RATIO = 10.0, 1e15
_TOO_FEW = "too few runs to test"


@dataclass(frozen=True)
class Published:
    """The paper's settings for one case, and the algorithms that it found best and worst."""

    zeta: float
    epsilon: float
    nu: float
    best: str
    worst: str | None = None


def _rerun(
    table: FeatureTable,
    settings: Settings,
    published: dict[str, Published],
    score: str,
    effort: Effort,
    *,
    viewpoints: bool = False,
) -> Rerun:
    pipeline = Pipeline(table)
    space = pipeline.space(settings, effort.report)
    cases = [Case(STATES, space), detection_case(space, settings, same_features=True)]
    most = max(FEWEST_TO_START, 2 * len(table.classes))
    shared = {"m": 2.0, "height": HEIGHT, "focal_point": "mean", "max_clusters": most}

    def run(case: Case, values: dict[str, float]) -> Comparison:
        entries = entries_for(settings, ALGORITHMS, shared | values)
        return compare_case(case, entries, **effort._asdict()).by(score)

    def stated(row: Published) -> dict[str, float]:
        return {"zeta": row.zeta, "epsilon": row.epsilon, "nu": row.nu, "max_ratio": TEXTBOOK_RATIO}

    variants = {
        AS_PUBLISHED: [run(case, stated(published[case.key])) for case in cases],
        RETUNED: [run(case, {"nu": published[case.key].nu}) for case in cases],
    }
    findings = [
        _ranking_finding(each, name, published[each.case.key])
        for name, comparisons in variants.items()
        for each in comparisons
    ]
    focal, retuned = (comparisons[0].runs["FCMFP"] for comparisons in variants.values())
    sweep = sweep_counts(space, focal.settings, score, list(focal.table.index), effort.report)
    views = []
    if viewpoints:
        low = rounded(HEIGHTS[0] * space.problem(settings).spread)
        near = settings.untuned("fcmfp").tuned(
            shared | {"height": low, "n_clusters": len(table.classes)}
        )
        views = [Viewpoints.of(pipeline, each, effort.report) for each in (retuned.settings, near)]
    findings += [_sweep_finding(sweep), *map(_viewpoint_finding, views)]
    return Rerun(table, findings, variants, sweep, views)


def _ranking_finding(comparison: Comparison, variant: str, row: Published) -> Finding:
    """The finding on one ranking.

    It agrees if each published place is held alone, and partly if one is held or shared.
    """
    tests = comparison.tests
    # Where none loses, they all share both places.
    best, worst = (tests.best, tests.worst) if tests.best else (list(tests.order),) * 2
    places = [(row.best, best), *([(row.worst, worst)] if row.worst else [])]
    verdict: ClaimVerdict = "partly" if any(name in held for name, held in places) else "differs"
    if all([name] == held for name, held in places):
        verdict = "agrees"
    claim = f"{row.best} best" + (f", {row.worst} worst" if row.worst else "")
    ours = finding(comparison)
    if counts := other_counts(comparison):
        ours += f"; clusters for the {len(comparison.case.space.table.classes)} classes: {counts}"
    if too_few_runs(tests.pairs, len(comparison.scores)):
        ours, verdict = f"{ours}; {_TOO_FEW}", ""
    return Finding(f"{comparison.case.title}, {variant}", claim, ours, verdict)


def _sweep_finding(sweep: CountSweep) -> Finding:
    won, lost, drawn = map(sweep.counts_won_by, ("FCMFP", "FCM", None))
    outcomes = (("FCMFP wins", won), ("FCM wins", lost), ("neither wins", drawn))
    ours = "; ".join(f"{who} at c = {number_ranges(at)}" for who, at in outcomes if at)
    verdict: ClaimVerdict = "differs" if lost or not won else "partly" if drawn else "agrees"
    question, claim = "FCMFP against FCM", "FCMFP wins at any number of clusters"
    if not ours or too_few_runs([*sweep.pairs.values()], sweep.runs["seed"].nunique()):
        return Finding(question, claim, _TOO_FEW)
    return Finding(question, claim, ours, verdict)


def _viewpoint_finding(view: Viewpoints) -> Finding:
    (near, far), (nearer, farther) = map(view.near_and_far, (view.over_mean, view.over_maxima))
    ours = (
        f"clusters near the maxima and far from them: {near} and {far} seen from the mean, "
        f"{nearer} and {farther} from the maxima (ARI between the two: {view.likeness:.2f})"
    )
    verdict: ClaimVerdict = "agrees" if nearer > near else "partly" if farther < far else "differs"
    return Finding(f"Focal point, {view.title}", "Detail moves with the point", ours, verdict)


def _on_cwru(recordings: Sequence[Recording], seed: int, effort: Effort) -> Rerun:
    table = extract_features(
        recordings,
        window_length=CWRU_WINDOW,
        channels=["FE"],
        rate=CWRU_RATE,
        progress=partial(effort.report, "Computing features"),
    )
    files = table.windows.groupby("label")["file"].transform("nunique")
    wanted = np.ceil(WINDOWS_A_RECORD * N_SPEEDS / files)
    table = table.take((table.windows.groupby("file").cumcount() < wanted).to_numpy())
    settings = Settings(selection="comparison-pair", scaling="linear", balance=False, seed=seed)
    published = {
        DETECTION: Published(0.5, 0.98, 20, "FN-DBSCAN", "FCM"),
        STATES: Published(0.08, 0.9976, 1, "GK", "FN-DBSCAN"),
    }
    return _rerun(table, settings, published, "rand", effort)


def _on_two_bearings(recordings: Sequence[Recording], seed: int, effort: Effort) -> Rerun:
    progress = partial(effort.report, "Computing features")
    table = extract_features(recordings, window_length=recordings[0].n_samples, progress=progress)
    settings = Settings(selection="information-gain", scaling="linear", balance=False, seed=seed)
    published = {
        DETECTION: Published(0.95, 0.9683, 10, "FCMFP"),
        STATES: Published(0.13, 0.992, 10, "FCMFP"),
    }
    return _rerun(table, settings, published, "ari", effort, viewpoints=True)


_SHARED_ASSUMPTIONS = (
    "Both cases use the same features, scaled to 0–1 with no logarithm and no weights.",
    "Each run has one greedy k-means++ start, and GK starts from that run's FCM.",
    "Cmax is not published: it is 12, or twice the number of states if that is more.",
    "FCMFP anneals up to its ζ, and drops the prototypes that lose all their windows.",
    "GK is the textbook one, with practically no limit on a cluster's stretch.",
    "Each window that FN-DBSCAN calls noise counts as a cluster of its own.",
    "The published ζ and ε suit the paper's own windows. The retuned variant looks for those "
    "that give the case's number of clusters here, and limits GK's stretch.",
    "Holm's correction is ours, as is ignoring mean differences under 0.01.",
)

CWRU = Study(
    key="cwru",
    title="Comparison study: CWRU",
    summary="FCM, GK, FCMFP and FN-DBSCAN on the fan-end 0.007″ faults, in two features, "
    "ranked by the Rand index.",
    assumptions=(
        "The signal is the fan-end accelerometer's, and the outer-race fault is at 6 o'clock.",
        "Healthy records are resampled from 48 to 12 kHz.",
        "Each record gives its first 20 windows of 2,000 samples. Where healthy records 98–100 "
        "are not loaded, the others make up for them as far as they can: 97 alone gives 30.",
        "The features are the rms, and the linear rms of the fourth of 80 bands (225–300 Hz).",
        *_SHARED_ASSUMPTIONS,
    ),
    algorithms=ALGORITHMS,
    procedure=_on_cwru,
    records=CWRU_SETS["fan-end"],
    optional=(98, 99, 100),
)
TWO_BEARING = Study(
    key="two-bearing",
    title="Comparison study: simulated rig",
    summary="FCM, GK, FCMFP and FN-DBSCAN on seven states of a simulated two-bearing rig, "
    "ranked by ARI.",
    assumptions=(
        "The paper's rig is not public. Ours is simulated, so it can neither confirm nor refute "
        "what was found there.",
        "Each of the 315 recordings lasts 1 s, not 20 s, and is one sample.",
        "The counts of the 1,634 features are published; the statistics of each band are ours.",
        "An entropy decision tree chooses at most 12 features, from all the recordings.",
        *_SHARED_ASSUMPTIONS,
        "The two focal points are tried at the published height of 10 and at a low one, each "
        "with the ζ that gives seven clusters from over the mean.",
    ),
    algorithms=ALGORITHMS,
    procedure=_on_two_bearings,
)
