from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reviewer_app.text.ragged import Ragged

tables = st.lists(st.lists(st.integers(0, 9), max_size=9), max_size=6)


def ragged(rows):
    values = np.array([value for row in rows for value in row], np.int32)
    return Ragged(values, np.array([len(row) for row in rows], np.int64))


def listed(rows):
    return [rows[row].tolist() for row in range(len(rows))]


@given(tables)
def test_rows_behave_as_lists_do(rows):
    table = ragged(rows)
    assert table.sums().tolist() == [sum(row) for row in rows]
    assert listed(table.take(np.arange(len(rows))[::-1])) == rows[::-1]
    assert listed(table.first(2)) == [row[:2] for row in rows]
    assert listed(table.keep(table.values > 4)) == [[v for v in row if v > 4] for row in rows]


@given(tables)
def test_counting_matches_a_counter(rows):
    values, counts = ragged(rows).counted(10)
    found = zip(listed(values), listed(values.holding(counts)), strict=True)
    assert [dict(zip(*row, strict=True)) for row in found] == [Counter(row) for row in rows]


@given(tables)
def test_windows_are_short_and_join_up_again(rows):
    windows, parts = ragged(rows).windows(4)
    assert all(0 < length <= 4 for length in windows.lengths)
    assert listed(windows.join(parts)) == rows


@given(tables)
def test_blocks_hold_each_filled_row_once(rows):
    table = ragged(rows)
    found = [
        (row, values)
        for numbers, places in table.blocks(8)
        for row, values in zip(numbers.tolist(), table.values[places].tolist(), strict=True)
    ]
    assert sorted(found) == [(number, row) for number, row in enumerate(rows) if row]
