"""Consistency beside chance, and agreement between people and the model."""

from collections.abc import Callable, Sequence

import numpy as np

from reviewer_app.flags.consistency import consistency
from reviewer_app.flags.pool import UNDECIDED, Pool
from reviewer_app.flags.statistics.agreement import agreement, model_labels, office_labels
from reviewer_app.reports.chart_kinds import Bar, Bars, Grid, Selection, Square
from reviewer_app.reports.insights.insight import Insight, against_chance, share_words
from reviewer_app.reports.wording import CONSISTENCY_MEANING, counted, label_words, stage_words


def consistency_bars(pool: Pool) -> list[Bar]:
    """Return the people's score at each stage, and the model's at its own."""
    bars = []
    for stage, labels in pool.decisions.items():
        scores = consistency(pool, stage)
        decided = labels != UNDECIDED
        assessed = (model_labels(pool, stage) != UNDECIDED) & (decided | ~decided.any())
        for who, value, interval, chance, among in (
            ("people", scores.human, scores.human_interval, scores.chance, decided),
            ("model", scores.model, scores.model_interval, scores.model_chance, assessed),
        ):
            if value is None or chance is None:
                continue
            label = f"{stage_words(stage)}: {who}"
            figures = f"{share_words(value, interval)}, {against_chance(interval, chance)}"
            selection = Selection(label, figures, np.flatnonzero(among))
            text = f"{value:.0%}, chance {chance:.0%}"
            bars.append(Bar(label, value, interval, text, selection, chance, who == "model"))
    return bars


def consistency_insight(pool: Pool) -> Insight:
    title = "Are similar applicants decided alike?"
    bars = consistency_bars(pool)
    if not bars:
        return Insight(title, "Too few applicants are decided yet to compare them.")
    finding = "\n".join(
        f"{bar.label} {bar.value:.0%}, {against_chance(bar.interval, bar.reference or 0)}."
        for bar in bars
    )
    chart = Bars(bars, "Consistency", "Chance at the same rate of yes")
    return Insight(title, finding, chart, CONSISTENCY_MEANING)


def agreement_insight(pool: Pool, stage: str) -> Insight:
    title = "Do people and the model agree?"
    people, model = office_labels(pool, stage), model_labels(pool, stage)
    rows = np.flatnonzero((people != UNDECIDED) & (model != UNDECIDED))
    if not len(rows):
        return Insight(title, nothing_to_compare(pool, stage))
    found = agreement(rows, people[rows], model[rows])
    squares = cross(people, model, (1, 0), lambda a, b: f"Decided {a}, model leans {b}")
    refused, passed = len(squares[1][0].selection.rows), len(squares[0][1].selection.rows)
    finding = (
        f"They agree on {found.rate.value:.0%} of {counted(len(rows), f'{stage} decision')}, "
        f"{against_chance(found.rate.interval, found.chance)}. The model leans yes on {refused:,} "
        f"who got a no, and no on {passed:,} who got a yes."
    )
    kappa = "" if found.kappa is None else f" Cohen's kappa is {found.kappa:.2f}."
    method = f"A disagreement does not say who is right.{kappa}"
    chart = Grid(squares, "People", ("Yes", "No"), "Model", ("Leans yes", "Leans no"))
    return Insight(title, finding, chart, method)


def nothing_to_compare(pool: Pool, stage: str) -> str:
    """Say why no applicant has both a decision and an assessment."""
    if pool.model_stage is None:
        return "There is no model to compare with. Train or load one to see this."
    if pool.model_stage != stage:
        return f"The model speaks of the {pool.model_stage} stage only. Choose it to see this."
    return "No applicant has both a decision and an assessment yet."


def cross(
    first: np.ndarray, second: np.ndarray, labels: Sequence[int], name: Callable[[str, str], str]
) -> list[list[Square]]:
    """Split the applicants by two opinions. `name` titles a square from the words for each."""
    total = max(1, int((np.isin(first, labels) & np.isin(second, labels)).sum()))

    def square(one: int, other: int) -> Square:
        rows = np.flatnonzero((first == one) & (second == other))
        title = name(label_words(one).lower(), label_words(other).lower())
        selection = Selection(title, f"{len(rows) / total:.0%} of {total:,}", rows)
        return Square(selection, stands_out={one, other} == {0, 1})

    return [[square(one, other) for other in labels] for one in labels]
