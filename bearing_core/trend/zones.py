"""The vibration zones of ISO 10816-3, the forerunner of ISO 20816-3."""

from bisect import bisect_left
from dataclasses import dataclass

from bearing_core.errors import SettingError


@dataclass(frozen=True)
class MachineClass:
    """A size and support of machine, with the upper ends of zones A, B and C in mm/s rms."""

    title: str
    limits: tuple[float, float, float]

    def zone(self, velocity: float) -> str:
        return "ABCD"[bisect_left(self.limits, velocity)]


MACHINE_CLASSES = {
    "medium-rigid": MachineClass("15–300 kW, rigid support", (1.4, 2.8, 4.5)),
    "medium-flexible": MachineClass("15–300 kW, flexible support", (2.3, 4.5, 7.1)),
    "large-rigid": MachineClass("Over 300 kW, rigid support", (2.3, 4.5, 7.1)),
    "large-flexible": MachineClass("Over 300 kW, flexible support", (3.5, 7.1, 11.0)),
}


def zone_of(velocity: float | None, machine_class: MachineClass | None) -> str:
    """A velocity's zone, or empty if not known. With no class, only D for every class is known."""
    if velocity is None:
        return ""
    if machine_class:
        return machine_class.zone(velocity)
    return "D" * all(each.zone(velocity) == "D" for each in MACHINE_CLASSES.values())


def machine_class_called(name: str) -> MachineClass:
    if name not in MACHINE_CLASSES:
        raise SettingError(
            f"The machine class must be one of {', '.join(MACHINE_CLASSES)}, not {name!r}."
        )
    return MACHINE_CLASSES[name]
