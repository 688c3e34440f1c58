"""A registered feature is measured, chosen and cached like any other."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import bearing_core as bc
from bearing_core.analysis import Pipeline
from bearing_core.analysis.explain.plugin_features import parts_played
from bearing_core.analysis.recipe_choice import LEFT_OUT
from bearing_core.errors import PluginError
from bearing_core.plugins import registry
from harness import plugins


def ramp(window, fs):
    return (np.diff(window) ** 3).mean()


def test_its_values_are_the_functions_on_each_channel():
    samples = np.random.default_rng(0).normal(3, 1, (2, 4096))
    recording = bc.Recording.from_samples("a", samples, fs=1000)
    plain = bc.extract_features(recording, window_length=1024)
    bc.register_feature("peak", lambda window, fs: np.abs(window, out=window).max() * fs)
    bc.register_feature("ramp", ramp)
    table = bc.extract_features(recording, window_length=1024)
    windows = samples.reshape(2, 4, 1024) - samples.reshape(2, 4, 1024).mean(axis=2, keepdims=True)
    names = [f"{name}:{each}" for name in ("peak", "ramp") for each in recording.channel_names]
    assert table.names == [*plain.names, *names]
    assert np.array_equal(table.values[:, :-4], plain.values)
    assert np.allclose(table.values[:, -4:-2], np.abs(windows).max(axis=2).T * 1000)
    assert np.allclose(table.values[:, -2:], (np.diff(windows) ** 3).mean(axis=2).T, atol=1e-5)
    extractor = bc.FeatureExtractor(1000, features=np.array(["ramp", "time_rms"]))
    expected = table.values[:, table.columns_of([names[2], plain.names[0]])]
    assert np.allclose(extractor.fit_transform(windows[0]), expected, atol=1e-5)


def test_with_labels_it_is_chosen_first_where_only_it_tells_them_apart():
    bc.register_feature("ramp", ramp)
    space = bc.analyze(plugins.ramps()).space
    assert space.selection.axes[0].plugin.name == "ramp"
    assert parts_played(space) == {"ramp": "is chosen"}


@pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
def test_without_labels_the_clusters_follow_what_only_it_shows():
    recordings = plugins.ramps(labelled=False)

    def ari():
        analysis = bc.analyze(recordings, bc.Settings(n_clusters=2))
        return adjusted_rand_score(analysis.space.table.file_codes % 2, analysis.labels)

    assert ari() < 0.5
    bc.register_feature("ramp", ramp)
    assert ari() > 0.95


def test_one_that_is_only_noise_does_not_spoil_the_states():
    recordings = bc.simulate_rig()[::6]
    settings = bc.Settings(use_labels=False, n_clusters=len(recordings))
    plain = bc.analyze(recordings, settings)
    bc.register_feature("floor_noise", lambda window, fs: window[0] * 1e6 % 1)
    noisy = bc.analyze(recordings, settings)
    assert [each.name for each in noisy.plugins] == ["floor_noise"]
    assert adjusted_rand_score(plain.labels, noisy.labels) > 0.95


@pytest.mark.filterwarnings("ignore::bearing_core.errors.CollapseWarning")
def test_one_state_stays_one_cluster():
    recordings = [each for each in bc.simulate_rig() if each.label == "healthy"][:8]
    settings = bc.Settings(use_labels=False, window_length=16000)
    plain = bc.analyze(recordings, settings)
    bc.register_feature("crossings", lambda window, fs: (window[1:] * window[:-1] < 0).mean() * fs)
    bc.register_feature("ramp", ramp)
    analysis = bc.analyze(recordings, settings)
    assert analysis.n_clusters == plain.n_clusters
    assert "under 1%" in parts_played(analysis.space)["ramp"]


def test_the_papers_selections_keep_to_the_papers_features():
    bc.register_feature("ramp", ramp)
    table = Pipeline(plugins.ramps()).table(bc.Settings(selection="information-gain"))
    assert not any(each.plugin for each in table.features)


def test_an_edit_recomputes_that_feature_alone(tmp_path):
    cache, recordings = {}, plugins.ramps(count=2)
    settings = bc.Settings(use_labels=False)

    def column(text):
        plugins.write(tmp_path, text, "ramp_helper.py")
        body = "from ramp_helper import POWER\n" + plugins.FEATURE.replace("** 3", "** POWER")
        bc.load_plugin(plugins.write(tmp_path, body))
        return Pipeline(recordings, cache).table(settings).values[:, -1]

    first = column("POWER = 3")
    assert np.array_equal(column("POWER = 3"), first) and len(cache) == 4
    assert first.min() < 0 < column("POWER = 2").min() and len(cache) == 6


@pytest.mark.parametrize(
    ("result", "line", "words"),
    [
        ("1 / 0", 4, "ZeroDivisionError"),
        ("window", 6, r"one real number, not \d+ values"),
        ("None", 6, "one real number, not NoneType"),
        ("float('nan')", 6, "finite number, not nan"),
    ],
)
def test_a_failure_names_its_line_and_in_the_app_is_left_out(tmp_path, result, line, words):
    text = plugins.FEATURE.replace("((window[1:] - window[:-1]) ** 3).mean()", result)
    bc.load_plugin(plugins.write(tmp_path, text))
    bc.register_feature("sound", ramp)
    recordings, settings = plugins.ramps(count=2), bc.Settings(use_labels=False)
    with pytest.raises(PluginError, match=rf"^mine.py, line {line}: .*“ramp”.*0.wav.*{words}"):
        bc.analyze(recordings, settings)
    registry.make_optional()
    analysis = bc.analyze(recordings, settings)
    assert [each.name for each in analysis.plugins] == ["sound"]
    assert any(f"line {line}" in each and LEFT_OUT in each for each in analysis.space.table.notes)


def test_it_may_not_take_a_built_in_name():
    bc.register_feature("time_rms", ramp)
    with pytest.raises(PluginError, match="built-in feature has its name"):
        bc.extract_features(plugins.ramps(count=1))
