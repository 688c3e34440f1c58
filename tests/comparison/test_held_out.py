from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from bearing_core import FCM, LogScaler, read
from bearing_core.analysis import Pipeline, Settings
from bearing_core.comparison import held_out, held_out_scores, in_sample, ways_to_hold_out
from bearing_core.comparison.folds import folds_of
from bearing_core.errors import DataError
from harness.data import DRIVE_END, FAN_END
from tests.comparison.made_up import CENTRES, table_of, three_states


def test_the_score_is_that_of_a_loop_written_by_hand():
    table = three_states(spread=2.5, rows=30)
    loads, truth = table.per_window("load").to_numpy(), table.class_codes
    given = np.empty_like(truth)
    for load in "abc":
        seen = loads != load
        X = LogScaler([False, False]).fit(table.values[seen]).transform(table.values)
        model = FCM(3).fit(X[seen])
        names = [np.bincount(truth[seen][model.labels_ == k]).argmax() for k in range(3)]
        given[~seen] = np.take(names, model.predict(X[~seen]))
    score = held_out(Pipeline(table), Settings(), "load")
    right = balanced_accuracy_score(truth, given)
    assert (score.balanced_accuracy, score.wrong) == pytest.approx((right, 1 - right))
    assert 0.7 < right < 1


def test_features_that_only_know_the_recordings_fool_the_in_sample_score_alone():
    rng = np.random.default_rng(0)
    recordings = [(label, load, rng.normal(size=400)) for label in CENTRES for load in "abcdef"]
    pipeline = Pipeline(table_of(recordings, spread=0.05))
    assert in_sample(pipeline.run(Settings())) > 0.9
    assert held_out(pipeline, Settings(), "load").balanced_accuracy < 0.6


def test_a_class_with_one_recording_is_named_and_never_scored():
    faults = [(label, load, CENTRES[label]) for label in ("inner", "outer") for load in "ab"]
    score = held_out(Pipeline(table_of([("healthy", "a", (0, 0)), *faults])), Settings())
    assert score.recall == {"inner": 1, "outer": 1}
    assert "one recording, healthy cannot be held out" in held_out_scores.caveats([score])[0]


def test_one_recording_of_each_class_is_refused():
    table = table_of([(label, "a", centre) for label, centre in CENTRES.items()])
    assert ways_to_hold_out(table) == []
    with pytest.raises(DataError, match="No class has more than one recording"):
        held_out(Pipeline(table), Settings())


def test_noise_is_undecided():
    settings = Settings(algorithm="dbscan", parameters={"radius": 1e-6, "min_samples": 5})
    score = held_out(Pipeline(three_states()), settings, "load")
    assert (score.balanced_accuracy, score.undecided, score.wrong) == (0, 1, 0)
    assert score.reading == "mostly undecided"


def test_many_recordings_are_dealt_whole_into_five_folds_and_sampled(monkeypatch):
    monkeypatch.setattr(held_out_scores, "MOST_WINDOWS", 300)
    rare = [("healthy", "a", (0, 0))] * 2
    table = table_of(rare + [(name, "a", CENTRES[name]) for name in ("inner", "outer")] * 200, 3)
    codes = folds_of(table, "file").codes
    assert set(codes) == set(range(5))
    assert (codes.reshape(-1, 3) == codes[::3, None]).all()
    score = held_out(Pipeline(table), Settings())
    assert score.counts.sum() == 300
    assert score.recall == dict.fromkeys(CENTRES, 1)


def test_a_pair_and_a_filter_carry_into_the_folds():
    recordings = [(name, load, (*at, 0, 0)) for name, at in CENTRES.items() for load in "aabb"]
    settings = Settings(selection="separation", pair=("x0", "x1"), only=("load", "a"))
    score = held_out(Pipeline(table_of(recordings)), settings)
    assert (score.counts.sum(), score.balanced_accuracy) == (72, 1)


def test_ten_cwru_classes_hold_at_an_unseen_load_unless_labels_are_shuffled(data):
    table = Pipeline(read(DRIVE_END)).table(Settings())
    score = held_out(Pipeline(table), Settings(), "load")
    assert (len(score.folds), score.unscored) == (4, ("healthy",))
    assert score.balanced_accuracy >= 0.93
    labels = table.windows.groupby("file")["label"].first()
    dealt = dict(zip(labels.index, np.random.default_rng(0).permutation(labels), strict=True))
    shuffled = replace(table, windows=table.windows.assign(label=table.windows["file"].map(dealt)))
    assert held_out(Pipeline(shuffled), Settings(), "load").balanced_accuracy < 0.2


def test_the_fan_end_at_an_unseen_load_is_right_or_undecided_and_never_novel(data):
    score = held_out(Pipeline(read(FAN_END)), Settings(), "load")
    assert (score.wrong, score.withheld["novel"]) == (0, 0)
    assert score.balanced_accuracy >= 0.75
    assert score.undecided == pytest.approx(score.withheld["new load"])
    assert "outside the trained loads" in held_out_scores.caveats([score])[-1]
