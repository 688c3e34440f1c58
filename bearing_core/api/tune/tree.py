"""The cluster tree for Tune: its cuts, and how stable the clusters of each are."""

from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from bearing_core.analysis import Analysis
from bearing_core.analysis.explain.fork_differences import fork_differences
from bearing_core.analysis.levels import levels_of
from bearing_core.analysis.sweeps.cluster_tree import MOST_WINDOWS, descent
from bearing_core.api.encoding import packed
from bearing_core.clustering.indices import sizes_of
from bearing_core.errors import DataError
from bearing_core.jobs.scheduler import queued
from bearing_core.session.cluster_names import cluster_names
from bearing_core.session.project import Project
from bearing_core.session.tuning import Shown, TuningSession
from bearing_core.workflows.shared_results import RESULTS

# A fork lights no more windows than this on the map, and is described from them.
MOST_LIT = 5000
# The cuts that are not on show are tested on the first few of the score's subsets.
FEW_SUBSETS = 4


class _Cut(msgspec.Struct):
    count: int


def tree(project: Project, request: Mapping[str, Any]) -> dict[str, Any]:
    """The cuts around the result on show, from the fewest clusters to the most."""
    tuning, check = project.tuning, project.tuning.watched()
    shown = tuning.settled(check)
    analysis, method = shown.analysis, shown.analysis.settings.method
    with queued(lambda: check("", 0, 1)) as step:
        levels = levels_of(analysis.space, analysis.settings, step)
        cuts = tuning.branches.around(shown, step)
    stride = -(-len(analysis.labels) // MOST_LIT)
    above = [None, *(each.analysis for each in cuts)]
    return {
        "main": method.main,
        "levels": levels,
        "stride": stride,
        "cuts": [
            _cut(tuning, each, parent, stride, each is shown)
            for each, parent in zip(cuts, above, strict=False)
        ],
    }


def _cut(
    tuning: TuningSession, shown: Shown, above: Analysis | None, stride: int, on_show: bool
) -> dict[str, Any]:
    cut, n_windows = shown.analysis, len(shown.analysis.labels)
    down = descent(above, cut) if above else None
    lit = np.arange(0, n_windows, stride)
    forks = []
    for sides in down.forks() if down else ():
        first, second = (lit[cut.labels[lit] == side] for side in sides)
        if len(first) and len(second):
            forks.append({"sides": sides, **fork_differences(cut.space, first, second)._asdict()})
    return {
        "value": cut.settings.given.get(cut.settings.method.main),
        "slots": shown.slots,
        "names": [name and name.shown for name in cluster_names(tuning, cut)],
        "shares": sizes_of(cut.labels, cut.n_clusters) / n_windows,
        "flows": down.flows / n_windows if down else None,
        "forks": forks,
        "labels": packed(cut.labels[lit], "int8"),
        "marks": RESULTS.get(_key(cut, True))
        or (None if on_show else RESULTS.get(_key(cut, False))),
    }


def tree_stability(project: Project, request: Mapping[str, Any]) -> dict[str, Any]:
    """Whether each cluster of one cut holds or shifts, by the Stability tile's own test."""
    count, tuning = msgspec.convert(request, _Cut).count, project.tuning
    check = tuning.watched()
    shown = tuning.settled(check)
    with queued(lambda: check("", 0, 1), last=True) as step:
        cuts = {
            each.analysis.n_clusters: each.analysis for each in tuning.branches.around(shown, step)
        }
        cut = cuts.get(count)
        on_show = cut is shown.analysis
        if cut is None or (not on_show and len(cut.labels) > MOST_WINDOWS):
            return {"marks": []}

        def marks() -> list[str | None]:
            try:
                stability = (
                    cut.stability(progress=step)
                    if on_show
                    else cut.efdse(FEW_SUBSETS, progress=step)
                )
            except DataError:
                return []
            found = dict(zip(stability.clusters.tolist(), stability.outline_verdicts, strict=True))
            return [found.get(cluster) for cluster in range(count)]

        if (known := RESULTS.get(key := _key(cut, on_show))) is None:
            known = RESULTS[key] = marks()
        return {"marks": known}


def _key(cut: Analysis, on_show: bool) -> tuple[object, ...]:
    return "marks", cut.space.digest, cut.settings, on_show
