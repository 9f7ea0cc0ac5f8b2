"""Attention, and exact effects: the whole model is run again without each passage and fact."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.facts import grades_of
from reviewer_app.model.facts import prepare_facts
from reviewer_app.model.member import Member, Summaries
from reviewer_app.model.texts import Texts, cells_of
from reviewer_app.records import Applicant, Explanation, FactWeight, Passage, PassageWeight
from reviewer_app.text.tokens import spell

_TOKENS_AT_ONCE = 1_000_000


def explain(member: Member, applicant: Applicant) -> Explanation:
    names = member.layout.text_fields
    facts = _facts_in(applicant, member.columns)
    edits = [(fact.field, _without(applicant.fields[fact.field], fact)) for fact in facts]
    edited = [(names.index(field), text) for field, text in edits if field in names]
    texts = member.prepare(cells_of([applicant], member.layout) + edited)
    shown = [
        (place, number)
        for place, field in enumerate(names)
        if field in member.columns.prose
        for number in texts.passages[place]
    ]
    summaries = _summarise_omissions(member, texts, shown)

    # Row 0 is the file as it is. Each further row swaps one text or one fact.
    choice = np.tile(np.arange(len(names)), (1 + len(shown) + len(facts), 1))
    for row, (place, _) in enumerate(shown):
        choice[1 + row, place] = len(texts.fields) + row
    rows = [1 + len(shown) + row for row, (field, _) in enumerate(edits) if field in names]
    choice[rows, [place for place, _ in edited]] = np.arange(len(names), len(texts.fields))
    versions = [applicant.fields, *({**applicant.fields, field: text} for field, text in edits)]
    known = prepare_facts(versions, member.columns, member.layout)
    version = np.r_[np.zeros(len(shown), int), np.arange(len(versions))]
    known = replace(known, measures=known.measures[version], labels=known.labels[version])
    scores = member.judge(summaries, choice, known)
    effects = (scores.log_odds[0] - scores.log_odds[1:]).tolist()

    field_attention = scores.attention[0, : len(names)]
    shares = np.zeros(len(texts.spans))
    read = np.zeros(len(texts.spans), bool)
    for place in range(len(names)):
        numbers = texts.passages[place][: summaries.attention.lengths[place]]
        shares[numbers], read[numbers] = summaries.attention[place] * field_attention[place], True
    shares /= sum(shares[number] for _, number in shown) or 1
    return Explanation(
        passages=tuple(
            PassageWeight(
                Passage(names[place], *texts.spans[number]),
                float(shares[number]),
                effect if read[number] else 0.0,
                bool(read[number]),
                _read_until(member, texts, number) if read[number] else None,
            )
            for (place, number), effect in zip(shown, effects, strict=False)
        ),
        facts=tuple(map(FactWeight, facts, effects[len(shown) :])),
        field_attention=dict(zip(names, field_attention.tolist(), strict=True)),
    )


def what_if(
    member: Member, applicant: Applicant, without: Collection[Passage], changed: Mapping[str, str]
) -> float:
    """Return the log-odds with some fields replaced, and some passages or facts left out."""
    fields = {**applicant.fields, **changed}
    prose = member.columns.prose
    for fact in sorted(set(without), reverse=True):
        if fact.field not in prose:
            fields[fact.field] = _without(fields.get(fact.field, ""), fact)
    texts = member.prepare(cells_of([replace(applicant, fields=fields)], member.layout))
    names = [member.layout.text_fields[place] for place in texts.passages.owners()]
    kept = [
        name not in prose or Passage(name, *span) not in without
        for name, span in zip(names, texts.spans, strict=True)
    ]
    texts = texts.having(texts.passages.keep(np.array(kept, bool)), texts.fields)
    summaries = member.summarise(texts, member.read(texts))
    facts = prepare_facts([fields], member.columns, member.layout)
    return float(member.judge(summaries, np.arange(len(texts.fields))[None], facts).log_odds[0])


def _summarise_omissions(
    member: Member, texts: Texts, omissions: Sequence[tuple[int, int]]
) -> Summaries:
    """Summarise the texts and then, for each (text, passage), that text without that passage."""
    vectors = member.read(texts)
    whole = [(place, -1) for place in range(len(texts.fields))]
    wanted = np.array([*whole, *omissions], np.int64).reshape(-1, 2)
    step = max(1, _TOKENS_AT_ONCE // max(1, len(texts.tokens.values)), len(whole))
    parts = []
    for first in range(0, max(1, len(wanted)), step):
        sources, left_out = wanted[first : first + step].T
        passages = texts.passages.take(sources)
        passages = passages.keep(passages.values != np.repeat(left_out, passages.lengths))
        parts.append(member.summarise(texts.having(passages, texts.fields[sources]), vectors))
    joined = (np.concatenate(column) for column in zip(*(part[:-1] for part in parts), strict=True))
    return Summaries._make((*joined, parts[0].attention))


def _read_until(member: Member, texts: Texts, passage: int) -> int | None:
    """Return where the cut fell in a passage that was too long: the start of an unread word."""
    if not member.layout.cut or texts.tokens.lengths[passage] <= member.layout.cut[1]:
        return None
    words = list(re.finditer(r"\S+", texts.strings[passage]))
    lengths = spell([word[0] for word in words], member.vocabulary.tokenizer).lengths
    unread = words[np.searchsorted(lengths.cumsum(), member.layout.cut[1], "right")]
    return texts.spans[passage][0] + unread.start()


def _facts_in(applicant: Applicant, columns: ColumnMap) -> list[Passage]:
    fields = applicant.fields
    grades = [
        Passage(field, grade.start, grade.end)
        for field in columns.grades
        for grade in grades_of(fields.get(field, ""), field, columns)
    ]
    single = (field for field in (*columns.numbers, *columns.categories) if fields.get(field))
    return grades + [Passage(field, 0, len(fields[field])) for field in single]


def _without(text: str, fact: Passage) -> str:
    return text[: fact.start] + text[fact.end :]
