"""The quick, default and thorough presets: five members, each blind to a fifth of the files."""

from collections.abc import Sequence
from itertools import batched

import numpy as np
import torch
from torch import nn

from model_export.data.examples import FOLDS, Examples
from model_export.data.matrices import Matrices, Meanings, tabulate
from model_export.data.preprocessing import Prepared, prepare
from model_export.devices import JobContext
from model_export.encoder.pretrained import Pretrained, load_pretrained, read_passages
from model_export.models.bgm_han import Design
from model_export.models.graphs import passage_han_graphs
from model_export.models.linear import Direct, fit_direct
from model_export.models.passage_han import ABOVE_AN_ENCODER, WITHOUT_ONE, PassageHan
from model_export.options import Options
from model_export.training.blending import blend
from model_export.training.job import BLOCK, Trained, opened
from model_export.training.network import Features, features_of, steps_for, train_network
from model_export.training.typical import typicals_of
from model_export.workers import Tick, one_thread_each, side_by_side
from reviewer_app.core.errors import InputError
from reviewer_app.core.progress import Progress
from reviewer_app.model.inputs.facts import Facts
from reviewer_app.model.inputs.style import cues_of
from reviewer_app.model.members.base import Summaries
from reviewer_app.model.members.blended import BlendedMembers
from reviewer_app.model.presets import LAYERS
from reviewer_app.model.threads import on_all_cores

_DIRECT_TICKS = 300  # the direct paths take about as long as this many steps of the network
_APPLICANTS_AT_ONCE = 128


def train_ensemble(examples: Examples, options: Options, context: JobContext) -> Trained:
    columns, encoder, teacher = examples.columns, None, None
    has_essays = any(each.fields.get(f) for each in examples.applicants for f in columns.essays)
    if options.teacher and not has_essays:
        raise InputError("A teacher reads essays, and these applicants have none. Leave it out.")
    if options.preset in LAYERS and has_essays:
        encoder = load_pretrained(options.preset, options.encoder, context.announce)
    if options.teacher:
        teacher = load_pretrained("default", options.teacher, context.announce)
    context.progress("Learning the vocabulary", 0, 0)
    prepared = prepare(examples.applicants, columns, examples.rated)
    vectors, taught = (_read(each, examples, prepared, context) for each in (encoder, teacher))
    matrices = tabulate(prepared, vectors, taught)
    design = ABOVE_AN_ENCODER if encoder else WITHOUT_ONE
    directs, graphs = _fit_members(design, matrices, prepared, examples, context)

    strings = np.array(prepared.texts.strings, object)[prepared.in_essay]
    row_of = {string: row for row, string in enumerate(strings)} if encoder else {}
    members = BlendedMembers(
        columns,
        prepared.layout,
        prepared.vocabulary,
        design.width,
        opened(graphs),
        tuple(range(FOLDS)),
        BLOCK,
        None if vectors is None else lambda some: vectors[[row_of[each] for each in some]],
        [each.weights for each in directs],
    )
    summaries, paths = _study(members, examples, context.progress)
    with one_thread_each():
        weights, held_out = blend(examples, prepared, directs, paths)
    typicals = typicals_of(examples.applicants, prepared, summaries)
    notes = [f"It holds the encoder {encoder.name}."] if encoder else []
    notes += [f"It was taught by {teacher.name}."] if teacher else []
    return Trained(prepared, design.width, graphs, weights, typicals, held_out, notes, encoder)


def _read(
    encoder: Pretrained | None, examples: Examples, prepared: Prepared, context: JobContext
) -> np.ndarray | None:
    if not encoder:
        return None
    passages: list[list[str]] = [[] for _ in examples.applicants]
    for row in np.flatnonzero(prepared.in_essay).tolist():
        passages[prepared.writers[row]].append(prepared.texts.strings[row])
    return read_passages(encoder, examples.applicants, passages, context)


def _fit_members(
    design: Design, matrices: Matrices, prepared: Prepared, examples: Examples, context: JobContext
) -> tuple[list[Direct], list[dict[str, bytes]]]:
    meanings, has_network = matrices.meanings, bool(prepared.columns.essays)
    cues = cues_of(prepared.texts, prepared.vocabulary)[prepared.in_essay]
    sizes = 2 + cues.shape[1] + (len(meanings.usual) if meanings else 0), prepared.filled.shape[1]
    torch.manual_seed(examples.seed)
    networks = [PassageHan(design, *sizes, len(examples.rated)) for _ in range(FOLDS * has_network)]
    openings = {}

    def work(member: int, tick: Tick) -> Direct:
        direct = fit_direct(matrices, prepared, examples, member)
        tick(_DIRECT_TICKS)
        if has_network:
            features, network = features_of(direct, cues, meanings), networks[member]
            train_network(
                network.to(context.device), features, prepared, examples, direct, member, tick
            )
            openings[member] = _opening(network.cpu(), features, direct, meanings)
        return direct

    steps = sum(steps_for(len(examples.rows_for(member))) for member in range(len(networks)))
    ticks = FOLDS * _DIRECT_TICKS + steps
    directs = side_by_side(work, FOLDS, "Training the model", ticks, context.progress)
    context.progress("Exporting the model", 0, 0)
    graphs = [passage_han_graphs(each, openings[n]) for n, each in enumerate(networks)]
    return directs, graphs or [{}] * FOLDS


def _opening(
    network: PassageHan, features: Features, direct: Direct, meanings: Meanings | None
) -> nn.Linear:
    """Fold the scaling, the meaning's hint and the network's projection into one layer.

    It takes a passage's wording hint, cues and vector, and gives its vector and its meanings.
    """
    weight = network.project.weight.detach().numpy().T * features.scale[:, None]  # [features, W]
    bias = network.project.bias.detach().numpy() - features.mean @ weight
    of_hint, weight = weight[1], np.delete(weight, 1, 0)
    if meanings:
        meaning = np.pad(direct.meaning, ((len(weight) - len(direct.meaning), 0), (0, 0)))
        usual = meanings.usual @ direct.meaning
        weight = np.hstack([weight + np.outer(meaning[:, 0], of_hint), meaning])
        bias = np.r_[bias - usual[0] * of_hint, -usual]
    layer = nn.utils.skip_init(nn.Linear, *weight.shape)
    layer.load_state_dict({"weight": torch.tensor(weight.T), "bias": torch.tensor(bias)})
    return layer


def _study(
    members: BlendedMembers, examples: Examples, progress: Progress
) -> tuple[Summaries, np.ndarray]:
    """Return every member's summaries of every text, and its paths [examples, members, paths]."""

    def study(some: Sequence) -> tuple[Summaries, np.ndarray]:
        studied: tuple[Summaries, np.ndarray, Facts] = members.study(some)
        return studied[0], members.judge(*studied).paths

    found: list[tuple[Summaries, np.ndarray]] = []
    total = len(examples.applicants)
    with on_all_cores() as pool:
        for each in pool.map(
            study, batched(examples.applicants, _APPLICANTS_AT_ONCE, strict=False)
        ):
            progress("Measuring the model", len(found) * _APPLICANTS_AT_ONCE, total)
            found.append(each)
    summaries, paths = zip(*found, strict=True)
    return Summaries.joined(*summaries), np.concatenate(paths)
