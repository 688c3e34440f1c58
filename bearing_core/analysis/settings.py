"""Everything that decides a result, apart from the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import msgspec
import numpy as np

from bearing_core.clustering import ALGORITHMS, Algorithm, Parameter
from bearing_core.clustering.plugin_algorithm import algorithm_of
from bearing_core.errors import SettingError
from bearing_core.features.families.catalogue import require_families
from bearing_core.plugins.declaration import Declaration

PURPOSES = {
    "states": "Tell these recordings apart",
    "faults": "Recognise faults on other machines",
}
SELECTIONS = {
    "auto": "Automatic",
    "separation": "Separation",
    "information-gain": "Information gain",
    "pca": "PCA",
    "all": "All features",
    "by-hand": "By hand",
    "comparison-pair": "Pair of Li et al. (2018)",
    "efdse-pair": "EFDSE study's pair",
}
# These take the papers' windows and features, and take nothing out of them.
PUBLISHED_SELECTIONS = ("information-gain", "comparison-pair", "efdse-pair")
SCALINGS = {"log": "Logarithm, then 0 to 1", "linear": "0 to 1", "none": "As they are"}
MOST_LABEL_WEIGHT = 1000

# A recording's key, the start and end of a stretch of it in seconds, and that stretch's label.
WindowLabel = tuple[str, float, float, str]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of an analysis. What is None or missing is chosen from the data.

    `parameters` holds the algorithm's own values, such as `{"m": 1.5}`. `features` names features
    to use by hand. `pair` narrows the chosen features to two, which are then the plane. `only`
    keeps the windows with one value of their metadata, such as `("speed", "1,797 rpm")`. `balance`
    weighs classes equally, or recordings if there are no labels. `healthy` is the label that means
    healthy; an empty text says that none does. `purpose` is one of `PURPOSES`. `families` are
    those to choose features from. `compensate` takes the effect of speed and load out of them.

    `label_weight` is how hard labels steer the fuzzy algorithms: by default 1, or 0 if every
    recording has one. `window_labels` are those given on the Tune page, over the recordings' own.

    `plugin` is filled in for an algorithm of the user's. It keeps settings whole where the plugin
    is not loaded, and makes them other settings, to every cache, once it has been edited.
    """

    algorithm: str = "fcm"
    n_clusters: int | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    balance: bool = True
    use_labels: bool = True
    label_weight: float | None = None
    window_labels: tuple[WindowLabel, ...] = ()
    healthy: str | None = None
    purpose: str = "states"
    selection: str = "auto"
    n_features: int = 12
    features: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    scaling: str = "log"
    only: tuple[str, ...] = ()
    window_length: int | None = None
    channels: tuple[str, ...] = ()
    rate: float | None = None
    families: tuple[str, ...] = ()
    compensate: bool = True
    plugin: Declaration | None = None

    def __post_init__(self) -> None:
        for name in ("features", "pair", "only", "channels", "families"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        object.__setattr__(self, "window_labels", tuple(map(tuple, self.window_labels)))
        self._follow_plugin()
        for name, allowed in (
            ("purpose", PURPOSES),
            ("selection", SELECTIONS),
            ("scaling", SCALINGS),
        ):
            if (value := getattr(self, name)) not in allowed:
                raise SettingError(f"The {name} must be one of {', '.join(allowed)}, not {value}.")
        require_families(self.families)
        if len(self.pair) not in (0, 2) or len(self.only) not in (0, 2):
            raise SettingError("A pair of features, and a filter, each need exactly two parts.")
        if not 0 <= self.seed < 2**32:
            raise SettingError(f"The seed must be from 0 to 4294967295, not {self.seed}.")
        if self.n_clusters is not None and self.n_clusters < 1:
            raise SettingError(f"The number of clusters must be 1 or more, not {self.n_clusters}.")
        if self.label_weight is not None and not 0 <= self.label_weight <= MOST_LABEL_WEIGHT:
            raise SettingError(
                f"The weight of the labels must be from 0 to {MOST_LABEL_WEIGHT}, "
                f"not {self.label_weight}."
            )
        own = [each.name for each in self.method.parameters if each.name != "n_clusters"]
        if unknown := [name for name in self.parameters if name not in own]:
            raise SettingError(
                f"{self.method.title} has no parameter {unknown[0]}. "
                f"It has: {', '.join(own) or 'only the number of clusters'}."
            )
        plain = {name: _plain(value) for name, value in sorted(self.parameters.items())}
        object.__setattr__(self, "parameters", plain)

    def _follow_plugin(self) -> None:
        """Take the declaration that is registered now, with its sliders if they have changed."""
        before = self.plugin
        if isinstance(before, Mapping):
            before = msgspec.convert(before, Declaration)
        before = before if before and before.name == self.algorithm else None
        if self.algorithm not in ALGORITHMS and not before:
            raise SettingError(
                f"The algorithm must be one of {', '.join(ALGORITHMS)}, not {self.algorithm}. "
                "Any other needs its plugin."
            )
        now = ALGORITHMS[self.algorithm].plugin if self.algorithm in ALGORITHMS else before
        object.__setattr__(self, "plugin", now)
        if before and now and before.sliders != now.sliders:
            old = {each.name for each in before.sliders}
            values = {
                each.name: self.parameters.get(each.name, each.default)
                for each in now.sliders
                if each.name != now.clusters
                and (each.name in self.parameters or each.name not in old)
            }
            object.__setattr__(self, "parameters", values)

    def __hash__(self) -> int:
        return hash(repr(self))

    @property
    def method(self) -> Algorithm:
        return algorithm_of(self.plugin) if self.plugin else ALGORITHMS[self.algorithm]

    @property
    def lacks_plugin(self) -> bool:
        """Whether the algorithm is that of a plugin which is not loaded."""
        return self.algorithm not in ALGORITHMS

    @property
    def given(self) -> dict[str, Any]:
        """The algorithm's values that are set, the number of clusters among them."""
        count = {} if self.n_clusters is None else {"n_clusters": self.n_clusters}
        return {**self.parameters, **count}

    def tuned(self, values: Mapping[str, Any]) -> "Settings":
        """A copy with these of the algorithm's values changed."""
        merged = {**self.given, **values}
        return replace(self, n_clusters=merged.pop("n_clusters", None), parameters=merged)

    def untuned(self, algorithm: str | None = None, **changes: Any) -> "Settings":
        """A copy without the values that suited only the present data, features and algorithm."""
        blank = replace(
            self, algorithm=algorithm or self.algorithm, n_clusters=None, parameters={}, **changes
        )
        both = [each for each in blank.method.parameters if each in self.method.parameters]
        shared = {each.name for each in both if each.portable}
        return blank.tuned({name: self.parameters[name] for name in shared & {*self.parameters}})

    def before_clustering(self) -> "Settings":
        """A copy with only what decides the windows, their labels and their coordinates."""
        blank = replace(self, algorithm="fcm", n_clusters=None, parameters={})
        return replace(blank, seed=0, balance=True, label_weight=None)

    def to_dict(self) -> dict[str, Any]:
        plain = {each.name: getattr(self, each.name) for each in fields(self)}
        plugin = plain.pop("plugin")
        return plain | ({"plugin": msgspec.to_builtins(plugin)} if plugin else {})


def _plain(value: Any) -> Any:
    """Python numbers and tuples, so that equal settings compare and print as equal."""
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(float(each) for each in value)
    return value.item() if isinstance(value, np.generic) else value


def parse_values(algorithm: Algorithm, texts: Mapping[str, str]) -> dict[str, Any]:
    """Values as they are typed in a command or a link. `Settings` refuses another algorithm's."""
    own = [each for each in algorithm.parameters if each.name in texts]
    return {**texts, **{each.name: _parse_value(each, texts[each.name]) for each in own}}


def _parse_value(parameter: Parameter, text: str) -> Any:
    try:
        if parameter.kind == "place" and text in ("mean", "maxima"):
            return text
        if parameter.kind in ("place", "each"):
            return tuple(float(part) for part in text.split(","))
        return int(text) if parameter.kind == "integer" else float(text)
    except ValueError:
        form = {
            "place": "mean, maxima or X,Y",
            "each": "numbers with commas between them",
            "integer": "a whole number",
            "number": "a number",
        }[parameter.kind]
        raise SettingError(
            f"{parameter.label or parameter.name} must be {form}, not {text}."
        ) from None


def format_value(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
