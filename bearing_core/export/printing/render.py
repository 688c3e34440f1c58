"""A whole figure redrawn for print: the panels, and under them the legend and the caption."""

import io
import threading
from itertools import pairwise
from typing import Any

import matplotlib.style
import plotly.graph_objects as go
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend

from bearing_core.errors import SettingError
from bearing_core.export.figure_style import PIXELS_AN_INCH, FigureStyle
from bearing_core.export.printing import overlaps, overlays, typography
from bearing_core.export.printing.colours import Inks
from bearing_core.export.printing.panels import Grid, panels_of
from bearing_core.export.printing.traces import KINDS, Painter
from bearing_core.export.printing.typography import LABEL, LINE_SPACING, SMALL
from bearing_core.figures.captions import SIMULATED, about, caption_of

_MARGIN = 3  # points
_LEAST_BODY_INCHES = 0.8
_SETTINGS = {
    "font.size": LABEL,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.labelpad": 2.5,
    "hatch.linewidth": 0.4,
    **{f"{axis}tick.major.width": 0.5 for axis in "xy"},
    **{f"{axis}tick.major.{length}": 2.2 for axis in "xy" for length in ("size", "pad")},
    # Users' text stays text, and an editor can change it. Publishers refuse Type 3 fonts.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    # Unhinted type is as wide at any resolution as it was measured to be.
    "text.hinting": "no_hinting",
    "svg.hashsalt": "bearing-lens",
}
# Matplotlib's settings and fonts belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()


def printed(figure: go.Figure, style: FigureStyle, creator: str) -> bytes:
    """The content of the figure's file. It has no date, so the same figure gives the same bytes."""
    caption = typography.without_controls(caption_of(figure))
    metadata: dict[str, Any] = {
        "pdf": {"Creator": creator, "Subject": caption, "CreationDate": None},
        "svg": {"Creator": creator, "Description": caption, "Date": None},
        "png": {"Software": creator, "Description": caption},
    }
    content = io.BytesIO()
    settings = _SETTINGS | {"font.family": typography.families()}
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", settings]):
        sheet = drawn(figure, style)
        sheet.savefig(content, format=style.format, dpi=style.dpi, metadata=metadata[style.format])
    return content.getvalue()


def drawn(figure: go.Figure, style: FigureStyle) -> Figure:
    """The Plotly figure as a Matplotlib figure, laid out for its width."""
    _require_drawable(figure)
    layout, told, inks = figure.layout, about(figure), Inks(style.greyscale)
    panels = panels_of(figure)
    grid = Grid(panels, style.inches, told.panel_mm)
    heights = grid.heights(layout.height)
    engine = ConstrainedLayoutEngine(w_pad=_MARGIN / 72, h_pad=_MARGIN / 72)
    sheet = Figure((style.inches, sum(heights)), dpi=72, layout=engine)
    FigureCanvasAgg(sheet)
    grid.add_axes(sheet, heights)
    mark_scale = min(1.0, 0.55 + 0.08 * grid.panel_inches)
    keys = [key for each in panels for key in Painter(each, layout, inks, mark_scale).paint()]
    keys += overlays.add_shapes(layout, panels, inks)
    overlays.add_pictures(layout, panels, inks)
    overlays.add_annotations(layout, panels, inks, names=style.names)
    for panel in panels:
        grid.finish(panel)
    words = caption_of(figure) if style.caption else SIMULATED * told.simulated
    title = typography.plain(layout.title.text).replace(SIMULATED, "", told.simulated)
    body = _add_margins(sheet, style, title, keys if layout.showlegend is not False else [], words)
    engine.set(rect=body)
    engine.execute(sheet)
    if [panel for panel in panels if overlaps.space_ticks(panel)]:
        engine.execute(sheet)
    # What follows rests on these sizes. With "none" in place of None, saving would draw twice.
    sheet.set_layout_engine(None)
    for panel in panels:
        if panel.equal_units:
            overlaps.equalise_units(panel)
        overlaps.separate_texts(panel.axes)
    return sheet


def _require_drawable(figure: go.Figure) -> None:
    """Refuse a figure that cannot be drawn whole, since one with a part left out would mislead."""
    odd = [f"a {trace.type} trace" for trace in figure.data if trace.type not in KINDS]
    axes = (*figure.select_xaxes(), *figure.select_yaxes())
    odd += ["a second axis on one panel" for axis in axes if axis.overlaying]
    if odd:
        raise SettingError(
            f"The figure has {odd[0]}, and only scatter, bar, box and heatmap traces on plain axes "
            "are drawn. Plotly's own write_image saves any figure."
        )


def _add_margins(
    sheet: Figure, style: FigureStyle, title: str, keys: list[tuple[str, Artist]], caption: str
) -> tuple[float, float, float, float]:
    """Add the title, legend and caption, and return the part of the sheet that they leave."""
    room, foot, head = 72 * style.inches - 2 * _MARGIN, 0.0, 0.0
    inches = sheet.dpi_scale_trans
    if caption:
        lines = typography.wrapped(typography.without_controls(caption), room, SMALL)
        place = _MARGIN / 72, _MARGIN / 72
        text = sheet.text(*place, lines, transform=inches, va="bottom", fontsize=SMALL)
        text.set_linespacing(LINE_SPACING)
        foot = text.get_window_extent().height + 2 * _MARGIN
    if keys:
        legend = _legend(sheet, keys, room)
        legend.set_bbox_to_anchor((style.inches / 2, (foot + _MARGIN) / 72), inches)
        foot += legend.get_window_extent().height + 2 * _MARGIN
    if title:
        text = sheet.text(0.5, 0.99, typography.wrapped(title, room, LABEL), ha="center", va="top")
        head = text.get_window_extent().height + 2 * _MARGIN
    margins = (head + foot) / 72
    whole = sheet.get_figheight() + margins
    if style.height:
        whole = max(style.height / PIXELS_AN_INCH, margins + _LEAST_BODY_INCHES)
    sheet.set_figheight(whole)
    return 0, foot / 72 / whole, 1, 1 - margins / whole


def _legend(sheet: Figure, keys: list[tuple[str, Artist]], room: float) -> Legend:
    """The legend, in as few rows as fit."""
    handle, gap = 2.3 * SMALL, 1.0 * SMALL
    names = [typography.wrapped(name, room - handle, SMALL) for name, _ in keys]
    widths = [handle + gap + typography.width_of(name, SMALL) for name in names]

    def fits(columns: int) -> bool:
        size, longer = divmod(len(names), columns)
        starts = [column * size + min(column, longer) for column in range(columns + 1)]
        return sum(max(widths[a:b]) for a, b in pairwise(starts)) <= room + gap

    most = max(filter(fits, range(1, len(names) + 1)), default=1)
    rows = -(-len(names) // most)
    columns = next(filter(fits, range(-(-len(names) // rows), most + 1)), 1)
    return sheet.legend(
        [key for _, key in keys],
        names,
        loc="lower center",
        ncols=columns,
        fontsize=SMALL,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handlelength=1.9,
        handletextpad=0.4,
        columnspacing=1.0,
        labelspacing=0.3,
    )
