"""Measures of scores against decisions, each with a 95% interval."""

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from reviewer_app.model.card import CalibrationBin, Estimate, Results

_RESAMPLES = 300
_BINS = 10
_SMALLEST_BIN = 20


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    return float(roc_auc_score(labels, scores)) if 0 < labels.sum() < len(labels) else 0.5


def results_of(labels: np.ndarray, chances: np.ndarray) -> Results:
    """Intervals are by the bootstrap: each resample is a set of weights on the applicants."""
    rng = np.random.default_rng(0)
    count = len(labels)
    levels = np.unique(chances, return_inverse=True)[1]
    cells = 2 * labels + (chances >= 0.5)
    errors = (chances - labels) ** 2

    def measure(weights: np.ndarray) -> list[float]:
        yes, no = np.bincount(levels, weights * labels), np.bincount(levels, weights * (1 - labels))
        pairs = yes.sum() * no.sum()
        table = np.bincount(cells, weights, 4).reshape(2, 2)
        right, said, real = table.diagonal(), table.sum(0), table.sum(1)
        return [
            (yes * (no.cumsum() - no / 2)).sum() / pairs if pairs else 0.5,
            (weights * errors).mean(),
            right.sum() / count,
            (right / said.clip(1)).mean(),
            (right / real.clip(1)).mean(),
            (2 * right / (said + real).clip(1)).mean(),
        ]

    draws = (
        np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES)
    )
    lows, highs = np.quantile([measure(weights) for weights in draws], [0.025, 0.975], axis=0)
    estimates = np.column_stack([measure(np.ones(count)), lows, highs]).round(5).tolist()
    area, brier, accuracy, precision, recall, f1 = (Estimate(*row) for row in estimates)
    true_no, false_yes, false_no, true_yes = np.bincount(cells, minlength=4).tolist()
    confusion = (true_no, false_yes), (false_no, true_yes)
    return Results(count, area, brier, accuracy, precision, recall, f1, confusion)


def calibration_of(labels: np.ndarray, chances: np.ndarray) -> tuple[CalibrationBin, ...]:
    count = min(_BINS, max(1, len(labels) // _SMALLEST_BIN))
    bins = []
    for rows in np.array_split(np.argsort(chances, kind="stable"), count):
        interval = binomtest(int(labels[rows].sum()), len(rows)).proportion_ci(method="wilson")
        observed = Estimate(float(labels[rows].mean()), float(interval.low), float(interval.high))
        bins.append(CalibrationBin(len(rows), round(float(chances[rows].mean()), 5), observed))
    return tuple(bins)
