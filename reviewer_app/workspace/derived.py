"""Results worked out from an applicant's file, kept so that nothing is computed twice."""

from collections.abc import Mapping, Sequence
from typing import Literal

from sqlalchemy import Connection, delete, insert, select

from reviewer_app.workspace.database import batches
from reviewer_app.workspace.keys import known_keys
from reviewer_app.workspace.schema import applicants, derived

Kind = Literal["assessment", "explanation", "profile", "neighbours"]


def load_derived(
    connection: Connection, kind: Kind, source: str, ids: Sequence[str] | None
) -> dict[str, bytes]:
    query = (
        select(applicants.c.id, derived.c.value)
        .join_from(derived, applicants)
        .where(derived.c.kind == kind, derived.c.source == source)
    )
    queries = (
        [query] if ids is None else [query.where(applicants.c.id.in_(b)) for b in batches(ids)]
    )
    values: dict[str, bytes] = {}
    for one in queries:
        for rows in connection.execute(one).partitions(2000):
            values.update(rows)
    return values


def put_derived(
    connection: Connection, kind: Kind, source: str, values: Mapping[str, bytes]
) -> None:
    """Replace these applicants' rows of one kind, passing over anyone erased in the meantime."""
    for batch in batches(list(known_keys(connection, values).items())):
        keys = [key for _, key in batch]
        connection.execute(
            delete(derived).where(derived.c.kind == kind, derived.c.applicant.in_(keys))
        )
        connection.execute(
            insert(derived),
            [
                {"kind": kind, "applicant": key, "source": source, "value": values[applicant_id]}
                for applicant_id, key in batch
            ],
        )
