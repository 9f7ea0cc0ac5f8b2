"""The calibration chart of a model card."""

from dataclasses import replace

import numpy as np

from reviewer_app.model.card import Card
from reviewer_app.reports.chart_kinds import DARK, LIGHT, Bar, Bars, Selection


def calibration_png(card: Card, dark: bool, paper: str, width: int, scale: float) -> bytes:
    from reviewer_app.reports.charts import render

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
    chart = Bars(bars, "Share who got a yes", "What the model said")
    return render(chart, replace(DARK if dark else LIGHT, paper=paper), width, scale).png
