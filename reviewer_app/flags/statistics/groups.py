"""Rates by group, with small groups hidden so that nobody can be picked out."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from reviewer_app.flags.statistics.rates import Rate, critical_value

SMALLEST_GROUP = 10
MOST_GROUPS = 12
NOT_GIVEN = "Not given"


@dataclass(frozen=True)
class GroupRates:
    named: dict[str, Rate]  # by name, in alphabetical order
    rest: Rate | None  # every other group, together
    mostly: str | None  # a group that is in the rest only to cover a few people


def members_by_group(values: Sequence[str]) -> dict[str, np.ndarray]:
    """Return each group's rows. Values that differ only in case or spacing are one group."""
    import pandas as pd  # slow to load, and the window imports this module at start-up

    names = pd.Series([" ".join(value.split()) or NOT_GIVEN for value in values], dtype=object)
    return {
        spellings.mode()[0]: spellings.index.to_numpy()
        for _, spellings in names.groupby(names.str.casefold())
    }


def group_rates(
    members: dict[str, np.ndarray],
    among: np.ndarray,
    hits: np.ndarray,
    hidden: Collection[str] = (),
) -> GroupRates:
    """Return how often `hits` [N] holds in each group, counting those in `among` [N].

    The office's totals are published, so hiding a small group is not enough: its figure would be
    the total less the rest. Small groups are merged instead, with the next smallest if need be,
    until they are together no smaller than a group that may be shown. Groups that another
    chart merged must be passed as `hidden`, or one chart could be subtracted from the other.
    """
    counted = {name: kept for name, rows in members.items() if len(kept := rows[among[rows]])}
    by_size = sorted(counted, key=lambda name: (name in hidden, -len(counted[name]), name))
    shown = [
        name
        for name in by_size[:MOST_GROUPS]
        if len(counted[name]) >= SMALLEST_GROUP and name not in hidden
    ]
    if shown and 0 < sum(len(counted[name]) for name in by_size[len(shown) :]) < SMALLEST_GROUP:
        shown.pop()
    merged = sorted(by_size[len(shown) :], key=lambda name: -len(counted[name]))
    rest = mostly = None
    if shown and merged:
        rows = np.sort(np.concatenate([counted[name] for name in merged]))
        rest = Rate(rows, hits[rows])
        if len(rows) - len(counted[merged[0]]) < SMALLEST_GROUP <= len(counted[merged[0]]):
            mostly = merged[0]
    named = {name: Rate(counted[name], hits[counted[name]]) for name in sorted(shown)}
    return GroupRates(named, rest, mostly)


def clearest_gap(rates: dict[str, Rate]) -> tuple[str, str] | None:
    """Return the higher and the lower of two groups that differ beyond chance, if any do.

    The test is of two proportions, with Yates's correction, allowing for every pair tried.
    """
    pairs = [(a, b) for a in rates for b in rates if rates[a].value > rates[b].value]
    if not pairs:
        return None
    higher, lower = max(pairs, key=lambda pair: _z(rates[pair[0]], rates[pair[1]]))
    beyond = _z(rates[higher], rates[lower]) > critical_value(math.comb(len(rates), 2))
    return (higher, lower) if beyond else None


def _z(higher: Rate, lower: Rate) -> float:
    shared = (higher.count + lower.count) / (higher.total + lower.total)
    scale = 1 / higher.total + 1 / lower.total
    return (higher.value - lower.value - scale / 2) / math.sqrt(shared * (1 - shared) * scale)
