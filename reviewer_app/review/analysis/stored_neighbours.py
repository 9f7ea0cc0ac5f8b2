"""Everyone's neighbours, kept in the workspace and searched for again only where they may differ.

Each applicant's row has a stamp of the point that they were when it was found. The rows whose
stamps still hold are right among themselves, however the cycle came to change.
"""

import numpy as np

from reviewer_app.applicants.roster import Roster
from reviewer_app.core.progress import Progress, in_batches
from reviewer_app.flags.similarity.neighbours import KEPT, Nearest, nearest_again
from reviewer_app.flags.similarity.space import Space
from reviewer_app.review.analysis.source import Source

_MADE_BY = "stamped"
# A setting. Another window may save rows that were found before the latest applicants came.
_LAST_KEY = "neighbours found up to"
_ROW = np.dtype([("stamp", "<u8"), ("keys", "<i4", KEPT), ("similarity", "<f4", KEPT)])


def neighbours_of(source: Source, roster: Roster, space: Space, progress: Progress) -> Nearest:
    keys, stamps = np.array(roster.keys, np.int32), _stamps(space)
    stored, blank = source.cached("neighbours", _MADE_BY), bytes(_ROW.itemsize)
    rows = np.frombuffer(b"".join([stored.get(id, blank) for id in roster.ids]), _ROW)
    last = int(keys.max(initial=0))
    row_of_key = np.full(last + 3, -1, np.int32)  # one more for the unknown, and one for padding
    row_of_key[keys] = np.arange(len(keys))
    index = row_of_key[rows["keys"].clip(max=last + 1)]
    fresh = (rows["stamp"] != stamps) | (keys > (source.setting(_LAST_KEY) or 0))
    fresh |= ((index < 0) & (rows["keys"] >= 0)).any(axis=1)  # a neighbour has gone
    found = Nearest(index, rows["similarity"].copy())
    if not fresh.any():
        return found
    found, searched = nearest_again(space, found, fresh, progress)
    # The fresh go last, so that an interruption leaves no row unaware of one that counts.
    changed = np.r_[np.flatnonzero(searched & ~fresh), np.flatnonzero(fresh)]
    for some in in_batches(changed, 5000, "Noting similar applicants", progress):
        rows = np.empty(len(some), _ROW)
        rows["stamp"], rows["similarity"] = stamps[some], found.similarity[some]
        rows["keys"] = np.where(found.index[some] < 0, -1, keys[found.index[some]])
        saved = {roster.ids[at]: row.tobytes() for at, row in zip(some, rows, strict=True)}
        source.put_cached("neighbours", _MADE_BY, saved)
        source.remember(_LAST_KEY, last)
    return found


def _stamps(space: Space) -> np.ndarray:
    """Hash all that a row's distances depend on. The coordinates are whole numbers."""
    mix = np.random.PCG64(0).random_raw(space.vectors.shape[1] + 2).view(np.int64) | 1
    stamps = space.norms.astype(np.int64) * mix[0] + space.group * mix[1]
    stamps += np.einsum("ij,j->i", space.vectors.astype(np.int16), mix[2:])
    return stamps.view(np.uint64) | 1  # never that of a missing row
