"""Open each file with the reader for its kind."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from reviewer_app.applicants.cohort import Problem
from reviewer_app.applicants.formats.delimited import first_rows, has_id_heading, read_delimited
from reviewer_app.applicants.formats.documents import Paper, read_document
from reviewer_app.applicants.formats.json_records import read_json
from reviewer_app.applicants.formats.sheet import Sheet
from reviewer_app.applicants.formats.sources import Source, damaged, empty, sources_of
from reviewer_app.applicants.formats.workbooks import read_workbook
from reviewer_app.errors import InputError
from reviewer_app.progress import Progress, quiet
from reviewer_app.text.normalise import normalise

_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_DOCUMENTS = (".pdf", ".docx", ".md")
SUFFIXES = (*_DELIMITED, *_WORKBOOKS, *_JSON, *_DOCUMENTS, ".zip")

_NOT_READ = "is not a kind of file that can be read. Save it as CSV, XLSX, JSON, PDF or DOCX."


@dataclass(frozen=True)
class Files:
    """Everything in a set of files, as text. Reading it is the slow part, so it is done once."""

    sheets: list[Sheet] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    chosen: set[str] = field(default_factory=set)  # table files that the person named themself


def load_files(paths: Sequence[Path], progress: Progress = quiet) -> Files:
    files = Files()
    with ExitStack() as stack:
        sources = sources_of(paths, stack)
        for done, source in enumerate(sources):
            progress("Reading files", done, len(sources))
            if source.suffix in _DOCUMENTS or (len(sources) > 1 and _is_text_document(source)):
                files.papers.append(read_document(source))
            elif source.chosen or source.suffix in (*_DELIMITED, *_WORKBOOKS, *_JSON):
                files.sheets.extend(_sheets(source, progress))
                if source.chosen:
                    files.chosen.add(source.name)
            elif source.suffix == ".zip":
                message = "A ZIP inside a ZIP is not read. Unpack it first."
                files.problems.append(Problem(source.name, None, None, message))
            elif source.suffix != ".toml":
                files.problems.append(Problem(source.name, None, None, f"This {_NOT_READ}"))
    return files


def _is_text_document(source: Source) -> bool:
    if source.suffix != ".txt":
        return False
    try:
        separator, rows = first_rows(source)
    except InputError:
        return True
    if has_id_heading(rows):
        return False
    return not (separator == "\t" and len(rows) > 1 and all(len(r) > 1 and r[0] for r in rows[:2]))


def _sheets(source: Source, progress: Progress) -> list[Sheet]:
    """Go by content where it is plain: record systems often name a text file .xls."""
    if not source.size:
        raise empty(source.name)
    start = source.read(512)
    if source.suffix in ("", *SUFFIXES) and start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheets = read_workbook(source, progress)
    elif source.suffix in _JSON:
        sheets = read_json(source, progress)
    elif start.lstrip(b"\xef\xbb\xbf \r\n").lower().startswith((b"<!", b"<?", b"<html", b"<table")):
        raise InputError(
            f"{source.name} is a web page, not a table. If it opens in Excel, save it as XLSX."
        )
    elif source.suffix in ("", ".dat", *_DELIMITED) or (source.suffix == ".xls" and b"\t" in start):
        sheets = [read_delimited(source, progress)]
    elif source.suffix in _WORKBOOKS:
        raise damaged(source.name)
    else:
        raise InputError(f"{source.name} {_NOT_READ}")
    if not any(normalise(cell) for sheet in sheets for row in sheet.rows for cell in row):
        raise empty(source.name)
    return sheets
