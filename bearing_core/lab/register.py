"""What a blind lab keeps on disk: each recording's neutral name, and what is still withheld."""

import hmac
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from bearing_core.projects.home import explained, make_private, synced_path
from bearing_core.recordings import Recording
from bearing_core.session.access import EVERYTHING, Withheld


class LabRegister(msgspec.Struct):
    """A blind lab's stored state.

    `names` maps a recording's content to its neutral name, and `written` has each copy's digest.
    """

    id: str
    withheld: Withheld = EVERYTHING
    names: dict[str, str] = {}
    written: dict[str, str] = {}

    @classmethod
    def load(cls, path: Path, secret: str) -> "LabRegister":
        """Read the register. A lost one is made anew, with all withheld and the same names."""
        with explained():
            content = path.read_bytes() if path.exists() else b""
        try:
            return msgspec.json.decode(content, type=cls)
        except msgspec.DecodeError:
            return cls(f"lab-{_keyed(secret, path.parent.name)[:24]}")

    def save(self, path: Path) -> None:
        with explained(), synced_path(make_private(path.parent) / path.name) as partial:
            partial.write_bytes(msgspec.json.encode(self))

    def enrol(self, recordings: Sequence[Recording], secret: str) -> None:
        """Name the new recordings, in an order that only the secret gives. No name is reused."""
        new = sorted(
            _by_content(recordings).keys() - self.names.keys(), key=lambda key: _keyed(secret, key)
        )
        width = len(str(len(self.names) + len(new)))
        for number, key in enumerate(new, len(self.names) + 1):
            self.names[key] = f"recording {number:0{width}}.npz"

    def named(self, recordings: Sequence[Recording]) -> dict[str, Recording]:
        """The enrolled recordings by their neutral names, and in that order."""
        found = _by_content(recordings)
        return {name: found[key] for key, name in self.names.items() if key in found}


def _by_content(recordings: Sequence[Recording]) -> dict[str, Recording]:
    found, seen = {}, Counter[str]()
    for each in recordings:
        seen[each.digest] += 1
        found[f"{each.digest} {seen[each.digest]}"] = each
    return found


def _keyed(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), f"blind {text}".encode(), "sha256").hexdigest()
