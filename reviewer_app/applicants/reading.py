"""From files to a cohort."""

import csv
import io
import math
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from reviewer_app.applicants.cohort import Cohort, Problem
from reviewer_app.applicants.column_map import ROLE_KEYS, ColumnMap
from reviewer_app.applicants.facts import number_of
from reviewer_app.applicants.outcomes import vocabulary, word_key
from reviewer_app.errors import InputError
from reviewer_app.progress import Progress, quiet
from reviewer_app.records import Applicant
from reviewer_app.text.normalise import normalise

_PAPERS = {
    "essays": r"piq ?\d*",
    "entries": "leadership",
    "grades": "gcea|gceo",
    "numbers": "uas",
    "categories": "programme",
    "groups": "(high )?school|gender|nationality",
}
_STAGES = {"shortlist": "sl", "recommendation": "ar", "offer": "of|type|decision"}


def read_cohort(
    paths: Sequence[Path],
    columns: ColumnMap | None = None,
    *,
    known: ColumnMap | None = None,
    progress: Progress = quiet,
) -> Cohort:
    """Read applicant files. `known` lends its roles to the headers that it names."""
    applicants: dict[str, Applicant] = {}
    problems: list[Problem] = []
    for done, path in enumerate(paths):
        progress("Reading files", done, len(paths))
        header, *rows = _rows(path)
        header = [name.strip() for name in header]
        columns = columns or _recognise(header, known)
        for name in (columns.id, *columns.fields, *columns.decisions.values()):
            if name not in header:
                raise InputError(f"{path.name} has no column “{name}”. Check the column map.")
        words = vocabulary(columns.words)
        for number, row in enumerate(rows, 2):
            cells = dict.fromkeys(header, "") | dict(zip(header, map(normalise, row), strict=False))
            if not any(cells.values()):
                continue
            place = f"{path.name}, row {number}"
            if cells[columns.id] in applicants:
                raise InputError(f"{place}: the ID {cells[columns.id]} is repeated. Keep one row.")
            for name in columns.numbers:
                if not math.isnan(value := number_of(cells[name])):
                    cells[name] = f"{value:.15g}"
                elif cells[name]:
                    problems.append(Problem(path.name, number, name, "This is not a number."))
            for name in columns.decisions.values():
                if word_key(cells[name]) not in words:
                    raise InputError(
                        f"{place}, column “{name}”: “{cells[name]}” is not a known decision. "
                        "Say what it means under [words] in the column map."
                    )
            applicants[cells[columns.id]] = Applicant(
                cells[columns.id],
                cells.get(columns.name, ""),
                {name: cells[name] for name in columns.fields},
                {stage: words[word_key(cells[name])] for stage, name in columns.decisions.items()},
                cells.get(columns.reader, ""),
            )
    if columns is None or not applicants:
        raise InputError("There are no applicants in these files. Choose others.")
    return Cohort(columns, list(applicants.values()), problems)


def _rows(path: Path) -> list[list[str]]:
    if not path.is_file() or not path.stat().st_size:
        raise InputError(f"{path} is missing or empty. Check its name.")
    if path.suffix.lower() == ".xlsx":
        from python_calamine import load_workbook

        rows = load_workbook(path).get_sheet_by_index(0).to_python()
        return [[f"{c:.15g}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def _recognise(header: list[str], known: ColumnMap | None) -> ColumnMap:
    def named(pattern: str) -> tuple[str, ...]:
        return tuple(name for name in header if re.fullmatch(pattern, name, re.IGNORECASE))

    if known is not None and known.id in header:
        return msgspec.structs.replace(
            known,
            decisions={stage: name for stage, name in known.decisions.items() if name in header},
            **{key: tuple(n for n in getattr(known, key) if n in header) for key in ROLE_KEYS},
        )
    return msgspec.structs.replace(
        ColumnMap(next(iter(named(r"(applicant[ _]?)?id")), "ID")),
        name=next(iter(named("name")), ""),
        reader=next(iter(named("reader")), ""),
        decisions={stage: name for stage, pattern in _STAGES.items() for name in named(pattern)},
        **{key: named(pattern) for key, pattern in _PAPERS.items()},
    )
