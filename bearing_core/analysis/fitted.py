"""A fitted clustering of a set of windows, with its scores, contours and stability."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from bearing_core.analysis.labels.semi_supervised import fitted, is_steered
from bearing_core.analysis.labels.window_labels import base_of
from bearing_core.analysis.scores import IN_SAMPLE, Agreement, internal_indices
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.arrays import Floats, Ints, Mask
from bearing_core.clustering import Clusterer, Problem, Suggestion
from bearing_core.clustering.base import FuzzyClusterer
from bearing_core.clustering.degenerate_partitions import degeneracy_warning
from bearing_core.diagnosis import NoveltyReference
from bearing_core.errors import DataError, SettingError
from bearing_core.plugins.declaration import Declaration
from bearing_core.progress import Progress
from bearing_core.projection.contours import top_membership
from bearing_core.stability import Stability, efdse
from bearing_core.stability.scoring import N_REPEATS
from bearing_core.stability.subsets import absent_from

N_CONTOURS = 10
MOST_CLUSTERS_SCORED = 60


@dataclass(frozen=True, eq=False)
class FittedAnalysis:
    """A model fitted to the windows of `space`. `settings` has every value, so it repeats the fit.

    A `draft` is a quick fit made while a slider moves, and may differ slightly from the settled
    result. `names` are what the user calls some of the clusters, and `proposed` the faults found in
    them.
    """

    space: Space
    settings: Settings
    model: Clusterer
    suggestion: Suggestion
    draft: bool = False
    names: Mapping[int, str] = field(default_factory=dict)
    proposed: Mapping[int, str] = field(default_factory=dict)
    _stability: dict[bool, Stability] = field(default_factory=dict, init=False, repr=False)

    @property
    def problem(self) -> Problem:
        return self.space.problem(self.settings)

    @property
    def n_clusters(self) -> int:
        return len(self.model.cluster_centers_)

    @property
    def fuzzy(self) -> bool:
        """Whether memberships are shared among the clusters, and sum to 1."""
        return self.model.fuzzy

    @property
    def steerable(self) -> bool:
        """Whether labels can move these clusters."""
        return isinstance(self.model, FuzzyClusterer)

    @property
    def plugins(self) -> list[Declaration]:
        """The user's own algorithm and features that this result comes from."""
        used = [self.settings.plugin, *(each.plugin for each in self.space.selection.sources)]
        return list(dict.fromkeys(filter(None, used)))

    @cached_property
    def labels(self) -> Ints:
        """Each window's cluster; -1 is noise."""
        return self.model.labels_ if self._saw_all else self.model.predict(self.space.X)

    @cached_property
    def membership(self) -> Floats:
        """Each window's membership in each cluster, shape (n, c)."""
        return self.model.membership_ if self._saw_all else self.model.membership(self.space.X)

    @property
    def _saw_all(self) -> bool:
        return len(self.model.labels_) == len(self.space.X)

    @cached_property
    def centre_places(self) -> Floats:
        """The centres' places on the map, shape (c, 2)."""
        if not self.n_clusters:
            return np.empty((0, 2))
        return self.space.plane.place(self.model.cluster_centers_)

    def field(self, cluster: int | None = None) -> tuple[Floats, Floats]:
        """Membership on the map's grid, shape (ny, nx), and ten levels for its contours."""
        plane = self.space.plane
        if self.settings.plugin and self.fuzzy and cluster is None:
            shares = self.model.membership(plane.grid_features)
            values = top_membership(shares.reshape(*plane.fade.shape, -1))
        else:
            values = self.model.closeness(plane.grid_features, cluster)
        # The best of c memberships that sum to 1 is never below 1/c.
        floor = 1 / self.n_clusters if self.fuzzy and cluster is None and self.n_clusters > 1 else 0
        levels = floor + (1 - floor) * (np.arange(N_CONTOURS) + 0.5) / N_CONTOURS
        return values.reshape(plane.fade.shape), levels

    @cached_property
    def drawn_right(self) -> float | None:
        """The share of clustered windows that lie in their own cluster's region of the plane."""
        inside = self.labels >= 0
        if self.n_clusters < 2:
            return None
        drawn = self.model.predict(self.space.plane.lifted_points[inside])
        return float(np.mean(drawn == self.labels[inside]))

    @cached_property
    def agreement(self) -> Agreement | None:
        table = self.space.table
        if len(table.classes) < 2:
            return None
        return Agreement(table.classes, table.class_codes, self.labels, self.n_clusters)

    @cached_property
    def indices(self) -> dict[str, float | None]:
        """The validity indices that need no labels, by name."""
        membership = self.membership if self.fuzzy else None
        m = self.settings.parameters.get("m", 1.0)
        centres = self.model.cluster_centers_
        return internal_indices(self.problem, self.labels, centres, membership, m)

    @property
    def label_use(self) -> str:
        """How the labels shaped this result, to be said beside any score against them."""
        weighted = self.settings.balance and self.settings.method.weighted
        uses = [self.space.table.nouns(IN_SAMPLE)] if self.space.selection.used_labels else []
        if weighted and base_of(self.space).table.mostly_labelled:
            uses.append("Classes are weighted equally, which uses the labels.")
        if is_steered(self.space, self.settings, self.model):
            uses.append("The labels steered these clusters, so a score against them is optimistic.")
        return " ".join(uses)

    @property
    def warnings(self) -> list[str]:
        """A sentence if the partition is degenerate, or leaves a class without a cluster."""
        shares = self.membership if self.fuzzy else None
        method, X = self.settings.method, self.space.X
        if warning := degeneracy_warning(method, self.model, X, self.labels, shares):
            return [self.space.table.nouns(warning)]
        if self.agreement and (missing := self.agreement.without_cluster):
            return [f"Without a cluster of its own: {', '.join(missing)}."]
        return []

    @property
    def has_recordings(self) -> bool:
        return not self.space.table.by_row

    def stability(
        self, *, by_recording: bool = True, progress: Progress | None = None
    ) -> Stability:
        """EFDSE, leaving out whole recordings, or windows as published. It is computed once."""
        if by_recording not in self._stability:
            self._stability[by_recording] = self.efdse(N_REPEATS, by_recording, progress)
        return self._stability[by_recording]

    def efdse(
        self, n_repeats: int, by_recording: bool = True, progress: Progress | None = None
    ) -> Stability:
        """EFDSE on the first `n_repeats` of the subsets that `stability` draws."""
        if not 0 < self.n_clusters <= MOST_CLUSTERS_SCORED:
            raise DataError(
                f"Stability is scored for 1 to {MOST_CLUSTERS_SCORED} clusters, "
                f"and there are {self.n_clusters}."
            )
        self.model.require_repeatable()
        found = efdse(
            self.model,
            self.space.X,
            groups=self.problem.recordings if by_recording else None,
            split_lone=True,
            embedding=self.space.plane.points,
            n_repeats=n_repeats,
            random_state=self.settings.seed,
            refit=self.refit,
            progress=progress,
        )
        return replace(found, nouns=self.space.table.nouns)

    def refit(self, rows: Ints, seed: int) -> Ints:
        """The labels that the same settings give some of the windows, from another seed."""
        absent = absent_from(rows, self.labels, self.n_clusters)
        return fitted(self.space, without_absent(self.settings, absent), rows, seed).labels_

    def named(self, names: Mapping[int, str], proposed: Mapping[int, str] | None = None) -> Self:
        """The same result, with these names for its clusters."""
        proposed = self.proposed if proposed is None else proposed
        if unknown := [each for each in (*names, *proposed) if each not in range(self.n_clusters)]:
            raise SettingError(
                f"There is no cluster {unknown[0]}. They run from 0 to {self.n_clusters - 1}."
            )
        twin = copy(self)  # unlike `replace`, it keeps what has been computed
        vars(twin).update(names=dict(names), proposed=dict(proposed))
        return twin

    @cached_property
    def novelty(self) -> NoveltyReference | None:
        """The levels that new recordings are measured against, if the table has levels."""
        return self.space.novelty

    def to_frame(self) -> pd.DataFrame:
        """A row for each window: file, start_s, label, cluster and the memberships."""
        windows = self.space.table.places
        memberships = pd.DataFrame(self.membership).add_prefix("membership_")
        return pd.concat([windows.assign(cluster=self.labels), memberships], axis="columns")


def without_absent(settings: Settings, absent: Mask) -> Settings:
    """Settings for a subset: c less the clusters that it lacks, or others would be split."""
    method, values = settings.method, settings.given
    if method.main == "n_clusters" and absent.any() and not absent.all():
        values["n_clusters"] -= int(absent.sum())
        for each in method.parameters:
            if each.kind == "each" and values[each.name] is not None:
                values[each.name] = tuple(np.compress(~absent, values[each.name]))
    return settings.tuned(values)
