"""The part of Tune's map that changes with the sliders: clusters, contours and centres."""

from typing import Any

import numpy as np

from bearing_core.analysis import Analysis
from bearing_core.api.encoding import packed, shades
from bearing_core.clustering import FCMFP
from bearing_core.clustering.estimators.density import DensityClusterer
from bearing_core.clustering.indices import sizes_of
from bearing_core.figures.contours import ellipses_of, focal_place
from bearing_core.projection import contour_lines
from bearing_core.session.tuning import Shown

MOST_NEIGHBOURS_MARKED = 2000


def picture_of(shown: Shown, alone: int | None = None) -> dict[str, Any]:
    """A result's drawing. `alone` is the palette slot of the one cluster to contour, if any."""
    analysis, plane = shown.analysis, shown.analysis.space.plane
    cluster = shown.slots.index(alone) if alone in shown.slots else None
    field, levels = analysis.field(cluster)
    return {
        "labels": packed(analysis.labels, "int8" if analysis.n_clusters < 128 else "int32"),
        "slots": shown.slots,
        "sizes": sizes_of(analysis.labels, analysis.n_clusters),
        "centres": analysis.centre_places,
        "alone": cluster,
        "meaning": analysis.settings.method.contours,
        "field": shades(field),
        "levels": levels,
        "contours": [
            {"points": packed(points, "float32"), "offsets": offsets}
            for points, offsets in contour_lines(plane, field, levels)
        ],
        "ellipses": [packed(outline, "float32") for outline in ellipses_of(analysis)],
        "observer": _observer(analysis),
        "density": _density(analysis),
    }


def _observer(analysis: Analysis) -> dict[str, Any] | None:
    model = analysis.model
    if not isinstance(model, FCMFP):
        return None
    return {"place": focal_place(analysis), "risen": model.heights_ / (model.height or 1)}


def _density(analysis: Analysis) -> dict[str, Any] | None:
    model = analysis.model
    if not isinstance(model, DensityClusterer):
        return None
    core = analysis.labels >= 0  # A draft that saw only a sample cannot tell the border points.
    if len(model.labels_) == len(core):
        core = np.isin(np.arange(len(core)), model.core_sample_indices_)
    return {"radius": model.radius, "core": packed(core, "uint8")}


def window_details(shown: Shown, row: int) -> dict[str, Any]:
    """A window's file, time and memberships, and its neighbours under a density algorithm."""
    analysis, model = shown.analysis, shown.analysis.model
    table, X = analysis.space.table, analysis.space.X
    window, code = table.windows.iloc[row], table.class_codes[row]
    shares = model.membership(X[[row]])[0]
    best = [int(cluster) for cluster in np.argsort(-shares)[:4] if shares[cluster] >= 0.005]
    details = {
        "file": table.places["file"].iloc[row],
        "when": f"{window['start_s']:.2f} s" if table.plan else f"row {window['start_s'] + 1:.0f}",
        "label": table.classes[code] if code >= 0 else None,
        "hasSignal": table.plan is not None,
        "memberships": [[cluster, shown.slots[cluster], shares[cluster]] for cluster in best],
    }
    if isinstance(model, DensityClusterer):
        distances = np.linalg.norm(X - X[row], axis=1)
        near = np.flatnonzero(distances <= model.radius)
        details["neighbourhood"] = {
            "rows": near[:MOST_NEIGHBOURS_MARKED],
            "count": len(near),
            "density": model.contribution(distances[near]).sum(),
            "needed": model.least_density(),
        }
    return details
