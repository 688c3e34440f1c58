"""What new recordings take over from those that were analysed: one rule for pages and commands."""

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
        """A simulated machine's are no real one's."""
        real = [each for each in analysed if not each.simulated]
        lists = {each.other_frequencies for each in real}
        return cls(_only({each.orders for each in real}), lists.pop() if len(lists) == 1 else ())

    @classmethod
    def saved_in(cls, table: FeatureTable) -> "Defaults":
        """An analysis for other machines hands nothing on, and none saves other frequencies."""
        if table.plan is None or table.plan.any_machine or table.simulated:
            return cls()
        return cls(_only({each.orders for each in table.origins.values()}))

    def given_to(self, new: Sequence[Recording]) -> list[Recording]:
        """Those that lack them. The rest are returned as they are."""

        def filled(recording: Recording) -> Recording:
            lacking = {k: v for k, v in vars(self).items() if v and not getattr(recording, k)}
            return replace(recording, **lacking) if lacking else recording

        return list(map(filled, new))


def _only(bearings: set[FaultOrders | None]) -> FaultOrders | None:
    return known.pop() if len(known := bearings - {None}) == 1 else None
