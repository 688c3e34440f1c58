"""What a reader can set in a lesson. Values travel as text, in requests as in links."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bearing_core.clustering import ALGORITHMS
from bearing_core.lessons.shapes import SIZE

Values = Mapping[str, Any]
MOST_PLACES = 16
MOST_PAINTED = 1000
# A hand sets a slider to within this share of its length.
REACH = 0.02

# To a place along a slider, and back, as in assets/live/scales.js.
_SCALES: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    "linear": (float, float),
    "log": (math.log, math.exp),
    "radius": (lambda value: math.log(-math.log(value)), lambda at: math.exp(-math.exp(at))),
}


@dataclass(frozen=True)
class Control:
    """A setting of an exhibit: a slider, a choice, or something set in the picture.

    A "place" is (x, y) in the plane of the points, and "places" are several in a row. A "painting"
    has four base-36 digits for each point. A control that is `in_picture` has no slider. Changing a
    control empties those that it `clears`. One that is `personal` is the reader's own choice, which
    Show me leaves alone. The picture may `snap` a value by up to that share of it.
    """

    name: str
    label: str
    help: str
    default: Any
    kind: Literal["number", "integer", "choice", "place", "places", "painting"] = "number"
    symbol: str = ""
    scale: str = "linear"
    span: tuple[float, float] = (0.0, 1.0)
    options: Mapping[str, str] = field(default_factory=dict)
    in_picture: bool = False
    clears: tuple[str, ...] = ()
    personal: bool = False
    snap: float = 0.0

    @property
    def is_number(self) -> bool:
        return self.kind in ("number", "integer")

    @property
    def opening(self) -> Any:
        """The value that a lesson opens with: the default, or the nearest that is on offer."""
        if self.options:
            return self.default if self.default in self.options else next(iter(self.options))
        return self.read(written(self.default))

    @property
    def takes(self) -> str:
        """The values that it accepts, in words for an error."""
        ends = " to ".join(map(written, self.span))
        forms = {"number": f"a number from {ends}", "integer": f"a whole number from {ends}"}
        return forms.get(self.kind, "[x, y]" if self.kind == "place" else "[x, y, x, y, …]")

    def read(self, text: str) -> Any:
        """The value that a text gives, held within the span. Nonsense raises ValueError."""
        match self.kind:
            case "choice" if text in self.options:
                return text
            case "number":
                return _within(text, *self.span)
            case "integer":
                return round(_within(text, *self.span))
            case "place" if text.count(",") == 1:
                return _places(text)
            case "places" if text.count(",") < 2 * MOST_PLACES:
                return _places(text) if text else ()
            case "painting" if re.fullmatch(f"([0-9a-z]{{4}}){{0,{MOST_PAINTED}}}", text):
                return text
        raise ValueError(text)

    def near(self, value: float) -> tuple[float, float]:
        """The range of values that count as this one. A slider's end can be hit exactly."""
        if value in self.span:
            return value, value
        to, back = _SCALES[self.scale]
        slack = REACH * (to(self.span[1]) - to(self.span[0]))
        low, high = sorted((back(to(value) - slack), back(to(value) + slack)))
        return low, high

    def has_ends(self, ends: list[Any]) -> bool:
        """Whether the slider can be narrowed to these two ends."""
        kinds = int if self.kind == "integer" else int | float
        numbers = self.is_number and len(ends) == 2 and all(isinstance(x, kinds) for x in ends)
        return numbers and self.span[0] <= ends[0] < ends[1] <= self.span[1]

    def narrowed(self, offer: list[Any]) -> "Control":
        """The control with only these options, or with these two ends."""
        if self.kind == "choice":
            return replace(self, options={key: self.options[key] for key in offer})
        return replace(self, span=(offer[0], offer[1]))


def _within(text: str, low: float, high: float) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return float(min(max(number, low), high))


def _places(text: str) -> tuple[float, ...]:
    parts = text.split(",")
    if len(parts) % 2:
        raise ValueError(text)
    return tuple(_within(part, 0, SIZE[index % 2]) for index, part in enumerate(parts))


def written(value: Any) -> str:
    """A value as the text of a link or a request."""
    if isinstance(value, tuple | list):
        return ",".join(map(written, value))
    return str(value).removesuffix(".0")


def declared(
    algorithm: str, name: str, default: Any, span: tuple[float, float] = (0, 1), **more: Any
) -> Control:
    """The control for a parameter that an algorithm declares."""
    parameter = ALGORITHMS[algorithm].parameter(name)
    words = parameter.help.replace("window", "point")
    kind: Any = parameter.kind
    return Control(
        name, parameter.label, words, default, kind, parameter.symbol, parameter.scale, span, **more
    )


def personal(name: str, label: str, default: Any, kind: Any, **more: Any) -> Control:
    """A control that the reader sets in the picture, and that Show me leaves alone."""
    return Control(name, label, "", default, kind, in_picture=True, personal=True, **more)


SEED = personal("seed", "Seed", 0, "integer", span=(0, 9999))
POINT = personal("point", "Point", 0, "integer", span=(0, MOST_PAINTED))
