"""Inputs that their cells prove, under a harmless heading that the grammar does not know.

Offices word their headings in endless ways, but “Captain, Chess Club” is an activity under any of
them. So the heading need only be in everyday words, and be neither another person's nor the
office's. A word that is not known still makes the column wait.
"""

import re
from collections.abc import Callable, Sequence
from statistics import median

from reviewer_app.applicants.headers import Kind, kind_of, plain_words
from reviewer_app.applicants.headings import terms
from reviewer_app.applicants.headings.everyday_words import is_everyday
from reviewer_app.applicants.headings.prompts import (
    is_for_judging,
    names_a_subject,
    read_like_essays,
)
from reviewer_app.applicants.headings.vocabulary import Vocabulary

_OF_INPUTS = Vocabulary(
    terms.FILLER,
    terms.ESSAY_KINDS,
    terms.ACTIVITY_KINDS,
    terms.PROGRAMME_KINDS,
    terms.CHOICES,
    "scholastic resume cv questionnaire walk trade declared pitch going brag",
)
# Everyday words that make a column another person's, a judgement, or a later event.
_NOT_SUBMITTED = Vocabulary(
    """teacher mentor coach supervisor employer friend peer professor tutor colleague roommate
    our_thought note feedback opinion view evaluation evaluate verified strength weakness fit reason
    explain explanation letter report advice result outcome decision offer final given placed
    placement assignment accept term first_year 1_st_year next actual change changed minimum
    required requirement average mean target model match additional other else optional issue
    concern context joined joining since here our_college attended awarded started graduated failed
    repeated moved hard difficult happened help_you out_of_school them their not each_day
    the_application after end_of"""
)
_OF_PURSUITS = Vocabulary(
    terms.ACTIVITIES, "interest talent team resume cv career work role you_do"
)
_OF_STUDY = Vocabulary(terms.PROGRAMMES, terms.CHOICES, "study going_for application_type")
_STUDIED_BEFORE = Vocabulary(
    terms.SCHOOLING, "current last earned held completed favorite best hardest now"
)
_WRITING = Vocabulary(
    "essay story narrative statement reflection writing pitch prompt response answer supplement"
)
_PURSUITS = Vocabulary(
    terms.ACTIVITIES,
    """president captain chair founder leader lead editor secretary treasurer prefect member mentor
    tutor coach organizer coordinator manager intern assistant analyst engineer associate consultant
    team council band choir orchestra debate varsity scout robotic newspaper medal winner finalist
    honor_roll gold silver bronze fair""",
)
_SPEAKS_OF_SOMEONE = re.compile(
    r"(?i)\b(?:he|she|his|her|applicant|candidate|strong|weak|impressive|thin|solid|good)\b"
)
_ITEMS = re.compile(r"[;\n|•]")
_INSTITUTION = re.compile(r"(?i)\b(?:high|academy|university|institute|grammar|secondary)\b")
_FEWEST_CELLS = 5
LONGEST_LABEL, _LONGEST_ITEM = 120, 200
_SHORTEST_ESSAY = 40  # words
_SOME, MOST, NEARLY_ALL = 0.3, 0.7, 0.9


def proven_role(header: str, cells: Sequence[str], filled: float) -> str | None:
    """`filled` is the share of applicants with a cell. What follows an offer is blank for most."""
    words = plain_words(header)
    if len(cells) < _FEWEST_CELLS or filled < _SOME or not _is_harmless(header, words):
        return None
    if filled >= MOST and _OF_PURSUITS.is_in(words) and _are_pursuits(cells):
        return "entries"
    if filled >= NEARLY_ALL and _OF_STUDY.is_in(words) and name_fields_of_study(cells):
        return None if _STUDIED_BEFORE.is_in(words) else "categories"
    is_asked = filled >= NEARLY_ALL and len(words) > 4 and not {"you", "your"}.isdisjoint(words)
    is_titled = _WRITING.is_in(words) and names_a_subject(words)
    return "essays" if (is_asked or is_titled) and _are_essays(cells) else None


def name_fields_of_study(cells: Sequence[str]) -> bool:
    """Tell “Arts and Sciences” from “Academy of Arts”, where somebody went to school."""

    def is_field(cell: str) -> bool:
        return len(cell) < LONGEST_LABEL and terms.FIELDS_OF_STUDY.is_in(plain_words(cell))

    return mostly(cells, is_field) and not any(
        _INSTITUTION.search(cell) or cell.endswith(".") or ";" in cell for cell in cells
    )


def _is_harmless(header: str, words: Sequence[str]) -> bool:
    return (
        all(is_everyday(word) or _OF_INPUTS.has_word(word) for word in words)
        and not terms.FILLER.covers(words)
        and kind_of(header) not in (Kind.PRIVATE, Kind.PROTECTED, Kind.OFFICE, Kind.DECISION)
        and not _NOT_SUBMITTED.is_in(words)
        and is_for_judging(header)
    )


def _are_pursuits(cells: Sequence[str]) -> bool:
    """Tell whether cells are lists, each its writer's own, of posts, clubs and prizes."""
    items = [item for cell in cells for item in _ITEMS.split(cell[:1000]) if item.strip()]

    def is_pursuit(item: str) -> bool:
        return len(item) < _LONGEST_ITEM and _PURSUITS.is_in(re.findall(r"\w+", item.lower()))

    return (
        len(items) >= 1.5 * len(cells)
        and len(set(cells)) >= MOST * len(cells)
        and _share(items, is_pursuit) >= MOST
        and _share(cells, _SPEAKS_OF_SOMEONE.search) < _SOME
    )


def _are_essays(cells: Sequence[str]) -> bool:
    return median(cell.count(" ") for cell in cells) >= _SHORTEST_ESSAY and read_like_essays(cells)


def mostly(cells: Sequence[str], holds: Callable[[str], object]) -> bool:
    return _share(cells, holds) > 0.5


def _share(cells: Sequence[str], holds: Callable[[str], object]) -> float:
    return sum(1 for cell in cells if holds(cell)) / max(len(cells), 1)
