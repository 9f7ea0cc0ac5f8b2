"""Boosted trees that learn what the linear paths missed: steps and interactions among the facts."""

import numpy as np
import torch
from scipy.special import expit
from sklearn.tree import DecisionTreeRegressor
from torch import Tensor, nn

_TREES = 150
_DEPTH = 4
_RATE = 0.03
_SMALLEST_LEAF = 20


class Forest(nn.Module):
    """Every tree's nodes in shared tables. A leaf is its own child, so all walks are as long."""

    roots: Tensor
    columns: Tensor
    thresholds: Tensor
    lefts: Tensor
    rights: Tensor
    values: Tensor

    def __init__(self, trees: list[DecisionTreeRegressor]) -> None:
        super().__init__()
        nodes = [tree.tree_ for tree in trees]
        counts = np.array([each.node_count for each in nodes])
        roots = np.cumsum(counts) - counts
        left = np.concatenate([each.children_left for each in nodes])
        right = np.concatenate([each.children_right for each in nodes])
        leaf, itself, shift = left < 0, np.arange(counts.sum()), np.repeat(roots, counts)
        tables = {
            "roots": roots,
            "columns": np.concatenate([each.feature for each in nodes]).clip(0),
            "thresholds": np.concatenate([each.threshold for each in nodes], dtype=np.float32),
            "lefts": np.where(leaf, itself, left + shift),
            "rights": np.where(leaf, itself, right + shift),
            "values": np.concatenate([each.value[:, 0, 0] for each in nodes], dtype=np.float32),
        }
        for name, table in tables.items():
            self.register_buffer(name, torch.from_numpy(table))

    def forward(self, inputs: Tensor) -> Tensor:
        nodes = self.roots.expand(inputs.shape[0], -1)  # [B, trees]
        for _ in range(_DEPTH):
            goes_left = inputs.gather(1, self.columns[nodes]) <= self.thresholds[nodes]
            nodes = torch.where(goes_left, self.lefts[nodes], self.rights[nodes])
        return _RATE * self.values[nodes].sum(1)


def fit_forest(
    inputs: np.ndarray, labels: np.ndarray, log_odds: np.ndarray, rng: np.random.Generator
) -> Forest:
    """Boost onwards from `log_odds`, which must come from models that did not see these labels."""
    trees = []
    for _ in range(_TREES):
        chances = expit(log_odds)
        curvature = chances * (1 - chances) + 0.02
        rows = rng.permutation(len(labels))[: len(labels) // 2]
        tree = DecisionTreeRegressor(
            max_depth=_DEPTH,
            min_samples_leaf=_SMALLEST_LEAF,
            max_features=min(inputs.shape[1], max(4, int(inputs.shape[1] ** 0.5))),
            random_state=int(rng.integers(2**31)),
        )
        tree.fit(inputs[rows], ((labels - chances) / curvature)[rows], curvature[rows])
        log_odds = log_odds + _RATE * tree.predict(inputs)
        trees.append(tree)
    return Forest(trees)
