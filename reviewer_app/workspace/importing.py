"""Importing a cohort: first work out what differs, then write only that."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec
from sqlalchemy import Connection, Table, bindparam, delete, insert, select, update

from reviewer_app.applicants.cohort import Cohort, Document, fingerprint
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.map_merging import merge_columns
from reviewer_app.batching import batches, in_batches
from reviewer_app.progress import Progress
from reviewer_app.records import Applicant, Decision, Note, verdict
from reviewer_app.workspace import decisions, notes, record, schema, search
from reviewer_app.workspace.database import refresh_statistics
from reviewer_app.workspace.keys import known_keys
from reviewer_app.workspace.loading import checksum_of, find_applicants, load_columns


@dataclass(frozen=True)
class ImportPlan:
    """What an import does, by applicant ID. Each is in exactly one of the first three."""

    new: tuple[str, ...]
    changed: tuple[str, ...]
    unchanged: tuple[str, ...]
    conflicts: tuple[str, ...]  # the file contradicts a decision or note that was made in the app


@dataclass
class _Differences:
    new: list[Applicant] = field(default_factory=list)
    edited: list[Applicant] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    conflicts: list[Decision] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    note_conflicts: list[Note] = field(default_factory=list)


def plan_import(connection: Connection, cohort: Cohort, progress: Progress) -> ImportPlan:
    return _plan(cohort, _compare(connection, cohort, progress), overwrite=False)


def import_cohort(
    connection: Connection, person: str, cohort: Cohort, overwrite: bool, progress: Progress
) -> ImportPlan:
    found = _compare(connection, cohort, progress)
    plan = _plan(cohort, found, overwrite)
    before = load_columns(connection)
    columns = _merged_columns(connection, before, cohort.columns)
    if not plan.new and not plan.changed and columns == before:
        return plan

    overwritten = found.conflicts if overwrite else []
    counts = {"new": len(plan.new), "changed": len(plan.changed), "overwritten": len(overwritten)}
    stamp = record.append(connection, person, "imported", counts)
    connection.execute(update(schema.workspace).values(column_map=_json(columns)))
    if before is not None:
        _follow_new_roles(connection, before, columns, progress)
    done, total = 0, len(found.new) + len(found.edited)
    for write, people in ((_edit, found.edited), (_add, found.new)):
        for batch in batches(people, 200):
            progress("Saving applicants", done, total)
            write(connection, batch, columns, stamp)
            done += len(batch)
    _add_decisions(connection, found.decisions + overwritten, stamp, progress)
    _add_documents(connection, found.documents, progress)
    for note in found.notes + (found.note_conflicts if overwrite else []):
        notes.import_note(connection, note, stamp)
    refresh_statistics(connection)
    return plan


def _plan(cohort: Cohort, found: _Differences, overwrite: bool) -> ImportPlan:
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


def _compare(connection: Connection, cohort: Cohort, progress: Progress) -> _Differences:
    votes = defaultdict(list)
    for vote in cohort.reader_decisions:
        votes[vote.applicant_id].append(replace(vote, imported=True))
    found = _Differences(documents=_changed_documents(connection, cohort.documents))
    for batch in in_batches(cohort.applicants, 200, "Comparing with the workspace", progress):
        ids = [applicant.id for applicant in batch]
        stored = {one.id: one for one in find_applicants(connection, ids).values()}
        slots = decisions.current(connection, ids) if stored else {}
        for given in batch:
            before = stored.get(given.id)
            if before is None:
                found.new.append(given)
            elif _merged(before, given) != before:
                found.edited.append(given)
            office = _office_decisions(given, before)
            # Readers' votes reach a verdict here by themselves, and never overrule the office.
            own = [each for each in office if (given.id, each.stage) not in cohort.from_votes]
            for decision in (*own, *votes.get(given.id, ())):
                _sort_decision(decision, slots, found)
    _sort_notes(connection, cohort.notes, found)
    return found


def _sort_notes(connection: Connection, given: Sequence[Note], found: _Differences) -> None:
    saved = notes.load_notes(connection, None) if given else []
    texts = {(note.applicant_id, note.person, note.passage): note.text for note in saved}
    for note in given:
        text = texts.get((note.applicant_id, note.person, note.passage))
        if text != note.text:
            (found.notes if text is None else found.note_conflicts).append(note)


def _merged(stored: Applicant, given: Applicant) -> Applicant:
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
    decision: Decision, slots: Mapping[decisions.Slot, Decision], found: _Differences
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
    return [one for one in given if (one.applicant_id, one.field, _digest(one)) not in stored]


def _merged_columns(
    connection: Connection, stored: ColumnMap | None, given: ColumnMap
) -> ColumnMap:
    if stored is None:
        return given
    in_use = connection.execute(select(schema.decisions.c.stage).limit(1)).scalar()
    if in_use and given.decisions and not stored.decisions and in_use not in given.decisions:
        # Decisions made at the implicit stage must not vanish when a file names other stages.
        stored = msgspec.structs.replace(stored, decisions={in_use: in_use.capitalize()})
    return merge_columns(stored, given)


def _follow_new_roles(
    connection: Connection, before: ColumnMap, columns: ColumnMap, progress: Progress
) -> None:
    if before.input_roles != columns.input_roles:
        connection.execute(delete(schema.derived))
    if set(columns.labels) <= set(before.labels):
        return
    ids = connection.scalars(select(schema.applicants.c.id)).all()
    for batch in in_batches(ids, 200, "Regrouping applicants", progress):
        rows = [
            {"row": key, "labels": _labels(applicant, columns)}
            for key, applicant in find_applicants(connection, batch).items()
        ]
        _update(connection, schema.applicants, rows)


def _add(
    connection: Connection, batch: Sequence[Applicant], columns: ColumnMap, stamp: record.Stamp
) -> None:
    last = connection.execute(select(schema.workspace.c.last_key)).scalar_one()
    connection.execute(update(schema.workspace).values(last_key=last + len(batch)))
    keyed = dict(enumerate(batch, start=last + 1))
    connection.execute(
        insert(schema.applicants),
        [{"key": key, **_summary(one, columns, stamp)} for key, one in keyed.items()],
    )
    connection.execute(
        insert(schema.submissions),
        [{"applicant": key, **_submission(one)} for key, one in keyed.items()],
    )
    search.index(connection, keyed)


def _edit(
    connection: Connection, batch: Sequence[Applicant], columns: ColumnMap, stamp: record.Stamp
) -> None:
    given = {applicant.id: applicant for applicant in batch}
    stored = find_applicants(connection, list(given))
    keyed = {key: _merged(one, given[one.id]) for key, one in stored.items()}
    summaries = [{"row": key, **_summary(one, columns, stamp)} for key, one in keyed.items()]
    _update(connection, schema.applicants, summaries)
    texts = [{"row": key, **_submission(one)} for key, one in keyed.items()]
    _update(connection, schema.submissions, texts)
    search.forget(connection, list(keyed))
    search.index(connection, keyed)
    stale = [key for key, one in keyed.items() if fingerprint(one) != fingerprint(stored[key])]
    connection.execute(delete(schema.derived).where(schema.derived.c.applicant.in_(stale)))
    for key in notes.marked_among(connection, stale):
        notes.follow_edit(connection, stored[key], keyed[key], stamp)


def _add_decisions(
    connection: Connection, given: Sequence[Decision], stamp: record.Stamp, progress: Progress
) -> None:
    for batch in in_batches(given, 1000, "Saving decisions", progress):
        keys = known_keys(connection, {decision.applicant_id for decision in batch})
        rows = [decisions.decision_row(one, keys[one.applicant_id], stamp) for one in batch]
        connection.execute(insert(schema.decisions), rows)


def _add_documents(connection: Connection, given: Sequence[Document], progress: Progress) -> None:
    keys = known_keys(connection, {document.applicant_id for document in given})
    for done, document in enumerate(given):
        progress("Saving documents", done, len(given))
        slot = {"applicant": keys[document.applicant_id], "field": document.field}
        connection.execute(delete(schema.documents).filter_by(**slot))
        connection.execute(
            insert(schema.documents),
            {
                **slot,
                "name": document.name,
                "digest": _digest(document),
                "content": document.content,
            },
        )


def _update(connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Update each row, whose primary key is given as "row"."""
    (primary_key,) = table.primary_key
    connection.execute(update(table).where(primary_key == bindparam("row")), rows)


def _summary(applicant: Applicant, columns: ColumnMap, stamp: record.Stamp) -> dict[str, object]:
    return {
        "id": applicant.id,
        "name": applicant.name,
        "reader": applicant.reader,
        "fingerprint": fingerprint(applicant),
        "labels": _labels(applicant, columns),
        "version": stamp.version,
    }


def _submission(applicant: Applicant) -> dict[str, object]:
    fields = _json(applicant.fields)
    return {"fields": fields, "checksum": checksum_of(fields)}


def _labels(applicant: Applicant, columns: ColumnMap) -> str:
    return _json({label: applicant.fields.get(label, "") for label in columns.labels})


def _digest(document: Document) -> str:
    return hashlib.sha256(document.content).hexdigest()


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
