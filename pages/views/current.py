"""Whose projects this page shows, and from which revision."""

import math
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bearing_core.projects.recording_set import RecordingSet
from bearing_core.server import config
from bearing_core.server.users import COOKIE, Users, new_token
from bearing_core.session.project import MAIN, Project
from bearing_core.session.revisions import Tab, acting
from bearing_core.session.session import Session

_TAB = "tab"


@cache
def users() -> Users:
    """The server's users. Under `streamlit run`, Streamlit's options give the configuration."""
    chosen = config.chosen or config.Config(
        address=st.get_option("server.address") or "0.0.0.0",
        port=st.get_option("server.port"),
        upload_bytes=st.get_option("server.maxUploadSize") * 10**6,
    )
    chosen = chosen.under_streamlit(
        st.get_option("server.allowedHosts"), st.get_option("server.baseUrlPath")
    )
    return Users(chosen, find_tab=lambda: tab() if get_script_run_ctx(True) else None)


def user() -> str:
    """This browser's user. One that refuses cookies is known for as long as its tab lasts."""
    own = {COOKIE: st.session_state.setdefault(COOKIE, new_token())}
    return users().name_in(st.context.cookies) or str(users().name_in(own))


def session() -> Session:
    return users().session(user())


def project() -> Project:
    return session().project


def holder(role: str = MAIN) -> Project:
    return session().holder(role)


def files(role: str = MAIN) -> RecordingSet:
    return holder(role).files_in(role)


def tab() -> Tab:
    return st.session_state.setdefault(_TAB, Tab(secrets.token_hex(8), math.inf))


@contextmanager
def run() -> Iterator[None]:
    """One run of a page. It answers a click on what the run before it drew."""
    with acting(tab()):
        yield


def draw_from_present() -> Tab:
    """Mark this tab as up to date, because what follows is drawn from the project as it stands."""
    here = session()
    st.session_state[_TAB] = drawn = Tab(tab().id, here.revisions.present)
    here.note_shown(drawn)
    return drawn
