"""The last two steps of every import: plan what a cohort would change, then write it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reviewer_app.applicants.assembly.identity import Doubt, doubts_about
from reviewer_app.applicants.assembly.import_plan import ImportPlan
from reviewer_app.applicants.assembly.later_files import fitted_to
from reviewer_app.applicants.cohort import Cohort
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.core.errors import InputError
from reviewer_app.core.phrases import counted, listed
from reviewer_app.core.progress import Progress, in_batches
from reviewer_app.core.records import Applicant
from reviewer_app.model.bundle import Bundle, check_columns
from reviewer_app.review.admin.configuration import use_bundle
from reviewer_app.review.analysis.doubtful_inputs import chosen_inputs, note_chosen
from reviewer_app.review.sample import is_sample
from reviewer_app.review.session import Review
from reviewer_app.workspace.store import Store


@dataclass(frozen=True)
class Changes:
    """What an import would do."""

    _store: Store
    bundle: Bundle | None
    cohort: Cohort  # with its IDs fitted to the workspace's
    plan: ImportPlan
    remarks: list[str]  # on that fitting
    doubts: list[Doubt]  # that the files hold the same people

    @property
    def are_none(self) -> bool:
        plan = self.plan
        kept = plan.conflicts or plan.blanked or plan.undecided
        return not (plan.new or plan.changed or kept or self.remarks or self.bundle)

    def write(
        self,
        progress: Progress,
        *,
        overwrite: bool = False,
        clear: bool = False,
        same_people: bool = False,
    ) -> ImportPlan:
        if self.doubts and not same_people:
            raise InputError(
                "These files may not hold the people in the workspace, so nothing was imported."
                f"\n{doubt_words(self.doubts, 3)}\nImport another year into a new workspace, and "
                "export a sorted file afresh. If they are the same people, import again with "
                "--same-people."
            )
        cohort = replace(self.cohort, clears=clear)
        held = (self._store.columns() or ColumnMap("")).inputs
        plan = self._store.import_cohort(cohort, overwrite=overwrite, progress=progress)
        note_chosen(
            self._store, [f for f in chosen_inputs(cohort.columns, self.bundle) if f not in held]
        )
        if self.bundle:
            use_bundle(self._store, self.bundle)
        return plan


def plan_import(
    into: Review | Store, cohort: Cohort, bundle: Bundle | None, progress: Progress
) -> Changes:
    store = into._store if isinstance(into, Review) else into
    store.require_director("import applicants")
    held = store.ids()
    fitted = fitted_to(cohort, held)
    if is_sample(held) and not is_sample([each.id for each in fitted.applicants]):
        # The sample's model would assess them.
        raise InputError("This is the fictional sample. Open your own files in a new workspace.")
    if bundle:
        check_columns(bundle, store.columns() or cohort.columns)
    remarks = [problem.message for problem in fitted.problems[len(cohort.problems) :]]
    plan = store.plan_import(fitted, progress=progress)
    differs = plan.changed or plan.conflicts or plan.blanked or plan.undecided
    doubts = _doubts(store, fitted, set(held), progress) if differs else []
    return Changes(store, bundle, fitted, plan, remarks, doubts)


def doubt_words(doubts: Sequence[Doubt], examples: int) -> str:
    return "\n".join(
        "\n  ".join((f"{reason}. For example:", *map(str, changes[:examples])))
        for reason, changes in doubts
    )


def kept_words(plan: ImportPlan) -> str:
    """Say what the files would clear if they were allowed to."""
    parts = (
        (plan.blanked, "a blank where the workspace has text"),
        (plan.undecided, "an undecided code where the workspace has a decision"),
    )
    return " ".join(
        f"The files have {what} for {counted(len(ids), 'applicant')}: {listed(ids, 5)}."
        for ids, what in parts
        if ids
    )


def plan_words(plan: ImportPlan) -> str:
    return (
        f"{len(plan.new):,} new, {len(plan.changed):,} changed, {len(plan.unchanged):,} unchanged"
    )


def _doubts(store: Store, cohort: Cohort, held: set[str], progress: Progress) -> list[Doubt]:
    known = [each for each in cohort.applicants if each.id in held]

    def pairs() -> Iterator[tuple[Applicant, Applicant]]:
        for batch in in_batches(known, 200, "Checking that these are the same people", progress):
            yield from zip(store.applicants([each.id for each in batch]), batch, strict=True)

    return doubts_about(pairs(), cohort.columns, len(held))
