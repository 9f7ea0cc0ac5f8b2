"""Which column tells applicants apart, and what stands in where a form gives them no ID."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.formats.sheet import Row
from reviewer_app.applicants.headers import Kind, header_key, id_rank, kind_of, says
from reviewer_app.applicants.headings.grammar import forms_of
from reviewer_app.applicants.headings.prompts import asks_for_essay
from reviewer_app.applicants.layout.tables import may_be_applicant
from reviewer_app.text.normalise import label_key

MADE_ID = "Made ID"
_OWN_EMAIL = (
    r"^(?:(?:what is|please enter|enter|your|applicant|student|contact|personal|primary"
    r"|recipient) )*(?:e ?mail(?: address| id)?|username)$"
)
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_CODE = re.compile(r"[\w/-]*\d[\w/-]*|[a-z]{20,}")
_AMOUNTS = "sai|efc|amount|funds?|salary|need|balance|cost|usd|disbursement|total"
_ROWS_READ = 200


def id_column(headers: Sequence[str], rows: Sequence[Row], base: ColumnMap | None) -> int | None:
    """Return where the map's ID column is, or else the likeliest by its heading and its cells."""
    keys = [header_key(header) for header in headers]
    if base and header_key(base.id) in keys:
        return headers.index(base.id) if base.id in headers else keys.index(header_key(base.id))
    likely = {
        index: _cells(rows[:_ROWS_READ], index)
        for index, header in enumerate(headers)
        if kind_of(header) is Kind.ID
    }
    # A “Reference” may be a teacher's, in sentences or as a tick.
    likely = {
        index: cells
        for index, cells in likely.items()
        if not says(headers[index], "^(?:ref|reference)$|college|university|campus")
        or 2 * sum(cell.count(" ") < 3 and bool(re.search(r"\d", cell)) for cell in cells)
        >= len(cells)
    }
    most = max(map(len, likely.values()), default=0)
    ranked = sorted(likely, key=lambda at: (10 * len(likely[at]) < 9 * most, id_rank(headers[at])))
    if len(ranked) > 1 and _repeats(_cells(rows, ranked[0])):
        # One person may make two applications.
        own = (at for at in ranked if says(headers[at], "application|app") and likely[at])
        return next((at for at in own if not _repeats(_cells(rows, at))), ranked[0])
    return next(iter(ranked), None)


def stand_in_column(headers: Sequence[str], rows: Sequence[Row]) -> int | None:
    """Return a first column of codes, or else the applicants' own e-mail addresses."""
    rows = [row for row in rows if may_be_applicant(row, headers)]

    def holds_emails(index: int) -> bool:
        cells = _cells(rows, index)
        return len(cells) == len(rows) > 0 and all(map(_EMAIL.fullmatch, cells))

    first = next(index for index, header in enumerate(headers) if header)
    codes = _cells(rows, first)
    is_code = _holds_codes(headers[first], codes) and len(set(codes)) == len(rows)
    emails = (at for at, header in enumerate(headers) if says(header, _OWN_EMAIL))
    email = next((at for at in emails if holds_emails(at)), None)
    is_row_number = codes == [str(number + 1) for number in range(len(codes))]
    return first if is_code and (email is None or not is_row_number) else email


def lasting_columns(headers: Sequence[str], rows: Sequence[Row]) -> tuple[str, ...]:
    """Return columns that tell these applicants apart, and that a later export will not change.

    Return none if another column may hold IDs, since only a person can tell.
    """
    for index, header in enumerate(headers):
        cells = _cells(rows[:_ROWS_READ], index)
        is_unique = len(set(cells)) == len(rows[:_ROWS_READ]) and not all(
            cell.isdigit() and len(cell) < 5 for cell in cells
        )
        is_unique = is_unique and not says(header, _AMOUNTS)
        may_be_id = index == 0 or is_unique or says(header, "id|no|number|code|ref")
        if may_be_id and _holds_codes(header, cells):
            return ()
    names = [h for h in headers if kind_of(h) in (Kind.NAME, Kind.GIVEN_NAME, Kind.FAMILY_NAME)]
    person = [
        *names,
        *(h for h in headers if says(h, f"{_OWN_EMAIL}|date of birth|birth ?date|dob")),
    ]
    submitted = [h for h in headers if _is_submitted(h)]
    for chosen in (person, [*person, *submitted]):
        keys = [key for key in _keys(headers, rows, chosen) if key is not None]
        if chosen and all(keys) and not _repeats(keys):
            break
    return tuple(chosen)


def made_ids(headers: Sequence[str], rows: Sequence[Row], sources: Sequence[str]) -> list[str]:
    """Return a digest of each row's `sources`, or "" for a row that is no applicant's."""
    ids, uses = [], Counter[str]()
    for key in _keys(headers, rows, sources):
        digest = hashlib.sha256((key or "").encode(errors="replace")).hexdigest()[:12].upper()
        uses[digest] += key is not None
        # Two rows that are alike in all of these are still two applicants.
        ids.append("" if key is None else f"R{digest}-{uses[digest]}".removesuffix("-1"))
    return ids


def holds_applications(headers: Sequence[str]) -> bool:
    return any(_is_submitted(h) or kind_of(h) is Kind.DECISION for h in headers)


def _holds_codes(header: str, cells: Sequence[str]) -> bool:
    # Salesforce calls a record's number its name.
    is_known = kind_of(header) is not Kind.UNKNOWN and not says(header, "^application name$")
    is_other = is_known or forms_of(header) or says(header, "date|time")
    return not is_other and bool(cells) and all(map(_CODE.fullmatch, cells))


def _is_submitted(header: str) -> bool:
    return kind_of(header) is not Kind.OFFICE and bool(forms_of(header) or asks_for_essay(header))


def _keys(headers: Sequence[str], rows: Sequence[Row], sources: Sequence[str]) -> list[str | None]:
    keys = [header_key(header) for header in headers]
    places = [keys.index(key) for key in sorted(map(header_key, sources))]
    return [
        "\t".join(_as_excel_keeps(row[at]) for at in places if at < len(row)).strip()
        if may_be_applicant(row, headers)
        else None
        for row in rows
    ]


def _as_excel_keeps(cell: str) -> str:
    text = label_key(cell[:200])
    return (
        text.replace(",", ".").rstrip("0").rstrip(".")
        if re.fullmatch(r"\d+[.,]\d+", text)
        else text
    )


def _cells(rows: Sequence[Row], index: int) -> list[str]:
    return [cell for row in rows if index < len(row) and (cell := row[index].strip())]


def _repeats(cells: Sequence[str]) -> bool:
    return len(set(cells)) < len(cells)
