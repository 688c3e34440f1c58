"""Files that are uploaded away from the top of Recordings: new ones, and a saved analysis's."""

from functools import partial

import streamlit as st

from bearing_core.projects.recording_set import RecordingSet
from bearing_core.session.project import NEW
from bearing_core.words import counted
from pages.views import current
from pages.views.recordings import problems, questions
from pages.views.recordings.uploads import FORMATS, uploader


def side_files(role: str, label: str) -> RecordingSet:
    """An uploader for the files of this role, with their questions and problems."""
    uploader(role, label, help=f"{FORMATS}.")
    files = current.files(role)
    questions.show_open(role)
    problems.show_skipped(role)
    problems.show_notes(files.notes)
    if own := [name for name in files.files if not files.is_held_out(name)]:
        count = counted(len(own), "file")
        clear = partial(RecordingSet.without_part, held_out=role == NEW)
        st.button(
            f"Clear {count}",
            key=f"clear_{role}",
            icon=":material/delete:",
            type="tertiary",
            on_click=current.holder(role).update,
            args=(clear, f"clearing {count}", role),
        )
    return files
