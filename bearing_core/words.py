"""Counts, lists, sizes and users' text, as messages and pages word them."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 file`, `1,200 files`. Give a `plural` that is irregular."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 4) -> str:
    """A few names for a message: `a, b and 7 more`."""
    every = list(names)
    if len(every) > most:
        return f"{', '.join(every[: most - 1])} and {len(every) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def capitalised(text: str) -> str:
    """Text with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def size_in_words(n_bytes: int) -> str:
    """A file size in kB, MB or GB."""
    if n_bytes < 10**5:
        return f"{-(-n_bytes // 1000)} kB"
    return f"{n_bytes / 1e9:.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:,.1f} MB"


def printable(text: str) -> str:
    """Text without control characters, which a terminal would obey, or undecodable bytes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
