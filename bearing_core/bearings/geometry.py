"""Bearing geometry, and the rates at which each damaged part strikes."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from bearing_core.bearings.catalogue import SIZES, likeliest_design, number_in, plausible_designs
from bearing_core.errors import SettingError

Fault = Literal["inner", "outer", "ball", "cage"]
FAULTS: tuple[Fault, ...] = get_args(Fault)
PART_NAMES: dict[Fault, str] = {
    "inner": "inner race",
    "outer": "outer race",
    "ball": "ball",
    "cage": "cage",
}
ABBREVIATIONS: dict[Fault, str] = {
    "inner": "BPFI",
    "outer": "BPFO",
    "ball": "2 × BSF",
    "cage": "FTF",
}

_MOST_BALLS = 1000
# The least share of the pitch circle that balls fill. Inches beside millimetres give under 4%.
_LEAST_FILL = 0.1
_ROUNDED_ORDERS = 1.1
_HIGHEST_OTHER = {"orders": 1000.0, "Hz": 1e6}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_SPELLINGS: dict[str, tuple[Fault, int]] = {
    **{fault: (fault, 1) for fault in FAULTS},
    "bpfi": ("inner", 1),
    "bpfo": ("outer", 1),
    "bsf": ("ball", 2),
    "2bsf": ("ball", 1),
    "ftf": ("cage", 1),
}
_NAMED = re.compile(
    rf"(2\s*[x×*]?\s*bsf|{'|'.join(_SPELLINGS)}|rpm)\s*[=:]?\s*({_NUMBER})\s*(hz|[x×])?", re.I
)


def require_positive(name: str, value: float) -> None:
    if not (math.isfinite(value) and value > 0):
        raise SettingError(f"The {name} must be a number above 0, not {value:g}.")


@dataclass(frozen=True, repr=False)
class FaultOrders:
    """Impacts per shaft turn: BPFI, BPFO, and twice the ball spin (2 × BSF).

    With `estimated_for`, a bearing number, they are only the likeliest of its `candidates`.
    """

    inner: float
    outer: float
    ball: float
    estimated_for: str | None = None

    def __repr__(self) -> str:
        # It goes into the digests that saved analyses hold, so known orders keep their form.
        given = [f"{name}={value!r}" for name, value in vars(self).items() if value is not None]
        return f"FaultOrders({', '.join(given)})"

    @property
    def in_words(self) -> str:
        head, places = (f"{self.estimated_for}, estimated: ", 1) if self.estimated_for else ("", 3)
        return head + ", ".join(
            f"{ABBREVIATIONS[part]} {self.of(part):.{places}f}" for part in FAULTS[:3]
        )

    def __post_init__(self) -> None:
        if self.estimated_for is not None and self.estimated_for not in SIZES:
            raise SettingError(f"No size is known for the bearing {self.estimated_for!r}.")
        for fault in ("inner", "outer", "ball"):
            require_positive(f"{fault} order", getattr(self, fault))
        if self.inner < self.outer:
            raise SettingError(
                f"The inner order, BPFI ({self.inner:g}), is below the outer order, BPFO "
                f"({self.outer:g}), which no bearing allows. Exchange them."
            )
        if cause := self._impossibility():
            given = f"BPFI {self.inner:g}, BPFO {self.outer:g} and 2 × BSF {self.ball:g}"
            raise SettingError(f"No bearing has the fault orders {given}. {cause}")

    def _impossibility(self) -> str | None:
        """Why no bearing has these orders, if so. They fix the balls n and q = (d/D) cos φ."""
        n = self.inner + self.outer
        q = (self.inner - self.outer) / n
        adding = f"BPFI and BPFO add up to the number of balls, and these give {n:g}."
        if round(n) < 3:
            return f"{adding} Give them in multiples of the shaft speed."
        largest = _ROUNDED_ORDERS * math.sin(math.pi / n)
        if n > _MOST_BALLS or q > largest:
            return f"{adding} If they are in hertz, say so, and give the speed that they hold for."
        if abs(n - round(n)) > 0.25:
            return f"{adding} Check them for a mistyped digit."
        least = (1 - q**2) / largest
        most = 1.25 * (1 - q**2) / max(q, _LEAST_FILL * math.pi / n)
        if least <= self.ball <= most:
            return None
        remedy = "If it is BSF, double it." if least <= 2 * self.ball <= most else "Check it."
        return f"With those races, 2 × BSF lies from {least:.2g} to {most:.3g}. {remedy}"

    @classmethod
    def estimate(cls, number: str) -> "FaultOrders":
        """The likeliest orders of a bearing of the 60, 62 or 63 series, such as `6206-2RS`."""
        if (known := number_in(number)) is None:
            raise SettingError(f"No size is known for the bearing {number!r}.")
        orders = Geometry(*likeliest_design(known)).orders
        return cls(round(orders.inner, 4), round(orders.outer, 4), round(orders.ball, 4), known)

    @property
    def candidates(self) -> tuple["FaultOrders", ...]:
        """The possible orders: these if they are known, or else those of each plausible design."""
        return _candidates(self.estimated_for) if self.estimated_for else (self,)

    @property
    def caveat(self) -> str | None:
        """The sentence that goes with estimated orders."""
        if not self.estimated_for:
            return None
        counts = [balls for balls, _, _ in plausible_designs(self.estimated_for)]
        balls = " to ".join(map(str, sorted({min(counts), max(counts)})))
        return (
            f"The fault orders are estimated from the size of a {self.estimated_for}, which may "
            f"have {balls} balls."
        )

    @classmethod
    def parse(cls, text: str, rpm: float | None = None) -> "FaultOrders":
        """Read `INNER,OUTER,BALL`, or named values such as `BPFO=3.58,BPFI=5.42,BSF=2.36`.

        Values in hertz (`BPFO=107Hz`) hold for `rpm`, or for a speed among them (`rpm=1797`).
        """
        if named := _NAMED.findall(text):
            return cls._from_named(text, named, rpm)
        try:
            inner, outer, ball = map(float, text.split(","))
        except ValueError:
            raise SettingError(
                f"Fault orders are three numbers, INNER,OUTER,BALL, not {text!r}. For a 6205 "
                "bearing they are 5.4152,3.5848,4.7135, or by name BPFI=5.415,BPFO=3.585,BSF=2.357."
            ) from None
        return cls(inner, outer, ball)

    @classmethod
    def _from_named(
        cls, text: str, named: list[tuple[str, str, str]], rpm: float | None
    ) -> "FaultOrders":
        keys = [re.sub(r"[\sx×*]", "", name.casefold()) for name, _, _ in named]
        values = dict(zip(keys, (float(number) for _, number, _ in named), strict=True))
        rpm = values.pop("rpm", rpm)
        parts = {_SPELLINGS[key][0]: value * _SPELLINGS[key][1] for key, value in values.items()}
        repeated = len(parts) < len(keys) - ("rpm" in keys)
        parts.pop("cage", None)
        if len(parts) < 3 or repeated or _NAMED.sub("", text).strip(" ,;"):
            raise SettingError(
                "Named fault orders are BPFO, BPFI, and BSF or 2xBSF, once each, as in "
                f"BPFO=3.585,BPFI=5.415,BSF=2.357, not {text!r}."
            )
        if not any(unit.casefold() == "hz" for _, _, unit in named):
            return cls(parts["inner"], parts["outer"], parts["ball"])
        if rpm is None:
            raise SettingError(
                "Fault frequencies in hertz need the speed that they hold for, to become orders. "
                "Add it, as in rpm=1797."
            )
        return cls.from_hertz(**parts, rpm=rpm)

    @classmethod
    def from_hertz(cls, inner: float, outer: float, ball: float, rpm: float) -> "FaultOrders":
        """The orders of fault frequencies at a speed, corrected to give a whole number of balls."""
        require_positive("shaft speed", rpm)
        require_positive("inner and outer frequency", min(inner, outer))
        shaft_hz = rpm / 60
        n = (inner + outer) / shaft_hz
        if math.isfinite(n) and abs(round(n) / n - 1) < 0.04:
            shaft_hz = (inner + outer) / round(n)
        return cls(inner / shaft_hz, outer / shaft_hz, ball / shaft_hz)

    @property
    def cage(self) -> float:
        """The cage order, FTF = BPFO / (BPFI + BPFO), since those add up to the balls."""
        return self.outer / (self.inner + self.outer)

    def of(self, fault: Fault) -> float:
        return getattr(self, fault)

    def modulation(self, fault: Fault) -> float | None:
        """The order at which a fault passes through the load zone: its sidebands' spacing."""
        return {"inner": 1.0, "ball": self.cage}.get(fault)


@dataclass(frozen=True)
class Geometry:
    """A bearing's balls and pitch circle, in any one unit. The contact angle is in degrees."""

    n_balls: int
    ball_diameter: float
    pitch_diameter: float
    contact_angle: float = 0.0

    def __post_init__(self) -> None:
        if not (3 <= self.n_balls <= _MOST_BALLS and float(self.n_balls).is_integer()):
            raise SettingError(
                f"The number of balls must be a whole number from 3 to {_MOST_BALLS}, "
                f"not {self.n_balls:g}."
            )
        require_positive("ball diameter", self.ball_diameter)
        require_positive("pitch diameter", self.pitch_diameter)
        if not 0 <= self.contact_angle <= 90:
            raise SettingError(
                f"The contact angle must be from 0 to 90 degrees, not {self.contact_angle:g}."
            )
        # Rounded catalogue sizes make a full-complement bearing look slightly overfull.
        if self.ball_diameter > 1.02 * self.pitch_diameter * math.sin(math.pi / self.n_balls):
            raise SettingError(
                f"{self.n_balls:g} balls of diameter {self.ball_diameter:g} do not fit on a pitch "
                f"diameter of {self.pitch_diameter:g}. Give both diameters in the same unit, "
                "and count the balls of one row."
            )
        if self.n_balls * self.ball_diameter < _LEAST_FILL * math.pi * self.pitch_diameter:
            raise SettingError(
                f"{self.n_balls:g} balls of diameter {self.ball_diameter:g} would leave a pitch "
                f"diameter of {self.pitch_diameter:g} nearly empty. Give both diameters in the "
                "same unit, not one in inches and one in millimetres."
            )

    @classmethod
    def parse(cls, text: str) -> "Geometry":
        """Read `N,BALL,PITCH` or `N,BALL,PITCH,ANGLE`."""
        try:
            n_balls, *sizes = map(float, text.split(","))
        except ValueError:
            sizes = []
        if len(sizes) not in {2, 3}:
            raise SettingError(
                f"A geometry is N,BALL,PITCH[,ANGLE], not {text!r}: the number of balls, both "
                "diameters in one unit, and the contact angle. For a 6205 it is 9,7.94,39.04."
            )
        return cls(int(n_balls) if n_balls.is_integer() else n_balls, *sizes)  # type: ignore[arg-type]

    @property
    def orders(self) -> FaultOrders:
        """BPFI = n(1 + q)/2, BPFO = n(1 − q)/2 and 2 × BSF = (D/d)(1 − q²); q = (d/D) cos φ."""
        ratio = self.ball_diameter / self.pitch_diameter
        q = ratio * math.cos(math.radians(self.contact_angle))
        return FaultOrders(
            inner=self.n_balls * (1 + q) / 2,
            outer=self.n_balls * (1 - q) / 2,
            ball=(1 - q**2) / ratio,
        )


@cache
def _candidates(number: str) -> tuple[FaultOrders, ...]:
    return tuple(Geometry(*design).orders for design in plausible_designs(number))


Bearing = FaultOrders | Geometry | Sequence[float] | str


def as_orders(bearing: Bearing, rpm: float | None = None) -> FaultOrders:
    """The fault orders of a geometry, of three numbers, or of what `FaultOrders.parse` reads."""
    if isinstance(bearing, FaultOrders):
        return bearing
    if isinstance(bearing, Geometry):
        return bearing.orders
    spelled = isinstance(bearing, str) or not isinstance(bearing, Iterable)
    return FaultOrders.parse(str(bearing) if spelled else ",".join(map(str, bearing)), rpm)


@dataclass(frozen=True)
class OtherFrequency:
    """A rate of the machine that is not the bearing's, such as a belt's, vane pass or gear mesh.

    It is in multiples of the shaft speed, or in hertz if it does not follow the shaft.
    """

    name: str
    value: float
    unit: Literal["orders", "Hz"] = "orders"

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise SettingError("Give each of the machine's other frequencies a name.")
        if self.unit not in _HIGHEST_OTHER:
            raise SettingError(f"{self.name} must be in orders or Hz, not in {self.unit!r}.")
        if not 0.01 <= self.value <= _HIGHEST_OTHER[self.unit]:
            raise SettingError(
                f"{self.name} must be from 0.01 to {_HIGHEST_OTHER[self.unit]:,.0f} {self.unit}, "
                f"not {self.value:g}."
            )

    def __str__(self) -> str:
        return f"{self.name}={self.value:.10g}{'Hz' if self.unit == 'Hz' else 'x'}"

    @classmethod
    def parse(cls, text: str) -> "OtherFrequency":
        """Read `belt=0.42x` or `mesh=1200Hz`, as `str` writes them. A bare number is an order."""
        found = re.fullmatch(rf"(.+)=\s*({_NUMBER})\s*(?:(hz)|[x×])?\s*", text, re.I | re.S)
        if not found:
            raise SettingError(
                "Another frequency is a name and an order or hertz, as in belt=0.42x or "
                f"mesh=1200Hz, not {text!r}."
            )
        return cls(found[1].strip(), float(found[2]), "Hz" if found[3] else "orders")

    def hz(self, shaft_hz: float) -> float:
        return self.value if self.unit == "Hz" else self.value * shaft_hz


SIMULATED_BEARING = Geometry(13, 7.5, 52.0)

# Diameters in millimetres.
PRESETS: dict[str, Geometry] = {
    "6205 (CWRU drive end, HIT-SM)": Geometry(9, 7.94, 39.04),
    "6203 (CWRU fan end)": Geometry(8, 6.746, 28.499),
    "NICE (MFPT)": Geometry(8, 5.969, 31.623),
    "ZA-2115 (IMS)": Geometry(16, 8.407, 71.501, 15.17),
    "Simulated rig": SIMULATED_BEARING,
}
