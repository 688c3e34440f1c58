"""The sandbox's steps are the real estimators' own."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans as PeerKMeans

from bearing_core.api.encoding import to_json
from bearing_core.clustering import FCM, FCMFP, FNDBSCAN, GKFP, GustafsonKessel, KMeans
from bearing_core.lessons.controls import written
from bearing_core.lessons.frames import answer
from bearing_core.lessons.point_sets import ALGORITHM
from bearing_core.lessons.replay import growth, paused, replay
from bearing_core.lessons.shapes import SHAPES, SIZE, draw_shape

pytestmark = pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
X, _ = draw_shape("blobs", 0, 1)
STARTS = np.array([[0.1, 0.88], [0.26, 0.93], [0.08, 0.7]])


def ask(**values):
    texts = {name: written(value) for name, value in values.items()}
    frame = answer({"lesson": "sandbox", "values": texts})
    to_json(frame)  # refuses NaN
    return frame


def in_order(centres):
    return centres[np.argsort(centres[:, 0])]


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_lie_on_the_sheet_and_follow_the_seed(shape):
    points, groups = draw_shape(shape, 5, 20)
    assert len(points) == len(groups) and (points > 0).all() and (points < SIZE).all()
    assert np.array_equal(points, draw_shape(shape, 5, 20)[0])
    assert not np.array_equal(points, draw_shape(shape, 6, 20)[0])


def test_each_step_is_fcm_stopped_after_that_many_iterations():
    film = replay(FCM(), X, STARTS)
    assert len(film) > 5 and np.array_equal(film[0].prototypes.centres, STARTS)
    for count, step in enumerate(film[1:], start=1):
        stopped = FCM(init=STARTS, max_iter=count).fit(X)
        assert in_order(step.prototypes.centres) == pytest.approx(stopped.cluster_centers_)
        assert step.objective == pytest.approx(stopped.objective_)


@pytest.mark.parametrize(
    ("model", "whole"),
    [
        (FCM(), FCM(init=STARTS)),
        (GustafsonKessel(), GustafsonKessel(init=STARTS)),
        (KMeans(), PeerKMeans(3, init=STARTS, n_init=1)),
    ],
    ids=["fcm", "gk", "kmeans"],
)
def test_the_objective_falls_to_the_estimators_own_result(model, whole):
    film = replay(model, X, STARTS)
    assert np.all(np.diff([step.objective for step in film]) < 1e-9)
    end = paused(model, X, film[-1]).cluster_centers_
    assert in_order(end) == pytest.approx(in_order(whole.fit(X).cluster_centers_), abs=2e-3)


@pytest.mark.parametrize("kind", [FCMFP, GKFP])
def test_an_observer_drops_prototypes_and_the_rest_keep_their_names(kind):
    points, _ = draw_shape("nested", 0, 1)
    starts = points[::20]
    film = replay(kind(zeta=3, height=0.4), points, starts)
    whole = kind(zeta=3, height=0.4, init=starts).fit(points)
    assert film[-1].prototypes.centres == pytest.approx(whole.cluster_centers_)
    assert whole.n_clusters_ < len(starts) and film[-1].objective < film[0].objective
    assert whole.predict(starts[film[-1].names]).tolist() == list(range(whole.n_clusters_))


@pytest.mark.parametrize("shape", ["rings", "outliers"])
def test_density_clusters_grow_in_turn_from_core_points(shape):
    points, _ = draw_shape(shape, 0, 1)
    model = FNDBSCAN(0.997, 5).fit(points)
    joins, core = growth(model, points), np.isin(range(len(points)), model.core_sample_indices_)
    assert np.array_equal(joins == 0, model.labels_ < 0)
    for step in range(1, joins.max() + 1):
        (label,) = set(model.labels_[joins == step])
        passing_on = points[core & (joins == step - 1) & (model.labels_ == label)]
        if len(passing_on):
            assert cdist(points[joins == step], passing_on).min(axis=1).max() <= model.radius
        else:
            assert core[joins == step].tolist() == [True]


@pytest.mark.parametrize("algorithm", ALGORITHM.options)
@pytest.mark.parametrize(
    "awkward",
    [
        {"shape": "painted", "points": "0a0a0a0a0a0a0a0a"},
        {"shape": "painted", "points": "0a0ahh0azz0a"},
        {"shape": "painted", "points": "0000zzzz", "starts": (0.5, 0.5)},
        {"starts": (0.5, 0.5, 0.5, 0.5, 1.4, 1)},
        {"starts": (0, 0, 0, 0.01, 1.4, 1), "m": 1.05},
        {"starts": "", "n_clusters": 16, "max_clusters": 16, "m": 10, "zeta": 30},
        {"epsilon": 0.9998, "nu": 40, "radius": 0.015, "min_samples": 40},
        {"epsilon": 0.9998, "nu": 1, "radius": 0.015, "min_samples": 1},
    ],
)
def test_awkward_points_and_starts_can_be_stepped_through(algorithm, awkward):
    for step in (0, 1, -1):
        frame = ask(algorithm=algorithm, step=step, **awkward)
        assert frame["rows"][0][0][0]["title"] and not frame["notice"]


def test_the_sandboxs_stretch_limit_lets_gk_follow_streaks():
    frame = ask(shape="stretched", versus="gk", starts="", n_clusters=2)
    fcm, gk = (float(reading["text"]) for reading in frame["readings"])
    assert fcm < 0.2 and gk > 0.95


def test_placed_prototypes_set_the_number_of_clusters():
    frame = ask(n_clusters=7, starts=(0.2, 0.2, 1.0, 0.8), step=0)
    assert frame["values"]["n_clusters"] == 2
    handles = frame["rows"][0][0][0]["handles"]
    assert [handle["at"].tolist() for handle in handles] == [[0.2, 0.2], [1.0, 0.8]]


def test_two_algorithms_share_the_points_and_the_longer_sets_the_steps():
    alone = [ask(shape="moons", algorithm=key)["steps"] for key in ("fcm", "fn-dbscan")]
    both = ask(shape="moons", versus="fn-dbscan")
    (left,), (right,) = both["rows"][0]
    assert left["parts"]["scene"]["points"] == right["parts"]["scene"]["points"]
    assert both["steps"] == max(alone)
