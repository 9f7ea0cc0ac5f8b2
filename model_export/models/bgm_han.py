"""BGM-HAN as published: tokens to passages to fields, with the same block at each level.

B is applicants, F fields, P passages, L tokens and W the width.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

NEVER = -1e4  # an attention score that leaves nothing after softmax
_LENGTH_STEP = 6  # tokens


@dataclass(frozen=True)
class Design:
    width: int = 768
    hidden: int = 1024
    heads: int = 8
    dropout: float = 0.6
    gated: bool = True


class Block(nn.Module):
    """Layer norm, multi-head self-attention, then a gated residual."""

    def __init__(self, design: Design, gate: float = 1.0) -> None:
        super().__init__()
        width = design.width
        self.design = design
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.expand = nn.Linear(width, design.hidden)
        self.contract = nn.Linear(design.hidden, width)
        self.gate = nn.Parameter(torch.full((width,), gate))
        self.dropout = nn.Dropout(design.dropout)

    def forward(self, items: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Return the items in context [N, L, W] and who looked at whom [N, heads, L, L]."""
        heads, size = self.design.heads, self.design.width // self.design.heads
        normed = self.norm(items)
        query, key, value = (
            project(normed).unflatten(2, (heads, size)).transpose(1, 2)  # [N, heads, L, size]
            for project in (self.query, self.key, self.value)
        )
        scores = query @ key.transpose(2, 3) * size**-0.5
        if mask is not None:
            scores = scores + NEVER * ~mask[:, None, None, :]
        preferences = scores.softmax(-1)
        items = items + self.dropout(self.mix((preferences @ value).transpose(1, 2).flatten(2)))
        if self.design.gated:
            change = self.contract(functional.gelu(self.expand(items)))
            items = items + self.gate * self.dropout(change)
        return items, preferences


class Level(nn.Module):
    """From items [N, L, W] to their mean in context [N, W], and the attention each gets [N, L]."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.block, self.norm = Block(design), nn.LayerNorm(design.width)

    def forward(self, items: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        items, preferences = self.block(items, mask)
        return _mean(self.norm(items), mask), _mean(preferences.mean(1), mask)


class BgmHan(nn.Module):
    def __init__(self, design: Design, tokens: int) -> None:
        super().__init__()
        self.design = design
        self.embedding = nn.Embedding(tokens, design.width)
        self.token_level, self.passage_level, self.field_level = (Level(design) for _ in range(3))
        self.missing = nn.Parameter(torch.zeros(design.width))  # stands for a blank field
        self.dropout, self.output = nn.Dropout(design.dropout), nn.Linear(design.width, 1)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """From tokens [B, F, P, L], true in `mask` where there is one, to log-odds [B]."""
        filled = mask.any(3)  # [B, F, P]
        passages = self.missing.new_zeros(*filled.shape, self.design.width)
        lengths = (mask.sum(3) / _LENGTH_STEP).ceil().long() * _LENGTH_STEP
        for length in lengths[filled].unique().tolist():  # so that little goes on padding
            alike = lengths == length
            passages[alike] = self.read_tokens(tokens[alike][:, :length], mask[alike][:, :length])
        fields, _ = self.passage_level(passages.flatten(0, 1), filled.flatten(0, 1))  # [B * F, W]
        return self.read_fields(fields.unflatten(0, filled.shape[:2]), filled.sum(2))[0]

    def read_tokens(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """From tokens [N, L] to passages [N, W]."""
        return self.token_level(self.embedding(tokens), mask)[0]

    def read_passages(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """From passages [N, P, W] to fields [N, W] and attention [N, P]."""
        return self.passage_level(vectors)

    def read_fields(self, vectors: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        """From fields [B, F, W], blank where `sizes` is 0, to log-odds [B] and attention [B, F]."""
        fields = torch.where(sizes[..., None] > 0, vectors, self.missing)
        profile, attention = self.field_level(fields)
        return self.output(self.dropout(profile))[:, 0], attention


def _mean(items: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return items.mean(1)
    shares = mask / mask.sum(1, keepdim=True).clamp(min=1)
    return (shares[:, None] @ items)[:, 0]
