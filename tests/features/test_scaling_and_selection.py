import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale, scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from bearing_core.errors import DataError, SettingError
from bearing_core.features import InformationGainSelector, LogScaler, PCAReducer, SeparationSelector

CLASSES = np.repeat([0, 1, 2], 40)
NOISE = np.random.default_rng(0).standard_normal((len(CLASSES), 20))


@parametrize_with_checks(
    [LogScaler(), SeparationSelector(2), InformationGainSelector(2), PCAReducer(2)]
)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_positive_features_are_logged_and_constant_ones_dropped():
    X = np.column_stack([np.exp(NOISE[:, 0]), np.full(len(NOISE), 0.1), NOISE[:, 1]])
    scaler = LogScaler().fit(X)
    np.testing.assert_allclose(scaler.transform(X), minmax_scale(NOISE[:, :2]), atol=1e-12)
    assert scaler.get_feature_names_out(["a", "b", "c"]).tolist() == ["a", "c"]


def test_new_rows_keep_the_training_scale_and_zero_stays_finite():
    scaler = LogScaler([True]).fit([[1.0], [100.0]])
    np.testing.assert_allclose(scaler.transform([[10.0], [1e4], [0.0]]).ravel(), [0.5, 2, 0])


def test_nothing_varying_is_an_error():
    with pytest.raises(DataError, match="No feature varies"):
        LogScaler().fit(np.ones((5, 3)))


@pytest.mark.parametrize("selector", [SeparationSelector, InformationGainSelector])
def test_a_second_feature_adds_what_the_first_lacks(selector):
    X = NOISE.copy()
    X[:, [3, 4]] += 30 * (CLASSES == 0)[:, None]
    X[:, 11] += 12 * (CLASSES == 1)
    chosen = set(selector(2).fit(X, CLASSES).chosen_)
    assert chosen in ({3, 11}, {4, 11})


def test_separation_follows_its_formula():
    X = NOISE + np.random.default_rng(1).standard_normal((3, 20))[CLASSES]

    def overlap(columns):
        groups = [X[code == CLASSES][:, columns] for code in range(3)]
        pairs = [(groups[a], groups[b]) for a, b in ((0, 1), (0, 2), (1, 2))]
        squares = [
            np.sum((a.mean(0) - b.mean(0)) ** 2) / np.sum(a.var(0) + b.var(0)) for a, b in pairs
        ]
        return np.exp(-np.sqrt(squares)).sum()

    expected = []
    for _ in range(5):
        expected.append(min(set(range(20)) - set(expected), key=lambda c: overlap([*expected, c])))
    assert SeparationSelector(5).fit(X, CLASSES).chosen_.tolist() == expected


@pytest.mark.parametrize("selector", [SeparationSelector, InformationGainSelector])
def test_selectors_refuse_one_class_and_no_features(selector):
    with pytest.raises(DataError, match="two classes"):
        selector().fit(NOISE, np.zeros(len(NOISE)))
    with pytest.raises(SettingError, match="1 or more"):
        selector(0).fit(NOISE, CLASSES)


def test_components_are_scikit_learn_s_times_one_factor():
    X = NOISE[:, :6] @ NOISE[:6, :6] * np.arange(1, 7)
    ours, theirs = PCAReducer(3).fit_transform(X), PCA(3).fit_transform(scale(X))
    np.testing.assert_allclose(ours, theirs / np.ptp(theirs, axis=0).max(), atol=1e-8)


def test_steady_features_are_not_drowned_by_many_noisy_ones():
    X = np.random.default_rng(2).standard_normal((len(CLASSES), 800))
    X[:, :3] += 8 * np.eye(3)[CLASSES]

    def explained(scores):
        means = np.array([scores[code == CLASSES].mean(axis=0) for code in range(3)])
        return means.var(axis=0).sum() / scores.var(axis=0).sum()

    assert explained(PCAReducer().fit_transform(X)) < 0.3
    assert explained(PCAReducer().fit_transform(X, groups=np.arange(len(X)) // 20)) > 0.75


def test_recordings_of_one_window_leave_the_features_unweighted():
    weighted = PCAReducer().fit_transform(NOISE, groups=np.arange(len(NOISE)))
    np.testing.assert_array_equal(weighted, PCAReducer().fit_transform(NOISE))


def test_mostly_steady_features_are_left_unweighted():
    X = NOISE + 3 * np.random.default_rng(3).standard_normal((3, 20))[CLASSES]
    weighted = PCAReducer().fit_transform(X, groups=CLASSES)
    np.testing.assert_array_equal(weighted, PCAReducer().fit_transform(X))
