"""Ridge regression on many columns, with its strength chosen by cross-validation.

Every fold and strength is solved in one call of SciPy's conjugate gradients, so that the inputs are
read once a step for them all. scikit-learn's Ridge reads them once for each, and takes half as
long again on 2,500 essays even without the weighting of terms that `selective` needs.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from model_export.data.examples import FOLDS

type Inputs = sparse.csr_array | np.ndarray

_STRENGTHS = np.array([0.3, 1.2, 5.0, 20.0], np.float32)  # relative to the variance of a row
_TOLERANCE, _MOST_STEPS = 0.01, 40
_DOUBTING_USERS = 8  # added to a term's users, so that a few of them prove little
_SELECTIVITY = 1.5


@dataclass(frozen=True)
class Ridge:
    """Scores have a spread of about 1."""

    weights: np.ndarray  # [columns, FOLDS]: each from the fit that left that fold out
    offsets: np.ndarray  # [FOLDS]: the mean score
    by_fold: np.ndarray  # [examples, FOLDS]: centred scores

    def unseen(self, folds: np.ndarray) -> np.ndarray:
        """Return each example's score from the fit that left its fold out."""
        return self.by_fold[np.arange(len(folds)), folds]


def fit_ridge(
    inputs: Inputs,
    targets: np.ndarray,
    folds: np.ndarray,
    teacher: Ridge | None = None,
    selective: bool = False,
) -> Ridge:
    """Fit once without each fold. No fit sees an example whose target is nan.

    With a `teacher`, each fit learns the scores of the teacher that left out the same fold.
    A `selective` fit gives more freedom to terms whose users lean one way.
    """
    known, left_out = ~np.isnan(targets), folds[:, None] == np.arange(FOLDS)
    seen = (~left_out & known[:, None]).astype(np.float32)  # [examples, FOLDS]
    taught = teacher.by_fold if teacher else np.nan_to_num(targets)[:, None]
    centred = ((taught - (seen * taught).sum(0) / seen.sum(0).clip(1)) * seen).astype(np.float32)
    mean = np.asarray(inputs.mean(0), np.float32)
    freedom = np.ones((len(mean), FOLDS), np.float32)
    if selective:
        used = (inputs != 0).astype(np.float32).T
        freedom = (np.abs(used @ centred) / (used @ seen + _DOUBTING_USERS)) ** _SELECTIVITY
    variances = (np.asarray((inputs**2).mean(0), np.float32) - mean**2) @ freedom
    freedom /= variances.clip(1e-12)
    strengths = np.repeat(_STRENGTHS, FOLDS)
    seen, centred, freedom = (np.tile(each, len(_STRENGTHS)) for each in (seen, centred, freedom))

    def weights_of(duals: np.ndarray) -> np.ndarray:
        return freedom * (inputs.T @ duals - np.outer(mean, duals.sum(0)))

    def scores_of(weights: np.ndarray) -> np.ndarray:
        return inputs @ weights - mean @ weights

    weights = weights_of(
        solve(
            lambda duals: seen * scores_of(weights_of(duals)) + strengths * duals,
            centred,
            strengths,
        )
    )
    scores = scores_of(weights).reshape(len(targets), len(_STRENGTHS), FOLDS)
    unseen = (scores * left_out[:, None]).sum(2)[known]  # [known, strengths]
    spreads = unseen.std(0) + np.float32(1e-6)
    best = int(np.argmax((targets[known] - targets[known].mean()) @ unseen / spreads))
    chosen = weights.reshape(len(mean), len(_STRENGTHS), FOLDS)[:, best] / spreads[best]
    return Ridge(chosen, mean @ chosen, scores[:, best] / spreads[best])


def solve(
    multiply: Callable[[np.ndarray], np.ndarray], targets: np.ndarray, diagonal: np.ndarray
) -> np.ndarray:
    """Return what `multiply` turns into `targets`, column for column."""

    def operator(act: Callable[[np.ndarray], np.ndarray]) -> LinearOperator:
        def on_flat(flat: np.ndarray) -> np.ndarray:
            return act(flat.reshape(targets.shape)).ravel()

        return LinearOperator((targets.size, targets.size), on_flat, dtype=targets.dtype)

    rough = operator(lambda columns: columns / diagonal)
    found, _ = cg(
        operator(multiply), targets.ravel(), rtol=_TOLERANCE, maxiter=_MOST_STEPS, M=rough
    )
    return found.reshape(targets.shape)
