"""Which encoding a text, or the names in a zip, were written in."""

from collections.abc import Iterable, Sequence

from bearing_core import remedies
from bearing_core.words import printable

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A table has few words. With any further code page on the list, some Western headings come out
# in that one: `vibração` as Chinese, `Größe` as Japanese. So the user chooses the others.
OF_TEXT = (*_UNICODE, "cp1252")
# Windows writes the names in a zip in its DOS code page.
OF_ZIP_NAMES = ("utf-8", "cp850", "cp866", "gb18030", "cp932", "cp949")


def encoding_of(content: bytes, among: Sequence[str] = OF_TEXT) -> str | None:
    """The likeliest encoding, or `None` if the bytes are not text."""
    import chardet

    return chardet.detect(
        content, include_encodings=among, no_match_encoding=among[-1], compat_names=False
    )["encoding"]


def is_unicode(encoding: str | None) -> bool:
    return (encoding or "utf").lower().startswith("utf")


def encoding_notes(encoding: str | None, texts: Iterable[str]) -> list[str]:
    """A note that shows a decoded word, since only Unicode is known for sure."""
    foreign = next((text for text in texts if not text.isascii()), None)
    if foreign is None or is_unicode(encoding):
        return []
    return [
        f"Read as {encoding}. If “{printable(foreign)}” is garbled, {remedies.ENCODING}, or "
        "save it as UTF-8."
    ]
