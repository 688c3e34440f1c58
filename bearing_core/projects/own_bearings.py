"""A user's own list of bearings: one CSV file in their data folder, for pages and commands."""

import csv
import io
from dataclasses import astuple
from pathlib import Path

from bearing_core.bearings import FaultOrders
from bearing_core.errors import SettingError
from bearing_core.projects.home import explained, make_private, synced_path
from bearing_core.recordings.loading.bearing_lists import (
    FILE,
    KEPT_HEADINGS,
    checked_name,
    kept_bearings,
)
from bearing_core.recordings.metadata.orders import Bearings
from bearing_core.words import listed, printable

MOST_BEARINGS = 20_000
DAMAGED_LINES = "bearings-damaged.txt"


class NameTakenError(SettingError):
    """The list has other bearings under some of these names. The caller adds how to go on."""


class OwnBearings:
    """A user's list of bearings. Each change reads the file afresh and replaces it whole."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def all(self) -> dict[str, FaultOrders]:
        return self._read()[0]

    def damage(self) -> str | None:
        """What to tell the user about lines that cannot be used."""
        if not (lines := self._read()[1]):
            return None
        starts = listed([printable(line.decode(errors="replace").strip())[:30] for line in lines])
        return (
            f"Your {FILE} has lines that are cut or damaged, and are not used: {starts}. Add those "
            f"bearings again. The next change to the list moves the lines to {DAMAGED_LINES}."
        )

    def add(self, bearings: Bearings, *, replace: bool = False) -> None:
        """Add bearings by name. If a name has other orders already, raise, unless to `replace`."""
        kept, new = self.all(), {checked_name(name): each for name, each in bearings.items()}
        taken = [name for name, each in new.items() if kept.get(name, each) != each]
        if taken and not replace:
            raise NameTakenError(f"Your list already has {listed(taken)}, with other fault orders.")
        if len(kept | new) > MOST_BEARINGS:
            raise SettingError(f"The list holds {MOST_BEARINGS:,} bearings at most.")
        self._write(kept | new)

    def remove(self, name: str) -> None:
        if (bearings := self.all()).pop(name, None) is None:
            raise SettingError(f"Your list has no bearing called {name!r}.")
        self._write(bearings)

    def _read(self) -> tuple[dict[str, FaultOrders], list[bytes]]:
        with explained():
            return kept_bearings(self._path.read_bytes() if self._path.exists() else b"")

    def _write(self, bearings: Bearings) -> None:
        text = io.StringIO()
        rows = [(name, *astuple(each)) for name, each in sorted(bearings.items())]
        csv.writer(text).writerows([KEPT_HEADINGS, *rows])
        with explained():
            make_private(self._path.parent)
            if damaged := self._read()[1]:
                with self._path.with_name(DAMAGED_LINES).open("ab") as stream:
                    stream.writelines(line.rstrip() + b"\n" for line in damaged)
            with synced_path(self._path) as partial:
                partial.write_bytes(text.getvalue().encode())
