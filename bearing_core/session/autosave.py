"""Saving soon after a change, so that a drag's many changes cost few writes."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from bearing_core.projects.home import StorageError

DELAY_SECONDS, RETRY_SECONDS = 0.25, 3.0


class Autosave:
    """Calls `write` on a timer, again until it works. `problem` says why it last failed."""

    def __init__(self, write: Callable[[], object]) -> None:
        self.problem: str | None = None
        self._write = write
        self._timer: threading.Timer | None = None
        self._scheduling, self._writing = threading.Lock(), threading.RLock()

    def soon(self, delay: float = DELAY_SECONDS) -> None:
        with self._scheduling:
            if self._timer is None:
                self._timer = threading.Timer(delay, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def paused(self) -> AbstractContextManager[object]:
        """A lock that keeps other threads from writing."""
        return self._writing

    def flush(self) -> bool:
        """Write what is waiting, and say whether all is on disk."""
        with self._writing:
            with self._scheduling:
                timer, self._timer = self._timer, None
            if timer is None:
                return True
            timer.cancel()
            try:
                self._write()
            except Exception as error:  # On a timer's thread, nobody else would hear of it.
                known = isinstance(error, StorageError)
                if not known and self.problem is None:
                    logging.getLogger("bearing_lens").exception("A project could not be saved")
                self.problem = str(error) if known else "The server's log has the cause."
                self.soon(RETRY_SECONDS)
                return False
            self.problem = None
            return True
