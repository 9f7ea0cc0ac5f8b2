"""Ridge regression on many columns, with its strength chosen by cross-validation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from model_export.solving import solve

_STRENGTHS = np.array([0.3, 1.2, 5.0, 20.0], np.float32)  # relative to the variance of a row
_SOLVER_STEPS = 14
WHOLE = -1  # in place of a fold: fitted on every row


@dataclass(frozen=True)
class Ridge:
    """Scores have a mean of 0 and a spread of about 1."""

    weights: dict[int, np.ndarray]  # by the fold left out
    intercepts: dict[int, float]
    scores: np.ndarray  # [rows], each from the fit that left its fold out


def fit_ridge(
    inputs: sparse.csr_array | np.ndarray,
    targets: np.ndarray,
    folds: np.ndarray,
    teacher: Mapping[int, np.ndarray] | None = None,
) -> Ridge:
    """Solve in the dual, for every fold and strength together.

    With a `teacher`, each fit learns the scores of the teacher that left out the same fold.
    """
    left_out = [*np.unique(folds).tolist(), WHOLE]
    mean = np.asarray(inputs.mean(0), np.float32)
    variance = np.float32(max((inputs**2).sum() / len(targets) - mean @ mean, 1e-6))
    seen = np.tile(folds[:, None] != left_out, len(_STRENGTHS)).astype(np.float32)  # [rows, fits]
    strengths = np.repeat(_STRENGTHS, len(left_out)) * variance

    def weights_of(duals: np.ndarray) -> np.ndarray:
        return inputs.T @ duals - np.outer(mean, duals.sum(0))

    def scores_of(weights: np.ndarray) -> np.ndarray:
        return inputs @ weights - mean @ weights

    taught = np.column_stack([teacher[fold] if teacher else targets for fold in left_out])
    centred = np.tile(taught.astype(np.float32), len(_STRENGTHS))
    centred = (centred - (seen * centred).sum(0) / seen.sum(0)) * seen
    duals = solve(
        lambda duals: seen * scores_of(weights_of(duals)) + strengths * duals,
        strengths,
        centred,
        np.zeros_like(centred),
        _SOLVER_STEPS,
    )
    weights = weights_of(duals)
    unseen = (scores_of(weights) * (1 - seen)).reshape(len(targets), len(_STRENGTHS), -1).sum(2)
    spreads = unseen.std(0) + np.float32(1e-6)
    best = int(np.argmax((targets - targets.mean()) @ unseen / spreads))
    chosen = weights.T.reshape(len(_STRENGTHS), len(left_out), -1)[best] / spreads[best]
    return Ridge(
        dict(zip(left_out, chosen, strict=True)),
        dict(zip(left_out, (-chosen @ mean).tolist(), strict=True)),
        unseen[:, best] / spreads[best],
    )
