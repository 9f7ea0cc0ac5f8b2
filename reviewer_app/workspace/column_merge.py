"""One column map for a workspace that is filled from several files."""

from msgspec.structs import replace

from reviewer_app.applicants.column_map import ColumnMap

_ROLES = ("essays", "entries", "grades", "numbers", "categories", "groups")
_USUAL_STAGES = ("shortlist", "recommendation", "offer")


def merge_columns(stored: ColumnMap, given: ColumnMap) -> ColumnMap:
    """Keep what the workspace knows. A column that the new map names takes its new role."""
    named = {field for role in _ROLES for field in getattr(given, role)}
    merged = {}
    for role in (*_ROLES, "compare_within", "trusted"):
        now = getattr(given, role)
        kept = [field for field in getattr(stored, role) if field in now or field not in named]
        merged[role] = tuple(dict.fromkeys((*kept, *now)))
    return replace(
        stored,
        name=stored.name or given.name,
        reader=stored.reader or given.reader,
        decisions=_merge_stages(stored.decisions, given.decisions),
        prompts={**stored.prompts, **given.prompts},
        **merged,
    )


def _merge_stages(stored: dict[str, str], given: dict[str, str]) -> dict[str, str]:
    headers = {**given, **stored}
    order = list(given if stored.keys() < given.keys() else {**stored, **given})
    if len(order) > len(stored) and set(order) <= set(_USUAL_STAGES):
        order.sort(key=_USUAL_STAGES.index)
    return {stage: headers[stage] for stage in order}
