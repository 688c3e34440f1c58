"""The fault in each cluster, beside its evidence."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bearing_core.analysis.apply.verdict_override import outvoted
from bearing_core.analysis.names import MOST_CLUSTERS_NAMED, label_names, members, pooled
from bearing_core.diagnosis import PooledVerdict, Verdict
from bearing_core.errors import BearingLensError
from bearing_core.session.cluster_names import named
from bearing_core.session.project import Project
from bearing_core.session.tuning import Shown, TuningSession
from bearing_core.words import counted, listed
from bearing_core.workflows import diagnoses
from pages.views import frame
from pages.views.diagnose import bearing, evidence, renaming
from pages.views.recordings import saved_signals
from pages.views.text import plain, swatch

LIST_HEIGHT = 470


def show(project: Project) -> None:
    tuning, recordings = project.tuning, project.recordings
    if not recordings:
        _saved_names(tuning)
        saved_signals.ask_for_files()
        return
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if project.files_in(project.signals_role).recordings:
            bearing.show(project.signals_role, list(recordings.values()))
        if not (shown := _clustered()):
            return
        with frame.progress() as report:
            renaming.propose(tuning, shown.analysis, report)
        verdicts = {file: each for file, each in tuning.verdicts.items() if file in recordings}
        file = _clusters(tuning, shown, right)
        _beyond_clusters(shown, verdicts)
    if file:
        with right:
            evidence.show(diagnoses.as_searched(project, recordings[file]), verdicts[file])
    # The page is drawn first, from a few recordings, and again once all are searched.
    if not diagnoses.all_searched(project):
        with left, frame.progress() as report:
            diagnoses.diagnosis_of(project, report)
        st.rerun()


def _saved_names(tuning: TuningSession) -> None:
    shown = frame.settled()
    for cluster, name in named(tuning, shown.analysis).proposed.items():
        st.markdown(f"{swatch(shown.slots[cluster])} Cluster {cluster}: **{plain(name)}**")


def _clustered() -> Shown | None:
    try:
        shown = frame.settled()
    except BearingLensError as error:
        st.warning(f"There are no clusters. {plain(error)}")
        return None
    if not 0 < shown.analysis.n_clusters <= MOST_CLUSTERS_NAMED:
        st.warning(f"Faults are named for 1 to {MOST_CLUSTERS_NAMED} clusters. Tune for that many.")
        return None
    return shown


def _clusters(tuning: TuningSession, shown: Shown, beside: DeltaGenerator) -> str | None:
    """Lists the clusters, and returns a typical recording of the chosen one."""
    groups = members(shown.analysis)
    given = {**label_names(shown.analysis), **named(tuning, shown.analysis).names}
    found = [pooled(counts, tuning.verdicts) for counts in groups]

    def title(cluster: int) -> str:
        own = f" ({plain(given[cluster])})" if cluster in given else ""
        verdict = _headline(each[0]) if (each := found[cluster]) else "Not searched"
        return f"{swatch(shown.slots[cluster])} Cluster {cluster}{own}: **{verdict}**"

    faulty = [cluster for cluster, each in enumerate(found) if each and each[0].damaged]
    with st.container(height=LIST_HEIGHT if len(groups) > 8 else "content", border=False):
        cluster = st.radio(
            "Cluster",
            range(len(groups)),
            index=faulty[0] if faulty else 0,
            format_func=title,
            captions=[_support(*pair) for pair in zip(found, groups, strict=True)],
            label_visibility="collapsed",
            key=f"cluster-{hash((shown.analysis.space.digest, shown.analysis.settings))}",
        )
    if not (chosen := found[cluster]):
        beside.info("Too few of this cluster's recordings are at hand to name its fault.")
        return None
    verdict, searched = chosen
    beside.subheader(f"{swatch(shown.slots[cluster])} {_headline(verdict)}", anchor=False)
    example = None if verdict.example is None else searched[verdict.example]
    typical = f" Shown: a typical recording, {plain(example)}." if example else ""
    beside.caption(plain(verdict.found) + typical)
    return example


def _beyond_clusters(shown: Shown, verdicts: Mapping[str, Verdict]) -> None:
    """Warn of damage and flawed measurements that a cluster's majority would hide."""
    notes = []
    if hidden := outvoted(shown.analysis, verdicts):
        notes.append(f"Damage also shows in {plain(listed(hidden))}.")
    if flawed := [file for file, verdict in verdicts.items() if verdict.quality.flaws]:
        notes.append(f"The measurement of {plain(listed(flawed))} is flawed.")
    if notes:
        st.warning(" ".join([*notes, "See **What is wrong**."]))


def _headline(verdict: PooledVerdict) -> str:
    if verdict.example is None:
        return "Not searched"
    return verdict.name or ("No common fault" if verdict.shares else "No fault found")


def _support(found: tuple[PooledVerdict, list[str]] | None, counts: Mapping[str, int]) -> str:
    verdict, searched = found or (None, [])
    some = f"{len(searched):,} of " if len(searched) < len(counts) else ""
    size = f"{some}{counted(len(counts), 'recording')}"
    if not (verdict and verdict.confidence):
        return size
    return f"{verdict.confidence.capitalize()} confidence · {size}"
