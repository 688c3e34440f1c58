"""FCM, GK and their focal-point forms, against peers, formulas and invariants."""

from itertools import islice, pairwise

import numpy as np
import pytest
import skfuzzy
from scipy.spatial.distance import cdist
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.arrays import content_order
from bearing_core.clustering.optimiser.alternation import Points, Prototypes, Rule, alternate, steps
from bearing_core.clustering.optimiser.starts import starting_centres
from tests.clustering.shapes import blobs, nested, three_blobs, two_bars


def overlapping(seed=0):
    return blobs(np.random.default_rng(seed).random((4, 5)), spread=0.15, seed=seed)[0]


def textbook_memberships(squared, m):
    return 1 / np.sum((squared[:, :, None] / squared[:, None, :]) ** (1 / (m - 1)), axis=2)


def weighted_means(model, X):
    pulls = model.membership_**model.m
    return pulls.T @ X / pulls.sum(axis=0)[:, None]


@pytest.mark.parametrize("m", [1.2, 2.0, 3.0])
def test_fcm_agrees_with_scikit_fuzzy_from_the_same_start(m):
    X = overlapping()
    start = X[::40] + 0.01
    first = textbook_memberships(cdist(X, start, "sqeuclidean"), m)
    centres, shares, *_ = skfuzzy.cmeans(X.T, 4, m, 1e-12, 5000, init=first.T)
    ours = bc.FCM(4, m, init=start, tol=1e-11, max_iter=5000).fit(X)
    order = cdist(ours.cluster_centers_, centres).argmin(axis=1)
    assert ours.cluster_centers_ == pytest.approx(centres[order], abs=1e-7)
    assert ours.membership_ == pytest.approx(shares[order].T, abs=1e-7)


def test_a_point_on_a_prototype_belongs_to_it_alone():
    model = bc.FCM(3).fit(three_blobs()[0])
    assert model.membership(model.cluster_centers_) == pytest.approx(np.eye(3))


@pytest.mark.parametrize("kind", [bc.FCM, bc.GustafsonKessel])
def test_a_weight_counts_as_repeated_rows(kind):
    X = overlapping()
    counts = np.random.default_rng(0).integers(1, 4, len(X))
    model = kind(4, init=X[::40], tol=1e-10, max_iter=3000)
    repeated = model.fit(np.repeat(X, counts, axis=0)).cluster_centers_
    assert model.fit(X, sample_weight=counts).cluster_centers_ == pytest.approx(repeated, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "rule",
    [Rule(2.0), Rule(1.4), Rule(2.0, max_ratio=1e15), Rule(2.0, 0.5, np.zeros(5), 0.3)],
    ids=["fcm", "crisper", "gk", "fcmfp"],
)
def test_the_objective_never_rises(rule, seed):
    X = overlapping(seed)
    run = steps(Points(X, np.ones(len(X))), Prototypes.at(X[:4] + 0.01), rule)
    objectives = [objective for _, objective in islice(run, 40)]
    assert all(after <= before * (1 + 1e-9) for before, after in pairwise(objectives))
    assert objectives[-1] < objectives[0]


def test_gk_is_a_fixed_point_of_the_textbook_formulas():
    X, volumes = overlapping()[:, :2], [1.0, 2.0, 0.5]
    model = bc.GustafsonKessel(3, volumes=volumes, max_ratio=1e15, tol=1e-11, max_iter=5000).fit(X)
    columns = []
    for pull, centre, volume in zip(
        model.membership_.T**2, model.cluster_centers_, volumes, strict=True
    ):
        covariance = np.cov(X.T, aweights=pull, bias=True)
        metric = np.sqrt(volume * np.linalg.det(covariance)) * np.linalg.inv(covariance)
        columns.append(cdist(X, [centre], "mahalanobis", VI=metric) ** 2)
    assert model.membership_ == pytest.approx(textbook_memberships(np.hstack(columns), 2), abs=1e-6)
    assert model.cluster_centers_ == pytest.approx(weighted_means(model, X), abs=1e-6)


def test_gk_follows_long_thin_clusters_that_fcm_cuts_across():
    X, truth = two_bars()
    assert adjusted_rand_score(truth, bc.FCM(2).fit_predict(X)) < 0.1
    assert adjusted_rand_score(truth, bc.GustafsonKessel(2).fit_predict(X)) == 1


def test_gk_keeps_its_stretch_limit():
    spreads = np.linalg.eigvalsh(bc.GustafsonKessel(2, max_ratio=5).fit(two_bars()[0]).covariances_)
    assert np.all(spreads[:, -1] / spreads[:, 0] <= 5 + 1e-9)


def test_no_pull_gives_fcm():
    X = overlapping()
    plain = bc.FCM(4).fit(X).membership_
    assert bc.FCMFP(4, zeta=0).fit(X).membership_ == pytest.approx(plain, abs=1e-4)


def test_a_centre_is_where_the_observer_sees_its_prototype():
    X, focus, height = three_blobs()[0], np.array([0.2, 0.7]), 2.0
    model = bc.FCMFP(3, zeta=0.5, focal_point=focus, height=height, tol=1e-11).fit(X)
    along = height / (height - model.heights_)
    seen = focus + along[:, None] * (model.prototypes_.positions - focus)
    assert model.cluster_centers_ == pytest.approx(seen)
    assert model.cluster_centers_ == pytest.approx(weighted_means(model, X), abs=1e-7)


def test_gkfp_prototypes_solve_their_linear_system():
    X, focus, zeta = overlapping()[:, :2], np.array([1.0, 0.0]), 0.5
    model = bc.GKFP(3, zeta=zeta, focal_point=focus, height=0.5, tol=1e-11, max_iter=5000).fit(X)
    prototypes = model.prototypes_
    for pull, whitening, position in zip(
        model.membership_.T**2, prototypes.whitening, prototypes.positions, strict=True
    ):
        metric = whitening @ whitening.T
        system = pull.sum() * metric + zeta * np.eye(2)
        expected = np.linalg.solve(system, metric @ (pull @ X) + zeta * focus)
        assert position == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("kind", [bc.FCMFP, bc.GKFP])
def test_more_pull_never_leaves_more_clusters(kind):
    X = nested()[0]
    counts = [kind(12, zeta=zeta).fit(X).n_clusters_ for zeta in (0.001, 0.03, 0.3, 3, 30)]
    assert counts == sorted(counts, reverse=True)
    assert (counts[0], counts[-1]) == (12, 1)


@pytest.mark.parametrize(("near", "far"), [(0, 3), (2, 1)])
def test_a_low_observer_sees_detail_nearby_and_none_far_away(near, far):
    X, truth = nested()
    group = truth // 3
    focus = X[group == near].mean(axis=0)
    labels = bc.FCMFP(12, zeta=1.5, focal_point=focus, height=0.2).fit_predict(X)
    assert adjusted_rand_score(truth[group == near], labels[group == near]) == 1
    assert len(set(labels[group == far])) == 1


def test_collapse_in_many_dimensions_is_reported():
    with pytest.warns(bc.CollapseWarning, match="fewer features"):
        bc.FCM(4).fit(np.random.default_rng(0).random((200, 817)))


def test_the_starts_are_scikit_learns():
    X = overlapping()
    points = Points(X, np.random.default_rng(0).random(len(X)))
    random = np.random.RandomState(3)
    for start in starting_centres(points, 6, 4, 3):
        drawn, _ = kmeans_plusplus(points.X, 6, sample_weight=points.weights, random_state=random)
        assert np.array_equal(start, drawn)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rule", [Rule(1.7), Rule(1.7, max_ratio=10)], ids=["fcm", "gk"])
def test_the_quick_way_ends_where_plain_iteration_does(rule, seed):
    X = overlapping(seed)
    points, start = Points(X, np.ones(len(X))), Prototypes.at(X[::27] + 0.01)
    plain, _ = next(islice(steps(points, start, rule), 600, None))
    quick = alternate(points, start, rule, 300, 1e-8)
    assert quick.prototypes.centres == pytest.approx(plain.centres, abs=1e-4)
    assert quick.n_iter < 200


def test_single_precision_does_not_blur_small_clusters_that_lie_far_apart():
    X, truth = three_blobs()
    model = bc.FCM(6).fit(np.vstack([X, X + 1e4]))
    assert adjusted_rand_score([*truth, *(truth + 3)], model.labels_) == 1


@pytest.mark.parametrize("unit", [1e-25, 1e25])
def test_the_unit_of_the_features_and_of_the_weights_does_not_matter(unit):
    X = overlapping()
    scaled = bc.FCM(4).fit(X * unit, sample_weight=np.full(len(X), unit**2))
    assert scaled.membership_ == pytest.approx(bc.FCM(4).fit(X).membership_, abs=1e-4)


@pytest.mark.parametrize("kind", [bc.FCM, bc.GustafsonKessel, bc.FCMFP])
def test_a_large_set_is_started_on_a_sample_that_keeps_a_few_far_points(kind):
    X, truth = three_blobs(size=3000)
    model = kind(4).fit(np.vstack([X, np.full((3, 2), 30.0)]))
    assert adjusted_rand_score([*truth, 3, 3, 3], model.labels_) == 1


@pytest.mark.parametrize("kind", [bc.FCM, bc.GustafsonKessel, bc.FCMFP, bc.KMeans, bc.CLARA])
def test_even_one_start_on_shapeless_data_ignores_the_order_of_the_rows(kind):
    X = np.random.default_rng(0).random((200, 2)).round(2)
    forwards, backwards = (kind(7, n_init=1).fit(rows).labels_ for rows in (X, X[::-1]))
    assert np.array_equal(forwards, backwards[::-1])


def test_transform_gives_distances_and_predict_proba_memberships():
    X = overlapping()
    model = bc.FCM(4).fit(X)
    assert model.transform(X) == pytest.approx(cdist(X, model.cluster_centers_))
    assert model.predict_proba(X) == pytest.approx(textbook_memberships(model.transform(X) ** 2, 2))
    assert model.get_feature_names_out().tolist() == ["fcm0", "fcm1", "fcm2", "fcm3"]


@pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
def test_centres_that_meet_still_part_the_points_along_their_widest_axis():
    X = np.random.default_rng(0).normal(size=(300, 20))
    X[:, 0] += np.repeat([-1.5, 1.5], 150)
    first, second = (bc.FCM(2, 3.0, random_state=seed).fit(X) for seed in (0, 1))
    assert first.membership_ == pytest.approx(0.5, abs=1e-4)
    assert np.array_equal(first.labels_, second.labels_)
    assert adjusted_rand_score(X[:, 0] > 0, first.labels_) > 0.7


def test_rows_are_put_in_the_order_of_all_their_columns():
    X = np.random.default_rng(0).integers(0, [150, 3, 2], (200, 3)).astype(float)
    weights = np.random.default_rng(1).integers(0, 2, 200).astype(float)
    assert np.array_equal(content_order(X, weights), np.lexsort([weights, *X.T[::-1]]))
