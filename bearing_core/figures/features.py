"""Where the chosen features lie in the spectrum, and how well they part the groups."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from bearing_core.analysis import Space
from bearing_core.arrays import Floats, Ints
from bearing_core.features import Feature, FeatureTable
from bearing_core.figures.captions import described
from bearing_core.figures.style import NEUTRAL, colour, literal, shape, styled

MOST_GROUPS, MOST_FEATURES, MOST_CHANNELS = 24, 24, 4
PANELS_IN_A_ROW = 4


class Groups(NamedTuple):
    """Windows grouped by class or by cluster. `codes` has each window's place in `names`, or -1."""

    codes: Ints
    names: Sequence[str]
    slots: Sequence[int]

    def each(self) -> list[tuple[str, int, Ints]]:
        found: list[tuple[str, int, Ints]] = [
            (literal(name), slot, np.flatnonzero(self.codes == code))
            for code, (name, slot) in enumerate(zip(self.names, self.slots, strict=True))
        ]
        return [group for group in found if len(group[2])][:MOST_GROUPS]


def class_groups(table: FeatureTable) -> Groups:
    return Groups(table.class_codes, table.classes, range(len(table.classes)))


def comparable_classes(table: FeatureTable) -> Groups | None:
    """The classes, if there are several. Otherwise features are compared by cluster."""
    return class_groups(table) if len(table.classes) > 1 else None


def cluster_groups(labels: Ints, slots: Sequence[int]) -> Groups:
    return Groups(labels, [f"Cluster {cluster}" for cluster in range(len(slots))], slots)


def leading_features(space: Space) -> list[Feature]:
    """The chosen features, or for each component the one that follows it most closely."""
    selection = space.selection
    if selection.loadings is None:
        return list(selection.axes)
    centred = space.scaled - space.scaled.mean(axis=0)
    closeness = np.abs(space.X.T.astype(centred.dtype) @ centred)
    closeness /= np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    return [selection.sources[column] for column in closeness.argmax(axis=1)]


def spectra_figure(space: Space, groups: Groups) -> go.Figure | None:
    """Each group's median spectrum with the chosen features' bands, if the table has bands."""
    table, bands = space.table, _band_levels(space.table)
    if not bands:
        return None
    figure = make_subplots(len(bands), 1, shared_xaxes=True, vertical_spacing=0.12 / len(bands))
    chosen = leading_features(space)[:MOST_FEATURES]
    shapes, annotations = [], []
    for row, (channel, columns) in enumerate(bands.items(), start=1):
        hertz = np.array([table.features[column].band_hz for column in columns]).mean(axis=1)
        for name, slot, rows in groups.each():
            figure.add_scatter(
                x=hertz,
                y=np.median(table.values[np.ix_(rows, np.array(columns))], axis=0),
                name=name,
                legendgroup=name,
                showlegend=row == 1,
                mode="lines+markers",
                line={"color": colour(slot), "width": 1.6},
                marker={"symbol": shape(slot), "size": 6, "maxdisplayed": 6},
                hovertemplate="%{x:,.0f} Hz: %{y:.3g}",
                row=row,
                col=1,
            )
        figure.update_yaxes(
            type="log",
            dtick="D2",
            tickformat="~g",
            minorloglabels="complete",
            title=f"{literal(channel)} · band rms",
            row=row,
        )
        axes = {"xref": f"x{row}", "yref": f"y{row if row > 1 else ''} domain"}
        for (low, high), number, line in _marks(chosen, channel, hertz[-1]):
            shade = {"fillcolor": NEUTRAL, "opacity": 0.15, "line_width": 0, "layer": "below"}
            shapes.append({"type": "rect", "x0": low, "x1": high, "y0": 0, "y1": 1} | axes | shade)
            text = {"text": f"<b>{number}</b>", "showarrow": False, "yshift": -14 * line}
            annotations.append({"x": (low + high) / 2, "y": 1, "yanchor": "top"} | axes | text)
    figure.update_xaxes(title="Frequency (Hz)", row=len(bands))
    height = 400 if len(bands) == 1 else 90 + 215 * len(bands)
    styled(figure, height, shapes=shapes, annotations=annotations)
    shows = "The median spectrum of each group. Shaded bands are those of the features in use."
    return described(figure, "spectra", shows)


def _band_levels(table: FeatureTable) -> dict[str, list[int]]:
    """For each channel, the columns that hold the rms of its spectral bands."""
    columns: dict[str, list[int]] = {}
    for column, feature in enumerate(table.features):
        key = feature.name.partition(":")[0]
        if feature.band_hz and key.startswith("spectrum_band") and key.split("_")[2:] == ["rms"]:
            columns.setdefault(feature.channel, []).append(column)
    return dict(list(columns.items())[:MOST_CHANNELS])


def _marks(
    chosen: Sequence[Feature], channel: str, top_hz: float
) -> list[tuple[tuple[float, float], int, int]]:
    """Each feature's band, its number, and the line on which that number is clear of others."""
    marks: list[tuple[tuple[float, float], int, int]] = []
    for number, feature in enumerate(chosen, start=1):
        band = feature.band_hz
        # One that spans the whole spectrum has no place in it.
        if feature.channel == channel and band and band[1] - band[0] < top_hz / 2:
            near = {line for other, _, line in marks if abs(sum(other) - sum(band)) < top_hz / 20}
            marks.append((band, number, min(set(range(len(marks) + 1)) - near)))
    return marks


def distributions_figure(space: Space, groups: Groups) -> go.Figure:
    """A panel for each feature in use: each group's median, quartiles and middle nine tenths."""
    axes = space.selection.axes[:MOST_FEATURES]
    values, logged = _own_values(space, axes)
    n_columns = min(PANELS_IN_A_ROW, len(axes))
    n_rows = -(-len(axes) // n_columns)
    titles = [_two_lines(f"{number}. {axis.title}") for number, axis in enumerate(axes, start=1)]
    figure = make_subplots(
        n_rows,
        n_columns,
        subplot_titles=titles,
        vertical_spacing=0.3 / n_rows,
        horizontal_spacing=0.05,
    )
    boxes = []
    for place, (name, slot, rows) in enumerate(groups.each()):
        spreads = np.percentile(values[rows], [5, 25, 50, 75, 95], axis=0)
        for panel, spread in enumerate(spreads.T, start=1):
            parts = ("lowerfence", "q1", "median", "q3", "upperfence")
            boxes.append(
                {part: [value] for part, value in zip(parts, spread, strict=True)}
                | {"type": "box", "x": [place], "name": name, "width": 0.7}
                | {"xaxis": f"x{panel}", "yaxis": f"y{panel}", "hoverinfo": "y+name"}
                | {"legendgroup": name, "showlegend": panel == 1}
                | {"line": {"color": colour(slot), "width": 1.5}}
            )
    figure.add_traces(boxes)
    for axis, log in zip(figure.select_yaxes(), logged, strict=False):
        axis.update(
            type="log" if log else "linear", nticks=4, zeroline=False, minorloglabels="complete"
        )
    figure.update_xaxes(showticklabels=False).update_annotations(font_size=12)
    styled(figure, 96 + 200 * n_rows, margin_t=92)
    figure.update_layout(legend={"yref": "container", "y": 1, "yanchor": "top"})
    shows = (
        "Each feature in use, by group in the legend's order. A box holds the middle half, and "
        "its whiskers nine tenths."
    )
    return described(figure, "features", shows)


def _two_lines(title: str) -> str:
    """A panel's title, narrow enough for a tablet, and broken before any statistic."""
    lines = title.rsplit(" · ", 1) if " · " in title else textwrap.wrap(title, 32, max_lines=2)
    return "<br>".join(literal(line if len(line) <= 36 else f"{line[:35]}…") for line in lines)


def _own_values(space: Space, axes: Sequence[Feature]) -> tuple[Floats, list[bool]]:
    """The features in their own units, and which of them span decades."""
    if space.selection.loadings is not None:
        return space.X[:, : len(axes)], [False] * len(axes)
    values = space.table.values_of(axes)
    return values, [bool(0 < 20 * column.min() < column.max()) for column in values.T]
