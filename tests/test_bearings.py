import math

import pytest

from bearing_core.bearings import PRESETS, FaultOrders, Geometry
from bearing_core.errors import SettingError


@pytest.mark.parametrize(
    ("preset", "published"),
    [
        ("6205 (CWRU drive end, HIT-SM)", (5.4152, 3.5848, 4.7135, 0.3983)),
        ("6203 (CWRU fan end)", (4.9469, 3.0530, 3.9874, 0.3817)),
        ("NICE (MFPT)", (4.755, 3.245, 5.113, 0.4056)),
        ("ZA-2115 (IMS)", (8.9079, 7.0921, 8.395, 0.4433)),
    ],
)
def test_presets_give_the_published_orders(preset, published):
    orders = PRESETS[preset].orders
    assert (orders.inner, orders.outer, orders.ball, orders.cage) == pytest.approx(published, 1e-3)


def test_a_thrust_bearing_has_equal_race_orders():
    orders = Geometry(10, 5, 40, contact_angle=90).orders
    assert (orders.inner, orders.outer, orders.ball, orders.cage) == pytest.approx((5, 5, 8, 0.5))


@pytest.mark.parametrize(
    ("geometry", "cause"),
    [
        ((2, 8, 39), "number of balls"),
        ((8.5, 8, 39), "whole number"),
        ((9, 0, 39), "ball diameter"),
        ((9, 8, math.nan), "pitch diameter"),
        ((9, 7.94, 1.537), "same unit"),
        ((9, 8, 39, 120), "contact angle"),
    ],
)
def test_impossible_geometry_is_refused(geometry, cause):
    with pytest.raises(SettingError, match=cause):
        Geometry(*geometry)


def test_orders_are_read_as_typed():
    assert FaultOrders.parse("5.4, 3.6,4.7") == FaultOrders(5.4, 3.6, 4.7)


@pytest.mark.parametrize("text", ["", "5.4,3.6", "a,b,c", "3.6,5.4,4.7", "5.4,3.6,-1", "inf,3,4"])
def test_bad_orders_are_refused(text):
    with pytest.raises(SettingError, match="order"):
        FaultOrders.parse(text)
