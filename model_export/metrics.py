"""Measures of scores against decisions, each with a 95% interval."""

from collections.abc import Callable

import numpy as np
from scipy.stats import bootstrap, rankdata

from reviewer_app.model.card import CalibrationBin, Estimate, Gain, Results
from reviewer_app.statistics.calibration import calibration_table

_RESAMPLES, _AT_ONCE = 300, 20


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    return float(_areas(labels, scores))


def results_of(labels: np.ndarray, chances: np.ndarray) -> Results:
    area, brier, accuracy, precision, recall, f1 = _estimates(_measures, labels, chances)
    true_no, false_yes, false_no, true_yes = map(int, _cells(labels, chances))
    confusion = (true_no, false_yes), (false_no, true_yes)
    return Results(len(labels), area, brier, accuracy, precision, recall, f1, confusion)


def gain_of(labels: np.ndarray, scores: np.ndarray, without: np.ndarray | None) -> Gain | None:
    if without is None:
        return None

    def gained(labels: np.ndarray, scores: np.ndarray, without: np.ndarray) -> np.ndarray:
        return np.array([_areas(labels, scores) - _areas(labels, without)])

    (gain,) = _estimates(gained, labels, scores, without)
    return Gain(round(auc(labels, scores), 4), round(auc(labels, without), 4), gain)


def calibration_of(labels: np.ndarray, chances: np.ndarray) -> tuple[CalibrationBin, ...]:
    return tuple(
        CalibrationBin(rate.total, round(expected, 5), Estimate(rate.value, *rate.interval))
        for _, _, expected, rate in calibration_table(chances, labels)
    )


def _estimates(measure: Callable[..., np.ndarray], *samples: np.ndarray) -> list[Estimate]:
    low, high = bootstrap(
        samples,
        lambda *drawn, axis: measure(*drawn),
        n_resamples=_RESAMPLES,
        batch=_AT_ONCE,
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    rows = np.column_stack([measure(*samples), low, high]).round(5).tolist()
    return [Estimate(*row) for row in rows]


# These measure many resamples at once, along the last axis. scikit-learn's take one at a time, and
# check their inputs on each call: 2 s against 0.12 s for 3,000 scores, and again for each group.


def _areas(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    yes, no = labels.sum(-1), (1 - labels).sum(-1)
    wins = (rankdata(scores, axis=-1) * labels).sum(-1) - yes * (yes + 1) / 2
    return np.where(yes * no > 0, wins / np.maximum(yes * no, 1), 0.5)


def _cells(labels: np.ndarray, chances: np.ndarray) -> np.ndarray:
    cells = 2 * labels + (chances >= 0.5)
    return np.array([(cells == cell).sum(-1) for cell in range(4)])


def _measures(labels: np.ndarray, chances: np.ndarray) -> np.ndarray:
    cells = _cells(labels, chances)
    right, said, real = cells[[0, 3]], cells[:2] + cells[2:], cells[::2] + cells[1::2]
    return np.array(
        [
            _areas(labels, chances),
            ((chances - labels) ** 2).mean(-1),
            right.sum(0) / labels.shape[-1],
            (right / said.clip(1)).mean(0),
            (right / real.clip(1)).mean(0),
            (2 * right / (said + real).clip(1)).mean(0),
        ]
    )
