"""A workspace file's backups, in a folder beside it, where erasure finds them from any computer."""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection, select, update

from reviewer_app.errors import DamagedWorkspaceError, StorageError
from reviewer_app.progress import Progress, quiet
from reviewer_app.safe_write import replacing
from reviewer_app.workspace import formats, record
from reviewer_app.workspace.file_database import (
    FileDatabase,
    damaged,
    opens_with,
    require_passphrase,
)
from reviewer_app.workspace.integrity import check_whole
from reviewer_app.workspace.schema import workspace

INTERVAL = timedelta(minutes=30)
_KEEP_NEWEST = 3
_KEEP_DAYS = 5
_ABANDONED_SECONDS = 3600
BEFORE_UPGRADE = "before an upgrade"

_TIME = "%Y-%m-%dT%H%M%S.%fZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}\.\d{6}Z) (\w+)-(\d+) (.+)\.backup")


@dataclass(frozen=True)
class Backup:
    path: Path
    at: datetime
    identity: str  # of the workspace
    revision: int
    reason: str


def folder_of(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f"{path.name}.backups")


def list_backups(path: Path) -> list[Backup]:
    """Return a workspace's backups, newest first."""
    return [
        Backup(file, _parse_time(match[1]), match[2], int(match[3]), match[4])
        for file in sorted(folder_of(path).glob("*.backup"), reverse=True)
        if (match := _NAME.fullmatch(file.name))
    ]


def is_due(database: FileDatabase) -> bool:
    newest = list_backups(database.path)[:1]
    return not newest or abs(datetime.now(UTC) - newest[0].at) >= INTERVAL


def back_up(database: FileDatabase, reason: str, progress: Progress = quiet) -> Backup:
    """Make a checked copy, unless the newest backup already holds every change."""
    identity, revision = database.run(_state)
    newest = list_backups(database.path)[:1]
    if newest and newest[0].revision == revision and reason != BEFORE_UPGRADE:
        return newest[0]
    at = datetime.now(UTC)
    path = ready_folder(database.path) / f"{at:{_TIME}} {identity}-{revision} {reason}.backup"
    with replacing(path) as draft, FileDatabase(draft, database.passphrase, str(path)) as copy:
        with copy.raw() as raw:
            # `replacing` flushes the finished copy, when saves no longer wait for it.
            raw.execute("PRAGMA synchronous = OFF")
        _copy(database, copy, progress)
        progress("Checking the backup", 0, 0)
        try:
            copy.run(check_whole)
        except DamagedWorkspaceError:
            raise damaged(database.location) from None
    _rotate(database.path)
    return Backup(path, at, identity, revision, reason)


def restore(
    path: Path, backup: Backup, person: str, passphrase: str | None, progress: Progress = quiet
) -> None:
    """Put a backup in the workspace's place. What stood there is kept among the backups."""
    with (
        draft_beside_backups(path) as draft,
        FileDatabase(backup.path, require_passphrase(backup.path, passphrase)) as source,
        FileDatabase(draft, source.passphrase, str(backup.path)) as restored,
    ):
        _copy(source, restored, progress)
        formats.bring_up_to_date(restored)
        restored.run(check_whole)
        restored.run(lambda connection: _mark_restored(connection, person, backup), write=True)
        with FileDatabase(path, source.passphrase) as current:
            if _backed_up_whole(current, progress):
                _copy(restored, current, quiet)
                return
        restored.close()
        with explaining_files(path):
            _set_aside(path)
            draft.replace(path)


def copies_of(path: Path) -> list[Path]:
    """Return every backup, having removed the unfinished and damaged files among them."""
    with explaining_files(path):
        for pattern in (".writing-*", "*.damaged"):
            for leftover in folder_of(path).rglob(pattern):
                leftover.unlink(missing_ok=True)
        return sorted(folder_of(path).rglob("*.backup"))


def adopt_after_renaming(database: FileDatabase) -> None:
    """Take over the folder left under the workspace's old name, so that erasure still finds it."""
    own = folder_of(database.path)
    if own.exists():
        return
    identity, _ = database.run(_state)
    for folder in own.parent.glob("*.backups"):
        former = folder.with_suffix("")
        if not former.exists() and any(b.identity == identity for b in list_backups(former)):
            with suppress(OSError):  # a read-only folder still opens
                folder.rename(own)
            return


def disown(path: Path) -> None:
    """Move aside the backups of an earlier workspace whose name a new one is taking."""
    if folder_of(path).exists():
        with explaining_files(path):
            earlier = path.with_name(f"{path.name} before {datetime.now(UTC):{_TIME}}")
            folder_of(path).rename(folder_of(earlier))


def ready_folder(path: Path) -> Path:
    with explaining_files(path):
        folder_of(path).mkdir(mode=0o700, exist_ok=True)
    return folder_of(path)


@contextmanager
def draft_beside_backups(path: Path) -> Iterator[Path]:
    """Yield an empty owner-only file, in the folder that is cleared of what a crash leaves."""
    draft = ready_folder(path) / f".writing-{time.time_ns()}"
    with explaining_files(path):
        draft.touch(mode=0o600, exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def explaining_files(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{path} or its backups could not be changed: {error.strerror}. Close it in other "
            "windows, check that its folder has space and is not read-only, then try again."
        ) from error


def _state(connection: Connection) -> tuple[str, int]:
    identity = connection.execute(select(workspace.c.identity)).scalar_one()
    return identity[:8], record.revision(connection)


def _parse_time(text: str) -> datetime:
    return datetime.strptime(text, _TIME).replace(tzinfo=UTC)


def _copy(source: FileDatabase, target: FileDatabase, progress: Progress) -> None:
    """Copy page by page. SQLite carries over what other threads save between the steps."""

    def between_steps(status: int, remaining: int, total: int) -> None:
        with source.released():
            progress("Copying the workspace", total - remaining, total)

    with source.raw() as pages, target.raw() as blank:
        pages.backup(blank, pages=1000, progress=between_steps)


def _rotate(path: Path) -> None:
    backups = list_backups(path)
    last_of_day = {backup.at.date(): backup for backup in reversed(backups)}
    upgrades = [backup for backup in backups if backup.reason == BEFORE_UPGRADE]
    kept = {*backups[:_KEEP_NEWEST], *list(last_of_day.values())[-_KEEP_DAYS:], *upgrades[:1]}
    with explaining_files(path):
        for backup in set(backups) - kept:
            backup.path.unlink(missing_ok=True)
        for draft in folder_of(path).glob(".writing-*"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()


def _mark_restored(connection: Connection, person: str, backup: Backup) -> None:
    record.append(connection, person, "restored", {"backup": backup.at})
    connection.execute(update(workspace).values(restored=secrets.randbits(31)))


def _backed_up_whole(current: FileDatabase, progress: Progress) -> bool:
    if not current.path.exists() or not opens_with(current.path, current.passphrase):
        return False
    try:
        current.run(check_whole)
        back_up(current, "before a restore", progress)
    except DamagedWorkspaceError:
        return False
    return True


def _set_aside(path: Path) -> None:
    if path.exists():
        kept = folder_of(path) / f"{datetime.now(UTC):{_TIME}}.damaged"
        kept.touch(mode=0o600)
        shutil.copyfile(path, kept)
    # SQLite would play the old file's journal back into the restored one.
    Path(f"{path}-journal").unlink(missing_ok=True)
