"""The bearing and other frequencies that new recordings take from the analysed ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bearing_core.bearings import FaultOrders, OtherFrequency
from bearing_core.features import FeatureTable
from bearing_core.recordings import Recording


@dataclass(frozen=True)
class Defaults:
    """The analysed recordings' bearing and other frequencies, where they have only one of each."""

    orders: FaultOrders | None = None
    other_frequencies: tuple[OtherFrequency, ...] = ()

    @classmethod
    def of(cls, analysed: Iterable[Recording]) -> "Defaults":
        """The defaults of these recordings. Simulated ones give none."""
        real = [each for each in analysed if not each.simulated]
        lists = {each.other_frequencies for each in real}
        return cls(_only({each.orders for each in real}), lists.pop() if len(lists) == 1 else ())

    @classmethod
    def saved_in(cls, table: FeatureTable) -> "Defaults":
        """A saved analysis's bearing, unless it is simulated or for other machines."""
        if table.plan is None or table.plan.any_machine or table.simulated:
            return cls()
        return cls(_only({each.orders for each in table.origins.values()}))

    def given_to(self, new: Sequence[Recording]) -> list[Recording]:
        """The recordings, with the defaults filled in where they have none of their own."""

        def filled(recording: Recording) -> Recording:
            lacking = {k: v for k, v in vars(self).items() if v and not getattr(recording, k)}
            return replace(recording, **lacking) if lacking else recording

        return list(map(filled, new))


def _only(bearings: set[FaultOrders | None]) -> FaultOrders | None:
    return known.pop() if len(known := bearings - {None}) == 1 else None
