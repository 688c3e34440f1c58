"""What the browser's engine needs to draw drafts. `assets/engine/types.d.ts` describes it."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from bearing_core.analysis import Analysis
from bearing_core.analysis.labels.semi_supervised import label_weight
from bearing_core.api.encoding import packed
from bearing_core.arrays import Ints, content_order, digest_of
from bearing_core.clustering.base import FuzzyClusterer
from bearing_core.jobs.cache import MemoryCache
from bearing_core.projection import Plane

# The algorithms that the engine knows, and the most features in which it outruns the server.
MOST_FEATURES = {"fcm": 100, "fcmfp": 100, "gk": 30, "gkfp": 30, "fn-dbscan": 100}
# Enough for ten starts of sixty clusters.
N_DRAWS = 3600
# Of each label, this many windows join a sample that might have missed them.
MOST_OF_A_LABEL = 50
_INPUTS: MemoryCache[dict[str, Any]] = MemoryCache(8)


def model_of(analysis: Analysis) -> dict[str, Any] | None:
    """The fitted model from which the browser's drafts go on, or None if it cannot draw them."""
    space, settings, model = analysis.space, analysis.settings, analysis.model
    if space.X.shape[1] > MOST_FEATURES.get(settings.algorithm, 0):
        return None
    described = {
        "inputs": _id_of(analysis),
        "algorithm": settings.algorithm,
        "values": settings.given,
        "spread": analysis.problem.spread,
    }
    if not isinstance(model, FuzzyClusterer):
        return described | dict.fromkeys(("effort", "prototypes", "unpulled"))
    found = model.prototypes_
    built: Any = settings.method.build(analysis.problem, settings.given)
    arrays = {"centre": found.centres, "position": found.positions}
    if found.whitening is not None and found.covariances is not None:
        arrays |= {"whitening": found.whitening, "covariance": found.covariances}
    path = getattr(model, "path_", None)
    return described | {
        "values": {**settings.given, "label_weight": label_weight(space, settings)},
        "effort": {"starts": built.n_init, "maxIter": built.max_iter, "tol": built.tol},
        "prototypes": [
            {"height": height, **{name: _doubles(each[j]) for name, each in arrays.items()}}
            for j, height in enumerate(found.heights)
        ],
        "unpulled": [_doubles(row) for row in (path[0].prototypes if path else found).centres],
    }


def inputs_of(analysis: Analysis) -> dict[str, Any]:
    """The sampled features and the map's surface. They stay while the sliders move."""
    return _INPUTS.once(_id_of(analysis), lambda: _inputs_of(analysis))


def _inputs_of(analysis: Analysis) -> dict[str, Any]:
    problem, plane, table = analysis.problem, analysis.space.plane, analysis.space.table
    rows = _sample_rows(analysis)
    X, weights = problem.X[rows], problem.weights[rows]
    stand_ins = np.full(len(problem.X), -1)
    stand_ins[rows] = np.arange(len(rows))
    if (others := stand_ins < 0).any():
        stand_ins[others] = KDTree(X).query(problem.X[others], eps=0.5)[1]
    presets = {"mean": problem.mean, "maxima": problem.X.max(axis=0)}
    return {
        "id": _id_of(analysis),
        "plane": _plane_inputs(plane),
        "features": _doubles(X),
        "weights": _doubles(weights / weights.mean()),
        "sampleCodes": packed(table.class_codes[rows], "int32"),
        "standIns": packed(stand_ins, "int32"),
        "classCodes": packed(table.class_codes, "int32"),
        "nClasses": len(table.classes),
        "scored": packed(stand_ins[problem.separation.rows], "int32"),
        "draws": packed(np.random.RandomState(problem.seed).random_sample(N_DRAWS), "float64"),
        "spread": problem.spread,
        "presets": {
            name: {"focus": _doubles(focus), "place": plane.place([focus])[0]}
            for name, focus in presets.items()
        },
    }


def _sample_rows(analysis: Analysis) -> Ints:
    """The sampled windows, in a fit's own order, so that the same draws give the same starts."""
    problem, codes = analysis.problem, analysis.space.table.class_codes
    rows = problem.sweep_rows
    for code in np.unique(codes[codes >= 0]) if (codes < 0).any() else ():
        own = np.flatnonzero(codes == code)
        rows = np.union1d(rows, own[:: 1 + len(own) // MOST_OF_A_LABEL])
    return rows[content_order(problem.X[rows], problem.weights[rows])]


def _plane_inputs(plane: Plane) -> dict[str, Any]:
    described = {
        "nFeatures": plane.n_features,
        "bounds": plane.bounds,
        "grid": plane.fade.shape[::-1],
        "spread": plane.spread,
        "surface": None,
    }
    if plane.stress is not None:
        described["surface"] = {
            "landmarks": _doubles(plane.landmarks),
            "landmarkPoints": _doubles(plane.landmark_points),
            "knots": _doubles(plane.knots),
            "coefficients": _doubles(plane.surface.coefficients()),
            "sharpness": plane.surface.sharpness,
        }
    return described


def _id_of(analysis: Analysis) -> str:
    return digest_of(analysis.space.digest, analysis.settings.balance, analysis.settings.seed)


def _doubles(values: Any) -> dict[str, str]:
    return packed(values, "float64")
