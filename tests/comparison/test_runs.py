from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, rand_score

from bearing_core import KMeans
from bearing_core.analysis import Pipeline, Settings, analyze
from bearing_core.comparison import compare, entries_for, quotation, wording
from bearing_core.comparison.cases import STATES, Case
from bearing_core.comparison.result import compare_case, stability_of
from bearing_core.errors import SettingError
from bearing_core.jobs.cache import MemoryCache
from tests.comparison.made_up import CENTRES, table_of, three_states


def compared(table, algorithms, settings=None, n_runs=6, **values):
    entries = entries_for(settings or Settings(), algorithms, values)
    return compare(Pipeline(table), entries, n_runs=n_runs, over="starts", jobs=1)


def test_each_run_is_one_start_from_its_seed():
    table = three_states(spread=4, rows=30)
    states = compared(table, ["kmeans"], Settings(seed=5, n_clusters=7))[0]
    runs = states.to_frame()
    assert runs["seed"].tolist() == list(range(5, 11))
    assert runs["ari"].nunique() > 1
    for run in runs.itertuples():
        labels = KMeans(7, n_init=1, random_state=run.seed).fit(states.case.space.X).labels_
        assert run.ari == pytest.approx(adjusted_rand_score(table.class_codes, labels))
        assert run.rand == pytest.approx(rand_score(table.class_codes, labels))


def test_clear_states_are_a_tie_in_both_cases_and_in_words():
    centres = {"healthy": (0, 0), "inner": (10, 10), "outer": (10, 14)}
    table = table_of([(label, "a", at) for label, at in centres.items()] * 2, spread=0.3)
    cases = compared(table, ["fcm", "gk", "fn-dbscan"])
    assert [each.case.key for each in cases] == ["states", "detection"]
    assert [set(each.overview()["clusters"]) for each in cases] == [{3}, {2}]
    assert quotation(cases).count("tied in every run (mean ARI 1.000)") == 2
    assert wording.SCOPE in quotation(cases)


def test_the_sentence_names_the_loser_and_needs_no_test_of_deterministic_algorithms():
    states = compared(three_states(), ["fn-dbscan", "dbscan"], radius=5.0)[0]
    assert (
        wording.finding(states) == "FN-DBSCAN did best (mean ARI 1.000), and DBSCAN worst (0.000)"
    )
    assert "no test and no p" in wording.evidence(states)
    assert wording.caveats(states) == ["Clusters found for the 3 classes: DBSCAN 1."]


def test_without_labels_noise_does_not_win_and_stability_is_scored():
    unlabelled = Settings(use_labels=False)
    (only,) = compared(three_states(), ["kmeans", "dbscan"], unlabelled, radius=0.02)
    assert only.tests.best == ["k-means"]
    assert only.to_frame()["ari"].isna().all()
    assert stability_of(only).to_frame().loc["k-means", "jaccard"] == 1


def test_without_labels_a_few_outliers_split_off_do_not_win():
    table = table_of([(None, "a", (0, 0))] * 30 + [(None, "a", (3, 0))] * 30, rows=5)
    table.values[:3] += 40
    plain = Settings(selection="all", scaling="none")
    entries = [
        replace(plain, algorithm=key, n_clusters=c) for key, c in (("kmeans", 2), ("fcm", 3))
    ]
    (only,) = compare(Pipeline(table), entries, n_runs=6, over="starts", jobs=1)
    assert only.settled("k-means").indices["silhouette"] > 0.9
    assert only.tests.best == ["FCM"]
    assert stability_of(only).reading.startswith("FCM is the most stable")


def test_without_a_healthy_class_there_is_one_case():
    table = table_of([(f"kind {n}", "a", centre) for n, centre in enumerate(CENTRES.values())])
    assert [each.case.key for each in compared(table, ["kmeans"])] == ["states"]


def test_an_algorithm_that_cannot_run_is_left_out_with_its_reason():
    states = compared(three_states(), ["kmeans", "fcmfp"], max_clusters=500, zeta=1.0)[0]
    assert list(states.runs) == ["k-means"]
    assert "FCMFP is excluded. There are more clusters" in wording.caveats(states)[0]


def test_a_value_that_no_algorithm_has_is_refused():
    with pytest.raises(SettingError, match="zeta"):
        entries_for(Settings(), ["fcm", "gk"], {"zeta": 1.0})


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (Settings(parameters={"m": 3}), "only once"),
        (Settings(algorithm="gk", n_features=1), "same"),
    ],
)
def test_settings_that_could_not_be_compared_as_given_are_refused(second, words):
    with pytest.raises(SettingError, match=words):
        compare(three_states(), [Settings(), second])


def test_remembered_algorithms_are_not_run_again():
    case, memory = Case(STATES, Pipeline(three_states()).space(Settings())), MemoryCache(9)
    first, second = (
        compare_case(case, entries_for(Settings(), keys), n_runs=2, memory=memory)
        for keys in (["fcm"], ["fcm", "clara"])
    )
    assert second.runs["FCM"] is first.runs["FCM"]


@pytest.mark.parametrize(
    "settings",
    [Settings(n_features=2), Settings(only=("load", "a")), Settings(pair=("x0", "x1"))],
    ids=["chosen anew", "filtered", "a pair"],
)
def test_every_result_comes_again_from_its_case_alone(settings):
    centres = {"healthy": (0, 0, 0), "inner": (9, 0, 3), "outer": (9, 6, 1)}
    table = table_of(
        [(*each, at) for label, at in centres.items() for each in product([label], "ab")]
    )
    for each in compared(table, ["fcm", "dbscan"], settings, n_runs=2):
        for title, runs in each.runs.items():
            again = analyze(each.case.space.table, each.case.standalone(runs.settings))
            assert np.array_equal(again.space.X, each.case.space.X)
            assert np.array_equal(again.membership, each.settled(title).membership)


def test_the_sentence_and_the_grid_give_the_same_lead():
    states = compared(three_states(spread=4, rows=30), ["kmeans", "clara"], Settings(n_clusters=7))[
        0
    ]
    (pair,), means = states.tests.pairs, states.scores.mean()
    assert pair.difference == pytest.approx(means.max() - means.min())
    assert all(f"{mean:.3f}" in wording.finding(states) for mean in means)


def test_the_number_of_jobs_changes_no_result(eager_workers):
    pipeline, entries = (
        Pipeline(three_states(spread=2)),
        entries_for(Settings(n_clusters=7), ["fcm", "gk", "fcmfp", "clara"]),
    )
    alone, shared = (
        compare(pipeline, entries, n_runs=3, jobs=jobs)[0].to_frame() for jobs in (1, 2)
    )
    pd.testing.assert_frame_equal(alone, shared)
