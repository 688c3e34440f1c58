"""A student's row on Learn: their name, their sheet, and the truth once it is out."""

import re
from collections.abc import Sequence
from functools import partial

import streamlit as st

from bearing_core.analysis.scores import Agreement, read_ari
from bearing_core.lab.answer_sheet import sheet_html
from bearing_core.lab.blind import BlindLab
from bearing_core.lab.class_table import WHAT_THE_LECTURER_SEES, key_frame
from bearing_core.lab.open_on_tune import open_with_truth
from bearing_core.lab.student_work import LONGEST_NAME, clusters_in, counts_table, give_name
from bearing_core.lessons.lesson import Lesson
from bearing_core.session.session import Session
from pages.views import current, frame, to_tune
from pages.views.bound import key_showing


def show(here: Session, lessons: Sequence[Lesson]) -> None:
    config, progress = current.users().config, here.lab.progress
    with st.container(horizontal=True, vertical_alignment="center", key="handing-in"):
        key = key_showing("student-name", progress.name)
        st.text_input(
            "Your name",
            key=key,
            max_chars=LONGEST_NAME,
            placeholder="Your name",
            icon=":material/person:",
            label_visibility="collapsed",
            width=260,
            on_change=lambda: give_name(here.lab.progress, st.session_state[key]),
        )
        stem = re.sub(r"\W+", "-", f"answers {progress.name}").strip("-")
        st.download_button(
            "Download my sheet",
            lambda: sheet_html(here.lab, lessons),
            f"{stem}.html",
            on_click="ignore",
            icon=":material/download:",
            help="One file with your answers, your clusters, the figures that you added on Signal, "
            "and your settings.",
        )
        if config.has_class and not here.access.owner:
            st.caption(WHAT_THE_LECTURER_SEES, width="stretch")
    if config.blind and here.access.with_truth and not here.access.owner:
        _truth(here, config.blind)


def _truth(here: Session, blind: BlindLab) -> None:
    box = st.expander("The truth is out", icon=":material/visibility:", on_change="rerun")
    if not box.open:
        return
    with box:
        yours, key = st.columns(2, gap="medium")
        with yours:
            with frame.progress() as report:
                show_match(clusters_in(here.lab, report).against(blind.labels))
            st.button(
                "See my clusters against the truth",
                icon=":material/tune:",
                help="In a project of its own. Your work stays as it is.",
                on_click=to_tune.after,
                args=(partial(open_with_truth, here, here.lab),),
            )
        with key:
            show_key(blind)


def show_match(match: Agreement | None) -> None:
    if match is None:
        st.caption("There is no match to score: that takes clusters, and two true classes or more.")
        return
    st.markdown(f"Match with the truth: **{match.ari:.2f}** (ARI), {read_ari(match.ari)}.")
    st.dataframe(counts_table(match), hide_index=True, row_height=28)
    st.caption("The windows of each true class, by cluster.")


def show_key(blind: BlindLab) -> None:
    height = min(300, 38 + 28 * len(blind.truth))
    st.dataframe(
        key_frame(blind.truth), hide_index=True, row_height=28, height=height, placeholder="–"
    )
