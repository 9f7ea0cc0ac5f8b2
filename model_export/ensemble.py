"""The default preset: five members, each fitted without the applicants that it scores."""

from dataclasses import dataclass

import numpy as np
import torch

from model_export import teaching
from model_export.blending import fit_blend
from model_export.card import HeldOut
from model_export.direct import fit_direct
from model_export.examples import FOLDS, Examples
from model_export.graphs import (
    PATHS,
    FieldsGraph,
    Graph,
    PassagesGraph,
    TokensGraph,
    WordingGraph,
    run_in_torch,
)
from model_export.network import BgmHan, Design
from model_export.preparation import Prepared, prepare
from model_export.table import tabulate
from model_export.workers import Tick, side_by_side
from reviewer_app.model.member import Member
from reviewer_app.model.scorer import probability
from reviewer_app.progress import Progress

_PRIOR = {"network": 0.3, "wording": 0.7, "shape": 0.7, "facts": 1.0, "trees": 0.4}
_DIRECT_TICKS = 60  # the direct paths take about as long as this many steps of the network
_APPLICANTS_AT_ONCE = 256


@dataclass(frozen=True)
class Trained:
    prepared: Prepared
    design: Design
    members: list[dict[str, Graph]]
    held_out: HeldOut

    def member(self, number: int) -> Member:
        return in_torch(self.prepared, self.design, self.members[number])


def in_torch(prepared: Prepared, design: Design, modules: dict[str, Graph]) -> Member:
    graphs = run_in_torch(modules)
    return Member(
        prepared.columns, prepared.layout, prepared.vocabulary, design.width, graphs, 8192
    )


def train_ensemble(examples: Examples, seed: int, device: str, progress: Progress) -> Trained:
    progress("Learning the vocabulary", 0, 0)
    prepared = prepare(examples.applicants, examples.columns)
    table = tabulate(prepared)
    values = teaching.term_values(prepared)
    design = Design()
    torch.manual_seed(seed)
    sizes = prepared.vocabulary.tokenizer.get_vocab_size(), len(prepared.layout.text_fields)
    networks = [BgmHan(design, *sizes) for _ in range(FOLDS)]
    has_text = len(prepared.texts.tokens.values) > 0
    paths = np.zeros((len(examples.labels), len(PATHS)))

    def train_member(member: int, tick: Tick) -> dict[str, Graph]:
        rng, network = np.random.default_rng([seed, member]), networks[member]
        direct = fit_direct(table, prepared, examples, member, rng)
        for _ in range(_DIRECT_TICKS):
            tick()
        evidence = np.zeros(1)
        if has_text:
            lesson = teaching.plan_lesson(prepared, examples, direct, values)
            rows = examples.rows_for(member)
            teaching.teach(network.to(device), prepared, examples, rows, lesson, rng, tick)
            evidence = teaching.term_evidence(direct.linear, prepared, direct.linear)
        network.cpu().eval()
        modules: dict[str, Graph] = {
            "tokens": TokensGraph(network, evidence),
            "passages": PassagesGraph(network),
            "wording": WordingGraph(direct.linear.terms),
            "fields": FieldsGraph(network, prepared.layout, direct),
        }
        own = np.flatnonzero(examples.folds == member)
        for first in range(0, len(own), _APPLICANTS_AT_ONCE):
            rows = own[first : first + _APPLICANTS_AT_ONCE]
            applicants = [examples.applicants[row] for row in rows]
            paths[rows] = in_torch(prepared, design, modules).score(applicants).paths
        return modules

    steps = sum(teaching.steps_for(len(examples.rows_for(member))) for member in range(FOLDS))
    ticks = FOLDS * _DIRECT_TICKS + steps * has_text
    members = side_by_side(train_member, FOLDS, "Training the model", ticks, progress)

    log_odds = np.zeros(len(paths))
    prior = np.array([_PRIOR[path] for path in PATHS])
    for member, modules in enumerate(members):
        rows, own = examples.rows_for(member), examples.folds == member
        blend = fit_blend(paths[rows], examples.labels[rows], prior)
        modules["fields"].get_parameter("blend").copy_(torch.from_numpy(blend))
        log_odds[own] = blend[0] + paths[own] @ blend[1:]
    by_path = dict(zip(PATHS, paths.T, strict=True))
    held_out = HeldOut(np.arange(len(paths)), probability(log_odds), by_path)
    return Trained(prepared, design, members, held_out)
