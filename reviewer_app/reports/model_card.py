"""The calibration chart of a model card."""

import numpy as np

from reviewer_app.model.card import Card
from reviewer_app.reports.chart_kinds import Bar, Bars, Selection


def calibration_chart(card: Card) -> Bars:
    nobody = Selection("", "", np.empty(0, int))  # a bundle holds no applicant to open
    bars = [
        Bar(
            f"Model said {each.predicted:.0%}",
            each.observed.value,
            (each.observed.low, each.observed.high),
            f"{each.observed.value:.0%} of {each.applicants:,}",
            nobody,
            reference=each.predicted,
        )
        for each in card.calibration
    ]
    return Bars(bars, "Share who got a yes", "What the model said")
