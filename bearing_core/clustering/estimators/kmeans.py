"""k-means, as a baseline."""

import warnings
from typing import Self

from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from bearing_core.arrays import Floats, content_order
from bearing_core.clustering.algorithm import Algorithm
from bearing_core.clustering.base import CrispClusterer, require_enough_rows
from bearing_core.clustering.optimiser.starts import Seed
from bearing_core.clustering.suggest import by_count


class KMeans(CrispClusterer):
    """scikit-learn's k-means, with the memberships and cluster numbers of the other estimators."""

    def __init__(self, n_clusters: int = 3, *, n_init: int = 10, random_state: Seed = 0) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def _fit(self, X: Floats, weights: Floats) -> None:
        require_enough_rows(self.n_clusters, X)
        model, order = cluster.KMeans(**self.get_params()), content_order(X, weights)
        # Duplicate rows may leave a cluster empty, which the result shows for itself.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._keep(X, model.fit(X[order], sample_weight=weights[order]).cluster_centers_)

    def fit_draft(self, X: Floats, weights: Floats) -> Self:
        return self.set_params(n_init=2).fit(X, sample_weight=weights)


ALGORITHM = Algorithm(
    key="kmeans",
    title="k-means",
    summary="k-means: each window belongs wholly to its nearest mean.",
    parameters=(by_count.N_CLUSTERS,),
    main="n_clusters",
    build=lambda problem, values: KMeans(**values, random_state=problem.seed),
    suggest=by_count.suggesting_count(lambda problem: {}),
    contours="Margin",
)
