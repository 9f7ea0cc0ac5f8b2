"""Erasing applicants from a workspace, from its free space and from its backups."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from sqlalchemy import Connection, delete, select, update

from reviewer_app.batching import batches
from reviewer_app.errors import InputError, StorageError
from reviewer_app.progress import Progress
from reviewer_app.workspace import backups, formats, record, schema, search
from reviewer_app.workspace.database import Database, on_server
from reviewer_app.workspace.file_database import FileDatabase
from reviewer_app.workspace.keys import known_keys, unknown_applicant
from reviewer_app.workspace.mentions import ways_to_mention, without_mentions
from reviewer_app.workspace.schema import applicants, derived, settings, workspace

# Where a server keeps the tables as they stood before an upgrade.
BEFORE_UPGRADE_SCHEMA = "second_reader_before_upgrade"


def erase(database: Database, person: str, ids: Sequence[str], progress: Progress) -> int:
    """Erase these applicants, and return how many backups were changed or removed."""
    missing = set(ids) - _held(database, ids)
    if not isinstance(database, FileDatabase):
        _refuse_unknown(missing)
        _erase_in(database, person, ids, progress)
        return 0
    # Someone imported after a backup that was later restored is in other backups alone.
    for backup in backups.list_backups(database.path):
        if missing:
            missing -= _held_in_backup(database, backup.path, ids)
    _refuse_unknown(missing)
    # Backups go first: after an interruption the applicant still shows, and is erased again.
    changed = _erase_in_backups(database, person, ids, progress)
    _erase_in(database, person, ids, progress)
    # Another window may have made a backup in between.
    return len(changed | _erase_in_backups(database, person, ids, progress))


def sweep(database: Database) -> None:
    """Rewrite the database if erased text may still lie in its free space."""
    if not database.run(lambda connection: connection.scalar(select(workspace.c.unswept))):
        return
    with database.raw() as raw:
        if isinstance(database, FileDatabase):
            raw.execute("INSERT INTO search (search) VALUES ('optimize')")
            raw.execute("VACUUM")
        else:
            raw.execute(f"VACUUM FULL search, {', '.join(schema.metadata.tables)}")
    swept = update(workspace).values(unswept=False)
    database.run(lambda connection: connection.execute(swept), write=True)


def finish_interrupted(database: Database) -> None:
    """Sweep after an erasure that was cut short. A full or read-only disk must still open."""
    with suppress(StorageError):
        sweep(database)


def _refuse_unknown(missing: set[str]) -> None:
    if missing:
        raise InputError(f"{unknown_applicant(min(missing))} Nobody was erased.")


def _held(database: Database, ids: Sequence[str]) -> set[str]:
    return set(database.run(lambda connection: known_keys(connection, ids)))


def _held_in_backup(database: FileDatabase, path: Path, ids: Sequence[str]) -> set[str]:
    try:
        with FileDatabase(path, database.passphrase) as backup:
            return _held(backup, ids)
    except InputError:
        return set()


def _erase_in_backups(
    database: FileDatabase, person: str, ids: Sequence[str], progress: Progress
) -> set[Path]:
    changed = set()
    copies = backups.copies_of(database.path)
    for done, path in enumerate(copies):
        progress("Erasing from the backups", done, len(copies))
        try:
            with FileDatabase(path, database.passphrase) as backup:
                if _held(backup, ids):
                    changed.add(path)
                    formats.bring_up_to_date(backup)
                    backup.run(lambda connection: _delete(connection, person, ids), write=True)
                sweep(backup)
        except InputError:
            # What cannot be opened cannot be cleaned, and is no use as a backup either.
            changed.add(path)
            with backups.explaining_files(database.path):
                path.unlink()
                Path(f"{path}-journal").unlink(missing_ok=True)
    return changed


def _erase_in(database: Database, person: str, ids: Sequence[str], progress: Progress) -> None:
    progress("Erasing from the workspace", 0, 0)
    database.run(lambda connection: _delete(connection, person, ids), write=True)
    sweep(database)


def _delete(connection: Connection, person: str, ids: Sequence[str]) -> None:
    keys = list(known_keys(connection, ids).values())
    names = [
        name
        for batch in batches(keys)
        for name in connection.scalars(select(applicants.c.name).where(applicants.c.key.in_(batch)))
    ]
    ways = ways_to_mention(ids, names)
    _remove_from_settings(connection, set(ids), ways)
    for batch in batches(keys):
        search.forget(connection, batch)
        connection.execute(delete(applicants).where(applicants.c.key.in_(batch)))
    for key in keys:
        record.append(connection, person, "erased", {}, key)
    _remove_from_notes(connection, ways)
    # Other applicants' rows hold the key and a similarity to the erased file.
    connection.execute(delete(derived).where(derived.c.kind == "neighbours"))
    if on_server(connection):
        connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {BEFORE_UPGRADE_SCHEMA} CASCADE")
    connection.execute(update(workspace).values(unswept=True))


def _remove_from_notes(connection: Connection, ways: set[str]) -> None:
    for column in (schema.notes.c.text, schema.resolutions.c.note):
        for text in connection.scalars(select(column).distinct()).all():
            if (cleaned := without_mentions(text, ways, "[erased]")) != text:
                connection.execute(
                    update(column.table).where(column == text).values({column.name: cleaned})
                )


def _remove_from_settings(connection: Connection, ids: set[str], ways: set[str]) -> None:
    """Clean people's own settings: where they left off, and the views that they saved."""

    def singles_out(name: str, item: object) -> bool:
        found = (
            search.search(connection, item) if name == "search" and isinstance(item, str) else None
        )
        return bool(found and found <= ids)

    def cleaned(value: object) -> object:
        if isinstance(value, dict):
            return {
                without_mentions(name, ways, "[erased]"): cleaned(item)
                for name, item in value.items()
                if not singles_out(name, item)
            }
        if isinstance(value, list):
            return [cleaned(item) for item in value]
        if isinstance(value, str):
            return "" if value in ids else without_mentions(value, ways, "")
        return value

    personal = connection.execute(select(settings).where(settings.c.person != "")).all()
    for owner, name, saved in personal:
        text = msgspec.json.encode(cleaned(msgspec.json.decode(saved))).decode()
        connection.execute(update(settings).filter_by(person=owner, name=name).values(value=text))
