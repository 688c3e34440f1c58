from dataclasses import replace

import numpy as np
import pytest

from bearing_core.analysis import Settings
from bearing_core.diagnosis import fit_novelty
from bearing_core.diagnosis.novelty import DEFAULT_THRESHOLD_DB
from bearing_core.errors import DataError
from bearing_core.features import FeatureTable, extract_features
from bearing_core.recordings import ReadyTable, Recording
from harness.generalising import held_out


def table_of(*states, windows=16, seed=0):
    """A recording of white noise for each pair of label and level in dB."""
    noise = np.random.default_rng(seed).standard_normal((len(states), 2000 * windows))
    return extract_features(
        [
            Recording.from_samples(f"{n}", noise[n] * 10 ** (db / 20), fs=12_000, label=label)
            for n, (label, db) in enumerate(states)
        ]
    )


def test_the_threshold_comes_from_peers_and_not_from_a_lone_class():
    table = table_of(("a", 0), ("a", 1), ("a", 2), ("lone", 30))
    for training in (table, table.without_labels()):
        reference = fit_novelty(training)
        assert reference.n_held_out == 3
        assert not reference.judge(table)["novel"].any()
        new = reference.judge(table_of((None, 1.5), (None, 30), (None, 6), (None, -4), seed=1))
        assert new["novel"].tolist() == [False, False, True, True]


@pytest.mark.parametrize("states", [[("a", 0)], [("a", 0), ("b", 40)], [(None, 0), (None, 40)]])
def test_with_one_recording_a_state_the_default_threshold_holds(states):
    reference = fit_novelty(table_of(*states))
    assert (reference.threshold_db, reference.n_held_out) == (DEFAULT_THRESHOLD_DB, 0)
    assert reference.judge(table_of((None, 1), (None, 20), seed=1))["novel"].tolist() == [0, 1]


def test_a_copy_of_a_recording_is_no_peer():
    one = Recording.from_samples("a", np.random.default_rng(0).random(8000), fs=12_000, label="a")
    assert fit_novelty(extract_features([one, replace(one, name="copy")])).n_held_out == 0


def test_a_short_recording_of_a_known_state_is_not_novel_for_its_noise():
    reference = fit_novelty(table_of(("a", 0), ("a", 1), ("a", 2)))
    assert not reference.judge(table_of(*[(None, 1)] * 5, windows=1, seed=1))["novel"].any()


def test_a_bounded_reference_still_covers_a_rare_state(monkeypatch):
    monkeypatch.setattr("bearing_core.diagnosis.novelty.MAX_PROTOTYPES", 6)
    table = table_of(*[("a", 0)] * 20, ("rare", 30))
    reference = fit_novelty(table)
    assert len(reference.prototypes) == 6
    assert not reference.judge(table)["novel"].any()


def test_a_table_without_levels_is_refused():
    table = FeatureTable.from_ready([ReadyTable("own", ("x",), np.ones((2, 1)), (None, None))])
    with pytest.raises(DataError, match="recordings themselves"):
        fit_novelty(table)


@pytest.mark.parametrize("labelled", [True, False])
def test_cwru_flags_unseen_race_faults_and_passes_unseen_loads(data, labelled):
    unseen = held_out(Settings(use_labels=labelled, n_clusters=None if labelled else 10))
    races, loads = unseen["race class"], unseen["load"]
    assert (len(races), len(loads)) == (24, 36)
    assert races["novel"].mean() >= 0.9
    assert loads["novel"].mean() <= 0.1
    assert not any(frame["state"].str.contains("healthy").any() for frame in unseen.values())
    assert not labelled or np.mean(loads["state"] == loads["label"]) >= 0.9
