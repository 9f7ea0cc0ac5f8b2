"""Guess each column's role from its heading and its cells. A column in doubt waits for a person."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reviewer_app.applicants.column_map import ROLE_KEYS, ColumnMap
from reviewer_app.applicants.headers import Kind, header_key, is_vote, kind_of, plain_words, says
from reviewer_app.applicants.headings.evidence import NEARLY_ALL, mostly
from reviewer_app.applicants.headings.grammar import Form, forms_of
from reviewer_app.applicants.headings.recognising import are_aid, recognised_role
from reviewer_app.applicants.layout.tables import Table
from reviewer_app.applicants.mapping.decision_choice import (
    holds_decisions,
    holds_replies,
    one_for_each_stage,
)
from reviewer_app.applicants.stages import STAGES, in_usual_order
from reviewer_app.text.normalise import label_key

_PROTECTED_VALUES = re.compile(
    r"male|female|m|f|man|woman|non-?binary|white|black|asian|hispanic|malay|indian|chinese"
    r"|christian|muslim|hindu|buddhist|jewish|catholic|domestic|international|american",
    re.IGNORECASE,
)
_MOST_GROUPS = 300
_MOST_NUMBERED_GROUPS = 60
_LONGEST_GROUP = 100
_FEW = 12
_NOBODY = {"", "anonymous"}
_SCALE_WORDS = {"scale", "out", "of", "maximum", "max", "basis", "grading", "possible", "type"}

Found = Mapping[str, Table]  # headings, each with its table


def guess_columns(tables: Sequence[Table], known: ColumnMap | None) -> ColumnMap:
    """Return `known`, or a new map, with a role for each heading that it does not name."""
    base = known or ColumnMap(tables[0].id_header)
    taken = {header_key(name) for name in (*base.named, *base.ignored)}
    waiting = set(map(header_key, base.waiting))
    found: dict[str, dict[str, Table]] = defaultdict(dict)
    for table in tables:
        for header in table.headers:
            if header_key(header) in taken or not (role := guess_role(table, header, base)):
                continue
            # A waiting status that now holds decisions is the one thing that need not wait.
            if header_key(header) not in waiting or (role == "decision" and not base.decisions):
                taken.add(header_key(header))
                found[role][header] = table
    roles = {key: (*getattr(base, key), *found[key]) for key in ROLE_KEYS}
    scales = _scale_columns([*found["numbers"], *found["grades"]], list(found["scale"]))
    decisions = _decisions(tables, found["decision"], base)
    # “Accepted” is the office's word when alone, and the applicant's beside “Offered”.
    replies = found["reply"] | {
        header: table
        for header, table in found["decision"].items()
        if header not in decisions.values() and holds_replies(table, header)
    }
    return replace(
        base,
        name=_either(tables, base.name, _filled_first(found["name"])),
        reader=_either(tables, base.reader, _filled_first(found["reader"])),
        reply=_either(tables, base.reply, _filled_first(replies)),
        decisions=decisions,
        scale_columns=scales | base.scale_columns,
        compare_within=base.compare_within if base.inputs else _programme(found["categories"]),
        **roles,
    )


def guess_role(table: Table, header: str, base: ColumnMap) -> str | None:
    """Return a key of ROLE_KEYS, "scale", "name", "reader", "reply", "decision", or None."""
    if header in table.roles:
        is_aid = table.roles[header] == "entries" and are_aid(header, table.sample(header))
        return None if is_aid else table.roles[header]
    if header in table.used_up or header in table.unheaded:
        return None
    if header in table.votes:
        return "decision"
    kind = kind_of(header)
    if holds_decisions(table, header, base):
        return "decision"
    if holds_replies(table, header):
        return "reply"
    if kind in (Kind.NAME, Kind.READER):
        return kind.name.lower()
    cells = table.sample(header)
    if sum(1 for cell in cells if _PROTECTED_VALUES.fullmatch(cell)) > 0.8 * len(cells):
        return None if kind in (Kind.PRIVATE, Kind.GIVEN_NAME, Kind.FAMILY_NAME) else "groups"
    if _is_only_gpa(table, header):
        return recognised_role("GPA", cells)
    is_group = kind is Kind.PROTECTED and _are_groups(table, header, cells)
    return recognised_role(header, cells, table.share_filled(header)) or (
        "groups" if is_group else None
    )


def _is_only_gpa(table: Table, header: str) -> bool:
    """A “College GPA” may be earned after entry, but not by everybody and with none before it."""
    return (
        says(header, "^(?:(?:current|cumulative|overall) )*(?:college|university) c?gpa$")
        and table.share_filled(header) >= NEARLY_ALL
        and not any(Form.GPA in forms_of(other) for other in table.columns)
    )


def _are_groups(table: Table, header: str, cells: Sequence[str]) -> bool:
    most = _MOST_NUMBERED_GROUPS if mostly(cells, lambda cell: cell[0].isdigit()) else _MOST_GROUPS
    few = len(set(table.columns[header])) <= most or says(header, "school$")
    return few and sum(map(len, cells)) <= _LONGEST_GROUP * len(cells)


def _decisions(tables: Sequence[Table], found: Found, base: ColumnMap) -> dict[str, str]:
    guessed = one_for_each_stage(found, base)
    if base.decisions and "offer" not in base.decisions and not set(base.decisions) <= set(STAGES):
        # The office has its own name for the last stage.
        guessed |= {base.stages[-1]: last} if (last := guessed.pop("offer", None)) else {}
    # A table of decisions alone may head them its own way, and does not rename the cycle's column.
    has_inputs = any(table.find(name) for table in tables for name in base.inputs)
    own = {
        stage: [header]
        for stage, header in guessed.items()
        if has_inputs and header in found[header].columns and not is_vote(header)
    }
    stages = {s: _either(tables, name, own.get(s, [])) for s, name in base.decisions.items()}
    return in_usual_order(stages if stages.keys() >= guessed.keys() else guessed | stages)


def _scale_columns(measures: Sequence[str], scales: Sequence[str]) -> dict[str, str]:
    """Give each GPA, rank or test the scale column whose heading is most like its own."""

    def form_of(scale: str) -> Form:
        return Form.RANK if says(scale, "size") else Form.TEST if says(scale, "test") else Form.GPA

    linked = {}
    for measure in measures:
        words = set(plain_words(measure))
        forms = forms_of(measure) if not says(measure, "percent\\w*|decile") else ()
        fitting = [scale for scale in scales if form_of(scale) in forms]
        fitting = [s for s in fitting if form_of(s) is not Form.TEST or "test" in words]
        named = {scale: set(plain_words(scale)) - _SCALE_WORDS - {"size"} for scale in fitting}
        own = [scale for scale in fitting if named[scale] <= words]
        is_only = len(fitting) == 1 == sum(form_of(fitting[0]) in forms_of(m) for m in measures)
        if own or is_only:
            linked[measure] = max(own or fitting, key=lambda scale: len(named[scale]))
    return linked


def _programme(categories: Found) -> tuple[str, ...]:
    """Return the column of what each applicant first asked to study."""

    def likelihood(header: str) -> tuple[bool, ...]:
        return (
            not says(header, r"second|third|alternat\w+|[2-9]"),
            not says(header, "undergraduate|bachelor"),  # which may be what they studied before
            says(header, "program|major|course|applying|study"),
            not says(header, "degree$|department|faculty"),
            not says(header, "code|id"),
        )

    def makes_groups(header: str) -> bool:
        """Typed freely, a programme may leave most applicants with nobody to be compared with."""
        table = categories[header]
        count = len(set(map(label_key, set(table.columns[header]))))
        return table.share_filled(header) > 0.5 and count <= max(_FEW, len(table.ids) / 5)

    usable = list(filter(makes_groups, categories))
    return (max(usable, key=likelihood),) if usable else ()


def _filled_first(found: Found) -> list[str]:
    """Microsoft Forms has a Name of its own, which is blank or “anonymous” throughout."""
    return sorted(found, key=lambda header: not set(found[header].columns[header]) - _NOBODY)


def _either(tables: Sequence[Table], mapped: str, guessed: list[str]) -> str:
    return mapped if not guessed or any(table.find(mapped) for table in tables) else guessed[0]
