from dataclasses import fields, replace

import pytest

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.clustering import ALGORITHMS
from bearing_core.figures.captions import FeatureInputs, source_of
from tests.comparison.made_up import three_states

CHANGES = {
    "seed": 7,
    "balance": False,
    "use_labels": False,
    "label_weight": 2.0,
    "window_labels": (("a", 0, 1, "worn"),),
    "healthy": "inner",
    "purpose": "faults",
    "n_features": 3,
    "features": ("x0",),
    "pair": ("x0", "x1"),
    "scaling": "none",
    "only": ("load", "a"),
    "window_length": 512,
    "channels": ("DE",),
    "rate": 8000.0,
    "families": ("time",),
    "compensate": False,
}


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(three_states())


def caption(pipeline, **settings):
    return bc.caption_of(bc.plot_contours(pipeline.run(Settings(**settings))))


def test_it_has_the_volumes_the_seed_and_the_focal_point(pipeline):
    volumes = {"volumes": (1, 2.5, 1)}
    stretched = caption(pipeline, algorithm="gk", n_clusters=3, parameters=volumes, seed=41)
    assert "ρ = (1, 2.5, 1)" in stretched and "Seed 41" in stretched
    place = {"focal_point": (0.25, 0.5), "zeta": 0.1}
    assert "focal point = (0.25, 0.5)" in caption(pipeline, algorithm="fcmfp", parameters=place)


def test_a_value_close_to_one_keeps_its_digits(pipeline):
    close = {"epsilon": 0.9999877}
    assert "ε = 0.9999877" in caption(pipeline, algorithm="fn-dbscan", parameters=close)


@pytest.mark.parametrize("key", ALGORITHMS)
def test_it_has_every_value_of_the_algorithm(pipeline, key):
    analysis = pipeline.run(Settings(algorithm=key))
    source, given = source_of(analysis), analysis.settings.given
    for each in analysis.settings.method.parameters:
        assert given[each.name] is None or each.kind == "place" or f"{each.symbol} = " in source


def test_every_other_setting_changes_it(pipeline):
    space = pipeline.space(Settings())
    told_elsewhere = {"algorithm", "n_clusters", "parameters", "selection", "plugin"}
    assert {each.name for each in fields(Settings)} == told_elsewhere | CHANGES.keys()
    varied = [replace(Settings(), **{name: value}) for name, value in CHANGES.items()]
    assert len({source_of(FeatureInputs(space, each)) for each in (Settings(), *varied)}) > len(
        CHANGES
    )
    assert "Selection: PCA" in caption(pipeline, selection="pca")


def test_it_says_when_the_labels_chose_the_features(pipeline):
    assert "optimistic" in caption(pipeline, selection="separation")
    assert "optimistic" not in caption(pipeline, selection="all")
