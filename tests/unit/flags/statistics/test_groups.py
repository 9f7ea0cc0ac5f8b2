import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reviewer_app.flags.statistics.groups import (
    SMALLEST_GROUP,
    clearest_gap,
    group_rates,
    members_by_group,
)


def rates_of(sizes, hits=None):
    values = [name for name, size in sizes.items() for _ in range(size)]
    everyone = np.ones(len(values), bool)
    return group_rates(members_by_group(values), everyone, everyone if hits is None else hits)


def test_one_small_group_takes_the_next_smallest_with_it():
    rates = rates_of({"A": 50, "B": 30, "C": 3})
    assert list(rates.named) == ["A"]
    assert (rates.rest.total, rates.mostly) == (33, "B")


def test_small_groups_that_are_enough_together_hide_no_other():
    rates = rates_of({"A": 50, "B": 30, "C": 6, "D": 6})
    assert list(rates.named) == ["A", "B"] and (rates.rest.total, rates.mostly) == (12, None)


@given(st.lists(st.integers(1, 25), min_size=1, max_size=16))
def test_no_figure_or_remainder_describes_a_small_group(sizes):
    rates = rates_of({f"Group {place}": size for place, size in enumerate(sizes)})
    shown = [rate.total for rate in (*rates.named.values(), rates.rest) if rate]
    assert all(total >= SMALLEST_GROUP for total in shown)
    assert sum(shown) in (0, sum(sizes))


def test_size_is_that_of_the_applicants_counted():
    members = members_by_group(["A"] * 40 + ["B"] * 40 + ["C"] * 40)
    among = np.arange(120) < 84
    assert list(group_rates(members, among, among).named) == ["A"]


def test_case_spacing_and_blanks():
    members = members_by_group(["Female", "female ", "Female", "", "Male"])
    assert {name: rows.tolist() for name, rows in members.items()} == {
        "Female": [0, 1, 2],
        "Not given": [3],
        "Male": [4],
    }


def test_a_gap_is_seldom_found_by_chance_and_mostly_when_real():
    random, sizes = np.random.default_rng(0), dict.fromkeys("ABCDEFGH", 80)

    def gaps(chance):
        return [
            clearest_gap(rates_of(sizes, random.random(640) < chance).named) for _ in range(100)
        ]

    assert sum(gap is not None for gap in gaps(0.4)) <= 7
    planted = gaps(np.repeat([0.7] + [0.4] * 7, 80))
    assert sum(gap is not None and gap[0] == "A" for gap in planted) >= 85
