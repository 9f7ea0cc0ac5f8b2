"""Rates of yes, of flags and of the model's errors, for each group of applicants."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewer_app.flags.pool import UNDECIDED, Pool
from reviewer_app.flags.statistics.groups import (
    SMALLEST_GROUP,
    GroupRates,
    clearest_gap,
    group_rates,
    members_by_group,
)
from reviewer_app.reports.chart_kinds import Bars, Selection
from reviewer_app.reports.insights.insight import Insight, percent, rate_bar, share_words
from reviewer_app.reports.wording import stage_words


class _Measure(NamedTuple):
    title: str
    axis: str
    among: np.ndarray  # bool [N]
    hits: np.ndarray  # bool [N]


def group_insights(
    pool: Pool, stage: str, flagged_rows: Sequence[int] | np.ndarray
) -> list[Insight]:
    if not pool.columns.groups:
        advice = "Give a column such as gender or school the role Group when you open the files."
        return [Insight("Do rates differ by group?", f"No column is marked as a group. {advice}")]
    measures = _measures(pool, stage, flagged_rows)
    insights = []
    for field in pool.columns.groups:
        members = members_by_group(pool.labels.get(field, ()))
        nameable = group_rates(members, measures[0].among, measures[0].hits).named
        hidden = members.keys() - nameable.keys()
        for measure in measures:
            rates = group_rates(members, measure.among, measure.hits, hidden)
            insights.append(_insight(field, rates, measure))
    return insights


def _measures(pool: Pool, stage: str, flagged_rows: Sequence[int] | np.ndarray) -> list[_Measure]:
    people, model = pool.decisions[stage], pool.model_labels(stage)
    decided, assessed = people != UNDECIDED, model != UNDECIDED
    flagged = np.isin(np.arange(len(people)), flagged_rows)
    measures = [
        _Measure(f"{stage_words(stage)} rate", "Got a yes", decided, people == 1),
        _Measure("Flag rate", "Flagged for a second look", decided, flagged),
    ]
    if (decided & assessed).any():
        for label, given, other in ((1, "yes", "no"), (0, "no", "yes")):
            title = f"Model's errors on a {given}"
            axis = f"Got a {given}, but the model leans {other}"
            among = assessed & (people == label)
            measures.append(_Measure(title, axis, among, model != label))
    return measures


def _insight(field: str, rates: GroupRates, measure: _Measure) -> Insight:
    title = f"{measure.title}, by {field}"
    if not measure.among.any():
        return Insight(title, "There are no such decisions yet.")
    if not rates.named:
        return Insight(title, f"Not shown: it could identify a group of under {SMALLEST_GROUP}.")
    shown = dict(rates.named)
    method = ""
    if rates.rest:
        shown[f"Mostly {rates.mostly}" if rates.mostly else "Smaller groups together"] = rates.rest
        method = (
            f"Small groups are merged with others, so that no figure for under {SMALLEST_GROUP} "
            "people can be read or worked out."
        )
    overall = float(measure.hits[measure.among].mean())
    bars = []
    for name, rate in shown.items():
        figures = share_words(rate.value, rate.interval)
        selection = Selection(f"{field}: {name}. {measure.axis}", figures, rate.rows[rate.hits])
        bars.append(rate_bar(name, rate, overall, selection))
    if gap := clearest_gap(shown):
        higher, lower = (f"{name} ({percent(shown[name].value)})" for name in gap)
        finding = (
            f"{higher} is above {lower} by more than chance explains. That is a reason to look, "
            "not proof of bias: the groups' files may differ."
        )
    elif len(shown) > 1:
        finding = f"The rate is {percent(overall)} overall. No two groups differ beyond chance."
    else:
        finding = f"The rate is {percent(overall)} overall. Everyone counted is in one group."
    return Insight(title, finding, Bars(bars, measure.axis, "Everyone"), method)
