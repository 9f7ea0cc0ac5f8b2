"""Stored neighbours are always those that a search from nothing would find."""

from dataclasses import replace

import numpy as np
import pytest

from reviewer_app.applicants.roster import Roster
from reviewer_app.core.errors import Cancelled
from reviewer_app.core.progress import quiet
from reviewer_app.flags.similarity.neighbours import nearest
from reviewer_app.review.analysis.source import Unsaved
from reviewer_app.review.analysis.stored_neighbours import neighbours_of
from tests import made_up_cycle

SIZE = 1500


class Counting(Unsaved):
    written = 0

    def put_cached(self, kind, made_by, values, made_from=()):
        self.written += len(values)
        super().put_cached(kind, made_by, values)


def points(seed):
    """Few and small coordinates, so that many distances tie. One group is smaller than a list."""
    random = np.random.default_rng(seed)
    vectors = random.integers(-4, 5, (SIZE, 4)).astype(np.float32)
    return vectors, random.choice([-1, 0, 1, 2], SIZE, p=[0.01, 0.01, 0.3, 0.68])


def cycle(vectors, group, keys):
    order = np.argsort(keys * 7919 % 1511)
    space = replace(
        made_up_cycle.pool(20).space,
        vectors=vectors[keys],
        norms=(vectors[keys] ** 2).sum(1),
        group=group[keys],
        order=order,
    )
    return Roster([str(key) for key in keys], keys.tolist(), [], [], [], {}, {}, {}), space


def check(source, roster, space):
    source.written = 0
    found, right = neighbours_of(source, roster, space, quiet), nearest(space)
    assert np.array_equal(found.index, right.index)
    assert np.array_equal(found.similarity, right.similarity)
    return source.written


@pytest.mark.parametrize("seed", range(4))
def test_a_few_new_or_changed_applicants_cost_a_few_searches(seed):
    (vectors, group), source, keys = points(seed), Counting([]), np.arange(SIZE)
    assert check(source, *cycle(vectors, group, keys[:-3])) == SIZE - 3
    assert check(source, *cycle(vectors, group, keys[:-3])) == 0
    assert 3 <= check(source, *cycle(vectors, group, keys)) < 300
    vectors[5] += 1
    group[6] = (group[6] + 1) % 3
    assert 2 <= check(source, *cycle(vectors, group, keys)) < 300
    check(source, *cycle(vectors, group, np.delete(keys, [9, SIZE - 1])))
    assert check(source, *cycle(vectors * 2, group, keys)) == SIZE


def test_an_interrupted_search_leaves_nothing_wrong():
    (vectors, group), source, keys = points(9), Counting([]), np.arange(SIZE)
    check(source, *cycle(vectors, group, keys[:-2]))

    def stop(step, done, total):
        if step.startswith("Noting"):
            raise Cancelled

    with pytest.raises(Cancelled):
        neighbours_of(source, *cycle(vectors, group, keys), stop)
    check(source, *cycle(vectors, group, keys))


def test_a_window_that_has_not_seen_the_newest_applicants_spoils_nothing():
    (vectors, group), source, keys = points(8), Counting([]), np.arange(SIZE)
    check(source, *cycle(vectors, group, keys))
    check(source, *cycle(vectors, group, keys[:-2]))
    check(source, *cycle(vectors, group, keys))
