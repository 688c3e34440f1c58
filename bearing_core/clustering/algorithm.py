"""The declaration of an algorithm, from which sliders, options and saved settings follow."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from bearing_core.arrays import Floats, Ints, content_order
from bearing_core.clustering.base import Clusterer
from bearing_core.clustering.indices import Separation, sample_rows
from bearing_core.plugins.declaration import Declaration
from bearing_core.progress import Progress

T = TypeVar("T")
Values = Mapping[str, Any]
# Drafts and sweeps look at no more windows than this.
SWEEP_SIZE = 2500
# Where no count may be suggested, this is the one to start from.
FEWEST_CLUSTERS = 2


@dataclass(frozen=True, eq=False)
class Problem:
    """The data to cluster: features `X` (n, d) and `weights` (n,).

    `lift` turns places on the map into feature vectors. `n_classes` is only ever the default number
    of clusters; no suggestion reads it. `recordings` numbers the recording that each window came
    from. Unless it `suggests`, no value, range or wording tells how many clusters the data seem to
    hold.
    """

    X: Floats
    weights: Floats
    seed: int = 0
    n_classes: int | None = None
    recordings: Ints | None = None
    lift: Callable[[Floats], Floats] = np.asarray
    suggests: bool = True
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept among the last few dozen answers about this data."""
        if (answer := self._memory.get(key)) is None:
            answer = self._memory[key] = compute()
            for oldest in list(self._memory)[:-48]:
                self._memory.pop(oldest, None)
        return answer

    @cached_property
    def mean(self) -> Floats:
        return np.average(self.X, axis=0, weights=self.weights)

    @cached_property
    def spread(self) -> float:
        """The rms distance of the windows from their mean."""
        return float(np.sqrt(self.X.var(axis=0).sum())) or 1.0

    @cached_property
    def separation(self) -> Separation:
        return Separation(self.X)

    @cached_property
    def sweep_rows(self) -> Ints:
        """The rows that drafts and sweeps use: all, or a sample that ignores their order."""
        return np.sort(content_order(self.X)[sample_rows(len(self.X), SWEEP_SIZE)])


@dataclass(frozen=True)
class Parameter:
    """One tunable value. `span` gives its slider's ends for the data at hand.

    A "place" is "mean", "maxima" or (x, y) on the map. "each" has a number for each cluster.
    The "radius" scale moves ε evenly in log r. A `count` grows with the number of windows, so it
    is scaled down for a fit on some of them. One that is not `portable` suits only this data.
    """

    name: str
    label: str
    symbol: str
    help: str
    span: Callable[[Problem, Values], tuple[float, float]]
    kind: Literal["number", "integer", "place", "each"] = "number"
    scale: Literal["linear", "log", "radius"] = "linear"
    rare: bool = False
    count: bool = False
    portable: bool = False

    def stops(self, span: tuple[float, float], count: int) -> list[float]:
        """Up to `count` values that a person could type, evenly along the slider from its left."""
        if self.scale == "radius":
            epsilons = np.exp(-np.geomspace(-np.log(span[0]), -np.log(span[1]), count))
            return list(dict.fromkeys(map(rounded_closeness, epsilons)))
        if self.kind == "integer" and span[1] - span[0] < count:
            return list(range(int(span[0]), int(span[1]) + 1))
        steps = (np.geomspace if self.scale == "log" else np.linspace)(*span, count).tolist()
        return list(dict.fromkeys(map(round if self.kind == "integer" else rounded, steps)))


class Suggestion(NamedTuple):
    """A value for every parameter, and why. `runners_up` pairs a few words with other values.

    Where only a search can tell, `counts` are the numbers of clusters of the choice and of those.
    """

    values: dict[str, Any]
    reason: str = ""
    runners_up: tuple[tuple[str, dict[str, Any]], ...] = ()
    counts: tuple[int, ...] = ()


def _unchanged(problem: Problem, before: Values, changes: Values) -> Values:
    return changes


@dataclass(frozen=True)
class Algorithm:
    """A clustering algorithm: its parameters, and how to build and tune its estimator.

    `suggest` completes the values that it is given. `follow` adds the changes that go with a
    change. `main` names the parameter that decides how many clusters there are, and is empty for a
    plugin that has no parameter.
    """

    key: str
    title: str
    summary: str
    parameters: tuple[Parameter, ...]
    main: str
    build: Callable[[Problem, Values], Clusterer]
    suggest: Callable[["Algorithm", Problem, Values, Progress], Suggestion]
    follow: Callable[[Problem, Values, Values], Values] = _unchanged
    contours: str = "Membership"
    weighted: bool = True
    plugin: Declaration | None = None

    @property
    def anneals(self) -> bool:
        """Whether ζ merges its clusters. A plugin's parameter of that name may do anything."""
        return self.main == "zeta" and not self.plugin

    def parameter(self, name: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.name == name)

    def completed(self, problem: Problem, given: Values, progress: Progress) -> Suggestion:
        """A value for every parameter: as given, or else as suggested."""
        if problem.suggests:
            return self.suggest(self, problem, given, progress)
        # A plugin with no count starts at its own values, which owe nothing to the data.
        if self.main == "n_clusters" or not self.plugin:
            given = {"n_clusters": min(FEWEST_CLUSTERS, len(problem.X)), **given}
        return Suggestion(self.suggest(self, problem, given, progress).values)

    def fit(
        self,
        problem: Problem,
        values: Values,
        rows: Ints | None = None,
        path: list[Any] | None = None,
    ) -> Clusterer:
        """The settled model: it depends on the data, the values and the seed alone.

        Fits that differ only in the `main` parameter are quicker if all are given one `path`.
        """
        model, X, weights = self._prepared(problem, values, rows)
        if path is not None:
            return model.fit_along(X, weights, path)
        return model.fit(X, sample_weight=weights)

    def draft(self, problem: Problem, values: Values) -> Clusterer:
        """A quick model from a sample, for a slider that is still moving."""
        model, X, weights = self._prepared(problem, values, problem.sweep_rows)
        return model.fit_draft(X, weights)

    def _prepared(
        self, problem: Problem, values: Values, rows: Ints | None
    ) -> tuple[Clusterer, Floats, Floats]:
        X, weights = problem.X, problem.weights if self.weighted else np.ones(len(problem.X))
        own = {parameter.name: values[parameter.name] for parameter in self.parameters}
        if rows is not None and len(rows) < len(X):
            own |= {p.name: own[p.name] * len(rows) / len(X) for p in self.parameters if p.count}
            X, weights = X[rows], weights[rows]
        return self.build(problem, own), X, weights / weights.mean()


def rounded(value: float) -> float:
    """A value to three significant digits, as a person would type it."""
    return float(f"{value:.3g}")


def rounded_closeness(epsilon: float) -> float:
    """ε rounded: near 1, to three significant digits of 1 − ε."""
    return round(1 - rounded(1 - epsilon), 15) if epsilon > 0.5 else rounded(epsilon)
