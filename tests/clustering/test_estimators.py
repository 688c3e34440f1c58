"""What every estimator promises, whatever it is fed."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import bearing_core as bc
from bearing_core.clustering import ALGORITHMS, Problem
from bearing_core.errors import DataError, SettingError
from bearing_core.progress import silent
from tests.clustering.shapes import blobs, three_blobs

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")

FUZZY = [bc.FCM, bc.GustafsonKessel, bc.FCMFP, bc.GKFP]
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=list(ALGORITHMS))


def _random_starts(estimator):
    if isinstance(estimator, bc.FNDBSCAN | bc.DBSCAN):
        return {}
    return {"check_sample_weight_equivalence_on_dense_data": "starts are random, as in KMeans"}


@parametrize_with_checks(
    [
        bc.FCM(2, n_init=2),
        bc.GustafsonKessel(2, n_init=2),
        bc.FCMFP(3, zeta=0.001, n_init=2),
        bc.GKFP(3, zeta=0.001, n_init=2),
        bc.FNDBSCAN(epsilon=0.8, nu=4),
        bc.KMeans(2, n_init=2),
        bc.CLARA(2),
        bc.DBSCAN(0.5),
    ],
    expected_failed_checks=_random_starts,
    xfail_strict=False,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_scaler_selector_and_estimator_sit_in_a_pipeline():
    X, truth = three_blobs()
    wide = np.exp(5 * np.column_stack([X, np.random.default_rng(0).random((len(X), 20))]))
    steps = make_pipeline(bc.LogScaler(), bc.SeparationSelector(2), bc.FCM(3))
    assert adjusted_rand_score(truth, steps.fit(wide, truth).predict(wide)) == 1


def suggested_fit(algorithm, X, **given):
    problem = Problem(X, np.ones(len(X)))
    suggestion = algorithm.suggest(algorithm, problem, given, silent)
    return algorithm.fit(problem, suggestion.values), suggestion


@every_algorithm
def test_the_suggestion_finds_clear_blobs_and_says_why(algorithm):
    X, truth = three_blobs()
    model, suggestion = suggested_fit(algorithm, X)
    assert adjusted_rand_score(truth, model.labels_) > 0.95
    assert suggestion.reason.endswith(".")


@every_algorithm
def test_cluster_numbers_do_not_depend_on_row_order(algorithm):
    X, _ = three_blobs()
    model, suggestion = suggested_fit(algorithm, X)
    backwards = algorithm.fit(Problem(X[::-1].copy(), np.ones(len(X))), suggestion.values)
    assert np.array_equal(backwards.labels_[::-1], model.labels_)


def _awkward():
    X, truth = three_blobs()
    line = X[:, :1]
    return {
        "duplicate rows": (np.repeat(three_blobs(size=1)[0], 40, axis=0), truth),
        "collinear features": (np.hstack([line, 2 * line, 1 - line]), truth),
        "a constant feature": (np.column_stack([X, np.ones(len(X))]), truth),
        "far from the origin": (X + 1e6, truth),
    }


@every_algorithm
@pytest.mark.parametrize("case", _awkward())
def test_awkward_data_gives_the_right_clusters(algorithm, case):
    X, truth = _awkward()[case]
    model, _ = suggested_fit(algorithm, X, n_clusters=3)
    assert np.isfinite(model.membership_).all()
    assert adjusted_rand_score(truth, model.labels_) > 0.9


@every_algorithm
def test_identical_rows_give_one_cluster(algorithm):
    model, _ = suggested_fit(algorithm, np.ones((30, 3)))
    assert np.isfinite(model.membership_).all()
    assert len(set(model.labels_)) == 1


@pytest.mark.parametrize("estimator", [bc.FCM(4), bc.GustafsonKessel(4), bc.FNDBSCAN(0.99)])
def test_one_far_outlier_leaves_the_blobs_whole(estimator):
    X, truth = three_blobs()
    model = estimator.fit(np.vstack([X, [1e6, -1e6]]))
    assert np.isfinite(model.membership_).all()
    assert adjusted_rand_score(truth, model.labels_[:-1]) == 1


@pytest.mark.parametrize("key", ["fcm", "gk", "fcmfp", "fn-dbscan", "kmeans"])
def test_25_blobs_in_8_dimensions(key):
    X, truth = blobs(np.random.default_rng(1).random((25, 8)), size=20, spread=0.01)
    model, _ = suggested_fit(ALGORITHMS[key], X, n_clusters=25)
    assert adjusted_rand_score(truth, model.labels_) == 1


@pytest.mark.parametrize("kind", FUZZY)
def test_a_fuzzifier_near_1_is_crisp_and_finite(kind):
    X, truth = three_blobs()
    model = kind(3, m=1.001).fit(X)
    assert model.membership_.max(axis=1) == pytest.approx(1)
    assert adjusted_rand_score(truth, model.labels_) == 1


@pytest.mark.parametrize("kind", FUZZY)
@pytest.mark.parametrize("m", [1, 0.5, np.nan])
def test_a_fuzzifier_of_1_or_less_is_refused(kind, m):
    with pytest.raises(SettingError, match="above 1"):
        kind(3, m=m).fit(three_blobs()[0])


@pytest.mark.parametrize("kind", [*FUZZY, bc.KMeans, bc.CLARA])
def test_more_clusters_than_windows_is_refused(kind):
    with pytest.raises(DataError, match=r"more clusters \(5\) than windows"):
        kind(5).fit(np.eye(4))
