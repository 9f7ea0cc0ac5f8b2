"""Fields that are made from several columns, and how their cells are put together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.headers import Kind, header_key, kind_of, says, words_of
from reviewer_app.text.markup import plain_text

SUBJECT = r"subjects?|course|module"
GRADE = r"grades?|results?|marks?|scores?"
LEVEL = r"level|tier"
POST = r"roles?|positions?|post|organi[sz]ations?|clubs?|society"
DETAIL = r"title|years?|duration|from|to|start|end|dates?|hours|level|category|type|description"

SEPARATORS = {"grades": "; ", "entries": "\n", "essays": "\n\n", "name": " "}


@dataclass(frozen=True)
class Recipe:
    field: str
    role: str  # a key of SEPARATORS
    parts: tuple[str, ...]  # for grades, the grade comes last
    key: str = ""  # the column that names each row's own field


def mapped_recipes(base: ColumnMap | None) -> list[Recipe]:
    """Return the recipes that a column map spells out."""
    if base is None:
        return []
    recipes = []
    for field in dict.fromkeys((*base.parts, *base.split)):
        parts = base.parts.get(field, (field,))
        usual = "grades" if len(parts) > 1 else "essays"  # A field that is split has no role.
        role = "name" if field == base.name else base.roles.get(field, usual)
        if role in SEPARATORS:
            recipes.append(Recipe(field, role, parts, base.split.get(field, "")))
    return recipes


def field_name(base: ColumnMap | None, role: str, names: Sequence[str]) -> str:
    """Return the map's field that goes by one of these names, or else the first of them."""
    stems = {_stem(name) for name in names}
    mapped = getattr(base, role) if base else ()
    return next((field for field in mapped if _stem(field) in stems), names[0])


def may_be_part(header: str) -> bool:
    """Keep a supervisor's email or a reader's rating out of the entry that it stands beside."""
    if says(header, f"{SUBJECT}|{POST}"):  # The name of a subject or club is nobody's name.
        header = words_of(header).replace("name", "")
    return kind_of(header) not in (Kind.PRIVATE, Kind.PROTECTED, Kind.OFFICE, Kind.ESSAYS, Kind.ID)


def item(role: str, cells: Iterable[str]) -> str:
    """Return one grade, entry, essay or name from its parts."""
    texts = [plain_text(cell) if cell else "" for cell in cells]
    if len(texts) == 1:
        return texts[0]
    texts = [" ".join(text.split()) for text in texts]
    if role == "grades":
        subject = " ".join(filter(None, texts[:-1]))
        return ": ".join(filter(None, (subject, texts[-1]))) if texts[-1] or texts[-2] else ""
    return (", " if role == "entries" else SEPARATORS[role]).join(filter(None, texts))


def _stem(name: str) -> str:
    return header_key(name).removesuffix("ies").removesuffix("y").removesuffix("s")
