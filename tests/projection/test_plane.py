from dataclasses import asdict

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from bearing_core.errors import DataError
from bearing_core.projection import Plane, contour_lines, plane_of

BLOBS = make_blobs(500, n_features=12, centers=6, random_state=0)[0]


@pytest.fixture(scope="module")
def plane():
    return plane_of(BLOBS)


@pytest.mark.parametrize("n_features", [1, 2])
def test_one_or_two_features_are_their_own_plane(n_features):
    X = BLOBS[:, :n_features]
    plane = plane_of(X)
    assert plane.stress is None
    np.testing.assert_array_equal(plane.lifted_points, X)
    np.testing.assert_array_equal(plane.place(X)[:, :n_features], X)
    np.testing.assert_array_equal(plane.grid_features[: len(plane.grid_x), 0], plane.grid_x)


def test_windows_lie_in_their_own_clusters_region(plane):
    model = KMeans(6, n_init=3, random_state=0).fit(BLOBS)
    assert np.mean(model.predict(plane.lifted_points) == model.labels_) >= 0.97
    stars = plane.lift(plane.place(model.cluster_centers_))
    np.testing.assert_array_equal(model.predict(stars), np.arange(6))


def test_the_surface_stays_near_the_data(plane):
    span = np.ptp(BLOBS, axis=0)
    assert (plane.grid_features > BLOBS.min(axis=0) - span).all()
    assert (plane.grid_features < BLOBS.max(axis=0) + span).all()


def test_a_map_is_three_by_two_and_fades_away_from_the_windows(plane):
    x0, x1, y0, y1 = plane.bounds
    assert (x1 - x0) / (y1 - y0) == pytest.approx(1.5)
    x, y = plane.points.T
    assert plane.fade[plane.grid_y.searchsorted(y), plane.grid_x.searchsorted(x)].min() == 1
    assert plane.fade.min() < 0.5
    assert np.abs(np.gradient(plane.fade)).max() < 0.1


@pytest.mark.parametrize("n_features", [2, 5])
def test_flat_data_give_an_exact_surface_and_ellipse(n_features):
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(n_features, 2)))[0].T
    X = BLOBS[:200, :2] @ axes
    plane = plane_of(X)
    np.testing.assert_allclose(plane.lifted_points, X, atol=1e-8)
    covariance = axes.T @ [[3, 1], [1, 2]] @ axes
    offsets = plane.lift(plane.ellipses(X[:1], [covariance])[0]) - X[0]
    distances = ((offsets @ np.linalg.pinv(covariance, rtol=1e-9)) * offsets).sum(axis=1)
    np.testing.assert_allclose(distances, 1, atol=1e-4)


@pytest.mark.parametrize("n_features", [1, 2, 5])
@pytest.mark.parametrize(
    "X",
    [
        BLOBS[:1],
        BLOBS[:2],
        BLOBS[:3],
        np.full((20, 5), 0.1),
        np.repeat(BLOBS[:4], 10, axis=0),
        np.outer(np.arange(40.0), np.arange(1, 6)),
        np.vstack([BLOBS[:80], np.full(12, 1e8)]),
    ],
    ids=["one", "two", "three", "equal", "duplicates", "collinear", "outlier"],
)
def test_awkward_tables_give_a_finite_plane(X, n_features):
    X = X[:, :n_features]
    plane = plane_of(X)
    x0, x1, y0, y1 = plane.bounds
    assert ((plane.points > (x0, y0)) & (plane.points < (x1, y1))).all()
    for part in (plane.grid_features, plane.fade, plane.ellipses(X[:1], [np.eye(n_features)])):
        assert np.isfinite(part).all()
    np.testing.assert_allclose(plane.lifted_points, X, atol=10, rtol=1e-3)


def test_a_plane_is_saved_without_pickle(plane, tmp_path):
    np.savez(tmp_path / "plane.npz", allow_pickle=False, **asdict(plane))
    with np.load(tmp_path / "plane.npz") as saved:
        loaded = Plane(**{name: saved[name][()] for name in saved})
    np.testing.assert_array_equal(loaded.grid_features, plane.grid_features)


def test_no_rows_are_placed_nowhere_and_wrong_rows_refused(plane):
    assert plane.place(np.empty((0, 12))).shape == (0, 2)
    with pytest.raises(DataError, match="12 columns"):
        plane.place(BLOBS[:, :3])


def test_contours_of_a_cone_are_circles(plane):
    radius = np.hypot(*np.meshgrid(plane.grid_x, plane.grid_y))
    (points, offsets), (nothing, no_offsets) = contour_lines(plane, radius, [8, -1])
    assert points.dtype == np.float32
    assert offsets.tolist() == [0, len(points)]
    np.testing.assert_allclose(np.hypot(*points.T), 8, rtol=0.01)
    assert (nothing.shape, no_offsets.tolist()) == ((0, 2), [0])


def test_a_peak_of_one_cell_is_drawn_but_a_hollow_is_not(plane):
    peak = np.zeros(plane.fade.shape)
    peak[40, 60] = 1
    assert len(contour_lines(plane, peak, [0.5])[0][0]) == 5
    assert len(contour_lines(plane, 1 - peak, [0.5])[0][0]) == 0
