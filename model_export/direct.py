"""The direct paths: wording, shape and facts in one linear model, and trees on what it misses."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from model_export.examples import Examples
from model_export.logistic import Problem, fit_weights, tune_penalties
from model_export.preparation import Prepared
from model_export.trees import Forest, fit_forest
from reviewer_app.model.style import wording_of

CURVES = 4


def curves_of(measures: Tensor) -> Tensor:
    """From [B, M] to [B, CURVES, M]: each measure, two bends in it, and whether it is blank."""
    blank = measures.isnan()
    known = torch.where(blank, 0, measures)
    bends = known.abs() - 0.8, (known - known.clamp(-1, 1)) * 2
    return torch.stack([known, *bends, blank.float()], 1)


def tree_inputs(measures: Tensor, labels: Tensor, label_weights: Tensor) -> Tensor:
    """Trees see a blank as very low, and a category as its rank by size and its linear weight."""
    return torch.cat(
        [torch.where(measures.isnan(), -9, measures), labels.float(), label_weights], 1
    )


@dataclass(frozen=True)
class Linear:
    intercept: float
    terms: np.ndarray  # [terms]
    curves: np.ndarray  # [CURVES, measures]
    labels: np.ndarray  # [1 + labels]


@dataclass(frozen=True)
class Table:
    """Every example as one row: a 1, then terms, curves and labels."""

    inputs: sparse.csr_array
    blocks: np.ndarray  # [columns]: columns of one block are regularised alike
    ends: tuple[int, int, int]

    def split(self, weights: np.ndarray) -> Linear:
        intercept, terms, curves, labels = np.split(weights, self.ends)
        return Linear(float(intercept[0]), terms, curves.reshape(CURVES, -1), labels)


@dataclass(frozen=True)
class DirectPaths:
    linear: Linear
    forest: Forest
    # The later learners must not see a linear model that knows the answer, so each example also
    # has one that was fitted without it.
    unseen: dict[int, Linear]  # by the example's fold
    unseen_log_odds: np.ndarray  # [examples]


def tabulate(prepared: Prepared) -> Table:
    layout, texts = prepared.layout, prepared.texts
    count, slots = prepared.facts.labels.shape
    terms, values = wording_of(texts, layout, prepared.vocabulary)
    wording = sparse.csr_array(
        (values, (terms.owners() // max(1, len(layout.text_fields)), terms.values)),
        shape=(count, len(prepared.vocabulary.rarity)),
    )
    curves = curves_of(torch.from_numpy(prepared.measures)).flatten(1).numpy()
    found = prepared.facts.labels.ravel()
    labels = sparse.csr_array(
        ((found > 0).astype(np.float32), (np.repeat(np.arange(count), slots), found)),
        shape=(count, 1 + len(layout.labels)),
    )

    kinds = np.minimum(texts.fields, len(prepared.columns.entries))  # each list, then all essays
    term_blocks = np.zeros(wording.shape[1], np.int64)
    term_blocks[terms.values] = np.repeat(kinds, terms.lengths)
    measure_kinds = [min(name.count("/"), 2) for name in layout.facts] + [3] * len(layout.shapes)
    curve_blocks = np.add.outer([0, 4, 4, 8], np.array(measure_kinds, np.int64)).ravel()
    label_blocks = np.zeros(labels.shape[1], np.int64)
    label_blocks[found] = np.tile(np.arange(slots), count)
    parts = [np.zeros(1, np.int64), term_blocks, curve_blocks, label_blocks]
    keys = np.concatenate([part + 1000 * place for place, part in enumerate(parts)])

    inputs = sparse.hstack([np.ones((count, 1)), wording, curves, labels], "csr", np.float32)
    inputs.eliminate_zeros()
    first, second, third = np.cumsum([len(part) for part in parts[:-1]]).tolist()
    blocks = np.unique(keys, return_inverse=True)[1]
    return Table(sparse.csr_array(inputs), blocks, (first, second, third))


def fit_direct(
    table: Table, prepared: Prepared, examples: Examples, member: int, rng: np.random.Generator
) -> DirectPaths:
    rows = examples.rows_for(member)
    problem = Problem(table.inputs, examples.labels.astype(np.float32))
    penalties = tune_penalties(problem.take(rows), table.blocks, rng)
    unseen = {}
    log_odds = np.zeros(len(examples.labels), np.float32)
    label_weights = np.zeros(prepared.facts.labels.shape, np.float32)
    for fold in np.unique(examples.folds[rows]).tolist():
        inside = examples.folds[rows] == fold
        weights = fit_weights(problem.take(rows[~inside]), penalties)
        unseen[fold] = table.split(weights)
        log_odds[rows[inside]] = table.inputs[rows[inside]] @ weights
        label_weights[rows[inside]] = unseen[fold].labels[prepared.facts.labels[rows[inside]]]
    inputs = tree_inputs(
        *map(torch.from_numpy, (prepared.measures, prepared.facts.labels, label_weights))
    )
    forest = fit_forest(inputs.numpy()[rows], examples.labels[rows], log_odds[rows], rng)
    linear = table.split(fit_weights(problem.take(rows), penalties))
    return DirectPaths(linear, forest, unseen, log_odds)
