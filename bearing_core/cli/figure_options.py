"""The options with which a command also writes figures and LaTeX tables."""

from collections.abc import Iterable, Iterator
from functools import wraps
from typing import Any

import click

from bearing_core.cli.inputs import Command, add_options
from bearing_core.export.figure_style import FORMATS, WIDTHS_MM, FigureStyle
from bearing_core.export.publication import Item, files_of

_OPTIONS = (
    click.option(
        "--figures",
        type=click.Choice(FORMATS),
        help="Also write figures/ in this format, and tables/ as LaTeX. Any of the next four "
        "options implies --figures pdf.",
    ),
    click.option(
        "--figure-width",
        type=click.Choice(list(WIDTHS_MM)),
        help="The figures' width: a column of 88 mm, or a page of 180 mm (the default).",
    ),
    click.option("--greyscale", is_flag=True, help="Draw figures in greys, shapes and patterns."),
    click.option("--no-names", is_flag=True, help="Leave the clusters' names off the points."),
    click.option("--no-captions", is_flag=True, help="Print no caption under a figure."),
)


def figure_options(command: Command) -> Command:
    """Add the figure options, and hand the command a `style`: None unless figures are asked for."""

    @wraps(command)
    def styled(
        figures: str | None,
        figure_width: str | None,
        greyscale: bool,
        no_names: bool,
        no_captions: bool,
        **given: Any,
    ) -> Any:
        style = FigureStyle(
            format=figures or "pdf",
            width=figure_width or "page",
            greyscale=greyscale,
            names=not no_names,
            caption=not no_captions,
        )
        asked = figures or figure_width or style != FigureStyle()
        return command(style=style if asked else None, **given)

    return add_options(styled, _OPTIONS)


def paper_files(items: Iterable[Item], style: FigureStyle | None) -> Iterator[tuple[str, bytes]]:
    """The running command's figures and tables, if they are asked for."""
    if style:
        yield from files_of(items, style, click.get_current_context().command.name or "")
