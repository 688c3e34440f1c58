import numpy as np
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs, make_circles
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bearing_core.errors import DataError, SettingError
from bearing_core.stability import efdse, pictures_of, repeat_outlines
from bearing_core.stability.fourier import anchored_score, series_of
from bearing_core.stability.refits import match

X, TRUTH = make_blobs(
    300, centers=[[0.2, 0.2], [0.8, 0.3], [0.5, 0.8]], cluster_std=0.05, random_state=0
)


def scored_as(labels, points, **settings):
    """EFDSE of a clustering that never changes its mind."""
    return efdse(None, points, refit=lambda rows, seed: labels[rows], **{"n_repeats": 8} | settings)


@pytest.mark.parametrize(
    "model",
    [
        KMeans(3),
        DBSCAN(0.08),
        AgglomerativeClustering(3),
        GaussianMixture(3),
        make_pipeline(StandardScaler(), KMeans(3)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_clear_blobs_are_stable_under_any_clusterer(model):
    result = efdse(model, X, sample_weight=np.ones(len(X)), n_repeats=8)
    assert result.anchored_repeats.shape == (8, 3)
    assert result.worst >= 0.85
    assert min(result.shape.min(), result.jaccard.min()) > 0.98
    assert result.summary == "Every cluster is stable."
    assert not hasattr(model, "n_features_in_")


def test_blobs_in_many_features_are_scored_on_their_map():
    features = make_blobs(300, n_features=8, centers=4, random_state=0)[0]
    assert efdse(KMeans(4, n_init=3), features, n_repeats=5).worst >= 0.85


@pytest.mark.parametrize("n", [200, 5000])
def test_random_labels_dissolve_though_the_shape_score_stays_high(n):
    def at_random(rows, seed):
        return np.random.default_rng(seed).integers(3, size=len(rows))

    result = efdse(None, np.random.default_rng(0).random((n, 2)), refit=at_random, n_repeats=8)
    assert result.mean <= 0.3
    assert result.shape.mean() > 0.7
    assert set(result.verdicts) == {"dissolved"}


def test_too_many_clusters_score_lower_and_the_same_each_time():
    first, second = (efdse(KMeans(7), X, n_repeats=5) for _ in range(2))
    np.testing.assert_array_equal(first.anchored_repeats, second.anchored_repeats)
    assert first.mean < 0.75


@pytest.mark.parametrize("settings", [{"image_size": 96}, {"image_size": 384}, {"clip": 0.14}])
def test_the_image_barely_matters(settings):
    expected = scored_as(TRUTH, X).mean
    assert scored_as(TRUTH, X, **settings).mean == pytest.approx(expected, abs=0.04)


def test_a_fitted_models_labels_are_scored_unless_they_are_of_other_data():
    model = KMeans(7, random_state=0).fit(X).set_params(random_state=1)
    np.testing.assert_array_equal(efdse(model, X, n_repeats=1).labels, model.labels_)
    refitted = KMeans(7, random_state=1).fit_predict(X[::-1])
    np.testing.assert_array_equal(efdse(model, X[::-1], n_repeats=1).labels, refitted)


def test_weights_reach_the_model():
    weights = np.where(TRUTH == 0, 1.0, 1e-3)
    assert len(efdse(DBSCAN(0.08), X, weights, n_repeats=1).clusters) == 1


def test_matching_is_one_to_one_and_counts_noise_against_a_cluster():
    labels, jaccard = match(np.array([0, 0, 0, 1, 1, 2, -1]), np.array([1, 1, -1, 0, 0, 0, 2]), 3)
    np.testing.assert_allclose(jaccard, [2 / 3, 2 / 3, 0])
    assert labels.tolist() == [0, 0, -1, 1, 1, 1, 5]


def test_whole_recordings_are_drawn_and_a_cluster_left_out_is_not_scored_there():
    groups = np.where(TRUTH == 0, 0, 1 + np.arange(len(X)) % 3)
    result = scored_as(TRUTH * 5, X, groups=groups, n_repeats=12)
    assert result.clusters.tolist() == [0, 5, 10]
    for repeat, anchored in zip(result.repeats, result.anchored_repeats, strict=True):
        drawn = np.unique(groups[repeat.rows])
        assert len(drawn) == 3
        assert np.isin(groups, drawn).sum() == len(repeat.rows)
        assert np.isnan(anchored[0]) == (0 not in drawn)
    assert result.verdicts == ("unconfirmed", "stable", "stable")
    assert result.anchored[0] > 0.95 and "one recording, which is too few" in result.readings[0]


def test_a_cluster_that_is_left_out_costs_the_others_nothing():
    groups = np.where(TRUTH == 0, 0, 1 + np.arange(len(X)) % 3)
    result = efdse(KMeans(3, n_init=3), X, groups=groups, n_repeats=12)
    assert np.isnan(result.jaccard_repeats).any() and result.jaccard.min() == 1


def test_copies_and_the_order_of_rows_change_no_score():
    def split(points):
        return lambda rows, seed: (points[rows, 0] > np.median(points[rows, 0])).astype(int)

    shuffled = np.random.default_rng(0).permutation(np.tile(X, (8, 1)))
    once, copied = (efdse(None, each, refit=split(each), n_repeats=4) for each in (X, shuffled))
    assert once.jaccard.max() < 1
    np.testing.assert_allclose(copied.jaccard_repeats, once.jaccard_repeats)
    np.testing.assert_allclose(copied.anchored_repeats, once.anchored_repeats)


def test_a_cluster_in_three_equidistant_pieces_is_outlined_whole_and_stable():
    centres = [[0, 0], [1, 0], [0.5, 0.866], [2, 0.4]]
    points, blob = make_blobs(400, centers=centres, cluster_std=0.04, random_state=0)
    result = scored_as(blob // 3, points)
    assert result.anchored_repeats.min() >= 0.85
    assert (np.ptp(repeat_outlines(result, 0)[0], axis=0) > 1).all()


def test_a_ring_around_another_cluster_is_stable():
    points = make_circles(600, noise=0.03, factor=0.3, random_state=0)[0]
    result = efdse(DBSCAN(0.2), points, n_repeats=5)
    assert result.verdicts == ("stable", "stable")
    assert result.worst >= 0.85


def test_a_far_outlier_does_not_squeeze_the_rest():
    result = scored_as(np.append(TRUTH, 3), np.vstack([X, [1e9, -1e9]]))
    assert result.anchored[:3].min() >= 0.85
    assert np.ptp(repeat_outlines(result, 0)[0], axis=0).max() < 0.6


@pytest.mark.parametrize(
    ("points", "labels"),
    [
        (X[:2], np.arange(2)),
        (np.ones((12, 3)), np.arange(12) % 2),
        (np.arange(30.0)[:, None], np.arange(30) // 10),
        (np.vstack([X, X[:3]]), np.append(TRUTH, [3, 4, 4])),
        (np.vstack([X[:3], X]), np.append([3, 4, 4], TRUTH)),
    ],
    ids=["two windows", "equal rows", "one feature", "tiny clusters", "hidden clusters"],
)
def test_awkward_clusters_have_scores_and_pictures(points, labels):
    result = scored_as(labels, points)
    assert np.isfinite([result.shape, result.anchored, result.jaccard]).all()
    pictures = pictures_of(result, 0, labels.max())
    assert pictures.full.edges.any()
    assert np.isfinite(pictures.subset.voronoi).all()


def test_all_noise_is_a_plain_result():
    result = efdse(DBSCAN(1e-9), X)
    assert (result.mean, result.worst, result.readings, len(result.anchored)) == (0, 0, (), 0)
    assert "noise" in result.summary


def test_the_pictures_are_those_that_were_scored():
    result = efdse(KMeans(5), X, n_repeats=3)
    pictures = pictures_of(result, 2, 1)
    full, subset = (series_of(drawn.outline, 15) for drawn in (pictures.full, pictures.subset))
    assert anchored_score(full, subset) == result.anchored_repeats[2, 1]
    y, x = np.nonzero(pictures.subset.edges)
    edge = np.column_stack([pictures.image_x[x], pictures.image_y[y]])
    gaps = np.linalg.norm(pictures.subset.outline[:, None] - edge, axis=2).min(axis=1)
    assert gaps.max() < 2 * result.canvas.pixel_size
    assert 2.9 * len(X) < len(pictures.full.delaunay) < 3 * len(X)  # Euler: 3n − 3 − hull.


def test_progress_is_reported_and_can_cancel():
    calls = []

    def progress(done, total):
        calls.append((done, total))
        if done == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        efdse(KMeans(3), X, progress=progress)
    assert calls == [(0, 20), (1, 20), (2, 20)]


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"model": KMeans(290, init=X[:290])}, DataError, "fitted to 225 of the windows"),
        ({"groups": ["a"] * 300}, DataError, "at least two"),
        ({"embedding": X[:5]}, DataError, "embedding"),
        ({"sample_weight": [1]}, DataError, "sample_weight"),
        ({"n_repeats": 0}, SettingError, "n_repeats"),
        ({"clip": np.nan}, SettingError, "clip"),
    ],
)
def test_what_cannot_be_scored_gets_a_plain_error(settings, error, words):
    with pytest.raises(error, match=words):
        efdse(X=X, **{"model": KMeans(3)} | settings)
