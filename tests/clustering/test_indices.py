"""Validity indices against scikit-learn and hand-worked cases, and PAM against brute force."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics

from bearing_core.clustering import indices
from bearing_core.clustering.estimators.clara import pam
from tests.clustering.shapes import three_blobs

LINE = np.array([[0.0], [2.0], [10.0], [12.0]])
HALVES = np.array([0, 0, 1, 1])


def test_silhouette_is_scikit_learns_on_the_windows_that_are_not_noise():
    X, labels = three_blobs(spread=0.2)
    labels[::7] = -1
    expected = metrics.silhouette_score(X[labels >= 0], labels[labels >= 0])
    assert indices.Separation(X).silhouette(labels) == pytest.approx(expected, abs=1e-6)


def test_one_cluster_has_no_silhouette_or_dunn_index():
    separation, one = indices.Separation(LINE), np.zeros(4, int)
    assert separation.silhouette(one) is None
    assert separation.dunn(one) is None


def test_dunn_and_xie_beni_on_four_points():
    assert indices.Separation(LINE).dunn(HALVES) == 8 / 2
    centres, crisp = np.array([[1.0], [11.0]]), np.eye(2)[HALVES]
    assert indices.xie_beni(LINE, centres, crisp, 2, np.ones(4)) == pytest.approx(4 / (4 * 100))


def test_partition_indices_at_their_extremes():
    crisp, even = np.eye(4), np.full((6, 4), 0.25)
    assert [indices.partition_coefficient(each) for each in (crisp, even)] == [1, 0.25]
    assert [indices.partition_entropy(each) for each in (crisp, even)] == pytest.approx(
        [0, np.log(4)]
    )


def test_within_sum_of_squares_is_k_means_inertia():
    X = three_blobs()[0]
    model = cluster.KMeans(3, random_state=0).fit(X)
    assert indices.within_sum_of_squares(X, model.labels_) == pytest.approx(model.inertia_)


def test_calling_a_class_noise_earns_nothing():
    truth = np.repeat([0, 1], 50)
    assert metrics.adjusted_rand_score(truth, indices.noise_apart(truth - 1)) < 0.6


def test_a_swallowed_class_has_no_cluster_of_its_own():
    counts = np.array([[100, 0, 0], [8, 2, 0], [0, 50, 50]])
    own, recall = indices.own_clusters(counts, counts.sum(axis=1))
    assert own.tolist() == [0, -1, 2]
    assert recall.tolist() == [1, 0, 0.5]


def test_pam_finds_the_best_medoids():
    X = three_blobs(size=6, spread=0.1)[0]
    distances = cdist(X, X)

    def cost(medoids):
        return distances[list(medoids)].min(axis=0).sum()

    assert cost(pam(distances, 3)) == pytest.approx(min(map(cost, combinations(range(18), 3))))
