"""The levels on offer, the cluster tree's cuts, and what parts the two sides of a fork."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from bearing_core.analysis import Pipeline, Settings
from bearing_core.analysis.explain.fork_differences import _words, fork_differences
from bearing_core.analysis.explain.summary import summarise
from bearing_core.analysis.levels import levels_of
from bearing_core.analysis.names import label_names
from bearing_core.analysis.sweeps.cluster_tree import cuts_of, descent
from bearing_core.analysis.sweeps.stability import Sweeps
from bearing_core.features import FeatureTable
from bearing_core.features.feature import Statistic
from bearing_core.recordings import ReadyTable, Recording
from harness import rigs

# Two pairs of states; the pair a, b lies closest.
CENTRES = {"a": (0, 0), "b": (0, 6), "c": (20, 0), "d": (20, 9)}
PLAIN = Settings(selection="all", scaling="none")


def states(**labels):
    """Four files of each state, such as a0. `labels` are by file."""
    rng, tables = np.random.default_rng(0), []
    for state, centre in CENTRES.items():
        for name in (f"{state}{number}" for number in range(4)):
            values = centre + rng.normal(0, 0.2, 2) + rng.normal(0, 0.4, (12, 2))
            tables.append(ReadyTable(name, ("x", "y"), values, (labels.get(name),) * 12))
    return Pipeline(FeatureTable.from_ready(tables))


BLIND = states()


@pytest.mark.parametrize("algorithm", ["fcm", "gk", "fcmfp", "gkfp", "fn-dbscan", "kmeans"])
def test_the_default_comes_first_and_asking_for_a_level_gives_it(algorithm):
    settings = replace(PLAIN, algorithm=algorithm)
    default = BLIND.run(settings)
    levels = levels_of(default.space, default.settings)
    assert levels[0] == default.n_clusters == 4
    assert 2 <= len(set(levels)) == len(levels) <= 4
    asked = [BLIND.run(replace(settings, n_clusters=count)) for count in levels]
    assert tuple(each.n_clusters for each in asked) == levels
    assert np.array_equal(asked[0].labels, default.labels)
    assert levels_of(default.space, asked[-1].settings) == levels


def test_suggest_stability_and_the_summary_agree_whatever_is_on_show():
    other = BLIND.run(replace(PLAIN, n_clusters=7))
    assert summarise(other)["levels"][0] == BLIND.suggestion(PLAIN).values["n_clusters"] == 4
    assert "suggested count is c = 4" in Sweeps(other).against_count().reading


def test_labels_join_the_least_sure_fork_or_confirm_it():
    first, second = BLIND.run(PLAIN).label_next[:2]
    assert {first[0], second[0]} == {"a", "b"}
    joined = states(**{first: "sound", second: "sound"}).run(PLAIN)
    assert levels_of(joined.space, joined.settings)[:2] == (joined.n_clusters, 4) == (3, 4)
    assert states(**{first: "sound", second: "sound"}).suggestion(PLAIN) == joined.suggestion
    assert states(**{first: "sound", second: "worn"}).run(PLAIN).n_clusters == 4


def test_one_label_on_two_clusters_does_not_join_two_others():
    assert states(c0="worn", d0="worn").run(PLAIN).n_clusters == 4


def test_a_right_label_takes_no_name_away():
    labels, settings = {"a0": "outer", "b0": "outer"}, replace(PLAIN, n_clusters=4)
    for name in ("c0", "c1", "c2", "c3"):
        labels[name] = "outer"
        assert list(label_names(states(**labels).run(settings)).values()) == ["outer"] * 3


@pytest.mark.parametrize("algorithm", ["fcm", "fcmfp", "fn-dbscan"])
def test_each_cut_is_what_its_value_gives_and_the_pairs_part_first(algorithm):
    cuts = cuts_of(BLIND.run(replace(PLAIN, algorithm=algorithm)))
    by_count = {each.n_clusters: each for each in cuts}
    assert list(by_count) == sorted(by_count) and len(by_count) == len(cuts)
    for cut in cuts:
        assert np.array_equal(cut.labels, BLIND.run(cut.settings).labels)
    down = descent(by_count[2], by_count[4])
    assert np.bincount(down.parents).tolist() == [2, 2]
    across = by_count[4].model.cluster_centers_[:, 0]
    assert [abs(across[one] - across[other]) < 2 for one, other in down.forks()] == [True, True]


def noise(number, gain=1.0, tone=0.0, rpm=1800.0, label=None):
    samples = gain * np.random.default_rng(number).normal(size=32_000)
    samples += tone * np.sin(2 * np.pi * rpm / 60 * np.arange(len(samples)) / 8000)
    return Recording.from_samples(f"{number}.wav", samples, fs=8000, rpm=rpm, label=label)


def parted(first, second):
    recordings = [noise(n, **(first if n < 3 else second)) for n in range(6)]
    space = Pipeline(recordings).space(Settings())
    early = space.table.file_codes < 3
    return fork_differences(space, np.flatnonzero(early), np.flatnonzero(~early))


def test_a_fork_is_put_down_to_the_level_or_to_the_shaft_with_its_size():
    louder = parted({}, {"gain": 10})
    assert louder.differences[0] == ("The level of channel 1 is 20 dB higher in", 1)
    assert not louder.doubt
    words, side = parted({"tone": 1.0}, {"tone": 0.25}).differences[0]
    assert (words, side) == ("The 1× line of channel 1 is 12 dB higher in", 0)


def test_a_fork_names_a_band_by_its_hertz():
    band = Statistic("mean", "mean", amplitude=True).of("spectrum", "FE", "band17", (1200, 1275))
    assert _words(band, 6.2) == "The band 1,200–1,275 Hz of FE is 6 dB higher in"
    shape = Statistic("kurtosis", "kurtosis").of("spectrum", "", "band01", (0, 75))
    assert _words(shape, np.nan) == "In the band 0–75 Hz, the kurtosis is higher in"


def test_a_fork_between_speeds_says_so_unless_labels_tell_its_sides_apart():
    fast = {"rpm": 3000.0, "gain": 3}
    assert parted({}, fast).doubt == "Perhaps only speed: 1,800 rpm against 3,000 rpm."
    assert parted({"label": "sound"}, {**fast, "label": "sound"}).doubt.startswith("Only speed")
    assert not parted({"label": "sound"}, {**fast, "label": "worn"}).doubt


def test_ten_cwru_states_stay_apart_in_ten_files_or_eleven(data):
    healthy, *faulty = rigs.cwru()
    for recordings in ([healthy, *faulty[1::4]], [healthy, *faulty[::4], faulty[1]]):
        pipeline, blind = Pipeline(recordings), Settings(use_labels=False)
        analysis = pipeline.run(blind)
        assert 9 <= analysis.n_clusters <= 11
        assert adjusted_rand_score(pipeline.table(blind).class_codes, analysis.labels) > 0.85
