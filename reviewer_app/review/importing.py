"""Adding a cohort to a workspace."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewer_app.applicants.cohort import Cohort
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.later_files import fitted_to
from reviewer_app.errors import InputError
from reviewer_app.model.bundle import Bundle, check_columns
from reviewer_app.progress import Progress
from reviewer_app.review.configuring import use_bundle
from reviewer_app.review.sample import is_sample
from reviewer_app.workspace.import_plan import ImportPlan
from reviewer_app.workspace.store import Store


def known_columns(store: Store | None, bundle: Bundle | None) -> ColumnMap | None:
    return (store.columns() if store else None) or (bundle.columns if bundle else None)


class Changes(NamedTuple):
    """What an import would do."""

    cohort: Cohort  # with its IDs fitted to the workspace's
    plan: ImportPlan
    remarks: list[str]  # on that fitting

    @property
    def are_none(self) -> bool:
        return not (self.plan.new or self.plan.changed or self.plan.conflicts or self.remarks)


def changes_from(store: Store, cohort: Cohort, progress: Progress) -> Changes:
    held = store.roster().ids
    fitted = fitted_to(cohort, held)
    _refuse_mixing(held, fitted)
    remarks = [problem.message for problem in fitted.problems[len(cohort.problems) :]]
    return Changes(fitted, store.plan_import(fitted, progress=progress), remarks)


def import_into(
    store: Store, cohort: Cohort, bundle: Bundle | None, overwrite: bool, progress: Progress
) -> ImportPlan:
    _refuse_mixing(store.roster().ids, cohort)
    if bundle:
        check_columns(bundle, store.columns() or cohort.columns)
    plan = store.import_cohort(cohort, overwrite=overwrite, progress=progress)
    if bundle:
        use_bundle(store, bundle)
    return plan


def plan_words(plan: ImportPlan) -> str:
    return (
        f"{len(plan.new):,} new, {len(plan.changed):,} changed, {len(plan.unchanged):,} unchanged"
    )


def _refuse_mixing(held: Sequence[str], cohort: Cohort) -> None:
    """Keep real applicants out of the sample, where its model would assess them."""
    if is_sample(held) and not is_sample([each.id for each in cohort.applicants]):
        raise InputError("This is the fictional sample. Open your own files in a new workspace.")
