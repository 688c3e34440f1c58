"""Naming on the public recordings. `benchmarks.naming` runs all of them through every hard case."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bearing_core.diagnosis import verdict_on
from bearing_core.recordings import Layout, orders_of_bearing, read
from harness import naming as cases


def outcomes(recordings):
    return Counter(cases.outcome(each.label, verdict_on(each).fault) for each in recordings)


def having(recordings, *truths):
    return [each for each in recordings if each.label in truths]


@pytest.fixture(scope="module")
def adi(data):
    return cases.adi()


@pytest.fixture(scope="module")
def cwru(data):
    return {each.name.removesuffix(".mat"): each for each in cases.cwru()}


@pytest.fixture(scope="module")
def races(adi, cwru):
    """A few of each rig, cut short."""
    chosen = [cwru[name] for name in ("105", "130", "169", "234", "278", "294")]
    chosen += having(cases.hit_sm(), *cases.RACES)[::4] + cases.mfpt() + having(adi, "inner")[::3]
    chosen += [each for each in having(adi, "outer") if each.tags["load"] == "11lb"][::2]
    return [cases.with_samples(each, each.between(0, int(3 * each.fs))) for each in chosen]


@pytest.fixture(scope="module")
def sound(adi, cwru):
    return [cwru["97"], *having(adi, "none")[::4], *having(cases.ims(every=24), "none")]


def test_a_rig_with_orders_near_whole_numbers(adi):
    found = outcomes(having(adi, *cases.RACES))
    assert found["right"] >= 20
    assert not found["wrong"]
    assert outcomes(having(adi, "none")) == {"right": 42}
    balls = outcomes(each for each in having(adi, "ball") if each.tags["grade"] == "heavy")
    assert balls["right"] + balls["undecided"] >= 3
    assert not balls["wrong"]


def test_the_rigs_of_the_first_release(cwru):
    found = outcomes([*having(cwru.values(), *cases.RACES), *cases.hit_sm(), *cases.mfpt()])
    assert found["right"] >= 51 + 3
    assert not found["wrong"]
    balls = outcomes(having(cwru.values(), "ball"))
    assert balls["right"] + balls["undecided"] >= 8
    assert not balls["wrong"]
    assert set(outcomes(cases.ims(every=6))) == {"right"}


@pytest.mark.parametrize("factor", [0.9, 1.1])
def test_a_speed_that_is_ten_percent_off(races, factor):
    found = outcomes(replace(each, rpm=factor * each.rpm) for each in races)
    assert found["right"] >= 0.85 * len(races)
    assert not found["wrong"]


@pytest.mark.parametrize("missing", ["orders", "rpm"])
def test_no_bearing_or_no_speed(races, sound, missing):
    found = outcomes(replace(each, **{missing: None}) for each in races)
    assert found["right"] + found["undecided"] >= 0.8 * len(races)
    assert not found["wrong"]
    assert set(outcomes(replace(each, **{missing: None}) for each in sound)) == {"right"}


def test_a_drift_without_a_tachometer(races):
    found = outcomes(cases.drifting(each, 0.09 * (-1) ** n) for n, each in enumerate(races))
    assert found["right"] >= len(races) - 1
    assert not found["wrong"]


def test_an_outer_fault_on_order_three(cwru):
    verdict = verdict_on(cases.on_order_three(cwru["130"], verdict_on(cwru["130"]).impact_hz))
    assert verdict.fault == "bearing"
    assert "outer race" in verdict.reading
    assert "3 times a turn" in verdict.reading


def test_inverters_and_belts_are_not_accused(sound):
    rng = np.random.default_rng(0)
    assert set(outcomes(cases.with_inverter(each, rng) for each in sound)) == {"right"}
    belts = [verdict_on(cases.with_belt(each, rng, each.orders.cage)) for each in sound]
    assert {each.fault for each in belts} == {"none"}
    assert sum("a belt" in each.reading for each in belts) >= 0.9 * len(belts)


def test_a_spike_hides_no_fault(cwru):
    verdict = verdict_on(cases.spiked_second(cwru["105"]))
    assert (verdict.fault, verdict.quality.code) == ("inner", "spikes")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("file", "layout"),
    [
        ("tachometer_no_header.csv", Layout(fs=20_000)),
        ("encoder.mat", Layout(fs=100_000, pulses=1024)),
        ("pulse_times.mat", Layout(fs=20_000, pulses=2)),
        ("speed_column.csv", None),
        ("speed_and_current.mat", None),
    ],
)
def test_every_kind_of_speed_channel(data, file, layout):
    path = data / "made" / "speed" / file
    verdict = verdict_on(read(path, layout=layout, orders=orders_of_bearing("6205"))[0])
    assert (verdict.fault, verdict.speed_confirmed) == ("outer", True)
    assert verdict.rpm == pytest.approx(1500, rel=0.002)
