"""A partition that says nothing names the control that caused it."""

import re

import numpy as np
import pytest

from bearing_core.clustering import ALGORITHMS, Problem
from bearing_core.clustering.degenerate_partitions import degeneracy_warning
from tests.clustering.shapes import three_blobs

FOCAL = {"m": 2, "height": 0.05, "focal_point": "mean", "max_clusters": 6}


@pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
@pytest.mark.parametrize(
    ("key", "values", "words"),
    [
        ("fn-dbscan", {"epsilon": 0.3, "nu": 5}, "only one cluster.*raise ε"),
        ("fn-dbscan", {"epsilon": 0.999999, "nu": 1}, "fragments.*lower ε"),
        ("fn-dbscan", {"epsilon": 0.999999, "nu": 50}, "Every window is noise.*lower ν"),
        ("dbscan", {"radius": 0.008, "min_samples": 4}, "% of the windows are noise.*raise r"),
        ("fcmfp", FOCAL | {"zeta": 500}, "lower ζ"),
        ("fcmfp", FOCAL | {"zeta": 1e6, "height": 10}, "lower ζ"),
        ("fcmfp", FOCAL | {"zeta": 0, "m": 100}, "Lower the fuzzifier"),
        ("fcm", {"n_clusters": 3, "m": 2}, "^None$"),
    ],
)
def test_the_cause_and_the_way_out(key, values, words):
    X, algorithm = three_blobs()[0], ALGORITHMS[key]
    model = algorithm.fit(Problem(X, np.ones(len(X))), values)
    assert re.search(
        words, str(degeneracy_warning(algorithm, model, X, model.labels_, model.membership_))
    )
