"""The browser's engine, run in Node, gives Python's memberships, pictures and scores."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.labels.window_labels import relabelled
from bearing_core.api.tune.engine_inputs import inputs_of, model_of
from bearing_core.api.tune.picture import picture_of, window_details
from bearing_core.clustering import ALGORITHMS, BUILT_IN, GustafsonKessel
from bearing_core.features import FeatureTable
from bearing_core.recordings import ReadyTable
from bearing_core.session.tuning import TuningSession
from harness.data import DRIVE_END
from tests.engine.in_node import run, unpacked

AS_THEY_ARE = Settings(selection="all", scaling="linear")
FRAMES = 12
# Each algorithm's drags: a parameter, and the factor by which it changes.
DRAGS = [
    ("fcm", "m", 0.75),
    ("fcm", "n_clusters", 0.75),
    ("gk", "m", 0.8),
    ("gk", "max_ratio", 0.5),
    ("fcmfp", "zeta", 0.3),
    ("fcmfp", "height", 1.5),
    ("fcmfp", "m", 0.9),
    ("gkfp", "zeta", 1.3),
    ("fn-dbscan", "nu", 2.5),
    ("fn-dbscan", "epsilon", 1.0005),
]


def blobs(n_features, size=60, labelled=slice(None), seed=0):
    random = np.random.default_rng(seed)
    centres = 3 * np.eye(4, n_features) if n_features > 2 else [[0, 0], [3, 1], [1, 4], [5, 4]]
    groups = np.repeat(np.arange(4), size)
    X = np.take(centres, groups, axis=0) + 0.3 * random.normal(size=(len(groups), n_features))
    labels = np.full(len(X), None)
    labels[labelled] = [f"group {group}" for group in groups[labelled]]
    table = ReadyTable("blobs", tuple(f"x{k}" for k in range(n_features)), X, tuple(labels))
    return Pipeline(FeatureTable.from_ready([table], simulated=True))


def dragged(pipeline, settings, drag, alone=None):
    """The engine's last draft of a drag, and the result that Python then settles on."""
    tuning = TuningSession(pipeline, settings)
    before = tuning.settled()
    changes = drag(before.analysis.settings.given) if callable(drag) else drag
    draft = run(
        "drafts.js",
        inputs=inputs_of(before.analysis),
        model=model_of(before.analysis),
        colouring={"labels": before.analysis.labels, "slots": before.slots},
        drag=changes,
        alone=alone,
    )
    tuning.tune(changes[-1])
    tuning.wear(np.take([*draft["picture"]["slots"], -1], draft["picture"]["labels"]))
    return draft, tuning.settled()


def scaling(name, factor):
    def drag(values):
        steps = values[name] * np.geomspace(1, factor, FRAMES)
        return [{name: round(each) if name == "n_clusters" else each} for each in steps.tolist()]

    return drag


def assert_same(draft, shown, alone=None):
    analysis, ours, theirs = shown.analysis, draft["picture"], picture_of(shown, alone)
    x0, x1, y0, y1 = analysis.space.plane.bounds
    pixel = max(x1 - x0, y1 - y0) / 1000
    assert draft["complete"]
    assert np.abs(np.array(draft["memberships"]) - analysis.membership).max() < 1e-3
    assert ours["labels"] == analysis.labels.tolist()
    assert (ours["slots"], ours["alone"]) == (shown.slots, theirs["alone"])
    assert np.abs(ours["field"] - unpacked(theirs["field"]).astype(int)).max() <= 1
    assert ours["levels"] == pytest.approx(theirs["levels"])
    assert np.array(ours["centres"]) == pytest.approx(theirs["centres"], abs=pixel)
    lines = [
        *zip(ours["ellipses"], theirs["ellipses"], strict=True),
        *[
            (a["points"], b["points"])
            for a, b in zip(ours["contours"], theirs["contours"], strict=True)
        ],
    ]
    for own, other in lines:
        own, other = np.reshape(own, (-1, 2)), unpacked(other).reshape(-1, 2)
        assert len(own) == pytest.approx(len(other), rel=0.02, abs=8)
        if len(own) and len(other):
            assert np.percentile(KDTree(other).query(own)[0], 95) < 2 * pixel
    if theirs["observer"]:
        for key, value in theirs["observer"].items():
            assert ours["observer"][key] == pytest.approx(value, abs=1e-3)
    if theirs["density"]:
        assert ours["density"]["core"] == unpacked(theirs["density"]["core"]).tolist()
    silhouette = analysis.problem.separation.silhouette(analysis.labels)
    assert draft["scores"]["silhouette"] == pytest.approx(silhouette, abs=1e-4)
    if analysis.fuzzy:
        top = analysis.membership.max(axis=1).mean()
        assert draft["scores"]["top"] == pytest.approx(top, abs=1e-3)
    if agreement := analysis.agreement:
        assert draft["agreement"]["ari"] == pytest.approx(agreement.ari)
        # Where two classes lie wholly in one cluster, either may be given it.
        assert sorted(draft["agreement"]["recall"]) == pytest.approx(sorted(agreement.own[1]))


@pytest.fixture(scope="module", params=[2, 5])
def seeded(request):
    return blobs(request.param)


@pytest.fixture(scope="module")
def drive_end(data):
    return Pipeline(bc.read(DRIVE_END))


@pytest.mark.parametrize(("algorithm", "name", "factor"), DRAGS)
def test_a_drag_ends_on_what_python_settles_on(seeded, algorithm, name, factor):
    settings = replace(AS_THEY_ARE, algorithm=algorithm)
    assert_same(*dragged(seeded, settings, scaling(name, factor)))


@pytest.mark.parametrize(("algorithm", "name", "factor"), [DRAGS[i] for i in (0, 2, 4, 7, 8)])
def test_on_real_features(drive_end, algorithm, name, factor, monkeypatch):
    # Tune stops GK early, where two routes to the same optimum are still 0.003 apart.
    converged = replace(ALGORITHMS["gk"], build=lambda _, values: GustafsonKessel(**values))
    monkeypatch.setitem(BUILT_IN, "gk", converged)
    assert_same(*dragged(drive_end, Settings(algorithm=algorithm), scaling(name, factor)))


def test_the_focal_point(seeded):
    settings = replace(AS_THEY_ARE, algorithm="fcmfp")
    place = seeded.space(settings).plane.points[0]
    drag = [{"focal_point": (share * place).tolist()} for share in np.linspace(0.5, 1, FRAMES)]
    assert_same(*dragged(seeded, settings, drag))
    assert_same(*dragged(seeded, settings, [{"focal_point": "maxima"}]))


def test_a_volume_and_one_cluster_alone(seeded):
    drag = [{"volumes": [1, each, 1, 1]} for each in (1.5, 2.0, 3.0)]
    settings = replace(AS_THEY_ARE, algorithm="gk")
    assert_same(*dragged(seeded, settings, drag, alone=2), alone=2)


@pytest.mark.parametrize("algorithm", ["fcm", "gk", "fcmfp"])
def test_labels_steer_drafts_too(algorithm):
    pipeline = blobs(5, labelled=slice(None, 180, 20))
    drag = [{"label_weight": each} for each in (1.5, 2.5, 4.0)]
    assert_same(*dragged(pipeline, replace(AS_THEY_ARE, algorithm=algorithm), drag))


def test_labels_given_to_windows_reach_the_engine():
    pipeline = blobs(5, labelled=slice(0))
    table = (plain := pipeline.run(AS_THEY_ARE)).space.table
    given = relabelled((), table, np.arange(len(table.windows)) < 5, "worn")
    labelled = pipeline.run(replace(AS_THEY_ARE, window_labels=given))
    assert [inputs_of(each)["nClasses"] for each in (plain, labelled)] == [0, 1]
    assert inputs_of(labelled)["id"] == model_of(labelled)["inputs"]


@pytest.mark.parametrize("algorithm", ["fcm", "gk"])
def test_within_a_plateau_even_a_draft_is_the_settled_picture(drive_end, algorithm):
    draft, shown = dragged(drive_end, Settings(algorithm=algorithm, seed=1), scaling("m", 0.9))
    # In shades of 255, of which 23 lie between two contours.
    assert (
        np.abs(draft["inFlight"]["field"] - unpacked(picture_of(shown)["field"]).astype(int)).max()
        <= 8
    )
    slots = np.take(draft["inFlight"]["slots"], draft["inFlight"]["labels"])
    assert np.mean(slots == np.take(shown.slots, shown.analysis.labels)) > 0.995


@pytest.mark.parametrize(("algorithm", "name", "factor"), [DRAGS[i] for i in (0, 4, 8)])
def test_a_sample_stands_for_many_windows(algorithm, name, factor):
    values = {"fcmfp": {"zeta": 200.0, "height": 1.0}, "fn-dbscan": {"epsilon": 0.99, "nu": 10.0}}
    settings = replace(AS_THEY_ARE, algorithm=algorithm).tuned(values.get(algorithm, {}))
    draft, shown = dragged(blobs(2, size=900), settings, scaling(name, factor**0.2))
    slots = np.take(draft["picture"]["slots"], draft["picture"]["labels"])
    assert np.mean(slots == np.take(shown.slots, shown.analysis.labels)) > 0.98


def test_the_tooltip(seeded):
    settings = replace(AS_THEY_ARE, algorithm="fn-dbscan")
    draft, shown = dragged(seeded, settings, scaling("nu", 1.5))
    ours, theirs = draft["details"], window_details(shown, 0)
    assert np.array(ours["memberships"]) == pytest.approx(np.array(theirs["memberships"]), abs=1e-3)
    for key, value in theirs["neighbourhood"].items():
        assert ours["neighbourhood"][key] == pytest.approx(value, rel=1e-5)
