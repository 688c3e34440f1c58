"""Taking files in. Reading is queued in the workspace, so a click or a new page cannot lose it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from bearing_core.analysis.pipeline import Report
from pages.parts import workspace
from pages.parts.library import problems, questions
from pages.parts.library.library import Library, Upload
from pages.parts.library.pending import finish, queue_reading
from pages.parts.text import counted

FORMATS = "MAT, CSV and other text, xlsx, WAV, NPY, Parquet, TDMS, LVM, UFF, or a zip of them"
SAVED_SUFFIX = ".lens"


def uploader(shelf: str, label: str, *, folder: bool = False, help: str | None = None) -> None:
    """A widget that hands its files to a shelf and is then empty again."""
    rounds = st.session_state.setdefault("upload_rounds", {})
    place = f"upload_{'folder' if folder else 'files'}_{shelf}"
    key = f"{place}_{rounds.get(place, 0)}"

    def take() -> None:
        rounds[place] = rounds.get(place, 0) + 1
        _queue_uploads(shelf, st.session_state[key] or [])

    st.file_uploader(
        label,
        accept_multiple_files="directory" if folder else True,
        key=key,
        on_change=take,
        help=help,
    )


def side_library(shelf: str, label: str) -> Library:
    """Files kept apart from the set in use: their uploader, questions and problems."""
    finish()
    here = workspace.current()
    uploader(shelf, label, help=f"{FORMATS}.")
    library = here.shelf(shelf)
    questions.show_open(shelf)
    problems.show_skipped(shelf)
    problems.show_notes(library.notes)
    if library.files:
        st.button(
            f"Clear {counted(len(library.files), 'file')}",
            key=f"clear_{shelf}",
            icon=":material/delete:",
            type="tertiary",
            on_click=here.update,
            args=(shelf, lambda old: Library(old.title)),
        )
    return library


def _queue_uploads(shelf: str, files: Sequence[UploadedFile]) -> None:
    here = workspace.current()
    uploads = [Upload.of(file.name, file.getvalue()) for file in files]
    saved = [each for each in uploads if each.suffix == SAVED_SUFFIX and shelf == workspace.OWN]
    if others := [each for each in uploads if each not in saved]:
        queue_reading(shelf, lambda library, progress: library.adding(others, progress))
    here.pending.extend(partial(_open_saved, each) for each in saved)
    here.arriving_bytes = 0
    # Streamlit would hold the files until the tab closes, even once they are removed here.
    if (context := get_script_run_ctx()) is not None:
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def _open_saved(upload: Upload, report: Report) -> None:
    from pages.parts.diagnose.opening import open_saved

    open_saved(upload.name, upload.content)
