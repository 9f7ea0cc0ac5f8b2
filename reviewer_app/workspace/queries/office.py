"""What a workspace holds apart from applicants: its column map, settings and bundle."""

from typing import Any

import msgspec
from sqlalchemy import Connection, delete, insert, select, update

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.workspace.queries import audit_log
from reviewer_app.workspace.schema import bundles, settings, workspace


def load_setting(connection: Connection, owner: str, name: str) -> Any:
    saved = connection.execute(select(settings.c.value).filter_by(person=owner, name=name)).scalar()
    return None if saved is None else msgspec.json.decode(saved)


def save_setting(connection: Connection, person: str, owner: str, name: str, value: object) -> None:
    """Save a setting of `owner`, or of the office if that is empty."""
    if load_setting(connection, owner, name) == msgspec.to_builtins(value):
        return
    if not owner:
        audit_log.append(connection, person, "set", {"setting": name})
    save_unlogged(connection, owner, name, value)


def save_unlogged(connection: Connection, owner: str, name: str, value: object) -> None:
    slot = {"person": owner, "name": name}
    connection.execute(delete(settings).filter_by(**slot))
    connection.execute(insert(settings), {**slot, "value": msgspec.json.encode(value).decode()})


def load_bundle(connection: Connection) -> bytes | None:
    return connection.execute(select(bundles.c.content)).scalar()


def bundle_digest(connection: Connection) -> str | None:
    return connection.execute(select(workspace.c.bundle_digest)).scalar_one() or None


def bundle_stage(connection: Connection) -> str | None:
    return connection.execute(select(workspace.c.bundle_stage)).scalar_one() or None


def save_bundle(
    connection: Connection, person: str, content: bytes, digest: str, stage: str
) -> None:
    if bundle_digest(connection) == digest and load_bundle(connection) == content:
        return
    audit_log.append(connection, person, "set model", {"model": digest, "stage": stage})
    connection.execute(delete(bundles))
    connection.execute(insert(bundles), {"content": content})
    connection.execute(update(workspace).values(bundle_digest=digest, bundle_stage=stage))


def load_columns(connection: Connection) -> ColumnMap | None:
    saved = connection.execute(select(workspace.c.column_map)).scalar_one()
    return msgspec.json.decode(saved, type=ColumnMap) if saved else None
