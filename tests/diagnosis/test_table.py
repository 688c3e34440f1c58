"""What a row of Diagnose's table says of its cause."""

from dataclasses import replace

import numpy as np

from bearing_core.analysis.diagnosing import diagnose, doubt_words
from bearing_core.datasets.simulator import simulate_recording
from bearing_core.recordings import Recording
from tests.diagnosis.test_peers import wavy


def damaged_then_sound(*names):
    made = simulate_recording(["outer"], seed=0), simulate_recording(seed=1)
    named = [
        replace(each, name=name, label=None, machine="pump")
        for each, name in zip(made, names, strict=True)
    ]
    return [diagnose(named).standings[name] for name in names]


def test_a_load_in_a_name_is_no_counter_so_no_alert_is_handed_on():
    assert [each.status for each in damaged_then_sound("a_00lb", "a_11lb")] == ["alert", "ok"]


def test_an_alert_that_is_handed_on_says_so():
    first, second = damaged_then_sound("run_1", "run_2")
    assert (second.status, second.cause, second.verdict.fault) == ("alert", "Outer race", "none")
    assert doubt_words(second) == "from earlier readings"
    assert "earlier" not in doubt_words(first)


def test_a_trace_is_watched_and_is_not_counted_as_needing_attention():
    recordings = [replace(wavy(0.1 * (n == 0), seed=n), name=name) for n, name in enumerate("abc")]
    answer = diagnose(recordings)
    assert answer.headline == "No alerts; 1 of 3 recordings to watch"
    assert (answer.rows[0].cause, doubt_words(answer.rows[0])) == ("Trace", "weak bearing lines")


def test_a_short_slow_recording_is_told_both_remedies():
    samples = np.random.default_rng(0).standard_normal(200)
    (row,) = diagnose([Recording.from_samples("fan", samples, fs=200)]).rows
    assert row.action == "Record at least 256 samples. Record at 5,000 Hz or more."


def test_the_headline_clears_no_recording_of_a_machine_at_rest():
    at_rest = [replace(wavy(0, seed=n), name=name, rpm=0.0) for n, name in enumerate("ab")]
    assert diagnose(at_rest).headline == "No alerts; 2 of 2 recordings not running"
