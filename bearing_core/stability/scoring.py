"""EFDSE: cluster subsets of the windows, and compare their outlines with those of the whole."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import DataError, SettingError
from bearing_core.progress import Progress, silent
from bearing_core.projection import plane_points
from bearing_core.projection.rows import as_rows
from bearing_core.stability.canvas import canvas_of
from bearing_core.stability.outline_scores import Outlines
from bearing_core.stability.refits import fit_clone, match, numbered, own_labels
from bearing_core.stability.result import Repeat, Stability
from bearing_core.stability.subsets import Subsets, absent_from

IMAGE_SIZE, CLIP, HARMONICS = 192, 0.08, 15
N_REPEATS = 20
_SEEDS = 2**31


def efdse(
    model: Any,
    X: ArrayLike,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    embedding: ArrayLike | None = None,
    n_repeats: int = N_REPEATS,
    random_state: int | None = 0,
    *,
    split_lone: bool = False,
    image_size: int = IMAGE_SIZE,
    clip: float = CLIP,
    harmonics: int = HARMONICS,
    progress: Progress | None = None,
    refit: Callable[[Ints, int], Ints] | None = None,
) -> Stability:
    """Score how well each cluster of X (n, d) comes back from three quarters of the windows.

    `model` is any scikit-learn clusterer, and is left as it is; if it was fitted to X, its labels
    are the ones scored. `groups` (n,) names each window's recording, so that whole recordings are
    drawn; with `split_lone`, one that alone holds a cluster is drawn window by window. Equal rows
    are drawn together. A cluster that a subset leaves out is neither sought nor scored there.
    `embedding` (n, 2) is the plane to draw in: by default that of `plane_of(X)`.

    The windows span `image_size` pixels, and Voronoi cells reach `clip` of that span.
    `progress(done, total)` is called before each repeat and at the end; raise from it to cancel.
    `refit(rows, seed)` returns the labels of `X[rows]`, in place of a fit of the model's clone.
    """
    _check_settings(n_repeats, image_size, clip, harmonics)
    features = as_rows(X)
    n = len(features)
    recordings = None if groups is None else _per_window(groups, n, "groups")
    weights = None if sample_weight is None else _per_window(sample_weight, n, "sample_weight")
    points = plane_points(features) if embedding is None else as_rows(embedding, 2, "embedding")
    canvas = canvas_of(_per_window(points, n, "embedding", 2), image_size, clip)

    def fit(rows: Ints, seed: int, fewer: int = 0) -> Ints:
        if refit is not None:
            return _per_window(refit(rows, seed), len(rows), "The result of refit")
        chosen = None if weights is None else weights[rows]
        return fit_clone(model, features[rows], chosen, seed, reseed=len(rows) < n, fewer=fewer)

    rng, everything = np.random.default_rng(random_state), np.arange(n)
    seed, found = int(rng.integers(_SEEDS)), own_labels(model, features)
    clusters, labels = numbered(fit(everything, seed) if found is None else found)
    subsets = Subsets.of(features, labels, recordings, split_lone)
    outlines = Outlines(canvas, labels, harmonics)

    report = progress or silent
    repeats, jaccard = [], np.zeros((n_repeats, len(clusters)))
    for done in range(n_repeats if len(clusters) else 0):
        report(done, n_repeats)
        rows = subsets.draw(rng)
        absent = absent_from(rows, labels, len(clusters))
        _, again = numbered(fit(rows, int(rng.integers(_SEEDS)), int(absent.sum())))
        again, jaccard[done] = match(labels[rows], again, len(clusters))
        jaccard[done, absent] = np.nan
        repeats.append(outlines.repeat(rows, again, absent))
    report(n_repeats, n_repeats)
    return _scored(clusters, jaccard, outlines, repeats, subsets)


def redrawn(
    result: Stability,
    embedding: ArrayLike,
    *,
    image_size: int = IMAGE_SIZE,
    clip: float = CLIP,
    harmonics: int = HARMONICS,
    progress: Progress | None = None,
) -> Stability:
    """The same subsets and clusters, outlined and scored on another image. Nothing is fitted."""
    _check_settings(len(result.jaccard_repeats), image_size, clip, harmonics)
    points = _per_window(as_rows(embedding, 2, "embedding"), len(result.labels), "embedding", 2)
    outlines = Outlines(canvas_of(points, image_size, clip), result.labels, harmonics)
    repeats = []
    for done, repeat in enumerate(result.repeats):
        if progress is not None:
            progress(done, len(result.repeats))
        absent = np.isnan(result.jaccard_repeats[done])
        repeats.append(outlines.repeat(repeat.rows, repeat.labels, absent))
    return _scored(result.clusters, result.jaccard_repeats, outlines, repeats, result.subsets)


def _scored(
    clusters: Ints, jaccard: Floats, outlines: Outlines, repeats: list[Repeat], subsets: Subsets
) -> Stability:
    return Stability(
        clusters,
        np.reshape([repeat.shape for repeat in repeats], jaccard.shape),
        np.reshape([repeat.anchored for repeat in repeats], jaccard.shape),
        jaccard,
        outlines.canvas,
        outlines.labels,
        outlines.series,
        tuple(repeats),
        subsets,
    )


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
