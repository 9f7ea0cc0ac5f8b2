"""The headings that are known. Each has a word that says what it is, and no word unaccounted for.

“High School GPA” is known and “First Year GPA” is not, though neither has a forbidden word.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from reviewer_app.applicants.headers import plain_words
from reviewer_app.applicants.headings import terms
from reviewer_app.applicants.headings.vocabulary import Vocabulary


class Form(Enum):
    GPA = auto()
    RANK = auto()
    PLACE = auto()  # a rank only if the cells give the class too, since waitlists have ranks
    TEST = auto()
    AMOUNT = auto()  # of work or study done
    GRADES = auto()
    RESULTS = auto()  # grades only if the cells name subjects: a reader may give a “Grade” too
    ESSAY = auto()
    THEME = auto()  # an essay only if the cells read like one: “Goals”
    ACTIVITIES = auto()
    PROGRAMME = auto()
    CHOICE = auto()  # a programme only if the cells name fields of study: “Strand”, “Plan”
    RATING = auto()
    SCALE = auto()
    REFERENCE = auto()
    CONTEXT = auto()
    ROUND = auto()  # when, where and as what one applied


# In the order tried: the form, then what its heading must have, each of them, and may have.
_GRAMMAR: tuple[tuple[Form, tuple[Vocabulary, ...], Vocabulary], ...] = tuple(
    (form, needed, Vocabulary(*needed, allowed, terms.FILLER))
    for form, needed, allowed in (
        (Form.GPA, (terms.GPA,), terms.GPA_KINDS),
        (
            Form.GPA,
            (terms.GPA, terms.EARLIER_STUDY),
            Vocabulary(terms.GPA_KINDS, "final college university"),
        ),
        (Form.GPA, (terms.AVERAGE, terms.EARLIER_STUDY), Vocabulary(terms.GPA_KINDS, "final")),
        (
            Form.RANK,
            (
                Vocabulary(
                    "class_rank rank_in_class class_percentile class_decile high_school_rank "
                    "class_standing rank_in_your_class"
                ),
            ),
            Vocabulary(
                terms.SCHOOLING,
                terms.OVERALL,
                "percentile percent decile rank weighted unweighted exact numeric",
            ),
        ),
        (
            Form.GPA,
            (
                Vocabulary(
                    "overall_percentage aggregate_percentage graduation_percentage",
                    "high_school_percentile",
                ),
            ),
            Vocabulary(),
        ),
        (Form.PLACE, (Vocabulary("rank"),), Vocabulary("class size out_of")),
        (Form.TEST, (terms.TESTS,), terms.TEST_PARTS),
        (Form.GRADES, (Vocabulary(terms.EXAMS, terms.SUBJECTS),), terms.GRADE_KINDS),
        (Form.GRADES, (terms.RESULTS, terms.EARLIER_STUDY), Vocabulary(terms.GRADE_KINDS, "final")),
        (Form.RESULTS, (terms.RESULTS,), terms.GRADE_KINDS),
        (Form.ESSAY, (terms.ESSAYS,), terms.ESSAY_KINDS),
        (Form.ACTIVITIES, (terms.ACTIVITIES,), terms.ACTIVITY_KINDS),
        (
            Form.AMOUNT,
            (
                Vocabulary(
                    terms.ACTIVITIES,
                    "research clinical shadowing observation service_hour ap patient_care a_g",
                ),
                Vocabulary("year month hour number count many course"),
            ),
            Vocabulary(
                terms.ACTIVITY_KINDS,
                "total how full_time ft course class taken completed per week ib",
                "direct veterinary animal observation shadowing",
            ),
        ),
        (Form.PROGRAMME, (terms.PROGRAMMES,), terms.PROGRAMME_KINDS),
        (
            Form.PROGRAMME,
            (Vocabulary("subject field faculty designation route track stream"),),
            Vocabulary(),
        ),
        (Form.CHOICE, (terms.CHOICES,), terms.PROGRAMME_KINDS),
        (Form.THEME, (terms.THEMES,), terms.ESSAY_KINDS),
        (Form.RATING, (terms.MARKS,), terms.MARK_KINDS),
        (
            Form.RATING,
            (Vocabulary("reader reviewer assessor interviewer panel"), terms.ASPECTS),
            terms.MARK_KINDS,
        ),
        (
            Form.SCALE,
            (terms.SCALES,),
            Vocabulary(
                terms.GPA,
                terms.GPA_KINDS,
                terms.AVERAGE,
                "grade grading school graduating possible english reporting used use what",
            ),
        ),
        (
            Form.REFERENCE,
            (terms.REFERENCES,),
            Vocabulary(
                "letter text statement comment evaluation report academic school tutor "
                "professional summary narrative excerpt first second body content"
            ),
        ),
        (
            Form.CONTEXT,
            (terms.CONTEXT,),
            Vocabulary(terms.SCHOOLING, "current last name code description"),
        ),
        (Form.ROUND, (terms.ROUNDS,), Vocabulary("name code description preferred intended")),
    )
)
_ANY = Vocabulary(*(allowed for _, _, allowed in _GRAMMAR))
_GRADE_PARTS = Vocabulary(
    terms.FILLER, terms.GRADE_KINDS, "name title course module level tier type code year school"
)
_ANY_ACTIVITY_PART = Vocabulary(terms.FILLER, terms.ACTIVITY_PARTS)
# “School 1 GPA” is the applicant's at their first school, but “School Average GPA” is the school's.
_OF_OTHERS = re.compile(
    r"\bschool (?:(?:average|mean|median|highest) (?:gpa|gcse|a level|sat|act|ib)"
    r"|(?:gcse|a level|ib|ap) (?:average|mean))\b|\b(?:average|mean) (?:high )?school gpa"
    r"|\b(?:the|this) (?:applicant|candidate|student)\b"  # asked of a referee or a reader
    # A record system logs its own “activity”, and aid has an award year.
    r"|\b(?:recent|last) activity$|\bactivity (?:history|date)$|^award year$"
    r"|^application (?:route|experience|stream)$"
)
_WHATEVER_THE_SECTION = (Form.GPA, Form.RANK, Form.TEST, Form.AMOUNT)
_OWN_SCHOOL = ("school", "college", "institution", "university")


# Record systems put the form's section first: “Evaluations - SAT Total”.
_SECTION = re.compile(r"(.{3,40}?)(?: [-–|>/] |: |\.(?=[A-Z]))(.+)")
_SECTIONS = Vocabulary(
    terms.FILLER,
    terms.SCHOOLING,
    """evaluation test testing score exam standardized school history custom supplemental material
    activity experience qualification attended coursework grade""",
)


@lru_cache(maxsize=10_000)
def forms_of(header: str) -> tuple[Form, ...]:
    """Return what a column with this heading may hold, the likeliest first."""
    if forms := _forms_of_whole(header):
        return forms
    parted = _SECTION.fullmatch(header)
    if not parted or not _SECTIONS.covers(plain_words(parted[1])):
        return ()
    # A school has a major and scores of its own, and an evaluation is usually a reader's.
    return tuple(form for form in forms_of(parted[2]) if form in _WHATEVER_THE_SECTION)


def _forms_of_whole(header: str) -> tuple[Form, ...]:
    words = _without_own_school(plain_words(header))
    if _OF_OTHERS.search(" ".join(words)):
        return ()
    if not _ANY.covers(_ANY.parted(words)):
        return ()
    forms = []
    for form, needed, allowed in _GRAMMAR:
        parted = allowed.parted(words)
        if allowed.covers(parted) and all(each.is_in(parted) for each in needed):
            forms.append(form)
    return tuple(forms)


def is_activity_part(header: str) -> bool:
    """Tell a role, a club or a count of hours from a supervisor's name or an award's amount."""
    return _ANY_ACTIVITY_PART.covers(plain_words(header))


def is_grade_part(header: str) -> bool:
    return _GRADE_PARTS.covers(_without_own_school(plain_words(header)))


def _without_own_school(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return “school gpa” as it is, and “school 1 gpa” as “prior school gpa”."""
    for at, word in enumerate(words[:-1]):
        if words[:at][-1:] == ("middle",):
            break
        if word in _OWN_SCHOOL and (words[at + 1].isdigit() or words[at:] == ("school", "gpa")):
            rest = words[at + 1 + words[at + 1].isdigit() :]
            return (
                *words[:at],
                *(() if words[:at][-1:] == ("high",) else ("high",)),
                "school",
                *rest,
            )
    return words
