"""One algorithm on a shape, or two side by side. Extras show the workings of the last one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis import Analysis, Space
from bearing_core.analysis.colours import colour_slots
from bearing_core.api.encoding import packed
from bearing_core.arrays import Ints
from bearing_core.clustering import KMeans
from bearing_core.figures.style import NEUTRAL, colour
from bearing_core.lessons import point_sets
from bearing_core.lessons.controls import POINT, Values, personal
from bearing_core.lessons.exhibit import (
    INK,
    Exhibit,
    ExhibitFrame,
    Handle,
    Panel,
    Readout,
    bounds_around,
    curve,
    discs,
    dots,
    label,
    lines,
    readout,
    star,
)
from bearing_core.lessons.shapes import SIZE

PROBE = personal("probe", "Probe", (0.58, 0.42), "place")


class DrawnClustering(NamedTuple):
    """One algorithm's result, with the panel and readouts that an extra may add to."""

    analysis: Analysis
    slots: list[int]
    panel: Panel
    readouts: dict[str, Readout]


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    point_set = point_sets.preset_points(values["shape"], values["seed"], values["stretch"])
    results = []
    for algorithm in point_sets.algorithms_of(values):
        analysis = point_sets.clustered(point_set, point_sets.settings_for(algorithm, values))
        slots = colour_slots(analysis)
        panel = point_sets.contour_panel(point_set, analysis, slots)
        if values["versus"] != point_sets.ALONE and values["shape"] != "stretched":
            panel.bounds = bounds_around(point_set.X, 0.1)  # half a stage has no width to spare
        results.append(
            DrawnClustering(analysis, slots, panel, point_sets.result_readouts(analysis))
        )
    beside = [panel for extra in extras for panel in EXTRAS[extra](results[-1], values)]
    readouts = point_sets.side_by_side(
        [(result.panel.title, result.readouts) for result in results]
    )
    panels = [result.panel for result in results]
    drafting = point_sets.drafting("clusters", values, panels, {"probe", "point"}, extras)
    return ExhibitFrame(
        [panels + beside], readouts, point_sets.idle_controls(values), drafting=drafting
    )


@lru_cache(maxsize=16)
def _kmeans_labels(space: Space, count: int) -> Ints:
    return KMeans(count, n_init=3).fit(space.X).labels_


def _probe(result: DrawnClustering, values: Values) -> list[Panel]:
    """A place's memberships, and those along the line through it."""
    analysis, slots, panel, readouts = result
    model, probe = analysis.model, np.array(values["probe"])
    shares = model.membership([probe])[0]
    distances = np.linalg.norm(model.cluster_centers_ - probe, axis=1)
    across = np.linspace(0, SIZE[0], 281)
    cut = np.column_stack([across, np.full_like(across, probe[1])])
    panel.note = "contours: the best membership, from blue to yellow"
    panel.handles.append(Handle("probe", "Probe", probe))
    panel.marks.append(lines([cut[[0, -1]]], dash=[4, 4], opacity=0.5))
    marks = [lines([[(probe[0], 0), (probe[0], 1)]], dash=[4, 4], opacity=0.5)]
    for centre, slot, share, profile in zip(
        model.cluster_centers_, slots, shares, model.membership(cut).T, strict=True
    ):
        panel.marks += [
            lines([[probe, centre]], colour(slot), width=1 + 7 * share, opacity=0.85),
            label((probe + centre) / 2, f"{share:.2f}", size=14, weight=700),
        ]
        marks += [
            curve(across, profile, colour(slot), width=2.5),
            dots([(probe[0], share)], colour(slot), 5, stroke=INK),
        ]
    readouts |= {f"d{rank}": readout(each) for rank, each in enumerate(sorted(distances), start=1)}
    crisp = _kmeans_labels(analysis.space, len(slots))
    panel.parts["kmeans"] = packed(crisp, "int32")
    same = adjusted_rand_score(crisp, analysis.labels)
    readouts["power"] = readout(2 / (values["m"] - 1), form=".3g")
    readouts["u"] = readout(shares.max(), "Probe", "its best membership")
    readouts["like_kmeans"] = readout(same, "ARI to k-means", "1 is the same partition")
    axes = ["Place along the dashed line", ""]
    return [Panel("Memberships", (0, SIZE[0], -0.02, 1.02), marks, axes, wide=0.55)]


def _metric(result: DrawnClustering, values: Values) -> list[Panel]:
    """The matrix by which GK's first cluster measures distance."""
    model: Any = result.analysis.model
    whitening = model.prototypes_.whitening[0]
    (across, mixed), (_, up) = whitening @ whitening.T
    narrow, wide = np.linalg.eigvalsh(model.covariances_[0])
    result.readouts.update(
        m11=readout(across),
        m12=readout(mixed),
        m22=readout(up),
        ellipse=readout(np.sqrt(wide / narrow), "Ellipse", "times as long as wide", ".1f"),
    )
    return []


def _observer(result: DrawnClustering, values: Values) -> list[Panel]:
    """The focal point to drag, and the prototypes seen from the side."""
    analysis, slots, panel, readouts = result
    model: Any = analysis.model
    X, groups, focus = analysis.space.X, analysis.space.table.class_codes, model.focal_point_
    panel.handles.append(Handle("focal_point", "Focal point", focus))
    away, centres, positions = (
        np.linalg.norm(each - focus, axis=1)
        for each in (X, model.cluster_centers_, model.prototypes_.positions)
    )
    for key, row, words in (("near", away.argmin(), "nearest"), ("far", away.argmax(), "farthest")):
        count = len(set(analysis.labels[groups == groups[row]]))
        noun = "cluster" if count == 1 else "clusters"
        readouts[key] = readout(count, f"{words.capitalize()} group", noun, "d")
    nearest = centres.argmin()
    readouts.update(focus_x=readout(focus[0]), focus_y=readout(focus[1]))
    readouts["s"] = readout(np.sum(model.membership_[:, nearest] ** model.m), form=".1f")
    readouts["h"] = readout(model.heights_[nearest], form=".3f")
    top = model.height
    marks = [
        lines([[(0, top), (centre, 0)] for centre in centres], NEUTRAL, opacity=0.6),
        dots(np.column_stack([away, np.zeros(len(X))]), NEUTRAL, 2, opacity=0.4),
        *map(star, np.column_stack([positions, model.heights_]), slots),
        dots([(0, top)], INK, 6),
        label((0, top), "observer", (11, 0), anchor="start"),
    ]
    bounds = (-0.06, 1.06 * away.max(), -0.04 * top, 1.08 * top)
    axes = ["Distance from the focal point", "Height"]
    return [Panel("From the side", bounds, marks, axes, wide=0.55)]


def _neighbourhood(result: DrawnClustering, values: Values) -> list[Panel]:
    """One point's neighbours, and whether they make it a core point."""
    analysis, _, panel, readouts = result
    model: Any = analysis.model
    X = analysis.space.X
    row = values["point"] % len(X)
    distances = np.linalg.norm(X - X[row], axis=1)
    near = distances <= model.radius
    panel.handles.append(Handle("point", "Chosen point", X[row], among=X))
    panel.marks += [
        discs(X[[row]], model.radius, fill=INK, opacity=0.1),
        discs(X[[row]], model.radius, stroke=INK, width=1.4, dash=[4, 3]),
        dots(X[near], INK, 1.4),
    ]
    panel.note = "filled: core · hollow: border · ×: noise"
    core = row in model.core_sample_indices_
    role = "core" if core else "border" if analysis.labels[row] >= 0 else "noise"
    readouts.update(
        r=readout(model.radius, form=".3f"),
        # Rounded down, since four neighbours add up to a little less than 4.
        density=readout(np.floor(100 * model.contribution(distances[near]).sum()) / 100),
        sign=Readout(role, "≥" if core else "<"),
        role=Readout(role, role),
    )
    return []


EXTRAS = {
    "probe": _probe,
    "metric": _metric,
    "observer": _observer,
    "neighbourhood": _neighbourhood,
}
EXHIBIT = Exhibit(
    (
        point_sets.SHAPE,
        point_sets.STRETCH,
        point_sets.ALGORITHM,
        point_sets.VERSUS,
        *point_sets.TUNING,
        PROBE,
        POINT,
    ),
    _show,
    tuple(EXTRAS),
)
