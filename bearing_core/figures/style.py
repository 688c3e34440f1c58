"""One palette and one look for every figure, and for the live view."""

import html
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from bearing_core.bearings import Fault

# Okabe and Ito's colours first, then others that also stay apart on white and on near-black.
COLOURS = (
    "#009E73",
    "#E69F00",
    "#2E7FD1",
    "#E0561B",
    "#CC79A7",
    "#56C4E9",
    "#8A5CD6",
    "#9CA529",
    "#C2315F",
    "#A9744F",
    "#5FD0B0",
    "#66788F",
)
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x")
# The place in the palette of each part of a bearing.
FAULT_SLOTS: dict[Fault, int] = {"outer": 3, "ball": 4, "inner": 0, "cage": 6}
NEUTRAL = "#8E96A3"
ACCENT = "#2E7FD1"
# The name of each annotation that labels a cluster.
TAG = "tag"
# From far away to near a centre.
MEMBERSHIP_RAMP = ("#27358C", "#2C64A8", "#2593A3", "#4DB87A", "#B3CF3F", "#F7C81E")


def colour(slot: int) -> str:
    """The colour of a class or cluster. Slot -1 is noise, or no label."""
    return NEUTRAL if slot < 0 else COLOURS[slot % len(COLOURS)]


def tint(slot: int, opacity: float) -> str:
    """A slot's colour at this opacity."""
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour(slot)), opacity)


def shape(slot: int) -> str:
    """The marker of a class or cluster, which backs its colour."""
    return "circle-open" if slot < 0 else SHAPES[slot % len(SHAPES)]


def literal(text: object) -> str:
    """Users' text for Plotly, which would otherwise obey its tags and templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def add_tag(figure: go.Figure, x: float, y: float, text: str, slot: int, **options: Any) -> None:
    """A cluster's label, readable over its points in either theme."""
    inks = {"font_color": "black", "bgcolor": "white", "bordercolor": colour(slot)}
    figure.add_annotation(x=x, y=y, text=f" {text} ", name=TAG, showarrow=False, **inks, **options)


def new_figure(height: int, **layout: Any) -> go.Figure:
    return styled(go.Figure(), height, **layout)


def styled(figure: go.Figure, height: int, **layout: Any) -> go.Figure:
    """The figure with the common margins and legend. Its theme is left to the page."""
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0, "title": None}
    figure.update_layout(height=height, margin={"l": 8, "r": 8, "t": 32, "b": 8}, legend=legend)
    figure.update_xaxes(automargin=True)
    figure.update_yaxes(automargin=True)
    return figure.update_layout(**layout)
