"""Write a report in the format that its file name asks for."""

from pathlib import Path

from reviewer_app.errors import InputError
from reviewer_app.progress import Progress, quiet
from reviewer_app.reports import case_rows, json_report, workbook
from reviewer_app.reports.report import Report
from reviewer_app.safe_write import check_writable, replacing

_WRITERS = {".xlsx": workbook.write, ".csv": case_rows.write, ".json": json_report.write}
SUFFIXES = tuple(_WRITERS)


def check_destination(path: Path, suffixes: tuple[str, ...] = SUFFIXES) -> None:
    """Refuse an unknown format or an unusable folder, before any long work is spent."""
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"The name {path.name} does not end in a format that can be written. "
            f"End it in {', '.join(suffixes[:-1])} or {suffixes[-1]}."
        )
    check_writable(path)


def needs_explanations(path: Path) -> bool:
    """Say whether this format shows highlights even when passages were not asked for."""
    return path.suffix.lower() in (".html", ".pdf")


def write_report(report: Report, path: Path, progress: Progress = quiet) -> None:
    check_destination(path)
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](report, draft, progress)
