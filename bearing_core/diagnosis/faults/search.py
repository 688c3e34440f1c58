"""The search of a recording for faults: each stretch is judged, and then the whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import digest_of
from bearing_core.bearings import (
    Bearing,
    FaultOrders,
    OtherFrequency,
    require_positive,
)
from bearing_core.diagnosis.faults.hypotheses import Kinematics
from bearing_core.diagnosis.faults.peers import is_impulsive
from bearing_core.diagnosis.faults.recording_verdict import VerdictTally
from bearing_core.diagnosis.faults.speeds import Trust
from bearing_core.diagnosis.faults.stretch_verdict import Impacts, judge_stretch
from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.diagnosis.rotor import judge_rotor
from bearing_core.diagnosis.thresholds import MEDIUM, THRESHOLDS, Thresholds
from bearing_core.errors import DataError
from bearing_core.jobs.cache import Store, once
from bearing_core.recordings import Channel, Recording
from bearing_core.recordings.metadata.orders import orders_given
from bearing_core.signal.quality import Quality, quality_of
from bearing_core.signal.speed import USUAL_SHAFT_HZ
from bearing_core.signal.stretches import MIN_TURNS, Stretch, stretches_of
from bearing_core.signal.tracking import given_profile
from bearing_core.signal.vibration import Vibration, measure_vibration

# Three harmonics of most bearings' races, where the bearing or the speed is not known.
_TOP_ORDER = 60
# Where both are known: four harmonics and their sidebands, at a speed that may be understated.
_TOP_HARMONIC, _LEAST_TOP_ORDER = 4.7, 24
# BPFI of the commonest bearings.
_USUAL_INNER_ORDER = 5
# The sampling rate that is advised is rounded up to this many hertz.
_RATE_STEP = 100


def name_fault(
    samples: ArrayLike,
    fs: float | None,
    rpm: float | None = None,
    orders: Bearing | None = None,
    *,
    other_frequencies: Iterable[OtherFrequency] = (),
) -> Verdict:
    """Look for bearing damage in the envelope spectra of every channel, and name its part.

    `samples` has shape (n_samples,) or (n_channels, n_samples), in any unit, with NaN for gaps.
    `rpm` may be 12% off. `orders` are `FaultOrders`, a `Geometry`, (inner, outer, ball), or a
    bearing's number.
    """
    rows = np.atleast_2d(np.asarray(samples))
    if rows.ndim > 2 or rows.dtype.kind not in "iuf":
        raise DataError(
            "Samples must be a vector or a matrix of real numbers. For a recording, "
            "`bearing_core.diagnosis.verdict_on` takes its rate, speed and bearing from it."
        )
    rows = rows.T if len(rows) > rows.shape[1] > 0 else rows
    channels = tuple(Channel(f"channel {number + 1}") for number in range(len(rows)))
    # Not `from_samples`, which would copy and hash what may be a gigabyte.
    recording = Recording(
        "samples", channels, rows.shape[1], "", partial(np.asarray, rows), fs, rpm
    )
    return verdict_on(
        replace(
            recording,
            orders=None if orders is None else orders_given(orders, rpm),
            other_frequencies=tuple(other_frequencies),
        )
    )


def verdict_on(recording: Recording) -> Verdict:
    """What one recording's signal shows, on all its channels. Its name and label play no part.

    Weak evidence is still damage here. `judge_together` weighs it beside other recordings.
    """
    if not ((orders := recording.orders) and orders.estimated_for):
        return _verdicts_for(recording, [orders])[0]
    # Among many designs one fits nearly any line, so they may choose the part but never accuse.
    verdict, blind = _verdicts_for(recording, [orders, None])
    return replace(blind if verdict.damaged > blind.damaged else verdict, caveat=orders.caveat)


def _verdicts_for(recording: Recording, bearings: Sequence[FaultOrders | None]) -> list[Verdict]:
    """A verdict for each bearing that the recording may have, from one demodulation."""
    if recording.fs is None:
        obstacle = "To look for faults, give the sampling rate."
        return [Verdict(obstacle=obstacle, known=False)] * len(bearings)
    require_positive("sampling rate", recording.fs)
    if recording.rpm:
        require_positive("shaft speed", recording.rpm)
    # With no bearing, the search looks at the widest range of orders.
    search = Search(replace(recording, orders=None) if None in bearings else recording)
    found = (Impacts.of(stretch, THRESHOLDS) for stretch in search.stretches())
    return search.verdicts(found, bearings, THRESHOLDS)


def verdict_key(recording: Recording) -> str:
    """A digest of all that a recording's verdict depends on."""
    own = recording.channels, recording.fs, recording.rpm, recording.tachometer
    return digest_of(recording.digest, own, recording.orders, recording.other_frequencies)


def cached_verdict(recording: Recording, cache: Store[Verdict]) -> Verdict:
    """`verdict_on` without the spectra, computed once for each `verdict_key`."""
    return once(cache, verdict_key(recording), lambda: verdict_on(recording).without_spectra())


class Search:
    """The stages of searching one recording, kept apart so that benchmarks can vary thresholds."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._quality = quality_of(recording) if recording.n_samples else Quality()
        self._vibrations: dict[float | None, Vibration | None] = {}

    def stretches(self) -> Iterator[Stretch]:
        """The recording's stretches, demodulated up to the highest order that its bearing needs."""
        recording = self._recording
        profile, fs = given_profile(recording), recording.fs or 0
        if recording.n_samples < 2 or not profile or fs < _slowest_rate(recording):
            return
        orders, top_order = recording.orders, float(_TOP_ORDER)
        if orders and recording.rpm:
            top_order = max(_LEAST_TOP_ORDER, _TOP_HARMONIC * max(orders.inner, orders.ball))
        yield from stretches_of(recording.between, recording.n_samples, fs, profile, top_order)

    def verdicts(
        self,
        found: Iterable[Impacts],
        bearings: Sequence[FaultOrders | None],
        thresholds: Thresholds,
    ) -> list[Verdict]:
        """A verdict for each bearing, from the impacts that were found in the stretches."""
        recording, trust = self._recording, self._trust()
        measured = trust == "measured"
        tallies = [VerdictTally(recording.rpm, measured, thresholds) for _ in bearings]
        for impacts in found:
            for orders, tally in zip(bearings, tallies, strict=True):
                kinematics = Kinematics(trust, orders, recording.other_frequencies)
                tally.add(judge_stretch(impacts, kinematics, thresholds))
        verdicts = [self._or_obstacle(each.verdict(), thresholds) for each in tallies]
        return [self._with_levels(each, thresholds) for each in verdicts]

    def _trust(self) -> Trust:
        rpm, tachometer = self._recording.rpm, self._recording.tachometer
        if tachometer and rpm == tachometer.mean_rpm is not None:
            return "measured" if tachometer.per_turn or tachometer.kind == "speed" else "pulses"
        return "unknown" if rpm is None else "stated"

    def _or_obstacle(self, verdict: Verdict | None, thresholds: Thresholds) -> Verdict:
        """The verdict or, if it has no damage and the measurement could show none, the reason."""
        recording = self._recording
        if verdict and verdict.damaged:
            return verdict
        if recording.rpm == 0:
            return _obstructed("Its shaft was not turning.")
        if dead := self._quality.rows_with("dead"):
            searched = verdict is not None
            return Verdict(obstacle=_dead_sensor(recording.channel_names, dead, searched))
        if (fs := recording.fs or 0) < (needed := _rate_needed(recording, thresholds)):
            obstacle = (
                f"Nothing is known of the bearing: {fs:,.0f} Hz is too slow a sampling rate to "
                f"show its impacts. Record at {needed:,.0f} Hz or more."
            )
            speed = (verdict.rpm, verdict.speed_confirmed) if verdict else (recording.rpm, False)
            return Verdict(
                rpm=speed[0], speed_confirmed=speed[1], obstacle=obstacle, needed_fs=needed
            )
        return verdict or _obstructed(_too_short(recording))

    def _with_levels(self, verdict: Verdict, thresholds: Thresholds) -> Verdict:
        """The verdict with the measurement's flaws, the vibration levels and the rotor's faults."""
        recording = self._recording
        rpm = verdict.rpm if verdict.speed_confirmed else recording.rpm
        if rpm not in self._vibrations:
            profile = given_profile(recording) if recording.tachometer and rpm else None
            self._vibrations[rpm] = measure_vibration(
                recording, rpm, profile.at_mean(rpm) if profile and rpm else None
            )
        vibration = self._vibrations[rpm]
        weak = (
            verdict.damaged
            and verdict.strength < MEDIUM
            and verdict.evidence[0].signal_strength < thresholds.standing_strength
            and bool(vibration and not is_impulsive(vibration, thresholds))
        )
        bears_out_speed = verdict.speed_confirmed and recording.rpm is not None
        return replace(
            verdict,
            quality=self._quality,
            stated_rpm=recording.rpm,
            # Noise can be sharpened a little too, so a drift must have brought something out.
            drift=verdict.drift if verdict.faults or bears_out_speed else 0.0,
            weak=weak,
            vibration=vibration,
            rotor_verdict=judge_rotor(vibration, thresholds=thresholds),
        )


def _rate_needed(recording: Recording, thresholds: Thresholds) -> float:
    """The slowest sampling rate at which finding nothing says something of the bearing."""
    rate = max(thresholds.least_fs, 2 * _slowest_rate(recording))
    return float(_RATE_STEP * np.ceil(rate / _RATE_STEP))


def _slowest_rate(recording: Recording) -> float:
    """The sampling rate that holds two harmonics of BPFI. Below it there is nothing to search."""
    inner = recording.orders.inner if recording.orders else _USUAL_INNER_ORDER
    return 4 * inner * (recording.rpm / 60 if recording.rpm else USUAL_SHAFT_HZ)


def _too_short(recording: Recording) -> str:
    seconds = recording.n_samples / (recording.fs or 1)
    needed = MIN_TURNS / (recording.rpm / 60 if recording.rpm else USUAL_SHAFT_HZ)
    if seconds >= needed:
        return f"It needs {MIN_TURNS} shaft turns in a row without a gap."
    return f"It lasts {seconds:.2g} s. Record {MIN_TURNS} shaft turns or more: {needed:.2g} s."


def _obstructed(cause: str) -> Verdict:
    return Verdict(obstacle=f"This recording could not be searched for faults. {cause}")


def _dead_sensor(names: Sequence[str], dead: list[int], searched: bool) -> str:
    if len(dead) == len(names) or not searched:
        return "The sensor seems dead: the signal does not vary, or is only gaps or a faint hiss."
    return (
        f"The sensor of {', '.join(names[row] for row in dead)} seems dead, so nothing is known of "
        "its bearing. The other channels show no fault signature."
    )
