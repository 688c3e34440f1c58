"""The windows as points in the space of the chosen features, with their weights and their map."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from bearing_core.analysis.metadata_groups import grouped, varying_metadata
from bearing_core.analysis.selection import Selection, fit_selection
from bearing_core.analysis.settings import Settings
from bearing_core.arrays import Floats, Ints, digest_of
from bearing_core.clustering import Problem
from bearing_core.diagnosis import NoveltyReference, fit_novelty
from bearing_core.errors import SettingError
from bearing_core.features import FeatureTable
from bearing_core.jobs.cache import Store
from bearing_core.jobs.threads import one_thread
from bearing_core.projection import Plane, plane_of


@dataclass(frozen=True, eq=False)
class Space:
    """The points to cluster, `X`, and the table and selection that gave them.

    No setting of the clustering algorithm changes it.
    """

    table: FeatureTable
    selection: Selection
    X: Floats
    # As it was before a filter, or before its labels were switched off.
    whole_table: FeatureTable | None = None
    # Where its map is kept, so that a project opens without fitting it again.
    maps: Store[Plane] | None = None
    suggests: bool = True

    @classmethod
    def of(
        cls, table: FeatureTable, settings: Settings, maps: Store[Plane] | None = None
    ) -> "Space":
        whole_table = table
        if settings.healthy is not None:
            table = table.with_healthy(settings.healthy)
        if not settings.use_labels:
            table = table.without_labels()
        if settings.only:
            column, value = settings.only
            rows = (grouped(table, column) == value).to_numpy()
            if not rows.any():
                raise SettingError(
                    f"No {table.nouns.group} has {value} as its {column}. Remove the filter."
                )
            table = table.take(rows)
        canonical, places = table.canonical()
        selection = fit_selection(canonical, settings)
        if selection.reason:
            table = replace(table, notes=(*table.notes, selection.reason))
        return cls(table, selection, selection.transform(canonical)[places], whole_table, maps)

    @cached_property
    def digest(self) -> str:
        """The key by which results are shared. Those with suggestions stay apart from the rest."""
        return digest_of(self.table.digest, self.X, *["no suggestions"] * (not self.suggests))

    @cached_property
    def plane(self) -> Plane:
        # Like the features, the map owes nothing to the order of the files, nor to copies.
        distinct, places = np.unique(self.X, axis=0, return_inverse=True)
        with one_thread():
            plane = plane_of(distinct, self.maps)
        return replace(plane, points=plane.points[places])

    @cached_property
    def novelty(self) -> NoveltyReference | None:
        """The levels that new recordings are measured against, if the table has levels."""
        has_levels = any(feature.amplitude for feature in self.table.features)
        return fit_novelty(self.table) if has_levels else None

    @cached_property
    def scaled(self) -> Floats:
        """The selection's source features, scaled: the same as X, unless X is components."""
        return self.selection.scaled(self.table)

    @cached_property
    def groups(self) -> dict[str, pd.Series]:
        """Each column of metadata that varies among the windows."""
        return {column: grouped(self.table, column) for column in varying_metadata(self.table)}

    @property
    def fully_labelled(self) -> bool:
        return len(self.table.classes) > 1 and bool(np.all(self.table.class_codes >= 0))

    @cached_property
    def _problems(self) -> dict[tuple[bool, int], Problem]:
        return {}

    def problem(self, settings: Settings) -> Problem:
        """The points with their weights and seed. The latest is kept, with what it remembers."""
        key = settings.balance, settings.seed
        if (problem := self._problems.get(key)) is None:
            weights = balanced_weights(self.table) if settings.balance else np.ones(len(self.X))
            n_classes = len(self.table.classes) if self.fully_labelled else None
            recordings = None if self.table.by_row else self.table.run_codes
            problem = Problem(
                self.X, weights, settings.seed, n_classes, recordings, self._lift, self.suggests
            )
            self._problems.clear()
            self._problems[key] = problem
        return problem

    def _lift(self, places: Floats) -> Floats:
        return self.plane.lift(places)


def balanced_weights(table: FeatureTable) -> Floats:
    """Weights for the windows, with equal totals for the classes and for unlabelled runs.

    The mean is 1. Copies of a window share its weight.
    """
    canonical, places = table.canonical()
    # A few labels say nothing of the classes' sizes, and would sway the suggested count.
    labelled = (canonical.class_codes >= 0) & table.mostly_labelled
    weights = np.empty(len(labelled))
    for rows, groups in ((labelled, canonical.class_codes), (~labelled, canonical.run_codes)):
        weights[rows] = _equal_shares(groups[rows])
    return (weights / np.bincount(places))[places] * len(places) / len(weights)


def _equal_shares(groups: Ints) -> Floats:
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return len(groups) / max(len(sizes), 1) / sizes[codes]
