"""The one door to a workspace. Each method is one transaction, and any thread may call it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Concatenate, Self

from sqlalchemy import Connection

from reviewer_app.applicants.assembly.import_plan import ImportPlan
from reviewer_app.applicants.cohort import Cohort, Document, fingerprint
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.core.errors import InputError
from reviewer_app.core.progress import Progress, batches, quiet
from reviewer_app.core.records import Applicant, CacheKind, Decision, Note, Rating, Resolution
from reviewer_app.workspace.casework import decisions, notes, ratings, resolutions, undoing
from reviewer_app.workspace.database import Database
from reviewer_app.workspace.queries import audit_log, office, search
from reviewer_app.workspace.queries.cache import load_cached, put_cached
from reviewer_app.workspace.queries.keys import key_of, known_keys
from reviewer_app.workspace.sqlite import backups, retention
from reviewer_app.workspace.sqlite.database import FileDatabase
from reviewer_app.workspace.submissions import importing, loading
from reviewer_app.workspace.submissions.loading import Roster


class Store:
    def __init__(self, database: Database, person: str, *, is_director: bool = True) -> None:
        self.database = database
        self.location = database.location
        self.person = person
        self.is_committee = not isinstance(database, FileDatabase)
        self.is_director = is_director

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def read[**P, T](
        self, job: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call one of this package's queries, which takes a connection first."""
        return self.database.run(lambda connection: job(connection, *args, **kwargs))

    def write[**P, T](
        self, job: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call one of this package's changes, all or nothing."""
        return self.database.run(lambda connection: job(connection, *args, **kwargs), write=True)

    def _write_about[T](self, applicant_id: str, job: Callable[..., T], *args: object) -> T:
        return self.database.run(
            lambda connection: job(connection, *args), write=True, about=applicant_id
        )

    def require_director(self, action: str) -> None:
        """Refuse early and plainly what the server would refuse anyway."""
        if not self.is_director:
            raise InputError(f"Only a director of this committee can {action}. Ask one of them.")

    # The office

    def columns(self) -> ColumnMap | None:
        return self.read(office.load_columns)

    def setting(self, key: str, *, personal: bool = False) -> Any:
        return self.read(office.load_setting, self.person if personal else "", key)

    def set_setting(self, key: str, value: object, *, personal: bool = False) -> None:
        self.write(office.save_setting, self.person, self.person if personal else "", key, value)

    def remember(self, key: str, value: object) -> None:
        """Save a setting that was worked out. Nobody chose it, so it is not for the record."""
        self.write(office.save_unlogged, "", key, value)

    def bundle(self) -> bytes | None:
        """Return the bundle's content. A committee's readers get None."""
        return self.read(office.load_bundle) if self.is_director else None

    def bundle_digest(self) -> str | None:
        return self.read(office.bundle_digest)

    def bundle_stage(self) -> str | None:
        return self.read(office.bundle_stage)

    def set_bundle(self, content: bytes, digest: str, stage: str) -> None:
        """Keep a bundle. Its assessments are blind until a decision at `stage`."""
        self.write(office.save_bundle, self.person, content, digest, stage)

    # Applicants

    def plan_import(self, cohort: Cohort, *, progress: Progress = quiet) -> ImportPlan:
        return self.read(importing.plan_import, cohort, progress)

    def import_cohort(
        self, cohort: Cohort, *, overwrite: bool = False, progress: Progress = quiet
    ) -> ImportPlan:
        """Merge a cohort in. Decisions made in the app are kept, unless `overwrite` is set."""
        self.require_director("import applicants")
        ids = [applicant.id for applicant in cohort.applicants]
        if isinstance(self.database, FileDatabase) and self.read(known_keys, ids):
            backups.back_up(self.database, retention.BEFORE_IMPORT, progress)
        return self.write(importing.import_cohort, self.person, cohort, overwrite, progress)

    def change_columns(
        self, before: ColumnMap, after: ColumnMap, reread: Cohort | None, progress: Progress
    ) -> None:
        self.require_director("change the columns' roles")
        if isinstance(self.database, FileDatabase) and reread:
            backups.back_up(self.database, retention.BEFORE_IMPORT, progress)
        self.write(importing.change_columns, self.person, before, after, reread, progress)

    def ids(self) -> list[str]:
        return self.read(loading.load_ids)

    def roster(self) -> Roster:
        return self.read(loading.load_roster)

    def applicants(self, ids: Iterable[str]) -> list[Applicant]:
        """Return these applicants in the order asked, each with the office's decisions."""
        return [
            applicant
            for batch in batches(list(ids))
            for applicant in self.read(loading.load_applicants, batch)
        ]

    def search(self, text: str) -> set[str]:
        return self.read(search.search, text)

    def document(self, applicant_id: str, field: str) -> Document | None:
        return self.read(loading.load_document, applicant_id, field)

    def document_fields(self, applicant_id: str) -> list[str]:
        return self.read(loading.document_fields, applicant_id)

    # What people say. `after` is the version last seen in the same slot, or 0 for none.

    def decide(self, decision: Decision, *, after: int, model: str = "") -> Decision:
        """Append a decision. `model` is the digest of the bundle that the person was shown."""
        return self._write_about(decision.applicant_id, decisions.decide, decision, after, model)

    def undo(self, target: Decision, reason: str = "", model: str = "") -> Decision:
        """Bring back what stood before `target`, unless a newer decision has taken its place."""
        about = target.applicant_id
        return self._write_about(about, undoing.undo_all, self.person, [target], reason, model)[0]

    def decisions(self, applicant_id: str | None = None) -> list[Decision]:
        """Return the current decision of each slot; with no ID, of every reader's own slot."""
        ids = None if applicant_id is None else [applicant_id]
        return list(self.read(decisions.current, ids).values())

    def history(self, applicant_id: str) -> list[Decision]:
        return self.read(decisions.history, [applicant_id])

    def rate(self, rating: Rating, *, after: int) -> Rating:
        return self._write_about(rating.applicant_id, ratings.rate, rating, after)

    def reveal(self, applicant_id: str, stage: str, model: str = "") -> None:
        self._write_about(applicant_id, decisions.reveal, self.person, applicant_id, stage, model)

    def reveals(self) -> set[tuple[str, str]]:
        return self.read(decisions.revealed, self.person)

    def save_note(self, note: Note, *, after: int) -> Note:
        return self._write_about(note.applicant_id, notes.save_note, note, after)

    def delete_note(self, note: Note) -> None:
        self._write_about(note.applicant_id, notes.delete_note, note)

    def notes(self, applicant_id: str | None = None) -> list[Note]:
        return self.read(notes.load_notes, applicant_id)

    def resolve(
        self,
        resolution: Resolution,
        *,
        after: int,
        decision: Decision | None = None,
        decision_after: int = 0,
    ) -> Resolution:
        """Answer a flag and, in the same transaction, change the decision behind it."""

        def both(connection: Connection) -> Resolution:
            if decision is not None:
                shown = office.bundle_digest(connection) or ""
                decisions.decide(connection, decision, decision_after, shown)
            return resolutions.resolve(connection, resolution, after)

        return self.write(both)

    def resolutions(self) -> list[Resolution]:
        return list(self.read(resolutions.latest_resolutions).values())

    # Derived results

    def cached(
        self, kind: CacheKind, made_by: str, ids: Iterable[str] | None = None
    ) -> dict[str, bytes]:
        """Return the stored results that `made_by` made, by applicant ID."""
        return self.read(load_cached, kind, made_by, None if ids is None else list(ids))

    def put_cached(
        self,
        kind: CacheKind,
        made_by: str,
        values: Mapping[str, bytes],
        made_from: Sequence[Applicant] = (),
    ) -> None:
        """Keep results, except for anyone in `made_from` whose file has changed since."""
        columns = self.columns() if made_from else None
        fingerprints = {one.id: fingerprint(one, columns) for one in made_from} if columns else {}
        # In several transactions, so that a decision never waits long behind a large put.
        for batch in batches(list(values.items()), 4000):
            self.write(put_cached, kind, made_by, dict(batch), fingerprints)

    # The record

    def log(
        self, action: str, detail: Mapping[str, object] = {}, *, applicant_id: str | None = None
    ) -> None:
        """Record what the store cannot see. `detail` is beyond erasure: put no ID or name in it."""

        def append(connection: Connection) -> None:
            key = None if applicant_id is None else key_of(connection, applicant_id)
            audit_log.append(connection, self.person, action, detail, key)

        self.write(append)

    def revision(self) -> int:
        """Return a number that changes with each entry in the record, and with a restore."""
        return self.read(audit_log.revision)

    def changed_since(self, revision: int) -> set[str] | None:
        """Return whose decisions, notes or resolutions changed, or None if anything may have."""
        return self.read(audit_log.changed_since, revision)
