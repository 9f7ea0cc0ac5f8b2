"""Which pairs of records are probably one person entered twice.

Two records are duplicates when their grades, numbers and lists agree and either their essays are
near copies or, with no essays to go by, so much agrees that a coincidence is very unlikely.
"""

import numpy as np

from reviewer_app.flags.similarity import Space

_LEAST_WORDS = 40  # two people may well write the same few words
_SAME_WORDING = 0.75  # the share of a signature that near copies have in common
_SAME_MEASURES = 0.75  # a second entry often corrects a value
_COINCIDENCE = 1e-3  # the chance, for one applicant, that anyone else matches by luck


def are_duplicates(space: Space, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Judge the pairs of rows `first[i]` and `second[i]`."""
    found = np.zeros(len(first), bool)
    written = np.minimum(space.words[first], space.words[second]) >= _LEAST_WORDS
    pairs = np.flatnonzero(written)
    if len(pairs):
        wording = space.signature.take(first[pairs], 0) == space.signature.take(second[pairs], 0)
        pairs = pairs[np.count_nonzero(wording, axis=1) >= _SAME_WORDING * wording.shape[1]]
        agreeing = _equal(space.values[first[pairs]], space.values[second[pairs]])
        found[pairs] = agreeing.sum(axis=1) >= _SAME_MEASURES * agreeing.shape[1]
    pairs = np.flatnonzero(~written & (space.norms[first] == space.norms[second]))
    for facts in (space.values, space.categories, space.signature):
        pairs = pairs[_equal(facts[first[pairs]], facts[second[pairs]]).all(axis=1)]
    if len(pairs):
        found[pairs] = space.commonness[first[pairs]] * len(space.order) < _COINCIDENCE
    return found


def _equal(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first == second) | (np.isnan(first) & np.isnan(second))
