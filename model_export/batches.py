"""Runs the network over a training batch, with padding kept small by sorting passages by length."""

import numpy as np
import torch
from torch import Tensor

from model_export.network import BgmHan
from reviewer_app.text.ragged import Ragged

_BUCKETS = 3


def run_batch(
    network: BgmHan, passages: Ragged, tokens: Ragged, evidence: np.ndarray, sizes: np.ndarray
) -> tuple[Tensor, Tensor, Tensor]:
    """Return log-odds [B], attention over passages [B * F, P] and attention over fields [B, F].

    `passages` has a row for each field of each applicant, listing rows of `tokens`. `evidence`
    lines up with the tokens, and `sizes` [B, F] is the length of each whole field.
    """
    device = network.missing.device

    def tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device)

    if not len(tokens.values):  # nobody wrote anything, but the batch keeps its shape
        tokens, evidence = Ragged.counting([1]), np.zeros(1, np.float32)
    order = np.argsort(tokens.lengths, kind="stable")
    read = np.cumsum(tokens.lengths[order])
    cuts = np.searchsorted(read, read[-1] * np.arange(1, _BUCKETS + 1) / (_BUCKETS + 0.3))
    places = Ragged.counting(tokens.lengths)
    vectors = []
    for rows in np.split(order, cuts):
        if len(rows):
            bucket = places.take(rows)
            at = bucket.padded()
            vectors.append(
                network.read_tokens(
                    tensor(tokens.values[at]), tensor(evidence[at]), tensor(bucket.mask())
                )
            )
    at = passages.padded()  # [B * F, P]
    fields, passage_attention = network.read_passages(
        torch.nn.functional.embedding(tensor(np.argsort(order)[at]), torch.cat(vectors)),
        tensor(tokens.lengths[at].astype(np.float32)),
        tensor(np.tile(np.arange(sizes.shape[1]), len(sizes))),
        tensor(passages.mask()),
    )
    log_odds, field_attention = network.read_fields(fields.view(*sizes.shape, -1), tensor(sizes))
    return log_odds, passage_attention, field_attention
