"""One rate, one window length and one set of channels for a whole set of recordings."""

from dataclasses import dataclass

from scipy.fft import prev_fast_len

from bearing_core import remedies
from bearing_core.errors import FileError
from bearing_core.recordings.recording import Channel, Recording

SHORTEST_WINDOW = 128
# Rates worked out from time columns differ this much for one instrument.
SAME_RATE = 0.002
# Above this share of a resampled rate, features would describe the resampling filter.
CLEAN_BAND = 0.4
NO_SPEED = (
    "Its shaft speed is not known, and the features of this analysis need it.",
    remedies.SHAFT_SPEED,
)
NO_RATE = ("Its sampling rate is not known.", remedies.SAMPLING_RATE)


@dataclass(frozen=True)
class WindowPlan:
    """How recordings are cut. Features above `top_hz` are left out.

    A plan for `any_machine` takes each recording at its own rate and with its own channels, and
    `fs` and `length` are only the usual ones. Its windows last `turns` of the shaft, if set.
    `extra_bands` are spectral bands, in Hz, that were picked by hand under another plan. If it
    is `tracked`, features at the shaft's orders follow its speed within a recording.
    """

    fs: float
    length: int
    channels: tuple[Channel, ...]
    top_hz: float
    any_single_channel: bool = False
    any_machine: bool = False
    turns: int | None = None
    extra_bands: tuple[tuple[float, float], ...] = ()
    tracked: bool = True

    def for_recording(self, recording: Recording) -> "WindowPlan":
        """The rate, length and channels at which this recording is cut."""
        if not self.any_machine:
            return self
        fs = rate_of(recording)
        if self.turns and not recording.rpm:
            raise FileError(recording.name, *NO_SPEED)
        seconds = self.length / self.fs
        if self.turns and recording.rpm:
            seconds = self.turns * 60 / recording.rpm
        length = max(SHORTEST_WINDOW, round(seconds * fs))
        if 2 * recording.n_samples < length:
            raise FileError(
                recording.name,
                f"It lasts {recording.n_samples / fs:.3g} s, and a window takes {seconds:.3g} s.",
                "Use a longer recording, and check its speed and sampling rate.",
            )
        rows = self.rows_in(recording) or range(len(recording.channels))
        channels = tuple(recording.channels[row] for row in rows)
        length = prev_fast_len(min(length, recording.n_samples), real=True)
        return WindowPlan(fs, length, channels, self.top_hz)

    def rows_in(self, recording: Recording) -> list[int] | None:
        """Where the plan's channels are in a recording, or None if one is missing."""
        if self.any_single_channel and len(recording.channels) == 1:
            return [0]
        rows = [recording.row_of(channel.name) for channel in self.channels]
        return None if None in rows else [row for row in rows if row is not None]


@dataclass(frozen=True)
class Planned:
    """A plan, with the recordings that follow it and those that cannot."""

    plan: WindowPlan
    recordings: tuple[Recording, ...]
    excluded: tuple[FileError, ...]
    notes: tuple[str, ...]


def same_rate(first: float, second: float) -> bool:
    return abs(first / second - 1) <= SAME_RATE


def rate_of(recording: Recording) -> float:
    if recording.fs is None:
        raise FileError(recording.name, *NO_RATE)
    return recording.fs
