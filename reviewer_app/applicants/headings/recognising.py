"""A column's role, where its heading is known and its cells fit. Nothing else is an input."""

import re
from collections.abc import Callable, Sequence

from reviewer_app.applicants.headers import plain_words, says
from reviewer_app.applicants.headings.evidence import (
    LONGEST_LABEL,
    MOST,
    NEARLY_ALL,
    mostly,
    name_fields_of_study,
    proven_role,
)
from reviewer_app.applicants.headings.grammar import Form, forms_of
from reviewer_app.applicants.headings.prompts import (
    Asks,
    are_another_s,
    asking,
    asks_for_essay,
    read_like_essays,
)
from reviewer_app.applicants.headings.terms import SUBJECTS
from reviewer_app.text.system_headings import is_on_an_answer

_NO_ANSWER = re.compile(r"(?i)[-–—.]*|#?n/?a|n\.a\.|nan|null|none|nil|not (?:taken|applicable)")
# What stands for an answer in a checklist, or points to one that is kept elsewhere.
_STAND_IN = re.compile(
    r"(?i)y|n|yes|no|true|false|(?:un)?checked|(?:not )?(?:received|submitted|required|started)"
    r"|missing|waived|(?:in)?complete[d]?|pending|awaiting|requested|uploaded|attached|sent"
    r"|verified|on file|(?:un|self.)?employed(?: \w+.time)?|(?:full|part).time"
    r"|(?:test.)?optional|[^\s@]+@[^\s@]+|https?://\S+|\+\d[\d ()-]{7,}"
    r"|.{1,100}\.(?:pdf|docx?|txt|jpe?g|png)(?: \(http\S+)?|[$£€] ?[\d,.]+"
    r"|(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?:[ T].*)?"
)
_NUMBER = re.compile(r"[+-]?\d[\d.,' ]{0,9}%?|[.,]\d+")
_MARK = re.compile(r"\d{1,3}(?:[.,]\d+)?(?: ?/ ?\d+| ?[-–:(] ?\D{1,30})?")
_GRADE = re.compile(
    r"\d|(?<![\w'’])[A-FU]{1,12}(?![\w'’])|^[a-e*]{1,5}$"
    r"|(?i:\b(?:first|second|third|distinction|merit|pass)\b)"
)
_RUN = re.compile(r"(?:[A-EU]\*?[ ,/]*){3,}")
_PLACE_IN_CLASS = re.compile(r"\d{1,4} ?(?:/|of|out of) ?\d{2,4}")
_SCHOOL_YEAR = re.compile(r"(?i)(?:year |grade )?(?:9|1[0-3])(?:th)?")
_AID = re.compile(r"(?i)\b(?:grant|loan|bursary|scholarship|tuition|waiver|work.study|merit)\b|\$")
_LONGEST_FACT = 60
_CELLS_READ = 60


def recognised_role(header: str, sample: Sequence[str], filled: float = 1) -> str | None:
    """Return an input's role, "ratings", "scale" or "context". With no cells, go by the heading.

    `sample` is some of the filled cells, and `filled` the share of applicants who have one.
    """
    if is_on_an_answer(header):
        return None
    spread = sample[:: len(sample) // _CELLS_READ + 1]
    cells = [cell for cell in spread if len(cell) > 20 or not _NO_ANSWER.fullmatch(cell)]
    forms = forms_of(header)
    if Form.CONTEXT not in forms and mostly(cells, _is_stand_in):
        return None
    if Form.ROUND in forms and cells and filled >= NEARLY_ALL:
        return "context"  # One that only some have may be set on admission, and would give it away.
    if Form.CHOICE in forms and filled >= NEARLY_ALL and name_fields_of_study(cells):
        return "categories"
    for form in forms:
        if role := _role(form, header, cells):
            return role
    match asking(header):
        case Asks.SURELY if not cells or read_like_essays(
            cells, of_oneself=not says(header, "your?")
        ):
            return "essays"
        # Few have anything to say to a question about illness or misconduct.
        case Asks.PERHAPS if cells and filled * len(cells) >= MOST * len(spread):
            if read_like_essays(cells):
                return "essays"
    return proven_role(header, cells, filled * len(cells) / max(len(spread), 1))


def _role(form: Form, header: str, cells: Sequence[str]) -> str | None:
    def fit(holds: Callable[[str], object]) -> bool:
        return not cells or mostly(cells, holds)

    are_numbers = mostly(cells, _NUMBER.fullmatch)
    is_flag = len(cells) > 2 and set(cells) <= {"0", "1"}
    match form:
        case Form.GPA | Form.RANK | Form.TEST if not is_flag:
            if fit(lambda cell: _is_figure(cell) and cell.count(";") + cell.count(", ") == 0):
                return "numbers"
            return "grades" if form is not Form.RANK and fit(_is_graded) else None
        case Form.PLACE if mostly(cells, _PLACE_IN_CLASS.fullmatch):
            return "numbers"
        case Form.AMOUNT if fit(_is_figure):
            return "numbers"
        case Form.GRADES if not is_flag and not _is_school_year(header, cells):
            is_run = mostly(cells, lambda cell: cell.isdigit() and len(cell) > 4)  # GCSEs: 99887
            if are_numbers and not is_run:
                return "numbers"
            return "grades" if header in ("GCEA", "GCEO") or fit(_is_graded) else None
        case Form.RESULTS if not _is_school_year(header, cells):
            if plain_words(header)[-1] == "grades" and fit(_is_graded):
                return "numbers" if are_numbers else "grades"
            return "grades" if mostly(cells, _names_grades) else None
        case Form.ESSAY | Form.ACTIVITIES if are_numbers:
            if "experience" in plain_words(header) and len(plain_words(header)) > 1:
                return None if is_flag else "numbers"  # years of it
            return None
        case Form.ESSAY if not _are_labels(cells) and not are_another_s(cells):
            return "essays"
        case Form.THEME if not cells or read_like_essays(cells):
            return "essays"
        case Form.ACTIVITIES if not _are_labels(cells) and not _is_the_office_s(header, cells):
            is_prose = mostly(cells, lambda c: len(c) > 300 and "\n" not in c and ";" not in c)
            return "essays" if is_prose and asks_for_essay(header) else "entries"
        case Form.PROGRAMME if not is_flag and fit(_is_label):
            return "categories"
        case Form.RATING if fit(_MARK.fullmatch) or (says(header, "rating") and fit(_is_word)):
            return "ratings"
        case Form.SCALE if fit(lambda cell: len(cell) < _LONGEST_FACT):
            return "scale"
        case Form.REFERENCE if mostly(cells, lambda cell: cell.count(" ") > 4):
            return "context"
        case Form.CONTEXT:
            return "context"
    return None


def _is_stand_in(cell: str) -> bool:
    return len(cell) < 300 and _STAND_IN.fullmatch(cell) is not None


def _is_label(cell: str) -> bool:
    return len(cell) < LONGEST_LABEL and not (cell.count(" ") > 4 and cell.endswith("."))


def _is_word(cell: str) -> bool:
    return len(cell) < 25 and cell.count(" ") < 3


def _is_figure(cell: str) -> bool:
    return len(cell) < _LONGEST_FACT and any(map(str.isdigit, cell))


def _is_graded(cell: str) -> bool:
    """Grades come thick: a sentence with one figure in it is somebody's remark."""
    start = cell[:300]
    return len(_GRADE.findall(start)) > start.count(" ") // 8


def _names_grades(cell: str) -> bool:
    return bool(_RUN.fullmatch(cell[:40])) or (
        _is_graded(cell) and SUBJECTS.is_in(plain_words(cell[:100]))
    )


def _is_school_year(header: str, cells: Sequence[str]) -> bool:
    return (
        plain_words(header)[-1] == "grade"
        and bool(cells)
        and all(map(_SCHOOL_YEAR.fullmatch, cells))
    )


def _are_labels(cells: Sequence[str]) -> bool:
    """A few short answers that keep recurring were picked from a list: Strong, Fair and Weak."""
    return len(cells) >= 12 and len(set(cells)) <= 5 and all(c.count(" ") < 2 for c in cells)


def _is_the_office_s(header: str, cells: Sequence[str]) -> bool:
    """Tell an applicant's list from a grant, an honors place or the sport of a recruit."""
    words = plain_words(header)
    if words[-1] in ("award", "sport", "job", "project"):
        return True
    if not {"award", "awards", "honors"} & set(words):
        return False
    is_label = mostly(cells, lambda cell: " " not in cell)
    return is_label or are_aid(header, cells)


def are_aid(header: str, cells: Sequence[str]) -> bool:
    """Tell the office's awards of money from an applicant's prizes."""
    paid = sum(1 for cell in cells if _AID.search(cell[:300]))
    return says(header, "awards?|honors") and 5 * paid > 4 * len(cells)
