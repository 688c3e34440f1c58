"""How much is read at most, and how a reader refuses a file."""

MAX_FILES = 20_000
MAX_FILE_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 8 * 10**9
MAX_ZIP_DEPTH = 3
MAX_FILE_VALUES = 300_000_000
MAX_TOTAL_VALUES = 10**9
MAX_COLUMNS = 20_000
MAX_NESTING = 16
MIN_SAMPLES = 64

SAVE_AGAIN = "Copy or export it again."
SPLIT = "Split it into shorter recordings."


class UnreadableError(Exception):
    """Why a file cannot be used. Whoever knows the file's name makes a `FileError` of it."""

    def __init__(self, cause: str, remedy: str = SAVE_AGAIN) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy


def check_values(count: int) -> None:
    """Call with a declared size, before anything of that size is made."""
    if count > MAX_FILE_VALUES:
        raise UnreadableError(
            f"It declares {count:,} values, and the limit is {MAX_FILE_VALUES:,} a file.", SPLIT
        )


def check_bytes(count: int) -> None:
    if count > MAX_FILE_BYTES:
        raise UnreadableError(
            f"It holds {count / 1e9:.1f} GB, and the limit is {MAX_FILE_BYTES / 1e9:g} GB a file.",
            SPLIT,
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
