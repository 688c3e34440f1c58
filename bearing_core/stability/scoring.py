"""EFDSE: cluster subsets of the windows, and compare their outlines with those of the whole."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import DataError, SettingError
from bearing_core.projection import plane_points
from bearing_core.projection.rows import as_rows
from bearing_core.stability.canvas import Canvas, canvas_of
from bearing_core.stability.fourier import Series, anchored_score, series_of, shape_score
from bearing_core.stability.outlines import Tracing, trace
from bearing_core.stability.resampling import draw_subset, fit_clone, match, numbered, own_labels
from bearing_core.stability.result import Repeat, Stability

IMAGE_SIZE, CLIP, HARMONICS = 192, 0.08, 15
_SEEDS = 2**31


def efdse(
    model: Any,
    X: ArrayLike,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    embedding: ArrayLike | None = None,
    n_repeats: int = 20,
    random_state: int | None = 0,
    *,
    image_size: int = IMAGE_SIZE,
    clip: float = CLIP,
    harmonics: int = HARMONICS,
    progress: Callable[[int, int], None] | None = None,
    refit: Callable[[Ints, int], Ints] | None = None,
) -> Stability:
    """Score how well each cluster of X (n, d) comes back from three quarters of the windows.

    `model` is any scikit-learn clusterer, and is left as it is; if it was fitted to X, its labels
    are the ones scored. `groups` (n,) names each window's recording, so that whole recordings are
    drawn. `embedding` (n, 2) is the plane to draw in: by default that of `plane_of(X)`.

    The windows span `image_size` pixels, and Voronoi cells reach `clip` of that span.
    `progress(done, total)` is called before each repeat and at the end; raise from it to cancel.
    `refit(rows, seed)` returns the labels of `X[rows]`, in place of a fit of the model's clone.
    """
    _check_settings(n_repeats, image_size, clip, harmonics)
    features = as_rows(X)
    n = len(features)
    units = _units(groups, n)
    weights = None if sample_weight is None else _per_window(sample_weight, n, "sample_weight")
    points = plane_points(features) if embedding is None else as_rows(embedding, 2, "embedding")
    canvas = canvas_of(_per_window(points, n, "embedding", 2), image_size, clip)

    def fit(rows: Ints, seed: int) -> Ints:
        if refit is not None:
            return _per_window(refit(rows, seed), len(rows), "The result of refit")
        chosen = None if weights is None else weights[rows]
        return fit_clone(model, features[rows], chosen, seed, reseed=len(rows) < n)

    rng, everything = np.random.default_rng(random_state), np.arange(n)
    seed, found = int(rng.integers(_SEEDS)), own_labels(model, features)
    clusters, labels = numbered(fit(everything, seed) if found is None else found)
    full, series = _traced(canvas, labels, harmonics)

    report = progress or (lambda done, total: None)
    repeats, jaccard = [], np.zeros((n_repeats, len(clusters)))
    for done in range(n_repeats if len(clusters) else 0):
        report(done, n_repeats)
        rows = draw_subset(units, rng)
        _, again = numbered(fit(rows, int(rng.integers(_SEEDS))))
        again, jaccard[done] = match(labels[rows], again, len(clusters))
        repeats.append(_outlined(canvas, rows, again, full, harmonics))
    report(n_repeats, n_repeats)
    return _scored(clusters, jaccard, canvas, labels, series, repeats)


def redrawn(
    result: Stability,
    embedding: ArrayLike,
    *,
    image_size: int = IMAGE_SIZE,
    clip: float = CLIP,
    harmonics: int = HARMONICS,
    progress: Callable[[int, int], None] | None = None,
) -> Stability:
    """The same subsets and clusters, outlined and scored on another image. Nothing is fitted."""
    _check_settings(len(result.jaccard_repeats), image_size, clip, harmonics)
    points = _per_window(as_rows(embedding, 2, "embedding"), len(result.labels), "embedding", 2)
    canvas = canvas_of(points, image_size, clip)
    full, series = _traced(canvas, result.labels, harmonics)
    repeats = []
    for done, repeat in enumerate(result.repeats):
        if progress is not None:
            progress(done, len(result.repeats))
        repeats.append(_outlined(canvas, repeat.rows, repeat.labels, full, harmonics))
    return _scored(result.clusters, result.jaccard_repeats, canvas, result.labels, series, repeats)


def _traced(
    canvas: Canvas, labels: Ints, harmonics: int
) -> tuple[list[Tracing], tuple[Series, ...]]:
    everything = np.arange(len(labels))
    cells = canvas.cells(everything, labels)
    full = [trace(canvas, cells == k, everything[labels == k]) for k in range(labels.max() + 1)]
    return full, tuple(series_of(tracing.outline, harmonics) for tracing in full)


def _scored(
    clusters: Ints,
    jaccard: Floats,
    canvas: Canvas,
    labels: Ints,
    series: tuple[Series, ...],
    repeats: list[Repeat],
) -> Stability:
    shape, anchored = (
        _compared(series, repeats, score).reshape(jaccard.shape)
        for score in (shape_score, anchored_score)
    )
    return Stability(clusters, shape, anchored, jaccard, canvas, labels, series, tuple(repeats))


def _outlined(
    canvas: Canvas, rows: Ints, labels: Ints, full: list[Tracing], harmonics: int
) -> Repeat:
    cells = canvas.cells(rows, labels)
    series = tuple(
        series_of(trace(canvas, cells == k, rows[labels == k], whole).outline, harmonics)
        if k in labels
        else None
        for k, whole in enumerate(full)
    )
    return Repeat(rows, labels, series)


def _compared(
    full: tuple[Series, ...], repeats: list[Repeat], score: Callable[[Series, Series], float]
) -> Floats:
    pairs = (pair for repeat in repeats for pair in zip(full, repeat.series, strict=True))
    return np.array([0.0 if subset is None else score(whole, subset) for whole, subset in pairs])


def _units(groups: ArrayLike | None, n: int) -> Ints:
    """What is drawn, numbered from 0 for each window: the window itself, or its recording."""
    units = np.arange(n)
    if groups is not None:
        units = np.unique(_per_window(groups, n, "groups").astype(str), return_inverse=True)[1]
    if not units.any():
        what = "windows" if groups is None else "recordings"
        raise DataError(f"Stability leaves some {what} out, so it needs at least two. Add more.")
    return units


def _per_window(values: ArrayLike, n: int, name: str, *columns: int) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != (n, *columns):
        raise DataError(f"{name} must have shape {(n, *columns)}, but has {array.shape}.")
    return array


def _check_settings(n_repeats: int, image_size: int, clip: float, harmonics: int) -> None:
    for name, value, least in (
        ("n_repeats", n_repeats, 1),
        ("image_size", image_size, 32),
        ("harmonics", harmonics, 3),
    ):
        if not isinstance(value, Integral) or value < least:
            raise SettingError(f"{name} must be a whole number from {least} up, not {value!r}.")
    if not 2 / image_size <= clip <= 1:
        raise SettingError(f"clip must be from {2 / image_size:.3g} (2 pixels) to 1, not {clip!r}.")
