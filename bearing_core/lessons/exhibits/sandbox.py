"""The sandbox: any points, any start, and one or two algorithms at any step of their fits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.analysis import Analysis, Settings
from bearing_core.analysis.colours import colour_slots
from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import Clusterer
from bearing_core.clustering.optimiser.alternation import Points
from bearing_core.clustering.optimiser.starts import starting_centres
from bearing_core.figures.style import ACCENT, NEUTRAL, colour
from bearing_core.lessons import point_sets
from bearing_core.lessons.controls import MOST_PAINTED, MOST_PLACES, Control, Values, personal
from bearing_core.lessons.exhibit import (
    INK,
    PAPER,
    Exhibit,
    ExhibitFrame,
    Handle,
    Panel,
    Readout,
    curve,
    discs,
    dots,
    grouped_dots,
    label,
    lines,
    readout,
)
from bearing_core.lessons.point_sets import PointSet
from bearing_core.lessons.replay import FitStep, growth, paused, replay
from bearing_core.lessons.shapes import MIDDLE, SIZE, draw_shape

PAINTED = "painted"
# A painted coordinate is two base-36 digits.
LEVELS = 36**2 - 1
LAST = -1
COUNTS = ("n_clusters", "max_clusters")
PROGRESS_SHARE = 0.36
# A prototype this near to one of a group's points stands on that group.
ON_A_GROUP = 0.08

CONTROLS = (
    replace(point_sets.SHAPE, options={**point_sets.SHAPE.options, PAINTED: "Your own"}),
    point_sets.STRETCH,
    point_sets.ALGORITHM,
    point_sets.VERSUS,
    *point_sets.TUNING,
    Control("starts", "First prototypes", "", (), "places", in_picture=True),
    Control("step", "Step", "", LAST, "integer", span=(LAST, 2 * MOST_PAINTED), in_picture=True),
    personal("points", "Painted points", "", "painting"),
)


class AlgorithmRun(NamedTuple):
    """One algorithm at the chosen step. `last` is the number of its final step."""

    picture: Panel
    progress: Panel
    readouts: dict[str, Readout]
    last: int


def _show(values: Values, extras: Sequence[str]) -> ExhibitFrame:
    painted = values["shape"] == PAINTED
    idle = point_sets.idle_controls(values) | (set() if painted else {"points"})
    placed = len(values["starts"]) // 2
    forced = {name: placed for name in COUNTS if placed and name not in idle}
    values = {**values, **forced}
    if idle.issuperset(COUNTS):
        idle.add("starts")
    made = values["shape"], values["seed"], values["stretch"]
    X = _painting(values["points"]) if painted else draw_shape(*made)[0]
    needed = max([2, *(values[name] for name in COUNTS if name not in idle)])
    too_few = len(np.unique(X, axis=0)) < needed
    runs = []
    for algorithm in point_sets.algorithms_of(values):
        settings = point_sets.settings_for(algorithm, values)
        if too_few:
            runs.append(_no_run(X, settings, needed))
            continue
        point_set = (
            _painted_points(values["points"]) if painted else point_sets.preset_points(*made)
        )
        if settings.method.weighted:
            runs.append(_prototype_run(point_set, settings, values["starts"], values["step"]))
        else:
            runs.append(_density_run(point_set, settings, values["step"]))
    for run in runs:
        run.picture.parts["lastStep"] = run.last
        run.picture.parts["tools"] = {
            "points": X,
            "blank": too_few,
            "mostPoints": MOST_PAINTED,
            "mostStarts": MOST_PLACES,
        }
    readouts = point_sets.side_by_side([(run.picture.title, run.readouts) for run in runs])
    last = max(run.last for run in runs)
    if readouts:
        readouts["steps_left"] = readout(
            0 if values["step"] == LAST else max(0, last - values["step"])
        )
    rows = [[run.picture for run in runs], [run.progress for run in runs]]
    if len(runs) == 1:
        rows = [[runs[0].picture, replace(runs[0].progress, wide=PROGRESS_SHARE)]]
    # The engine draws density clusters only once they have grown.
    growing = values["step"] != LAST and not idle.issuperset({"epsilon", "radius"})
    drafting = point_sets.drafting("sandbox", values, [run.picture for run in runs], {"starts"})
    return ExhibitFrame(
        rows, readouts, idle, forced, n_steps=last, drafting=None if growing else drafting
    )


def _no_run(X: Floats, settings: Settings, needed: int) -> AlgorithmRun:
    """A blank run for too few points, so that the layout holds still under the first stroke."""
    hint = label(MIDDLE, f"Paint {needed} points or more", size=18, opacity=0.6)
    picture = Panel(settings.method.title, point_sets.BOUNDS, [dots(X, NEUTRAL), hint])
    return AlgorithmRun(picture, Panel("Progress", point_sets.BOUNDS, tall=PROGRESS_SHARE), {}, 0)


def _painting(digits: str) -> Floats:
    levels = [int(digits[at : at + 2], 36) for at in range(0, len(digits), 2)]
    return np.reshape(levels, (-1, 2)) / LEVELS * SIZE


@lru_cache(maxsize=4)
def _painted_points(digits: str) -> PointSet:
    points = _painting(digits)
    return point_sets.point_set_of(points, np.full(len(points), -1))


@lru_cache(maxsize=8)
def _history(
    point_set: PointSet, settings: Settings, starts: tuple[float, ...]
) -> tuple[Clusterer, list[FitStep]]:
    model = settings.method.build(point_set.problem(settings), settings.given)
    count = settings.given.get("max_clusters") or settings.given["n_clusters"]
    given = np.reshape(starts, (-1, 2)) if starts else None
    points = Points(point_set.X, np.ones(len(point_set.X)))
    (first,) = starting_centres(points, count, 1, settings.seed, given)
    return model, replay(model, point_set.X, first)


def _prototype_run(
    point_set: PointSet, settings: Settings, starts: tuple[float, ...], wanted: int
) -> AlgorithmRun:
    model, history = _history(point_set, settings, starts)
    last = len(history) - 1
    at = last if wanted == LAST else min(wanted, last)
    step = history[at]
    analysis = point_set.analysis(settings, paused(model, point_set.X, step))
    picture = point_sets.contour_panel(point_set, analysis, step.names.tolist())
    picture.note = " · ".join(filter(None, [f"step {at} of {last}", step.phase]))
    for name, start in enumerate(history[0].prototypes.centres):
        trail = np.vstack(
            [each.prototypes.centres[each.names == name] for each in history[: at + 1]]
        )
        kept = name in step.names
        picture.marks += [
            lines([trail], PAPER, width=5, opacity=0.8 if kept else 0),
            lines([trail], colour(name), width=2.4, opacity=1 if kept else 0.4),
            dots(
                trail[:-1], PAPER, 2.6, stroke=colour(name), width=1.6, opacity=1 if kept else 0.3
            ),
        ]
        picture.handles.append(Handle("starts", f"Start of prototype {name}", start))
    if focus := settings.given.get("focal_point"):
        picture.handles.append(Handle("focal_point", "Focal point", np.array(focus)))
    progress = _progress("Objective J", np.array([each.objective for each in history]), at)
    readouts = point_sets.result_readouts(analysis) | {
        "objective": readout(step.objective, form=".3f")
    }
    readouts["groups_started_on"] = readout(_groups_under(point_set, history[0].prototypes.centres))
    return AlgorithmRun(picture, progress, readouts, last)


def _groups_under(point_set: PointSet, places: Floats) -> int:
    """How many of the true groups have one of these places on them."""
    distances = cdist(places, point_set.X)
    groups = point_set.table.class_codes[distances.argmin(axis=1)]
    return len(set(groups[distances.min(axis=1) < ON_A_GROUP]) - {-1})


@lru_cache(maxsize=8)
def _joins(analysis: Analysis) -> Ints:
    model: Any = analysis.model
    return growth(model, analysis.space.X)


def _density_run(point_set: PointSet, settings: Settings, wanted: int) -> AlgorithmRun:
    analysis = point_sets.clustered(point_set, settings)
    model: Any = analysis.model
    joins, slots = _joins(analysis), colour_slots(analysis)
    last = int(joins.max()) + 1
    at = last if wanted == LAST else min(wanted, last)
    if at == last:
        picture, phase = point_sets.contour_panel(point_set, analysis, slots), "× is noise"
    else:
        joined = np.where((joins > 0) & (joins <= at), np.append(slots, -1)[analysis.labels], -1)
        picture, phase = _growing(point_set.X, model, joined, joins == at), "core points reach out"
        picture.title = settings.method.title
    picture.note = f"step {at} of {last} · {phase}"
    counts = np.cumsum(np.bincount(joins[joins > 0], minlength=last + 1))
    readouts = point_sets.result_readouts(analysis) if at == last else {}
    readouts["r"] = readout(model.radius, form=".3f")
    return AlgorithmRun(picture, _progress("Points in clusters", counts, at), readouts, last)


def _growing(X: Floats, model: Any, slots: Ints, newest: np.ndarray) -> Panel:
    core = np.isin(np.arange(len(X)), model.core_sample_indices_)
    marks = [
        discs(X[core & (slots == slot)], model.radius, fill=colour(slot), opacity=0.16)
        for slot in np.unique(slots[slots >= 0]).tolist()
    ]
    front = discs(X[core & newest], model.radius, stroke=INK, opacity=0.5)
    return Panel("", point_sets.BOUNDS, [*marks, front, *grouped_dots(X, slots)])


def _progress(title: str, amounts: np.ndarray, at: int) -> Panel:
    numbers = np.arange(len(amounts))
    marks = [
        curve(numbers, amounts, NEUTRAL, width=1.5, opacity=0.45),
        curve(numbers[: at + 1], amounts[: at + 1], width=2.5),
        dots([(at, amounts[at])], ACCENT, 4.5),
    ]
    last, top = max(1, numbers[-1]), float(amounts.max()) or 1.0
    bounds = (-0.04 * last, 1.06 * last, -0.04 * top, 1.12 * top)
    note = f"{amounts[at]:.4g}"
    return Panel(title, bounds, marks, ["Step", ""], note, tall=PROGRESS_SHARE)


EXHIBIT = Exhibit(CONTROLS, _show, needs=("shape", "starts", "step", "points"))
