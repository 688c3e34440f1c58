"""Operating conditions of a recording: speed, load, measuring point and time.

Only this module reads a stated load, and says whether two recordings are at the same duty.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from bearing_core.arrays import Floats, Mask
from bearing_core.recordings.units import SURELY_RPM, duty_unit

# An induction motor's slip, from no load to full load, lies within this share of its speed.
SAME_SPEED = 0.05
# Of the higher load. A process seldom holds its load more steadily.
SAME_LOAD = 0.2

_WHICH = (
    r"(?:motor|shaft|rotor|spindle|engine|drive|pump|fan|machine|running|operating|actual|applied"
    r"|rotation(?:al)?|rotating|radial|rel(?:ative)?|%|percent|pct)[ _-]?"
)
# The word ends there, or runs on into a unit, as in `LoadPct`.
_ENDS = r"(?:(?![a-z])|(?=(?:pct|percent|kw|hp|k?nm?|hz|rpm)$))"
_LOAD = re.compile(rf"(?:{_WHICH})?load{_ENDS}(.*)", re.I)
_SPEED = re.compile(rf"(?:(?:{_WHICH})?speed{_ENDS}|{_WHICH}(?=rpm$))(.*)", re.I)
_GROUPED = r"[1-9]\d{0,2}(?:[\s'’]\d{3})+(?:[.,]\d+)?"
_NUMBER = re.compile(rf"(?:^-)?(?:{_GROUPED}|\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?|(?<!\w)[.,]\d+)")
# A thousand and more in English, and a decimal in German.
_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Quantity:
    """A load or a speed as it was stated. A word such as `heavy` has no `value`."""

    text: str
    value: float | None = None
    unit: str = ""

    def __str__(self) -> str:
        bare = self.value is not None and self.unit and not self.text.endswith(self.unit)
        return f"{self.text} {self.unit}" if bare else self.text

    def measures_like(self, other: "Quantity") -> bool:
        """Whether both are numbers, in one unit as far as that is stated."""
        units = {self.unit.casefold(), other.unit.casefold()} - {""}
        return self.value is not None and other.value is not None and len(units) < 2

    def is_near(self, other: "Quantity", share: float) -> bool:
        if self.value is None or other.value is None or not self.measures_like(other):
            return str(self).casefold() == str(other).casefold()
        return abs(self.value - other.value) <= share * max(abs(self.value), abs(other.value))


@dataclass(frozen=True)
class Conditions:
    """The speed, load, measuring point and time of one recording.

    `rpm` is 0 for a machine that stood still, and `None` where it is not known.
    `speed_setting` is a speed that cannot be given in rpm, such as `high` or `50 %`.
    """

    rpm: float | None = None
    load: Quantity | None = None
    point: str | None = None
    time: datetime | None = None
    speed_setting: Quantity | None = None

    @classmethod
    def of(
        cls, rpm: float | None, tags: Mapping[str, str], point: str | None, time: datetime | None
    ) -> "Conditions":
        setting = None if rpm is not None else _stated(tags, speed_heading(tags), _SPEED)
        return cls(rpm, stated_load(tags), point, time, setting)

    @property
    def stopped(self) -> bool:
        return self.rpm == 0 or (self.speed_setting is not None and self.speed_setting.value == 0)

    @property
    def moment(self) -> datetime | None:
        """The time, fit to be compared with any other."""
        return self.time and as_moment(self.time)

    @property
    def duty(self) -> str:
        """The speed and load in words, or empty if neither is known."""
        parts = [f"{self.rpm:,.0f} rpm"] if self.rpm is not None else []
        parts += [f"speed {self.speed_setting}"] if self.speed_setting else []
        parts += [f"load {self.load}"] if self.load else []
        return ", ".join(parts)

    def same_speed(self, other: "Conditions") -> bool:
        """Whether the speeds agree within `SAME_SPEED`. An unknown one agrees with any."""
        if self.rpm is not None and other.rpm is not None:
            return same_speed(self.rpm, other.rpm)
        ours, theirs = self.speed_setting, other.speed_setting
        return not (ours and theirs) or ours.is_near(theirs, SAME_SPEED)

    def same_load(self, other: "Conditions") -> bool:
        return not (self.load and other.load) or same_load(self.load, other.load)

    def same_duty(self, other: "Conditions") -> bool:
        return self.same_speed(other) and self.same_load(other)


def same_speed(rpm: float, other: float) -> bool:
    return bool(same_speeds(rpm, other))


def same_speeds(rpm: Floats | float, other: Floats | float) -> Mask:
    """Whether each pair of speeds agrees, as arrays broadcast. NaN agrees with none."""
    return np.maximum(rpm, other) <= (1 + SAME_SPEED) * np.minimum(rpm, other)


def same_load(load: Quantity, other: Quantity) -> bool:
    return load.is_near(other, SAME_LOAD)


def as_moment(time: datetime) -> datetime:
    """A time that can be compared with any other. One with no offset counts as UTC."""
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def load_heading(headings: Iterable[str]) -> str | None:
    """The heading that states the load, such as `Load`, `load (%)` or `load_kw`."""
    return _heading(headings, _LOAD)


def speed_heading(headings: Iterable[str]) -> str | None:
    return _heading(headings, _SPEED)


def stated_load(tags: Mapping[str, str]) -> Quantity | None:
    return _stated(tags, load_heading(tags), _LOAD)


def stated_speed(tags: Mapping[str, str]) -> Quantity | None:
    return _stated(tags, speed_heading(tags), _SPEED)


def are_rpm(speeds: Sequence[Quantity]) -> bool:
    """Whether a column of speeds is in rpm: it says so, or they are too high for Hz or percent."""
    units = {each.unit.casefold() for each in speeds}
    if not speeds or any(each.value is None for each in speeds) or units - {"", "rpm"}:
        return False
    return "rpm" in units or max(each.value or 0 for each in speeds) > SURELY_RPM


@lru_cache(10_000)
def quantity(text: str, unit: str = "") -> Quantity:
    """The first number in `2 hp`, `0,3` or `1 100`. `unit` holds where the text has none."""
    text = text.strip()
    found = _NUMBER.search(text)
    if not found or _AMBIGUOUS.fullmatch(found[0]):
        return Quantity(text)
    digits = re.sub(r"[\s'’]", "", found[0])
    *whole, last = re.split("[.,]", digits)
    marks = re.findall("[.,]", digits)
    is_decimal = marks and marks.count(marks[-1]) == 1
    value = float("".join(whole) + ("." if is_decimal else "") + last)
    return Quantity(text, value, text[found.end() :].strip() or unit)


def _heading(headings: Iterable[str], form: re.Pattern[str]) -> str | None:
    """The plainest heading of a form: `load`, then `load_kw`, `fan load` and `load zone`."""

    def rank(match: re.Match[str]) -> tuple[bool, int, bool]:
        return bool(match[1]) and not duty_unit(match[1]), match.start(1), bool(match[1])

    best = min(filter(None, map(form.fullmatch, headings)), key=rank, default=None)
    return best and best[0]


def _stated(tags: Mapping[str, str], heading: str | None, form: re.Pattern[str]) -> Quantity | None:
    if heading is None or not (text := str(tags[heading]).strip()):
        return None
    return quantity(text, duty_unit(form.sub(r"\1", heading)))
