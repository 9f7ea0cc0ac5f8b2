"""The paper preset: BGM-HAN and its training recipe as published. See docs/papers.md."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch.nn import functional

from model_export.data.examples import FOLDS, Examples
from model_export.data.preprocessing import Prepared, bare_vocabulary, writings
from model_export.data.vocabulary import FEWEST_USERS, learn_tokenizer
from model_export.devices import JobContext
from model_export.models.bgm_han import BgmHan, Design
from model_export.models.graphs import bgm_han_graphs, shorten
from model_export.options import Options
from model_export.training.calibration import fit_calibration
from model_export.training.job import BLOCK, HeldOut, Trained, opened
from model_export.training.typical import typicals_of
from reviewer_app.core.errors import InputError
from reviewer_app.core.phrases import duration_words
from reviewer_app.model.bundle import Layout
from reviewer_app.model.inputs.facts import prepare_facts
from reviewer_app.model.inputs.texts import cells_of, prepare_texts
from reviewer_app.model.members.in_graphs import MemberInGraphs
from reviewer_app.model.members.recognition import HELD_OUT, TEST, VALIDATION
from reviewer_app.statistics.odds import chance_of

VOCABULARY = 5000
CUT = 10, 50  # sentences a field, tokens a sentence
_TEXTS_AT_ONCE = {"cpu": 64, "cuda": 512}  # a batch is taken in parts that fit the memory
_TYPICAL_OF = 200  # applicants


@dataclass(frozen=True)
class Hyperparameters:
    design: Design
    rate: float = 1e-5
    batch: int = 32
    weight_decay: float = 0.01
    lowest_rate: float = 1e-7
    plateau: int = 3  # epochs without gain before the rate falls to a tenth
    patience: int = 10


PUBLISHED = Hyperparameters(Design())


@dataclass(frozen=True)
class Run:
    """What stays the same while networks are trained."""

    prepared: Prepared
    labels: np.ndarray
    seed: int
    epochs: int
    context: JobContext


def train_paper(examples: Examples, options: Options, context: JobContext) -> Trained:
    validation, test = (np.flatnonzero(examples.piles == pile) for pile in (VALIDATION, TEST))
    training = np.flatnonzero(~np.isin(examples.piles, HELD_OUT))
    if min(len(validation), len(test)) < 2 or len(set(examples.labels[training])) < 2:
        raise InputError(
            "There are too few decisions for the paper preset, which holds out 5% twice. Add "
            "decided applicants, or use the default preset."
        )
    run, recipes = _plan(examples, options, context, len(training), 1)
    network, recipe = _best(run, recipes, training, validation)
    shorten(network)
    intercept, slope = _calibrate(run, network, validation)
    with torch.no_grad():
        network.output.weight.mul_(slope)
        network.output.bias.mul_(slope).add_(intercept)
    log_odds = _log_odds(run, network, test)
    graphs = [bgm_han_graphs(network.cpu())]
    notes = [
        "The paper preset reads only the first 10 sentences of each field, and 50 tokens of each.",
        f"Its results come from the test split alone: {len(test)} applicants.",
        *(f"Trained without {part}." for part in options.without),
    ]
    if options.grid:
        design = recipe.design
        notes.append(
            f"The grid search chose hidden size {design.hidden}, {design.heads} heads, dropout "
            f"{design.dropout}, learning rate {recipe.rate:g} and batches of {recipe.batch}."
        )
    held_out = HeldOut(test, chance_of(log_odds), {"network": log_odds}, np.zeros((len(test), 0)))
    prepared, width, some = run.prepared, recipe.design.width, examples.applicants[:_TYPICAL_OF]
    member = MemberInGraphs(
        prepared.columns,
        prepared.layout,
        prepared.vocabulary,
        width,
        opened(graphs),
        (0,),
        BLOCK,
        None,
    )
    typicals = typicals_of(some, prepared, member.study(some)[0])
    return Trained(prepared, width, graphs, (), typicals, held_out, notes)


def cross_validate_paper(
    examples: Examples, options: Options, context: JobContext, folds: int = FOLDS
) -> np.ndarray:
    """Return each example's probability, or nan, from one run for each of the first `folds`."""
    run, recipes = _plan(examples, options, context, len(examples.rows_for(0)), folds)
    chances = np.full(len(examples.labels), np.nan)
    for fold in range(folds):
        rows = np.random.default_rng(run.seed).permutation(examples.rows_for(fold))
        validation, training = np.split(rows, [max(2, len(rows) // 20)])
        network, _ = _best(run, recipes, training, validation)
        intercept, slope = _calibrate(run, network, validation)
        own = np.flatnonzero(examples.folds == fold)
        chances[own] = chance_of(intercept + slope * _log_odds(run, network, own))
    return chances


def prepare_paper(examples: Examples, bpe: bool) -> Prepared:
    """Every input is read as text, and nothing bypasses the network."""
    applicants, columns = examples.applicants, examples.columns
    layout = Layout(columns.inputs, cut=CUT)
    learn = learn_tokenizer if bpe else _whole_words
    vocabulary = bare_vocabulary(learn(writings(applicants, columns, layout), VOCABULARY))
    texts = prepare_texts(cells_of(applicants, layout), columns, layout, vocabulary)
    facts = prepare_facts([{} for _ in applicants], columns, layout)
    return Prepared(columns, layout, vocabulary, texts, facts, facts.measures)


def recipes_for(options: Options) -> list[Hyperparameters]:
    recipes = [PUBLISHED]
    if options.grid:
        hiddens = PUBLISHED.design.hidden // 2, PUBLISHED.design.hidden
        grid = product(hiddens, (4, 8), (0.3, 0.6), (1e-5, 1e-4), (16, 32))
        recipes = [
            Hyperparameters(
                replace(PUBLISHED.design, hidden=hidden, heads=heads, dropout=drop), rate, batch
            )
            for hidden, heads, drop, rate, batch in grid
        ]

    def ablate(design: Design) -> Design:
        heads = 1 if "multi-head" in options.without else design.heads
        return replace(design, heads=heads, gated="gating" not in options.without)

    return list(dict.fromkeys(replace(each, design=ablate(each.design)) for each in recipes))


def _plan(
    examples: Examples, options: Options, context: JobContext, applicants: int, repeats: int
) -> tuple[Run, list[Hyperparameters]]:
    """Prepare, then time a few applicants on this device and say how long the whole will take."""
    context.progress("Learning the vocabulary", 0, 0)
    prepared = prepare_paper(examples, "bpe" not in options.without)
    run = Run(prepared, examples.labels, examples.seed, options.epochs, context)
    recipes = recipes_for(options)
    network = _new_network(run, recipes[-1])
    sample = np.arange(min(len(run.labels), _applicants_at_once(run)))
    for rows in (sample[:1], sample):  # the first only warms up
        start = time.perf_counter()
        for _, log_odds in _forward(run, network, rows):
            log_odds.sum().backward()
            log_odds.sum().item()  # waits for the device
    epoch = (time.perf_counter() - start) / len(sample) * applicants * len(recipes) * repeats
    fewest = duration_words(epoch * min(PUBLISHED.patience + 1, options.epochs))
    most = duration_words(epoch * options.epochs)
    span = f"about {most}" if fewest == most else f"between {fewest} and {most}"
    context.announce(
        f"The paper preset is likely to take {span} on this device ({context.device})."
    )
    return run, recipes


def _best(
    run: Run, recipes: list[Hyperparameters], training: np.ndarray, validation: np.ndarray
) -> tuple[BgmHan, Hyperparameters]:
    def trial(place: int) -> tuple[float, BgmHan, Hyperparameters]:
        def report(epochs: float) -> None:
            done, total = place * run.epochs + epochs, len(recipes) * run.epochs
            run.context.progress("Training the model", int(done * 100), total * 100)

        return *_fit(run, recipes[place], training, validation, report), recipes[place]

    return max(map(trial, range(len(recipes))), key=lambda result: result[0])[1:]


def _fit(
    run: Run,
    recipe: Hyperparameters,
    training: np.ndarray,
    validation: np.ndarray,
    report: Callable[[float], None],
) -> tuple[float, BgmHan]:
    """Return the best accuracy on validation, and the network as it was then."""
    network, rng = _new_network(run, recipe), np.random.default_rng(run.seed)
    optimiser = torch.optim.AdamW(
        network.parameters(), recipe.rate, weight_decay=recipe.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(
        optimiser, "max", 0.1, recipe.plateau, min_lr=recipe.lowest_rate
    )
    labels = torch.tensor(run.labels, dtype=torch.float32, device=run.context.device)
    class_weights = len(training) / (2 * np.bincount(run.labels[training], minlength=2).clip(1))
    weights = labels.new_tensor(class_weights[run.labels])
    best, best_epoch, best_state = -1.0, 0, {}
    for epoch in range(run.epochs):
        network.train()
        order = rng.permutation(training)
        for first in range(0, len(order), recipe.batch):
            report(epoch + first / len(order))
            batch = order[first : first + recipe.batch]
            optimiser.zero_grad()
            for rows, log_odds in _forward(run, network, batch):
                loss = functional.binary_cross_entropy_with_logits(
                    log_odds, labels[rows], weights[rows], reduction="sum"
                )
                (loss / len(batch)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
        accuracy = np.mean((_log_odds(run, network, validation) > 0) == run.labels[validation])
        schedule.step(accuracy)
        if accuracy > best:
            best, best_epoch, best_state = accuracy, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= recipe.patience:
            break
    network.load_state_dict(best_state)
    return best, network


def _new_network(run: Run, recipe: Hyperparameters) -> BgmHan:
    torch.manual_seed(run.seed)
    return BgmHan(recipe.design, run.prepared.vocabulary.tokenizer.get_vocab_size()).to(
        run.context.device
    )


def _applicants_at_once(run: Run) -> int:
    return max(1, _TEXTS_AT_ONCE[run.context.device] // len(run.prepared.layout.text_fields))


def _forward(
    run: Run, network: BgmHan, rows: np.ndarray
) -> Iterator[tuple[np.ndarray, torch.Tensor]]:
    texts, step = run.prepared.texts, _applicants_at_once(run)
    for part in np.split(rows, range(step, len(rows), step)):
        fields = run.prepared.texts_of(part)
        passages = texts.passages.take(fields.ravel()).first(CUT[0])
        tokens = texts.tokens.take(passages.values).first(CUT[1])
        arrays = (
            passages.holding(each).padded().reshape(*fields.shape, -1, each.shape[1])
            for each in (tokens.padded(), tokens.mask())
        )
        yield part, network(*(torch.as_tensor(each, device=run.context.device) for each in arrays))


@torch.no_grad()
def _log_odds(run: Run, network: BgmHan, rows: np.ndarray) -> np.ndarray:
    return torch.cat([each for _, each in _forward(run, network.eval(), rows)]).cpu().numpy()


def _calibrate(run: Run, network: BgmHan, validation: np.ndarray) -> np.ndarray:
    log_odds = _log_odds(run, network, validation)
    return fit_calibration(
        log_odds[:, None], run.labels[validation], np.ones(1), centre=0, trust=0.2
    )


def _whole_words(texts: list[str], size: int) -> Tokenizer:
    """Without byte-pair encoding: the commonest words, and one token for the rest."""
    splitter = pre_tokenizers.Whitespace()
    users = Counter(
        word for text in texts for word in sorted({w for w, _ in splitter.pre_tokenize_str(text)})
    )
    words = [
        "[UNK]",
        *(word for word, count in users.most_common(size - 1) if count >= FEWEST_USERS),
    ]
    tokenizer = Tokenizer(models.WordLevel({word: id_ for id_, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = splitter
    return tokenizer
