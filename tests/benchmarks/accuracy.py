"""Five-fold accuracy beside the scikit-learn peers, and how good the explanations are.

    python -m tests.benchmarks.accuracy --shared ../shared [PART...] [--preset P] [--sets NAME...]

Parts: whole, small, shuffled, ratings, paper. Without a GPU the last takes one fold and few epochs.
"""

import argparse
import csv
import json
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch

from model_export.data.examples import FOLDS, choose_examples
from model_export.devices import on_device
from model_export.evaluation import peers
from model_export.export.bundle import make_bundle
from model_export.metrics import auc, results_of
from model_export.options import Options
from model_export.training.paper import cross_validate_paper
from reviewer_app.applicants.intake import read_cohort
from reviewer_app.applicants.mapping.map_files import load_columns
from reviewer_app.core.progress import quiet
from reviewer_app.model.scorer import Scorer

SETS = ("asap1", "asap7", "ellipse", "iclr", "movies", "gradcafe")
SMALL = 700
EXPLAINED = 333
PAPER_EPOCHS_ON_A_CPU = 8


def load(shared, name):
    path = shared / "data" / f"{name}.csv"
    return read_cohort([path], load_columns(path.with_suffix(".toml")))


def against_peers(name, cohort, preset):
    """Print one row, and return the bundle and its AUC over the better peer's."""
    examples = choose_examples(cohort, None, 0)
    bundle = make_bundle(examples, Options(preset))
    inputs, labels = peers.inputs_of(examples), examples.labels
    rivals = [
        peers.out_of_fold(examples, peer(inputs, labels))
        for peer in (peers.linear_peer, peers.trees_peer)
    ]
    linear, trees = (auc(labels, chances) for chances in rivals)
    brier = min(np.mean((chances - labels) ** 2) for chances in rivals)
    results, network = bundle.card.results, bundle.card.network_gain
    gain = results.auc.value - max(linear, trees)
    print(
        f"{name:9} AUC {results.auc.value:.3f}  linear {linear:.3f}  trees {trees:.3f}  gain "
        f"{gain:+.3f}  "
        f"without the network {network.without if network else np.nan:.3f}  "
        f"Brier {results.brier.value:.4f}  better peer's {brier:.4f}\n{'':9} "
        f"{bundle.card.steadiness}",
        flush=True,
    )
    return bundle, gain


def rationale_shares(shared, scorer, applicants):
    """Of the top three passages by effect, the share that overlap a span that people marked."""
    with (shared / "data" / "movies.csv").open(encoding="utf-8", newline="") as file:
        marked = {row["id"]: json.loads(row["rationale_spans"]) for row in csv.DictReader(file)}
    hits = {"towards the decision": [], "by size": [], "by attention": [], "any passage": []}
    for applicant in applicants:
        spans, weights = marked[applicant.id], scorer.explain([applicant])[0].passages
        if not spans:
            continue
        is_marked = np.array(
            [any(a < w.passage.end and w.passage.start < b for a, b in spans) for w in weights]
        )
        effects = np.array([each.effect for each in weights])
        towards = 1 if applicant.decisions["offer"] == "yes" else -1
        orders = -towards * effects, -np.abs(effects), [-each.attention for each in weights]
        for found, order in zip(hits.values(), orders, strict=False):
            found.append(is_marked[np.argsort(order)[:3]].mean())
        hits["any passage"].append(is_marked.mean())
    return ", ".join(f"{name} {np.mean(found):.2f}" for name, found in hits.items())


def whole(shared, sets, preset):
    for name in sets:
        cohort = load(shared, name)
        bundle, _ = against_peers(name, cohort, preset)
        if name == "movies":
            some = cohort.applicants[:: len(cohort.applicants) // EXPLAINED]
            print(f"{'':9} marked by people: {rationale_shares(shared, Scorer(bundle), some)}")


def small(shared, sets, preset):
    for name in sets:
        cohort = load(shared, name)
        few = replace(cohort, applicants=random.Random(0).sample(cohort.applicants, SMALL))
        against_peers(name, few, preset)


def shuffled(shared, sets, preset):
    for name in sets:
        cohort = load(shared, name)
        decisions = [each.decisions for each in cohort.applicants]
        random.Random(0).shuffle(decisions)
        mixed = [replace(a, decisions=d) for a, d in zip(cohort.applicants, decisions, strict=True)]
        show_results(name, card_of(replace(cohort, applicants=mixed), preset).results)


def ratings(shared, sets, preset):
    for name in sorted({"asap7", "ellipse"} & set(sets)):
        with (shared / "data" / f"{name}_ratings.csv").open(encoding="utf-8", newline="") as file:
            rows = (
                row for row in csv.DictReader(file) if row.pop("reader", "Rater 1") == "Rater 1"
            )
            marks = {row.pop("id"): row for row in rows}
        cohort = load(shared, name)
        rated = [replace(a, fields={**a.fields, **marks[a.id]}) for a in cohort.applicants]
        columns = msgspec.structs.replace(cohort.columns, ratings=tuple(marks[rated[0].id]))
        card = card_of(replace(cohort, columns=columns, applicants=rated), preset)
        show_results(name, card.results)
        print(f"{'':9} mean RMSE of a rating {np.mean([each.rmse for each in card.ratings]):.3f}")


def paper(shared, sets, _):
    folds, epochs = (FOLDS, 50) if torch.cuda.is_available() else (1, PAPER_EPOCHS_ON_A_CPU)
    for name in sets:
        examples = choose_examples(load(shared, name), None, 0)
        for without in ((), ("bpe",), ("multi-head",), ("gating",)):
            options = Options("paper", without=without, epochs=epochs)
            work = partial(cross_validate_paper, examples, options, folds=folds)
            chances = on_device("auto", work, quiet, print)
            known = ~np.isnan(chances)
            results = results_of(examples.labels[known], chances[known])
            show_results(" without ".join((name, *without)), results)


def card_of(cohort, preset):
    return make_bundle(choose_examples(cohort, None, 0), Options(preset)).card


def show_results(name, results):
    area = results.auc
    print(
        f"{name:9} AUC {area.value:.3f} ({area.low:.3f} to {area.high:.3f})  Brier "
        f"{results.brier.value:.4f}",
        flush=True,
    )


def main():
    parts = {part.__name__: part for part in (whole, small, shuffled, ratings, paper)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("parts", nargs="*", metavar="PART", default=["whole"])
    parser.add_argument("--preset", choices=("quick", "default", "thorough"), default="default")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n{name}", flush=True)
        parts[name](arguments.shared, arguments.sets, arguments.preset)


if __name__ == "__main__":
    main()
