"""What the user must be told, where it is seen however far the page is scrolled."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from bearing_core.errors import BearingLensError
from bearing_core.projects.recording_set import MISSING
from bearing_core.projects.stored_files import DAMAGED, GONE
from bearing_core.session.session import Session
from bearing_core.words import counted, listed, size_in_words
from bearing_core.workflows.recovery import recover
from pages.views import current
from pages.views.text import plain

_SHOWN = "notices shown"
BEHIND = (
    "The project had changed in another tab, so your last change was not made. "
    "This is how it stands now."
)
_ABSENT = {
    MISSING: ("that cannot be found", "Put {} back and start the app again"),
    GONE: ("whose stored copy is missing", "Upload {} again"),
    DAMAGED: ("whose stored copy is damaged", "Upload {} again"),
}


@contextmanager
def noticed() -> Iterator[None]:
    """Turn an error into a notice. In a callback, it would take the place of the whole page."""
    try:
        yield
    except BearingLensError as error:
        current.session().notices.append(str(error))


def show(page: str = "") -> None:
    """Show the notices, until they are dismissed or the project or the page changes."""
    here = current.session()
    moment = page, here.revisions.present
    then, texts = st.session_state.get(_SHOWN, (moment, []))
    waiting = list(here.notices)
    new = [BEHIND] * here.revisions.was_refused(current.tab()) + waiting
    texts = new or (texts if then == moment else [])
    # A newer run may stop this one here, so they leave the queue only afterwards.
    st.session_state[_SHOWN] = moment, texts
    del here.notices[: len(waiting)]
    with st.container(key="notices", gap="xsmall"):
        if problem := here.autosave.problem:
            words = "They are held in memory, and are written as soon as that is possible."
            st.error(
                f"**Your last changes are not on disk.** {problem} {words}",
                icon=":material/sync_problem:",
            )
        for text in dict.fromkeys(texts):
            st.error(plain(text), icon=":material/error:")
        if texts:
            st.button("Close", key="close notices", on_click=st.session_state.pop, args=(_SHOWN,))


def show_missing_files() -> None:
    """Warn of missing files, which every result lacks, and offer to recover lost uploads."""
    here = current.session()
    with st.container(key="missing", gap="xsmall"):
        skipped = [error for files in here.selected.sets.values() for error in files.skipped]
        for cause, (what, remedy) in _ABSENT.items():
            if names := [error.file for error in skipped if error.cause == cause]:
                them = "it" if len(names) == 1 else "them"
                st.warning(
                    f"**{plain(here.selected.title)}** lacks {counted(len(names), 'file')} {what}: "
                    f"{plain(listed(names))}. Edits are kept. {remedy.format(them)}, or dismiss "
                    f"{them} on Recordings.",
                    icon=":material/unknown_document:",
                )
        _offer_recovery(here)


def _offer_recovery(here: Session) -> None:
    if not (lost := here.store.lost_uploads()):
        return
    uploads = counted(len(lost), "upload")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning(
            f"**Found {uploads} without a project** "
            f"({size_in_words(sum(file.size for file in lost))}): "
            f"{plain(listed([file.name for file in lost]))}. The projects' database may have "
            "been damaged, or replaced by an older one.",
            icon=":material/restore_page:",
        )
        st.button("Recover as a project", type="primary", on_click=recover, args=(here,))
        with st.popover("Delete", type="tertiary"):
            st.caption("They go for good. Your own files stay as they are.")
            st.button(f"Delete {uploads}", on_click=here.store.delete_lost_uploads)
