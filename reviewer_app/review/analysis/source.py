"""What an analysis reads from and caches in: a workspace, or files that are held only in memory."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from reviewer_app.applicants.cohort import Cohort
from reviewer_app.applicants.roster import Roster
from reviewer_app.core.records import Applicant, CacheKind


class Source(Protocol):
    def applicants(self, ids: Sequence[str]) -> list[Applicant]: ...
    def cached(
        self, kind: CacheKind, made_by: str, ids: Sequence[str] | None = None
    ) -> dict[str, bytes]: ...
    def put_cached(
        self,
        kind: CacheKind,
        made_by: str,
        values: Mapping[str, bytes],
        made_from: Sequence[Applicant] = (),
    ) -> None: ...
    def setting(self, key: str) -> Any: ...
    def set_setting(self, key: str, value: Any) -> None: ...
    def remember(self, key: str, value: Any) -> None: ...


class Unsaved:
    """A Source that writes nothing to disk."""

    def __init__(self, applicants: Sequence[Applicant]) -> None:
        self._applicants = {applicant.id: applicant for applicant in applicants}
        self._derived: dict[tuple[str, str], dict[str, bytes]] = {}
        self._settings: dict[str, Any] = {}

    def applicants(self, ids: Sequence[str]) -> list[Applicant]:
        return [self._applicants[id] for id in ids]

    def cached(
        self, kind: CacheKind, made_by: str, ids: Sequence[str] | None = None
    ) -> dict[str, bytes]:
        held = self._derived.get((kind, made_by), {})
        return dict(held) if ids is None else {id: held[id] for id in ids if id in held}

    def put_cached(
        self,
        kind: CacheKind,
        made_by: str,
        values: Mapping[str, bytes],
        made_from: Sequence[Applicant] = (),
    ) -> None:
        self._derived.setdefault((kind, made_by), {}).update(values)

    def setting(self, key: str) -> Any:
        return self._settings.get(key)

    def set_setting(self, key: str, value: Any) -> None:
        self._settings[key] = value

    remember = set_setting


def roster_of(cohort: Cohort) -> Roster:
    applicants, columns = cohort.applicants, cohort.columns
    return Roster(
        ids=[each.id for each in applicants],
        keys=list(range(len(applicants))),
        names=[each.name for each in applicants],
        readers=[each.reader for each in applicants],
        fingerprints=[""] * len(applicants),  # nothing outlives the run, so nothing goes stale
        labels={
            field: [each.fields.get(field, "") for each in applicants]
            for field in (*columns.labels, *filter(None, [columns.reply]))
        },
        outcomes={
            stage: [each.decisions.get(stage) for each in applicants] for stage in columns.decisions
        },
        codes={
            stage: [each.codes.get(stage, "") for each in applicants] for stage in columns.decisions
        },
    )
