"""Proposing names for the clusters, renaming them, and labelling recordings by them."""

import streamlit as st

from bearing_core.analysis import Analysis
from bearing_core.analysis.names import MOST_CLUSTERS_NAMED, labels_from, members, voters
from bearing_core.api.tune.labels_and_names import naming_of
from bearing_core.features import FeatureTable
from bearing_core.jobs.scheduler import queued
from bearing_core.progress import Report, silent
from bearing_core.session.cluster_names import cluster_names
from bearing_core.session.tuning import Abandoned, Shown, TuningSession
from bearing_core.words import counted
from bearing_core.workflows import diagnoses
from pages.views import current
from pages.views.live_view import live_view


def propose(tuning: TuningSession, analysis: Analysis, report: Report = silent) -> bool:
    """Search a few recordings of each cluster, and say whether that changed a name.

    It gives up between two recordings as soon as a slider moves.
    """
    if (project := current.project()).withheld.diagnosis:
        return False
    before, recordings = cluster_names(tuning, analysis), project.recordings
    files = dict.fromkeys(file for counts in members(analysis) for file in voters(counts))
    check, reached = tuning.watched(report), [0, 1]
    try:
        with queued(lambda: check("Searching for faults", *reached)) as step:

            def wait_for_turn(stage: str, done: int, total: int) -> None:
                reached[:] = done, total
                step()

            wanted = [recordings[file] for file in files if file in recordings]
            diagnoses.search(project, wanted, wait_for_turn)
            tuning.verdicts = diagnoses.judged_so_far(project, wait_for_turn)
    except Abandoned:
        return False
    return cluster_names(tuning, analysis) != before


def show(tuning: TuningSession, shown: Shown) -> None:
    """A box for each cluster's name, and a button that turns the names into labels."""
    analysis = shown.analysis
    if not 0 < analysis.n_clusters <= MOST_CLUSTERS_NAMED:
        st.caption(f"Names are for 1 to {MOST_CLUSTERS_NAMED} clusters.")
        return
    names = cluster_names(tuning, analysis)
    st.caption(
        "Names in grey come from the labels or, with a question mark, from the signals alone. "
        "Type your own: it stays with the cluster's windows as you tune."
    )
    live_view("names", None, module="names", naming=naming_of(tuning, shown))
    _labelling(tuning, analysis, {cluster: each.text for cluster, each in enumerate(names) if each})
    recordings = current.project().recordings.values()
    if recordings and not any(each.orders for each in recordings):
        label = "Give the bearing on Diagnose, and the damaged parts are named"
        st.page_link("pages/diagnose.py", label=label, icon=":material/stethoscope:")


def _labelling(tuning: TuningSession, analysis: Analysis, names: dict[int, str]) -> None:
    if isinstance(recordings := tuning.pipeline.data, FeatureTable) or not names:
        return
    labels, present = labels_from(analysis, names), {each.name: each.label for each in recordings}
    differing = {file: label for file, label in labels.items() if present[file] != label}
    unlabelled = {file: label for file, label in differing.items() if present[file] is None}
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.empty()
        replacing = len(unlabelled) < len(differing) and st.checkbox("Replace existing labels too")
    chosen = differing if replacing else unlabelled
    if button.button(
        f"Label {counted(len(chosen), 'recording')} by these names",
        icon=":material/label:",
        disabled=not chosen,
        help="A recording takes the name that most of its windows have. The clusters will then "
        "match these labels by construction, so the ARI proves nothing.",
    ):
        current.project().edit_metadata({file: {"label": label} for file, label in chosen.items()})
        st.rerun()
