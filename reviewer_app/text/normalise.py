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
    for old, new in _REPLACEMENTS:
        if old[0] in text:  # A search for one character is far quicker than a regular expression.
            text = text.replace(old, new)
    return unicodedata.normalize("NFC", text).strip()
