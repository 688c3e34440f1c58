"""Labels that steer a fuzzy fit, and the classifier that is built on them."""

import numpy as np
import pandas as pd
import pytest
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.utils.estimator_checks import parametrize_with_checks

import bearing_core as bc
from bearing_core.clustering.estimators.supervision import count_without_cluster, steered
from bearing_core.errors import DataError
from tests.clustering.shapes import blobs, three_blobs

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")


def few(truth, each=3, only=None):
    codes = np.full(len(truth), -1)
    for code in np.unique(truth) if only is None else only:
        codes[np.flatnonzero(truth == code)[:each]] = code
    return codes


def steer(model, X, codes, weight=1.0):
    return steered(model.fit(X), X, np.ones(len(X)), codes, weight)


@pytest.mark.parametrize("m", [1.5, 2.0])
def test_a_steered_fit_is_a_fixed_point_of_its_objective(m):
    X, truth = three_blobs()
    codes = few(truth, only=[0, 2])
    model = steer(bc.FCM(3, m, tol=1e-11), X, codes, 0.7)
    pulls = model.membership_**m
    for code in (0, 2):
        rows = codes == code
        pulls[rows, model.labels_[rows][0]] += 0.7 * len(X) / 3 / rows.sum()
    assert model.cluster_centers_ == pytest.approx(pulls.T @ X / pulls.sum(axis=0)[:, None])


def test_weight_moves_the_centres_from_the_plain_ones_to_the_labels_means():
    X, truth = three_blobs()
    codes, plain = few(truth), bc.FCM(3).fit(X)
    means = np.array([X[codes == code].mean(axis=0) for code in range(3)])
    own = plain.predict(means)
    gaps = [
        np.abs(steer(bc.FCM(3), X, codes, weight).cluster_centers_[own] - means).sum()
        for weight in (0, 0.3, 1, 1e6)
    ]
    assert gaps[0] == np.abs(plain.cluster_centers_[own] - means).sum()
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[-1] < 1e-5


def a_wide_state_and_two_near_ones():
    X, part = blobs(np.array([[0, 0], [0, 1], [3, 0], [3, 0.4]]), spread=0.04)
    return X, np.array([0, 0, 1, 2])[part]


@pytest.mark.parametrize("kind", [bc.FCM, bc.GustafsonKessel])
def test_two_labels_in_one_cluster_part_it(kind):
    X, truth = a_wide_state_and_two_near_ones()
    codes, plain = few(truth, only=[1, 2]), kind(3).fit(X)
    assert count_without_cluster(plain.labels_, 3, np.ones(len(X)), codes) == 1
    assert adjusted_rand_score(truth, steer(kind(3), X, codes).labels_) == 1


@pytest.mark.parametrize("kind", [bc.FCMFP, bc.GKFP])
def test_under_a_focal_point_a_label_gets_a_new_cluster(kind):
    X, truth = a_wide_state_and_two_near_ones()
    model = steer(kind(2, zeta=0.01), X, few(truth))
    assert adjusted_rand_score(truth, model.labels_) == 1


def test_one_label_may_keep_two_clusters():
    X, truth = three_blobs()
    codes = np.where(few(truth) < 0, -1, truth // 2)
    assert adjusted_rand_score(truth, steer(bc.FCM(3), X, codes).labels_) == 1


def test_more_labels_than_clusters_still_give_that_many_clusters():
    X, truth = three_blobs()
    assert len(set(steer(bc.FCM(2), X, few(truth)).labels_)) == 2


@parametrize_with_checks([bc.ClusterClassifier(), bc.ClusterClassifier(bc.FCM(4, n_init=2))])
def test_the_classifier_passes_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("blank", [None, np.nan, "", -1, pd.NA])
def test_a_few_labels_name_all_rows(blank):
    X, truth = three_blobs()
    names = np.array(["ball", "inner", "outer"])[truth]
    y = [name if code >= 0 else blank for name, code in zip(names, few(truth, 1), strict=True)]
    model = bc.ClusterClassifier(bc.FCM(3)).fit(X, y)
    assert model.predict(X).tolist() == names.tolist()
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    "clusterer",
    [
        bc.GKFP(3, zeta=0.001),
        bc.CLARA(3),
        bc.FNDBSCAN(0.98),
        cluster.KMeans(3, random_state=0),
        GaussianMixture(3, random_state=0),
    ],
)
def test_any_clusterer_serves(clusterer):
    X, truth = three_blobs()
    model = bc.ClusterClassifier(clusterer).fit(X, few(truth))
    assert model.score(X, truth) == 1
    assert model.predict_proba(np.vstack([X, [9, 9]])).sum(axis=1) == pytest.approx(1)


def test_a_cluster_with_no_label_stays_unnamed_and_favours_no_class():
    X, truth = three_blobs()
    model = bc.ClusterClassifier(bc.FCM(3)).fit(X, few(truth, only=[0, 2]))
    assert sorted(model.cluster_names_, key=str) == [0, 2, None]
    assert model.predict_proba(X[truth == 1]) == pytest.approx(0.5, abs=0.05)


def test_no_label_at_all_is_refused():
    with pytest.raises(DataError, match="No row has a label"):
        bc.ClusterClassifier().fit(np.eye(3), [None, -1, ""])


def test_a_fitted_clusterer_is_given_names():
    X, _ = three_blobs()
    fitted = bc.FCM(3).fit(X)
    model = bc.ClusterClassifier.from_fitted(fitted, ["worn", "sound", "worn"])
    assert model.predict_proba(X)[:, 0] == pytest.approx(fitted.membership_[:, 1])
