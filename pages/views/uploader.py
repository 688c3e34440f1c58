"""Every uploader of the app. Each file is taken exactly once, however reruns fall.

Streamlit's callback cannot do that. A new run stops the old one at its next look at the session
state, even inside a callback, which is then not called again. And the browser goes on naming files
that were taken and freed, which counts as a change, to `DeletedFile`. So each run starts by taking
whatever is there and has not been taken.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from bearing_core.errors import BearingLensError, DataError
from bearing_core.session.session import Session
from bearing_core.workflows import intake
from pages.views import current

# Gets the names and contents of one batch. It must not touch `st.session_state`.
Taker = Callable[[Session, list[tuple[str, bytes]]], object]
UNFINISHED = (
    "An upload had not finished when the page changed, so those files were not added. "
    "Upload them again, and stay until they are listed."
)
# A menu's uploader goes when the menu closes, so `assets/frame/uploads.js` passes its files to
# this one, with the place that they are meant for as their type.
_RELAY, _MEANT_FOR = "relay", "x-place/"


@dataclass
class _Inbox:
    """One tab's uploaders, by place. A new round gives an uploader a new key, which empties it."""

    takers: dict[str, Taker] = field(default_factory=dict)
    rounds: dict[str, int] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def key(self, place: str, rounds_ago: int = 0) -> str:
        return f"upload_{place}_{self.rounds.setdefault(place, 0) - rounds_ago}"


def show(place: str, label: str, take: Taker, **options: Any) -> None:
    """Draw an uploader named `place`, in lower case. An error of `take` becomes a notice."""
    _inbox().takers[place] = take
    _draw(place, label, **options)


def show_relay() -> None:
    """Draw the hidden uploader that outlasts menus and changes of page."""
    _draw(_RELAY, "Uploading", accept_multiple_files=True)


def take_waiting() -> None:
    inbox, user = _inbox(), current.user()
    # The browser shows the last round's uploader until the page is drawn, and it can still be used.
    held = [
        (place, st.session_state.get(inbox.key(place, rounds_ago)) or [])
        for place in list(inbox.rounds)
        for rounds_ago in (1, 0)
    ]
    with inbox.lock:  # which also makes a new run wait for one that is taking
        for place, value in held:
            files = value if isinstance(value, list) else [value]
            if fresh := [file for file in files if file.file_id not in inbox.taken]:
                inbox.taken.update(file.file_id for file in fresh)
                inbox.rounds[place] += 1
                _free(fresh)
                _take(inbox, user, place, fresh)


def _inbox() -> _Inbox:
    return st.session_state.setdefault("uploads", _Inbox())


def _draw(place: str, label: str, **options: Any) -> None:
    megabytes = current.users().largest_upload(current.user()) // 10**6 or 1
    st.file_uploader(label, key=_inbox().key(place), **{"max_upload_size": megabytes, **options})


def _take(inbox: _Inbox, user: str, place: str, files: list[Any]) -> None:
    users = current.users()
    session = users.session(user)
    if turned_away := users.arrivals(user).close():
        session.notices.append(str(intake.no_room(turned_away, users.upload_room(user))))
        return
    if not all(isinstance(file, UploadedFile) for file in files):  # as after a restart
        session.notices.append(UNFINISHED)
        return
    batches = defaultdict[str, list[tuple[str, bytes]]](list)
    for file in files:
        meant = file.type.removeprefix(_MEANT_FOR) if place == _RELAY else place
        batches[meant].append((file.name, file.getvalue()))
    for meant, batch in batches.items():
        try:
            if meant not in inbox.takers:
                raise DataError(UNFINISHED)
            inbox.takers[meant](session, batch)
        except BearingLensError as error:
            session.notices.append(str(error))


def _free(files: list[Any]) -> None:
    """Free taken files, which Streamlit would hold until the tab closes. The call is private."""
    context = get_script_run_ctx()
    if context and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
        for file in files:
            remove(context.session_id, file.file_id)
