"""The pipeline, on a few simulated recordings and on ready tables."""

from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import pytest
from sklearn.datasets import load_iris

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.colours import colour_slots, origins
from bearing_core.analysis.explain import profiles
from bearing_core.analysis.links import from_query, to_query
from bearing_core.analysis.settings import SELECTIONS
from bearing_core.clustering import ALGORITHMS
from bearing_core.errors import DataError, SettingError
from bearing_core.features.extract import Measured
from bearing_core.jobs.cache import DiskCache
from bearing_core.recordings import ReadyTable


def tone(name, hertz, seed, seconds=2, **metadata):
    """A simulated recording whose state is the pitch of one tone."""
    times = np.arange(int(12_000 * seconds)) / 12_000
    samples = np.sin(2 * np.pi * hertz * times) + np.random.default_rng(seed).normal(
        0, 0.2, len(times)
    )
    return bc.Recording.from_samples(name, samples, fs=12_000, simulated=True, **metadata)


PITCHES = {"healthy": 260, "inner": 1900, "outer": 4100}
TONES = [
    tone(f"{label} {repeat}", hertz, hertz + repeat, label=label)
    for label, hertz in PITCHES.items()
    for repeat in range(3)
]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(TONES)


@pytest.mark.parametrize("key", ALGORITHMS)
def test_the_settings_of_a_result_repeat_it(pipeline, key):
    analysis = pipeline.run(Settings(algorithm=key))
    assert analysis.agreement.ari > 0.7
    assert np.array_equal(bc.analyze(TONES, analysis.settings).membership, analysis.membership)
    assert from_query(parse_qs(to_query(analysis.settings))).given == {
        name: value for name, value in analysis.settings.given.items() if value is not None
    }


@pytest.mark.parametrize("key", ALGORITHMS)
def test_a_frame_in_flight_is_near_the_settled_result(pipeline, key):
    settled = pipeline.run(Settings(algorithm=key, n_clusters=3))
    draft = pipeline.draft(settled.settings)
    assert draft.membership == pytest.approx(settled.membership, abs=0.05)


@pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
@pytest.mark.parametrize("method", sorted(SELECTIONS.keys() - {"by-hand"}))
def test_every_selection_gives_finite_contours_and_owns_up_to_labels(pipeline, method):
    analysis = pipeline.run(Settings(selection=method))
    assert np.isfinite(analysis.field()[0]).all()
    chosen_by_labels = method in ("auto", "separation", "information-gain")
    assert ("chose the features" in analysis.label_use) == chosen_by_labels


def test_two_features_are_their_own_plane_and_show_the_real_model(pipeline):
    names = [axis.name for axis in pipeline.space(Settings()).selection.axes[:2]]
    analysis = pipeline.run(Settings(pair=names))
    plane = analysis.space.plane
    assert np.array_equal(plane.points, analysis.space.X)
    real = analysis.model.membership(plane.grid_features).max(axis=1)
    assert analysis.field()[0].ravel() == pytest.approx(real)


def test_ignored_labels_change_nothing(pipeline):
    bare = bc.analyze([replace(each, label=None) for each in TONES])
    assert np.array_equal(pipeline.run(Settings(use_labels=False)).membership, bare.membership)
    assert bare.n_clusters == 3
    assert bare.suggestion.runners_up


def test_a_partly_labelled_set_is_scored_on_its_labelled_windows():
    analysis = bc.analyze([replace(each, label=None) for each in TONES[:3]] + TONES[3:])
    assert analysis.n_clusters == 3
    assert analysis.agreement.classes == ("inner", "outer")
    assert analysis.agreement.ari == 1


def test_a_partly_labelled_set_gets_no_fewer_clusters_than_it_has_classes():
    places = np.repeat([0.0, 0.2, 30.0, 30.0], 20)[:, None]
    values = places + np.random.default_rng(0).normal(0, 0.1, (80, 2))
    labels = tuple(label for label in ("a", "b", "c", None) for _ in range(20))
    table = bc.FeatureTable.from_ready([ReadyTable("rows", ("x", "y"), values, labels)])
    assert bc.analyze(table, Settings(scaling="none", use_labels=False)).n_clusters == 2
    assert bc.analyze(table, Settings(scaling="none")).n_clusters == 3


def test_one_recording_needs_no_list():
    assert set(bc.analyze(TONES[0]).to_frame()["file"]) == {TONES[0].name}
    assert len(bc.extract_features(TONES[0]).values) == len(bc.extract_features(TONES[:1]).values)


@pytest.mark.parametrize("call", [bc.analyze, bc.extract_features])
@pytest.mark.parametrize("wrong", ["data/", ["a.mat"], np.ones((50, 2))])
def test_paths_and_arrays_are_not_taken_for_recordings(call, wrong):
    with pytest.raises(DataError, match="from_samples"):
        call(wrong)


def test_the_healthy_label_comes_first(pipeline):
    assert pipeline.space(Settings()).table.classes[0] == "healthy"
    assert pipeline.space(Settings(healthy="outer")).table.classes[0] == "outer"


def test_a_class_without_a_cluster_is_named(pipeline):
    assert "Without a cluster of its own" in pipeline.run(Settings(n_clusters=2)).warnings[0]


def test_all_noise_is_a_result_with_advice(pipeline):
    analysis = pipeline.run(Settings(algorithm="fn-dbscan", parameters={"epsilon": 1 - 1e-12}))
    assert set(analysis.to_frame()["cluster"]) == {-1}
    assert "Every window is noise" in analysis.warnings[0]
    with pytest.raises(DataError):
        analysis.stability()


def test_clusters_keep_their_colours_when_one_is_added(pipeline):
    three, four = (pipeline.run(Settings(n_clusters=count)) for count in (3, 4))
    before = colour_slots(three)
    after = colour_slots(four, (three.labels, before))
    assert np.array_equal(np.take(before, three.labels), three.space.table.class_codes)
    assert np.mean(np.take(after, four.labels) == np.take(before, three.labels)) >= 5 / 6


@pytest.mark.parametrize("use_labels", [True, False])
def test_a_colour_that_strayed_comes_home(pipeline, use_labels):
    three = pipeline.run(Settings(n_clusters=3, use_labels=use_labels))
    home = colour_slots(three)
    assert colour_slots(three, (three.labels, [9, *home[1:]]), (three.labels, home)) == home


def test_a_cluster_in_flight_descends_from_its_windows_and_not_from_its_colour():
    before = np.array([0, 0, 0, 0, 1, 1, 1, 1, -1]), [5, 7]
    now = np.array([0, 0, 1, 1, 2, 2, 2, 3, 3]), [5, 7, 8, 9]
    assert origins(now, before) == {5: 5, 7: 5, 8: 7}


@pytest.mark.parametrize("selection", ["separation", "pca"])
def test_a_cluster_is_described_by_the_bands_of_the_tones(pipeline, selection):
    analysis = pipeline.run(Settings(selection=selection))
    for label, own in PITCHES.items():
        cluster = analysis.labels[(analysis.space.table.windows["label"] == label).argmax()]
        (trait,) = profiles.distinctive_features(analysis, cluster, count=1)
        low, high = trait.feature.band_hz
        assert low - 75 <= own <= high + 75


def test_clusters_that_follow_speed_are_pointed_out_and_can_be_filtered():
    recordings = [replace(each, label=None, rpm=2000.0 + PITCHES[each.label]) for each in TONES]
    pipeline = Pipeline(recordings)
    by_pca = Settings(selection="pca", n_clusters=3)
    assert profiles.followed_metadata(pipeline.run(by_pca)) == ["speed"]
    kept = pipeline.space(replace(by_pca, only=("speed", "2,260 rpm"))).table
    assert set(kept.windows["file"]) == {"healthy 0", "healthy 1", "healthy 2"}


def test_clusters_do_not_follow_a_machine_that_is_the_only_one_known():
    recordings = [
        replace(each, label=None, machine="pump" if each.label == "healthy" else None)
        for each in TONES
    ]
    analysis = Pipeline(recordings).run(Settings(selection="pca", n_clusters=3))
    assert "machine" in analysis.space.groups
    assert profiles.followed_metadata(analysis) == []


def test_iris_is_clustered_as_published():
    iris = load_iris()
    labels = tuple(iris.target_names[iris.target])
    table = bc.FeatureTable.from_ready(
        [ReadyTable("iris", tuple(iris.feature_names), iris.data, labels)]
    )
    analysis = bc.analyze(table, Settings(scaling="none"))
    # Fuzzy c-means is known to misplace 16 of the 150 flowers.
    assert analysis.agreement.counts.max(axis=1).sum() == 134


@pytest.mark.parametrize(
    "settings",
    [{"algorithm": "som"}, {"parameters": {"zeta": 1}}, {"n_clusters": 0}, {"seed": -1}],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(SettingError):
        Settings(**settings)


def test_a_stored_map_is_not_fitted_again(tmp_path, monkeypatch):
    def plane():
        monkeypatch.setattr("bearing_core.projection.plane._IN_USE", {})
        return Pipeline(TONES, DiskCache(tmp_path, Measured)).space(Settings()).plane

    fitted = plane()
    monkeypatch.setattr("bearing_core.projection.plane.sammon", None)
    stored = plane()
    assert fitted.stress == stored.stress > 0 and fitted.bounds == stored.bounds
    assert np.array_equal(stored.points, fitted.points)
    assert np.array_equal(stored.grid_features, fitted.grid_features)
