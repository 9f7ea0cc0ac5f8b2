"""Which columns of a long table make up each row's grade, essay or entry."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from reviewer_app.applicants import recipes
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.headers import Kind, kind_of, says, tidy_header
from reviewer_app.applicants.recipes import Recipe
from reviewer_app.applicants.tables import Table

_QUESTION = r"questions?|prompt|topic|title|item|type|number|no|piq"
_NAMES = (Kind.NAME, Kind.GIVEN_NAME, Kind.FAMILY_NAME, Kind.ID)
_WIDE = (Kind.ESSAYS, Kind.DECISION, Kind.NUMBERS)


def long_recipes(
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
    names = [*_titles(table, Kind.GRADES), "Grades", grade, subject, title_of(table)]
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
        names = [*_titles(table, Kind.ENTRIES), "Activities", "Leadership", title_of(table)]
        field = recipes.field_name(base, "entries", [*parts, *names] if len(parts) == 1 else names)
        yield Recipe(field, "entries", parts)


def title_of(table: Table) -> str:
    return table.sheet.name or PurePosixPath(table.sheet.file).stem


def _titles(table: Table, kind: Kind) -> list[str]:
    """Return the sheet's or file's name if it would do as the field's, as “Leadership” would."""
    title = tidy_header(title_of(table))
    is_plain = kind_of(title) is kind and title.replace(" ", "").isalpha()
    return [title[0].upper() + title[1:]] if is_plain else []
