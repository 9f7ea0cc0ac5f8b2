import numpy as np
import pytest

from reviewer_app.flags.consistency import Consistency, consistency, score
from tests.unit.flags.cohorts import SCORES, WITHIN, full_cohort, pool_of, scored


def test_the_formula_on_a_worked_example():
    # Two clusters of six, so each applicant's five neighbours are the rest of their cluster.
    # First: five have |1 - 4/5| and one |0 - 1|, together 2. Second: two have |1 - 1/5| and four
    # |0 - 2/5|, together 3.2. C = 1 - 5.2 / 12. Seven of twelve are yes: 70 of 132 pairs differ.
    applicants = scored(1, 2, 3, 4, 5, 6, 101, 102, 103, 104, 105, 106)
    decisions = [1, 1, 1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
    found = consistency(pool_of(applicants, decisions, SCORES, [0.5] * 6 + [0.49] * 6), "offer")
    assert found.human == pytest.approx(1 - 5.2 / 12)
    assert found.chance == pytest.approx(1 - 70 / 132)
    assert found.model == 1
    assert found.model_chance == pytest.approx(1 - 72 / 132)
    assert found.human_interval[0] < found.human < found.human_interval[1]
    assert found.model_interval[0] < 1


def test_shuffled_decisions_give_chance_and_the_interval_covers_it():
    applicants, decisions = full_cohort(400)
    pool, rng = pool_of(applicants), np.random.default_rng(0)
    rows, index = np.arange(400), pool.nearest.index[:, :5]
    assert score(decisions, rows, index, pool.space.group).interval[0] > 0.7
    shuffles = [
        score(rng.permutation(decisions), rows, index, pool.space.group) for _ in range(400)
    ]
    assert np.mean([s.value for s in shuffles]) == pytest.approx(shuffles[0].chance, abs=0.003)
    assert 0.92 <= np.mean([s.interval[0] <= s.chance <= s.interval[1] for s in shuffles]) <= 0.995


def test_chance_allows_for_groups_with_different_offer_rates():
    rng = np.random.default_rng(0)
    easy = np.arange(1000) % 2
    decisions = rng.random(1000) < np.where(easy, 0.9, 0.1)
    pool = pool_of(scored(*rng.random(1000), Programme=easy), decisions, WITHIN)
    found = consistency(pool, "offer")
    assert found.chance == pytest.approx(0.9**2 + 0.1**2, abs=0.04)
    assert found.human_interval[0] < found.chance < found.human_interval[1]


def test_a_model_that_refuses_everyone_scores_no_more_than_its_chance():
    found = consistency(pool_of(scored(*range(8)), [0, 1] * 4, SCORES, [0.1] * 8), "offer")
    assert found.model == found.model_chance == 1


def test_undecided_applicants_are_left_out():
    with_blanks = pool_of(scored(1, 2, 3, 1, 2, 3), [1, 1, 0, -1, -1, -1], SCORES)
    assert consistency(with_blanks, "offer").human == pytest.approx(1 / 3)
    assert consistency(with_blanks, "offer").applicants == 3


def test_there_is_no_score_without_neighbours_and_none_for_people_without_decisions():
    assert consistency(pool_of(scored(1), [1], SCORES), "offer") == Consistency()
    found = consistency(pool_of(scored(1, 2), None, SCORES, [0.9, 0.8]), "offer")
    assert (found.human, found.model) == (None, 1)
