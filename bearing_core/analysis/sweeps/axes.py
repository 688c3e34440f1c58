"""The sliders of a result, each as one number that can be swept."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bearing_core.analysis.labels.semi_supervised import label_weight
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space
from bearing_core.clustering import ALGORITHMS, Parameter
from bearing_core.clustering.algorithm import rounded
from bearing_core.errors import SettingError

LABEL_WEIGHT = Parameter(
    "label_weight",
    "Weight of labels",
    "λ",
    "How hard the labels steer the clusters.",
    lambda problem, values: (0.0, 5.0),
)


@dataclass(frozen=True)
class SweepAxis:
    """One number to sweep: a parameter, or a `part` of one, such as the focal point's x."""

    parameter: Parameter
    span: tuple[float, float]
    part: int | None = None

    @property
    def name(self) -> str:
        return self.parameter.name + ("" if self.part is None else f"_{self._part_name}")

    @property
    def symbol(self) -> str:
        if self.parameter.kind == "place":
            return self._part_name
        return self.parameter.symbol + ("" if self.part is None else self._part_name)

    @property
    def title(self) -> str:
        return f"{self.parameter.label} {self.symbol}".strip()

    @property
    def _part_name(self) -> str:
        return "xy"[self.part or 0] if self.parameter.kind == "place" else str(self.part)

    def stops(self, count: int) -> list[float]:
        return self.parameter.stops(self.span, count)

    def value_in(self, values: Mapping[str, Any]) -> float:
        value = values[self.parameter.name]
        return value if self.part is None else value[self.part]

    def changed(self, values: Mapping[str, Any], value: float) -> dict[str, Any]:
        """The parameter with this axis at `value`, and its other parts as in `values`."""
        name = self.parameter.name
        if self.part is None:
            return {name: value}
        return {name: (*values[name][: self.part], value, *values[name][self.part + 1 :])}


def slider_values(analysis: Analysis) -> dict[str, Any]:
    """Each slider's value as numbers, even for a named focal point or default volumes."""
    settings, space = analysis.settings, analysis.space
    values = {**settings.given, LABEL_WEIGHT.name: label_weight(space, settings)}
    for each in settings.method.parameters:
        if each.kind == "each" and values[each.name] is None:
            values[each.name] = (1.0,) * analysis.n_clusters
        elif each.kind == "place" and isinstance(values[each.name], str):
            place = space.plane.place(np.array([vars(analysis.model)["focal_point_"]]))[0]
            values[each.name] = tuple(map(rounded, place.round(9)))
    return values


def axes_of(analysis: Analysis) -> dict[str, SweepAxis]:
    """Every axis that can be swept, by its name, in the order of Tune's sliders."""
    settings, axes = analysis.settings, []
    for each in settings.method.parameters:
        span = each.span(analysis.problem, settings.given)
        if each.kind == "place":
            left, right, bottom, top = map(float, analysis.space.plane.bounds)
            axes += [SweepAxis(each, (left, right), 0), SweepAxis(each, (bottom, top), 1)]
        elif each.kind == "each":
            axes += [SweepAxis(each, span, cluster) for cluster in range(analysis.n_clusters)]
        else:
            axes.append(SweepAxis(each, span))
    if analysis.steerable and analysis.space.table.classes:
        axes.append(SweepAxis(LABEL_WEIGHT, LABEL_WEIGHT.span(analysis.problem, {})))
    return {axis.name: axis for axis in axes}


def axis_named(analysis: Analysis, name: str) -> SweepAxis:
    """The axis with this name or symbol, or with this command-line option."""
    axes, method = axes_of(analysis), analysis.settings.method
    wanted = name.lstrip("-").replace("-", "_")
    for axis in axes.values():
        if wanted in (axis.name, axis.name.removeprefix("n_"), axis.symbol):
            return axis
    owners = [
        key
        for key, other in ALGORITHMS.items()
        if any(wanted in (p.name, p.name.removeprefix("n_"), p.symbol) for p in other.parameters)
    ]
    elsewhere = owners and method.key not in owners
    raise SettingError(
        f"{method.title} has no parameter {name} to sweep. It has: {', '.join(axes) or 'none'}."
        + (f" For {name}, choose the algorithm {' or '.join(owners)}." if elsewhere else "")
    )


def go_together(first: SweepAxis, second: SweepAxis) -> bool:
    """Whether two axes make a map. One cluster's volume means nothing at another c."""
    volume = "each" in (first.parameter.kind, second.parameter.kind)
    return first.name != second.name and not (volume and "n_clusters" in (first.name, second.name))


def moved(space: Space, settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """The settings after these sliders have moved, and dependent ones have followed them."""
    own = dict(changes)
    if LABEL_WEIGHT.name in own:
        settings = replace(settings, label_weight=own.pop(LABEL_WEIGHT.name))
    return settings.tuned(settings.method.follow(space.problem(settings), settings.given, own))
