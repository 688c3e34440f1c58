"""What was not used and why, and what could mislead."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from bearing_core.errors import FileError
from bearing_core.projects.read_choices import with_labels_encoding, without_labels_file
from bearing_core.words import counted, listed
from bearing_core.workflows.intake import queue_reload
from pages.views import current
from pages.views.recordings.encoding import choose_encoding
from pages.views.text import plain

MOST_LINES = 30


def show_skipped(role: str) -> None:
    if not (skipped := current.files(role).skipped):
        return
    title = f"{counted(len(skipped), 'file')} skipped"
    with st.expander(title, expanded=True, icon=":material/block:"):
        show_causes(skipped)
        st.button(
            "Dismiss",
            key=f"dismiss_{role}",
            on_click=current.holder(role).update,
            args=(
                lambda files: files.without(each.file for each in skipped),
                "dismissing files",
                role,
            ),
        )


def show_causes(errors: Sequence[FileError]) -> None:
    files = defaultdict(list)
    for error in errors:
        files[f"{error.cause} {error.remedy}"].append(error.file)
    _bullets([f"**{plain(listed(names, 8))}**: {plain(why)}" for why, names in files.items()])


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        with st.expander(
            f"{counted(len(notes), 'note')} on reading the files", icon=":material/info:"
        ):
            _bullets([plain(note) for note in notes])


def show_labels_files(role: str) -> None:
    for name, encoding in list(current.files(role).labels_encodings.items())[:MOST_LINES]:
        key = f"labels_encoding_{role}_{name}_{encoding}"
        choose_encoding(
            f"Text encoding of {plain(name)}",
            encoding,
            key,
            help="If its labels are garbled, choose the language that they were written in.",
            on_change=_read_labels_as,
            args=(role, name, key),
            width=300,
        )
    for name in current.files(role).labels_files[:MOST_LINES]:
        st.button(
            f"Stop using the labels file {plain(name)}",
            key=f"unlabel_{role}_{name}",
            icon=":material/label_off:",
            type="tertiary",
            on_click=queue_reload,
            args=(current.session(), "dropping a labels file", without_labels_file, name),
            kwargs={"role": role},
        )


def _read_labels_as(role: str, name: str, key: str) -> None:
    encoding = st.session_state[key]
    queue_reload(current.session(), "the encoding", with_labels_encoding, name, encoding, role=role)


def show_unused_tables() -> None:
    files, update = current.files(), current.holder().update
    if unused := [table.name for table in files.tables if table not in files.tables_in_use]:
        what = "the other table, whose columns differ" if files.tables_in_use else "recordings"
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{plain(listed(unused))}** was read as ready features, which cannot be analysed "
                f"together with {what}. If it holds a signal, say so under "
                "*How the files were read*.",
                width="stretch",
            )
            if not files.tables_in_use:
                _prefer("Use the features", tables=True)
            st.button(
                "Remove it", on_click=update, args=(lambda x: x.without(unused), "removing a table")
            )
    if files.tables_in_use and files.recordings:
        _prefer(f"Back to the {counted(len(files.recordings), 'recording')}", tables=False)


def _prefer(label: str, *, tables: bool) -> None:
    change = partial(replace, prefers_tables=tables)
    st.button(label, on_click=current.holder().update, args=(change, "the choice of data"))


def _bullets(lines: list[str]) -> None:
    more = [f"and {len(lines) - MOST_LINES:,} more"] if len(lines) > MOST_LINES else []
    st.markdown("\n".join(f"- {line}" for line in lines[:MOST_LINES] + more))
