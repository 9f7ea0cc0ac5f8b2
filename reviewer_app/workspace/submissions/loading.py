"""Reading applicants back: everyone in brief, or a few in full."""

import zlib
from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, func, select

from reviewer_app.applicants.cohort import Document
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.roster import Roster
from reviewer_app.applicants.shown_fields import shown_fields
from reviewer_app.core.progress import batches
from reviewer_app.core.records import UNDECIDED, Applicant
from reviewer_app.workspace.casework.decisions import office_decisions
from reviewer_app.workspace.database import ChecksumError
from reviewer_app.workspace.queries.keys import unknown_applicant
from reviewer_app.workspace.queries.office import load_columns
from reviewer_app.workspace.schema import applicants, documents, submissions, withheld

decode_fields = msgspec.json.Decoder(dict[str, str]).decode

# A server shows its readers no row of `withheld`.
_IN_FULL = select(
    applicants.c.key,
    applicants.c.id,
    applicants.c.name,
    applicants.c.reader,
    submissions.c.fields,
    submissions.c.checksum,
    withheld.c.fields,
    withheld.c.checksum,
).select_from(applicants.join(submissions).outerjoin(withheld))


def checksum_of(fields: str) -> int:
    return zlib.crc32(fields.encode())


def check_text(fields: str, checksum: int) -> None:
    """SQLite checks the structure of its pages, but would hand back an essay with altered bytes."""
    if not isinstance(fields, str) or checksum_of(fields) != checksum:
        raise ChecksumError


def load_ids(connection: Connection) -> list[str]:
    return list(connection.scalars(select(applicants.c.id).order_by(applicants.c.key)))


def load_roster(connection: Connection) -> Roster:
    columns = load_columns(connection) or ColumnMap(id="")
    table = applicants.c
    query = select(table.id, table.key, table.name, table.reader, table.fingerprint, table.labels)
    query = query.add_columns(func.coalesce(withheld.c.labels, "{}")).outerjoin(withheld)
    lists: list[list] = [[] for _ in query.selected_columns]
    for rows in connection.execute(query.order_by(table.key)).partitions(2000):
        for values, more in zip(lists, zip(*rows, strict=True), strict=True):
            values.extend(more)
    ids, keys, names, readers, fingerprints, shown, unshown = lists
    decoded = {text: decode_fields(text) for text in {*shown, *unshown}}
    seen = shown_fields(columns)
    labels = {
        field: [decoded[text].get(field, "") for text in (shown if field in seen else unshown)]
        for field in columns.labels
    }
    decided = office_decisions(connection)
    standing = {
        stage: [decided[stage].get(key, UNDECIDED) for key in keys] for stage in columns.stages
    }
    return Roster(
        ids,
        keys,
        names,
        readers,
        fingerprints,
        labels,
        {stage: [each.outcome for each in found] for stage, found in standing.items()},
        {stage: [each.code for each in found] for stage, found in standing.items()},
    )


def find_applicants(connection: Connection, ids: Sequence[str]) -> dict[int, Applicant]:
    """Return, by key, those of these applicants whom the workspace holds."""
    stages = (load_columns(connection) or ColumnMap(id="")).stages
    found = {}
    for batch in batches(ids):
        rows = connection.execute(_IN_FULL.where(applicants.c.id.in_(batch))).all()
        keys = [row.key for row in rows]
        office = office_decisions(connection, keys)
        for key, applicant_id, name, reader, shown, checksum, unshown, its_checksum in rows:
            check_text(shown, checksum)
            fields = decode_fields(shown)
            if unshown is not None:
                check_text(unshown, its_checksum)
                fields |= decode_fields(unshown)
            standing = {stage: office[stage].get(key, UNDECIDED) for stage in stages}
            decided = {stage: each.outcome for stage, each in standing.items()}
            coded = {stage: each.code for stage, each in standing.items() if each.code}
            found[key] = Applicant(applicant_id, name, fields, decided, reader, codes=coded)
    return found


def load_applicants(connection: Connection, ids: Sequence[str]) -> list[Applicant]:
    by_id = {found.id: found for found in find_applicants(connection, ids).values()}
    try:
        return [by_id[applicant_id] for applicant_id in ids]
    except KeyError as error:
        raise unknown_applicant(error.args[0]) from None


def shown_fields_of(connection: Connection, keys: Sequence[int]) -> list[dict[str, str]]:
    """Return the fields that readers may see, for keys in ascending order."""
    query = select(submissions.c.applicant, submissions.c.fields)
    rows = connection.execute(query.where(submissions.c.applicant.between(keys[0], keys[-1])))
    found: dict[int, str] = dict(rows.all())
    return [decode_fields(found.get(key, "{}")) for key in keys]


def last_import(connection: Connection) -> int:
    return connection.scalar(select(func.max(applicants.c.version))) or 0


def load_document(connection: Connection, applicant_id: str, field: str) -> Document | None:
    row = connection.execute(
        select(documents.c.name, documents.c.content)
        .join_from(documents, applicants)
        .where(applicants.c.id == applicant_id, documents.c.field == field)
    ).first()
    return None if row is None else Document(applicant_id, field, row.name, row.content)


def document_fields(connection: Connection, applicant_id: str) -> list[str]:
    query = select(documents.c.field).join_from(documents, applicants).order_by(documents.c.field)
    return list(connection.scalars(query.where(applicants.c.id == applicant_id)))
