"""What a project knows of its machines: name, bearing, class, repairs and baselines."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bearing_core.bearings import FaultOrders, OtherFrequency
from bearing_core.recordings.sheet import distinct

# A recording takes these from its machine, unless it has its own.
OF_THE_MACHINE = ("orders", "other_frequencies")


@dataclass(frozen=True)
class Machine:
    """One machine's record.

    A repair is the id of the last recording before it, and a baseline the ids of its two ends. A
    machine that was `merged_into` another stays on record, so that files in its name go there.
    """

    name: str
    orders: FaultOrders | None = None
    other_frequencies: tuple[OtherFrequency, ...] = ()
    machine_class: str | None = None
    repairs: tuple[str, ...] = ()
    baselines: tuple[tuple[str, str], ...] = ()
    merged_into: str | None = None


@dataclass(frozen=True)
class Machines:
    """The machines' records by id, which is a machine's first name. Empty records are left out."""

    records: Mapping[str, Machine] = field(default_factory=dict)

    def __getitem__(self, id: str) -> Machine:
        return self.records.get(id) or Machine(id)

    def id_of(self, stated: str) -> str:
        """The id of the machine that a folder, a pattern or a labels file names."""
        if stated in self.records:
            return self.records[stated].merged_into or stated
        return self._called(stated, self.records) or stated

    def called(self, name: str, in_use: Iterable[str]) -> tuple["Machines", str]:
        """The id of the machine that goes by this name now, which is added if there is none."""
        known = [*in_use, *self.records]
        if id := self._called(name, known):
            return self, id
        id = distinct([*dict.fromkeys(known), name])[-1]
        return self.changed(id, name=name), id

    def changed(self, id: str, **values: Any) -> "Machines":
        records = {**self.records, id: replace(self[id], **values)}
        return Machines({key: each for key, each in records.items() if each != Machine(key)})

    def cleared(self, id: str, field: str) -> "Machines":
        return self.changed(id, **{field: getattr(Machine(id), field)})

    def moved(self, id: str, to: str) -> "Machines":
        """The records with one under a new id, for when all its recordings have gone there."""
        return self.without({id}).changed(to, **{**vars(self[id]), "name": self[to].name})

    def merged(self, id: str, into: str) -> "Machines":
        """The records with two machines made one. If both have a bearing or class, `into` wins."""
        gone, kept = self[id], self[into]
        aliases = [key for key, each in self.records.items() if each.merged_into == id]
        records = {key: Machine(self[key].name, merged_into=into) for key in [id, *aliases]}
        return Machines({**self.records, **records}).changed(
            into,
            orders=kept.orders or gone.orders,
            other_frequencies=kept.other_frequencies or gone.other_frequencies,
            machine_class=kept.machine_class or gone.machine_class,
            repairs=kept.repairs + gone.repairs,
            baselines=kept.baselines + gone.baselines,
        )

    def without(self, ids: set[str]) -> "Machines":
        kept = {
            id: each for id, each in self.records.items() if (each.merged_into or id) not in ids
        }
        return Machines(kept)

    def _called(self, name: str, ids: Iterable[str]) -> str | None:
        present = (id for id in ids if not self[id].merged_into)
        return next((id for id in present if self[id].name.casefold() == name.casefold()), None)
