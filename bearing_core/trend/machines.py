"""From recordings, and the user's baselines and repairs, to each machine's trend."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.errors import DataError, SettingError
from bearing_core.jobs.cache import Store
from bearing_core.progress import Progress
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata.machines import by_machine, with_machines
from bearing_core.recordings.metadata.provenance import NAME, UNDECIDED, source_of
from bearing_core.recordings.recording import as_recordings
from bearing_core.trend.history import MachineHistory, measure_histories, require_measured
from bearing_core.trend.indicators import Indicators
from bearing_core.trend.limits import LIMITS, Limits
from bearing_core.trend.result import Trend, ranked
from bearing_core.trend.series import Series
from bearing_core.trend.service_period import ServicePeriod
from bearing_core.trend.zones import machine_class_called
from bearing_core.words import listed


@dataclass(frozen=True)
class Upkeep:
    """A machine's chosen baselines, its repairs and its class. Places count readings from 0.

    A baseline runs from its first place up to but not including its second, and serves from the
    repair before it to the next. A repair is at the first reading after it.
    """

    baselines: tuple[tuple[int, int], ...] = ()
    repairs: tuple[int, ...] = ()
    machine_class: str | None = None


def judge_history(history: MachineHistory, upkeep: Upkeep, limits: Limits = LIMITS) -> Trend:
    """A status for each reading. Every series starts afresh after each repair."""
    count = len(history.recordings)
    for start, stop in upkeep.baselines:
        if not 0 <= start < stop <= count:
            raise SettingError(
                f"The baseline of {history.machine} must be a stretch within readings 1 to "
                f"{count}, not {start + 1} to {stop}."
            )
    repairs = tuple(sorted(set(upkeep.repairs) - {0}))
    if wrong := [place for place in repairs if not 0 < place <= count]:
        raise SettingError(f"A repair must be at a place from 1 to {count}, not {wrong[0]}.")
    machine_class = machine_class_called(upkeep.machine_class) if upkeep.machine_class else None
    periods = []
    for first, end in pairwise((0, *repairs, count)):
        spans = (range(a, b) for a, b in upkeep.baselines if first <= a < end)
        span = next(spans, range(0))
        for series in history.series:
            places = [place for place in series.places if first <= place < end]
            chosen = [place for place in places if place in span]
            periods.append(ServicePeriod(history, places, chosen, machine_class, limits))
    found = {place: each for period in periods for place, each in period.assessments.items()}
    assessments = tuple(found[place] for place in range(count))
    baseline = tuple(sorted(place for period in periods for place in period.baseline_places))
    return Trend(history, assessments, baseline, repairs, machine_class, limits)


def judge_machines(
    recordings: Iterable[Recording],
    *,
    title: str = "machine",
    channels: Sequence[str] = (),
    cache: Store[Indicators] | None = None,
    verdicts: Store[Verdict] | None = None,
    healthy: str | None = None,
    progress: Progress | None = None,
    upkeep: Callable[[MachineHistory], Upkeep] = lambda history: Upkeep(),
) -> list[Trend]:
    """A trend for each machine, the most urgent first. What cannot be measured is `check`."""
    histories = measure_histories(
        recordings,
        title=title,
        channels=channels,
        cache=cache,
        verdicts=verdicts,
        healthy=healthy,
        progress=progress,
    )
    return ranked([judge_history(each, upkeep(each)) for each in histories])


def follow_trend(
    recordings: Iterable[Recording],
    baseline: tuple[int, int] | None = None,
    *,
    repairs: Sequence[int] = (),
    machine_class: str | None = None,
) -> Trend:
    """A status for each of one machine's recordings. The arguments are those of `Upkeep`."""
    located = with_machines(as_recordings(recordings), "machine")
    by_name = all(source_of(each, "machine") in (NAME, UNDECIDED) for each in located)
    if by_name and len(by_machine(located)) == len(located):
        # Names that only differ say less than the caller, who has said that they are one machine's.
        located = [replace(each, machine="machine") for each in located]
    histories = measure_histories(located)
    require_measured(histories)
    if len(histories) > 1:
        raise DataError(
            f"These recordings are of several machines: {listed(h.machine for h in histories)}. "
            "Use `follow_machines`, or give them all one `machine`."
        )
    upkeep = Upkeep((baseline,) if baseline else (), tuple(repairs), machine_class)
    (history,) = histories
    if not any(each.recorded_at or each.point for each in history.recordings):
        # The caller has said that they are a history, so their names give its order.
        history = replace(history, series=(Series("", tuple(range(len(located))), dated=False),))
    return judge_history(history, upkeep)


def follow_machines(
    recordings: Iterable[Recording], *, machine_class: str | None = None
) -> list[Trend]:
    """A trend for each machine, the most urgent first."""
    trends = judge_machines(recordings, upkeep=lambda _: Upkeep(machine_class=machine_class))
    require_measured([each.history for each in trends])
    return trends
