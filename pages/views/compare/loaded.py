"""The comparison on the data in use."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from bearing_core.analysis import Settings, Space
from bearing_core.clustering import ALGORITHMS
from bearing_core.comparison import Comparison, HeldOut, held_out_scores, ways_to_hold_out, wording
from bearing_core.comparison.cases import (
    DETECTION,
    STATES,
    TITLES,
    Case,
    detection_case,
    why_no_detection,
)
from bearing_core.comparison.folds import noun_for
from bearing_core.comparison.result import N_RUNS, compare_case, stability_of
from bearing_core.comparison.runs import SCORES
from bearing_core.comparison.samples import HalfSamples
from bearing_core.errors import BearingLensError
from bearing_core.export import publication
from bearing_core.figures.comparison import held_out_figure
from bearing_core.jobs.cache import MemoryCache
from bearing_core.progress import Report
from bearing_core.session.tuning import TuningSession
from bearing_core.workflows.shared_results import RESULTS
from pages.views import current, frame, held_out, to_tune
from pages.views.compare import results
from pages.views.long_work import remembered, working
from pages.views.text import plain

CURRENT, SUGGESTED = "As tuned", "Suggested"
SECONDS_BETWEEN_PREVIEWS = 2.0


def controls(tuning: TuningSession) -> tuple[list[Settings], str]:
    """Show the controls. Returns each chosen algorithm's settings, and the score to rank by."""
    source = results.choice(
        "Settings",
        [CURRENT, SUGGESTED],
        "compare-settings",
        help="As you last left each algorithm on Tune, or as the data suggest for a cluster a "
        "class. Algorithms that you have not tuned are suggested either way.",
    )
    with working() as report:
        labelled = Case(STATES, tuning.pipeline.space(tuning.settings, report)).labelled
    score = "silhouette"
    if labelled:
        score = results.choice("Score", ["ari", "rand"], "compare-score", format_func=SCORES.get)
    keys = st.pills(
        "Algorithms",
        list(ALGORITHMS),
        selection_mode="multi",
        default=list(ALGORITHMS),
        format_func=lambda key: ALGORITHMS[key].title,
        key="compare-algorithms",
        persist_state="session",
    )
    return [_entry(tuning, key, source) for key in ALGORITHMS if key in keys], score


def _entry(tuning: TuningSession, key: str, source: str) -> Settings:
    blank = replace(tuning.settings, algorithm=key, n_clusters=None, parameters={})
    if source == SUGGESTED:
        return blank
    if key == tuning.settings.algorithm:
        with suppress(BearingLensError):  # the comparison says why it is left out
            return frame.settled().analysis.settings
        return tuning.settings
    if (last := tuning.last_tuned.get(key)) is None:
        return blank
    # Values that were tuned on other features would not suit these.
    features = replace(last, n_clusters=None, parameters={}, seed=blank.seed, balance=blank.balance)
    return blank.tuned(last.given) if features == blank else blank


def show(tuning: TuningSession, entries: Sequence[Settings], score: str) -> None:
    if not entries:
        st.info("Choose the algorithms to compare.")
        return
    space = tuning.pipeline.space(tuning.settings)
    case = Case(STATES, space)
    opener: to_tune.Opener = to_tune.in_use
    why_not = why_no_detection(space)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.subheader("Which algorithm does best?", anchor=False, width="content")
        if not why_not and results.case_choice(list(TITLES.values())) == TITLES[DETECTION]:
            case, opener = _detection(space, entries[0])
            entries = [*map(case.carried, entries)]
    samples = HalfSamples.of(case.space.table)
    runs = f"the same random half of the {samples.noun}s" if samples.are_enough else "the same seed"
    st.caption(f"{N_RUNS} runs. In each, every algorithm gets {runs}, and one start.")
    found = _case(case, entries, score)
    st.caption(plain(f"{why_not * space.table.of_machines} {wording.small_print(found)}"))
    results.details([(found, opener)])
    results.quotation([found], lambda: publication.of_comparisons([found]))
    # The slowest part comes last, so that nothing waits for it or moves when it arrives.
    if not case.labelled:
        st.subheader("Would the clusters come again?", anchor=False)
        with working() as report:
            ranking = stability_of(found, report, memory=RESULTS)
        results.stability(ranking, found, to_tune.in_use)
    elif case.key == STATES:
        _held_out(tuning, entries, found)


def _detection(space: Space, settings: Settings) -> tuple[Case, to_tune.Opener]:
    project = current.project()
    cases = project.kept.setdefault("detection", MemoryCache(1))
    case = cases.once(space.digest, lambda: detection_case(space, settings))
    return case, to_tune.beside(case, f"{project.title}: {case.title.lower()}")


def _case(case: Case, entries: Sequence[Settings], score: str) -> Comparison:
    """Run and show a comparison. While it runs, the algorithms that are done are previewed."""
    slot, due = st.empty(), 0.0
    news: list[Comparison] = []
    with working() as progress:

        def report(stage: str, done: int, total: int) -> None:
            nonlocal due
            progress(stage, done, total)
            # One algorithm alone says nothing yet, and would hold back the first finding.
            if news and len(news[-1].runs) > 1 and time.monotonic() >= due:
                with slot.container():
                    results.preview(news[-1].by(score), len(entries))
                news.clear()
                due = time.monotonic() + SECONDS_BETWEEN_PREVIEWS

        found = compare_case(case, entries, report=report, memory=RESULTS, so_far=news.append)
    with slot.container():
        results.scores(ranked := found.by(score))
    return ranked


def _searches(entry: Settings) -> bool:
    """Whether these settings leave ζ or the radius to be searched for."""
    return entry.method.main not in ("n_clusters", *entry.given)


def _held_out(tuning: TuningSession, entries: Sequence[Settings], states: Comparison) -> None:
    space = states.case.space
    ran = [states.case.aimed(entry) for entry in entries if entry.method.title in states.runs]
    slow = [each for each in ran if _searches(each) and each.method.title != states.tests.order[0]]
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.subheader(space.table.nouns("On held-out recordings"), anchor=False, width="content")
        if ways := ways_to_hold_out(space.table):
            way = results.choice(
                "Hold out",
                ways,
                "compare-way",
                labelled=False,
                format_func=lambda way: plain(f"Each {noun_for(way)}"),
            )
            if slow and not st.toggle(
                f"Also {wording.named(each.method.title for each in slow)}",
                help="These search for their settings anew in every fold, which takes longer.",
                key="compare-slow",
                persist_state="session",
            ):
                ran = [each for each in ran if each not in slow]
    if not ways:
        st.caption(held_out.why_no_way(space.table))
        return

    def scored(report: Report) -> tuple[dict[str, float], dict[str, HeldOut]]:
        outside = held_out_scores.held_out_each(tuning.pipeline, ran, way, report)
        titles = [each.method.title for each in ran]
        inside = {title: held_out_scores.in_sample(states.settled(title)) for title in titles}
        return inside, dict(zip(titles, outside, strict=True))

    try:
        inside, outside = remembered(space.digest, ("held out", tuple(ran), way), scored)
    except BearingLensError as error:
        st.warning(plain(f"No score for an unseen {noun_for(way)}. {error}"))
        return
    first = next(iter(outside.values()))
    outcomes = [(each.balanced_accuracy, each.undecided, each.wrong) for each in outside.values()]
    reached, undecided, wrong = (
        " to ".join(dict.fromkeys(f"{end(shares):.0%}" for end in (min, max)))
        for shares in zip(*outcomes, strict=True)
    )
    unseen = f"an unseen {noun_for(way)}'s {first.nouns.point}s" if way != "row" else "unseen rows"
    st.markdown(
        plain(
            f"These algorithms name {reached} of {unseen} right, where "
            f"chance is {first.chance:.0%}. They leave {undecided} undecided "
            f"and get {wrong} wrong."
        )
    )
    frame.chart(held_out_figure(inside, outside), of=[*map(states.settled, outside)])
    st.caption(plain(" ".join([held_out.method(space.table), *held_out_scores.caveats([first])])))
