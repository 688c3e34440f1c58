"""Users' text, made safe for Streamlit's Markdown."""

import re

from bearing_core.figures import style

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit finds links, emoji and arrows after Markdown is parsed, so escapes alone won't do.
_TRIGGERS = re.compile(r"(?<=[:@<])|(?<=www)|(?<=[-~>])(?=[->=])", re.IGNORECASE)
_WORD_JOINER = "\u2060"
_SYMBOLS = {**dict(zip(style.SHAPES, "●■▲◆▼✚✖", strict=True)), style.shape(-1): "○"}


def plain(text: object) -> str:
    """Text escaped so that any element that reads Markdown shows it exactly as written."""
    joined = _TRIGGERS.sub(_WORD_JOINER, " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\1", joined)


def swatch(slot: int) -> str:
    """A class's or cluster's marker, as Markdown."""
    return f':color[{_SYMBOLS[style.shape(slot)]}]{{foreground="{style.colour(slot)}"}}'
