"""Times that are merged from two clocks, or stamped by a coarse one."""

import numpy as np
import pandas as pd
import pytest

from bearing_core.recordings import Layout, ReadOptions, read_paths
from bearing_core.recordings.columns import timing
from harness.samples import loaded_from, only

NOISE = np.random.default_rng(0).normal(size=(2, 4000)).round(4)


def merged(fs, slow_fs, offset, filling, slow_name="speed (rpm)"):
    fast = pd.DataFrame({"time": (np.arange(4000) / fs).round(6), "acc": NOISE[0]})
    times = np.arange(offset, 4000 / fs + 2 / slow_fs, 1 / slow_fs).round(6)[:4000]
    level = 1800 * ("rpm" in slow_name)
    slow = pd.DataFrame({"time": times, slow_name: level + NOISE[1, : len(times)]})
    table = pd.concat([fast, slow]) if "rows" in filling else fast.merge(slow, how="outer")
    table = table.sort_values("time", kind="stable").set_index("time")
    if "held" in filling:
        table = table.ffill()
    return (table.interpolate("index") if "interpolated" in filling else table).to_csv()


@pytest.mark.parametrize("filling", ["empty", "interpolated", "held", "rows", "rows held"])
@pytest.mark.parametrize(
    ("fs", "slow_fs", "offset"),
    [(8000, 100, 4e-5), (8000, 100, 0), (8000, 30, -0.05), (25_600, 1000, 0.0013), (1000, 333, 0)],
)
def test_a_second_clock_leaves_the_signal_as_it_was(fs, slow_fs, offset, filling):
    recording = only(loaded_from(merged(fs, slow_fs, offset, filling)))
    assert (recording.fs, recording.rpm) == (pytest.approx(fs, rel=1e-5), pytest.approx(1800, 1e-3))
    # Where the two clocks coincide at the very end, a held value cannot be told from a new one.
    assert abs(recording.n_samples - 4000) <= ("empty" not in filling and filling != "rows")
    assert np.mean(recording.samples[0, :4000] == NOISE[0]) > 0.99


@pytest.mark.parametrize("filling", ["empty", "interpolated"])
def test_a_row_without_a_time_does_not_hide_the_second_clock(filling):
    text = merged(8000, 100, 4e-5, filling).replace("\n0.25,", "\nn/a,")
    recording = only(loaded_from(text))
    assert "n/a" in text
    assert (recording.fs, recording.n_samples) == (8000, 4000)


def test_two_vibrations_with_their_own_clocks_are_read_one_at_a_time():
    text = merged(8000, 5000, 3e-5, "empty", "acc2")
    loaded = loaded_from(text)
    assert (only(loaded).fs, only(loaded).channel_names) == (8000, ("acc",))
    assert any("Excluded acc2, which has times of its own" in note for note in loaded.notes)
    other = only(loaded_from(text, layout=Layout(signals=("acc2",))))
    assert other.fs == 5000
    np.testing.assert_array_equal(other.samples[0], NOISE[1, : other.n_samples])


def test_clocks_that_cannot_be_told_apart_are_pointed_out():
    loaded = loaded_from(merged(8000, 7700, 3e-5, "interpolated", "acc2"))
    assert any("two clocks" in note for note in loaded.notes)


@pytest.mark.parametrize("decimals", [3, 6])
def test_samples_that_are_missing_stay_gaps(decimals):
    values = np.where(np.arange(4000) % 97 == 50, np.nan, NOISE[0])
    table = pd.DataFrame({"time (s)": (np.arange(4000) / 1652).round(decimals), "acc": values})
    samples = only(loaded_from(table.to_csv(index=False))).samples
    np.testing.assert_array_equal(samples[0], values)


def stamps(fs, tick, seed=0):
    """By a clock that wanders, and is read a little late."""
    random, rows = np.random.default_rng(seed), np.arange(3000)
    true = rows + 2 * np.sin(rows / 400) + random.uniform(0, 0.1, len(rows))
    return np.floor(true / fs / tick) * tick


@pytest.mark.parametrize("tick", [0.016777, 0.015625, 0.01, 0.1, 1])
@pytest.mark.parametrize("fs", [30, 52, 58, 70, 99, 104, 119, 208, 416])
def test_a_coarse_clock_gives_the_rate_and_no_gaps(fs, tick):
    for times in (stamps(fs, tick), stamps(fs, tick).round(3)):
        measured = timing.measure(times)
        assert (1 / measured.step, len(measured.gaps)) == (pytest.approx(fs, rel=0.005), 0)


@pytest.mark.parametrize("fs", [52, 99, 416])
def test_a_real_gap_shows_on_a_coarse_clock(fs):
    measured = timing.measure(np.delete(stamps(fs, 0.015625), range(1000, 1040)))
    assert 1 / measured.step == pytest.approx(fs, rel=0.005)
    assert measured.missing.tolist() == [pytest.approx(40, abs=2)]


@pytest.mark.parametrize("share", [0.02, 0.1, 0.3])
def test_samples_lost_at_random_are_gaps(share):
    kept = np.flatnonzero(np.random.default_rng(0).random(3000) > share)
    measured = timing.measure(kept / 800)
    assert 1 / measured.step == pytest.approx(800)
    assert measured.missing.sum() == np.ptp(kept) + 1 - len(kept)


def test_a_real_phone_log(data):
    options = ReadOptions(layout=Layout(time_unit="ms"))
    recording = only(read_paths(data / "formats/phone_on_one_line.dat", options))
    assert recording.channel_names == ("column 4", "column 5", "column 6")
    assert (recording.n_samples, recording.fs) == (2580, pytest.approx(99, abs=1))
    assert np.isfinite(recording.samples).all()
