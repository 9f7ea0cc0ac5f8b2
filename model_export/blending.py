"""Combines and calibrates a member's paths, on held-out scores."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

_TRUST_IN_PRIOR = 50.0


def fit_blend(paths: np.ndarray, labels: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Return an intercept and a weight for each path, none negative.

    The weights' overall size is nearly free, which calibrates. Their proportions are held
    towards the prior's, since a few hundred decisions cannot tell similar paths apart.
    """
    inputs = np.column_stack([np.ones(len(paths)), paths])
    along = prior / (np.linalg.norm(prior) or 1)
    stiffness = _TRUST_IN_PRIOR * (np.eye(len(prior)) - 0.99 * np.outer(along, along))

    def loss(blend: np.ndarray) -> tuple[float, np.ndarray]:
        scores, pull = inputs @ blend, stiffness @ (blend[1:] - prior)
        value = (np.logaddexp(0, scores) - labels * scores).sum() + pull @ (blend[1:] - prior) / 2
        return value, inputs.T @ (expit(scores) - labels) + np.r_[0, pull]

    bounds = [(None, None), *((0.1 * weight, None) for weight in prior)]
    return minimize(loss, np.r_[0, prior], jac=True, method="L-BFGS-B", bounds=bounds).x
