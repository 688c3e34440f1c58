"""The rows of a point set's cluster tree, as Tune finds and tests them.

`assets/learn/tree.js` draws them, in Tune's own layout.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from bearing_core.analysis import Analysis, Settings
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.sweeps.cluster_tree import cuts_of, descent, with_present
from bearing_core.api.tune.tree import FEW_SUBSETS
from bearing_core.clustering.indices import sizes_of
from bearing_core.figures.style import colour
from bearing_core.lessons.exhibit import Handle, Panel
from bearing_core.lessons.point_sets import TUNING, PointSet, clustered
from bearing_core.stability import Stability

MOST_CLUSTERS = 12


@lru_cache(maxsize=8)
def _cuts(point_set: PointSet, settings: Settings) -> list[Analysis]:
    cuts = cuts_of(clustered(point_set, settings))
    return [cut for cut in cuts if cut.n_clusters <= MOST_CLUSTERS]


@lru_cache(maxsize=128)
def _verdicts(cut: Analysis) -> tuple[str, ...]:
    return cut.efdse(FEW_SUBSETS).outline_verdicts if cut.n_clusters > 1 else ("holds",)


def tree_panel(
    point_set: PointSet, analysis: Analysis, stability: Stability
) -> tuple[Panel, list[int]]:
    """The tree's panel, and the palette slots that it gives the clusters of `analysis`."""
    main, n_points = analysis.settings.method.main, len(point_set.X)
    # Any value of the main parameter has the same tree, so all share one.
    usual = next(each.default for each in TUNING if each.name == main)
    cuts = with_present(_cuts(point_set, analysis.settings.tuned({main: usual})), analysis)
    rows, slots = list[dict[str, Any]](), list[int]()
    for above, cut in zip([None, *cuts], cuts, strict=False):
        inherited = (above.labels, slots) if above else None
        slots = colour_slots(cut, inherited, inherited)
        verdicts = stability.outline_verdicts if cut is analysis else _verdicts(cut)
        rows.append(
            {
                "present": cut is analysis,
                "slots": slots,
                "colours": [colour(slot) for slot in slots],
                "shares": sizes_of(cut.labels, cut.n_clusters) / n_points,
                "flows": descent(above, cut).flows / n_points if above else None,
                "shifts": [each == "shifts" and cut.n_clusters > 1 for each in verdicts],
            }
        )
    parts = {"tree": rows}
    panel = Panel("Cluster tree", (0, 1, 0, 1), note="striped: shifts", wide=0.9, parts=parts)
    if analysis not in cuts:
        return panel, colour_slots(analysis)
    values = [cut.settings.given[main] for cut in cuts]
    # The browser places the handle, since it lays out the rows.
    panel.handles.append(Handle(main, "Row of the tree", np.zeros(2), values=values))
    return panel, rows[cuts.index(analysis)]["slots"]
