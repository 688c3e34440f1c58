"""New recordings against the analysis in use."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from bearing_core import remedies
from bearing_core.analysis import Analysis
from bearing_core.analysis.apply.new_recordings import (
    NEW_LOAD,
    NEW_SPEED,
    NO_CLUSTER,
    Applied,
    Placement,
)
from bearing_core.analysis.names import state_names
from bearing_core.datasets import examples
from bearing_core.diagnosis import Verdict
from bearing_core.features import FeatureTable
from bearing_core.figures.diagnosis import add_placements, map_figure
from bearing_core.recordings import Recording
from bearing_core.session.cluster_names import named
from bearing_core.session.project import NEW, Project
from bearing_core.words import counted
from bearing_core.workflows import diagnoses
from pages.views import current, frame, signal_link
from pages.views.diagnose import bearing, evidence, renaming
from pages.views.recordings.side_files import side_files
from pages.views.text import plain, swatch

MOST_LISTED = 5


def show(project: Project) -> None:
    tuning = project.tuning
    shown = frame.settled()
    if shown.analysis.space.table.plan is None:
        st.info(
            "New recordings can be compared only with an analysis that was made from recordings."
        )
        return
    left, right = st.columns(2, gap="medium")
    with left:
        own = side_files(NEW, "New recordings, to compare with the analysis in use").recordings
        recordings = project.new_recordings
        recordings = recordings or (examples.unseen_recordings() if project.kind == "rig" else [])
        _offer_rate(own, shown.analysis.space.table)
        with frame.progress() as report:
            renaming.propose(tuning, shown.analysis, report)
            analysis = named(tuning, shown.analysis)
            diagnosis = diagnoses.with_states(project, analysis, recordings, report)
        applied, verdicts = diagnosis.applied, diagnosis.verdicts
        answers = {each.file: each for each in applied.placements}
        if not recordings:
            st.caption(
                "Each gets a state and a place on this map, or is flagged as novel. "
                "Nothing is fitted again."
            )
        elif not own:
            st.caption("Until you add yours: four simulated recordings that it has not seen.")
        _tell_about(applied, recordings)
        chosen = _table(recordings, answers, verdicts) if recordings else None
        if own:
            bearing.show(NEW, recordings)
        if any(new.orders != old.orders for new, old in zip(recordings, own, strict=False)):
            st.caption("Where none was given, the bearing is that of the analysed recordings.")
    with right:
        placement = answers.get(chosen.name) if chosen else None
        if chosen and placement:
            _state(analysis, shown.slots, placement, verdicts[chosen.name])
        views = ["On the map", "Fault evidence"] if chosen else ["On the map"]
        on_map, *others = st.tabs(views, key="newcomer-view", on_change="rerun")
        if chosen and others[0].open:
            with others[0]:
                evidence.show(diagnosis.standings[chosen.name].recording, verdicts[chosen.name])
        else:
            with on_map:
                figure = add_placements(
                    map_figure(analysis, shown.slots), [*answers.values()], shown.slots, placement
                )
                frame.chart(figure, of=analysis, key="newcomer-map")


def _offer_rate(recordings: Sequence[Recording], table: FeatureTable) -> None:
    rates = {origin.fs for origin in table.origins.values()} - {None}
    if len(rates) == 1 and (lacking := [each.name for each in recordings if each.fs is None]):
        rate = rates.pop()
        st.button(
            f"Use the analysed recordings' rate, {rate:,.7g} Hz",
            help=f"For the {counted(len(lacking), 'new recording')} without one.",
            on_click=current.project().edit_metadata,
            args=({name: {"fs": rate} for name in lacking}, NEW),
        )


def _tell_about(applied: Applied, recordings: Sequence[Recording]) -> None:
    """Show refusals and notes. New files' metadata is given here, and not on Recordings."""
    without_rate = {each.name for each in recordings if each.fs is None}
    for error in applied.refused[:MOST_LISTED]:
        remedy = error.remedy
        if error.file in without_rate:
            remedy = "Give its rate above."
        elif remedies.SHAFT_SPEED in remedy or remedies.BEARING in remedy:
            remedy = f"Give it below, under {bearing.TITLE}."
        st.warning(plain(f"{error.file}: {error.cause} {remedy}"), icon=":material/block:")
    if (more := len(applied.refused) - MOST_LISTED) > 0:
        st.warning(f"{counted(more, 'more recording')} could not be compared either.")
    for note in applied.notes[:MOST_LISTED]:
        st.caption(plain(note))


def _table(
    recordings: Sequence[Recording],
    placed: Mapping[str, Placement],
    verdicts: Mapping[str, Verdict],
) -> Recording:
    def row(recording: Recording) -> dict[str, object]:
        found = placed.get(file := recording.name)
        return {
            "Recording": file,
            "State": ("⚠ Novel" if found.novel else found.state) if found else "Not compared",
            "Membership": found.membership if found and found.novelty_score <= 1 else None,
            "Fault in the signal": verdicts[file].name,
            "Measurement": evidence.measurement_words(verdicts[file]),
            "signal": signal_link.address(recording),
        }

    table = pd.DataFrame([row(each) for each in recordings]).astype({"Membership": float})
    if not table["Measurement"].any():
        table = table.drop(columns="Measurement")
    key = f"newcomer-{hash(tuple(each.name for each in recordings))}"
    columns = {
        "Membership": st.column_config.NumberColumn(format="%.2f"),
        "signal": signal_link.column(),
    }
    return recordings[_chosen_row(table, key, columns)]


def _chosen_row(table: pd.DataFrame, key: str, columns: dict[str, Any]) -> int:
    """Show a table in which a click on any cell chooses its row. `key` changes with the rows."""

    def follow_cell() -> None:
        # A click can arrive after the table has left the page.
        if key in st.session_state and (cells := st.session_state[key]["selection"]["cells"]):
            st.session_state[key] = {"selection": {"rows": [cells[0][0]], "cells": []}}

    picked = st.dataframe(
        table,
        hide_index=True,
        on_select=follow_cell,
        selection_mode=["single-row-required", "single-cell"],
        placeholder="",
        key=key,
        column_config=columns,
    )
    return (picked.selection.rows or [0])[0]


def _state(analysis: Analysis, slots: Sequence[int], placed: Placement, verdict: Verdict) -> None:
    file = f"&nbsp;:gray[:small[{plain(placed.file)}]]"
    distance = f"Its distance from all known recordings is {placed.novelty_score:.0%} of the limit"
    if placed.novel:
        st.subheader(f":red[:material/warning: Novel] {file}", anchor=False)
        st.markdown(
            f"{distance}, so it gets no state, wherever the map puts it. It may be a new fault, "
            "another way of running, or another sensor."
        )
    elif placed.overruled:
        st.subheader(f"{verdict.name if verdict.damaged else 'Undecided'} {file}", anchor=False)
        nearest = plain(state_names(analysis)[placed.cluster])
        st.markdown(
            f"It lies nearest to {swatch(slots[placed.cluster])} {nearest}, which its signal does "
            f"not bear out. {plain(verdict.reading)}"
        )
    elif placed.state in (NEW_SPEED, NEW_LOAD):
        st.subheader(f"At a {placed.state} {file}", anchor=False)
        known = "speeds that the analysis knows"
        if placed.state == NEW_LOAD:
            known = "loads at which the nearest state was trained"
        st.markdown(
            f"{distance}, but it ran outside the {known}, which alone can do that. "
            f"{plain(verdict.reading)}"
        )
    elif placed.state == NO_CLUSTER:
        st.subheader(f"In no cluster {file}", anchor=False)
        st.markdown(f"Most of its windows lie between the clusters. {distance}.")
    else:
        st.subheader(f"{swatch(slots[placed.cluster])} {plain(placed.state)} {file}", anchor=False)
        names, shares = state_names(analysis), placed.memberships
        best = [
            f"{swatch(slots[cluster])} {plain(names[cluster])} {shares[cluster]:.2f}"
            for cluster in (-shares).argsort()[:3]
            if shares[cluster] >= 0.01
        ]
        st.markdown(f"Memberships: {', '.join(best)}. {distance} for novelty.")
