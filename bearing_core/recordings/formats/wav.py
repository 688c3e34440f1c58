"""WAV and FLAC, through libsndfile. Integer samples are scaled to a full scale of 1."""

import io
import re
import struct
from typing import IO, Any

import numpy as np
import soundfile

from bearing_core.arrays import Floats
from bearing_core.recordings.formats import Hints
from bearing_core.recordings.limits import UnreadableError, check_values
from bearing_core.recordings.sheet import Column, Sheet

# Recorders that stream leave a size at nought or at the largest number.
_UNKNOWN_SIZES = range(0x7FFF0000, 2**32)
_UNKNOWN_FRAMES = 2**63 - 1
_BLOCK = 2**16
# libsndfile reads a cut-off file to its end, and only logs that a size is wrong.
_WRONG_SIZE = re.compile(r"(?i)(?:riff|rifx|form|data)[ a-z]*: (\d+) \(should be (\d+)\)")


class _Stream(soundfile.SoundFile):
    """A sound file that never seeks, since that fails at the end of a FLAC of unknown length."""

    def seekable(self) -> bool:
        return False


class _Reheaded(io.RawIOBase):
    """A stream whose first bytes are replaced, with no copy made of the rest."""

    def __init__(self, stream: IO[bytes], header: bytes) -> None:
        self._stream, self._header = stream, header

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        start = self._stream.tell()
        content = self._stream.read(len(buffer))
        replaced = self._header[start : start + len(content)]
        buffer[: len(content)] = replaced + content[len(replaced) :]
        return len(content)


def read(stream: IO[bytes], hints: Hints) -> list[Sheet]:
    try:
        with _Stream(_with_size(stream)) as sound:
            known = sound.frames != _UNKNOWN_FRAMES
            check_values(sound.frames * sound.channels if known else 0)
            n_rows = hints.rows_to_read(sound.frames, sound.channels) if known else None
            samples = sound.read(n_rows, always_2d=True) if n_rows is not None else _to_end(sound)
            columns = [Column(f"channel {n}", row) for n, row in enumerate(samples.T, 1)]
            sheet = Sheet(columns, "WAV", declared=True, fs=float(sound.samplerate))
            if n_rows is not None and n_rows < sound.frames:
                sheet.whole_length = sound.frames
            sheet.notes += _cut_off(sound.extra_info)
    except soundfile.LibsndfileError as error:
        cause = error.error_string.strip(". ")
        raise UnreadableError(f"It is cut off, or is not valid audio ({cause}).") from error
    return [sheet]


def read_rows(stream: IO[bytes], start: int, stop: int) -> Floats:
    with soundfile.SoundFile(_with_size(stream)) as sound:
        sound.seek(start)
        return sound.read(stop - start, always_2d=True).T


def _to_end(sound: soundfile.SoundFile) -> Floats:
    blocks = [sound.read(_BLOCK, always_2d=True)]
    while len(blocks[-1]):
        check_values(len(blocks) * _BLOCK * sound.channels)
        blocks.append(sound.read(_BLOCK, always_2d=True))
    return np.concatenate(blocks)


def _with_size(stream: IO[bytes]) -> IO[bytes]:
    """The stream with a stated size of 0 set to the largest, which means all that follows."""
    start = stream.read(4096)
    stream.seek(0)
    place = start.find(b"data") + 4
    if not start.startswith(b"RIFF") or start[place : place + 4] != bytes(4):
        return stream
    header = bytearray(start)
    for size_at in (4, place):
        struct.pack_into("<I", header, size_at, _UNKNOWN_SIZES[-1])
    return io.BufferedReader(_Reheaded(stream, bytes(header)))


def _cut_off(log: str) -> list[str]:
    for declared, there in (map(int, sizes) for sizes in _WRONG_SIZE.findall(log)):
        # Some writers count the header twice.
        if there + 64 < declared and declared not in _UNKNOWN_SIZES:
            return [f"It is cut off: the {there / declared:.0%} that is there was read."]
    return []
