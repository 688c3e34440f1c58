"""The camera button on each figure, and the style in which it saves."""

from collections.abc import Callable
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from bearing_core.export.figure_files import figure_bytes
from bearing_core.export.figure_style import FigureStyle
from bearing_core.figures.captions import Subject, captioned, is_simulated
from pages.views import current

# On screen, most want a picture to paste.
USUAL = FigureStyle(format="png")
CHOICES = ("format", "width", "greyscale", "names", "caption")


def preference(choice: str) -> str:
    return f"figure {choice}"


def style() -> FigureStyle:
    chosen = current.session().preferences
    return replace(USUAL, **{n: chosen[preference(n)] for n in CHOICES if preference(n) in chosen})


def camera(make: Callable[[], go.Figure], name: str, of: Subject, key: str) -> None:
    """The button that saves a figure. It is drawn only when pressed, on a thread of its own."""
    chosen = style()
    st.download_button(
        "Save this figure",
        lambda: figure_bytes(captioned(make(), of), chosen),
        f"{'simulated-' * is_simulated(of)}{name}.{chosen.format}",
        help=f"Save as {chosen.format.upper()}. Save or export sets the format, width and colours.",
        icon=":material/photo_camera:",
        type="tertiary",
        on_click="ignore",
        key=f"camera-{key}",
    )
