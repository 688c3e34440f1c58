"""What a comparison says, in sentences that can be quoted."""

from collections.abc import Iterable, Sequence

import numpy as np

from bearing_core.clustering import ALGORITHMS
from bearing_core.clustering.algorithm import SWEEP_SIZE
from bearing_core.comparison.cases import DETECTION
from bearing_core.comparison.result import Comparison
from bearing_core.comparison.statistics import ALPHA, Pair
from bearing_core.recordings.sheet import listed

SCOPE = "The tests speak of random starts on this data, not of other recordings or machines."
POOR_ARI = 0.4
TITLES = tuple(each.title for each in ALGORITHMS.values())


def named(titles: Iterable[str]) -> str:
    return listed(titles, most=10)


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def sentence(words: str) -> str:
    return f"{words if words.startswith(TITLES) else words[0].upper() + words[1:]}."


def read_pair(pair: Pair) -> str:
    if pair.matters:
        return f"{pair.winner} is better"
    if pair.differs:
        return f"{pair.winner} wins more runs, but has no lead that matters"
    return "The start could explain it" if pair.wins or pair.losses else "Tied in every run"


def finding(comparison: Comparison) -> str:
    """Who did best and worst. It starts with a name or a small letter, to go inside a sentence."""
    aris = [runs.table["ari"].mean() for runs in comparison.ranked if comparison.case.labelled]
    if aris and max(aris) < POOR_ARI:
        return f"{_outcome(comparison)}; but none found the classes (mean ARIs under {POOR_ARI})"
    return _outcome(comparison)


def _outcome(comparison: Comparison) -> str:
    tests, means = comparison.tests, comparison.scores.mean()
    order, score = tests.order, comparison.score_title

    def reached(titles: Sequence[str]) -> str:
        ends = dict.fromkeys(f"{end:.3f}" for end in means[list(titles)].agg(["min", "max"]))
        return " to ".join(ends)

    if len(order) == 1:
        return f"{order[0]}, the only algorithm run, reached a mean {score} of {reached(order)}"
    if tests.tied:
        return f"the algorithms tied in every run (mean {score} {reached(order)})"
    best = tests.unbeaten
    if len(best) in (0, len(order)):
        slight = best and any(pair.differs for pair in tests.pairs)
        outcome = (
            "the algorithms differed too little to matter" if slight else "none was reliably best"
        )
        return f"{outcome} (mean {score} {reached(order)})"
    beaten = [title for title in order if title not in best]
    worst = [title for title in beaten if np.isclose(means[title], means[beaten[-1]])]
    led = f"{named(tests.leaders)} did best (mean {score} {reached(tests.leaders)})"
    lowest = np.isclose(means[beaten[-1]], means.min())
    return f"{led}, and {named(worst)} {'worst' if lowest else 'worse'} ({reached(worst)})"


def evidence(comparison: Comparison) -> str:
    """What the tests found, as a sentence or two."""
    tests, overall = comparison.tests, comparison.tests.friedman
    tested = [pair for pair in tests.pairs if pair.p is not None]
    if tests.tied:
        return "There is no difference to test."
    if not tested:
        return "None of them has a random start, so their scores are exact and need no test."
    differing = sum(pair.differs for pair in tested)
    pairs = f"{differing} of {len(tested)} pairs differ by Wilcoxon's test with Holm's correction"
    if overall is None:
        only = tested[0]
        return f"Wilcoxon's test: {p_text(only.p or 0)}, rank-biserial r = {only.effect:.2f}."
    friedman = (
        f"Friedman χ²({overall.degrees}) = {overall.statistic:.1f}, {p_text(overall.p)}, "
        f"Kendall's W = {overall.concordance:.2f}"
    )
    if overall.p >= ALPHA:
        return f"{friedman}: the start could explain the differences."
    return f"{friedman}; {pairs} (α = {ALPHA})."


def caveats(comparison: Comparison) -> list[str]:
    """What a reader needs to know to judge this case."""
    notes = [f"{title} is excluded. {why}" for title, why in comparison.left_out.items()]
    case = comparison.case
    n_classes, counts = len(case.space.table.classes), comparison.overview()["clusters"]
    if case.labelled and len(others := counts[counts != n_classes]):
        found = ", ".join(f"{title} {count}" for title, count in others.items())
        notes.append(f"Clusters found for the {n_classes} classes: {found}.")
    if case.own_features:
        notes.append("Features are chosen anew for these two classes.")
    if len(case.space.X) > SWEEP_SIZE:
        notes.append(f"Runs are fitted to {SWEEP_SIZE:,} of the windows, and scored on all.")
    return notes


def small_print(comparison: Comparison) -> str:
    """How the labels shaped the scores, and what the tests are about."""
    label_use = max((comparison.settled(title).label_use for title in comparison.runs), key=len)
    return f"{label_use} {SCOPE}".strip()


def quotation(comparisons: Sequence[Comparison]) -> str:
    """A few sentences that stand on their own."""
    first = comparisons[0]
    space, table = first.case.space, first.case.space.table
    data = f"{len(space.X):,} rows of features"
    if table.plan is not None:
        kind = "simulated recording" if table.simulated else "recording"
        plural = "s" * (len(table.metadata) > 1)
        data = f"{len(space.X):,} windows from {len(table.metadata):,} {kind}{plural}"
    sentences: list[str] = []
    for each in comparisons:
        opening = "" if sentences else f"Over {len(each.scores)} seeded runs on {data}, "
        sentences += [sentence(f"{opening}{_task(each)}, {finding(each)}"), evidence(each)]
    return " ".join([*sentences, small_print(first)])


def _task(comparison: Comparison) -> str:
    case = comparison.case
    if not case.labelled:
        return "judged without labels"
    if case.key == DETECTION:
        return "in telling healthy from faulty"
    return f"in telling {len(case.space.table.classes)} states apart"
