import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from bearing_core.clustering import ALGORITHMS, Problem
from bearing_core.clustering.suggest.partition_choice import comparison_score
from bearing_core.clustering.suggest.ward_tree import ward_tree
from bearing_core.progress import silent


def states(centres, n_recordings=4, n_windows=6, scatter=0.25):
    """Recordings about each centre, and windows much closer about each recording."""
    rng = np.random.default_rng(0)
    places = np.repeat(centres, n_recordings, axis=0)
    X = np.repeat(places + rng.normal(0, scatter, places.shape), n_windows, axis=0)
    recordings = np.repeat(range(len(places)), n_windows)
    problem = Problem(X + rng.normal(0, 0.05, X.shape), np.ones(len(X)), recordings=recordings)
    return problem, recordings // n_recordings


def suggestion(key, problem, **given):
    return ALGORITHMS[key].suggest(ALGORITHMS[key], problem, given, silent)


def test_heights_are_what_each_split_takes_off_the_sum_of_squares():
    problem, _ = states(3 * np.eye(3))
    tree = ward_tree(problem)
    means = problem.X.reshape(12, 6, 3).mean(axis=1)
    assert np.sum(tree.heights**2) / 2 == pytest.approx(12 * means.var(axis=0).sum())
    assert tree.scatter == pytest.approx(0.05 * np.sqrt(3), rel=0.1)


def test_recordings_do_not_become_clusters_for_their_tight_windows():
    problem, _ = states(3 * np.eye(3))
    assert suggestion("fcm", problem).values["n_clusters"] == 3


def test_where_both_are_real_the_finer_split_is_chosen_and_the_coarser_offered():
    problem, _ = states(np.vstack([3 * np.eye(3), 3 * np.eye(3) + 5]))
    found = suggestion("fcm", problem)
    assert found.values["n_clusters"] == 6
    assert ("2 clusters", {"n_clusters": 2}) in found.runners_up


@pytest.mark.parametrize("count", [4, 9, 10, 11, 16])
def test_states_recorded_once_stay_apart_however_many_they_are(count):
    centres = np.random.default_rng(count).normal(size=(count, 10))
    assert ward_tree(states(centres, n_recordings=1)[0]).default == count
    again = np.vstack([centres, centres[0]])
    assert ward_tree(states(again, n_recordings=1, scatter=0.05)[0]).default == count


def test_states_within_recordings_are_found_among_the_windows():
    X = states(3 * np.eye(3), n_recordings=1, n_windows=40)[0].X
    for recordings in (None, np.zeros(len(X), int), np.arange(len(X)) % 2):
        assert ward_tree(Problem(X, np.ones(len(X)), recordings=recordings)).default == 3


@pytest.mark.parametrize("X", [np.random.default_rng(0).normal(size=(200, 10)), np.ones((9, 2))])
def test_what_has_no_structure_is_one_cluster(X):
    assert ward_tree(Problem(X, np.ones(len(X)))).levels()[0] == 1


@pytest.mark.parametrize("key", ["fcmfp", "gkfp"])
@pytest.mark.parametrize(("count", "m"), [(2, 2.0), (2, 4.0), (4, 4.0)])
def test_the_focal_point_finds_what_fcm_finds(key, count, m):
    problem, truth = states(3 * np.eye(10)[:count], n_recordings=12, n_windows=2, scatter=0.15)
    values = suggestion(key, problem, m=m).values
    assert values["zeta"] > 0
    assert adjusted_rand_score(truth, ALGORITHMS[key].fit(problem, values).labels_) >= 0.9


def test_cutting_off_a_few_outliers_does_not_win_a_comparison():
    sizes = [900, 564, 6]
    X = np.repeat([0, 3, 60], sizes)[:, None] + np.random.default_rng(0).normal(size=(1470, 2))
    problem, lopsided = Problem(X, np.ones(len(X))), np.repeat([0, 0, 1], sizes)
    assert silhouette_score(X, lopsided) > 0.9
    assert comparison_score(problem, lopsided) == 0
    assert comparison_score(problem, np.repeat([0, 1, 2], sizes)) > 0.5
