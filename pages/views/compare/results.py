"""One comparison on the page, whether of the loaded data or of a study."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from bearing_core.analysis import Analysis
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.sweeps.stability_results import Ranking
from bearing_core.comparison import Comparison, wording
from bearing_core.comparison.result import runs_frame
from bearing_core.comparison.runs import scores_of
from bearing_core.export import publication
from bearing_core.export.plots import plot_clusters
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.figures import comparison as figures
from bearing_core.figures.captions import FeatureInputs
from bearing_core.figures.stability_sweeps import ranking_figure
from bearing_core.words import counted
from pages.views import figure_saving, frame, to_tune
from pages.views.text import plain, swatch

# Four fit across a laptop, and two across a tablet.
PARTITION_WIDTH = 314
MOST_CLASSES_NAMED = 24


def preview(so_far: Comparison, n_algorithms: int) -> None:
    """Show the algorithms that are done, laid out as `scores` is, so that nothing will move."""
    done = f"{len(so_far.runs)} of {n_algorithms} algorithms are done."
    finding = f" So far, {plain(wording.finding(so_far))}." if len(so_far.runs) > 1 else ""
    st.markdown(f":gray[{done}]{finding}")
    with st.columns(2, gap="medium")[0]:
        key = f"runs-{so_far.case.key}-{len(so_far.runs)}"
        frame.chart(figures.runs_figure(so_far, n_algorithms), of=so_far, key=key)


def scores(comparison: Comparison) -> None:
    """Show the finding, the box plots and the grid of pairs."""
    key = comparison.case.key
    st.markdown(plain(wording.sentence(wording.finding(comparison))))
    boxes, pairs = st.columns(2, gap="medium")
    with boxes:
        frame.chart(figures.runs_figure(comparison), of=comparison, key=f"runs-{key}")
        st.caption(plain(" ".join([wording.evidence(comparison), *wording.caveats(comparison)])))
    if not comparison.tests.tied:
        with pairs:
            frame.chart(figures.pairs_figure(comparison), of=comparison, key=f"pairs-{key}")
            st.caption(figures.pairs_key(comparison))


def details(shown: Sequence[tuple[Comparison, to_tune.Opener]]) -> None:
    """Show the partitions, the run times and the tests of one of the cases."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.subheader("Each algorithm's clusters", anchor=False, width="content")
        titled = {each[0].case.title: each for each in shown}
        chosen, opener = shown[0]
        if len(titled) > 1:
            chosen, opener = titled[case_choice(list(titled))]
        fits = [*map(chosen.settled, chosen.tests.order)]
        figure_saving.camera(partial(plot_clusters, chosen), "clusters", fits, "clusters")
    _partitions(chosen, opener)
    times, tests = st.tabs(["Run times and settings", "Tests and effect sizes"])
    with times:
        _overview(chosen)
    with tests:
        _pairs(chosen)


def case_choice(titles: list[str]) -> str:
    return choice("Case", titles, "compare-case", labelled=False)


def choice(label: str, options: list[str], key: str, *, labelled: bool = True, **more: Any) -> str:
    return st.segmented_control(
        label,
        options,
        default=options[0],
        required=True,
        key=key,
        label_visibility="visible" if labelled else "collapsed",
        persist_state="session",
        **more,
    )


def _partitions(comparison: Comparison, opener: to_tune.Opener) -> None:
    table, plane = comparison.case.space.table, comparison.case.space.plane
    classes = list(enumerate(table.classes))[:MOST_CLASSES_NAMED]
    axes = [axis.title for axis in comparison.case.space.selection.axes]
    where = (
        f"a Sammon map of {len(axes)} features" if plane.stress is not None else " and ".join(axes)
    )
    st.caption(
        " &nbsp; ".join(f"{swatch(slot)} {plain(name)}" for slot, name in classes)
        + "  \nEach is fitted as on Tune, from several starts. Colour is the cluster"
        f"{', and shape the class' * comparison.case.labelled}; small rings are noise. "
        f"Contours run from yellow near a centre to blue far away, on {plain(where)}."
    )
    with st.container(horizontal=True):
        for title in comparison.tests.order:
            analysis = comparison.settled(title)
            reached = f"{comparison.score_title} {scores_of(analysis)[comparison.score]:.3f}"
            with st.container(width=PARTITION_WIDTH):
                partition(analysis, title, reached, opener)


def partition(
    analysis: Analysis, title: str, remark: str, opener: to_tune.Opener, height: int = 200
) -> None:
    with st.container(border=True, gap=None):
        found = counted(analysis.n_clusters, "cluster")
        st.markdown(f"**{title}** &nbsp;:small[:gray[{found} · {remark}]]")
        figure = figures.thumbnail_figure(analysis, colour_slots(analysis), height)
        config = {**frame.PLOTLY_CONFIG, "displayModeBar": False}
        st.plotly_chart(figure, config=config, key=f"partition-{title}-{remark}")
        st.button(
            "Open on Tune",
            icon=":material/tune:",
            type="tertiary",
            key=f"open-{title}-{remark}",
            on_click=partial(opener, analysis.settings),
        )


def _overview(comparison: Comparison) -> None:
    table = comparison.overview()
    table["seconds"] *= 1000
    table["start"] = ["none" if runs.fixed else "random" for runs in comparison.ranked]
    table["settings"] = [wording.settings_text(runs.settings) for runs in comparison.ranked]
    score = {
        "mean": f"Mean {comparison.score_title}",
        "median": "Median",
        "min": "Worst",
        "max": "Best",
    }
    st.dataframe(
        table.rename_axis("Algorithm"),
        column_config={
            **{name: _number(title) for name, title in score.items()},
            "clusters": "Clusters",
            "seconds": st.column_config.ProgressColumn(
                "Time a run", format="%.0f ms", max_value=table["seconds"].max(), color="gray"
            ),
            "start": "Start",
            "settings": "Settings",
        },
    )


def _pairs(comparison: Comparison) -> None:
    rows = [*map(wording.pair_row, comparison.tests.pairs)]
    if rows:
        numbers = {name: _number(name) for name in ("Mean lead", "Rank-biserial r")}
        st.dataframe(pd.DataFrame(rows), hide_index=True, column_config=numbers)
    else:
        st.caption("Choose a second algorithm to test against.")


def _number(title: str) -> Any:
    return st.column_config.NumberColumn(title, format="%.3f")


def stability(ranking: Ranking, case: Comparison, opener: to_tune.Opener) -> None:
    st.markdown(plain(ranking.reading))
    frame.chart(
        ranking_figure(ranking),
        of=FeatureInputs(case.case.space, case.ranked[0].settings),
        key="ranking",
    )
    to_tune.ranked(ranking, opener)


def quotation(
    comparisons: Sequence[Comparison], for_paper: Callable[[], Iterable[publication.Item]]
) -> None:
    st.subheader("To quote", anchor=False)
    st.code(wording.quotation(comparisons), language=None, wrap_lines=True)
    style, simulated = figure_saving.style(), comparisons[0].case.space.table.simulated
    look: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True):
        runs = csv_bytes(runs_frame(comparisons))
        st.download_button("Download the runs", runs, "runs.csv", "text/csv", **look)
        st.download_button(
            "Download figures and tables",
            lambda: publication.zipped(for_paper(), style),
            f"{'simulated-' * simulated}figures-and-tables.zip",
            help=f"Figures as {style.format.upper()}, as set under Save or export, and tables as "
            "LaTeX. It takes a few seconds.",
            **look,
        )
