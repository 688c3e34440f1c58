"""The cluster tree of a sheet, with Tune's own rows and test: a striped branch shifts."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bearing_core.analysis import Analysis, Settings
from bearing_core.analysis.colours import colour_slots
from bearing_core.analysis.sweeps.cluster_tree import cuts_of, descent, with_present
from bearing_core.api.tune.tree import FEW_SUBSETS
from bearing_core.arrays import Floats, Ints
from bearing_core.clustering.indices import sizes_of
from bearing_core.figures.style import colour
from bearing_core.lessons.exhibit import PAPER, Handle, Mark, Panel, label, lines
from bearing_core.lessons.point_sets import TUNING, PointSet, clustered
from bearing_core.stability import Stability

HEIGHT, LEFT, RIGHT = 1.5, 0.2, 0.96
# The gaps between the branches of the finest row take this share of the width.
GAPS = 0.4
STRIPES_A_ROW = 5
FINEST = 12


@lru_cache(maxsize=8)
def _cuts(point_set: PointSet, settings: Settings) -> list[Analysis]:
    return [cut for cut in cuts_of(clustered(point_set, settings)) if cut.n_clusters <= FINEST]


@lru_cache(maxsize=128)
def _verdicts(cut: Analysis) -> tuple[str, ...]:
    return cut.efdse(FEW_SUBSETS).outline_verdicts if cut.n_clusters > 1 else ("holds",)


def tree_panel(
    point_set: PointSet, analysis: Analysis, stability: Stability
) -> tuple[Panel, list[int]]:
    """With the palette slots that it gives the clusters on show, whose `stability` is known."""
    main = analysis.settings.method.main
    # Any value of the main parameter has the same tree, so all share one.
    usual = next(each.default for each in TUNING if each.name == main)
    cuts = with_present(_cuts(point_set, analysis.settings.tuned({main: usual})), analysis)
    pitch = HEIGHT / max(len(cuts) + 0.5, 6)
    levels = HEIGHT - pitch * (np.arange(len(cuts)) + 1)
    gap = GAPS * (RIGHT - LEFT) / max(cuts[-1].n_clusters - 1, 2)
    marks: list[Mark] = []
    lefts: Floats = np.empty(0)
    on_show, slots = colour_slots(analysis), list[int]()
    for row, (cut, y) in enumerate(zip(cuts, levels, strict=True)):
        widths = (
            (1 - GAPS) * (RIGHT - LEFT) * sizes_of(cut.labels, cut.n_clusters) / len(point_set.X)
        )
        worn = (cuts[row - 1].labels, slots) if row else None
        slots = colour_slots(cut, worn, worn)
        if row:
            parents = descent(cuts[row - 1], cut).parents
            tops, lefts = _under(lefts, parents, widths, gap)
        else:
            tops = lefts = _side_by_side(widths, gap)
        verdicts = stability.outline_verdicts if cut is analysis else _verdicts(cut)
        for top, left, width, slot, verdict in zip(
            tops, lefts, widths, slots, verdicts, strict=True
        ):
            shifts = verdict == "shifts" and cut.n_clusters > 1
            marks += _branch((top, left), width, (y + pitch * (1 if row else 0.5), y), slot, shifts)
        marks.append(label((0.125, y), str(cut.n_clusters), weight=700 if cut is analysis else 400))
        on_show = slots if cut is analysis else on_show
    panel = Panel("Cluster tree", (0, 1, 0, HEIGHT), marks, note="striped: shifts", wide=0.9)
    if analysis in cuts:
        y = levels[cuts.index(analysis)]
        marks.append(lines([[(LEFT - 0.03, y), (RIGHT + 0.02, y)]], width=2))
        rings = np.column_stack([np.full(len(cuts), 0.05), levels])
        values = [cut.settings.given[main] for cut in cuts]
        panel.handles.append(Handle(main, "Row of the tree", np.array([0.05, y]), rings, values))
    return panel, on_show


def _side_by_side(widths: Floats, gap: float) -> Floats:
    starts = np.cumsum(widths + gap) - widths - gap
    return starts + (LEFT + RIGHT - starts[-1] - widths[-1]) / 2


def _under(above: Floats, parents: Ints, widths: Floats, gap: float) -> tuple[Floats, Floats]:
    """The left edge of each branch where it leaves its parent, and in its own row."""
    order = np.argsort(above[parents], kind="stable")
    tops, lefts, taken = np.empty(len(order)), np.empty(len(order)), above.copy()
    lefts[order] = _side_by_side(widths[order], gap)
    for cluster in order:
        tops[cluster] = taken[parents[cluster]]
        taken[parents[cluster]] += widths[cluster]
    return tops, lefts


def _branch(
    lefts: Sequence[float], width: float, heights: Sequence[float], slot: int, shifts: bool
) -> list[Mark]:
    along = np.linspace(0, 1, 4 * STRIPES_A_ROW + 1)
    x = lefts[0] + (lefts[1] - lefts[0]) * along**2 * (3 - 2 * along)
    edge = np.column_stack([x, np.linspace(heights[0], heights[1], len(along))])
    other = edge + np.array([width, 0])
    marks = [lines([np.vstack([edge, other[::-1]])], None, fill=colour(slot))]
    stripes = np.stack([edge[3::4], other[1::4]], axis=1)
    return [*marks, lines(stripes, PAPER, width=2)] if shifts else marks
