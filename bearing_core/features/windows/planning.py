"""Plans for sets of recordings: the majority decides, and outliers are excluded."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from bearing_core import remedies
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.features.windows.plan import (
    CLEAN_BAND,
    NO_RATE,
    NO_SPEED,
    SHORTEST_WINDOW,
    Planned,
    WindowPlan,
    rate_of,
    same_rate,
)
from bearing_core.recordings.recording import Channel, Recording
from bearing_core.recordings.units import METRES_PER_S2

PUBLISHED_LENGTH = 2000
SHAFT_TURNS = 5
# Round lengths that the FFT likes and four wavelet levels divide.
_STEPS = (2000, 2400, 3200, 4000, 4800, 6400, 8000, 9600, 12800, 16000)
ROUND_LENGTHS = [step * 10**power for power in range(3) for step in _STEPS]
# A recording below this share of the others' rate or length is an outlier.
NEAR_ENOUGH = 0.8


def round_length(samples: float) -> int:
    """The nearest of `ROUND_LENGTHS`, by ratio."""
    return min(ROUND_LENGTHS, key=lambda candidate: abs(np.log(candidate / samples)))


def plan_windows(
    recordings: Sequence[Recording],
    *,
    length: int | None = None,
    channels: Sequence[str] | None = None,
    rate: float | None = None,
) -> Planned:
    """One plan for these recordings. The majority decides what is not given; outliers go."""
    sieve = _checked(recordings, length, rate)
    fs = rate or majority_floor([rate_of(recording) for recording in sieve.kept])
    sieve.keep(
        lambda recording: rate_of(recording) >= NEAR_ENOUGH * fs,
        f"It is sampled far slower than the {fs:,.0f} Hz of the analysis.",
        "Lower the analysis rate to include it.",
    )
    length = _settle_length(sieve, fs, length)
    names, any_single = _settle_channels(sieve, channels)
    shared = tuple(Channel(name, _common_unit(sieve.kept, name, any_single)) for name in names)
    _require_units(sieve, WindowPlan(float(fs), length, shared, fs / 2, any_single))
    resampled = [rate_of(each) for each in sieve.kept if not same_rate(rate_of(each), fs)]
    top_hz = CLEAN_BAND * min(fs, *resampled) if resampled else fs / 2
    plan = WindowPlan(float(fs), length, shared, float(top_hz), any_single)
    notes = _notes(plan, sieve.kept, len(resampled), chosen_by_hand=bool(channels))
    return Planned(plan, tuple(sieve.kept), tuple(sieve.excluded), notes)


def plan_any_machine(
    recordings: Sequence[Recording],
    *,
    turns: int | None,
    seconds: float,
    length: int | None = None,
    channels: Sequence[str] | None = None,
    rate: float | None = None,
) -> Planned:
    """A plan that takes each recording at its own rate and speed.

    Windows last so many `turns`, or else `seconds`, or as long as the majority can give.
    A `length` in samples is taken at the usual rate and speed.
    """
    sieve = _checked(recordings, length, rate)
    fs = rate or majority_floor([rate_of(recording) for recording in sieve.kept])
    durations = [recording.n_samples / rate_of(recording) for recording in sieve.kept]
    seconds = length / fs if length else min(seconds, majority_floor(durations))
    if turns:
        sieve.keep(lambda recording: bool(recording.rpm), *NO_SPEED)
        speeds = [(recording.rpm or 0) / 60 for recording in sieve.kept]
        held = [(each.rpm or 0) / 60 * each.n_samples / rate_of(each) for each in sieve.kept]
        usual_hz = float(np.median(speeds))
        turns = round(seconds * usual_hz) if length else min(turns, int(majority_floor(held)))
        turns = max(1, turns)
        seconds = turns / usual_hz
    names, _ = _settle_channels(sieve if channels else _Sieve(sieve.kept), channels)
    plan = WindowPlan(
        float(fs),
        max(SHORTEST_WINDOW, round(seconds * fs)),
        tuple(map(Channel, names)),
        CLEAN_BAND * fs,
        any_machine=True,
        turns=turns,
    )
    return Planned(plan, tuple(sieve.kept), tuple(sieve.excluded), ())


def plan_like(recordings: Sequence[Recording], plan: WindowPlan) -> Planned:
    """New recordings under an earlier plan: converted to its rate and units, or excluded."""
    sieve = _checked(recordings, None, None)
    if plan.any_machine:
        return Planned(plan, tuple(sieve.kept), tuple(sieve.excluded), ())
    sieve.keep(
        lambda recording: (
            same_rate(rate_of(recording), plan.fs) or CLEAN_BAND * rate_of(recording) >= plan.top_hz
        ),
        f"It is sampled too slowly for this analysis, which looks up to {plan.top_hz:,.0f} Hz.",
        f"Record at {plan.fs:,.0f} Hz, or make the analysis again at a lower rate.",
    )
    if plan.any_single_channel:
        sieve.keep(
            lambda recording: plan.rows_in(recording) is not None,
            "It has several channels, and the analysis was made on recordings of one.",
            remedies.ONE_CHANNEL,
        )
    sieve.keep(
        lambda recording: plan.rows_in(recording) is not None,
        f"It lacks the channels of the analysis ({', '.join(c.name for c in plan.channels)}).",
        "Use the same sensors, or make an analysis for recognising faults on other machines.",
    )
    _require_units(sieve, plan)
    notes = [
        f"Resampled from {rate_of(each):,.0f} Hz to the {plan.fs:,.0f} Hz of the analysis."
        for each in sieve.kept
        if not same_rate(rate_of(each), plan.fs)
    ]
    notes += [
        f"Converted from {own} to {unit}."
        if own and unit
        else f"Only the {'recording' if own else 'analysis'} states a unit ({own or unit}), "
        "so both are taken to be in it."
        for each in sieve.kept
        for own, unit in _other_units(each, plan)
    ]
    return Planned(plan, tuple(sieve.kept), tuple(sieve.excluded), tuple(dict.fromkeys(notes)))


class _Sieve:
    """The recordings still in, and why the others are out."""

    def __init__(self, recordings: Sequence[Recording]) -> None:
        self.kept = list(recordings)
        self.excluded: list[FileError] = []

    def keep(self, fits: Callable[[Recording], bool], cause: str, remedy: str) -> None:
        self.excluded += [FileError(r.name, cause, remedy) for r in self.kept if not fits(r)]
        self.kept = [recording for recording in self.kept if fits(recording)]
        if not self.kept:
            raise self.excluded[-1]


def _other_units(recording: Recording, plan: WindowPlan) -> list[tuple[str | None, str | None]]:
    """Its own unit and the plan's, for each channel in which they differ."""
    pairs = zip(plan.rows_in(recording) or (), plan.channels, strict=True)
    both = [(recording.channels[row].unit, channel.unit) for row, channel in pairs]
    return [(own, wanted) for own, wanted in both if own != wanted]


def _require_units(sieve: _Sieve, plan: WindowPlan) -> None:
    wanted = ", ".join(sorted({channel.unit for channel in plan.channels if channel.unit}))
    sieve.keep(
        lambda recording: all(
            None in pair or set(pair) <= set(METRES_PER_S2)
            for pair in _other_units(recording, plan)
        ),
        f"Its unit cannot be converted to that of the analysis ({wanted}).",
        remedies.SENSITIVITY,
    )


def _checked(recordings: Sequence[Recording], length: int | None, rate: float | None) -> _Sieve:
    """The recordings whose rate is known, once what was asked for is found to make sense."""
    if not recordings:
        raise DataError("There are no recordings. Load at least one.")
    if length is not None and length < SHORTEST_WINDOW:
        raise SettingError(f"A window needs at least {SHORTEST_WINDOW} samples, not {length}.")
    if rate is not None and not 0 < rate < np.inf:
        raise SettingError(f"The analysis rate must be above 0 Hz, not {rate}.")
    sieve = _Sieve(recordings)
    unknown = [recording.name for recording in sieve.kept if recording.fs is None]
    if len(unknown) > 1 and 2 * len(unknown) >= len(sieve.kept):
        raise FileError(
            f"{unknown[0]} and {len(unknown) - 1} more",
            "Their sampling rate is not known.",
            NO_RATE[1],
        )
    sieve.keep(lambda recording: recording.fs is not None, *NO_RATE)
    return sieve


def majority_floor(values: Sequence[float]) -> float:
    """The lowest value once the lowest quarter, or one outlier among three, is passed over."""
    ordered = sorted(values)
    return ordered[min(max(1, len(ordered) // 4), (len(ordered) - 1) // 2)]


def _settle_length(sieve: _Sieve, fs: float, length: int | None) -> int:
    def available(recording: Recording) -> int:
        rate = rate_of(recording)
        return recording.n_samples if same_rate(rate, fs) else int(recording.n_samples * fs / rate)

    if length is None:
        usual = majority_floor([available(recording) for recording in sieve.kept])
        ordinary = [each for each in sieve.kept if available(each) >= NEAR_ENOUGH * usual]
        speeds = [recording.rpm for recording in ordinary if recording.rpm]
        turns = SHAFT_TURNS * 60 / min(speeds) * fs if speeds else PUBLISHED_LENGTH
        longest = min(map(available, ordinary)) // 16 * 16
        length = max(SHORTEST_WINDOW, min(round_length(turns), longest))
    sieve.keep(
        lambda recording: available(recording) >= length,
        f"It is shorter than one window of {length:,} samples.",
        "Use a shorter window, or a longer recording.",
    )
    return length


def require_channels(recordings: Sequence[Recording], wanted: Sequence[str]) -> None:
    known = dict.fromkeys(name for recording in recordings for name in recording.channel_names)
    if missing := [name for name in wanted if all(r.row_of(name) is None for r in recordings)]:
        raise SettingError(
            f"No recording has a channel called {missing[0]}. "
            f"Choose from {', '.join(list(known)[:12])}."
        )


def _settle_channels(sieve: _Sieve, wanted: Sequence[str] | None) -> tuple[list[str], bool]:
    """The channels to use, and whether a recording of one channel matches whatever its name."""
    # Ties go by content, and not by the order of the files.
    spelt: dict[str, str] = {}
    offered = [
        [spelt.setdefault(name.casefold(), name) for name in recording.channel_names]
        for recording in sorted(sieve.kept, key=lambda recording: recording.digest)
    ]
    counts = Counter(name for each in offered for name in each)
    singles = [each[0] for each in offered if len(each) == 1]
    any_single = not wanted and 2 * len(singles) > len(sieve.kept)
    if wanted:
        names = list(dict.fromkeys(spelt.get(name.casefold(), name) for name in wanted))
        require_channels(sieve.kept, names)
    elif any_single:
        name = max(singles, key=counts.__getitem__)
        names = [name if 2 * counts[name] > len(sieve.kept) else "signal"]
    else:
        commonest = counts.most_common(1)[0][0]
        having = [each for each in offered if commonest in each]
        names = [name for name in counts if all(name in each for each in having)]
    sieve.keep(
        lambda recording: (
            (any_single and len(recording.channels) == 1)
            or all(recording.row_of(name) is not None for name in names)
        ),
        f"It lacks the channels of the analysis ({', '.join(names)}).",
        "Choose channels that it has to include it.",
    )
    return names, any_single


def _common_unit(recordings: Sequence[Recording], name: str, any_single: bool) -> str | None:
    units = Counter(
        channel.unit
        for recording in recordings
        for row, channel in enumerate(recording.channels)
        if channel.unit
        and (row == recording.row_of(name) or (any_single and len(recording.channels) == 1))
    )

    def usable_for(unit: str) -> int:
        alike = METRES_PER_S2 if unit in METRES_PER_S2 else [unit]
        return sum(units[each] for each in alike)

    return max(
        sorted(units),
        key=lambda unit: (usable_for(unit), unit in METRES_PER_S2, units[unit]),
        default=None,
    )


def _notes(
    plan: WindowPlan, recordings: Sequence[Recording], n_resampled: int, *, chosen_by_hand: bool
) -> tuple[str, ...]:
    notes = []
    if n_resampled:
        notes.append(
            f"{n_resampled} of {len(recordings)} recordings resampled to {plan.fs:,.0f} Hz, "
            f"so features above {plan.top_hz:,.0f} Hz are excluded."
        )
    used = {channel.name.casefold() for channel in plan.channels}
    others = {name for each in recordings if len(each.channels) > 1 for name in each.channel_names}
    if not chosen_by_hand and (excluded := sorted(n for n in others if n.casefold() not in used)):
        notes.append(f"Excluded, as not every recording has it: {', '.join(excluded)}.")
    return tuple(notes)
