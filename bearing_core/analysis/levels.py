"""The numbers of clusters to offer, from Ward's tree and from the labels."""

from dataclasses import replace

import numpy as np

from bearing_core.analysis.labels.semi_supervised import clusters_needed
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.arrays import Ints
from bearing_core.clustering.algorithm import Values
from bearing_core.clustering.indices import overlap_table
from bearing_core.clustering.suggest.ward_tree import ward_tree
from bearing_core.progress import Progress, silent


def levels_of(space: Space, settings: Settings, progress: Progress = silent) -> tuple[int, ...]:
    """Up to four counts, the default first. Asking for one as `n_clusters` gives it."""
    method, problem, left_open = (
        settings.method,
        space.problem(settings),
        with_count_open(settings),
    )
    if not problem.suggests or settings.lacks_plugin:
        return ()
    if method.anneals:
        return ward_tree(problem).levels()

    def found() -> tuple[int, ...]:
        if method.main != "n_clusters":
            return method.suggest(method, problem, left_open.given, progress).counts
        chosen = count_by_labels(space, left_open)
        return ward_tree(problem).levels(chosen[0] if chosen else None)

    return problem.remembered(("levels", left_open), found)


def with_count_open(settings: Settings) -> Settings:
    """The settings without those that set the number of clusters, or hold for one number only."""
    method = settings.method
    bound = {method.main, *(each.name for each in method.parameters if each.kind == "each")}
    kept = {name: value for name, value in settings.parameters.items() if name not in bound}
    return replace(settings, n_clusters=None, parameters=kept)


def count_by_labels(space: Space, settings: Settings) -> tuple[int, str] | None:
    """The c that the labels call for and a sentence on why, or None if the tree's c stands."""
    method, problem, classes = settings.method, space.problem(settings), space.table.classes
    if space.fully_labelled:
        return len(classes), f"c = {len(classes)} is the number of classes."
    if not (classes and problem.suggests):
        return None
    values: Values = method.suggest(method, problem, settings.given, silent).values
    found = values["n_clusters"]

    def clusters(count: int) -> Ints:
        return method.fit(problem, {**values, "n_clusters": count}).labels_

    finer, alone = clusters(found), f"the data alone suggest {found}."
    if (count := clusters_needed(space, settings, finer, found)) > found:
        return count, f"c = {count} gives each label a cluster of its own; {alone}"
    while count > 1 and _repeats(labels := _sole_labels(space, finer, count)):
        coarser = clusters(count - 1)
        joined = overlap_table(finer, coarser, count, count - 1).argmax(axis=1)
        groups = (labels[joined == each] for each in range(count - 1))
        if not all(len(each) == 1 or (len(set(each)) == 1 and each[0] >= 0) for each in groups):
            break
        finer, count = coarser, count - 1
    return (count, f"c = {count} joins clusters of one label; {alone}") if count < found else None


def _sole_labels(space: Space, clusters: Ints, count: int) -> Ints:
    """Each cluster's class, or -1 if it has none or several."""
    held = overlap_table(clusters, space.table.class_codes, count, len(space.table.classes)) > 0
    return np.where(held.sum(axis=1) == 1, held.argmax(axis=1), -1)


def _repeats(labels: Ints) -> bool:
    return bool((np.bincount(labels[labels >= 0]) > 1).any())
