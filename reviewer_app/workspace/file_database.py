"""A workspace in one SQLite file, which a passphrase encrypts with SQLCipher."""

import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlcipher3 import dbapi2 as sqlite

from reviewer_app.errors import DamagedWorkspaceError, InputError, PassphraseError, StorageError
from reviewer_app.workspace.database import Database, Job, T

PLAIN_MARK = b"SQLite format 3\0"
# An encrypted file starts with its 16-byte salt. Fixing four of those bytes tells it from a
# damaged or foreign file, and any SQLCipher tool still opens it.
ENCRYPTED_MARK = b"\x89SRw"
BUSY_SECONDS = 10.0

_PRAGMAS = (
    "journal_mode = DELETE",  # WAL needs shared memory, which a network share lacks
    "synchronous = EXTRA",  # a commit also waits until the journal's removal is on disk
    "fullfsync = ON",  # macOS otherwise leaves the data in the drive's cache
    "secure_delete = ON",
    "foreign_keys = ON",
    "temp_store = MEMORY",
    "trusted_schema = OFF",
    "cache_size = -32000",
)

_locks: dict[Path, "threading.RLock"] = {}


def _lock_for(path: Path) -> "threading.RLock":
    return _locks.setdefault(path.resolve(), threading.RLock())


def first_bytes(path: Path) -> bytes:
    # Closing any handle drops the process's POSIX locks on the file, so wait for our own writes.
    with _lock_for(path), path.open("rb") as file:
        return file.read(len(PLAIN_MARK))


def is_encrypted(path: Path) -> bool:
    return first_bytes(path).startswith(ENCRYPTED_MARK)


def unlock(raw: Any, schema: str, passphrase: str, *, new: bool) -> None:
    """Give an open database its key, and a new one its marked salt."""
    quoted = passphrase.replace("'", "''")
    raw.execute("PRAGMA cipher_log_level = NONE")
    raw.execute(f"PRAGMA {schema}.key = '{quoted}'")
    if new:
        salt = ENCRYPTED_MARK + secrets.token_bytes(16 - len(ENCRYPTED_MARK))
        raw.execute(f"PRAGMA {schema}.cipher_salt = \"x'{salt.hex()}'\"")


class FileDatabase(Database):
    def __init__(self, path: Path, passphrase: str | None) -> None:
        self.path = path.resolve()
        self.passphrase = passphrase or None
        self._inode = 0
        engine = create_engine(
            "sqlite://",
            module=sqlite,
            creator=self._connect,
            poolclass=NullPool,
            hide_parameters=True,
        )
        super().__init__(str(path), engine, _lock_for(path))

    def run(self, job: Job[T], *, write: bool = False) -> T:
        with self.raw() as raw, self.connection().begin():
            raw.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            return job(self.connection())

    @contextmanager
    def raw(self) -> Iterator[Any]:
        """Yield the driver's own connection, outside any transaction."""
        with self.lock:
            try:
                # After a restore or a remount, the old handle would still read the old file.
                if self.path.stat().st_ino != self._inode:
                    self.disconnect()
                yield self.connection().connection.driver_connection
            except (DBAPIError, sqlite.Error, OSError, msgspec.DecodeError) as error:
                self.disconnect()
                cause = error.orig if isinstance(error, DBAPIError) else error
                # The driver's message may quote stored text, so it is kept out of tracebacks.
                raise self._explain(cause) from None

    def _connect(self) -> Any:
        status = self.path.stat()
        self._inode = status.st_ino
        # Without the "file://" of as_uri, SQLite would take a Windows share for a host name.
        address = "file://" + self.path.as_uri().removeprefix("file:").replace("///", "/", 1)
        raw = sqlite.connect(
            f"{address}?mode=rw",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            if self.passphrase:
                unlock(raw, "main", self.passphrase, new=status.st_size == 0)
            for pragma in _PRAGMAS:
                raw.execute(f"PRAGMA {pragma}")
        except sqlite.Error:
            raw.close()
            raise
        return raw

    def damaged(self) -> DamagedWorkspaceError:
        return DamagedWorkspaceError(
            f"{self.location} is damaged. Open it in the window, which offers its backups."
        )

    def _explain(self, error: BaseException | None) -> Exception:
        message = str(error).lower()
        if not os.path.exists(self.path):  # noqa: PTH110  Path.exists raises on a dead share
            return StorageError(
                f"{self.location} can no longer be found, so nothing was saved. Reconnect its "
                "drive or put the file back, then try again."
            )
        if "disk is full" in message:
            return StorageError(
                f"The disk that holds {self.location} is full, so nothing was saved. Free some "
                "space, then try again."
            )
        if "locked" in message:
            return StorageError(
                f"{self.location} is busy with a long job in another window, so nothing was "
                "saved. Try again when that has finished."
            )
        if "readonly" in message or "unable to open" in message:
            return StorageError(
                f"{self.location} or its folder is read-only, so nothing was saved. Ask for "
                "permission to write there, or copy the workspace to a folder of your own."
            )
        if "i/o error" in message or isinstance(error, OSError):
            return StorageError(
                f"The drive that holds {self.location} failed or is full, so nothing was saved. "
                "Check that it is connected and has space, then try again."
            )
        if "not a database" in message and is_encrypted(self.path):
            return PassphraseError(f"That is not the passphrase of {self.location}. Try again.")
        if isinstance(error, sqlite.IntegrityError | sqlite.DataError | sqlite.ProgrammingError):
            return InputError(f"{self.location} refused the change: {error}.")
        return self.damaged()
