"""Unbalance, misalignment and looseness, as likely causes, from the shaft's orders in velocity."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from bearing_core.arrays import Floats, Mask
from bearing_core.diagnosis.thresholds import THRESHOLDS, Thresholds
from bearing_core.signal.vibration import ORDERS, Vibration

RotorFault = Literal["unbalance", "misalignment", "looseness"]
ROTOR_FAULTS: tuple[RotorFault, ...] = get_args(RotorFault)

_ONCE, _TWICE = ORDERS == 1, ORDERS == 2
_FURTHER = ~(_ONCE | _TWICE)


@dataclass(frozen=True)
class RotorVerdict:
    """The rotor's likely faults, and a sentence on each.

    It is `judged` if the shaft's orders are known, and a unit or peers say how much is usual.
    `times` is its velocity over that of its peers.
    """

    judged: bool = False
    faults: tuple[RotorFault, ...] = ()
    reading: str = ""
    times: float | None = None

    @property
    def code(self) -> str:
        return "+".join(self.faults) or ("none" if self.judged else "unknown")


@dataclass(frozen=True, eq=False)
class UsualRotor:
    """The peers' rms velocity and shaft orders, over the channels in `rows` together.

    A recording's orders count as raised at `rise` times these.
    """

    rows: Mask
    velocity: float
    orders: Floats
    rise: float


def judge_rotor(
    vibration: Vibration | None,
    usual: UsualRotor | None = None,
    limit_mm_s: float | None = None,
    thresholds: Thresholds = THRESHOLDS,
    *,
    damaged: bool = False,
) -> RotorVerdict:
    """Name the patterns in the shaft's orders that are large enough to be faults.

    That takes a velocity above `limit_mm_s`, or well above the peers'. A `damaged` bearing raises
    the shaft's orders itself, so then peers decide nothing.
    """
    if vibration is None or np.isnan(vibration.orders).any():
        return RotorVerdict()
    mm_s = vibration.velocity_mm_s
    if usual is None and mm_s is None:
        return RotorVerdict()
    is_rough = mm_s is not None and mm_s > (limit_mm_s or thresholds.rough_mm_s)
    rows = usual.rows if usual and not is_rough else np.array(vibration.in_mm_s)
    orders = np.linalg.norm(vibration.orders[rows], axis=0)
    velocity = float(np.linalg.norm(vibration.velocity[rows]))
    times = (
        float(np.linalg.norm(vibration.velocity[usual.rows]) / usual.velocity) if usual else None
    )
    sentences: dict[RotorFault, str] = {}
    for fault, (which, sign) in _patterns(orders, velocity, thresholds).items():
        if is_rough:
            sentences[fault] = f"{sign}, at {mm_s:,.1f} mm/s"
        elif usual:
            size, before = np.linalg.norm(orders[which]), np.linalg.norm(usual.orders[which])
            # A line that the peers lack must be as large as all that they have.
            if size >= max(usual.rise * before, usual.velocity):
                sentences[fault] = f"{sign}, which is {times:,.1f} times that of its quiet peers"
    if sentences and damaged and not is_rough:
        return RotorVerdict(times=times)
    reading = " ".join(
        f"{fault.capitalize()} is likely: {why}." for fault, why in sentences.items()
    )
    if sentences.keys() - {"unbalance"}:
        reading += " Misalignment and looseness were tried only on simulated signals."
    return RotorVerdict(True, tuple(sentences), reading, times)


def _patterns(
    orders: Floats, velocity: float, thresholds: Thresholds
) -> dict[RotorFault, tuple[Mask, str]]:
    """Each cause whose usual sign is there, with the orders that show it, and the sign in words."""
    once, twice = float(orders[_ONCE][0]), float(orders[_TWICE][0])
    least = thresholds.rotor_share * velocity**2
    if np.sum(orders**2) <= least:
        return {}
    run = _FURTHER & (orders > thresholds.run_height * orders.max())
    is_loose = run.sum() >= thresholds.run_length
    floor = thresholds.above_run * orders[run].max() if is_loose else 0.0
    found: dict[RotorFault, tuple[Mask, str]] = {}
    if twice >= thresholds.twice_over_once * once:
        if twice > floor and once**2 + twice**2 > least:
            found["misalignment"] = _TWICE, "2× is near or above 1× in the velocity"
    elif once > floor and once**2 > least:
        found["unbalance"] = _ONCE, f"1× holds {min(once / velocity, 1) ** 2:.0%} of the velocity"
    if is_loose:
        kind = "whole and half" if (ORDERS[run] % 1).any() else "whole"
        found["looseness"] = run, f"a long run of {kind} orders fills the velocity"
    return found
