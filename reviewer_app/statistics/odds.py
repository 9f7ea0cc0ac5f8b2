"""Between log-odds and probabilities. Loading SciPy for it would cost each command 0.2 s."""

import numpy as np


def chance_of(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds.astype(np.float64), -30, 30)))


def log_odds_of(chance: np.ndarray, least: float) -> np.ndarray:
    """A chance within `least` of 0 or 1 counts as that far from it."""
    clipped = chance.astype(np.float64).clip(least, 1 - least)
    return np.log(clipped / (1 - clipped))
