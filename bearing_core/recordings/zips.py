"""One member of a zip, unpacked in memory and never to disk."""

import io
import struct
import unicodedata
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import IO, cast
from uuid import UUID, uuid4

from bearing_core.jobs.cache import MemoryCache
from bearing_core.recordings import limits
from bearing_core.recordings.encodings import OF_ZIP_NAMES, encoding_of
from bearing_core.recordings.limits import UnreadableError

Opener = Callable[[], IO[bytes]]
# A member's own header ends with the lengths of the two fields that lie before its data.
_LOCAL_HEADER = struct.Struct("<26xHH")
_IS_UTF8 = 0x800
_last_inner_zip: MemoryCache[bytes] = MemoryCache(1)


def member_names(archive: zipfile.ZipFile) -> dict[zipfile.ZipInfo, str]:
    """Each member's name. `ZipFile` reads one not marked as UTF-8 as cp437, which few are."""
    names = {member: member.filename for member in archive.infolist()}
    unmarked = {
        member: member.orig_filename.encode("cp437")
        for member in names
        if not (member.flag_bits & _IS_UTF8 or member.orig_filename.isascii())
    }
    if unmarked:
        # From one name: a folder's name, repeated for each file, would mislead the detector.
        encoding = encoding_of(next(iter(unmarked.values())), OF_ZIP_NAMES) or "cp437"
        names |= {member: name.decode(encoding, "replace") for member, name in unmarked.items()}
    # macOS writes an accent apart from its letter.
    return {member: unicodedata.normalize("NFC", name) for member, name in names.items()}


def check_member(member: zipfile.ZipInfo) -> None:
    limits.check_bytes(member.file_size)
    if member.flag_bits & 1:
        raise UnreadableError("It is locked with a password.", "Unpack it first.")
    # Python unpacks bzip2 and LZMA with no bound on the output.
    if member.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise UnreadableError("It is packed by a method other than deflate.", "Unpack it first.")


def _unpacking(open_zip: Opener, member: zipfile.ZipInfo) -> IO[bytes]:
    """A member's stream. `ZipFile` would read the list of all members again for each."""
    check_member(member)
    with ExitStack() as on_failure:
        stream = on_failure.enter_context(open_zip())
        stream.seek(member.header_offset)
        stream.seek(sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
        content = zipfile.ZipExtFile(stream, "r", member, close_fileobj=True)
        on_failure.pop_all()
    return cast("IO[bytes]", content)


def _unpacked(open_zip: Opener, member: zipfile.ZipInfo) -> bytes:
    with _unpacking(open_zip, member) as content:
        return content.read(member.file_size)


def _open_member(open_zip: Opener, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.file_size > limits.UNPACKED_AT_ONCE:
        return _unpacking(open_zip, member)
    return io.BytesIO(_unpacked(open_zip, member))


def _open_inner_zip(token: UUID, open_zip: Opener, member: zipfile.ZipInfo) -> IO[bytes]:
    return io.BytesIO(_last_inner_zip.once(token, partial(_unpacked, open_zip, member)))


def opener(open_zip: Opener, member: zipfile.ZipInfo) -> Opener:
    """A function that opens a member. The last inner zip stays unpacked, for its own members."""
    if member.filename.lower().endswith(".zip"):
        return partial(_open_inner_zip, uuid4(), open_zip, member)
    return partial(_open_member, open_zip, member)
