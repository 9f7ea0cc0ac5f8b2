import csv
import re
from collections import Counter

import pytest

from resources.rebuild_sample import SEED, sample_columns
from resources.sample.applicants import invent_applicants
from resources.sample.essays import QUESTIONS
from reviewer_app import paths
from reviewer_app.applicants.column_map import load_columns
from reviewer_app.applicants.reading import read_cohort


@pytest.fixture(scope="module")
def rows():
    with paths.SAMPLE_APPLICANTS.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_shipped_files_are_what_a_rebuild_writes(rows):
    assert rows == invent_applicants(SEED)
    assert load_columns(paths.SAMPLE_COLUMNS) == sample_columns()


def test_the_app_reads_the_sample_without_a_problem():
    cohort = read_cohort([paths.SAMPLE_APPLICANTS], load_columns(paths.SAMPLE_COLUMNS))
    assert len(cohort.applicants) == 600
    assert not cohort.problems


def test_essays_are_finished_prose_and_seldom_identical(rows):
    essays = [row[field] for row in rows for field in QUESTIONS]
    assert not [essay for essay in essays if re.search(r"[\[\]{}|]|  ", essay)]
    assert len(set(essays)) > 0.95 * len(essays)


def test_there_is_something_of_each_kind_to_try(rows):
    assert {row["OF"] for row in rows} == {"Offered", "Not Offered", "Waitlisted", "Withdrawn", ""}
    assert rows[0]["OF"] == ""
    [(name, count), (_, next_count)] = Counter(row["Name"] for row in rows).most_common(2)
    assert (count, next_count) == (2, 1)
    assert {row["OF"] for row in rows if row["Name"] == name} == {"Offered", "Not Offered"}
