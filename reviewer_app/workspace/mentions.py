"""Taking applicants' IDs and names out of what people wrote."""

import re
from collections.abc import Iterable

# An ID such as 7 or 12 cannot be told from an ordinary number in a sentence.
_SHORTEST_ID = 3


def ways_to_mention(ids: Iterable[str], names: Iterable[str]) -> set[str]:
    words = (*(one for one in ids if len(one) >= _SHORTEST_ID), *filter(None, names))
    return {word.lower() for word in words}


def without_mentions(text: str, ways: set[str], replacement: str) -> str:
    lowered = text.lower()
    present = sorted((way for way in ways if way in lowered), key=len, reverse=True)
    if not present:
        return text
    pattern = rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, present))})(?![a-z0-9])"
    return re.sub(pattern, replacement, text, flags=re.IGNORECASE)
