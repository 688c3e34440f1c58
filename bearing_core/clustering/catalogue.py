"""Every algorithm by its key: those that are built in, and then the user's own."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from bearing_core.clustering.algorithm import Algorithm, rounded
from bearing_core.clustering.estimators import (
    clara,
    dbscan,
    fcm,
    fcmfp,
    fn_dbscan,
    gk,
    gkfp,
    kmeans,
)
from bearing_core.clustering.plugin_algorithm import algorithm_of
from bearing_core.errors import SettingError
from bearing_core.plugins import registry
from bearing_core.plugins.declaration import Declaration, Slider

BUILT_IN: dict[str, Algorithm] = {
    module.ALGORITHM.key: module.ALGORITHM
    for module in (fcm, gk, fcmfp, gkfp, fn_dbscan, kmeans, clara, dbscan)
}
# A link has settings and sliders side by side, and the seed sets `random_state`.
_TAKEN = {"n_clusters", "n_features", "label_weight", "rate", "seed", "random_state"}


class _Algorithms(Mapping[str, Algorithm]):
    def __getitem__(self, key: str) -> Algorithm:
        plugin = registry.find("algorithm", key)
        return algorithm_of(plugin.declared) if plugin else BUILT_IN[key]

    def __iter__(self) -> Iterator[str]:
        return iter([*BUILT_IN, *(each.declared.name for each in registry.registered("algorithm"))])

    def __len__(self) -> int:
        return len(BUILT_IN) + len(registry.registered("algorithm"))


ALGORITHMS = _Algorithms()


def register_algorithm(
    name: str,
    estimator: Any,
    *,
    clusters: str | None = None,
    sliders: Mapping[str, Sequence[Any]] | None = None,
) -> None:
    """Offer a scikit-learn clusterer, or a pipeline that ends in one, as the algorithm `name`.

    `clusters` names the estimator's count, if it has one. `sliders` gives other parameters a
    range: `(low, high)` or `(low, high, "log")`. Without a count, the first slider is the one
    that the tree and the search for a number of clusters move.
    """
    taken = {text.casefold() for each in BUILT_IN.values() for text in (each.key, each.title)}
    if str(name).casefold() in taken:
        raise SettingError(f"There is already an algorithm called {name}. Choose another name.")
    if isinstance(estimator, type) or not all(hasattr(estimator, x) for x in ("fit", "get_params")):
        raise SettingError(
            f"The algorithm {name} must be a scikit-learn estimator, such as GaussianMixture(). "
            "A class of your own needs fit, and sklearn.base.BaseEstimator as its base."
        )
    estimator, sliders = clone(estimator), dict(sliders or {})
    params = estimator.get_params()
    clusters = clusters or ("n_clusters" if "n_clusters" in sliders else None)
    if unknown := [each for each in (clusters, *sliders) if each and each not in params]:
        raise SettingError(
            f"{type(estimator).__name__} has no parameter {unknown[0]}. "
            f"It has: {', '.join(params) or 'none'}."
        )
    if clashing := sorted(_TAKEN & sliders.keys() - {clusters}):
        raise SettingError(f"{clashing[0]} cannot be a slider, as a setting has that name.")
    declared = Declaration(
        "algorithm",
        name,
        clusters=clusters,
        sliders=tuple(_slider(each, ends, params[each]) for each, ends in sliders.items()),
        fuzzy=hasattr(estimator, "predict_proba"),
        # As with DBSCAN, weights would change what a density means.
        weighted=bool(clusters) and has_fit_parameter(estimator, "sample_weight"),
        seeded=any(each.rpartition("__")[2] == "random_state" for each in params),
    )
    registry.register(declared, estimator)


def _slider(name: str, given: Any, own: Any) -> Slider:
    """A checked slider. It starts at the estimator's value, or midway if that is no number."""
    match list(given) if isinstance(given, tuple | list) else None:
        case [Real() as low, Real() as high, *scale] if scale in ([], ["log"], ["linear"]):
            ends, log = (float(low), float(high)), scale == ["log"]
        case _:
            raise SettingError(
                f'The slider {name} needs (low, high) or (low, high, "log"), not {given!r}.'
            )
    whole = isinstance(low, Integral) and isinstance(high, Integral) and not isinstance(own, float)
    if isinstance(own, Real) and np.isfinite(float(own)):
        start = float(own)
    else:
        start = rounded(np.sqrt(abs(ends[0] * ends[1])) if log else sum(ends) / 2)
    return Slider(name, *ends, round(start) if whole else start, log, whole)
