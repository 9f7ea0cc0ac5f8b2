"""Turning findings into a report, the same way from files and from a workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer_app.flags.findings import Findings
from reviewer_app.progress import Progress
from reviewer_app.records import Case, Decision
from reviewer_app.reports.report import Report
from reviewer_app.reports.writing import needs_explanations, write_report
from reviewer_app.review.analysis import Analysis
from reviewer_app.review.assessor import Assessor
from reviewer_app.review.cases import ReportCases
from reviewer_app.review.source import Source
from reviewer_app.settings import FlagSettings

NO_MODEL = (
    "No model was used, so this is the consistency audit alone. To add a model's opinion, train "
    "one on your past decisions: Model > Train a model, or `second-reader-model train`."
)


@dataclass(frozen=True)
class ReportRequest:
    """Which report is wanted, and where."""

    path: Path
    everyone: bool = False
    passages: bool = False
    names: bool = False
    only: Sequence[str] | None = None  # these applicants, in place of the flagged ones


@dataclass(frozen=True)
class Audited:
    """One stage of a cycle, analysed and ready to report."""

    source: Source
    analysis: Analysis
    assessor: Assessor | None
    findings: Findings
    stage: str
    settings: FlagSettings
    reader_decisions: Sequence[Decision]
    fictional: bool


def write(
    audited: Audited,
    request: ReportRequest,
    progress: Progress,
    complete: Callable[[Case], Case] = lambda case: case,
) -> Report:
    findings, assessor = audited.findings, audited.assessor
    explained = request.passages or needs_explanations(request.path)
    rows = _rows(findings, request)
    report = Report(
        cases=ReportCases(
            audited.source, rows, audited.stage, findings, assessor, explained, complete
        ),
        pool=findings.pool,
        stage=audited.stage,
        settings=audited.settings,
        flagged_rows=findings.flagged,
        model=assessor.bundle.description if assessor else None,
        device=assessor.scorer().device if assessor else None,
        notes=[*_model_notes(audited), *findings.notes],
        fictional=audited.fictional,
        everyone=request.everyone,
        passages=request.passages,
        names=request.names,
        reader_decisions=audited.reader_decisions,
    )
    write_report(report, request.path, progress)
    return report


def _rows(findings: Findings, request: ReportRequest) -> list[int]:
    if request.only is None and not request.everyone:
        return [int(row) for row in findings.flagged]
    undecided_last = np.where(findings.rank > 0, findings.rank, len(findings.rank) + 1)
    rows = np.argsort(undecided_last, kind="stable").tolist()
    if request.only is None:
        return rows
    wanted = set(request.only)
    return [row for row in rows if findings.pool.ids[row] in wanted]


def _model_notes(audited: Audited) -> list[str]:
    if audited.assessor is None:
        return [*audited.analysis.notes, NO_MODEL]
    notes = list(dict.fromkeys([*audited.analysis.notes, *audited.assessor.scorer().notes]))
    if audited.assessor.stage != audited.stage:
        notes.append(
            f"The model was trained on the {audited.assessor.stage} stage, so its assessments "
            f"raise no flags at the {audited.stage} stage."
        )
    return notes
