import tracemalloc

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import pdist
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA

from bearing_core.errors import DataError
from bearing_core.projection import sammon


def blobs(n):
    return make_blobs(n, n_features=6, centers=4, random_state=0)[0]


def stress_of(X, points):
    wanted, shown = pdist(X), pdist(points)
    apart = wanted > 0
    return ((wanted - shown)[apart] ** 2 / wanted[apart]).sum() / wanted.sum()


def test_a_general_optimiser_cannot_improve_the_map_even_with_duplicates():
    X = blobs(30)
    X = np.vstack([X, X[:3], X[:3]])
    fitted = sammon(X)
    polished = minimize(lambda y: stress_of(X, y.reshape(-1, 2)), fitted.embedding.ravel())
    assert fitted.stress == pytest.approx(stress_of(X, fitted.embedding))
    assert fitted.stress <= polished.fun * 1.005
    np.testing.assert_array_equal(fitted.embedding[:3], fitted.embedding[-3:])


@pytest.mark.parametrize(
    "X",
    [
        np.ones((1, 4)),
        np.eye(2, 5),
        np.eye(3),
        np.full((9, 4), 0.1),
        np.arange(9.0)[:, None],
        np.outer(np.arange(50.0) ** 2, [1, 2, 3]),
        np.outer(np.arange(1000.0), [1, 2, 3]),
        blobs(50)[:, :2] @ np.arange(10.0).reshape(2, 5),
    ],
    ids=["one", "two", "three", "equal", "one feature", "line", "long line", "tilted plane"],
)
def test_what_fits_in_a_plane_keeps_its_distances(X):
    fitted = sammon(X)
    np.testing.assert_allclose(pdist(fitted.embedding), pdist(X), atol=1e-3)
    assert fitted.stress < 1e-9
    assert np.isfinite(fitted.transform(X + 1)).all()


@pytest.mark.parametrize("n", [150, 1000])
def test_the_map_ignores_row_order_and_lies_along_its_long_axis(n):
    X = blobs(n)
    order = np.random.default_rng(0).permutation(n)
    points = sammon(X).embedding
    np.testing.assert_array_equal(sammon(X[order]).embedding, points[order])
    assert points[:, 0].std() > points[:, 1].std()
    assert abs(np.corrcoef(points.T)[0, 1]) < 1e-6


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_units_do_not_matter(scale):
    assert sammon(blobs(80) * scale).stress == pytest.approx(sammon(blobs(80)).stress, rel=0.01)


@pytest.mark.parametrize("distance", [1e3, 1e9])
def test_a_far_outlier_leaves_the_rest_in_shape(distance):
    X = blobs(150)
    points = sammon(np.vstack([X, np.full(6, distance)])).embedding
    assert np.linalg.norm(points[-1] - points[0]) == pytest.approx(distance * 6**0.5, rel=0.05)
    assert stress_of(X, points[:-1]) < 0.1


def test_rows_a_rounding_error_apart_land_together():
    X = blobs(60)
    fitted = sammon(np.vstack([X, X * (1 + 1e-15)]))
    np.testing.assert_allclose(fitted.embedding[:60], fitted.embedding[60:], atol=1e-3)
    assert fitted.stress == pytest.approx(sammon(X).stress, rel=0.1)


def test_new_rows_are_placed_about_as_well_as_fitted_ones():
    X = blobs(400)
    fitted = sammon(X[:300])
    np.testing.assert_allclose(fitted.transform(X[:300]), fitted.embedding, atol=1e-4)
    assert stress_of(X[300:], fitted.transform(X[300:])) < 1.25 * fitted.stress


def test_many_rows_need_no_table_of_all_pairs():
    X = blobs(12_000)
    tracemalloc.start()
    fitted = sammon(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 * 8 / 5
    measured = stress_of(X[:1500], fitted.embedding[:1500])
    assert fitted.stress == pytest.approx(measured, rel=0.1)
    assert measured < 0.7 * stress_of(X[:1500], PCA(2).fit_transform(X[:1500]))


@pytest.mark.parametrize("X", [[[1, np.nan]], [[np.inf, 1]], np.empty((0, 3)), [1, 2], [["a"]]])
def test_unusable_tables_are_refused(X):
    with pytest.raises(DataError):
        sammon(X)
