"""What the direct paths read of a text: its wording and its shape."""

import numpy as np

from reviewer_app.model.bundle import Layout
from reviewer_app.model.texts import TERMS_A_TOKEN, Texts
from reviewer_app.model.vocabulary import Vocabulary
from reviewer_app.text.ragged import Ragged

WEIGHTINGS = 2


def wording_of(texts: Texts, layout: Layout, vocabulary: Vocabulary) -> tuple[Ragged, np.ndarray]:
    """Return each text's distinct terms and their values [terms, WEIGHTINGS].

    The first weighting favours rare terms and tells what a text says. The second favours
    repeated ones and tells how it is written. Each is scaled to the weight of the field.
    """
    used = texts.terms.join(texts.passages)
    flat = Ragged(used.values.ravel(), used.lengths * TERMS_A_TOKEN)
    terms, counts = flat.counted(len(vocabulary.rarity))
    repeats = (1 + np.log(counts.astype(np.float32))) * (terms.values > 0)
    weights = np.array(layout.field_weights, np.float32)[texts.fields]
    values = []
    for raw in (vocabulary.rarity.take(terms.values), repeats):
        norms = np.sqrt(terms.holding(raw * raw).sums())
        values.append(raw * np.repeat(weights / np.maximum(norms, 1e-6), terms.lengths))
    return terms, np.column_stack(values)


def shape_of(texts: Texts, vocabulary: Vocabulary) -> np.ndarray:
    """Return [texts, measures] of length, richness and punctuation. Rates are nan if blank."""
    passages = texts.passages
    lengths = texts.words.lengths
    familiar = texts.terms.holding(vocabulary.familiarity.take(texts.terms.values)).sums()
    counts = np.column_stack([lengths, lengths**2, texts.tokens.lengths, texts.tallies, familiar])
    totals = passages.holding(counts[passages.values]).sums()
    words, squares = totals[:, 0], totals[:, 1]
    distinct = texts.words.join(passages).counted(texts.words.values.max(initial=0) + 1)[0].lengths
    with np.errstate(divide="ignore", invalid="ignore"):
        mean_length = words / passages.lengths
        spread = np.sqrt(np.maximum(squares / passages.lengths - mean_length**2, 0))
        richness = distinct / np.sqrt(words)
        rates = totals[:, 2:] / words[:, None]
        rates[:, -TERMS_A_TOKEN:] /= rates[:, :1]  # terms go by the token
    return np.column_stack(
        [words, passages.lengths, distinct, richness, mean_length, spread, rates]
    )
