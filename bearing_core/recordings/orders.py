"""Fault orders as people give them: a bearing's name, or the three numbers."""

import re

from bearing_core.bearings import PRESETS, FaultOrders
from bearing_core.errors import SettingError


def _terms(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())


def presets_called(name: str) -> list[str]:
    """`6205`, `SKF 6205-2RS` and `CWRU drive end` all mean one preset, and `2` means none."""
    given = set(_terms(name))
    by_type = [key for key in PRESETS if set(_terms(key.partition("(")[0])) <= given]
    by_rig = [
        key
        for key in PRESETS
        if given & {term.casefold() for term in re.findall("[A-Z]{3,}|Simulated", key)}
        and given <= set(_terms(key))
    ]
    return by_type or by_rig


def orders_of_bearing(name: str) -> FaultOrders:
    found = presets_called(name)
    if len(found) != 1:
        raise SettingError(
            f"The bearing must be one of {'; '.join(found or PRESETS)}, not {name!r}. "
            "For any other, give its fault orders."
        )
    return PRESETS[found[0]].orders


def orders_in(text: str) -> FaultOrders:
    """Three numbers in one cell, where a comma may also be the decimal mark."""
    numbers = re.split(r"\s*[;/|]\s*|,?\s+", text.strip())
    if len(numbers) == 3:
        text = ",".join(number.replace(",", ".") for number in numbers)
    return FaultOrders.parse(text)
