"""Write a file and then rename it, so that a failure leaves the old one whole."""

import errno
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reviewer_app.errors import InputError, StorageError


def check_writable(path: Path) -> None:
    """Refuse a destination that cannot be written, before any long work is spent on it."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it or choose another.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"The folder {path.parent} is read-only. Choose another.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty, owner-only file beside `path`, which takes its place if all goes well."""
    check_writable(path)
    draft = None
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".writing-", suffix=path.suffix)
        os.close(handle)
        draft = Path(name)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        advice = (
            "Free some space"
            if error.errno in (errno.ENOSPC, errno.EDQUOT)
            else "Close it in any other program"
        )
        raise StorageError(
            f"{path} could not be written: {error.strerror or error}. {advice}, or choose "
            "another place."
        ) from error
    finally:
        if draft is not None:
            draft.unlink(missing_ok=True)


def refuse_overwriting(destination: Path, inputs: Sequence[str | Path | None]) -> None:
    for name in filter(None, inputs):
        if destination.exists() and Path(name).exists() and destination.samefile(name):
            raise InputError(f"That would replace {name}, which it reads. Give it another name.")
