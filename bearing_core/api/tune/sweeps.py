"""What the live view asks about other settings: the parameter map, and each slider's plateau."""

from collections.abc import Mapping
from contextlib import closing
from time import monotonic
from typing import Any

import msgspec

from bearing_core.analysis.sweeps.axes import SweepAxis, axes_of, go_together
from bearing_core.analysis.sweeps.parameter_map import (
    MEASURES,
    ParameterMap,
    axes_for,
    trial_memory,
)
from bearing_core.analysis.sweeps.trials import plateau_of, tried_rows
from bearing_core.jobs.scheduler import queued
from bearing_core.plugins import registry
from bearing_core.session.project import Project

# A request works on the map for this long. The page asks again, unless a hand is dragging.
SLICE_S = 0.4

# Visitors on the same data share the cells.
_CELLS = trial_memory()


class _Sweep(msgspec.Struct):
    x: str = ""
    y: str = ""
    stability: bool = False
    work: bool = True


class _Plateau(msgspec.Struct):
    name: str


def sweep(project: Project, request: Mapping[str, Any]) -> dict[str, Any]:
    """Work on the parameter map for a moment, and answer with its cells so far.

    Axes that the result on show lacks give way to its usual ones.
    """
    asked, check = msgspec.convert(request, _Sweep), project.tuning.watched()
    analysis = project.tuning.settled(check).analysis
    if plugin := analysis.settings.plugin:
        registry.require(plugin)
    axes = axes_of(analysis)
    x, y = axes.get(asked.x), axes.get(asked.y)
    if not (x and y and go_together(x, y)):
        x, y = axes_for(analysis)
    chart = ParameterMap(analysis, x, y, _CELLS)
    if asked.work:
        begun = any(scored or not asked.stability for _, scored in chart.known().values())
        with queued(lambda: check("", 0, 1), last=begun) as step:
            until = monotonic() + SLICE_S
            with closing(chart.filling(step, stability=asked.stability)) as filling:
                for _ in filling:
                    if monotonic() > until:
                        break
    return {
        "axes": [
            {**_declared(axis), "stops": stops}
            for axis, stops in zip(chart.axes, chart.stops, strict=True)
        ],
        "offered": [
            {
                "name": name,
                "title": axis.title,
                "partners": [other for other in axes if go_together(axis, axes[other])],
            }
            for name, axis in axes.items()
        ],
        "held": chart.held,
        "measures": [{"name": name, **MEASURES[name]._asdict()} for name in chart.measures],
        "cells": chart.cells(),
        "windows": [len(tried_rows(analysis.space)), len(analysis.labels)],
    }


def _declared(axis: SweepAxis) -> dict[str, Any]:
    parameter = axis.parameter
    names = {"name": axis.name, "title": axis.title, "symbol": axis.symbol}
    return {**names, "parameter": parameter.name, "part": axis.part, "scale": parameter.scale}


def plateau(project: Project, request: Mapping[str, Any]) -> dict[str, Any]:
    """Answer with the range of one slider over which the clusters stay the same."""
    asked, check = msgspec.convert(request, _Plateau), project.tuning.watched()
    analysis = project.tuning.settled(check).analysis
    if (axis := axes_of(analysis).get(asked.name)) is None or analysis.settings.lacks_plugin:
        return {"plateau": None}
    with queued(lambda: check("", 0, 1), last=True) as step:
        return {"plateau": plateau_of(analysis, axis, step)}
