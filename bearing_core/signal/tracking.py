"""A recording's speed: its profile from a tachometer or the signal, and an estimate of its mean."""

from collections.abc import Iterator

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.recordings import Recording
from bearing_core.signal.drift import MOST_DRIFT, SURE_LINE_POWER
from bearing_core.signal.lines import CONFIRMED, SAME_PEAK, shaft_support
from bearing_core.signal.speed import USUAL_SHAFT_HZ, SpeedProfile
from bearing_core.signal.stretches import Stretch, stretches_of

# How far off a stated speed may be, and the speeds that are searched where none is stated.
SPEED_DOUBT = 0.12
SHAFT_RANGE_HZ = (4.0, 125.0)
_TOP_ORDER = 20
_LOG_STEP = 0.0005
# The shaft's first harmonic must have this weight: half the true speed has all its even ones.
_LEAST_FIRST_WEIGHT = 0.4
# Two stretches differ in speed if their lines correlate this well at some shift, and this many
# times as well as at none.
_ALIKE, _BETTER_SHIFTED = 0.4, 1.1


def given_profile(recording: Recording) -> SpeedProfile | None:
    """The tachometer's profile, else a steady one, without a look at the samples.

    Where the mean speed is not known, it is `USUAL_SHAFT_HZ`. None without a rate, or at rest.
    """
    fs, rpm = recording.fs, 60 * USUAL_SHAFT_HZ if recording.rpm is None else recording.rpm
    if not (fs and rpm):
        return None
    if recording.tachometer:
        measured = recording.tachometer.speed(fs, recording.n_samples, rpm)
        return SpeedProfile(measured.times_s, measured.turns, "tachometer")
    return SpeedProfile.steady(rpm, recording.n_samples / fs)


def speed_profile(recording: Recording) -> SpeedProfile | None:
    """The tachometer's profile, else the drift that the signal shows, around the stated speed.

    It is None without a sampling rate or a speed.
    """
    given = given_profile(recording) if recording.rpm else None
    if given is None or given.source == "tachometer":
        return given
    starts, speeds, level, earlier = [], [], 1.0, None
    for stretch in _stretches(recording):
        signature = _signature(stretch)
        level *= 1.0 if earlier is None else _speed_ratio(earlier, signature)
        own, earlier = stretch.profile, signature
        starts.append(stretch.span_s[0] + own.times_s[:-1])
        speeds.append(level * np.diff(own.turns) / np.maximum(np.diff(own.times_s), 1e-12))
    if not starts:
        return given
    times = np.r_[0, np.concatenate(starts)[1:], given.times_s[-1]]
    turns = np.r_[0, np.cumsum(np.concatenate(speeds) * np.diff(times))]
    found = SpeedProfile(times, turns, "signal").at_mean(given.mean_rpm)
    return found if found.varies else given


def estimate_rpm(recording: Recording) -> float | None:
    """The speed whose harmonics stand out, near the stated one if any. None if none clearly does.

    It looks at the first stretch only. A strong tone of something else can pass for the shaft.
    """
    if (stretch := next(_stretches(recording), None)) is None:
        return None
    speeds = trial_speeds(*(near(recording.rpm / 60) if recording.rpm else SHAFT_RANGE_HZ))
    support = shaft_support(stretch.signal_lines, stretch.envelope_lines, speeds)
    best = int(support.argmax())
    # Twice the speed shares its lines. So does half of it, which must lose without one of its own.
    own = np.abs(np.log(speeds / speeds[best] / np.array([[1], [2]]))).min(axis=0) < SAME_PEAK
    lead = support[best] - support.max(where=~own, initial=0)
    has_first = stretch.signal_lines.weight_at(speeds[best : best + 1])[0] > _LEAST_FIRST_WEIGHT
    return float(60 * speeds[best]) if has_first and lead >= CONFIRMED else None


def near(stated_hz: float) -> tuple[float, float]:
    """The range of true speeds that a stated one may stand for, with a little to spare."""
    return stated_hz * (1 - SPEED_DOUBT - 0.005), stated_hz / (1 - SPEED_DOUBT - 0.005)


def trial_speeds(low_hz: float, high_hz: float) -> Floats:
    return np.exp(np.arange(np.log(low_hz), np.log(high_hz), _LOG_STEP))


def _stretches(recording: Recording) -> Iterator[Stretch]:
    if (profile := given_profile(recording)) and recording.fs:
        size = recording.n_samples
        yield from stretches_of(recording.between, size, recording.fs, profile, _TOP_ORDER)


def _signature(stretch: Stretch) -> Floats:
    """A stretch's lines on a logarithmic axis, along which a change of speed only shifts them.

    It is flat if noise could have made them all: two such lines match at some shift by chance.
    """
    axis = trial_speeds(0.8 * stretch.shaft_hz, 0.9 * _TOP_ORDER * stretch.shaft_hz)
    tallest = max(
        lines.heights[slice(*np.searchsorted(lines.frequencies, axis[[0, -1]]))].max(initial=0)
        for lines in (stretch.signal_lines, stretch.envelope_lines)
    )
    if tallest**2 < SURE_LINE_POWER:
        return np.zeros(len(axis))
    weights = stretch.signal_lines.weight_at(axis) + stretch.envelope_lines.weight_at(axis)
    return weights**2 - np.mean(weights**2)


def _speed_ratio(earlier: Floats, later: Floats) -> float:
    """The ratio of two stretches' mean speeds, or 1 where their lines do not clearly say."""
    reach, count = int(MOST_DRIFT / _LOG_STEP), min(len(earlier), len(later))
    matches = np.correlate(np.pad(later[:count], reach), earlier[:count])
    alike = matches.max() > _ALIKE * np.linalg.norm(earlier) * np.linalg.norm(later)
    if not alike or matches.max() < _BETTER_SHIFTED * matches[reach]:
        return 1.0
    return float(np.exp(_LOG_STEP * (matches.argmax() - reach)))
