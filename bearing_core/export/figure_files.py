"""Figures as files for a paper: the one export of pages, commands and Python."""

import os
from pathlib import Path

import plotly.graph_objects as go

from bearing_core.errors import FileError, SettingError
from bearing_core.export.atomic_files import writing
from bearing_core.export.figure_style import FORMATS, FigureStyle
from bearing_core.figures.captions import about

CREATOR = "Bearing Lens"


def write_figure(
    figure: go.Figure,
    path: str | os.PathLike[str],
    *,
    width: str | float = "page",
    height: float | None = None,
    greyscale: bool = False,
    names: bool = True,
    caption: bool = True,
) -> None:
    """Write a Plotly figure as .pdf, .svg or .png, with no browser.

    `width` is "column" (88 mm), "page" (180 mm) or, like `height`, a number of pixels at 96 to the
    inch. Type keeps its size at any width. `names` writes the clusters' names on their points, and
    `caption` prints `caption_of(figure)` underneath.
    """
    if (form := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise FileError(
            str(path), "Its format is not known.", "End its name in .svg, .pdf or .png."
        )
    if not isinstance(figure, go.Figure):
        raise SettingError(
            f"The figure must come from a plot_ function, not be a {type(figure).__name__}."
        )
    style = FigureStyle(
        format=form, width=width, height=height, greyscale=greyscale, names=names, caption=caption
    )
    content = figure_bytes(figure, style)
    with writing(Path(path)) as partial:
        partial.write_bytes(content)


def figure_bytes(figure: go.Figure, style: FigureStyle, creator: str = CREATOR) -> bytes:
    """The content of a figure's file. `creator` goes into its metadata."""
    # Matplotlib takes half a second to load, which only those who save a figure need pay.
    from bearing_core.export.printing.render import printed

    return printed(figure, style, creator)


def file_name_of(figure: go.Figure, style: FigureStyle) -> str:
    told = about(figure)
    return f"{'simulated-' * told.simulated}{told.name}.{style.format}"
