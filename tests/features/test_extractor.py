import pickle

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import bearing_core as bc
from bearing_core.analysis.names import state_names
from bearing_core.errors import SettingError
from bearing_core.features.families.catalogue import PUBLISHED_FAMILIES
from harness.rigs import hit_sm, speed_folds

RIG = bc.simulate_rig()[::15]


def windows_of(recording, length):
    whole = recording.samples[:, : recording.n_samples // length * length]
    return whole.reshape(len(whole), -1, length).swapaxes(0, 1)


@parametrize_with_checks([bc.FeatureExtractor(fs=12_000)])
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_it_gives_what_a_table_holds():
    table = bc.extract_features(RIG[0], window_length=4000)
    extractor = bc.FeatureExtractor(RIG[0].fs, families=PUBLISHED_FAMILIES)
    np.testing.assert_allclose(
        extractor.fit_transform(windows_of(RIG[0], 4000)), table.values, 1e-4
    )
    assert extractor.get_feature_names_out()[0] == "time_rms:channel 1"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [({}, "sampling rate"), ({"fs": 1e4, "families": ["shaft"]}, "need rpm")],
)
def test_what_is_missing_is_named(arguments, words):
    with pytest.raises(SettingError, match=words):
        bc.FeatureExtractor(**arguments).fit(np.ones((2, 256)))


def test_raw_windows_are_named_at_a_held_out_speed(data):
    def stacked(recordings):
        parts = [windows_of(each, 25_600)[:, 0] for each in recordings]
        return np.vstack(parts), np.repeat([each.label for each in recordings], len(parts[0]))

    steps = bc.LogScaler(), bc.SeparationSelector(), bc.ClusterClassifier(bc.FCM(7))
    model = make_pipeline(bc.FeatureExtractor(fs=51_200), *steps)
    for train, test in speed_folds(hit_sm()):
        assert model.fit(*stacked(train)).score(*stacked(test)) >= 0.9


@pytest.mark.parametrize("use_labels", [True, False])
def test_an_analysis_hands_over_its_fitted_steps(use_labels):
    analysis, one = bc.analyze(RIG, bc.Settings(use_labels=use_labels, n_clusters=7)), RIG[4]
    steps = pickle.loads(pickle.dumps(analysis.to_pipeline(rpm=one.rpm)))
    windows = windows_of(one, analysis.space.table.plan.length)
    rows = (analysis.space.table.windows["file"] == one.name).to_numpy()
    np.testing.assert_allclose(steps[:-1].transform(windows), analysis.space.X[rows], atol=1e-4)
    assert steps.predict(windows)[0] == state_names(analysis)[analysis.labels[rows][0]]
    with pytest.raises(SettingError, match="several speeds"):
        analysis.to_pipeline()
