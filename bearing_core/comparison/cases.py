"""The questions that algorithms are compared on, and the settings that each brings to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bearing_core.analysis import Settings, Space
from bearing_core.analysis.labels.semi_supervised import label_weight
from bearing_core.arrays import digest_of
from bearing_core.clustering import ALGORITHMS
from bearing_core.errors import SettingError

STATES, DETECTION = "states", "detection"
TITLES = {STATES: "Every state", DETECTION: "Healthy against faulty"}
HEALTHY, FAULTY = "healthy", "faulty"


@dataclass(frozen=True, eq=False)
class Case:
    """A task to compare algorithms on: every state, or healthy against faulty.

    `own_features` says that they were chosen for this case, and not for all the states.
    """

    key: str
    space: Space
    own_features: bool = False

    @property
    def labelled(self) -> bool:
        return len(self.space.table.classes) > 1

    @property
    def title(self) -> str:
        return TITLES[self.key] if self.labelled else "Without labels"

    def aimed(self, settings: Settings) -> Settings:
        """The settings with a cluster for each class, unless they decide the number themselves.

        Labels that score the algorithms may not also steer them.
        """
        if self.space.table.classes and label_weight(self.space, settings):
            settings = replace(settings, label_weight=0.0)
        decided = settings.n_clusters or settings.method.main in settings.parameters
        if decided or not (self.space.fully_labelled or self.key == DETECTION):
            return settings
        return replace(settings, n_clusters=len(self.space.table.classes))

    def standalone(self, settings: Settings) -> Settings:
        """Settings that give the same result from this case's table alone."""
        plain = replace(settings, only=(), healthy=None)
        if self.key == STATES or self.own_features or not self.space.selection.used_labels:
            return plain
        chosen = tuple(axis.name for axis in self.space.selection.axes)
        return replace(plain, selection="by-hand", features=chosen, pair=())

    def carried(self, settings: Settings) -> Settings:
        """Settings for the states, less the values that would not suit two clusters here."""
        if self.own_features:
            return settings.untuned()
        kept = {
            name: value
            for name, value in settings.parameters.items()
            if name != settings.method.main and settings.method.parameter(name).kind != "each"
        }
        return replace(settings, n_clusters=None, parameters=kept)


def why_no_detection(space: Space) -> str:
    """Why healthy against faulty is no case of its own here, or nothing if it is one."""
    table = space.table
    if len(table.classes) < 2:
        return "There are no classes to compare with, so the algorithms are judged by their shapes."
    if table.healthy is None:
        return "No class is known to be healthy, so healthy against faulty is left out."
    return "With one fault, healthy against faulty is the same case." * (len(table.classes) == 2)


def detection_case(space: Space, settings: Settings, *, same_features: bool = False) -> Case:
    """The case with all faults as one class. Features that labels chose are chosen again for it."""
    table = space.table
    labels = np.array([HEALTHY] + [FAULTY] * (len(table.classes) - 1) + [None])[table.class_codes]
    merged = replace(
        table,
        windows=table.windows.assign(label=labels),
        digest=digest_of(table.digest, DETECTION),
        stated_healthy=HEALTHY,
    )
    if same_features or settings.pair or not space.selection.used_labels:
        return Case(DETECTION, replace(space, table=merged))
    return Case(DETECTION, Space.of(merged, replace(settings, only=(), healthy=None)), True)


def entries_for(
    settings: Settings, algorithms: Iterable[str] = ALGORITHMS, values: Mapping[str, Any] = {}
) -> list[Settings]:
    """Settings for each algorithm, on the same features and c, with those `values` that it has."""
    count = {"n_clusters": settings.n_clusters}
    entries = [
        settings if key == settings.algorithm else settings.untuned(key).tuned(count)
        for key in dict.fromkeys(algorithms)
    ]
    owned = [{each.name for each in entry.method.parameters} for entry in entries]
    if unknown := sorted(set(values).difference(*owned)):
        raise SettingError(f"None of the algorithms that are compared has {unknown[0]}.")
    return [
        entry.tuned({name: value for name, value in values.items() if name in own})
        for entry, own in zip(entries, owned, strict=True)
    ]


def for_share(settings: Settings, share: float) -> Settings:
    """The settings for a share of the windows: values that count windows shrink with it."""
    counts = [each.name for each in settings.method.parameters if each.count]
    given = settings.parameters
    return settings.tuned({name: given[name] * share for name in counts if name in given})
