"""Progress bars on stderr, for work that takes more than a moment."""

import sys

from tqdm import tqdm

_FORMAT = "{desc}: {percentage:3.0f}% |{bar}| {n:,} of {total:,} [{elapsed}, {remaining} left]"


class Bars:
    """A progress bar for each stage. Call it with the stage, the steps done and their total."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: tqdm | None = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None or stage != self._stage:
            self.close()
            # A log file keeps every state of the bar, so it gets few.
            interval = 0.1 if sys.stderr.isatty() else 5
            self._stage = stage
            self._bar = tqdm(
                desc=stage, total=total, bar_format=_FORMAT, delay=0.5, mininterval=interval
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None
