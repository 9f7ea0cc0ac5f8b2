"""The `second-reader` command. Each job imports what it needs, so that none pays for another's."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from reviewer_app import __version__
from reviewer_app.errors import InputError
from reviewer_app.review.console import ConsoleProgress, run, say
from reviewer_app.system_libraries import check_qt, has_display

if TYPE_CHECKING:
    from reviewer_app.applicants.cohort import Cohort
    from reviewer_app.model.bundle import Bundle
    from reviewer_app.reports.report import Report
    from reviewer_app.review.reporting import Request

Arguments = argparse.Namespace
_PROBLEMS_SHOWN = 5


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser, commands = _parser()
    if not words or words[0] not in (*commands, "-h", "--help", "--version"):
        words.insert(0, "open")

    def job() -> None:
        arguments = parser.parse_args(words)
        arguments.job(arguments)

    return run(job)


def _open(arguments: Arguments) -> None:
    for name in arguments.paths:
        if "://" not in name and not Path(name).exists():
            raise InputError(f"There is no file or command named {name}. See second-reader --help.")
    if not has_display():
        raise InputError(
            "There is no display to open a window on. `second-reader audit` writes a report "
            "without one."
        )
    _window(arguments, sample=False)


def _window(arguments: Arguments, *, sample: bool) -> None:
    check_qt(window=True)
    _check_device(arguments)
    bundle = _bundle(arguments)
    import reviewer_app.model.scorer  # noqa: F401  On Windows, onnxruntime must load before Qt.
    from reviewer_app.applicants.column_map import load_columns
    from reviewer_app.ui.app import Opening, run_window

    columns = load_columns(arguments.columns) if arguments.columns else None
    run_window(Opening(arguments.paths, columns, bundle, sample), arguments.device)


def _demo(arguments: Arguments) -> None:
    if arguments.out is None and has_display():
        _window(arguments, sample=True)
        return
    from reviewer_app.review.audit import audit
    from reviewer_app.review.sample import read_sample

    if arguments.out is None:
        arguments.out = Path("second-reader-demo.html")
        say("There is no display, so the demo is written as a report.")
    request, progress = _request(arguments), ConsoleProgress()
    cohort, bundle = read_sample(progress)
    _sum_up(audit(cohort, bundle, request, progress), request)


def _check(arguments: Arguments) -> None:
    import msgspec

    from reviewer_app.applicants.checking import check_json, check_text
    from reviewer_app.review.sources import read_files

    cohort = read_files(arguments.files, arguments.columns, ConsoleProgress())
    print(
        msgspec.json.encode(check_json(cohort)).decode() if arguments.json else check_text(cohort)
    )


def _audit(arguments: Arguments) -> None:
    from reviewer_app.review.audit import audit, refuse_overwriting
    from reviewer_app.review.sources import read_files
    from reviewer_app.settings import FlagSettings

    request, progress = _request(arguments), ConsoleProgress()
    refuse_overwriting(request.path, [*arguments.files, arguments.columns, arguments.model])
    _check_device(arguments)
    bundle = _bundle(arguments)
    cohort = read_files(
        arguments.files, arguments.columns, progress, bundle.columns if bundle else None
    )
    settings = FlagSettings(arguments.length, arguments.weights)
    report = audit(cohort, bundle, request, progress, arguments.stage, settings, arguments.device)
    _mention_problems(cohort)
    _sum_up(report, request)


def _import(arguments: Arguments) -> None:
    from reviewer_app.review.managing import plan_words
    from reviewer_app.review.scripted import import_files

    _check_device(arguments)
    cohort, plan = import_files(
        arguments.workspace,
        arguments.files,
        arguments.columns,
        _bundle(arguments),
        arguments.overwrite,
        arguments.device,
        ConsoleProgress(),
    )
    _mention_problems(cohort)
    say(f"Imported: {plan_words(plan)}.")
    if plan.conflicts and not arguments.overwrite:
        say(
            f"Decisions made in the app were kept for {len(plan.conflicts):,} applicants on whom "
            "the file differs. To take the file's instead, import again with --overwrite."
        )


def _export(arguments: Arguments) -> None:
    from reviewer_app.review.scripted import export_workspace, export_workspace_decisions

    if arguments.decisions:
        if arguments.stage or arguments.passages or arguments.names:
            raise InputError("--decisions goes without --stage, --passages and --names.")
        count = export_workspace_decisions(arguments.workspace, arguments.out, ConsoleProgress())
        say(f"Wrote the decisions on {count:,} applicants to {arguments.out}.")
        return
    request = _request(arguments)
    _check_device(arguments)
    report = export_workspace(
        arguments.workspace, request, arguments.stage, arguments.device, ConsoleProgress()
    )
    _sum_up(report, request)


def _erase(arguments: Arguments) -> None:
    from reviewer_app.review.custody import erase
    from reviewer_app.review.sources import open_at_console

    if not arguments.yes:
        raise InputError("Erasing cannot be undone, and changes the backups too. Add --yes.")
    with open_at_console(arguments.workspace) as store:
        say(erase(store, arguments.ids, ConsoleProgress()))


def _bundle(arguments: Arguments) -> "Bundle | None":
    from reviewer_app.model.bundle import read_bundle

    return read_bundle(arguments.model) if arguments.model else None


def _check_device(arguments: Arguments) -> None:
    if arguments.device == "cuda":
        from reviewer_app.model.scorer import check_device

        check_device("cuda")


def _request(arguments: Arguments) -> "Request":
    from reviewer_app.reports.writing import check_destination
    from reviewer_app.review.reporting import Request

    check_destination(arguments.out)
    return Request(arguments.out, arguments.all, arguments.passages, arguments.names)


def _mention_problems(cohort: "Cohort") -> None:
    for problem in cohort.problems[:_PROBLEMS_SHOWN]:
        place = (problem.file, problem.row and f"row {problem.row}", problem.column)
        say(f"{', '.join(part for part in place if part)}: {problem.message}")
    if len(cohort.problems) > _PROBLEMS_SHOWN:
        say(f"`second-reader check` lists all {len(cohort.problems):,} such problems.")


def _sum_up(report: "Report", request: "Request") -> None:
    from reviewer_app.reports.report import headline

    for note in report.notes:
        say(note)
    device = f" The model ran on: {report.device}." if report.device else ""
    say(f"{headline(report)}{device} Wrote {request.path}.")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See {self.prog} --help.")


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    from reviewer_app.settings import Weights, parse_length, parse_weights

    parser = _Parser(
        prog="second-reader",
        description="An offline second opinion on admission decisions. With no command, or with "
        "only a workspace or applicant files, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"second-reader {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    options: dict[str, dict[str, object]] = {
        "paths": {"nargs": "*", "metavar": "PATH", "help": "a workspace, or applicant files"},
        "workspace": {"metavar": "WORKSPACE", "help": "a workspace file or postgresql:// URL"},
        "files": {"nargs": "+", "metavar": "FILE", "help": "applicant files, folders or ZIPs"},
        "ids": {"nargs": "+", "metavar": "ID", "help": "applicants' IDs"},
        "--yes": {"action": "store_true", "help": "confirm that this cannot be undone"},
        "--columns": {"type": Path, "metavar": "TOML", "help": "a column map"},
        "--model": {"type": Path, "metavar": "BUNDLE", "help": "a trained model"},
        "--device": {
            "choices": ("auto", "cpu", "cuda"),
            "default": "auto",
            "help": "where the model runs",
        },
        "--stage": {"metavar": "NAME", "help": "the stage to flag (default: the last)"},
        "--all": {"action": "store_true", "help": "every applicant, not only the flagged"},
        "--passages": {"action": "store_true", "help": "each passage's attention and effect"},
        "--names": {"action": "store_true", "help": "include applicants' names"},
        "--length": {
            "type": parse_length,
            "metavar": "N",
            "help": "most cases to flag (default: 5%%)",
        },
        "--weights": {
            "type": parse_weights,
            "default": Weights(),
            "metavar": "A,L,E",
            "help": "weights of academics, leadership and essays in similarity (default: 1,1,1)",
        },
        "--decisions": {
            "action": "store_true",
            "help": "only IDs and decisions, in the office's own columns and words",
        },
        "--json": {"action": "store_true", "help": "print JSON"},
        "--overwrite": {"action": "store_true", "help": "replace decisions and notes made here"},
        "--out": {
            "type": Path,
            "required": True,
            "metavar": "REPORT",
            "help": ".xlsx .csv .json .html .pdf",
        },
    }
    report = "--stage --device --all --passages --names --out"
    for name, job, takes, summary in (
        ("open", _open, "paths --columns --model --device", "open the window"),
        ("demo", _demo, "--all --passages --names", "try the fictional sample"),
        ("check", _check, "files --columns --json", "show how files are understood"),
        (
            "audit",
            _audit,
            f"files --columns --model --length --weights {report}",
            "write the flagged cases of some files",
        ),
        (
            "import",
            _import,
            "workspace files --columns --model --device --overwrite",
            "add files to a workspace",
        ),
        (
            "export",
            _export,
            f"workspace --decisions {report}",
            "write the flagged cases of a workspace",
        ),
        ("erase", _erase, "workspace ids --yes", "erase applicants from a workspace for good"),
    ):
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        for option in takes.split():
            command.add_argument(option, **options[option])  # type: ignore[arg-type]
        command.set_defaults(job=job)
    demo = commands.choices["demo"]
    demo.add_argument("--out", type=Path, metavar="REPORT", help="write a report, with no window")
    demo.set_defaults(paths=[], columns=None, model=None, device="auto")
    return parser, list(commands.choices)
