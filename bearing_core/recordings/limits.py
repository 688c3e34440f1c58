"""How much is read at most, and how a reader refuses a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_FILES = 20_000
MAX_FILE_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 8 * 10**9
MAX_ZIP_DEPTH = 3
MAX_FILE_VALUES = 300_000_000
MAX_TOTAL_VALUES = 10**9
MAX_COLUMNS = 20_000
MAX_NESTING = 16
MAX_LINE_BYTES = 100 * 10**6
MIN_SAMPLES = 64
# More columns than this are features or pieces of a signal.
MOST_CHANNELS = 64
# A larger text is read as it is unpacked, and is never held whole.
UNPACKED_AT_ONCE = 2**25
# As much as a number takes when it is written out in full.
_BYTES_A_VALUE = 25

SAVE_AGAIN = "Copy or export it again."
SPLIT = "Split it into shorter recordings."
CHOOSE_SAMPLES = "Choose a file of recorded samples."
EXPORT_WAVEFORM = "Export the waveform."
CHANGED = ("It has changed since it was read.", "Load it again.")
ONLY_MISSING = (
    "It holds no values: all are empty, NaN or infinite.",
    "Check the sensor and the export, and save it again.",
)


class UnreadableError(Exception):
    """Why a file cannot be used. Whoever knows the file's name makes a `FileError` of it."""

    def __init__(self, cause: str, remedy: str = SAVE_AGAIN) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy


_budget = ContextVar("budget", default=MAX_TOTAL_VALUES)


@contextmanager
def at_most(values: int) -> Iterator[None]:
    """Lower the limits on one file to what a smaller budget of values can take."""
    token = _budget.set(values)
    try:
        yield
    finally:
        _budget.reset(token)


def check_values(count: int, most: int = MAX_FILE_VALUES) -> None:
    """Refuse a file that declares too many values. Call it before an array of that size is made."""
    if count > (most := min(most, _budget.get())):
        raise UnreadableError(
            f"It declares {count:,} values, and the limit is {most:,} a file.", SPLIT
        )


def check_bytes(count: int) -> None:
    if count > (most := min(MAX_FILE_BYTES, _BYTES_A_VALUE * _budget.get())):
        raise UnreadableError(
            f"It holds {count / 1e9:.3g} GB, and the limit is {most / 1e9:.3g} GB a file.", SPLIT
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise UnreadableError(
            f"It has {count:,} columns or variables, and the limit is {MAX_COLUMNS:,}.",
            "Export only the signals.",
        )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(
            f"Its variables are nested more than {MAX_NESTING} deep.", "Export only the signals."
        )
