"""The command second-reader-model."""

import argparse
import json
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from reviewer_app.errors import InputError
from reviewer_app.progress import Progress
from reviewer_app.review import console
from reviewer_app.review.sources import load_cohort
from reviewer_app.safe_write import check_writable, replacing
from reviewer_app.settings import Device

_TRAIN_EXTRA = ("torch", "onnx", "sklearn", "wordfreq")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return console.run(lambda: arguments.action(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="second-reader-model", description="Train a model on past decisions."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    train = commands.add_parser("train", help="train a model and write it as one file")
    train.set_defaults(action=_train)
    train.add_argument("sources", nargs="+", metavar="FILE", help="applicant files or a workspace")
    train.add_argument("--columns", type=Path, metavar="TOML", help="a column map")
    train.add_argument("--stage", metavar="NAME", help="the decisions to learn (default: the last)")
    train.add_argument("--seed", type=_seed, default=0, metavar="N")
    train.add_argument("--device", choices=get_args(Device), default="auto")
    train.add_argument("--progress", choices=("text", "json"), default="text")
    train.add_argument("--preset", choices=("default",), default="default")
    train.add_argument("--out", type=Path, required=True, metavar="BUNDLE")
    return parser


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError("give a whole number from 0 to 4294967295")
    return int(text)


def _train(arguments: argparse.Namespace) -> None:
    progress = _start(arguments)
    cohort = load_cohort(arguments.sources, arguments.columns, progress)
    from model_export.training import train

    bundle = train(
        cohort,
        stage=arguments.stage,
        seed=arguments.seed,
        device=arguments.device,
        progress=progress,
    )
    with replacing(arguments.out) as draft:
        draft.write_bytes(bundle.content)
    card = bundle.card
    print(f"Wrote {arguments.out}: {bundle.description}.", card.verdict, *card.notes, sep="\n")


def _start(arguments: argparse.Namespace) -> Progress:
    """Refuse what can be refused before any long work, and return the way to report progress."""
    if not all(map(find_spec, _TRAIN_EXTRA)):
        raise InputError(
            "Training needs parts that are not installed. Install Second Reader with its train "
            "extra: second-reader[train]."
        )
    check_writable(arguments.out)
    inputs = [Path(name) for name in (*arguments.sources, arguments.columns or "")]
    if arguments.out.resolve() in (path.resolve() for path in inputs):
        raise InputError(f"{arguments.out} is one of the inputs. Give --out another name.")
    return _json_progress if arguments.progress == "json" else console.ConsoleProgress()


def _json_progress(step: str, done: int, total: int) -> None:
    print(json.dumps({"step": step, "done": done, "total": total}), file=sys.stderr, flush=True)
