"""An analysis as plain values, for JSON and for reports."""

from typing import Any

import numpy as np

from bearing_core.analysis.explain.profiles import followed_metadata
from bearing_core.analysis.levels import levels_of
from bearing_core.analysis.result import Analysis
from bearing_core.clustering.indices import sizes_of
from bearing_core.errors import DataError
from bearing_core.features.recipes import recipe_and_reason
from bearing_core.version import VERSION


def summarise(analysis: Analysis) -> dict[str, Any]:
    space, table, agreement = analysis.space, analysis.space.table, analysis.agreement
    plan, (recipe, reason) = table.plan, recipe_and_reason(table)
    return {
        "version": VERSION,
        "simulated": table.simulated,
        "n_recordings": len(table.metadata),
        "n_windows": len(space.X),
        "fs": plan and plan.fs,
        "window_length": plan and plan.length,
        "channels": plan and [channel.name for channel in plan.channels],
        "set_aside": [{"file": each.file, "cause": each.cause} for each in table.excluded],
        "notes": list(table.notes),
        "recipe": recipe and {"name": recipe.name, "reason": reason},
        "selection": space.selection.method,
        "features": [{"name": axis.name, "title": axis.title} for axis in space.selection.axes],
        "algorithm": analysis.settings.algorithm,
        "plugins": [
            {"kind": each.kind, "name": each.name, "file": each.file} for each in analysis.plugins
        ],
        "settings": analysis.settings.to_dict(),
        "suggestion": {
            "reason": analysis.suggestion.reason,
            "runners_up": [
                {"description": words, "values": values}
                for words, values in analysis.suggestion.runners_up
            ],
        },
        "n_clusters": analysis.n_clusters,
        "levels": list(levels_of(space, analysis.settings)),
        "cluster_sizes": sizes_of(analysis.labels, analysis.n_clusters).tolist(),
        "noise_share": float(np.mean(analysis.labels < 0)),
        "clusters_follow": followed_metadata(analysis),
        "label_next": analysis.label_next,
        "indices": analysis.indices,
        "against_labels": agreement and {**agreement.to_dict(), "caveat": analysis.label_use},
        "map": {"stress": space.plane.stress, "drawn_right": analysis.drawn_right},
        "efdse": _stability(analysis),
        "warnings": analysis.warnings,
    }


def _stability(analysis: Analysis) -> dict[str, Any]:
    try:
        stability = analysis.stability()
    except DataError as error:
        return {"not_scored": str(error)}
    return {
        "mean_anchored": stability.mean,
        "worst_anchored": stability.worst,
        "reading": stability.summary,
        "verdicts": list(stability.verdicts),
        **{name: getattr(stability, name).tolist() for name in ("anchored", "shape", "jaccard")},
    }
