"""Erasing applicants from a workspace, from its free space and from its backups."""

from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, delete, select, update

from reviewer_app.core import leftovers, paths
from reviewer_app.core.errors import InputError, PassphraseError, StorageError
from reviewer_app.core.progress import Progress, batches
from reviewer_app.text.mentions import People
from reviewer_app.workspace import schema
from reviewer_app.workspace.database import Database, on_server
from reviewer_app.workspace.maintenance import redaction
from reviewer_app.workspace.maintenance.redaction import Doubt
from reviewer_app.workspace.migrations import formats
from reviewer_app.workspace.queries import audit_log, search
from reviewer_app.workspace.queries.keys import known_keys, unknown_applicant
from reviewer_app.workspace.schema import applicants, cache, workspace
from reviewer_app.workspace.sqlite import backups
from reviewer_app.workspace.sqlite.database import FileDatabase

# Where a server keeps the tables as they stood before an upgrade.
BEFORE_UPGRADE_SCHEMA = "second_reader_before_upgrade"


@dataclass(frozen=True)
class Erasure:
    backups: int  # how many were changed or removed
    doubts: list[Doubt]


def erase(database: Database, person: str, ids: Sequence[str], progress: Progress) -> Erasure:
    """Erase these applicants everywhere, or fail and name what is left."""
    names = _names(database, ids)
    with _unfinished():
        # Someone imported after a backup that was later restored is in other backups alone.
        held = _held_in_backups(database, ids, names)
    if missing := set(ids).difference(names, *held.values()):
        raise InputError(f"{unknown_applicant(min(missing))} Nobody was erased.")
    erased = People(ids, (name for one in (names, *held.values()) for name in one.values()))
    doubts: set[Doubt] = set()

    def erase_in(copy: Database, own: Sequence[str]) -> None:
        doubts.update(
            copy.run(lambda connection: _delete(connection, person, own, erased), write=True)
        )

    def erase_in_backup(backup: FileDatabase) -> bool:
        if own := list(_same_people(backup, ids, names)):
            formats.bring_up_to_date(backup)
            erase_in(backup, own)
        return bool(own)

    # The workspace goes last: after an interruption the applicant still shows, and is erased again.
    with _unfinished():
        _clear_leftovers(database)
        changed = _change_backups(database, erase_in_backup, progress)
    progress("Erasing from the workspace", 0, 0)
    erase_in(database, ids)
    # Another window may have made a backup in between.
    changed |= _change_backups(database, erase_in_backup, progress, skip=held)
    sweep(database)
    return Erasure(len(changed), sorted(doubts))


def erase_mentions(
    database: Database, person: str, doubts: Sequence[Doubt], progress: Progress
) -> None:
    """Erase doubtful mentions that a person has confirmed, in the backups too."""
    found = set()

    def change(connection: Connection) -> bool:
        if own := redaction.remove_chosen(connection, doubts):
            audit_log.append(connection, person, "erased mentions", {})
            connection.execute(update(workspace).values(unswept=True))
            found.update(own)
        return bool(own)

    def change_backup(backup: FileDatabase) -> bool:
        # Those that held an erased applicant were upgraded then.
        return backup.run(formats.format_of) == schema.FORMAT and backup.run(change, write=True)

    _change_backups(database, change_backup, progress)
    database.run(change, write=True)
    sweep(database)
    if missed := sorted(
        {doubt.remark.applicant_id for doubt in doubts if doubt.remark not in found}
    ):
        raise InputError(
            f"What was written on {', '.join(missed)} has changed meanwhile, so edit it by hand. "
            "The other words were erased."
        )


def sweep(database: Database) -> None:
    """Rewrite the workspace and its backups, side by side, where erased text may lie unused."""
    if isinstance(database, FileDatabase):
        copies = backups.copies_of(database)
        with ThreadPoolExecutor(1) as beside:
            others = beside.map(partial(_sweep_backup, database.passphrase), copies)
            _rewrite(database)
            list(others)
    else:
        _rewrite(database)
    _mark_swept(database)  # last, so that the next opening finishes the backups too


def finish_interrupted(database: Database) -> None:
    """Sweep after an erasure that was cut short. A full or read-only disk must still open."""
    with suppress(StorageError):
        if _is_unswept(database):
            sweep(database)


def _sweep_backup(passphrase: str | None, path: Path) -> None:
    try:
        with FileDatabase(path, passphrase) as backup:
            _rewrite(backup)
            _mark_swept(backup)
    except PassphraseError:
        pass  # nothing can have been erased in it
    except InputError:
        backups.remove(path)


def _is_unswept(database: Database) -> bool:
    return bool(database.run(lambda connection: connection.scalar(select(workspace.c.unswept))))


def _rewrite(database: Database) -> None:
    if not _is_unswept(database):
        return
    with database.raw() as raw:
        if isinstance(database, FileDatabase):
            raw.execute("INSERT INTO search (search) VALUES ('optimize')")
            raw.execute("VACUUM")
        else:
            raw.execute(f"VACUUM FULL search, {', '.join(schema.metadata.tables)}")


def _mark_swept(database: Database) -> None:
    if _is_unswept(database):
        swept = update(workspace).values(unswept=False)
        database.run(lambda connection: connection.execute(swept), write=True)


@contextmanager
def _unfinished() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise StorageError(
            f"The erasure is not finished, and must be run again. {error}"
        ) from error


def _clear_leftovers(database: Database) -> None:
    beside = [database.path.parent] if isinstance(database, FileDatabase) else []
    if left := leftovers.clear_all(paths.export_dir(), *beside):
        raise StorageError(
            "These temporary files may hold applicants' text, and could not be deleted: "
            f"{'; '.join(left)}. Close any program that has them open, or delete them yourself."
        )


def _names(database: Database, ids: Sequence[str]) -> dict[str, str]:
    """Return the name, which may be empty, of each of these applicants whom it holds."""
    query = select(applicants.c.id, applicants.c.name)
    return database.run(
        lambda connection: {
            row.id: row.name
            for batch in batches(list(ids))
            for row in connection.execute(query.where(applicants.c.id.in_(batch)))
        }
    )


def _same_people(backup: FileDatabase, ids: Sequence[str], names: dict[str, str]) -> dict[str, str]:
    """In an earlier workspace's backup, the same ID under another name is somebody else."""
    held = _names(backup, ids)
    if not backups.is_disowned(backup.path):
        return held
    return {
        one: name
        for one, name in held.items()
        if not (name and names.get(one)) or People(names=[name]).shares_a_word_with(names[one])
    }


def _held_in_backups(
    database: Database, ids: Sequence[str], names: dict[str, str]
) -> dict[Path, dict[str, str]]:
    held = {}
    if isinstance(database, FileDatabase):
        for path in backups.copies_of(database):
            with suppress(InputError), FileDatabase(path, database.passphrase) as backup:
                held[path] = _same_people(backup, ids, names)
    return held


def _change_backups(
    database: Database,
    change: Callable[[FileDatabase], bool],
    progress: Progress,
    skip: Container[Path] = (),
) -> set[Path]:
    if not isinstance(database, FileDatabase):
        return set()
    backups.remove_unusable(database)
    changed, locked = set(), set()
    copies = [path for path in backups.copies_of(database) if path not in skip]
    for done, path in enumerate(copies):
        progress("Erasing from the backups", done, len(copies))
        try:
            with FileDatabase(path, database.passphrase) as backup:
                if change(backup):
                    changed.add(path)
        except InputError as error:
            if isinstance(error, PassphraseError) and not backups.is_own(database, path):
                locked.add(str(path.parent))
                continue
            # What cannot be opened cannot be cleaned, and is no use as a backup either.
            changed.add(path)
            backups.remove(path)
    if locked:
        raise StorageError(
            f"The backups in {' and '.join(sorted(locked))} may hold these applicants, and have "
            "another passphrase. Delete that folder, or move it elsewhere if it holds other people."
        )
    return changed


def _delete(connection: Connection, person: str, ids: Sequence[str], erased: People) -> set[Doubt]:
    keys = list(known_keys(connection, ids).values())
    redaction.remove_from_settings(connection, set(ids), erased)
    for batch in batches(keys):
        search.forget(connection, batch)
        connection.execute(delete(applicants).where(applicants.c.key.in_(batch)))
    for key in keys:
        audit_log.append(connection, person, "erased", {}, key)
    # Other applicants' rows hold the key and a similarity to the erased file.
    connection.execute(delete(cache).where(cache.c.kind == "neighbours"))
    if on_server(connection):
        connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {BEFORE_UPGRADE_SCHEMA} CASCADE")
    connection.execute(update(workspace).values(unswept=True))
    return redaction.remove_sure(connection, erased)
