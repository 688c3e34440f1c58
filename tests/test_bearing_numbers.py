"""Bearings by number: the estimates, and that they stay estimates wherever they are kept."""

from dataclasses import replace

import numpy as np
import pytest

import bearing_core as bc
from bearing_core.bearings import PRESETS, SIZES, FaultOrders
from bearing_core.errors import SettingError
from bearing_core.projects.own_bearings import NameTakenError, OwnBearings
from bearing_core.recordings.metadata.orders import in_cell, orders_in, orders_of_bearing
from bearing_core.storage import OWNER

# BPFI, BPFO and BSF from Timken's catalogue of housed units, table A-9, by the size of their rings.
TIMKEN = {
    "6004": (5.422, 3.578, 2.339),
    "6006": (6.412, 4.588, 2.933),
    "6202": (4.875, 3.125, 2.175),
    "6204": (4.948, 3.052, 1.992),
    "6206": (5.432, 3.568, 2.311),
    "6208": (5.453, 3.547, 2.256),
    "6209": (5.379, 3.621, 2.461),
    "6210": (5.907, 4.093, 2.665),
    "6213": (5.901, 4.099, 2.685),
    "6303": (4.455, 2.545, 1.696),
    "6306": (4.426, 2.574, 1.757),
    "6307": (4.994, 3.006, 1.888),
    "6309": (4.963, 3.037, 1.955),
    "6312": (4.936, 3.064, 2.020),
    "6318": (4.907, 3.093, 2.091),
}
KNOWN = {number: FaultOrders(i, o, 2 * spin) for number, (i, o, spin) in TIMKEN.items()} | {
    name[:4]: geometry.orders for name, geometry in PRESETS.items() if name[:4] in SIZES
}


@pytest.mark.parametrize("number", KNOWN)
def test_a_real_design_is_among_the_candidates(number):
    def error(orders):
        return max(abs(orders.of(p) / KNOWN[number].of(p) - 1) for p in ("inner", "outer", "ball"))

    assert min(map(error, FaultOrders.estimate(number).candidates)) < 0.02


def test_every_number_has_its_likeliest_count_among_a_few_candidates():
    for number in SIZES:
        orders = FaultOrders.estimate(number)
        counts = {round(each.inner + each.outer) for each in orders.candidates}
        assert round(orders.inner + orders.outer) in counts
        assert len(orders.candidates) < 40
    assert (SIZES["6000"], SIZES["6309"], SIZES["6230"]) == ((10, 26), (45, 100), (150, 270))


@pytest.mark.parametrize("name", ["6206", "SKF 6206-2RS1/C3", "6206ZZ", "62062rs", "6206.2ZR"])
def test_makers_and_suffixes_do_not_change_the_bearing(name):
    assert orders_of_bearing(name) == orders_in(name) == FaultOrders.estimate("6206")
    assert orders_of_bearing(name.replace("6206", "6205")).estimated_for is None


@pytest.mark.parametrize("name", ["62206", "16206", "6223", "6406", "6206 or 6207"])
def test_other_series_are_refused(name):
    with pytest.raises(SettingError, match="6200–6230"):
        orders_of_bearing(name)


def test_an_estimate_stays_one_in_a_table_a_list_and_a_saved_analysis(tmp_path):
    orders = FaultOrders.estimate("6309")
    assert orders_in(in_cell(orders)) == orders
    (own := OwnBearings(tmp_path)).add({"pump": orders})
    assert own.all() == {"pump": orders}
    recordings = [replace(each, orders=orders) for each in bc.simulate_rig()[:3]]
    bc.analyze(recordings, bc.Settings(n_clusters=2)).save(tmp_path / "a.lens")
    origins = bc.load(tmp_path / "a.lens").space.table.origins.values()
    assert {each.orders for each in origins} == {orders}


def test_a_kept_bearing_is_replaced_only_on_request(tmp_path):
    own, (first, second) = OwnBearings(tmp_path), (KNOWN["6206"], KNOWN["6309"])
    own.add({"pump": first})
    own.add({"pump": first})
    with pytest.raises(NameTakenError, match="pump"):
        own.add({"fan": second, "pump": second})
    assert own.all() == {"pump": first}
    own.add({"pump": second}, replace=True)
    assert own.all() == {"pump": second}


def test_python_knows_the_users_own_bearings(tmp_path, monkeypatch):
    monkeypatch.setenv("BEARING_LENS_HOME", str(tmp_path / "home"))
    OwnBearings(tmp_path / "home" / OWNER).add({"pump DE": KNOWN["6206"]})
    np.save(file := tmp_path / "a.npy", np.random.default_rng(0).normal(size=4000))
    (labels := tmp_path / "labels.csv").write_text("file,bearing\na.npy,pump DE\n")
    assert bc.read(file, fs=1000, labels=labels)[0].orders == KNOWN["6206"]
    assert bc.read(file, fs=1000, orders="Pump DE")[0].orders == KNOWN["6206"]
    assert bc.read(file, fs=1000, orders="6309-2Z")[0].orders == FaultOrders.estimate("6309")


@pytest.mark.parametrize("balls", [8, 9, 10])
@pytest.mark.parametrize("part", ["inner", "outer"])
def test_the_part_is_named_whichever_number_of_balls_the_maker_chose(balls, part):
    real = bc.Geometry(balls, {8: 10.3, 9: 9.525, 10: 8.731}[balls], 46).orders
    time = np.arange(40_000) / 20_000
    strikes = np.diff(np.floor(25 * real.of(part) * time), prepend=0)
    load = 1 + (part == "inner") * np.cos(2 * np.pi * 25 * time)
    ringing = np.exp(-900 * time[:200]) * np.sin(2 * np.pi * 4000 * time[:200])
    signal = np.convolve(strikes * load, ringing)[: len(time)] + np.sin(2 * np.pi * 25 * time) / 5
    signal += np.random.default_rng(0).normal(0, 0.05, len(time))
    verdict = bc.name_fault(signal, 20_000, 1500, "6206-2RS")
    assert verdict.fault == part
    assert "estimated from the size of a 6206" in verdict.reading
