"""The workspace jobs that commands ask for, from start to finish."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from reviewer_app.applicants.assembly.import_plan import ImportPlan
from reviewer_app.applicants.cohort import Cohort, Problem
from reviewer_app.applicants.intake import read_files
from reviewer_app.applicants.mapping.map_files import load_columns
from reviewer_app.applicants.stages import choose_stage
from reviewer_app.core.errors import InputError, PassphraseError
from reviewer_app.core.paths import is_server
from reviewer_app.core.progress import Progress, quiet
from reviewer_app.core.settings import Device, current_person
from reviewer_app.model.bundle import Bundle
from reviewer_app.reports.report import Report
from reviewer_app.review.admin.maintenance import erase, keep_backed_up
from reviewer_app.review.analysis.doubtful_inputs import doubt_notes
from reviewer_app.review.analysis.vectors import StoredVectors
from reviewer_app.review.exporting.exports import check_export, export_decisions, exporting
from reviewer_app.review.exporting.reports import ReportRequest
from reviewer_app.review.importing.importer import plan_import
from reviewer_app.review.opening import discarding_on_failure
from reviewer_app.review.reading.ratings import with_ratings
from reviewer_app.review.session import Review
from reviewer_app.workspace.opening import is_workspace, open_workspace
from reviewer_app.workspace.store import Store

# Asks the person for a secret, given a prompt.
type AskSecret = Callable[[str], str]


def import_files(
    location: str,
    ask: AskSecret,
    files: Sequence[str],
    columns_path: Path | None,
    bundle: Bundle | None,
    device: Device,
    progress: Progress,
    **answers: bool,
) -> tuple[Sequence[Problem], ImportPlan, Sequence[str]]:
    """Import, then analyse, so that the window opens with its flags ready.

    `answers` are to the questions that the window would ask before `Changes.write`.
    """
    with ExitStack() as held, ExitStack() as unless_written:
        store = held.enter_context(_open(location, ask, create=True)) if _exists(location) else None
        known = (store and store.columns()) or (bundle.columns if bundle else None)
        cohort = read_files(files, columns_path, progress, known, for_workspace=bool(store))
        if store is None:  # A new workspace is made only once the files are known to be good.
            store = held.enter_context(_open(location, ask, create=True))
            unless_written.enter_context(discarding_on_failure(store))
        changes = plan_import(store, cohort, bundle, progress)
        problems, plan = changes.cohort.problems, changes.write(progress, **answers)
        unless_written.close()
        del cohort, changes  # The workspace has the text now.
        review = Review(store, device)
        doubts = doubt_notes(review.analyse(progress).analysis.doubts, bundle)
        keep_backed_up(review, progress)
    return problems, plan, doubts


def export_workspace(
    location: str,
    ask: AskSecret,
    request: ReportRequest,
    stage: str | None,
    device: Device,
    progress: Progress,
) -> Report:
    with _open(location, ask) as store:
        review = Review(store, device)
        check_export(store, len(review.row_of), request.path)
        review.stage = choose_stage(review.stages, stage)
        review.adopt(review.analyse(progress))
        return exporting(review, request)(progress)


def export_workspace_decisions(
    location: str,
    ask: AskSecret,
    path: Path,
    progress: Progress,
    codes: Sequence[str],
    say: Callable[[str], object],
) -> int:
    with _open(location, ask) as store:
        return export_decisions(store, path, progress, codes, say)


def erase_from(
    location: str,
    ask: AskSecret,
    ids: Sequence[str],
    progress: Progress,
    confirm: Callable[[str], bool] | None,
) -> str:
    with _open(location, ask) as store:
        return erase(store, ids, progress, confirm)


def _exists(location: str) -> bool:
    return is_server(location) or Path(location).is_file()


def _open(location: str, ask: AskSecret, *, create: bool = False) -> Store:
    """Open a workspace, asking for its passphrase or password only if it has one."""
    try:
        return open_workspace(location, person=current_person(), create=create)
    except PassphraseError:
        secret = ask("Passphrase or password: ")
        if not secret:
            raise
    return open_workspace(location, person=current_person(), secret=secret)


@contextmanager
def opened_cohort(
    sources: Sequence[str], columns_path: Path | None, ask: AskSecret, progress: Progress = quiet
) -> Iterator[tuple[Cohort, StoredVectors | None]]:
    """Read applicant files, or everyone in one workspace with the office's current decisions.

    A workspace stays open meanwhile, to lend and keep passage vectors.
    """
    if not any(is_workspace(source) for source in sources):
        yield read_files(sources, columns_path, progress), None
        return
    if len(sources) > 1:
        raise InputError("Give either one workspace or applicant files, not both.")
    with _open(sources[0], ask) as store:
        store.require_director("use its decisions")
        columns = load_columns(columns_path) if columns_path else store.columns()
        if columns is None:
            raise InputError(f"{sources[0]} has no applicants yet. Import some first.")
        progress("Reading the workspace", 0, 0)
        store.log("read for training")
        cohort = Cohort(columns, store.applicants(store.ids()))
        yield cohort if columns_path else with_ratings(cohort, store), StoredVectors(store)
