"""Tables with several rows an applicant: one for each grade, activity, essay or reader's decision.

A repeated ID alone never makes a table long. Its headings must say so, or it is a fault.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from reviewer_app.applicants import recipes
from reviewer_app.applicants.cohort import Problem
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.headers import Kind, is_vote, kind_of, says, stage_of, tidy_header
from reviewer_app.applicants.recipes import Recipe
from reviewer_app.applicants.tables import Table, Vote
from reviewer_app.errors import InputError
from reviewer_app.text.normalise import normalise

Columns = dict[str, Sequence[str]]

_QUESTION = r"questions?|prompt|topic|title|item|type|number|no|piq"
_NAMES = (Kind.NAME, Kind.GIVEN_NAME, Kind.FAMILY_NAME, Kind.ID)
_WIDE = (Kind.ESSAYS, Kind.DECISION, Kind.NUMBERS)
_CHATTER = (Kind.UNKNOWN, Kind.CATEGORIES)  # What else differs by row is left unread.
_MOST_QUESTIONS = 100


def with_one_row_each(table: Table, base: ColumnMap | None) -> Table:
    """Fold a long table. A column that cannot be folded gets a fault, raised if it is used."""
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, applicant_id in enumerate(table.ids):
        rows_of[applicant_id].append(row)
    repeated = [rows for rows in rows_of.values() if len(rows) > 1]
    varying = [header for header, cells in table.columns.items() if _clash(cells, repeated)]
    is_long = False
    if staged := _by_stage(table):
        table, is_long = staged, True
    if voted := _with_votes(table, base, varying):
        table, is_long = voted, True
    separators: dict[str, str] = {}
    for recipe in _recipes(table, base, varying, len(repeated)):
        is_listed = len(recipe.parts) == 1 and recipe.field in (base.inputs if base else ())
        spent = separators.keys() | (frozenset() if is_listed else table.used_up)
        if spent.isdisjoint(recipe.parts):
            table, is_long = _cooked(table, recipe, separators), True
    if not repeated:
        return table
    if is_long:
        chatter = {h for h in varying if kind_of(h) in _CHATTER or says(h, recipes.GRADE)}
        table = replace(table, used_up=table.used_up | (chatter - separators.keys()))
    return _folded(table, rows_of, repeated, separators, is_long)


def _clash(cells: Sequence[str], repeated: list[list[int]], blanks: bool = False) -> list[int]:
    """Return two rows of one applicant that differ here, or none."""
    for rows in repeated:
        if len({cells[row] for row in rows}) > 1:
            texts = {normalise(cells[row]): row for row in reversed(rows)}
            differing = sorted(row for text, row in texts.items() if text or blanks)
            if len(differing) > 1:
                return differing[:2]
    return []


def _folded(
    table: Table,
    rows_of: dict[str, list[int]],
    repeated: list[list[int]],
    separators: dict[str, str],
    is_long: bool,
) -> Table:
    place, numbers = table.sheet.place, table.numbers
    columns: Columns = {}
    faults = dict(table.faults)
    for header, cells in table.columns.items():
        filled = ((cells[row] for row in rows if cells[row].strip()) for rows in rows_of.values())
        if header in separators:
            columns[header] = [separators[header].join(texts) for texts in filled]
            continue
        columns[header] = [next(texts, "") for texts in filled]
        if rows := _clash(cells, repeated, blanks=not is_long):
            faults[header] = (
                f"{place}: the ID {table.ids[rows[0]]} is repeated, in rows {numbers[rows[0]]} and "
                f"{numbers[rows[1]]}, which differ in “{header}”. Delete one row or correct its ID."
            )
    problems = list(table.problems)
    for first, *others in () if is_long else repeated:
        message = (
            f"This repeats the ID {table.ids[first]} of row {numbers[first]}. It was read once."
        )
        problems += [Problem(place, numbers[row], table.id_header, message) for row in others]
    firsts = [numbers[rows[0]] for rows in rows_of.values()]
    return replace(
        table, ids=list(rows_of), numbers=firsts, columns=columns, faults=faults, problems=problems
    )


def _spread(table: Table, field: str, cells: Sequence[str], key: str) -> Columns:
    """Return a column for each value of `key`, filled in that value's rows alone."""
    spread: dict[str, list[str]] = {}
    names = {typed: tidy_header(typed) for typed in set(table.columns[key])}
    spelling: dict[str, str] = {}
    for row, (typed, cell) in enumerate(zip(table.columns[key], cells, strict=True)):
        name = names[typed] or field
        if name.isdigit():
            name = f"PIQ{name}" if says(key, "piq") else f"{field} {name}"
        name = spelling.setdefault(name.casefold(), name)
        if name not in spread:
            if len(spread) == _MOST_QUESTIONS:
                raise InputError(
                    f"{table.sheet.place}: “{key}” names more than {_MOST_QUESTIONS} fields, which "
                    "is the limit. Give each question the same name in every row."
                )
            spread[name] = [""] * len(cells)
        spread[name][row] = cell
    return {name: column for name, column in spread.items() if name != field or any(column)}


def _by_stage(table: Table) -> Table | None:
    """Turn a Stage and a Decision column into one column a stage."""
    stage = table.find("Stage")
    decision = next((h for h in table.columns if kind_of(h) is Kind.DECISION), None)
    if not stage or not decision or not all(map(stage_of, table.sample(stage))):
        return None
    rest = {h: cells for h, cells in table.columns.items() if h not in (stage, decision)}
    return replace(table, columns=rest | _spread(table, decision, table.columns[decision], stage))


def _with_votes(table: Table, base: ColumnMap | None, varying: list[str]) -> Table | None:
    free = [header for header in table.columns if header not in table.used_up]
    readers = [header for header in free if kind_of(header) is Kind.READER]
    reader = (base and table.find(base.reader)) or next(iter(readers), None)
    if reader is None:
        return None
    mapped = [table.find(header) for header in base.decisions.values()] if base else []
    decisions = [h for h in free if kind_of(h) is Kind.DECISION or h in mapped]
    is_narrow = not any(kind_of(h) in (Kind.ESSAYS, Kind.ENTRIES, Kind.GRADES) for h in free)
    is_titled = is_narrow and says(_title(table), r"readers?|reviews|votes")
    # A workbook or JSON file that the app wrote heads readers' decisions as it does the office's.
    is_ours = says(table.sheet.name, "readers? decisions")
    own = [h for h in decisions if is_ours or not says(h, "final|office|committee")]
    if not (reader in varying or is_titled):
        own = [h for h in own if is_vote(h) and h not in mapped and len(decisions) > 1]
    elif any(map(is_vote, own)):
        own = [h for h in own if is_vote(h) or h in varying]
    if not own:
        return None
    votes = {
        header: [
            Vote(*cast)
            for cast in zip(
                table.ids, table.columns[reader], table.columns[header], table.numbers, strict=True
            )
            if cast[2]
        ]
        for header in own
    }
    gone = {*own, reader} if reader in varying or own == decisions else set(own)
    columns = {header: cells for header, cells in table.columns.items() if header not in gone}
    # A score beside a reader's decision is that reader's, and would give the decision away.
    marks = {h for h in columns if is_narrow and says(h, "scores?|marks?|points")}
    return replace(
        table, columns=columns, votes={**table.votes, **votes}, used_up=table.used_up | marks
    )


def _cooked(table: Table, recipe: Recipe, separators: dict[str, str]) -> Table:
    """Add the recipe's column or columns, still with a cell for every row."""
    parts = zip(*(table.columns[part] for part in recipe.parts), strict=True)
    cells = [recipes.item(recipe.role, row) for row in parts]
    made = _spread(table, recipe.field, cells, recipe.key) if recipe.key else {recipe.field: cells}
    if not (recipe.key and recipe.role == "essays"):  # Two answers to one question are a fault.
        separators |= dict.fromkeys(made, recipes.SEPARATORS[recipe.role])
    hinted = [name for name in made if kind_of(name) not in (Kind.PRIVATE, Kind.PROTECTED)]
    is_plain = recipe.parts == (recipe.field,)
    return replace(
        table,
        columns={**table.columns, **made},
        roles={**table.roles, **dict.fromkeys(hinted, recipe.role)},
        parts=table.parts if is_plain else {**table.parts, recipe.field: recipe.parts},
        split={**table.split, recipe.field: recipe.key} if recipe.key else table.split,
        used_up=table.used_up | ({*recipe.parts, recipe.key} - made.keys()),
    )


def _recipes(
    table: Table, base: ColumnMap | None, varying: list[str], repeats: int
) -> Iterator[Recipe]:
    for recipe in recipes.mapped_recipes(base):
        found = tuple(filter(None, map(table.find, recipe.parts)))
        key = table.find(recipe.key) if recipe.key else ""
        if recipe.role != "name" and len(found) == len(recipe.parts) and key is not None:
            yield replace(recipe, parts=found, key=key)
    roles = {table.find(field): role for field, role in base.roles.items()} if base else {}
    own = [h for h in table.columns if kind_of(h) not in _NAMES and h not in table.used_up]
    yield from _grade_recipe(table, base, own, varying, roles)
    # One repeated ID in a table of whole applications is a slip, not a layout.
    if repeats > 1 or not any(kind_of(header) is Kind.DECISION for header in own):
        yield from _essay_recipe(table, own, varying, roles)
    is_wide = any(kind_of(header) in _WIDE or roles.get(header) == "essays" for header in own)
    if not is_wide or repeats >= max(2, len(set(table.ids)) / 4):
        listed = [header for header in varying if roles.get(header) in ("entries", "grades")]
        yield from (Recipe(header, roles[header], (header,)) for header in listed)
        if not any(roles.get(header) == "entries" for header in own):
            yield from _entry_recipe(table, base, own, varying)


def _grade_recipe(
    table: Table,
    base: ColumnMap | None,
    own: list[str],
    varying: list[str],
    roles: dict[str | None, str],
) -> Iterator[Recipe]:
    grades = [header for header in own if says(header, recipes.GRADE)]
    subject = next((h for h in own if says(h, recipes.SUBJECT) and h not in grades), None)
    if subject is None or not grades:
        return
    grade = max(grades, key=lambda h: (roles.get(h) == "grades", says(h, "grade")))
    exams = [header for header in own if says(header, "exam|examination|qualification")]
    exams = [header for header in exams if header not in grades and not says(header, "year|date")]
    levels = [h for h in own if says(h, recipes.LEVEL) and h not in (*exams, *grades, subject)]
    others = [h for h in own if h not in (subject, *grades, *exams, *levels)]
    if subject not in varying and (roles.get(subject) or not all(says(h, "year") for h in others)):
        return
    names = [*_titles(table, Kind.GRADES), "Grades", grade, subject, _title(table)]
    field = recipes.field_name(base, "grades", names)
    if exams and not (base and field in base.grades):
        yield Recipe(field, "grades", (*levels, subject, grade), exams[0])
    else:
        yield Recipe(field, "grades", (*exams, *levels, subject, grade))


def _essay_recipe(
    table: Table, own: list[str], varying: list[str], roles: dict[str | None, str]
) -> Iterator[Recipe]:
    keys = [
        h for h in varying if h in own and says(h, _QUESTION) and not says(h, "answer|response")
    ]
    if not keys:
        keys = [h for h in varying if h in own and kind_of(h) is Kind.ESSAYS][:1]
    texts = [h for h in own if kind_of(h) is Kind.ESSAYS or roles.get(h) == "essays"]
    texts = [h for h in texts if h not in keys and not says(h, "count|score|date|id")]
    if len(texts) != 1 or not keys:
        return
    labels = table.sample(keys[0])
    if says(keys[0], _QUESTION) or 2 * len(set(labels)) <= len(labels):
        yield Recipe(texts[0], "essays", (texts[0],), "" if texts[0] in roles else keys[0])


def _entry_recipe(
    table: Table, base: ColumnMap | None, own: list[str], varying: list[str]
) -> Iterator[Recipe]:
    usable = [header for header in own if recipes.may_be_part(header)]
    anchors = [h for h in usable if kind_of(h) is Kind.ENTRIES or says(h, recipes.POST)]
    parts = tuple(
        header
        for header in usable
        if header in anchors
        or (header in varying and kind_of(header) is Kind.UNKNOWN)
        or (says(header, recipes.DETAIL) and (header in varying or usable == own))
    )
    only_entries = len(parts) == len(usable) > 1 and any(says(h, recipes.POST) for h in parts)
    if anchors and (only_entries or any(header in varying for header in anchors)):
        names = [*_titles(table, Kind.ENTRIES), "Activities", "Leadership", _title(table)]
        field = recipes.field_name(base, "entries", [*parts, *names] if len(parts) == 1 else names)
        yield Recipe(field, "entries", parts)


def _title(table: Table) -> str:
    return table.sheet.name or PurePosixPath(table.sheet.file).stem


def _titles(table: Table, kind: Kind) -> list[str]:
    """Return the sheet's or file's name if it would do as the field's, as “Leadership” would."""
    title = tidy_header(_title(table))
    is_plain = kind_of(title) is kind and title.replace(" ", "").isalpha()
    return [title[0].upper() + title[1:]] if is_plain else []
