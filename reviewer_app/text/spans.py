"""Where the sentences of an essay and the entries of a list begin and end."""

import re

import sentencex

Span = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_ITEM = re.compile(r"[^\s;|](?:[^;|]*[^\s;|])?")


def sentence_spans(text: str) -> list[Span]:
    """Return each sentence's code-point offsets, without the space around it."""
    spans = []
    for boundary in sentencex.get_sentence_boundaries("en", text):
        sentence = boundary["text"].lstrip()
        if sentence:
            start = boundary["end_index"] - len(sentence)
            spans.append((start, start + len(sentence.rstrip())))
    return spans


def entry_spans(text: str) -> list[Span]:
    """Return each entry's offsets: one a line, or between semicolons or bars on a single line."""
    pattern = _LINE if "\n" in text else _ITEM
    return [match.span() for match in pattern.finditer(text)]
