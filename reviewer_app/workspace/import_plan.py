"""What differs between a cohort and the workspace that it is to be imported into."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, select

from reviewer_app.applicants.cohort import Cohort, Document
from reviewer_app.batching import in_batches
from reviewer_app.progress import Progress
from reviewer_app.records import Applicant, Decision, Note, verdict
from reviewer_app.workspace import decisions, notes, schema
from reviewer_app.workspace.loading import find_applicants


@dataclass(frozen=True)
class ImportPlan:
    """What an import does, by applicant ID. Each is in exactly one of the first three."""

    new: tuple[str, ...]
    changed: tuple[str, ...]
    unchanged: tuple[str, ...]
    conflicts: tuple[str, ...]  # the file contradicts a decision or note that was made in the app


@dataclass
class Differences:
    new: list[Applicant] = field(default_factory=list)
    edited: list[Applicant] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    conflicts: list[Decision] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    note_conflicts: list[Note] = field(default_factory=list)


def plan_import(connection: Connection, cohort: Cohort, progress: Progress) -> ImportPlan:
    return plan_of(cohort, differences(connection, cohort, progress), overwrite=False)


def plan_of(cohort: Cohort, found: Differences, overwrite: bool) -> ImportPlan:
    new = {applicant.id for applicant in found.new}
    touched = {applicant.id for applicant in found.edited}
    touched.update(decision.applicant_id for decision in found.decisions)
    touched.update(document.applicant_id for document in found.documents)
    touched.update(note.applicant_id for note in found.notes)
    contested: list[Decision | Note] = [*found.conflicts, *found.note_conflicts]
    conflicts = tuple(dict.fromkeys(each.applicant_id for each in contested))
    if overwrite:
        touched.update(conflicts)
    known = [applicant.id for applicant in cohort.applicants if applicant.id not in new]
    return ImportPlan(
        tuple(applicant.id for applicant in found.new),
        tuple(applicant_id for applicant_id in known if applicant_id in touched),
        tuple(applicant_id for applicant_id in known if applicant_id not in touched),
        conflicts,
    )


def differences(connection: Connection, cohort: Cohort, progress: Progress) -> Differences:
    votes = defaultdict(list)
    for vote in cohort.reader_decisions:
        votes[vote.applicant_id].append(replace(vote, imported=True))
    found = Differences(documents=_changed_documents(connection, cohort.documents))
    for batch in in_batches(cohort.applicants, 200, "Comparing with the workspace", progress):
        ids = [applicant.id for applicant in batch]
        stored = {one.id: one for one in find_applicants(connection, ids).values()}
        slots = decisions.current(connection, ids) if stored else {}
        for given in batch:
            before = stored.get(given.id)
            if before is None:
                found.new.append(given)
            elif merged(before, given) != before:
                found.edited.append(given)
            office = _office_decisions(given, before)
            # Readers' votes reach a verdict here by themselves, and never overrule the office.
            own = [each for each in office if (given.id, each.stage) not in cohort.from_votes]
            for decision in (*own, *votes.get(given.id, ())):
                _sort_decision(decision, slots, found)
    _sort_notes(connection, cohort.notes, found)
    return found


def _sort_notes(connection: Connection, given: Sequence[Note], found: Differences) -> None:
    saved = notes.load_notes(connection, None) if given else []
    texts = {(note.applicant_id, note.person, note.passage): note.text for note in saved}
    for note in given:
        text = texts.get((note.applicant_id, note.person, note.passage))
        if text != note.text:
            (found.notes if text is None else found.note_conflicts).append(note)


def merged(stored: Applicant, given: Applicant) -> Applicant:
    return replace(
        stored,
        name=given.name or stored.name,
        reader=given.reader or stored.reader,
        fields={**stored.fields, **given.fields},
    )


def _office_decisions(given: Applicant, stored: Applicant | None) -> Iterator[Decision]:
    """Yield the file's decisions that are news. A blank cell never takes a decision back."""
    reader = given.reader or (stored.reader if stored else "")
    for stage, outcome in given.decisions.items():
        if outcome is not None and (stored is None or stored.decisions.get(stage) != outcome):
            yield Decision(given.id, stage, outcome, reader, for_office=True, imported=True)


def _sort_decision(
    decision: Decision, slots: Mapping[decisions.Slot, Decision], found: Differences
) -> None:
    standing = slots.get(decisions.slot_of(decision))
    if decision.outcome is None or (standing and standing.outcome == decision.outcome):
        return
    if standing is not None:
        made_here = not standing.imported
    else:
        made_here = decision.for_office and any(
            slot[:2] == (decision.applicant_id, decision.stage)
            and not vote.imported
            and verdict([vote.outcome]) not in (None, decision.outcome)
            for slot, vote in slots.items()
        )
    (found.conflicts if made_here else found.decisions).append(decision)


def _changed_documents(connection: Connection, given: Sequence[Document]) -> list[Document]:
    if not given:
        return []
    table = schema.documents.c
    query = select(schema.applicants.c.id, table.field, table.digest)
    stored = set(connection.execute(query.join_from(schema.documents, schema.applicants)))
    return [
        one for one in given if (one.applicant_id, one.field, document_digest(one)) not in stored
    ]


def document_digest(document: Document) -> str:
    return hashlib.sha256(document.content).hexdigest()
