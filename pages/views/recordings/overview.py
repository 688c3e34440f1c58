"""The set in use, at a glance: what it holds, what needs a look, and the way on to Tune."""

import streamlit as st

from bearing_core.features import FeatureTable
from bearing_core.features.windows.plan import Planned
from bearing_core.projects.settings_transfer import labels_in
from bearing_core.recordings import NO_COLUMN, Recording, audit
from bearing_core.session.project import MAIN
from bearing_core.words import counted
from pages.views import current, signal_link
from pages.views.recordings import (
    columns,
    machines,
    pattern,
    problems,
    questions,
    saved_signals,
    table,
    windows,
)
from pages.views.text import plain

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 40


def show_empty() -> None:
    """The page of a project with no recordings, with any questions and skipped files."""
    title = plain(current.session().selected.title)
    other = "the simulated rig" if current.project().kind == "rig" else "the lab's recordings"
    st.info(f"**{title}** has no recordings yet. Until it has, the pages show {other}.")
    _attention()
    if new := current.files().new_recordings:
        table.show(new)
    _how_files_were_read()


def _attention() -> None:
    questions.show_open(MAIN)
    problems.show_skipped(MAIN)
    problems.show_unused_tables()


def _how_files_were_read() -> None:
    problems.show_notes(current.files().notes)
    problems.show_labels_files(MAIN)
    questions.show_settled(MAIN)


def show_recordings(recordings: list[Recording]) -> None:
    outcome, every = windows.present_plan(recordings), current.files().all_recordings
    unlabelled = not labels_in(recordings) and any(each.fs for each in recordings)
    _headline(_about(recordings), ready=isinstance(outcome, Planned), unlabelled=unlabelled)
    with (attention := st.container()):
        _attention()
        if isinstance(outcome, Planned):
            windows.show_excluded(recordings, outcome)
        elif not any(question.asks for question in current.files().layouts):
            st.error(plain(outcome), icon=":material/error:")
        table.show_proposals()
        machines.ask(every)
        for finding in audit(recordings):
            st.warning(plain(finding), icon=":material/warning:")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        table.show(every)
    with right:
        _first_look(recordings)
    machines.show(every)
    pattern.show()
    windows.show_controls(recordings, outcome)
    caption = st.container()
    _how_files_were_read()
    if isinstance(outcome, Planned):
        windows.show_outcome(outcome, attention, caption)


def show_features(data: FeatureTable) -> None:
    row, feature = ("window", "saved feature") if data.plan else ("row", "ready feature")
    words = [
        f"**{counted(len(data.values), row)}** with {counted(len(data.features), feature)}",
        _labels(len(data.classes), int(data.windows["label"].isna().sum())),
    ]
    _headline(words, ready=True)
    _attention()
    if tables := current.files().tables_in_use:
        columns.show(tables, data)
    rows = data.windows[["file", "label"]].head(PREVIEW_ROWS).dropna(axis="columns", how="all")
    if len(data.metadata) == 1 and not data.plan:
        rows = rows.drop(columns="file")
    elif data.group and data.group not in (NO_COLUMN, *rows):
        rows = rows.rename(columns={"file": data.group})
    for name in () if data.plan else data.attributes:
        rows.insert(rows.shape[1], name + " " * (name in rows), data.per_window(name))
    for name, values in list(zip(data.names, data.values.T, strict=True))[:PREVIEW_COLUMNS]:
        rows.insert(rows.shape[1], name + " " * (name in rows), values[:PREVIEW_ROWS])
    st.dataframe(rows, hide_index=True, row_height=table.ROW_HEIGHT, placeholder="–")
    if len(data.values) > PREVIEW_ROWS or len(data.features) > PREVIEW_COLUMNS:
        st.caption(f"At most {PREVIEW_ROWS} rows and {PREVIEW_COLUMNS} features are shown.")
    if data.plan:
        saved_signals.ask_for_files()
        if found := list(current.project().recordings.values()):
            _first_look(found)
    if names := [each.name for each in tables]:
        label = f"Remove {counted(len(names), 'table')}"
        st.button(label, icon=":material/delete:", on_click=table.remove, args=(names,))
    _how_files_were_read()


@st.fragment
def _first_look(recordings: list[Recording]) -> None:
    """The waveform of one recording, with a choice of recording and channel."""
    by_name = {recording.name: recording for recording in recordings}
    left, right = st.columns([3, 2], gap="xsmall")
    recording = by_name[left.selectbox("Recording", by_name, label_visibility="collapsed")]
    channel = right.selectbox("Channel", recording.channel_names, label_visibility="collapsed")
    signal_link.compact(recording, channel=channel)


def _headline(words: list[str], *, ready: bool, unlabelled: bool = False) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="headline"):
        st.markdown(" · ".join(words), width="stretch")
        windows.show_healthy()
        own = current.project().kind != "rig"
        unlabelled &= not current.project().withheld.diagnosis
        if unlabelled and st.button(
            "What is wrong?", type="primary" if own else "secondary", icon=":material/stethoscope:"
        ):
            st.switch_page("pages/diagnose.py", query_params={"view": "What is wrong"})
        if st.button(
            "See the clusters",
            type="primary" if own and not unlabelled else "secondary",
            icon=":material/arrow_forward:",
            icon_position="right",
            disabled=not ready,
        ):
            st.switch_page("pages/tune.py")


def _about(recordings: list[Recording]) -> list[str]:
    noun = "simulated recording" if any(each.simulated for each in recordings) else "recording"
    words = [
        f"**{counted(len(recordings), noun)}**",
        _labels(len(labels_in(recordings)), sum(each.label is None for each in recordings)),
    ]
    if new := current.files().new_recordings:
        words[0] += f", and {len(new):,} held out"
    if unrated := sum(each.fs is None for each in recordings):
        return [*words, f":orange[{unrated:,} with no sampling rate]"]
    seconds = sum(each.n_samples / each.fs for each in recordings if each.fs)
    return [
        *words,
        f"{seconds / 60:,.0f} min in all" if seconds > 600 else f"{seconds:.3g} s in all",
    ]


def _labels(n_classes: int, n_unlabelled: int) -> str:
    if not n_classes:
        return "no labels, and none are needed"
    classes = counted(n_classes, "class", "classes")
    return f"{classes}, {n_unlabelled:,} unlabelled" if n_unlabelled else classes
