"""Each applicant's most similar fellow applicants, found exactly and in bounded memory."""

import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from reviewer_app.core.progress import Progress, in_batches, quiet
from reviewer_app.flags.similarity.space import UNIT, Space
from reviewer_app.statistics.blas import one_blas_thread

K = 5  # the neighbours of the consistency score
KEPT = 24  # enough that K of them are usually decided

_STEP = "Finding similar applicants"
_WORTH_MENDING = 0.25  # of the rows; a search for everyone uses each distance twice, on all cores
_TILE = 768  # applicants a side; a tile of distances stays in the processor's cache
# A match is one integer: its row in the tile, then its distance, then its place among the
# candidates. One sort therefore ranks a tile's matches and breaks their ties.
_PLACE_BITS, _ROW_SHIFT = 27, 52
_FAR = 2**24  # beyond any real distance
_MATCH = (1 << _ROW_SHIFT) - 1


class Nearest(NamedTuple):
    # int32 [N, M] rows, most similar first, padded with -1
    index: np.ndarray
    similarity: np.ndarray  # float32 [N, M]; below 0 for a very unlike pair, -1 as padding


class _Tile(NamedTuple):
    """The distances between two stretches of one group, which start at `earlier` and `later`."""

    points: np.ndarray  # [members, D + 2] from `_extended`
    best: np.ndarray  # [members, KEPT] the matches so far
    earlier: int
    later: int


def nearest(space: Space, progress: Progress = quiet) -> Nearest:
    """Return everyone's KEPT nearest within their group, whatever was decided."""
    groups = space.members
    bests = [_no_matches(len(members), KEPT) for members in groups]
    # Tiles whose starts have the same sum share no applicant, so they can run side by side;
    # and taking the sums in turn brings every applicant their candidates in tie order.
    waves = defaultdict(list)
    for members, best in zip(groups, bests, strict=True):
        points = _extended(space, members)
        for earlier, later in combinations_with_replacement(range(0, len(members), _TILE), 2):
            waves[earlier + later].append(_Tile(points, best, earlier, later))
    done, total = 0, sum(map(len, waves.values()))
    with one_blas_thread(), ThreadPoolExecutor(os.process_cpu_count()) as workers:
        for wave in sorted(waves):
            for _ in workers.map(_compare_tile, waves[wave]):
                done += 1
                progress(_STEP, done, total)
    found = _nobody(len(space.order), KEPT)
    for members, best in zip(groups, bests, strict=True):
        found.index[members], found.similarity[members] = _read(best, members)
    return found


def nearest_again(
    space: Space, known: Nearest, fresh: np.ndarray, progress: Progress = quiet
) -> tuple[Nearest, np.ndarray]:
    """Return what `nearest` would, and which rows [N] were searched for to get it.

    `known` must be right among the rows that are not `fresh` [N], the new and the changed.
    """
    again = fresh | np.pad(fresh, (0, 1))[known.index].any(axis=1)
    for members in space.members if again.mean() < _WORTH_MENDING else ():
        old, new = members[~again[members]], members[fresh[members]]
        if len(old) and len(new):
            closest = _search(space, old, new, 1).similarity[:, 0]
            again[old] = (closest >= known.similarity[old, -1]) | (known.index[old, -1] < 0)
    if again.mean() >= _WORTH_MENDING:
        return nearest(space, progress), np.ones_like(fresh)
    found = Nearest(known.index.copy(), known.similarity.copy())
    found.index[again], found.similarity[again] = -1, -1
    for members in space.members:
        for rows in in_batches(members[again[members]], _TILE, _STEP, progress):
            found.index[rows], found.similarity[rows] = _search(space, rows, members, KEPT)
    return found, again


def nearest_among(space: Space, known: Nearest, allowed: np.ndarray, rows: np.ndarray) -> Nearest:
    """Return, for each of `rows`, the K nearest for whom `allowed` [N] is true.

    They come from `known` where it holds that many, and from a new search otherwise.
    """
    found = _nobody(len(rows), K)
    index = known.index[rows]
    usable = np.pad(allowed, (0, 1))[index]  # padding reads the added element
    count = usable.cumsum(axis=1, dtype=np.int8)
    taken = usable & (count <= K)
    filled = np.arange(K) < count[:, -1:]
    found.index[filled], found.similarity[filled] = index[taken], known.similarity[rows][taken]
    short = np.flatnonzero((count[:, -1] < K) & (index[:, -1] >= 0))
    if len(short):
        candidates = space.order[allowed[space.order]]
        members_of = {space.group[members[0]]: members for members in space.by_group(candidates)}
        for group in np.unique(space.group[rows[short]]):
            if group in members_of:
                places = short[space.group[rows[short]] == group]
                searched = _search(space, rows[places], members_of[group], K)
                found.index[places], found.similarity[places] = searched
    return found


def _compare_tile(tile: _Tile) -> None:
    """Distances are symmetric, so one tile serves both its rows and its columns."""
    earlier, later = (slice(start, start + _TILE) for start in (tile.earlier, tile.later))
    distances = _distances(tile.points[later], tile.points[earlier])
    if earlier == later:
        np.fill_diagonal(distances, _FAR)
    else:
        _keep_best(tile.best[earlier], distances.T, tile.later)
    _keep_best(tile.best[later], distances, tile.earlier)


@one_blas_thread()
def _search(space: Space, rows: np.ndarray, members: np.ndarray, kept: int) -> Nearest:
    best = _no_matches(len(rows), kept)
    asking = _extended(space, rows)
    own_place = np.full(len(space.order), -1)
    own_place[members] = np.arange(len(members))
    width = _TILE * max(1, min(16, _TILE // len(rows)))  # a few rows take wider tiles
    for first in range(0, len(members), width):
        candidates = _extended(space, members[first : first + width])
        for start in range(0, len(rows), _TILE):
            distances = _distances(asking[start : start + _TILE], candidates)
            own = own_place[rows[start : start + _TILE]] - first
            here = np.flatnonzero((own >= 0) & (own < len(candidates)))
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


def _extended(space: Space, rows: np.ndarray) -> np.ndarray:
    norms = space.norms[rows]
    return np.column_stack([space.vectors[rows], np.ones_like(norms), norms])


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the squared distances between `_extended` points, as one matrix product."""
    return np.column_stack([-2 * first[:, :-2], first[:, -1], first[:, -2]]) @ second.T


def _no_matches(size: int, kept: int) -> np.ndarray:
    return np.full((size, kept), _FAR << _PLACE_BITS, np.int64)


def _nobody(size: int, kept: int) -> Nearest:
    return Nearest(np.full((size, kept), -1, np.int32), np.full((size, kept), -1, np.float32))


def _read(best: np.ndarray, members: np.ndarray) -> Nearest:
    distances = best >> _PLACE_BITS
    real = distances < _FAR
    index = np.where(real, members[best & (1 << _PLACE_BITS) - 1], -1)
    return Nearest(index, np.where(real, 1 - distances / UNIT, -1))
