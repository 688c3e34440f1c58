"""The parameter map and the sliders' plateaus, against analyses at the same settings."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.sweeps import trials
from bearing_core.analysis.sweeps.axes import axes_of, axis_named, moved, slider_values
from bearing_core.analysis.sweeps.parameter_map import SUBSETS, ParameterMap, axes_for
from bearing_core.clustering.indices import noise_apart
from bearing_core.clustering.suggest.plateaus import plateau, same_clusters
from bearing_core.errors import SettingError
from bearing_core.progress import silent
from harness.data import FAN_END
from tests.stability.tables import three_blobs

pytestmark = [
    pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning"),
    pytest.mark.usefixtures("one_process"),
]

PLAIN = Settings(selection="all", scaling="linear")
BLOBS = Pipeline(three_blobs())


def on_blobs(algorithm):
    return BLOBS.run(replace(PLAIN, algorithm=algorithm))


def map_of(analysis, *names, **options):
    axes = axes_for(analysis, *(axis_named(analysis, name) for name in names))
    return ParameterMap(analysis, *axes, **options)


def filled(chart, stability=False):
    list(chart.filling(silent, stability=stability))
    return chart


@pytest.mark.parametrize(
    ("algorithm", "names"),
    [
        ("fcm", ("c", "m")),
        ("fcm", ("m", "label_weight")),
        ("gk", ("volumes_0", "volumes_2")),
        ("fcmfp", ("m", "ζ")),
        ("fcmfp", ("zeta", "max-clusters")),
        ("fcmfp", ("focal_point_x", "height")),
        ("fn-dbscan", ("ε", "ν")),
        ("kmeans", ("clusters",)),
    ],
)
def test_a_cell_is_what_an_analysis_there_gives(algorithm, names):
    analysis = on_blobs(algorithm)
    chart = filled(map_of(analysis, *names, steps=3))
    assert len(chart.cells()) == 3 ** len(names)
    for cell in chart.cells():
        place = cell["column"], cell["row"]
        there = BLOBS.run(chart.settings_at(place))
        values, labels = slider_values(there), noise_apart(there.labels)
        for axis, stops, step in zip(chart.axes, chart.stops, place, strict=False):
            assert axis.value_in(values) == stops[step]
        assert cell["n_clusters"] == there.n_clusters
        assert cell["agreement"] == pytest.approx(
            adjusted_rand_score(noise_apart(analysis.labels), labels)
        )
        truth = there.space.table.class_codes
        assert cell["ari"] == pytest.approx(adjusted_rand_score(truth, labels))
        if len(set(there.labels[inside := there.labels >= 0])) > 1:
            expected = silhouette_score(there.space.X[inside], there.labels[inside])
            assert cell["silhouette"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("algorithm", ["fcm", "fcmfp"])
def test_stability_is_that_of_the_first_subsets(algorithm):
    chart = map_of(on_blobs(algorithm), steps=3)
    assert "stability" not in filled(chart).cells()[0]
    cell = next(each for each in filled(chart, True).cells() if 2 < each["n_clusters"] < 20)
    there = BLOBS.run(chart.settings_at((cell["column"], cell["row"])))
    first = there.stability().anchored_repeats[:SUBSETS]
    assert cell["stability"] == pytest.approx(np.nanmean(first, axis=0).mean())


def test_it_fills_coarsely_first_and_goes_on_where_it_stopped():
    chart = map_of(on_blobs("fn-dbscan"))
    filling = chart.filling(silent, stability=False)
    for _ in range(4):
        left = next(filling)
    filling.close()
    columns, rows = np.ptp(list(chart.known()), axis=0) + 1
    assert (columns, rows) == chart.shape and len(chart.known()) == 16
    assert next(chart.filling(silent, stability=False)) == left - 4


@pytest.mark.parametrize("names", [("zeta", "max_clusters"), ("height", "focal_point_y")])
def test_moving_over_the_map_needs_no_new_cells(names):
    chart = filled(map_of(on_blobs("fcmfp"), *names, steps=2))
    there = BLOBS.run(chart.settings_at((0, 1)))
    again = map_of(there, *names, steps=2, memory=chart.memory)
    assert len(again.known()) == 4
    assert again.cells()[1]["agreement"] == 1


def test_many_windows_are_sampled(monkeypatch):
    monkeypatch.setattr(trials, "MOST_WINDOWS", 60)
    table = filled(map_of(analysis := on_blobs("fcm"), steps=2), True).to_frame()
    assert len(trials.tried_rows(analysis.space)) == 60
    assert table["stability"].between(0, 1).all()
    assert trials.plateau_of(analysis, axes_of(analysis)["n_clusters"], silent) == (3, 3)


def test_parameters_that_cannot_be_swept_are_refused_with_a_remedy():
    with pytest.raises(SettingError, match=r"It has: n_clusters, m.*algorithm fcmfp or gkfp"):
        axis_named(on_blobs("fcm"), "zeta")
    for names in (("m", "m"), ("c", "volumes_1")):
        with pytest.raises(SettingError, match="another pair"):
            map_of(on_blobs("gk"), *names)


@pytest.mark.parametrize(
    ("value", "expected"), [(20.5, (11, 33)), (11, (11, 33)), (33.5, (11, 33.5))]
)
def test_a_plateau_ends_at_the_last_stops_that_hold(value, expected):
    assert plateau(range(49), value, lambda stop: 11 <= stop <= 33) == expected


@pytest.mark.parametrize(("algorithm", "name"), [("fcmfp", "zeta"), ("fn-dbscan", "epsilon")])
def test_the_clusters_hold_over_a_sliders_plateau_and_no_further(algorithm, name):
    analysis = on_blobs(algorithm)
    axis = axes_of(analysis)[name]
    low, high = trials.plateau_of(analysis, axis, silent)
    stops = sorted(axis.stops(trials.SLIDER_STOPS))
    first, last = stops.index(low), stops.index(high)
    assert first < last and (first or last + 1 < len(stops))
    for step in range(max(first - 1, 0), min(last + 2, len(stops))):
        there = BLOBS.run(moved(analysis.space, analysis.settings, {name: stops[step]}))
        assert same_clusters(analysis.labels, there.labels) == (first <= step <= last)


def test_the_suggested_closeness_is_far_from_both_cliffs(data):
    analysis = bc.analyze(bc.read(FAN_END), Settings(algorithm="fn-dbscan"))
    ends = trials.plateau_of(analysis, axes_of(analysis)["epsilon"], silent)
    low, high, at = np.log(-np.log([*ends, analysis.settings.given["epsilon"]]))
    assert 0.3 < (at - low) / (high - low) < 0.7
