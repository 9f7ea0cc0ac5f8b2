"""Finding, creating and opening workspaces."""

from pathlib import Path

from sqlalchemy import Connection, inspect, select

from reviewer_app import paths
from reviewer_app.errors import InputError, PassphraseError
from reviewer_app.safe_write import replacing
from reviewer_app.workspace import schema
from reviewer_app.workspace.file_database import (
    ENCRYPTED_MARK,
    PLAIN_MARK,
    FileDatabase,
    first_bytes,
    is_encrypted,
)
from reviewer_app.workspace.store import Store


def is_workspace(location: str) -> bool:
    """Tell a workspace, even a damaged or locked one, from an applicant file."""
    path = Path(location)
    try:
        return first_bytes(path).startswith((PLAIN_MARK, ENCRYPTED_MARK)) or (
            path.suffix == paths.WORKSPACE_SUFFIX
        )
    except OSError:
        return False


def open_workspace(
    location: str, *, person: str, create: bool = False, secret: str | None = None
) -> Store:
    """Open a workspace; with `create`, make it first if it is not there."""
    path = Path(location)
    if create and (not path.is_file() or path.stat().st_size == 0):
        _create_file(path, secret)
    if not path.is_file():
        raise InputError(f"There is no workspace at {location}. Check the name and its drive.")
    if not is_workspace(location):
        raise _foreign(location)
    encrypted = is_encrypted(path)
    if encrypted and not secret:
        raise PassphraseError(f"{location} is encrypted. Enter its passphrase.")
    database = FileDatabase(path, secret if encrypted else None)
    try:
        found = database.run(_format_of)
        if found == 0:
            raise _foreign(location)
        if found > schema.FORMAT:
            raise InputError(
                f"{location} was saved by a newer version of Second Reader, and has been left "
                "untouched. Update Second Reader to open it."
            )
    except BaseException:
        database.close()
        raise
    return Store(database, person)


def _foreign(location: str) -> InputError:
    return InputError(f"{location} is not a Second Reader workspace. Choose another file.")


def _format_of(connection: Connection) -> int:
    if not inspect(connection).has_table("workspace"):
        return 0
    return connection.execute(select(schema.workspace.c.format)).scalar_one()


def _create_file(path: Path, passphrase: str | None) -> None:
    from reviewer_app.workspace.migrations.steps import upgrade

    with replacing(path) as draft:
        database = FileDatabase(draft, passphrase)
        try:
            database.run(lambda connection: upgrade(connection, 0), write=True)
        finally:
            database.close()
