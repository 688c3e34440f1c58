"""The cluster tree and a pinned result, as the live view gets them."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis import Settings
from bearing_core.api.encoding import to_json
from bearing_core.api.tune.actions import frame, pin, stability
from bearing_core.api.tune.tree import tree, tree_stability
from bearing_core.clustering.indices import ari_between
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.features import FeatureTable
from bearing_core.recordings import ReadyTable
from harness.sessions import use

RIG = simulate_rig()[::15]


@pytest.mark.parametrize("use_labels", [True, False])
def test_the_map_wears_the_colours_that_the_tree_drew(session, use_labels):
    project = use(session, RIG, Settings(use_labels=use_labels, n_clusters=7))
    first = frame(project, {})["picture"]
    drawn = {len(cut["slots"]): cut["slots"] for cut in tree(project, {})["cuts"]}
    assert drawn[7] == first["slots"]
    for count in (2, 8, 4, 7):
        assert (
            frame(project, {"command": "level", "value": count})["picture"]["slots"] == drawn[count]
        )
        assert {len(cut["slots"]): cut["slots"] for cut in tree(project, {})["cuts"]} == drawn


@pytest.mark.parametrize("algorithm", ["fcmfp", "fn-dbscan"])
def test_each_level_can_be_taken_by_an_algorithm_that_is_not_told_c(session, algorithm):
    project = use(session, RIG, Settings(algorithm=algorithm))
    answer = tree(project, {})
    assert to_json(answer)
    for count in answer["levels"]:
        assert (
            len(frame(project, {"command": "level", "value": count})["picture"]["slots"]) == count
        )


def test_known_classes_name_the_clusters_and_the_marks_are_those_of_the_tile(session):
    project = use(session, RIG, Settings())
    assert set(frame(project, {})["names"].values()) == {each.label for each in RIG}
    [present] = (cut for cut in tree(project, {})["cuts"] if cut["value"] == 7)
    assert np.sum(present["flows"], axis=1) == pytest.approx(present["shares"])
    shifting = tree_stability(project, {"count": 7})["marks"].count("shifts")
    reading = stability(project, {})["reading"]
    assert reading.startswith(f"{shifting} of 7 clusters") if shifting else "shift" not in reading


def test_noise_is_no_cluster_in_the_likeness_to_a_pinned_result(session):
    random = np.random.default_rng(0)
    X = np.vstack([random.normal(0, 0.1, (40, 2)), random.uniform(-50, 50, (160, 2))])
    table = FeatureTable.from_ready([ReadyTable("rows", ("x", "y"), X, (None,) * len(X))])
    settings = Settings(algorithm="dbscan", selection="all", scaling="none")
    project = use(session, table, settings.tuned({"radius": 1.0, "min_samples": 5}))
    pin(project, {"value": True})
    likeness = frame(project, {"values": {"radius": 0.04}})["likePinned"]
    both = project.tuning.pinned.analysis.labels, project.tuning.settled().analysis.labels
    assert likeness == pytest.approx(ari_between(*both))
    assert likeness < adjusted_rand_score(*both) - 0.1
