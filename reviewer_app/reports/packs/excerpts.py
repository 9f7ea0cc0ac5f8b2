"""An applicant's entries and essays as shaded pieces: whole, or as much as fits on a page."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from reviewer_app.applicants.cohort import passages_of
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.values.activities import is_amount, labelled_parts, wording_of
from reviewer_app.core.records import Case, Passage
from reviewer_app.reports.reasons import account_of, reason_shades

_HEADING_ROOM = 110  # a heading and a part-filled last line take as much as this much text
_GAP = "[…]"


class Piece(NamedTuple):
    text: str
    look: str = ""  # a class of the style sheet: for1 to against3, unread or gap


class Excerpt(NamedTuple):
    heading: str
    pieces: list[Piece]


def excerpts(case: Case, columns: ColumnMap, room: float = math.inf) -> list[Excerpt]:
    """Return, in reading order, the passages that matter most and fit in `room` characters."""
    weights = case.explanation.passages if case.explanation else ()
    passages = [weight.passage for weight in weights] or passages_of(case.applicant, columns)
    shaded = [
        s for s in reason_shades(account_of(case, columns)) if s.passage.field in columns.prose
    ]
    levels = {shade.passage: shade.level for shade in shaded}
    preferences = {weight.passage: "unread" for weight in weights if not weight.read}
    preferences |= {s.passage: f"{'for' if s.sign > 0 else 'against'}{s.level}" for s in shaded}
    kept = _fitting(sorted(passages, key=lambda p: (-levels.get(p, 0), p.start)), room)
    found = []
    for field, group in groupby(passages, key=lambda passage: passage.field):
        own = list(group)
        if kept.intersection(own):
            between = "\n" if field in columns.entries else None
            pieces = _pieces(case.applicant.fields[field], own, kept, preferences, between)
            found.append(Excerpt(columns.heading(field), list(pieces)))
    return found


def _fitting(by_priority: list[Passage], room: float) -> set[Passage]:
    kept: set[Passage] = set()
    fields: set[str] = set()
    for passage in by_priority:
        room -= passage.end - passage.start + (0 if passage.field in fields else _HEADING_ROOM)
        if room < 0 and kept:
            break
        kept.add(passage)
        fields.add(passage.field)
    return kept


def _pieces(
    text: str,
    passages: list[Passage],
    kept: set[Passage],
    preferences: dict[Passage, str],
    between: str | None,
) -> Iterator[Piece]:
    """Yield the kept passages, joined by `between` or by what the applicant typed there."""
    for run, (is_kept, group) in enumerate(groupby(passages, key=kept.__contains__)):
        if run:
            yield Piece(between or " ")
        if not is_kept:
            yield Piece(_GAP, "gap")
            continue
        end = None
        for passage in group:
            if end is not None:
                typed = text[end : passage.start]
                yield Piece(between or ("\n" if typed.isspace() and "\n" in typed else typed))
            said = text[passage.start : passage.end]
            yield Piece(_in_words(said) if between else said, preferences.get(passage, ""))
            end = passage.end


def _in_words(entry: str) -> str:
    """An activity's parts need no labels, except for its amounts."""
    amounts = [f"{p.label.lower()}: {p.text}" for p in labelled_parts(entry) if is_amount(p.label)]
    return wording_of(entry) + f" ({', '.join(amounts)})" * bool(amounts)
