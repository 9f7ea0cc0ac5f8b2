"""The record: an append-only, hash-chained log of who did what and when.

An entry names an applicant by key alone and holds none of their words, so erasing an applicant
leaves the chain whole.
"""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, insert, select, update

from reviewer_app.workspace.schema import applicants, record, workspace

# Actions after which anything at all may differ.
_SWEEPING = ("imported", "erased", "assigned", "recused", "set", "set model", "restored")
_ABOUT_ONE = ("decided", "revealed", "noted", "removed note", "resolved")

_END = select(workspace.c.entries, workspace.c.head)
_LENGTH = select(workspace.c.entries)


class Stamp(NamedTuple):
    """An entry's place and time, which the rows written with it carry."""

    version: int
    at: str


def chain_hash(
    previous: str, number: int, at: str, person: str, action: str, key: int | None, detail: str
) -> str:
    parts = (previous, str(number), at, person, action, "" if key is None else str(key), detail)
    return hashlib.sha256("".join(f"{len(part)}:{part}" for part in parts).encode()).hexdigest()


def append(
    connection: Connection,
    person: str,
    action: str,
    detail: Mapping[str, object],
    key: int | None = None,
) -> Stamp:
    text = msgspec.json.encode(detail).decode()
    length, previous = connection.execute(_END).one()
    number, at = length + 1, datetime.now(UTC).isoformat(timespec="microseconds")
    head = chain_hash(previous, number, at, person, action, key, text)
    connection.execute(
        insert(record),
        {
            "number": number,
            "at": at,
            "person": person,
            "action": action,
            "applicant": key,
            "detail": text,
            "hash": head,
        },
    )
    connection.execute(update(workspace), {"entries": number, "head": head})
    return Stamp(number, at)


def length(connection: Connection) -> int:
    return connection.execute(_LENGTH).scalar_one()


def changed_since(connection: Connection, revision: int) -> set[str] | None:
    if length(connection) < revision:
        return None
    entries = connection.execute(
        select(record.c.action, applicants.c.id)
        .outerjoin_from(record, applicants, record.c.applicant == applicants.c.key)
        .where(record.c.number > revision)
    ).all()
    if any(action in _SWEEPING for action, _ in entries):
        return None
    return {found for action, found in entries if action in _ABOUT_ONE and found is not None}
