"""A chart with its plain reading, and the wording that several of them share."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewer_app.flags.statistics.rates import Interval
from reviewer_app.reports.chart_kinds import Chart


class Insight(NamedTuple):
    title: str
    finding: str  # what the chart shows here or, with no chart, why there is none
    chart: Chart | None = None
    method: str = ""  # how to read such a chart anywhere


class Section(NamedTuple):
    title: str
    insights: Sequence[Insight]


def share_words(value: float, interval: Interval | None) -> str:
    if interval is None:
        return f"{value:.0%}"
    return f"{value:.0%} (likely between {interval[0]:.0%} and {interval[1]:.0%})"


def against_chance(interval: Interval | None, chance: float) -> str:
    """Say whether a score beats chance by more than its own uncertainty."""
    if interval and interval[0] > chance:
        return f"above the {chance:.0%} that chance would give"
    if interval and interval[1] < chance:
        return f"below the {chance:.0%} that chance would give"
    return f"not clearly different from the {chance:.0%} that chance would give"
