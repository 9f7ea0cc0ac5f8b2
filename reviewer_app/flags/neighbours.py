"""Each applicant's most similar fellow applicants, found exactly and in bounded memory."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reviewer_app.flags.similarity import NOBODY, UNIT, Space
from reviewer_app.progress import Progress, quiet

K = 5  # the neighbours of the consistency score
KEPT = 24  # enough that K of them are usually decided

_TILE = 768  # applicants a side; a tile of distances stays in the processor's cache
# A match is one integer: its row in the tile, then its distance, then its place among the
# candidates. One sort therefore ranks a tile's matches and breaks their ties.
_PLACE_BITS, _ROW_SHIFT = 27, 52
_FAR = 2**24  # beyond any real distance
_MATCH = (1 << _ROW_SHIFT) - 1


class Nearest(NamedTuple):
    # int32 [N, M] rows, most similar first, padded with -1
    index: np.ndarray  # type: ignore[assignment]
    similarity: np.ndarray  # float32 [N, M]; below 0 for a very unlike pair, -1 as padding


def nearest(space: Space, progress: Progress = quiet) -> Nearest:
    """Return everyone's KEPT nearest within their group, whatever was decided."""
    found = _nobody(len(space.order), KEPT)
    groups = list(_by_group(space, space.order))
    done, total = 0, sum(_tile_pairs(len(members)) for members in groups)
    for members in groups:
        best = _no_matches(len(members), KEPT)
        right = _right(space, members)
        # Distances are symmetric, so each tile serves its rows and its columns.
        for start in range(0, len(members), _TILE):
            left = _left(space, members[start : start + _TILE])
            for earlier in range(0, start + 1, _TILE):
                progress("Finding similar applicants", done, total)
                done += 1
                distances = left @ right[earlier : earlier + _TILE].T
                if earlier == start:
                    np.fill_diagonal(distances, _FAR)
                else:
                    _keep_best(best[earlier : earlier + _TILE], distances.T, start)
                _keep_best(best[start : start + _TILE], distances, earlier)
        found.index[members], found.similarity[members] = _read(best, members)
    return found


def nearest_among(space: Space, known: Nearest, allowed: np.ndarray, rows: np.ndarray) -> Nearest:
    """Return, for each of `rows`, the K nearest for whom `allowed` [N] is true.

    They come from `known` where it holds that many, and from a new search otherwise.
    """
    found = _nobody(len(rows), K)
    index = known.index[rows]
    usable = np.append(allowed, False)[index]  # padding reads the added element
    count = usable.cumsum(axis=1, dtype=np.int8)
    taken = usable & (count <= K)
    filled = np.arange(K) < count[:, -1:]
    found.index[filled], found.similarity[filled] = index[taken], known.similarity[rows][taken]
    short = np.flatnonzero((count[:, -1] < K) & (index[:, -1] >= 0))
    if len(short):
        candidates = space.order[allowed[space.order]]
        members_of = {space.group[members[0]]: members for members in _by_group(space, candidates)}
        for group in np.unique(space.group[rows[short]]):
            if group in members_of:
                places = short[space.group[rows[short]] == group]
                searched = _search(space, rows[places], members_of[group])
                found.index[places], found.similarity[places] = searched
    return found


def _search(space: Space, rows: np.ndarray, members: np.ndarray) -> Nearest:
    best = _no_matches(len(rows), K)
    left = _left(space, rows)
    own_place = np.full(len(space.order), -1)
    own_place[members] = np.arange(len(members))
    width = _TILE * max(1, min(16, _TILE // len(rows)))  # a few rows take wider tiles
    for first in range(0, len(members), width):
        right = _right(space, members[first : first + width])
        for start in range(0, len(rows), _TILE):
            distances = left[start : start + _TILE] @ right.T
            own = own_place[rows[start : start + _TILE]] - first
            here = np.flatnonzero((own >= 0) & (own < len(right)))
            distances[here, own[here]] = _FAR
            _keep_best(best[start : start + _TILE], distances, first)
    return _read(best, members)


def _keep_best(best: np.ndarray, distances: np.ndarray, first: int) -> None:
    """Merge a tile, whose columns are the candidates from `first` on, into `best` [rows, kept].

    Candidates arrive in tie order, so a later one must be strictly nearer to get in.
    """
    size, kept = best.shape
    if first == 0:
        matches = distances.astype(np.int64) << _PLACE_BITS | np.arange(distances.shape[1])
        if matches.shape[1] > kept:
            matches.partition(kept - 1, axis=1)
        best[:, : min(kept, matches.shape[1])] = np.sort(matches[:, :kept], axis=1)
        return
    nearer = distances < (best[:, -1:] >> _PLACE_BITS).astype(np.float32)
    if nearer.flags.c_contiguous:
        row, column = np.divmod(np.flatnonzero(nearer), nearer.shape[1])
    else:  # a transposed tile is read in the order in which it lies in memory
        column, row = np.divmod(np.flatnonzero(nearer.T), size)
    arrivals = np.bincount(row, minlength=size)
    changed = np.flatnonzero(arrivals)
    new = row << _ROW_SHIFT | distances[row, column].astype(np.int64) << _PLACE_BITS
    old = changed[:, None] << _ROW_SHIFT | best[changed]
    merged = np.sort(np.concatenate([new | column + first, old.ravel()]))
    lengths = arrivals[changed] + kept
    best[changed] = merged[(lengths.cumsum() - lengths)[:, None] + np.arange(kept)] & _MATCH


def _left(space: Space, rows: np.ndarray) -> np.ndarray:
    """Extend the vectors so that `_left @ _right.T` is the squared distance."""
    norms = space.norms[rows]
    return np.column_stack([-2 * space.vectors[rows], norms, np.ones_like(norms)])


def _right(space: Space, rows: np.ndarray) -> np.ndarray:
    norms = space.norms[rows]
    return np.column_stack([space.vectors[rows], np.ones_like(norms), norms])


def _by_group(space: Space, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Split rows by group, keeping their order."""
    rows = rows[space.group[rows] != NOBODY]
    rows = rows[np.argsort(space.group[rows], kind="stable")]
    if len(rows):
        yield from np.split(rows, np.flatnonzero(np.diff(space.group[rows])) + 1)


def _tile_pairs(size: int) -> int:
    tiles = -(-size // _TILE)
    return tiles * (tiles + 1) // 2


def _no_matches(size: int, kept: int) -> np.ndarray:
    return np.full((size, kept), _FAR << _PLACE_BITS, np.int64)


def _nobody(size: int, kept: int) -> Nearest:
    return Nearest(np.full((size, kept), -1, np.int32), np.full((size, kept), -1, np.float32))


def _read(best: np.ndarray, members: np.ndarray) -> Nearest:
    distances = best >> _PLACE_BITS
    real = distances < _FAR
    index = np.where(real, members[best & (1 << _PLACE_BITS) - 1], -1)
    return Nearest(index, np.where(real, 1 - distances / UNIT, -1))
