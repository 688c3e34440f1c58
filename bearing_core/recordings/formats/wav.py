"""WAV and FLAC, through libsndfile. Integer samples are scaled to a full scale of 1."""

import io
import struct
from typing import IO

import soundfile

from bearing_core.recordings.formats import Hints
from bearing_core.recordings.limits import UnreadableError, check_values
from bearing_core.recordings.sheet import Column, Sheet

# Recorders that stream leave the size at nought or at the largest number.
_UNKNOWN_SIZE = 0x7FFF0000


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    _check_whole(stream)
    try:
        with soundfile.SoundFile(stream) as sound:
            check_values(sound.frames * sound.channels)
            samples, fs = sound.read(always_2d=True), float(sound.samplerate)
    except soundfile.LibsndfileError as error:
        raise UnreadableError(
            f"It is not valid audio ({error.error_string.strip('. ')})."
        ) from error
    columns = [Column(f"channel {number}", row) for number, row in enumerate(samples.T, 1)]
    return [Sheet(columns, "WAV", declared=True, fs=fs)]


def _check_whole(stream: IO[bytes]) -> None:
    """libsndfile reads a cut-off file without a word."""
    sign, declared = struct.unpack("<4sI", stream.read(8).ljust(8))
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    # Some writers count the header twice.
    if sign == b"RIFF" and size + 64 < declared < _UNKNOWN_SIZE:
        raise UnreadableError(f"It is cut off: {size:,} of its {declared + 8:,} bytes are there.")
