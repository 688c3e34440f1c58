"""Plans for sets of recordings, and the windows that they cut."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import resample_poly

from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.features import extract_features, plan_windows
from bearing_core.features.extract import extract_like, extract_planned
from bearing_core.features.families.catalogue import PUBLISHED_FAMILIES
from bearing_core.features.windows import resampling
from bearing_core.features.windows.cutting import cut_windows
from bearing_core.recordings import Channel, Recording


def noise(name, fs=12_000, seconds=1.0, channels=("x",), unit=None, **metadata):
    rng = np.random.default_rng(list(name.encode()))
    samples = rng.standard_normal((len(channels), round((fs or 12_000) * seconds)))
    named = [Channel(channel, unit) for channel in channels]
    return Recording.from_samples(name, samples, channels=named, fs=fs, **metadata)


def usual(**options):
    return [noise(f"usual {number}", **options) for number in range(4)]


def with_samples(recording, samples):
    return Recording.from_samples("changed", samples, channels=recording.channels, fs=recording.fs)


@pytest.mark.parametrize(
    ("fs", "rpm", "seconds", "length"),
    [
        (12_000, None, 1, 2000),
        (12_000, 1730, 1, 2000),
        (12_000, 9000, 1, 2000),
        (48_000, 1800, 1, 8000),
        (50_000, 480, 1, 32_000),
        (12_000, None, 0.1, 1200),
    ],
)
def test_the_default_window_is_five_turns_or_the_published_length(fs, rpm, seconds, length):
    assert plan_windows(usual(fs=fs, rpm=rpm, seconds=seconds)).plan.length == length


@pytest.mark.parametrize(
    ("outlier", "cause"),
    [
        (noise("outlier", fs=1000, seconds=10), "far slower"),
        (noise("outlier", seconds=0.05), "shorter than one window"),
        (noise("outlier", channels=("p", "q")), "lacks the channels"),
        (noise("outlier", fs=None), "rate is not known"),
    ],
)
def test_an_outlier_is_excluded_and_changes_nothing(outlier, cause):
    alone, mixed = extract_features(usual()), extract_features([outlier, *usual()])
    assert [(each.file, cause in each.cause) for each in mixed.excluded] == [("outlier", True)]
    assert mixed.plan == alone.plan
    np.testing.assert_array_equal(mixed.values, alone.values)


def test_a_lower_rate_brings_a_slow_outlier_back():
    table = extract_features([noise("slow", fs=4000), *usual()], rate=4000)
    assert not table.excluded
    assert len(table.metadata) == 5


def test_a_faster_recording_is_resampled_and_the_filter_s_band_left_out():
    def tone(fs):
        time = np.arange(fs) / fs
        # The second tone would fold down to 3,000 Hz.
        samples = (
            9 + np.sin(2 * np.pi * 1080 * time) + (fs > 20_000) * np.sin(18_000 * np.pi * time)
        )
        return Recording.from_samples(f"{fs}", samples, channels=[Channel("x")], fs=fs)

    table = extract_features([*usual(), tone(12_000), tone(48_000)])
    assert (table.plan.fs, table.plan.top_hz) == (12_000, 4800)
    assert max(feature.band_hz[1] for feature in table.features if feature.band_hz) == 4800
    assert "above 4,800 Hz are excluded" in table.notes[0]
    rms = table.to_frame()["time_rms:x"]
    np.testing.assert_allclose(rms["48000"], rms["12000"], rtol=0.01)


def test_rates_that_differ_by_rounding_are_one():
    assert plan_windows([*usual(), noise("clock", fs=12_010)]).plan.top_hz == 6000


def test_shared_channels_are_matched_by_name():
    extra = noise("extra", channels=("BA", "FE", "DE"))
    table = extract_features([*usual(channels=("DE", "FE")), extra])
    assert [channel.name for channel in table.plan.channels] == ["DE", "FE"]
    assert "BA" in table.notes[0]
    first = table.to_frame()["time_rms:DE"]["extra"].iloc[0]
    assert first == pytest.approx(extra.samples[2, :2000].std())


def test_single_channels_match_whatever_their_names():
    table = extract_features([noise(name, channels=(name,)) for name in "abc"])
    assert not table.excluded
    assert table.names[0] == "time_rms:signal"


def test_units_of_acceleration_are_converted():
    first, *others = usual(unit="g")
    metric = Recording.from_samples(
        "metric", first.samples * 9.80665, channels=[Channel("x", "m/s²")], fs=first.fs
    )
    rms = extract_features([first, *others, metric]).to_frame()["time_rms:x"]
    np.testing.assert_allclose(rms["metric"], rms[first.name], rtol=1e-6)


def test_windows_do_not_overlap_and_have_no_mean():
    recording = noise("a", seconds=0.55)
    expected = recording.samples[0, :6000].reshape(3, 2000).copy()
    blocks = cut_windows(recording, plan_windows([recording]).plan).blocks(2)
    windows = np.concatenate([block[0] for block in blocks])
    np.testing.assert_array_equal(recording.samples[0, :6000], expected.ravel())
    np.testing.assert_allclose(windows, expected - expected.mean(axis=1, keepdims=True))


def test_gaps_and_flat_windows_are_listed_and_clipped_ones_flagged():
    samples = noise("a").samples.copy()
    samples[0, 2500] = np.nan
    samples[0, 4000:6000] = 0.5
    samples[0, 8000:10_000] *= 10
    table = extract_features([with_samples(noise("a"), samples.clip(-6, 6))])
    assert (table.windows["start_s"] * 6).round().tolist() == [0, 3, 4, 5]
    assert table.windows["clipped"].tolist() == [False, False, True, False]
    assert "2 in changed" in table.notes[0]
    assert "1 in changed" in table.notes[1]


@pytest.mark.parametrize(
    ("recordings", "options", "error", "words"),
    [
        ([], {}, DataError, "no recordings"),
        (usual(fs=None), {}, FileError, "sampling rate"),
        (usual(), {"length": 10}, SettingError, "at least 128"),
        (usual(), {"length": 10**6}, FileError, "shorter window"),
        (usual(), {"rate": float("nan")}, SettingError, "above 0 Hz"),
        (usual(), {"channels": ["z"]}, SettingError, "Choose from x"),
    ],
)
def test_what_cannot_be_planned_says_why(recordings, options, error, words):
    with pytest.raises(error, match=words):
        plan_windows(recordings, **options)


def test_the_cache_is_keyed_by_content_so_labels_may_change():
    cache, recordings = {}, usual()
    first = extract_planned(plan_windows(recordings), PUBLISHED_FAMILIES, cache=cache)
    unreadable = [replace(each, label="new", load=None) for each in recordings]
    second = extract_planned(plan_windows(unreadable), PUBLISHED_FAMILIES, cache=cache)
    np.testing.assert_array_equal(first.values, second.values)
    assert second.classes == ("new",)
    assert first.digest != second.digest


def test_new_recordings_are_converted_to_an_earlier_plan_or_excluded():
    trained = extract_features(usual(unit="g"))
    new = [
        usual(unit="g")[0],
        noise("fast", fs=48_000, unit="m/s²"),
        noise("slow", fs=10_000, unit="g"),
        noise("volts", unit="V"),
        noise("others", channels=("p", "q")),
    ]
    table = extract_like(new, trained.plan, trained.features)
    assert list(table.metadata.index) == ["usual 0", "fast"]
    assert {each.file for each in table.excluded} == {"slow", "volts", "others"}
    assert [note.split()[0] for note in table.notes] == ["Resampled", "Converted"]
    np.testing.assert_array_equal(table.values[:6], trained.values[:6])


@pytest.mark.parametrize("fs", [12_000, 12_800, 25_600, 48_000])
def test_a_long_recording_gives_the_same_windows_a_chunk_at_a_time(fs, monkeypatch):
    samples = noise("a", fs, 3.1, channels=("x", "y")).samples + np.array([[5], [0]])
    samples[0, round(fs * 0.7)] = np.nan
    samples[1, 2 * fs : round(2.1 * fs)] = 9
    recording = with_samples(noise("a", fs, channels=("x", "y")), samples)
    plan = plan_windows(usual(channels=("x", "y"))).plan
    centred = samples - np.nanmean(samples, axis=1, keepdims=True)
    whole = resample_poly(centred, 12_000, fs, axis=1)[:, :36_000].reshape(2, 18, 2000)
    usable = np.flatnonzero(np.isfinite(whole).all(axis=(0, 2)))

    monkeypatch.setattr(resampling, "CHUNK_VALUES", 20_000)
    between, asked = Recording.between, []
    monkeypatch.setattr(
        Recording, "between", lambda self, *ends: asked.append(ends) or between(self, *ends)
    )
    windows = cut_windows(recording, plan)
    found = np.concatenate(list(windows.blocks(3)), axis=1)
    assert max(stop - start for start, stop in asked) < 11_000
    assert windows.numbers.tolist() == usable.tolist() and windows.n_unusable == 1
    assert windows.numbers[windows.clipped].tolist() == [12]
    expected = whole[:, usable] - whole[:, usable].mean(axis=2, keepdims=True)
    np.testing.assert_allclose(found, expected, atol=1e-10)
