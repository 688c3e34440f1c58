"""Any points, any start, and one or two algorithms at any step of their fits."""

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
from bearing_core.lessons import point_sets as sheets
from bearing_core.lessons.controls import MOST_PAINTED, MOST_PLACES, Control, Values, personal
from bearing_core.lessons.exhibit import (
    INK,
    PAPER,
    Exhibit,
    Fact,
    Frame,
    Handle,
    Panel,
    curve,
    discs,
    dots,
    fact,
    grouped_dots,
    label,
    lines,
)
from bearing_core.lessons.point_sets import Sheet
from bearing_core.lessons.replay import Step, growth, paused, replay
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
    replace(sheets.SHAPE, options={**sheets.SHAPE.options, PAINTED: "Your own"}),
    sheets.STRETCH,
    sheets.ALGORITHM,
    sheets.VERSUS,
    *sheets.TUNING,
    Control("starts", "First prototypes", "", (), "places", in_picture=True),
    Control("step", "Step", "", LAST, "integer", span=(LAST, 2 * MOST_PAINTED), in_picture=True),
    personal("points", "Painted points", "", "painting"),
)


class Run(NamedTuple):
    picture: Panel
    progress: Panel
    facts: dict[str, Fact]
    last: int


def _show(values: Values, extras: Sequence[str]) -> Frame:
    painted = values["shape"] == PAINTED
    idle = sheets.idle_controls(values) | (set() if painted else {"points"})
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
    for algorithm in sheets.algorithms_of(values):
        settings = sheets.settings_for(algorithm, values)
        if too_few:
            runs.append(_no_run(X, settings, needed))
            continue
        sheet = _painted_sheet(values["points"]) if painted else sheets.preset_sheet(*made)
        if settings.method.weighted:
            runs.append(_prototype_run(sheet, settings, values["starts"], values["step"]))
        else:
            runs.append(_density_run(sheet, settings, values["step"]))
    for run in runs:
        run.picture.parts["lastStep"] = run.last
        run.picture.parts["tools"] = {
            "points": X,
            "blank": too_few,
            "mostPoints": MOST_PAINTED,
            "mostStarts": MOST_PLACES,
        }
    facts = sheets.side_by_side([(run.picture.title, run.facts) for run in runs])
    last = max(run.last for run in runs)
    if facts:
        facts["steps_left"] = fact(0 if values["step"] == LAST else max(0, last - values["step"]))
    rows = [[run.picture for run in runs], [run.progress for run in runs]]
    if len(runs) == 1:
        rows = [[runs[0].picture, replace(runs[0].progress, wide=PROGRESS_SHARE)]]
    # The engine draws density clusters only once they have grown.
    growing = values["step"] != LAST and not idle.issuperset({"epsilon", "radius"})
    drafting = sheets.drafting("sandbox", values, [run.picture for run in runs], {"starts"})
    return Frame(rows, facts, idle, forced, n_steps=last, drafting=None if growing else drafting)


def _no_run(X: Floats, settings: Settings, needed: int) -> Run:
    """It takes a run's place, so that the sheet holds still under the first stroke."""
    hint = label(MIDDLE, f"Paint {needed} points or more", size=18, opacity=0.6)
    picture = Panel(settings.method.title, sheets.BOUNDS, [dots(X, NEUTRAL), hint])
    return Run(picture, Panel("Progress", sheets.BOUNDS, tall=PROGRESS_SHARE), {}, 0)


def _painting(digits: str) -> Floats:
    levels = [int(digits[at : at + 2], 36) for at in range(0, len(digits), 2)]
    return np.reshape(levels, (-1, 2)) / LEVELS * SIZE


@lru_cache(maxsize=4)
def _painted_sheet(digits: str) -> Sheet:
    points = _painting(digits)
    return sheets.sheet_of(points, np.full(len(points), -1))


@lru_cache(maxsize=8)
def _film(
    sheet: Sheet, settings: Settings, starts: tuple[float, ...]
) -> tuple[Clusterer, list[Step]]:
    model = settings.method.build(sheet.problem(settings), settings.given)
    count = settings.given.get("max_clusters") or settings.given["n_clusters"]
    given = np.reshape(starts, (-1, 2)) if starts else None
    points = Points(sheet.X, np.ones(len(sheet.X)))
    (first,) = starting_centres(points, count, 1, settings.seed, given)
    return model, replay(model, sheet.X, first)


def _prototype_run(sheet: Sheet, settings: Settings, starts: tuple[float, ...], wanted: int) -> Run:
    model, film = _film(sheet, settings, starts)
    last = len(film) - 1
    at = last if wanted == LAST else min(wanted, last)
    step = film[at]
    analysis = sheet.analysis(settings, paused(model, sheet.X, step))
    picture = sheets.contour_panel(sheet, analysis, step.names.tolist())
    picture.note = " · ".join(filter(None, [f"step {at} of {last}", step.phase]))
    for name, start in enumerate(film[0].prototypes.centres):
        trail = np.vstack([each.prototypes.centres[each.names == name] for each in film[: at + 1]])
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
    progress = _progress("Objective J", np.array([each.objective for each in film]), at)
    facts = sheets.result_facts(analysis) | {"objective": fact(step.objective, form=".3f")}
    facts["groups_started_on"] = fact(_groups_under(sheet, film[0].prototypes.centres))
    return Run(picture, progress, facts, last)


def _groups_under(sheet: Sheet, places: Floats) -> int:
    distances = cdist(places, sheet.X)
    groups = sheet.table.class_codes[distances.argmin(axis=1)]
    return len(set(groups[distances.min(axis=1) < ON_A_GROUP]) - {-1})


@lru_cache(maxsize=8)
def _joins(analysis: Analysis) -> Ints:
    model: Any = analysis.model
    return growth(model, analysis.space.X)


def _density_run(sheet: Sheet, settings: Settings, wanted: int) -> Run:
    analysis = sheets.clustered(sheet, settings)
    model: Any = analysis.model
    joins, slots = _joins(analysis), colour_slots(analysis)
    last = int(joins.max()) + 1
    at = last if wanted == LAST else min(wanted, last)
    if at == last:
        picture, phase = sheets.contour_panel(sheet, analysis, slots), "× is noise"
    else:
        joined = np.where((joins > 0) & (joins <= at), np.append(slots, -1)[analysis.labels], -1)
        picture, phase = _growing(sheet.X, model, joined, joins == at), "core points reach out"
        picture.title = settings.method.title
    picture.note = f"step {at} of {last} · {phase}"
    counts = np.cumsum(np.bincount(joins[joins > 0], minlength=last + 1))
    facts = sheets.result_facts(analysis) if at == last else {}
    facts["r"] = fact(model.radius, form=".3f")
    return Run(picture, _progress("Points in clusters", counts, at), facts, last)


def _growing(X: Floats, model: Any, slots: Ints, newest: np.ndarray) -> Panel:
    core = np.isin(np.arange(len(X)), model.core_sample_indices_)
    marks = [
        discs(X[core & (slots == slot)], model.radius, fill=colour(slot), opacity=0.16)
        for slot in np.unique(slots[slots >= 0]).tolist()
    ]
    front = discs(X[core & newest], model.radius, stroke=INK, opacity=0.5)
    return Panel("", sheets.BOUNDS, [*marks, front, *grouped_dots(X, slots)])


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
