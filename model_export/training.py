"""From a cohort to a bundle that has been checked against torch."""

import numpy as np

from model_export.card import write_card
from model_export.ensemble import Trained, train_ensemble
from model_export.examples import Examples, choose_examples
from model_export.graphs import to_onnx
from model_export.preparation import learn_norms
from model_export.workers import choose_device
from reviewer_app.applicants.cohort import Cohort
from reviewer_app.model.bundle import (
    FORMAT,
    Bundle,
    Manifest,
    graph_name,
    pack_bundle,
    parse_bundle,
)
from reviewer_app.model.scorer import Scorer
from reviewer_app.model.vocabulary import vocabulary_files
from reviewer_app.progress import Progress, quiet
from reviewer_app.settings import Device

TOLERANCE = 1e-4
_CHECKED = 100


def train(
    cohort: Cohort,
    *,
    stage: str | None = None,
    seed: int = 0,
    device: Device = "auto",
    progress: Progress = quiet,
) -> Bundle:
    """Return a bundle. Its `content` is the file."""
    used = choose_device(device)
    examples = choose_examples(cohort, stage, seed)
    trained = train_ensemble(examples, seed, used, progress)
    progress("Exporting the model", 0, 0)
    prepared = trained.prepared
    manifest = Manifest(
        format=FORMAT,
        preset="default",
        stage=examples.stage,
        columns=examples.columns,
        salt=examples.salt,
        members=len(trained.members),
        width=trained.design.width,
        layout=prepared.layout,
        norms=learn_norms(examples.applicants, examples.columns, prepared.vocabulary.tokenizer),
        card=write_card(examples, trained.held_out, used, seed, ()),
    )
    files = vocabulary_files(prepared.vocabulary) | {
        graph_name(member, level): to_onnx(module)
        for member, modules in enumerate(trained.members)
        for level, module in modules.items()
    }
    bundle = parse_bundle(pack_bundle(manifest, files), "the new model")
    gap = gap_to_torch(bundle, trained, examples)
    if not gap <= TOLERANCE:
        raise RuntimeError(f"The exported model differs from the trained one by {gap:.2g}.")
    return bundle


def gap_to_torch(bundle: Bundle, trained: Trained, examples: Examples) -> float:
    """Return the largest difference in probability between ONNX and torch, on a sample."""
    held_out = trained.held_out
    sample = np.unique(np.linspace(0, len(held_out.rows) - 1, _CHECKED).astype(int))
    applicants = [examples.applicants[row] for row in held_out.rows[sample]]
    exported = [each.probability for each in Scorer(bundle, "cpu").assess(applicants)]
    return float(np.abs(np.array(exported, float) - held_out.chances[sample]).max())
