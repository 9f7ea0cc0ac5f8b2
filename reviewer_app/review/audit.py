"""The whole job with no workspace: applicant files in, a report out, and nothing else written."""

from reviewer_app.applicants.cohort import Cohort
from reviewer_app.applicants.stages import choose_stage
from reviewer_app.flags.findings import find_flags
from reviewer_app.model.bundle import Bundle, check_columns
from reviewer_app.progress import Progress
from reviewer_app.reports.report import Report
from reviewer_app.review.analysis import analyse, decisions_of
from reviewer_app.review.assessor import Assessor
from reviewer_app.review.reporting import Audited, ReportRequest, write
from reviewer_app.review.source import Unsaved, roster_of
from reviewer_app.settings import Device, FlagSettings

_USUAL = FlagSettings()


def audit(
    cohort: Cohort,
    bundle: Bundle | None,
    request: ReportRequest,
    progress: Progress,
    stage: str | None = None,
    settings: FlagSettings = _USUAL,
    device: Device = "auto",
) -> Report:
    columns = cohort.columns
    stage = choose_stage(columns.stages, stage)
    if bundle:
        check_columns(bundle, columns)
    source, roster = Unsaved(cohort.applicants), roster_of(cohort)
    assessor = Assessor(source, roster, bundle, device) if bundle else None
    analysis = analyse(source, roster, columns, assessor, settings.weights, progress)
    findings = find_flags(
        analysis.pool(roster, decisions_of(roster, columns.stages)), stage, settings
    )
    audited = Audited(source, assessor, findings, analysis.notes, cohort.reader_decisions)
    return write(audited, request, progress)
