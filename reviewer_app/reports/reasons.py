"""The model's reasons as a person reads them: in points, with the passages that bear them out."""

import math
from typing import NamedTuple

import numpy as np

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.values.activities import wording_of
from reviewer_app.applicants.values.facts import value_of
from reviewer_app.core.phrases import one_line
from reviewer_app.core.records import Assessment, Case, Explanation, Part, Passage
from reviewer_app.flags.reasons import percent_words
from reviewer_app.model.reasons import reasons_of, telling_passages
from reviewer_app.reports.highlights import LEVELS, Shade
from reviewer_app.statistics.odds import chance_of, log_odds_of

MEANING = (
    "A reason's size is in points of the chance of a yes. From the typical applicant's chance, "
    "the reasons add up to this applicant's."
)
EARLY_MEANING = (
    "A reason's size is how many points the chance of a yes would lose without it. With a model "
    "from an earlier version, the sizes do not add up."
)
SHADING_MEANING = "Reasons: the passages behind the model's reasons, for and against."
_MOST_REASONS, _MOST_A_SIDE, _MOST_GRADES = 6, 3, 3
_LEAST_POINTS = 0.5
_VALUE_LENGTH = 60


class Reason(NamedTuple):
    text: str
    points: int
    place: Passage  # where it is in the file
    typical: str = ""  # what it is compared with
    evidence: tuple[Passage, ...] = ()  # to highlight, the most telling first
    quote: str = ""  # the first of those, where `text` only names an essay or a list

    @property
    def detail(self) -> str:
        if self.quote:
            return f"“{self.quote}”"
        return self.typical and f"Typical: {self.typical}"

    @property
    def in_full(self) -> str:
        stop = "" if self.text.endswith((".", "?", "!", "…")) else "."
        return f"{self.text}{stop} {self.detail}" if self.detail else self.text

    @property
    def size(self) -> str:
        return size_words(self.points)


class Account(NamedTuple):
    """In whole points, so that what is shown adds up. A format 1 bundle has no `start`."""

    start: int | None
    start_words: str
    reasons: list[Reason]  # the largest first
    rest: int  # of all that is too small or too unsure to list
    end: int

    @property
    def summary(self) -> str:
        if self.start is None:
            return EARLY_MEANING
        rest = f" Everything else comes to {size_words(self.rest)}." if self.rest else ""
        return (
            f"{self.start_words} has {chance_in_words(self.start)} and this one "
            f"{chance_in_words(self.end)}. The reasons are in points.{rest}"
        )

    def side(self, sign: int) -> list[Reason]:
        return [each for each in self.reasons if sign * each.points > 0]


def size_words(points: int) -> str:
    return f"{points:+d}".replace("-", "−")


def chance_in_words(points: int) -> str:
    return percent_words(points / 100)


def points_of(effect: float, probability: float) -> float:
    """Return how many points the chance of a yes would lose without something."""
    return 100 * (probability - float(chance_of(log_odds_of(np.array(probability), 1e-9) - effect)))


def account_of(case: Case, columns: ColumnMap) -> Account | None:
    explanation, probability = case.explanation, (case.assessment or Assessment(None)).probability
    if explanation is None or probability is None:
        return None
    end = round(100 * probability)
    if explanation.baseline is None:
        return Account(None, "", _by_omission(case, explanation, probability, columns), 0, end)
    start = round(100 * float(chance_of(np.array(explanation.baseline))))
    parts = reasons_of(explanation)[:_MOST_REASONS]
    reasons = [_of_part(part, case, explanation, columns) for part in parts]
    whose = f" to {explanation.compared_with}" if explanation.compared_with else ""
    rest = end - start - sum(each.points for each in reasons)
    return Account(start, f"The typical applicant{whose}", reasons, rest, end)


def reason_shades(account: Account | None) -> list[Shade]:
    """Shade by the size of the reason, its most telling passage the strongest."""
    if account is None or not account.reasons:
        return []
    largest = max(abs(each.points) for each in account.reasons)
    return [
        Shade(passage, max(1, level - bool(place)), 1 if reason.points > 0 else -1)
        for reason in account.reasons
        for level in [math.ceil(LEVELS * abs(reason.points) / largest)]
        for place, passage in enumerate(reason.evidence)
    ]


def _of_part(part: Part, case: Case, explanation: Explanation, columns: ColumnMap) -> Reason:
    field, typed = part.field, case.applicant.fields.get(part.field, "")
    heading, whole = one_line(columns.heading(field), _VALUE_LENGTH), Passage(field, 0, len(typed))
    points = _whole(part.points)
    if not typed:
        return Reason(f"{heading}: left blank", points, whole, part.typical)
    if field in columns.prose:
        told = tuple(w.passage for w in telling_passages(explanation) if w.passage.field == field)
        quote = told[0].text_in(case.applicant) if told else ""
        quote = wording_of(quote) if field in columns.entries else quote
        return Reason(heading, points, told[0] if told else whole, part.typical, told, quote)
    evidence: tuple[Passage, ...] = (whole,)
    if field in columns.grades:
        alike = [f for f in explanation.facts if f.passage.field == field and f.effect * points > 0]
        alike.sort(key=lambda fact: -abs(fact.effect))
        evidence = tuple(dict.fromkeys(f.passage for f in alike))[:_MOST_GRADES] or evidence
    return Reason(
        f"{heading}: {_shown(case, field, columns)}", points, whole, part.typical, evidence
    )


def _shown(case: Case, field: str, columns: ColumnMap) -> str:
    fields = case.applicant.fields
    if field in columns.categories:
        return one_line(fields[field], _VALUE_LENGTH)
    value = value_of(fields, field, columns)
    if len(value.points) > 1:  # in the same terms as the typical applicant's
        return f"an average grade of {value.number:.0%} of the scale"
    return one_line(value.shown or fields[field], _VALUE_LENGTH)


def _by_omission(
    case: Case, explanation: Explanation, probability: float, columns: ColumnMap
) -> list[Reason]:
    weights = [*((each.passage, each.effect) for each in explanation.passages), *explanation.facts]
    sized = [
        (points_of(effect, probability), passage)
        for passage, effect in weights
        if passage.field not in columns.compare_within
    ]
    sized.sort(key=lambda pair: -abs(pair[0]))
    kept = [
        pair
        for sign in (1, -1)
        for pair in [each for each in sized if sign * each[0] >= _LEAST_POINTS][:_MOST_A_SIDE]
    ]
    return [
        Reason(_text(case, passage, columns), _whole(points), passage, evidence=(passage,))
        for points, passage in sorted(kept, key=lambda pair: -abs(pair[0]))
    ]


def _text(case: Case, passage: Passage, columns: ColumnMap) -> str:
    text = passage.text_in(case.applicant)
    if text and passage.field not in (*columns.numbers, *columns.categories):
        return text
    return f"{columns.heading(passage.field)}: {text or 'left blank'}"


def _whole(points: float) -> int:
    return round(points) or int(math.copysign(1, points))
