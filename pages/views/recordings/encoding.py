"""The choice of a text's encoding."""

from typing import Any

import streamlit as st

LANGUAGES = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def choose_encoding(label: str, now: str, key: str, **options: Any) -> None:
    """A list of the usual encodings, in which any other can be typed."""
    known = list(dict.fromkeys([*LANGUAGES, now]))
    st.selectbox(
        label, known, known.index(now), _named, key=key, accept_new_options=True, **options
    )


def _named(encoding: str) -> str:
    return f"{LANGUAGES[encoding]} ({encoding})" if encoding in LANGUAGES else encoding
