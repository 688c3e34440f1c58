"""Which encoding a text, or the names in a zip, were written in."""

import re

# Numbers, and the signs in µs, m/s² and °C, say nothing of the language, and mislead the detector.
_UNIT_SIGN = re.compile(rb"(?<![\x80-\xff])[\xb0\xb2\xb3\xb5](?![\x80-\xff])")
_CELL_END = re.compile(rb"[\r\n,;\t/]")


def encoding_of(start: bytes) -> str | None:
    """From a file's first bytes. `None` if they are not text."""
    import chardet

    found = chardet.detect(
        start if b"\0" in start or start.isascii() else _foreign_words(_UNIT_SIGN.sub(b"", start)),
        # With the old Mac and DOS code pages too, a Windows Außenring comes out as Auþenring.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        empty_input_encoding="cp1252",
        compat_names=False,
    )["encoding"]
    return "utf-8" if found == "ascii" else found


def encoding_of_names(names: list[bytes]) -> str:
    import chardet

    return chardet.detect(_foreign_words(b"\n".join(names)))["encoding"] or "cp437"


def _foreign_words(text: bytes) -> bytes:
    """Each once: a label on every row would pass for a language of two letters."""
    return b" ".join(dict.fromkeys(cell for cell in _CELL_END.split(text) if not cell.isascii()))
