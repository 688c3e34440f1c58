"""What a comparison says, in sentences that can be quoted."""

from collections.abc import Iterable, Sequence

from bearing_core.analysis import Settings
from bearing_core.clustering import ALGORITHMS
from bearing_core.clustering.algorithm import SWEEP_SIZE
from bearing_core.comparison.cases import DETECTION
from bearing_core.comparison.result import Comparison
from bearing_core.comparison.samples import FEWEST
from bearing_core.comparison.statistics import ALPHA, DECIMALS, Friedman, Pair, too_few_runs
from bearing_core.features import FeatureTable
from bearing_core.words import capitalised, counted, listed

SCOPE = "The tests speak of random starts on this data, not of other recordings or machines."
SAMPLED_SCOPE = "The tests speak of more recordings like these, not of other machines."
POOR_ARI = 0.4


def named(titles: Iterable[str]) -> str:
    return listed(titles, most=10)


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def sentence(words: str) -> str:
    titles = tuple(each.title for each in ALGORITHMS.values())
    return f"{words if words.startswith(titles) else capitalised(words)}."


def read_pair(pair: Pair) -> str:
    if pair.matters:
        return f"{pair.winner} is better"
    if pair.differs:
        return f"{pair.winner} is ahead, but by too little to matter"
    if not (pair.wins or pair.losses):
        return "Tied in every run"
    if pair.p is None:
        return "No claim can be made"
    return f"The {'choice of sample' if pair.interval else 'start'} could explain it"


def interval_text(pair: Pair) -> str:
    return " to ".join(f"{end:+.3f}".replace("-", "−") for end in pair.interval or ())


def pair_row(pair: Pair) -> dict[str, object]:
    """A pair's line in a table of tests."""

    def written(p: float | None) -> str:
        return "no test" if p is None else p_text(p).removeprefix("p ").removeprefix("= ")

    test: dict[str, object] = {"Rank-biserial r": pair.effect, "Wilcoxon p": written(pair.p)}
    if pair.interval:
        test = {"95% interval": interval_text(pair), "t-test p": written(pair.p)}
    return {
        "Pair": f"{pair.first} against {pair.second}",
        "Won": pair.wins,
        "Lost": pair.losses,
        "Mean lead": pair.difference,
        **test,
        "Holm's p": written(pair.p_holm),
        "Reading": read_pair(pair),
    }


def settings_text(settings: Settings) -> str:
    """An algorithm's values as text, by their symbols: `c = 4, m = 2`."""

    def written(value: object) -> str:
        if isinstance(value, tuple):
            return f"({', '.join(map(written, value))})"
        if not isinstance(value, float):
            return str(value)
        # What a person could have typed is given in full: ε may differ only in its seventh digit.
        return typed if len(typed := f"{value:.15g}") <= 12 else f"{value:.6g}"

    # The focal point's p would be taken for a test's.
    values = (
        (each.label.lower() if each.kind == "place" else each.symbol, settings.given[each.name])
        for each in settings.method.parameters
    )
    return ", ".join(
        f"{symbol} = {written(value)}" for symbol, value in values if value is not None
    )


def finding(comparison: Comparison) -> str:
    """Which algorithms did best and worst, as a clause to go inside a sentence."""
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
    if comparison.samples and not comparison.resampled:
        return f"no claim can be made of which is best (mean {score} {reached(order)})"
    if not (best := tests.best):
        slight = any(pair.differs for pair in tests.pairs)
        outcome = (
            "the algorithms differed too little to matter" if slight else "none was reliably best"
        )
        return f"{outcome} (mean {score} {reached(order)})"
    led = f"{named(best)} did best (mean {score} {reached(best)})"
    if worst := tests.worst:
        return f"{led}, and {named(worst)} worst ({reached(worst)})"
    beaten = [title for title in order if title in {p.loser for p in tests.pairs if p.matters}]
    return f"{led}, and {named(beaten)} worse ({reached(beaten)})"


def evidence(comparison: Comparison) -> str:
    """What the tests found, as a sentence or two."""
    if comparison.tests.tied:
        return "There is no difference to test."
    if comparison.samples is None:
        return _over_starts(comparison)
    samples = comparison.samples
    if not samples.are_enough:
        return (
            f"There are too few {samples.noun}s for a test, which takes {FEWEST}, and two or more "
            "of most classes. These scores hold for this data alone."
        )
    pairs, order = comparison.tests.pairs, comparison.tests.order
    widest = next(pair for pair in pairs if (pair.first, pair.second) == (order[0], order[-1]))
    lead = (
        f"{widest.first} led {widest.second} by {widest.difference:.3f} (95% interval "
        f"{interval_text(widest)}, {p_text(widest.p_holm or 0)})"
    )
    if len(pairs) == 1:
        return f"{lead}, by the corrected resampled t-test."
    return (
        f"{sum(pair.differs for pair in pairs)} of {len(pairs)} pairs differ by the corrected "
        f"resampled t-test with Holm's correction (α = {ALPHA}); {lead}."
    )


def _over_starts(comparison: Comparison) -> str:
    tests, overall = comparison.tests, comparison.tests.friedman
    alike = [
        title for title in tests.order if comparison.scores[title].round(DECIMALS).nunique() == 1
    ]
    if not (tested := [pair for pair in tests.pairs if pair.p is not None]):
        return "Each algorithm gave the same result in every run, so there is no test and no p."
    same = f" {named(alike)} gave the same result in every run." if alike else ""
    if too_few_runs(tested, n_runs := len(comparison.scores)):
        return f"{n_runs} runs are too few for Wilcoxon's test to find a difference.{same}"
    return _published_tests(tested, overall) + same


def _published_tests(tested: Sequence[Pair], overall: Friedman | None) -> str:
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


def other_counts(comparison: Comparison) -> str:
    """The algorithms that did not find a cluster for each class, and how many they found."""
    case, counts = comparison.case, comparison.overview()["clusters"]
    others = counts[(counts != len(case.space.table.classes)) & case.labelled]
    return ", ".join(f"{title} {count}" for title, count in others.items())


def caveats(comparison: Comparison) -> list[str]:
    """Notes that a reader needs in order to judge this case."""
    notes = [f"{title} is excluded. {why}" for title, why in comparison.left_out.items()]
    case = comparison.case
    if found := other_counts(comparison):
        notes.append(f"Clusters found for the {len(case.space.table.classes)} classes: {found}.")
    if case.own_features:
        notes.append("Features are chosen anew for these two classes.")
    notes += _lone_classes(comparison)
    if len(case.space.X) > SWEEP_SIZE:
        scored = "" if comparison.resampled else ", and scored on all"
        notes.append(f"Runs draw on {SWEEP_SIZE:,} of the {case.space.table.nouns.point}s{scored}.")
    return notes


def _lone_classes(comparison: Comparison) -> list[str]:
    if not (comparison.resampled and (samples := comparison.samples) and samples.lone):
        return []
    return [
        f"With one {samples.noun} of {named(samples.lone)}, every run has that, and the tests "
        "say nothing of others."
    ]


def small_print(comparison: Comparison) -> str:
    """Sentences on how the labels shaped the scores, and on what the tests apply to."""
    label_use = max((comparison.settled(title).label_use for title in comparison.runs), key=len)
    scope = SAMPLED_SCOPE if comparison.resampled else SCOPE * (comparison.samples is None)
    table = comparison.case.space.table
    scope = table.nouns(scope if table.of_machines else scope.replace("machines", "data"))
    return f"{label_use} {scope}".strip()


def protocol(comparison: Comparison) -> str:
    """The kind of runs in words, to follow their number."""
    if comparison.resampled and (samples := comparison.samples):
        half = "half of each class's" if comparison.case.labelled else "half of the"
        return f"paired runs, each on a random {half} {samples.noun}s"
    return "seeded runs"


def settings_used(comparison: Comparison) -> str:
    counts = comparison.overview()["clusters"]
    used = (
        f"{runs.title}, {counted(counts[runs.title], 'cluster')} ({settings_text(runs.settings)})"
        for runs in comparison.ranked
    )
    return f"Settings: {'; '.join(used)}."


def data_text(table: FeatureTable) -> str:
    if table.plan is None:
        groups = f" from {counted(len(table.metadata), table.nouns.group)}"
        return f"{len(table.windows):,} rows of features{'' if table.by_row else groups}"
    kind = "simulated recording" if table.simulated else "recording"
    return f"{len(table.windows):,} windows from {counted(len(table.metadata), kind)}"


def quotation(comparisons: Sequence[Comparison]) -> str:
    """The comparisons in a few sentences that stand on their own, for a paper."""
    first = comparisons[0]
    sentences: list[str] = []
    said = ""
    for each in comparisons:
        runs = f"Over {len(each.scores)} {protocol(each)}, "
        opening, said = runs * (runs != said), runs
        sentences += [sentence(f"{opening}{_task(each)}, {finding(each)}"), evidence(each)]
        sentences += [*_lone_classes(each), settings_used(each)]
    data = f"The data were {data_text(first.case.space.table)}."
    return " ".join([*sentences, data, small_print(first)]).strip()


def _task(comparison: Comparison) -> str:
    case = comparison.case
    if not case.labelled:
        return "judged without labels"
    if case.key == DETECTION:
        return "in telling healthy from faulty"
    table = case.space.table
    return f"in telling {len(table.classes)} {'states' if table.of_machines else 'classes'} apart"
