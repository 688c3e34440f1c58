"""Features that generalise, on impacts made without the simulator."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import hilbert, periodogram

from bearing_core.bearings import FaultOrders
from bearing_core.errors import FileError
from bearing_core.features import extract_features
from bearing_core.features.extract import extract_like, extract_planned
from bearing_core.features.windows.planning import plan_any_machine
from bearing_core.recordings import Recording
from tests.features.machines import LARGE, SMALL, machine

PARTS = ("inner", "outer", "ball")


def signature(*recordings):
    planned = plan_any_machine(recordings, turns=32, seconds=1)
    return extract_planned(planned, ["signature"])


def mean_row(table):
    return table.to_frame().mean().rename(lambda name: name.split("_", 1)[1])


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("rig", [SMALL, LARGE])
@pytest.mark.parametrize("speed_error", [0, 0.02])
def test_the_struck_part_takes_the_share_on_any_machine(part, rig, speed_error):
    recording = machine(part, **rig)
    row = mean_row(signature(replace(recording, rpm=recording.rpm * (1 + speed_error))))
    assert row[f"{part}_share"] > 0.7
    assert max(row[f"{other}_share"] for other in PARTS if other != part) < 0.15


@pytest.mark.parametrize("fs", [2000, 5000, 12_000, 51_200])
@pytest.mark.parametrize("rpm", [600, 1380, 1800, 2400])
def test_noise_shows_no_fault_at_any_rate_or_speed(fs, rpm):
    row = mean_row(signature(machine(None, **SMALL | {"fs": fs, "rpm": rpm})))
    assert row.filter(like="_height").max() < 3
    assert row.filter(like="_share").max() < 0.3


def test_sidebands_mark_a_fault_that_turns_with_the_shaft():
    steady = mean_row(signature(machine("inner", **SMALL, modulation=0)))
    passing = mean_row(signature(machine("inner", **SMALL)))
    assert passing["inner_sidebands"] > 3 * steady["inner_sidebands"]


def test_depth_is_that_of_the_squared_hilbert_envelope():
    recording = machine("outer", **SMALL | {"rpm": 1800}, turns=32)
    samples = recording.samples[0]
    power = np.abs(hilbert(samples - samples.mean())) ** 2
    taper = np.hanning(len(samples))
    lines = np.abs(np.fft.rfft((power / power.mean() - 1) * taper, 2**19)) * 2 / taper.sum()
    rates = 30 * recording.orders.outer * np.linspace(0.975, 1.025, 500)
    harmonics = np.interp(np.outer(rates, [1, 2, 3]), np.fft.rfftfreq(2**19, 1 / 12_000), lines)
    expected = harmonics.prod(axis=1).max() ** (1 / 3)
    assert mean_row(signature(recording))["outer_depth"] == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("gain", [1e-6, 1e5])
def test_no_new_feature_follows_the_gain(gain):
    recording = machine("inner", **SMALL)
    louder = replace(recording, load=lambda: gain * recording.samples)
    first, second = (
        extract_features(
            [each], window_length=12_800, families=["shape", "orders", "impacts", "signature"]
        )
        for each in (recording, louder)
    )
    np.testing.assert_allclose(first.values, second.values, rtol=1e-3)
    assert not any(feature.amplitude for feature in first.features)


def test_shape_is_a_periodogram_s_bands_over_their_geometric_mean():
    recording = machine("outer", **SMALL, tones={7: 3})
    table = extract_features([recording], window_length=25_600, families=["shape"])
    power = periodogram(recording.samples[0, :25_600], window="hann")[1][1:]
    levels = np.sqrt(power.reshape(64, -1).sum(axis=1))
    np.testing.assert_allclose(table.values[0], levels / np.exp(np.log(levels).mean()), rtol=0.04)


@pytest.mark.parametrize("rpm", [500, 2900])
def test_order_bands_follow_the_shaft(rpm):
    recording = machine(None, **SMALL | {"rpm": rpm}, tones={2: 5})
    table = extract_planned(plan_any_machine([recording], turns=32, seconds=1), ["orders"])
    assert table.features[table.values[0].argmax()].title.startswith("1.5–2.5× shaft speed")


def test_impacts_are_found_with_no_speed():
    sound, struck = (replace(machine(part, **SMALL), rpm=None) for part in (None, "outer"))
    table = extract_planned(plan_any_machine([sound, struck], turns=None, seconds=1), ["impacts"])
    heights = table.to_frame()["impacts_height"]
    assert heights[sound.name].max() < 3 < 6 < heights[struck.name].min()


def test_machines_of_any_rate_and_channels_share_one_table():
    small, large = machine("inner", **SMALL), machine("inner", **LARGE)
    table = signature(small, large)
    assert not table.excluded
    assert "signature_inner_share" in table.names
    for each in (small, large):
        starts = table.windows.query("file == @each.name")["start_s"]
        assert starts.tolist() == pytest.approx([0, 32 * 60 / each.rpm], rel=0.03)


def test_the_strongest_channel_speaks_for_the_recording():
    struck, sound = machine("outer", **SMALL), machine(None, **SMALL)
    both = Recording.from_samples(
        "both",
        [sound.samples[0], struck.samples[0]],
        fs=sound.fs,
        rpm=sound.rpm,
        orders=sound.orders,
    )
    assert mean_row(signature(both))["outer_share"] == mean_row(signature(struck))["outer_share"]


@pytest.mark.parametrize(
    ("recording", "words"),
    [
        (replace(machine("inner", **LARGE), rpm=None), "the shaft speed"),
        (replace(machine("inner", **LARGE), orders=None), "the bearing"),
        (machine("inner", **LARGE, turns=10), "a window takes"),
        (machine(None, **SMALL | {"fs": 500}), "too slowly"),
    ],
)
def test_a_recording_that_cannot_be_measured_says_what_it_lacks(recording, words):
    trained = signature(machine("inner", **SMALL))
    with pytest.raises(FileError, match=words):
        extract_like([recording], trained.plan, trained.features)


def test_the_cache_notices_another_bearing_or_speed():
    recording, cache = machine("inner", **SMALL), {}
    trained = signature(recording)
    variants = (
        recording,
        replace(recording, orders=FaultOrders(7, 5, 6)),
        replace(recording, rpm=1500),
    )
    shares = [
        mean_row(extract_like([each], trained.plan, trained.features, cache=cache))["inner_share"]
        for each in variants
    ]
    assert shares[0] > 2 * max(shares[1:])
