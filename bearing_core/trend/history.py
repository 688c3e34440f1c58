"""Each machine's readings in time order, each reduced to its indicators and its verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bearing_core.diagnosis.faults.peers import Peers, peers_of
from bearing_core.diagnosis.faults.search import verdict_key, verdict_on
from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.errors import DataError, FileError
from bearing_core.jobs.cache import Store
from bearing_core.jobs.workers import spread
from bearing_core.progress import Progress
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata.machines import by_machine
from bearing_core.recordings.recording import as_recordings
from bearing_core.trend.indicators import Indicators, measure_indicators
from bearing_core.trend.series import Series, in_order, series_of
from bearing_core.words import listed

Measured = tuple[Indicators | FileError, Verdict]


@dataclass(frozen=True, eq=False)
class MachineHistory:
    """One machine's readings. One that could not be measured has an error for its indicators.

    `verdicts` are what each signal shows. `peers` has, by place, what each reading with no time is
    judged beside. `latest` is the set's last moment.
    """

    machine: str
    recordings: tuple[Recording, ...]
    indicators: tuple[Indicators | FileError, ...]
    verdicts: tuple[Verdict, ...]
    peers: Mapping[int, Peers]
    latest: datetime | None
    series: tuple[Series, ...]

    @property
    def dated(self) -> bool:
        return all(each.dated for each in self.series)

    def only(self, series: Series) -> "MachineHistory":
        places, peers = series.places, self.peers
        return replace(
            self,
            recordings=tuple(self.recordings[place] for place in places),
            indicators=tuple(self.indicators[place] for place in places),
            verdicts=tuple(self.verdicts[place] for place in places),
            peers={n: peers[place] for n, place in enumerate(places) if place in peers},
            series=(Series("", tuple(range(len(places))), series.dated),),
        )


def measure_histories(
    recordings: Iterable[Recording],
    *,
    title: str = "machine",
    channels: Sequence[str] = (),
    cache: Store[Indicators] | None = None,
    verdicts: Store[Verdict] | None = None,
    healthy: str | None = None,
    progress: Progress | None = None,
) -> list[MachineHistory]:
    """A history for each machine. Only the readings that the caches lack are loaded, one by one.

    `healthy` is the label of the peers of readings that have no time.
    """
    if not (given := [_narrowed(each, channels) for each in as_recordings(recordings)]):
        raise DataError("There are no recordings to follow. Load some.")
    machines = {name: in_order(own) for name, own in by_machine(given, title).items()}
    every = [each for members in machines.values() for each in members]
    found = _measured(every, channels, cache, verdicts, progress)
    undated = [each for each in every if not each.recorded_at]
    found_peers = peers_of(undated, [found[each][1] for each in undated], healthy=healthy)
    peers = dict(zip(undated, found_peers, strict=True))
    latest = max(filter(None, (each.conditions.moment for each in every)), default=None)
    return [
        MachineHistory(
            name,
            tuple(members),
            tuple(found[each][0] for each in members),
            tuple(found[each][1] for each in members),
            {place: peers[each] for place, each in enumerate(members) if each in peers},
            latest,
            series_of(members),
        )
        for name, members in machines.items()
    ]


def require_measured(histories: Sequence[MachineHistory]) -> None:
    """Raise the first reading's error, if every reading has one."""
    found = [each for history in histories for each in history.indicators]
    errors = [each for each in found if isinstance(each, FileError)]
    if len(errors) == len(found):
        raise errors[0]


def _narrowed(recording: Recording, channels: Sequence[str]) -> Recording:
    if not channels:
        return recording
    wanted = {name.casefold() for name in channels}
    return recording.only([name for name in recording.channel_names if name.casefold() in wanted])


def _measured(
    recordings: Sequence[Recording],
    channels: Sequence[str],
    cache: Store[Indicators] | None,
    verdicts: Store[Verdict] | None,
    progress: Progress | None,
) -> dict[Recording, Measured]:
    found: dict[Recording, Measured] = {}
    jobs = []
    for recording in recordings:
        key = verdict_key(recording)
        indicators = None if cache is None else cache.get(key)
        verdict = None if verdicts is None else verdicts.get(key)
        if not recording.channels:
            cause = f"It has no channel called {listed(channels)}."
            found[recording] = _failed(FileError(recording.name, cause, "Choose another channel."))
        elif indicators and verdict:
            found[recording] = indicators, verdict
        else:
            jobs.append((recording, indicators, verdict))
    for (recording, _, _), result in zip(jobs, spread(_measure, jobs, progress), strict=True):
        if isinstance(result, FileError):
            found[recording] = _failed(result)
            continue
        found[recording] = result
        if cache is not None and isinstance(result[0], Indicators):
            cache[verdict_key(recording)] = result[0]
        if verdicts is not None:
            verdicts[verdict_key(recording)] = result[1]
    return found


def _failed(error: FileError) -> Measured:
    return error, Verdict(obstacle=f"{error.cause} {error.remedy}")


def _measure(job: tuple[Recording, Indicators | None, Verdict | None]) -> Measured:
    recording, indicators, verdict = job
    verdict = verdict or verdict_on(recording).without_spectra()
    try:
        return indicators or measure_indicators(recording), verdict
    except FileError as error:
        return FileError(error.file, error.cause, error.remedy), verdict
