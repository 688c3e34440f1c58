"""Any scikit-learn clusterer goes everywhere that the built-in algorithms go."""

from urllib.parse import parse_qs

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bearing_core as bc
from bearing_core import comparison
from bearing_core.analysis import Pipeline
from bearing_core.analysis.explain.summary import summarise
from bearing_core.analysis.links import from_query, to_query
from bearing_core.analysis.sweeps.cluster_tree import cuts_of
from bearing_core.analysis.sweeps.parameter_map import ParameterMap, axes_for
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.arrays import content_order
from bearing_core.errors import PluginError, SettingError

KEYS = ("mixture", "hdbscan", "ward")


def analysed(data, key, **settings):
    return bc.analyze(data, bc.Settings(algorithm=key, **settings))


@pytest.mark.parametrize("key", KEYS)
def test_it_has_contours_stability_a_tree_and_a_map(mine, blobs, key):
    analysis = analysed(blobs, key)
    assert analysis.agreement.ari == 1
    field = analysis.field()[0]
    assert field.min() < 0.6 < field.max()
    assert analysis.efdse(3).jaccard.min() > 0.9
    assert 3 in [cut.n_clusters for cut in cuts_of(analysis)]
    chart = ParameterMap(analysis, *axes_for(analysis), steps=3)
    list(chart.filling(lambda *_: None, stability=False))
    assert chart.to_frame()["n_clusters"].notna().all()
    assert from_query(parse_qs(to_query(analysis.settings))) == analysis.settings
    assert key in analysis.show().html


def test_memberships_are_the_estimators_own_probabilities(mine, blobs):
    analysis = analysed(blobs, "mixture", parameters={"reg_covar": 0.05}, seed=3)
    X = analysis.space.X
    own = GaussianMixture(3, reg_covar=0.05, random_state=3).fit(X[content_order(X)])
    columns = [own.predict(X)[analysis.labels == cluster][0] for cluster in range(3)]
    grid = analysis.space.plane.grid_features
    assert analysis.fuzzy and not analysis.steerable
    assert np.allclose(analysis.membership, own.predict_proba(X)[:, columns])
    assert np.allclose(analysis.field()[0].ravel(), own.predict_proba(grid).max(axis=1))


@pytest.mark.parametrize(
    ("key", "values", "own"),
    [
        ("ward", {"n_clusters": 5}, AgglomerativeClustering(5)),
        ("hdbscan", {"min_cluster_size": 2}, HDBSCAN(2, copy=True)),
    ],
)
def test_without_predict_the_nearest_window_decides(mine, blobs, key, values, own):
    analysis = bc.analyze(blobs, bc.Settings(algorithm=key).tuned(values))
    X, grid = analysis.space.X, analysis.space.plane.grid_features[::7]
    order = content_order(X)
    assert adjusted_rand_score(own.fit_predict(X[order]), analysis.labels[order]) == 1
    assert np.array_equal(analysis.labels[order] < 0, own.labels_ < 0)
    nearest = KNeighborsClassifier(1).fit(X, analysis.labels)
    assert np.array_equal(analysis.model.predict(grid), nearest.predict(grid))
    assert np.array_equal(analysis.membership.sum(axis=1), analysis.labels >= 0)


def test_a_sharp_border_is_drawn_unbroken(mine, blobs):
    analysis = analysed(blobs, "mixture")
    field, levels = analysis.field()
    regions = analysis.model.predict(analysis.space.plane.grid_features).reshape(field.shape)
    border = regions[:, 1:] != regions[:, :-1]
    assert np.minimum(field[:, 1:], field[:, :-1])[border].max() < levels[-2]


def test_compare_runs_them_beside_the_built_in_ones(mine, blobs):
    entries = comparison.entries_for(bc.Settings(), ["fcm", *KEYS])
    runs = comparison.compare(Pipeline(blobs), entries, n_runs=3, jobs=1, over="starts")[0].runs
    assert {title: each.fixed for title, each in runs.items()} == {
        "FCM": False,
        "mixture": False,
        "hdbscan": True,
        "ward": True,
    }
    assert all(each.table["ari"].min() > 0.9 for each in runs.values())


def test_a_count_is_sought_along_the_first_slider(blobs):
    estimator = AgglomerativeClustering(None, distance_threshold=0.3)
    bc.register_algorithm("cut", estimator, sliders={"distance_threshold": (0.1, 20.0, "log")})
    assert analysed(blobs, "cut").settings.parameters == {"distance_threshold": 0.3}
    analysis = analysed(blobs, "cut", n_clusters=3)
    assert analysis.agreement.ari == 1
    counts = [cut.n_clusters for cut in cuts_of(analysis)]
    assert counts == sorted(counts) and len(counts) > 3


def test_values_that_leave_only_noise_are_not_suggested(blobs):
    bc.register_algorithm("few", HDBSCAN(100), sliders={"min_cluster_size": (2, 100)})
    assert analysed(blobs, "few").agreement.ari == 1


def test_one_with_no_parameter_at_all(blobs):
    bc.register_algorithm("plain", HDBSCAN(min_cluster_size=10))
    analysis = analysed(blobs, "plain", n_clusters=5)
    assert summarise(analysis)["n_clusters"] == 3
    assert Sweeps(analysis).parameter is None and not cuts_of(analysis)
    with pytest.raises(SettingError, match="no parameter to sweep"):
        axes_for(analysis)


def test_a_pipeline_and_components_that_stay_empty(blobs):
    pipeline = make_pipeline(StandardScaler(), KMeans())
    bc.register_algorithm("scaled", pipeline, clusters="kmeans__n_clusters")
    assert analysed(blobs, "scaled").agreement.ari == 1
    bc.register_algorithm("bayes", BayesianGaussianMixture(max_iter=500), clusters="n_components")
    analysis = analysed(blobs, "bayes", n_clusters=10)
    assert analysis.n_clusters == len(set(analysis.labels)) < 10
    assert np.allclose(analysis.membership.sum(axis=1), 1)


class Threshold(BaseEstimator):
    def __init__(self, zeta=0.5):
        self.zeta = zeta

    def fit(self, X):
        if self.zeta > 0.9:
            raise RuntimeError("too high")
        self.labels_ = np.where(X[:, 0] > self.zeta, 7, 3)
        X[:] = 0


def test_a_class_of_ones_own_that_fails_is_named_by_file_and_line(blobs):
    bc.register_algorithm("threshold", Threshold(), sliders={"zeta": (0, 1)})
    analysis = analysed(blobs, "threshold")
    assert sorted(np.bincount(analysis.labels)) == [40, 80] and analysis.space.X.any()
    assert [cut.n_clusters for cut in cuts_of(analysis)] == [2]
    line = Threshold.fit.__code__.co_firstlineno + 2
    with pytest.raises(PluginError, match=rf"^test_algorithms.py, line {line}: .*too high"):
        analysed(blobs, "threshold", parameters={"zeta": 0.95})
    assert analysed(blobs, "fcm").agreement.ari == 1


def test_an_error_within_scikit_learn_names_the_line_that_registered_it(mine, blobs):
    with pytest.raises(PluginError, match=r"^mine.py, line 5: .*“mixture”.*reg_covar"):
        analysed(blobs, "mixture", parameters={"reg_covar": -1})


def test_registering_again_replaces_it_and_its_results(blobs):
    pipeline = Pipeline(blobs)
    bc.register_algorithm("mine", AgglomerativeClustering(2))
    first = pipeline.run(settings := bc.Settings(algorithm="mine"))
    bc.register_algorithm("mine", AgglomerativeClustering(4))
    assert (first.n_clusters, pipeline.run(settings).n_clusters) == (2, 4)
    assert bc.Settings(algorithm="mine") != settings
    with pytest.raises(PluginError, match="now gives others"):
        first.stability()


@pytest.mark.parametrize(
    ("name", "estimator", "options", "words"),
    [
        ("FCM", KMeans(), {}, "already an algorithm"),
        ("<b>", KMeans(), {}, "cannot be called"),
        ("a", KMeans, {}, "must be a scikit-learn estimator"),
        ("a", KMeans(), {"clusters": "k"}, "KMeans has no parameter k. It has: .*n_clusters"),
        ("a", KMeans(), {"sliders": {"tol": (1, 0)}}, "lower end first"),
        ("a", KMeans(), {"sliders": {"tol": (0, 1, "log")}}, "above 0 on a log scale"),
        ("a", KMeans(), {"sliders": {"tol": 3}}, r"needs \(low, high\)"),
        ("a", KMeans(), {"sliders": {"random_state": (0, 9)}}, "cannot be a slider"),
    ],
)
def test_a_bad_registration_is_refused_at_once(name, estimator, options, words):
    with pytest.raises(SettingError, match=words):
        bc.register_algorithm(name, estimator, **options)
