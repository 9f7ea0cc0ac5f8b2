"""Tables with several rows an applicant: one for each grade, activity, essay or reader's decision.

A repeated ID alone never makes a table long. Its headings must say so, or it is a fault.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from reviewer_app.applicants.cohort import Problem
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.headers import Kind, is_vote, kind_of, says, stage_of, tidy_header
from reviewer_app.applicants.headings.grammar import Form, forms_of
from reviewer_app.applicants.headings.prompts import asks_for_essay
from reviewer_app.applicants.layout import composite_fields
from reviewer_app.applicants.layout.composite_fields import Recipe, long_recipes, title_of
from reviewer_app.applicants.layout.repeats import (
    with_best_sittings,
    with_history_settled,
    with_ratings_averaged,
)
from reviewer_app.applicants.layout.tables import Table, Vote
from reviewer_app.core.errors import InputError
from reviewer_app.text.normalise import normalise

Columns = dict[str, Sequence[str]]

_CHATTER = (Kind.UNKNOWN, Kind.CATEGORIES)  # What else differs by row is given no role.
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
    elif repeated and (settled := with_history_settled(table, base, repeated)):
        table, is_long = settled, True
    if rated := with_ratings_averaged(table, base, varying, repeated):
        table, is_long = rated, True
    separators: dict[str, str] = {}
    aside = set(map(table.find, base.ignored)) if base else set()
    for recipe in long_recipes(table, base, varying, len(repeated)):
        is_listed = len(recipe.parts) == 1 and recipe.field in (base.inputs if base else ())
        spent = separators.keys() | (frozenset() if is_listed else table.used_up)
        is_new = not (base and recipe.field in (*base.parts, *base.split))
        if spent.isdisjoint(recipe.parts) and not (is_new and aside.intersection(recipe.parts)):
            table, is_long = _cooked(table, recipe, separators), True
    if not repeated:
        return table
    if is_long:
        table = with_best_sittings(table, sorted(table.spread), repeated)
        chatter = {h for h in varying if kind_of(h) in _CHATTER or says(h, composite_fields.GRADE)}
        chatter -= {h for h in chatter if not _clash(table.columns.get(h, table.ids), repeated)}
        table = replace(table, roles=dict.fromkeys(chatter, "") | dict(table.roles))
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
    """pandas takes ten times as long to join texts by group: 46 ms against 4 for 21,000 rows."""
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
            columns[header] = [
                "\n".join(dict.fromkeys(cells[row] for row in own if cells[row].strip()))
                for own in rows_of.values()
            ]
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
    is_titled = is_narrow and says(title_of(table), r"readers?|reviews|votes")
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
    marks = [h for h in columns if is_narrow and says(h, "scores?|marks?|points")]
    roles = {h: "ratings" if Form.RATING in forms_of(h) else "" for h in marks}
    return replace(
        table, columns=columns, votes={**table.votes, **votes}, roles={**table.roles, **roles}
    )


def _is_vouched_for(name: str, recipe: Recipe) -> bool:
    """Tell whether a made column has its recipe's role. Any other is judged by its own heading."""
    if not recipe.key:
        return True
    if recipe.role == "grades":
        return composite_fields.may_be_part(name) or bool(
            {Form.TEST, Form.GPA} & set(forms_of(name))
        )
    is_essay = Form.ESSAY in forms_of(recipe.field)
    return is_essay and (Form.ESSAY in forms_of(f"{name} essay") or asks_for_essay(name))


def _cooked(table: Table, recipe: Recipe, separators: dict[str, str]) -> Table:
    """Add the recipe's column or columns, still with a cell for every row."""
    parts = zip(*(table.columns[part] for part in recipe.parts), strict=True)
    cells = [composite_fields.item(recipe, row) for row in parts]
    made = _spread(table, recipe.field, cells, recipe.key) if recipe.key else {recipe.field: cells}
    if not (recipe.key and recipe.role == "essays"):  # Two answers to one question are a fault.
        separators |= dict.fromkeys(made, composite_fields.SEPARATORS[recipe.role])
    hinted = [name for name in made if _is_vouched_for(name, recipe)]
    is_plain = recipe.parts == (recipe.field,)
    return replace(
        table,
        columns={**table.columns, **made},
        roles={**table.roles, **dict.fromkeys(hinted, recipe.role)},
        parts=table.parts if is_plain else {**table.parts, recipe.field: recipe.parts},
        split={**table.split, recipe.field: recipe.key} if recipe.key else table.split,
        spread=table.spread | made.keys() if recipe.key else table.spread,
        used_up=table.used_up | ({*recipe.parts, recipe.key} - made.keys()),
    )
