"""Uploads on their way in, which Streamlit holds in memory before any page hears of them."""

import time
from dataclasses import dataclass

# Files that no page has taken by then were given up, by closing the tab for instance.
ARRIVAL_SECONDS = 120


@dataclass
class Arrivals:
    """The bytes of one user's present batch of uploads."""

    _held: int = 0
    _refused: int = 0
    _latest: float = 0.0

    @property
    def n_bytes(self) -> int:
        return self._held if time.monotonic() - self._latest < ARRIVAL_SECONDS else 0

    def admit(self, n_bytes: int, room: int) -> bool:
        """Whether a file may come in. The first past the limit does, so that a page can explain."""
        if not self.n_bytes:
            self.close()
        self._latest = time.monotonic()
        if admitted := self._held <= room:
            self._held += n_bytes
        else:
            self._refused += n_bytes
        return admitted

    def close(self) -> int:
        """End the batch. Returns its whole size if part of it was refused, and otherwise 0."""
        wanted = self._refused and self._held + self._refused
        self._held = self._refused = 0
        return wanted
