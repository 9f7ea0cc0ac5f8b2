"""From a column's cells to the values that are kept."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from reviewer_app.applicants import limits
from reviewer_app.applicants.cohort import Problem
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.layout.tables import Table
from reviewer_app.applicants.values.facts import has_own_scale, value_of
from reviewer_app.applicants.values.numbers import read_numbers
from reviewer_app.core.errors import InputError
from reviewer_app.text.markup import plain_text
from reviewer_app.text.normalise import label_key, normalise

_EXCEL_CELL = 32_767
_THOUSANDS = re.compile(r"[12][.,]\d{3}")


def typed_cells(table: Table, header: str) -> Sequence[str]:
    """Return a column as typed, unless it is ambiguous or too long."""
    if header in table.faults:
        raise InputError(table.faults[header])
    cells = table.columns[header]
    longest = max(cells, key=len, default="")
    if len(longest) > limits.CELL_CHARACTERS:
        place = f"{table.place(cells.index(longest))}, column “{header}”,"
        limits.check_count(place, len(longest), limits.CELL_CHARACTERS, "characters")
    return cells


def cleaned(
    table: Table, header: str, field: str, columns: ColumnMap, problems: list[Problem]
) -> list[str]:
    cells = typed_cells(table, header)
    if field in columns.numbers or (field in columns.ratings and _are_marks(cells)):
        return _numbers(table, header, cells, field, columns, problems)
    if field in columns.labels or field == columns.reader:
        return one_spelling(cells)
    texts = [plain_text(cell) for cell in cells]
    if field in columns.essays and _EXCEL_CELL in (lengths := list(map(len, cells))):
        message = "This is exactly as long as an Excel cell can be, so its end is probably lost."
        problems.append(table.problem(lengths.index(_EXCEL_CELL), header, message))
    return texts


def one_spelling(cells: Sequence[str]) -> list[str]:
    """Give labels that differ only in case or spacing their commonest spelling."""
    commonest: dict[str, str] = {}
    spelling = {}
    for cell, _ in Counter(cells).most_common():
        text = normalise(cell)
        spelling[cell] = commonest.setdefault(label_key(text), text)
    return [spelling[cell] for cell in cells]


def _are_marks(cells: Sequence[str]) -> bool:
    """Ratings may be letters or words as well as numbers."""
    used = [cell for cell in set(cells) if cell.strip()]
    return 2 * len(read_numbers(used).canonical) > len(used)


def _numbers(
    table: Table,
    header: str,
    cells: Sequence[str],
    field: str,
    columns: ColumnMap,
    problems: list[Problem],
) -> list[str]:
    canonical, unsure = read_numbers(cells, comma_is_usual=table.sheet.separator == ";")
    if field in columns.numbers and has_own_scale(field):  # no SAT is 1.270
        thousands = {cell: re.sub(r"\D", "", cell) for cell in cells if _THOUSANDS.fullmatch(cell)}
        for cell, number in thousands.items():
            if not value_of({field: number}, field, columns).unread:
                canonical[cell] = number
                unsure = [each for each in unsure if each != cell]
    for cell in unsure[:1]:
        message = f"“{cell}” could be a decimal or thousands. It was read as {canonical[cell]}."
        problems.append(table.problem(cells.index(cell), header, message))
    if field in columns.numbers:
        canonical = {
            cell: number
            for cell, number in canonical.items()
            if not _states_its_scale(cell, number, field, columns)
        }
    for row, cell in enumerate(cells if field in columns.ratings else ()):
        if cell not in canonical and cell.strip():
            message = f"“{cell[:40]}” is not a number, so it counts as blank."
            problems.append(table.problem(row, header, message))
    return [canonical[cell] if cell in canonical else normalise(cell) for cell in cells]


def _states_its_scale(cell: str, number: str, field: str, columns: ColumnMap) -> bool:
    """Tell whether the “/10” of 8.6/10 says more than the column does, and so must be kept."""
    if "/" not in cell and "%" not in cell:
        return False
    whole, bare = (value_of({field: t}, field, columns).number for t in (normalise(cell), number))
    return not math.isnan(whole) and whole != bare
