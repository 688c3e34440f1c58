"""The 817 features: against a plain loop, and on signals whose answers are known."""

import numpy as np
import pytest

from bearing_core.errors import FileError
from bearing_core.features import extract_features
from bearing_core.features.families.catalogue import FAMILIES, STANDARD_FAMILIES
from bearing_core.recordings import Channel, Recording, read
from harness.plain_features import plain_features

FS = 12_000
TIME = np.arange(6000) / FS
NOISE = np.random.default_rng(0).standard_normal(len(TIME))


def table_of(samples, **options):
    channels = [Channel(name) for name in "xy"[: len(np.atleast_2d(samples))]]
    return extract_features(
        [Recording.from_samples("a", samples, channels=channels, fs=FS)], **options
    )


def test_the_published_counts():
    table = table_of([NOISE, NOISE[::-1]])
    families = [feature.family for feature in table.features if feature.channel == "y"]
    assert [families.count(name) for name in ("time", "spectrum", "wavelet")] == [7, 730, 80]
    assert table.values.shape == (3, 2 * 817)
    assert len(set(table.names)) == len({feature.title for feature in table.features}) == 2 * 817
    assert (
        table.features[table.columns_of(["spectrum_band04_rms:x"])[0]].title
        == "x · 225–300 Hz · rms"
    )


@pytest.mark.parametrize("length", [2000, 2400, 4000])
def test_every_feature_equals_a_plain_loop(length):
    samples = 3 + np.cumsum(NOISE) / 20 + NOISE**3 + np.sin(2 * np.pi * 1234 * TIME)
    table = table_of(samples, window_length=length)
    windows = samples[: len(table.values) * length].reshape(-1, length)
    expected = [plain_features(window, FS) for window in windows]
    np.testing.assert_allclose(table.values, expected, rtol=1e-4, atol=1e-6)


def test_they_equal_the_loop_on_a_real_record(data):
    (recording,) = read(data / "cwru" / "105.mat")
    table = extract_features([recording], channels=["DE"])
    expected = [plain_features(window, FS) for window in recording.samples[0, :8000].reshape(4, -1)]
    np.testing.assert_allclose(table.values[:4], expected, rtol=1e-3, atol=1e-6)


def test_a_sine():
    table = table_of(5 + 2 * np.sin(2 * np.pi * 1080 * TIME), families=STANDARD_FAMILIES)
    row = table.to_frame().iloc[0]
    known = {
        "time_rms": 2**0.5,
        "time_variance": 2,
        "time_kurtosis": 1.5,
        "time_crest": 2**0.5,
        "time_mean_abs": 4 / np.pi,
        "time_peak_to_peak": 4,
        "power_par": 2,
        "spectrum_band15_peak": 2,
        "spectrum_whole_centroid": 1080,
    }
    assert {name: row[f"{name}:x"] for name in known} == pytest.approx(known, rel=1e-3)
    energies = row.filter(like="wavelet_db7")
    assert energies.sum() == pytest.approx(2 * 2000, rel=1e-4)
    low, high = table.features[table.columns_of([energies.idxmax()])[0]].band_hz
    assert low < 1080 < high


@pytest.mark.parametrize("gain", [1e-9, 1e6])
def test_only_amplitudes_and_decibels_follow_the_gain(gain):
    table, scaled = table_of(NOISE), table_of(gain * NOISE)
    for feature, ratios in zip(table.features, (scaled.values / table.values).T, strict=True):
        if feature.amplitude:
            power = 2 if "variance" in feature.name or feature.family == "wavelet" else 1
            np.testing.assert_allclose(ratios, gain**power, rtol=1e-3, err_msg=feature.name)
        elif "db_mean" not in feature.name and "db_rms" not in feature.name:
            np.testing.assert_allclose(ratios, 1, rtol=1e-3, err_msg=feature.name)


@pytest.mark.parametrize("samples", [np.zeros(4000), np.full(4000, 7.0), np.full(4000, np.nan)])
def test_silence_is_refused_by_name(samples):
    with pytest.raises(FileError, match="no whole window"):
        table_of(samples)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "samples", [np.eye(1, 2000, 700)[0], np.arange(2000) % 2, np.sin(2 * np.pi * 600 * TIME[:2000])]
)
def test_degenerate_signals_give_finite_features_in_every_family(samples):
    from bearing_core.datasets.simulator import ORDERS

    recording = Recording.from_samples("a", samples, fs=FS, rpm=1800, orders=ORDERS)
    table = extract_features([recording], families=tuple(FAMILIES))
    assert table.values.shape == (1, len(table.features))
    assert np.all(table.values[0, [feature.positive for feature in table.features]] >= 0)


def test_short_windows_have_fewer_bands():
    table = table_of(NOISE, window_length=256)
    assert sum(name.endswith("_db_std:x") for name in table.names) == 10 + 1
    assert table.values.shape == (len(NOISE) // 256, len(table.features))
