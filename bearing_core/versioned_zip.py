"""The container of `.lens` and `.lensproject` files: a zip with one versioned JSON document.

The document has `format_version`, `written_by` and a body, which names the zip's other members.
"""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, NamedTuple

import msgspec

from bearing_core.errors import FileError
from bearing_core.version import VERSION

# Parsed JSON takes several times its size in memory.
MOST_DOCUMENT_BYTES = 100 * 10**6
# zipfile unpacks other methods than these with no bound on memory.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


class _Header(msgspec.Struct):
    format_version: int
    written_by: str


class OpenZip(NamedTuple):
    """A file that has passed the checks. Its `body` is JSON in the format of its `version`."""

    archive: zipfile.ZipFile
    version: int
    body: msgspec.Raw


@dataclass(frozen=True)
class ZipFormat:
    """A file format: the name of its document, the key of the body, and the version it writes.

    Messages call such a file `noun`, and use `verb` for making one.
    """

    document: str
    body_key: str
    version: int
    noun: str
    verb: str

    def with_header(self, body: bytes) -> bytes:
        """The document for a body of JSON."""
        header = msgspec.structs.asdict(_Header(self.version, VERSION))
        return msgspec.json.encode({**header, self.body_key: msgspec.Raw(body)})

    @contextmanager
    def open(self, stream: IO[bytes], name: str, most_bytes: int) -> Iterator[OpenZip]:
        """Open the file `name`, unless it unpacks to over `most_bytes` or is of a newer version."""
        with zipfile.ZipFile(stream) as archive:
            if any(each.compress_type not in _METHODS for each in archive.infolist()):
                raise zipfile.BadZipFile("unexpected compression")
            if (size := sum(each.file_size for each in archive.infolist())) > most_bytes:
                raise FileError(
                    name,
                    f"It unpacks to {size / 1e6:,.0f} MB, "
                    f"and the limit is {most_bytes / 1e6:,.0f} MB.",
                    f"{self.verb.capitalize()} one with fewer recordings.",
                )
            with archive.open(self.document) as member:
                document = member.read(MOST_DOCUMENT_BYTES)
            header = msgspec.json.decode(document, type=_Header)
            if header.format_version > self.version:
                raise FileError(
                    name,
                    f"It was saved by a newer Bearing Lens ({header.written_by[:20]}), "
                    f"and this is {VERSION}.",
                    "Upgrade to open it.",
                )
            parts = msgspec.json.decode(document, type=dict[str, msgspec.Raw])
            yield OpenZip(archive, header.format_version, parts[self.body_key])

    @contextmanager
    def reporting_damage(
        self, name: str, apart_from: type[Exception] = FileError
    ) -> Iterator[None]:
        """Report any failure of the block as damage to the file, `apart_from` those of one kind.

        Damage can surface in the zip, the JSON, an array or a model, each with errors of its own.
        """
        try:
            yield
        except apart_from:
            raise
        except Exception as error:
            raise self.damaged(name, error) from error

    def damaged(self, name: str, error: Exception) -> FileError:
        where = f" ({error!s:.200})" if isinstance(error, msgspec.ValidationError) else ""
        cause = f"It is damaged, or is not {self.noun}{where}."
        return FileError(name, cause, f"Copy it again, or {self.verb} it anew.")
