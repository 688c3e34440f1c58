"""The open tab and row. The address holds them, and they are recalled after another page."""

import streamlit as st

from pages.views import current


def recalled(name: str) -> str | None:
    value = st.query_params.get(name, st.session_state.get(_key(name)))
    remember(name, value)
    return value


def remember(name: str, value: str | None) -> None:
    st.session_state[_key(name)] = value
    if value is None and name in st.query_params:
        del st.query_params[name]
    elif value is not None and st.query_params.get(name) != value:
        st.query_params[name] = value


def _key(name: str) -> str:
    return f"diagnose-{name}-{current.project().id}"
