"""Fault orders as people give them: a bearing's name, or its numbers."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from bearing_core.bearings import (
    PRESETS,
    SERIES_IN_WORDS,
    Bearing,
    FaultOrders,
    as_orders,
    number_in,
)
from bearing_core.errors import SettingError
from bearing_core.words import listed

Bearings = Mapping[str, FaultOrders]
_NONE: Bearings = MappingProxyType({})
# No bearing's name has an order's, or two numbers in a list.
_ORDERS = re.compile(r"bpf|=|\d\s*[,;]\s*(\d|$)|\d\.\d+\b", re.I)


def _terms(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())


def presets_called(name: str, own: Bearings = _NONE) -> list[str]:
    """The bearings that a name may mean. `6205` and `CWRU drive end` both mean one preset.

    The user's `own` bearings come first, and go by their whole name. Last comes a bearing number.
    """
    if mine := [key for key in own if key == name] or [
        key for key in own if _terms(key) == _terms(name) != []
    ]:
        return mine
    numbers = [number] if (number := number_in(name)) else []
    given = {*_terms(name), *numbers}
    by_type = [key for key in PRESETS if set(_terms(key.partition("(")[0])) <= given]
    by_rig = [
        key
        for key in PRESETS
        if given & {term.casefold() for term in re.findall("[A-Z]{3,}|Simulated", key)}
        and given <= set(_terms(key))
    ]
    return by_type or by_rig or numbers


def orders_of_bearing(name: str, own: Bearings = _NONE) -> FaultOrders:
    found = presets_called(name, own)
    if len(found) != 1:
        yours = f", or of your own ({listed(own)})" if own and not found else ""
        numbers = "" if found else f"a number in {SERIES_IN_WORDS}, or "
        raise SettingError(
            f"The bearing must be {numbers}one of {'; '.join(found or PRESETS)}{yours}, not "
            f"{name!r}. For any other, give its geometry or its fault orders."
        )
    if found[0] in own:
        return own[found[0]]
    return PRESETS[found[0]].orders if found[0] in PRESETS else FaultOrders.estimate(found[0])


def orders_given(bearing: Bearing, rpm: float | None = None, own: Bearings = _NONE) -> FaultOrders:
    """The fault orders of a bearing's name or number, or of whatever `as_orders` takes."""
    if isinstance(bearing, str | int) and (bearing in own or not _ORDERS.search(str(bearing))):
        return orders_of_bearing(str(bearing), own)
    return as_orders(bearing, rpm)


def in_cell(orders: FaultOrders) -> str:
    """Fault orders as the text of one cell, which `orders_in` reads back."""
    if orders.estimated_for:
        return f"{orders.estimated_for} (estimated)"
    return f"{orders.inner}; {orders.outer}; {orders.ball}"


def orders_in(text: str) -> FaultOrders:
    """Orders in one cell, bare or named, with a point or a comma; or a bearing's number."""
    if number_in(text) and not _ORDERS.search(text):
        return FaultOrders.estimate(text) if "estimated" in text else orders_of_bearing(text)
    if re.search(r"[a-df-z]", text, re.I):
        return FaultOrders.parse(re.sub(r"(?<=\d),(?!2\s*[x×*]?\s*[bB])(?=\d)", ".", text))
    numbers = re.split(r"\s*[;/|]\s*|,?\s+", text.strip())
    if len(numbers) == 3:
        text = ",".join(number.replace(",", ".") for number in numbers)
    return FaultOrders.parse(text)
