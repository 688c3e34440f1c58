"""Bearing geometry, and the rates at which each damaged part strikes."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from bearing_core.errors import SettingError

Fault = Literal["inner", "outer", "ball", "cage"]
FAULTS: tuple[Fault, ...] = get_args(Fault)
PART_NAMES: dict[Fault, str] = {
    "inner": "inner race",
    "outer": "outer race",
    "ball": "ball",
    "cage": "cage",
}


def require_positive(name: str, value: float) -> None:
    if not (math.isfinite(value) and value > 0):
        raise SettingError(f"The {name} must be a number above 0, not {value:g}.")


@dataclass(frozen=True)
class FaultOrders:
    """Impacts per shaft turn, with the outer ring at rest. `ball` is twice the ball spin."""

    inner: float
    outer: float
    ball: float

    def __post_init__(self) -> None:
        for fault in ("inner", "outer", "ball"):
            require_positive(f"{fault} order", getattr(self, fault))
        if self.inner < self.outer:
            raise SettingError(
                f"The inner order ({self.inner:g}) is below the outer order ({self.outer:g}), "
                "which no bearing allows. Give them as INNER,OUTER,BALL."
            )

    @classmethod
    def parse(cls, text: str) -> "FaultOrders":
        """Read `INNER,OUTER,BALL`."""
        try:
            inner, outer, ball = map(float, text.split(","))
        except ValueError:
            raise SettingError(
                f"Fault orders are three numbers, INNER,OUTER,BALL, not {text!r}. "
                "For a 6205 bearing they are 5.4152,3.5848,4.7135."
            ) from None
        return cls(inner, outer, ball)

    @property
    def cage(self) -> float:
        """The race orders add up to the number of balls, so they fix the cage's too."""
        return self.outer / (self.inner + self.outer)

    def of(self, fault: Fault) -> float:
        return getattr(self, fault)

    def modulation(self, fault: Fault) -> float | None:
        """The order at which a fault passes through the load zone: its sidebands' spacing."""
        return {"inner": 1.0, "ball": self.cage}.get(fault)


@dataclass(frozen=True)
class Geometry:
    """Both diameters are in one unit, any unit. The contact angle is in degrees."""

    n_balls: int
    ball_diameter: float
    pitch_diameter: float
    contact_angle: float = 0.0

    def __post_init__(self) -> None:
        if not (self.n_balls >= 3 and float(self.n_balls).is_integer()):
            raise SettingError(
                f"The number of balls must be a whole number from 3 up, not {self.n_balls:g}."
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

    @property
    def orders(self) -> FaultOrders:
        """With q = (d/D) cos φ: inner n(1 + q)/2, outer n(1 − q)/2, ball (D/d)(1 − q²)."""
        ratio = self.ball_diameter / self.pitch_diameter
        q = ratio * math.cos(math.radians(self.contact_angle))
        return FaultOrders(
            inner=self.n_balls * (1 + q) / 2,
            outer=self.n_balls * (1 - q) / 2,
            ball=(1 - q**2) / ratio,
        )


SIMULATED_BEARING = Geometry(13, 7.5, 52.0)

# Diameters in millimetres.
PRESETS: dict[str, Geometry] = {
    "6205 (CWRU drive end, HIT-SM)": Geometry(9, 7.94, 39.04),
    "6203 (CWRU fan end)": Geometry(8, 6.746, 28.499),
    "NICE (MFPT)": Geometry(8, 5.969, 31.623),
    "ZA-2115 (IMS)": Geometry(16, 8.407, 71.501, 15.17),
    "Simulated rig": SIMULATED_BEARING,
}
