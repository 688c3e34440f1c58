"""Simulated points in a plane, clustered by the core and drawn as the Tune page draws them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bearing_core.analysis import Analysis, Settings, Space, scores
from bearing_core.api.tune.engine_inputs import inputs_of, model_of
from bearing_core.api.tune.picture import picture_of
from bearing_core.api.tune.scene import scene_of
from bearing_core.arrays import Floats, Ints
from bearing_core.clustering import ALGORITHMS, BUILT_IN, Clusterer, Suggestion
from bearing_core.features import FeatureTable
from bearing_core.lessons.controls import Control, Values, declared
from bearing_core.lessons.exhibit import Panel, Readout, readout, star
from bearing_core.lessons.shapes import SHAPES, SIZE, draw_shape
from bearing_core.projection import Plane
from bearing_core.recordings import ReadyTable
from bearing_core.session.tuning import Shown

BOUNDS = (0.0, float(SIZE[0]), 0.0, float(SIZE[1]))
BACKDROP, BACKDROP_GRID = (-0.4, 1.8, -0.35, 1.35), (160, 124)
# The true groups only score a result. They never shape it.
UNSCALED = Settings(selection="all", scaling="none", balance=False)
ALONE = "none"

_TITLES = {key: each.title for key, each in BUILT_IN.items() if key != "clara"}
SHAPE = Control(
    "shape",
    "Shape",
    "The points to cluster.",
    "blobs",
    "choice",
    options={key: title for key, (title, _) in SHAPES.items()},
)
STRETCH = Control("stretch", "Stretch", "Each group's length over its width.", 16.0, span=(1, 20))
ALGORITHM = Control("algorithm", "Algorithm", "How to cluster.", "fcm", "choice", options=_TITLES)
VERSUS = Control(
    "versus",
    "Beside it",
    "A second algorithm on the same points.",
    ALONE,
    "choice",
    options={ALONE: "Nothing", **_TITLES},
)
TUNING = (
    declared("fcm", "n_clusters", 3, (1, 16), clears=("starts",)),
    declared("fcmfp", "max_clusters", 12, (1, 16), clears=("starts",)),
    declared("fcm", "m", 2.0, (1.05, 10)),
    declared("gk", "max_ratio", 1000.0, (1, 1000)),
    declared("fcmfp", "zeta", 3.0, (0.1, 30)),
    declared("fcmfp", "height", 0.1, (0.02, 5)),
    declared("fcmfp", "focal_point", (0.7, 0.5), in_picture=True),
    declared("fn-dbscan", "epsilon", 0.995, (0.9, 0.9998)),
    declared("fn-dbscan", "nu", 4.0, (1, 40)),
    declared("dbscan", "radius", 0.07, (0.015, 0.32)),
    declared("dbscan", "min_samples", 5, (1, 40)),
)


class _Backdrop(Plane):
    """A plane that reaches far beyond the points, so that contours fill a panel of any shape."""

    @cached_property
    def grid_x(self) -> Floats:
        return np.linspace(*self.bounds[:2], BACKDROP_GRID[0])

    @cached_property
    def grid_y(self) -> Floats:
        return np.linspace(*self.bounds[2:], BACKDROP_GRID[1])

    @cached_property
    def fade(self) -> Floats:
        return np.ones(BACKDROP_GRID[::-1])


@dataclass(frozen=True, eq=False)
class PointSet(Space):
    """Two-dimensional points as a feature space, whose plane is the same for all of them."""

    @cached_property
    def plane(self) -> Plane:
        return _Backdrop(self.X, 2, BACKDROP)

    @cached_property
    def scene(self) -> dict[str, Any]:
        return {**scene_of(self), "axes": None}

    def analysis(self, settings: Settings, model: Clusterer) -> Analysis:
        return Analysis(self, settings, model, Suggestion(settings.given))


def point_set_of(points: Floats, groups: Ints) -> PointSet:
    """A point set from points (n, 2) and the true group of each, where -1 is none."""
    names = tuple(None if group < 0 else f"group {group}" for group in groups)
    ready = ReadyTable("simulated points", ("x", "y"), points, names)
    space = Space.of(FeatureTable.from_ready([ready], simulated=True), UNSCALED)
    return PointSet(space.table, space.selection, space.X)


@lru_cache(maxsize=16)
def preset_points(shape: str, seed: int, stretch: float) -> PointSet:
    return point_set_of(*draw_shape(shape, seed, stretch))


def settings_for(algorithm: str, values: Values) -> Settings:
    own = {each.name: values.get(each.name) for each in ALGORITHMS[algorithm].parameters}
    return replace(UNSCALED, algorithm=algorithm, seed=values["seed"]).tuned(own)


@lru_cache(maxsize=16)
def clustered(point_set: PointSet, settings: Settings) -> Analysis:
    return point_set.analysis(
        settings, settings.method.fit(point_set.problem(settings), settings.given)
    )


def algorithms_of(values: Values) -> list[str]:
    """The one or two algorithms on show."""
    return [key for key in (values["algorithm"], values.get("versus", ALONE)) if key != ALONE]


def idle_controls(values: Values) -> set[str]:
    """The controls that neither the shape nor an algorithm on show has a use for."""
    used = {each.name for key in algorithms_of(values) for each in ALGORITHMS[key].parameters}
    idle = {each.name for each in TUNING} - used
    return idle if values["shape"] == "stretched" else idle | {"stretch"}


def contour_panel(point_set: PointSet, analysis: Analysis, slots: list[int]) -> Panel:
    """The clusters under their contours, with a star at each centre that the fit uses."""
    picture = picture_of(Shown(analysis, slots))
    centres = zip(analysis.centre_places, slots, strict=True)
    stars = [star(*each) for each in centres if analysis.settings.method.weighted]
    parts = {"scene": point_set.scene, "picture": {**picture, "centres": []}, "stars": stars}
    if model := model_of(analysis):
        parts["engine"] = {"inputs": inputs_of(analysis), "model": model}
    return Panel(analysis.settings.method.title, BOUNDS, parts=parts)


def drafting(
    exhibit: str,
    values: Values,
    pictures: Sequence[Panel],
    own: set[str],
    extras: Sequence[str] = (),
) -> dict[str, Any] | None:
    """What the browser needs to redraw during a drag: see `assets/learn/drafts.js`.

    `own` are the exhibit's controls that it can follow.
    """
    if not all("scene" in each.parts for each in pictures):
        return None
    local = own | {each.name for each in TUNING if each.kind != "integer"}
    for key, picture in zip(algorithms_of(values), pictures, strict=True):
        if "engine" not in picture.parts:
            method = ALGORITHMS[key]
            local -= {each.name for each in method.parameters}
            local -= own if extras or method.weighted else set()
    score_words = {
        key: [(least, _of_groups(words)) for least, words in scores.WORDS[key]]
        for key in ("ari", "top")
    }
    described = {"exhibit": exhibit, "values": values, "extras": extras}
    return described | {"scoreWords": score_words, "local": sorted(local)}


def _of_groups(words: str) -> str:
    return words.replace("classes", "groups")


def side_by_side(results: Sequence[tuple[str, dict[str, Readout]]]) -> dict[str, Readout]:
    """The readouts of one or two titled results. The second's are prefixed with `versus_`."""
    if len(results) == 1:
        return results[0][1]
    return {
        prefix + key: each._replace(name=each.name and f"{each.name}, {title}")
        for prefix, (title, readouts) in zip(("", "versus_"), results, strict=True)
        for key, each in readouts.items()
    }


def result_readouts(analysis: Analysis) -> dict[str, Readout]:
    """The count of clusters, and whichever of ARI, top membership and noise apply."""
    readouts = {"clusters": readout(analysis.n_clusters, "Clusters", "found", "d")}
    if agreement := analysis.agreement:
        words = _of_groups(scores.read_ari(agreement.ari))
        readouts["ari"] = readout(agreement.ari, "Agreement", words)
    if analysis.fuzzy:
        top = float(analysis.membership.max(axis=1).mean())
        readouts["sureness"] = readout(top, "Mean top membership", scores.read_crispness(top))
    if not analysis.settings.method.weighted:
        readouts["noise"] = readout(
            float(np.mean(analysis.labels < 0)), "Noise", "of the points", ".0%"
        )
    return readouts
