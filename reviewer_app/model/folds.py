"""Which member scores an applicant. It follows from the ID alone, so corrected files keep it."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

VALIDATION, TEST = 0, 1
_BITS_AN_ID = 32


def id_hashes(ids: Iterable[str], salt: str) -> np.ndarray:
    """Return eight independent 32-bit numbers for each ID."""
    digests = b"".join(hashlib.sha256(f"{salt}:{id_}".encode()).digest() for id_ in ids)
    return np.frombuffer(digests, "<u4").reshape(-1, 8).astype(np.int64)


def folds_of(ids: Iterable[str], salt: str, count: int) -> np.ndarray:
    return id_hashes(ids, salt)[:, 0] % count


def twentieths(ids: Iterable[str], salt: str) -> np.ndarray:
    """The paper preset's one split: VALIDATION, TEST, and the other eighteen for training."""
    return folds_of(ids, salt, 20)


def sketch_of(ids: Sequence[str], salt: str) -> bytes:
    """Return a blurred record of these IDs, from which none can be read back."""
    bits = np.zeros(_BITS_AN_ID * len(ids), bool)
    bits[id_hashes(ids, salt)[:, 1] % len(bits)] = True
    return np.packbits(bits).tobytes()


def maybe_seen(ids: Sequence[str], salt: str, sketch: bytes) -> np.ndarray:
    """True for every ID in the sketch, and by chance for about 3% of others not held out."""
    if not sketch:
        return np.zeros(len(ids), bool)
    places = id_hashes(ids, salt)[:, 1] % (8 * len(sketch))
    marked = np.frombuffer(sketch, np.uint8)[places // 8] & (128 >> places % 8) > 0
    return marked & ~np.isin(twentieths(ids, salt), (VALIDATION, TEST))
