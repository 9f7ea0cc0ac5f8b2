import pytest

from reviewer_app.core.records import Passage
from reviewer_app.reports.reasons import Reason, points_of


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("Essay", "Essay. “Bees.”"), ("Why us?", "Why us? “Bees.”"), ("Tell us.", "Tell us. “Bees.”")],
)
def test_a_heading_ends_in_one_stop(heading, expected):
    assert Reason(heading, 3, Passage("Essay", 0, 5), quote="Bees.").in_full == expected


def test_an_effect_in_points_is_what_the_chance_would_lose():
    assert points_of(1.0986, 0.75) == pytest.approx(25, abs=0.01)
