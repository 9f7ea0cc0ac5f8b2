"""An activity's parts, kept in one line of text so that it stays one passage."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from reviewer_app.applicants.headers import says, words_of
from reviewer_app.text.entries import (
    DESCRIPTION,
    HOURS,
    ORGANISATION,
    ROLE,
    SEPARATOR,
    TYPE,
    WEEKS,
    has_labels,
)
from reviewer_app.text.spans import entry_spans


class Part(NamedTuple):
    label: str
    text: str
    start: int  # of the text, within the entry
    end: int


_LIST = (
    r"activit(?:y|ies)|(?:extra|co) ?curriculars?|ccas?|ecs?|leadership|awards?|hono(?:u)?rs?"
    r"|experiences?|achievements?|employment|jobs?|work|volunteering|no"
)
_SIGNS = (  # tried in order
    ("Total hours", r"total h(?:ou)?rs|h(?:ou)?rs total"),
    ("Hours a year", r"h(?:ou)?rs (?:(?:per|a|each) )?(?:year|yr)"),
    ("Hours a month", r"h(?:ou)?rs (?:(?:per|a|each) )?month"),
    (HOURS, r"h(?:ou)?rs?\b.*\b(?:week|wk)|weekly h(?:ou)?rs|hpw"),
    (WEEKS, r"(?:weeks?|wks?)\b.*\b(?:year|yr)|wpy"),
    ("Hours", r"hours?|hrs"),
    ("Weeks", r"weeks|wks"),
    (DESCRIPTION, r"descri\w+|desc|details?|summary|responsibilit\w+|duties|accomplish\w+"),
    (ROLE, r"roles?|positions?|post|job title"),
    (TYPE, r"type|category|kind"),
    (ORGANISATION, r"organi[sz]ations?|org|clubs?|society|employer|company|team"),
)
_AMOUNTS = {label for label, _ in _SIGNS[:7]}
_LABELLED = re.compile(rf"(?:^|{re.escape(SEPARATOR)})([A-Z][a-z ]{{0,39}}): ")


@lru_cache(maxsize=1000)
def labels_of(headings: tuple[str, ...]) -> tuple[str, ...]:
    """Return what to call the part under each heading, such as “Activity # Hours/Week”."""
    labels = [_label(heading.replace("#", " ")) for heading in headings]
    if "Hours" in labels and {"Weeks", WEEKS} & set(labels):  # side by side, they multiply
        labels = [{"Hours": HOURS, "Weeks": WEEKS}.get(label, label) for label in labels]
    return tuple(labels)


def entry_of(labels: tuple[str, ...], texts: Sequence[str]) -> str:
    """Write one activity. “Captain, Badminton, 2024” needs no labels while its commas tell all."""
    filled = [text for text in texts if text]
    if _are_short(labels) and all(texts[: len(filled)]):
        plain = ", ".join(filled)
        if plain.count(",") < max(len(filled), 1) and _is_one_entry(plain):
            return plain
    return SEPARATOR.join([f"{k}: {text}" for k, text in zip(labels, texts, strict=True) if text])


def is_amount(label: str) -> bool:
    return label in _AMOUNTS


def labelled_parts(entry: str) -> list[Part]:
    return list(_parts(entry)) if has_labels(entry) else []


def wording_of(entry: str) -> str:
    """Return what an entry says, without its labels, hours and weeks."""
    parts = labelled_parts(entry)
    return ", ".join([part.text for part in parts if part.label not in _AMOUNTS]) or entry


def _parts(entry: str) -> Iterator[Part]:
    marks = list(_LABELLED.finditer(entry))
    ends = [*(mark.start() for mark in marks[1:]), len(entry)]
    for mark, end in zip(marks, ends, strict=False):
        yield Part(mark[1], entry[mark.end() : end], mark.end(), end)


def _label(heading: str) -> str:
    if known := next((label for label, sign in _SIGNS if says(heading, sign)), None):
        return known
    words = re.sub(rf"\b(?:{_LIST})\b|[^a-z ]", " ", words_of(heading)).split()
    return " ".join(words)[:40].strip().capitalize() or "Name"


@lru_cache(maxsize=100)
def _are_short(labels: tuple[str, ...]) -> bool:
    return _AMOUNTS.isdisjoint(labels) and DESCRIPTION not in labels


@lru_cache(maxsize=20_000)
def _is_one_entry(text: str) -> bool:
    return not text or entry_spans(text) == [(0, len(text))]
