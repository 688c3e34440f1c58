"""The windows in the plane, under the contours of the clustering model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import make_colorscale, sample_colorscale
from plotly.subplots import make_subplots

from bearing_core.analysis import Analysis, Space
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.metadata_groups import UNKNOWN, seconds
from bearing_core.analysis.names import state_names
from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import FCMFP
from bearing_core.clustering.indices import sample_rows
from bearing_core.errors import SettingError
from bearing_core.figures.captions import described
from bearing_core.figures.clusters import MOST_CLUSTERS_DRAWN
from bearing_core.figures.features import Groups, class_groups
from bearing_core.figures.style import (
    MEMBERSHIP_RAMP,
    add_tag,
    colour,
    literal,
    new_figure,
    shape,
    styled,
)
from bearing_core.projection import contour_lines
from bearing_core.words import counted

MOST_WINDOWS_DRAWN, MOST_IN_A_PANEL = 4000, 1200
ELLIPSE_DEVIATIONS = 2
_LONGEST_NAME, _MOST_NAMED = 32, 12
_RAMP = make_colorscale(list(MEMBERSHIP_RAMP))
_INK = "#1B2230"
_UNKEYED = {"hoverinfo": "skip", "showlegend": False}


def contours_figure(
    analysis: Analysis, slots: Sequence[int], cluster: int | None = None, by: str = "cluster"
) -> go.Figure:
    """The contours of the highest membership, or of the membership of one `cluster`.

    Markers go `by` cluster, class, time or a column of metadata.
    """
    space, plane = analysis.space, analysis.space.plane
    legend = {"yanchor": "top", "y": -0.02 if plane.stress is not None else -0.12}
    figure = new_figure(470, legend=legend | {"itemsizing": "constant"}, margin_t=8)
    rows, names = sample_rows(len(space.X), MOST_WINDOWS_DRAWN), state_names(analysis)
    if analysis.n_clusters:
        figure.add_traces([*contour_traces(analysis, cluster), _contour_key(analysis, cluster)])
    if by == "time" and by not in space.groups:
        figure.add_trace(_windows_in_time(space, rows))
    else:
        figure.add_traces(_windows(space, rows, *_groups(analysis, slots, by)))
    for outline, slot in zip(ellipses_of(analysis), slots, strict=False):
        line = {"color": colour(slot), "width": 1.2, "dash": "dash"}
        figure.add_scatter(x=outline[:, 0], y=outline[:, 1], mode="lines", line=line, **_UNKEYED)
    figure.add_traces(landmark_traces(analysis, keyed=True))
    if analysis.n_clusters <= MOST_CLUSTERS_DRAWN:
        for number, (x, y) in enumerate(analysis.centre_places):
            # Many names would hide the points, and the legend has them all.
            name = _named(number, names[number]) if len(names) <= _MOST_NAMED else None
            look = {"yshift": 18, "font_size": 11, "hovertext": name}
            add_tag(figure, x, y, f"<b>{number}</b>", slots[number], **look)
    meaning = analysis.settings.method.contours.lower()
    of = f"the highest {meaning}" if cluster is None else f"{meaning} in cluster {cluster} alone"
    dashed = f" Dashed ellipses lie {ELLIPSE_DEVIATIONS} standard deviations from a centre."
    shows = f"Contours of {of}, {plane_text(space, rows)}. Markers go by {by}."
    shows += dashed * bool(len(ellipses_of(analysis)))
    return described(_framed(figure, space), "contours", shows)


def partitions_figure(analyses: Mapping[str, Analysis]) -> go.Figure:
    """The true classes, and beside them each result on the same windows, under its title."""
    space = next(iter(analyses.values())).space
    labelled, rows = bool(space.table.classes), sample_rows(len(space.X), MOST_IN_A_PANEL)
    panels = {"True classes": _windows(space, rows, class_groups(space.table), "No label")}
    panels = panels if labelled else {}
    for title, analysis in analyses.items():
        groups, rest = _groups(analysis, colour_slots(analysis), "cluster")
        found = counted(analysis.n_clusters, "cluster")
        found += (
            f", ARI {analysis.agreement.ari:.3f}".replace("-", "−") if analysis.agreement else ""
        )
        panels[f"{literal(title)}<br>{found}"] = [
            *(contour_traces(analysis, width=0.8, opacity=0.6) if analysis.n_clusters else ()),
            *_windows(space, rows, groups, rest, keyed=not labelled and len(analyses) == 1),
            *landmark_traces(analysis),
        ]
    across = 2 if len(panels) == 4 else min(len(panels), 3)
    down = -(-len(panels) // across)
    titles = [f"({chr(ord('a') + n % 26)}) {title}" for n, title in enumerate(panels)]
    figure = make_subplots(down, across, subplot_titles=titles, vertical_spacing=0.3 / down)
    for number, traces in enumerate(panels.values()):
        figure.add_traces(traces, rows=number // across + 1, cols=number % across + 1)
    focal = any(focal_place(each) is not None for each in analyses.values())
    noise = any((each.labels < 0).any() for each in analyses.values())
    shows = [
        f"The clusters{' beside the true classes' * labelled}, {plane_text(space, rows)}.",
        "A cluster takes the marker of its main class, unless another has it." * labelled,
        "Lines are contours of the highest membership, and stars are centres.",
        "A large ring is the focal point, where that is in view." * focal,
        "Small rings are noise." * noise,
    ]
    styled(figure, 80 + 320 * down, margin_t=56, legend={"y": -0.1, "yanchor": "top"})
    figure.update_annotations(font_size=12)
    return described(_framed(figure, space), "clusters", " ".join(filter(None, shows)))


def plane_text(space: Space, rows: Ints) -> str:
    """The words for the plane in a caption, and for how many of the points are drawn."""
    plane, drawn = space.plane, f"{len(rows):,} of the points drawn"
    if plane.stress is None:
        return "in the plane of the features" + f", with {drawn}" * (len(rows) < len(space.X))
    sampled = f"; {drawn}" * (len(rows) < len(space.X))
    return f"on a Sammon map (stress {plane.stress:.3f}{sampled})"


def _framed(figure: go.Figure, space: Space) -> go.Figure:
    plane, selection = space.plane, space.selection
    figure.update_xaxes(range=plane.bounds[:2]).update_yaxes(range=plane.bounds[2:])
    if plane.stress is None:
        scaled = " (scaled)" if selection.scaler and selection.loadings is None else ""
        for update, axis in zip(
            (figure.update_xaxes, figure.update_yaxes), selection.axes, strict=False
        ):
            update(title=literal(axis.title + scaled))
        return figure
    figure.update_xaxes(visible=False)
    return figure.for_each_yaxis(lambda y: y.update(visible=False, scaleanchor=y.anchor or "x"))


def contour_traces(
    analysis: Analysis, cluster: int | None = None, width: float = 1.1, opacity: float = 1
) -> list[go.Scatter]:
    """A line for each level of the highest membership, or of one cluster's."""
    plane, (field, levels) = analysis.space.plane, analysis.field(cluster)
    shades, traces = np.linspace(0, 1, len(levels)).tolist(), []
    for (points, offsets), shade in zip(contour_lines(plane, field, levels), shades, strict=True):
        # Far from every window the plane says nothing of the features, so lines end there.
        column = np.searchsorted(plane.grid_x[:-1], points[:, 0])
        row = np.searchsorted(plane.grid_y[:-1], points[:, 1])
        near = np.where(plane.fade[row, column, None] > 0.3, points, np.nan)
        x, y = np.insert(near, offsets[1:-1].astype(int), np.nan, axis=0).T
        line = {"color": sample_colorscale(_RAMP, [shade])[0], "width": width}
        look = {"mode": "lines", "line": line, "opacity": opacity, "meta": {"shade": shade}}
        traces.append(go.Scatter(x=x, y=y, **look, **_UNKEYED))
    return traces


def _contour_key(analysis: Analysis, cluster: int | None) -> go.Scatter:
    levels = analysis.field(cluster)[1]
    title = {"text": analysis.settings.method.contours, "side": "right"}
    key = {"colorscale": _RAMP, "cmin": levels[0], "cmax": levels[-1], "color": [levels[0]]}
    key["colorbar"] = {"title": title, "thickness": 10, "len": 0.6, "outlinewidth": 0}
    return go.Scatter(x=[None], y=[None], mode="markers", marker=key, showlegend=False)


def landmark_traces(analysis: Analysis, *, keyed: bool = False) -> list[go.Scatter]:
    """A star at each centre, and a ring at the focal point."""
    marks: list[tuple[str, Floats, dict[str, Any]]] = []
    if 0 < analysis.n_clusters <= MOST_CLUSTERS_DRAWN:
        star = {"symbol": "star", "size": 12 if keyed else 10, "color": "white"}
        marks.append(("Centre", analysis.centre_places, star))
    if (place := focal_place(analysis)) is not None:
        ring = {"symbol": "circle", "size": 15, "color": "rgba(255, 255, 255, 0.6)"}
        marks.append(("Focal point", np.array([place]), ring))
    look = {"mode": "markers", "hoverinfo": "name", "showlegend": keyed}
    rim = {"line": {"color": _INK, "width": 1.2}}
    return [
        go.Scatter(x=places[:, 0], y=places[:, 1], name=name, marker=marker | rim, **look)
        for name, places, marker in marks
    ]


def focal_place(analysis: Analysis) -> Floats | None:
    """The focal point's place in the plane, if the algorithm has one."""
    if not isinstance(model := analysis.model, FCMFP):
        return None
    place = analysis.settings.parameters["focal_point"]
    if isinstance(place, str):
        return analysis.space.plane.place(np.array([model.focal_point_]))[0]
    return np.array(place)


def ellipses_of(analysis: Analysis) -> Sequence[Floats]:
    """Each cluster's outline in the plane, if the model gives it a shape."""
    covariances = getattr(analysis.model, "covariances_", None)
    if covariances is None:
        return []
    centres, plane = analysis.model.cluster_centers_, analysis.space.plane
    return list(plane.ellipses(centres, ELLIPSE_DEVIATIONS**2 * covariances))


def _groups(analysis: Analysis, slots: Sequence[int], by: str) -> tuple[Groups, str]:
    """The groups that markers go `by`, and the name for the windows that are in none."""
    space = analysis.space
    if by == "cluster":
        names = [_short(number, name) for number, name in enumerate(state_names(analysis))]
        return Groups(analysis.labels, names, slots), "Noise"
    if by == "class" and space.table.classes:
        return class_groups(space.table), "No label"
    if by not in space.groups:
        offered = ["cluster", *["class"] * bool(space.table.classes), "time", *space.groups]
        raise SettingError(f"Markers can go by {', '.join(offered)}, and not by {by}.")
    values = space.groups[by].cat
    own = [-1 if name == UNKNOWN else slot for slot, name in enumerate(values.categories)]
    return Groups(values.codes.to_numpy(), list(values.categories), own), UNKNOWN


def _windows(
    space: Space, rows: Ints, groups: Groups, rest: str, *, keyed: bool = True
) -> list[go.Scatter]:
    files, traces = space.table.windows["file"], []
    codes, sizes = np.unique(groups.codes[rows], return_counts=True)
    for code in codes[np.argsort(-sizes, kind="stable")].tolist():  # none hides a smaller one
        own = rows[groups.codes[rows] == code]
        slot = groups.slots[code] if code >= 0 else -1
        x, y = space.plane.points[own].T
        traces.append(
            go.Scatter(
                x=x,
                y=y,
                mode="markers",
                name=literal(groups.names[code] if code >= 0 else rest),
                legendrank=code + 1 if code >= 0 else 999,
                showlegend=keyed and code < MOST_CLUSTERS_DRAWN,
                marker={"color": colour(slot), "symbol": shape(slot), "size": 6, "opacity": 0.8},
                hovertext=[literal(file) for file in files.iloc[own]],
                hoverinfo="text+name",
            )
        )
    return traces


def _windows_in_time(space: Space, rows: Ints) -> go.Scatter:
    times = seconds(space.table)
    size, unit = (86_400, "days") if np.ptp(times) > 172_800 else (1, "s")
    bar = {"title": {"text": f"Time ({unit})", "side": "right"}, "thickness": 10, "x": 1.12}
    marker = {"color": times[rows] / size, "colorscale": _RAMP, "colorbar": bar, "size": 6}
    x, y = space.plane.points[rows].T
    return go.Scatter(x=x, y=y, mode="markers", marker=marker, **_UNKEYED)


def _short(cluster: int, name: str) -> str:
    if name == f"cluster {cluster}":
        return name.capitalize()
    return f"{cluster} · {name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + '…'}"


def _named(cluster: int, name: str) -> str:
    return str(cluster) if name == f"cluster {cluster}" else literal(_short(cluster, name))
