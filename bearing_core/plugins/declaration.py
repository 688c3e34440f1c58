"""What settings and saved files know of a plugin: names and numbers, and never its code."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from bearing_core.errors import SettingError

Kind = Literal["algorithm", "feature"]
# Names go into options, links, Markdown and column headings as they are.
_NAME = re.compile(r"[^\W_]([\w .+-]{0,58}[\w+])?")


@dataclass(frozen=True)
class Slider:
    """The range of one of an estimator's parameters, and the `default` at which it starts."""

    name: str
    low: float
    high: float
    default: int | float
    log: bool = False
    whole: bool = False

    def __post_init__(self) -> None:
        if not self.name.isidentifier():
            raise SettingError(f"A slider cannot be called {self.name!r}.")
        if not -math.inf < self.low < self.high < math.inf or (self.log and self.low <= 0):
            raise SettingError(
                f"The slider {self.name} cannot run from {self.low:g} to {self.high:g}. Give the "
                "lower end first, and above 0 on a log scale."
            )


@dataclass(frozen=True)
class Declaration:
    """The description of a plugin's algorithm or feature that settings and saved files carry.

    `file` is the plugin's name without its folder, or empty for a notebook's. `version` changes
    with the code. The other fields are an algorithm's: `clusters` names its count, and a `seeded`
    one has a random start.
    """

    kind: Kind
    name: str
    file: str = ""
    version: str = ""
    clusters: str | None = None
    sliders: tuple[Slider, ...] = ()
    fuzzy: bool = False
    weighted: bool = False
    seeded: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and _NAME.fullmatch(self.name)):
            raise SettingError(
                f"The {self.kind} cannot be called {self.name!r}. Use up to 60 letters, digits, "
                "spaces and _ - . +, and begin with a letter or a digit."
            )

    @property
    def in_words(self) -> str:
        origin = f"of the plugin {self.file}" if self.file else "that was registered in Python"
        return f"the {self.kind} “{self.name}” {origin}"
