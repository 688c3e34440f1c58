"""The rotor's faults and velocity, on simulated signals whose mm/s are known in closed form."""

from dataclasses import replace

import numpy as np
import pytest

from bearing_core.diagnosis import judge_together, pool_verdicts, verdict_on
from bearing_core.diagnosis.faults.peers import Peers
from bearing_core.signal.vibration import ORDERS, measure_vibration
from harness.impacts import ROTORS, rotor


@pytest.mark.parametrize("rpm", [200, 500, 1480, 2960])
def test_velocity_and_orders_are_those_put_in(rpm):
    found = measure_vibration(rotor({1: 12, 2: 5}, rpm, seconds=8), 1.02 * rpm)
    assert found.velocity_mm_s == pytest.approx(13, rel=0.01)
    assert found.orders[0, np.isin(ORDERS, (1, 2))] == pytest.approx([12, 5], rel=0.02)
    assert found.band_hz == (2 if rpm < 720 else 10, 1000)


@pytest.mark.parametrize("state", ROTORS)
def test_a_rough_machine_needs_no_peers(state):
    verdict = verdict_on(rotor(ROTORS[state]))
    assert (verdict.rotor, verdict.fault) == (state, "none")
    assert ("on simulated signals" in verdict.reading) == (state not in ("none", "unbalance"))


@pytest.mark.parametrize("state", ROTORS)
def test_without_a_unit_only_peers_decide(state):
    own, peer = rotor(ROTORS[state], unit=None), rotor(ROTORS["none"], unit=None, seed=1)
    assert verdict_on(own).rotor == "unknown"
    assert judge_together([own, peer], [verdict_on(own), verdict_on(peer)])[0].rotor == state


def test_a_slow_machine_that_shakes_is_named_with_or_without_its_speed():
    for rpm in (500, None):
        verdict = verdict_on(replace(rotor({1: 12, 2: 1, 3: 0.5}, 500, seconds=4), rpm=rpm))
        assert (verdict.name, round(verdict.velocity_mm_s)) == ("Unbalance", 12)
        assert verdict.reading.startswith("Unbalance is likely")


def test_the_machine_s_class_says_what_is_rough():
    verdict = verdict_on(rotor({1: 3.5}))
    assert verdict.rotor == "none"
    assert Peers([]).judge(verdict, limit_mm_s=2.8).rotor == "unbalance"


def test_a_rough_machine_without_the_shaft_s_orders_has_no_rotor_fault():
    assert verdict_on(rotor({1: 1, 4.37: 9})).rotor == "none"


def test_a_cluster_takes_the_rotor_s_name_even_at_a_rate_too_slow_for_bearings():
    rough, smooth = (verdict_on(rotor(ROTORS[each], fs=1000)) for each in ("unbalance", "none"))
    pooled = pool_verdicts([rough, rough, smooth])
    assert (pooled.name, pooled.fault) == ("Unbalance", "unknown")
    assert pooled.shares == pytest.approx({"unbalance": 2 / 3})
