"""The slower half of the page: other settings, other algorithms, and checks on the score."""

import streamlit as st

from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.analysis.sweeps.stability_results import Sweep
from bearing_core.figures.stability_sweeps import (
    jaccard_figure,
    ranking_figure,
    sensitivity_figure,
    sweep_figure,
)
from bearing_core.session.tuning import Shown
from bearing_core.workflows.shared_results import RESULTS
from pages.views import frame, to_tune
from pages.views.long_work import waited


def show(shown: Shown, by_recording: bool, *, scored: bool) -> None:
    sweeps = Sweeps(shown.analysis, by_recording, RESULTS)
    if shown.analysis.settings.lacks_plugin:
        _algorithms(sweeps)
        return
    with sweeps.ranking_begun():
        by_count = _other_settings(sweeps)
        _algorithms(sweeps)
    st.subheader("Can the score be trusted?", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(by_count.jaccard_reading)
        if not by_count.cluster_scores.empty:
            frame.chart(jaccard_figure(by_count), of=sweeps, key="jaccard")
            st.caption("A point for each cluster at each c. Jaccard uses no plane and no image.")
    if scored:
        with right:
            sensitivity = waited(sweeps.sensitivity)
            st.markdown(sensitivity.reading)
            frame.chart(sensitivity_figure(sensitivity, shown.slots), of=sweeps, key="sensitivity")
            st.caption("The clipping distance is a share of the points' extent in the plane.")


def _other_settings(sweeps: Sweeps) -> Sweep:
    method = sweeps.analysis.settings.method
    st.subheader("Would other settings be more stable?", anchor=False)
    if sweeps.parameter is None:
        note = f"c is the only parameter of {method.title}."
    elif method.main == "n_clusters":
        note = (
            f"c is the main parameter of {method.title}, so {sweeps.parameter.symbol} is swept too."
        )
    else:
        note = f"{method.title} is not told c, so each c gets a fitting {sweeps.parameter.symbol}."
    st.caption(f"Click a point to take its setting to Tune. {note}")
    columns = st.columns(2 if sweeps.parameter else 1, gap="medium")
    with columns[0]:
        by_count = waited(sweeps.against_count)
        _clickable(sweeps, by_count, "sweep-count")
    with columns[-1]:
        if (by_parameter := waited(sweeps.against_parameter)) is not None:
            _clickable(sweeps, by_parameter, "sweep-parameter")
    return by_count


def _clickable(sweeps: Sweeps, sweep: Sweep, key: str) -> None:
    st.markdown(sweep.reading)
    if not sweep.points:
        return

    def clicked() -> None:
        if points := st.session_state[key]["selection"]["points"]:
            to_tune.in_use(sweep.points[points[0]["point_index"]].settings)

    frame.chart(sweep_figure(sweep), of=sweeps, key=key, on_select=clicked, selection_mode="points")


def _algorithms(sweeps: Sweeps) -> None:
    st.subheader("Which algorithm is the most stable?", anchor=False)
    st.caption(
        f"{sweeps.analysis.settings.method.title} runs as you tuned it, and the others with "
        "suggested settings, for the same number of clusters where they can."
    )
    ranking = waited(sweeps.ranking)
    st.markdown(ranking.reading)
    frame.chart(ranking_figure(ranking), of=sweeps, key="ranking")
    to_tune.ranked(ranking, to_tune.in_use)
