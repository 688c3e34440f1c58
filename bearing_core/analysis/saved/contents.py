"""What a saved analysis holds. These annotations, and those they lead to, are the file's schema.

A field that is added to any of those classes needs a default, so that older files still open.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bearing_core.analysis.result import Analysis
from bearing_core.analysis.saved.values import learned, taught
from bearing_core.analysis.selection import Selection
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.arrays import Floats
from bearing_core.clustering import Clusterer, Suggestion
from bearing_core.clustering.alternation import Prototypes
from bearing_core.clustering.annealing import Stage
from bearing_core.diagnosis import NoveltyReference
from bearing_core.features import FeatureTable
from bearing_core.projection import Plane


@dataclass(frozen=True)
class Fitted:
    """A clusterer's fitted attributes, by name and sorted by kind. The settings give the rest."""

    numbers: dict[str, int | float]
    arrays: dict[str, np.ndarray]
    prototypes: dict[str, Prototypes]
    paths: dict[str, list[Stage]]

    @classmethod
    def of(cls, model: Clusterer) -> "Fitted":
        kinds: dict[type, dict[str, Any]] = {np.ndarray: {}, Prototypes: {}, list: {}}
        numbers: dict[str, Any] = {}
        for name, value in learned(model).items():
            kinds.get(type(value), numbers)[name] = value
        return cls(numbers, *kinds.values())

    def onto(self, blank: Clusterer) -> Clusterer:
        return taught(blank, {**self.numbers, **self.arrays, **self.prototypes, **self.paths})


@dataclass(frozen=True)
class Contents:
    settings: Settings
    names: dict[int, str]
    proposed: dict[int, str]
    reason: str
    runners_up: tuple[tuple[str, dict[str, Any]], ...]
    table: FeatureTable
    selection: Selection
    X: Floats
    model: Fitted
    plane: Plane
    novelty: NoveltyReference | None

    @classmethod
    def of(cls, analysis: Analysis) -> "Contents":
        space = analysis.space
        return cls(
            analysis.settings,
            dict(analysis.names),
            dict(analysis.proposed),
            analysis.suggestion.reason,
            analysis.suggestion.runners_up,
            space.table,
            space.selection,
            space.X,
            Fitted.of(analysis.model),
            space.plane,
            analysis.novelty,
        )

    def analysis(self) -> Analysis:
        space, settings = Space(self.table, self.selection, self.X), self.settings
        # Filling these cached properties is what spares the refit.
        vars(space)["plane"] = self.plane
        model = self.model.onto(settings.method.build(space.problem(settings), settings.given))
        suggestion = Suggestion(settings.given, self.reason, self.runners_up)
        analysis = Analysis(space, settings, model, suggestion).named(self.names, self.proposed)
        vars(analysis)["novelty"] = self.novelty
        self._check(analysis)
        return analysis

    def _check(self, analysis: Analysis) -> None:
        """Parts that don't fit each other must fail now, and not later on some page."""
        table, first = self.table, self.X[:1]
        analysis.model.membership(first)
        self.plane.lift(self.plane.place(first))
        coordinates = self.selection.transform(table.take(np.arange(len(self.X)) == 0))
        if self.novelty:
            table.columns_of(self.novelty.feature_names)
        if not (
            table.values.shape == (len(analysis.to_frame()), len(table.features))
            and len(table.windows) == len(self.X) == len(self.plane.points)
            and coordinates.shape == first.shape
            and -1 <= analysis.labels.min() <= analysis.labels.max() < analysis.n_clusters
        ):
            raise ValueError("The parts of the analysis do not fit each other.")
