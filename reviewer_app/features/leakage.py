"""Inputs that follow from the decision, such as an award made later or the reason for a refusal.

The data cannot tell such a column from a grade that the office decides by. So a column whose
heading is known as something that applicants submit is kept, unless its very blanks tell.
"""

import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reviewer_app.applicants.column_map import INPUT_ROLES, ColumnMap
from reviewer_app.applicants.headings.recognising import recognised_role
from reviewer_app.applicants.values.facts import value_of
from reviewer_app.core.errors import InputError
from reviewer_app.core.records import Applicant, Outcome
from reviewer_app.text.normalise import label_key

LEAKAGE_AUC = 0.98
_SAMPLE, _WORDS_SAMPLE = 500, 120  # applicants with each decision
_ENDS = 600  # characters read at each end of a long text
_FOLDS, _BINS = 5, 12
_BY_CHANCE, _BY_CHANCE_Z = 1e-4, 3.7
_STRAYS = 0.05  # exceptions to a rule, such as a refusal that was overturned on appeal
_SOME, _MANY, _MOST = 0.05, 0.3, 0.8  # shares of those with one decision
_BLANK = re.compile(r"[-–—.]*|#?n/?a|n\.a\.|nan|null|none|nil|not applicable")
_NOUGHT = re.compile(r"[$£€]?0+(?:\.0+)?|no?|false")
_DECISIONS = ("a no", "a yes")


class Leak(NamedTuple):
    field: str
    stage: str
    evidence: str  # ends a sentence
    left_out: bool  # False where it may be an honest input that the office decides by

    def __str__(self) -> str:
        return (
            f"The column “{self.field}” nearly gives the decision away: at {self.stage}, "
            f"{self.evidence}."
        )


def find_leaks(
    ids: Sequence[str],
    outcomes: Mapping[str, Sequence[Outcome | None]],
    load: Callable[[Sequence[str]], Sequence[Applicant]],
    columns: ColumnMap,
) -> list[Leak]:
    """Judge every input that is not `trusted` at every stage, on a sample that `load` fetches."""
    shuffled = sorted(range(len(ids)), key=lambda row: zlib.crc32(ascii(ids[row]).encode()))
    fields = dict.fromkeys((*columns.inputs, *columns.compare_within))
    loaded: dict[str, Applicant] = {}
    leaks: dict[str, Leak] = {}
    for stage, decided in reversed(list(outcomes.items())):
        no, yes = (
            [ids[row] for row in shuffled if decided[row] is outcome]
            for outcome in (Outcome.NO, Outcome.YES)
        )
        if not (no and yes):
            continue
        chosen = [*no[:_SAMPLE], *yes[:_SAMPLE]]
        loaded |= {each.id: each for each in load([id for id in chosen if id not in loaded])}
        labels = np.arange(len(chosen)) >= len(no[:_SAMPLE])
        sample = _Sample([loaded[id].fields for id in chosen], labels, (len(no), len(yes)))
        for field in fields:
            if field in columns.trusted or (field in leaks and leaks[field].left_out):
                continue
            if (found := _judge(field, sample, columns)) and (found[1] or field not in leaks):
                leaks[field] = Leak(field, stage, *found)
    return [leaks[field] for field in fields if field in leaks]


def leaks_among(
    applicants: Sequence[Applicant], columns: ColumnMap, stages: Sequence[str]
) -> list[Leak]:
    by_id = {each.id: each for each in applicants}
    outcomes = {stage: [each.decisions.get(stage) for each in by_id.values()] for stage in stages}
    return find_leaks(list(by_id), outcomes, lambda ids: [by_id[id] for id in ids], columns)


def refuse_leakage(applicants: Sequence[Applicant], columns: ColumnMap, stage: str) -> None:
    """Before training, where even an honest column has to be vouched for."""
    if leaks := leaks_among(applicants, columns, [stage]):
        names = ", ".join(f'"{leak.field}"' for leak in leaks)
        raise InputError(
            f"{' '.join(map(str, leaks))} A model would only copy what was filled in after the "
            "decision, so give such a column another role. If readers really see it before they "
            f"decide, keep it under Office > Columns' roles, or add the line trusted = [{names}] "
            "to the column map."
        )


class _Sample(NamedTuple):
    fields: Sequence[Mapping[str, str]]
    labels: np.ndarray  # [n] bool
    sizes: tuple[int, int]  # of no and yes in the whole cycle


def _judge(field: str, sample: _Sample, columns: ColumnMap) -> tuple[str, bool] | None:
    """Return the evidence against a column, and whether it is enough to leave it out."""
    texts = [each.get(field, "") for each in sample.fields]
    spelling = {text: _key(text) for text in set(texts)}
    keys = np.array([spelling[text] for text in texts], object)
    cells = [text for text in texts if text]
    known = any(
        recognised_role(heading, cells) in INPUT_ROLES
        for heading in {field, columns.heading(field), *columns.parts.get(field, ())[:1]}
    )
    for label in (False, True):
        usual = Counter(keys[sample.labels == label]).most_common(1)[0][0]
        is_empty = not usual or bool(_NOUGHT.fullmatch(usual))
        # That everyone admitted meets a requirement is no leak, nor is an open programme.
        is_a_rule = usual and (label or field in columns.compare_within)
        if _only_for(not label, keys != usual, sample, _MOST if is_a_rule else _SOME, is_empty):
            verb = "is filled in" if is_empty else "varies"
            return f"it {verb} only for {_DECISIONS[not label]}", is_empty or not known
    for label in (False, True):
        # A known input may be missing from applications that were refused as incomplete.
        if not known and _only_for(label, keys == "", sample, _MANY, False):
            return f"it is blank only for {_DECISIONS[label]}", True
    for labels, scores in _guesses(field, texts, keys, sample, columns):
        auc, pairs = _auc(labels, scores), labels.sum() * (~labels).sum()
        if auc >= LEAKAGE_AUC and auc - 0.5 > _BY_CHANCE_Z * math.sqrt(len(labels) / 12 / pairs):
            return f"by itself it reaches an AUC of {auc:.2f}", not known
    return None


def _key(text: str) -> str:
    if len(text) > 100:
        return text
    return "" if _BLANK.fullmatch(key := label_key(text)) else key


def _only_for(
    label: bool, marked: np.ndarray, sample: _Sample, least: float, or_mostly: bool
) -> bool:
    """Whether the `marked` have this decision, beyond chance and but for a few strays."""
    own, others = marked[sample.labels == label], marked[sample.labels != label]
    share, strays = own.mean(), others.mean()
    # Few beside the share, and few among the marked: one decision may be far the commoner.
    weight = max(1, sample.sizes[not label] / sample.sizes[label])
    is_pure = share >= least and strays * weight <= _STRAYS * share
    if not (is_pure or (or_mostly and share - strays >= _MOST)):
        return False
    total = int(marked.sum())
    as_uneven = sum(
        math.comb(len(others), count) * math.comb(len(own), total - count)
        for count in range(int(others.sum()) + 1)
    )
    return as_uneven / math.comb(len(marked), total) < _BY_CHANCE  # Fisher's exact test


def _guesses(
    field: str, texts: list[str], keys: np.ndarray, sample: _Sample, columns: ColumnMap
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield decisions and what one column says of them, read in each way that suits it."""
    labels = sample.labels
    yield labels, _held_out([{key} for key in keys], labels)
    if field in (*columns.numbers, *columns.grades):
        numbers = np.array([value_of(each, field, columns).number for each in sample.fields])
        for sign in (1, -1):
            yield labels, np.nan_to_num(sign * numbers, nan=-np.inf)
        if (filled := numbers[~np.isnan(numbers)]).size:
            edges = np.quantile(filled, np.linspace(0, 1, _BINS + 1))
            bins = np.where(np.isnan(numbers), -1, np.searchsorted(edges[1:-1], numbers))
            yield labels, _held_out([{each} for each in bins.tolist()], labels)
    elif field in columns.prose:
        rows = np.concatenate([np.flatnonzero(labels == each)[:_WORDS_SAMPLE] for each in (0, 1)])
        ends = (f"{texts[row][:_ENDS]} {texts[row][-_ENDS:]}" for row in rows)
        words = [set(text.lower().split()) for text in ends]
        yield labels[rows], _held_out(words, labels[rows])


def _held_out(features: Sequence[set], labels: np.ndarray) -> np.ndarray:
    """Score each row by what its features said in the other folds, the surest counting most.

    Every import runs this, and scikit-learn takes 0.6 s to load and is not in the readers' edition.
    """
    places: dict[object, int] = {}
    used = np.array([places.setdefault(one, len(places)) for row in features for one in row], int)
    rows = np.repeat(np.arange(len(features)), [len(row) for row in features])
    folds, scores = np.arange(len(labels)) % _FOLDS, np.zeros(len(labels))
    for fold in range(_FOLDS):
        learnt = [(folds != fold) & (labels == each) for each in (0, 1)]
        no, yes = (
            np.bincount(used, each[rows], len(places)) / max(1, each.sum()) for each in learnt
        )
        own = folds == fold
        scores[own] = np.bincount(rows, ((yes - no) ** 3)[used], len(labels))[own]
    return scores


def _auc(labels: np.ndarray, scores: np.ndarray) -> float:
    no, yes = np.sort(scores[~labels]), scores[labels]
    beaten = np.searchsorted(no, yes, "left") + np.searchsorted(no, yes, "right")
    return float(beaten.mean() / 2 / len(no))
