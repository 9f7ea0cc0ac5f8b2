"""Which member scores an applicant. It follows from the ID alone, so corrected files keep it."""

import hashlib
from collections.abc import Iterable

import numpy as np


def id_hashes(ids: Iterable[str], salt: str) -> np.ndarray:
    """Return eight independent 32-bit numbers for each ID."""
    digests = b"".join(hashlib.sha256(f"{salt}:{id_}".encode()).digest() for id_ in ids)
    return np.frombuffer(digests, "<u4").reshape(-1, 8).astype(np.int64)


def folds_of(ids: Iterable[str], salt: str, count: int) -> np.ndarray:
    return id_hashes(ids, salt)[:, 0] % count
