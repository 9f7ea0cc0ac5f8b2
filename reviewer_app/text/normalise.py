"""The one form in which text is kept, so that offsets mean the same to every reader of it."""

import unicodedata

_REPLACEMENTS = (
    ("\r\n", "\n"),
    *((line_end, "\n") for line_end in "\r\x0b\x0c\x85\u2028\u2029"),
    ("\x00", ""),
    ("\ufeff", ""),
)


def normalise(text: str) -> str:
    """Return text with LF line ends, composed accents, no BOM or NUL and no space around it."""
    # Most cells need nothing, and a search for one character is far quicker than a pattern.
    if text.isascii() and not ("\r" in text or "\x0b" in text or "\x0c" in text or "\0" in text):
        return text.strip()
    for old, new in _REPLACEMENTS:
        if old[0] in text:
            text = text.replace(old, new)
    return unicodedata.normalize("NFC", text).strip()


def label_key(text: str) -> str:
    """Return a label without the case and spacing that people vary."""
    return " ".join(text.casefold().split())
