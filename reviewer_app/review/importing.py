"""Adding a cohort to a workspace."""

from reviewer_app.applicants.cohort import Cohort
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.errors import InputError
from reviewer_app.model.bundle import Bundle, check_columns
from reviewer_app.progress import Progress
from reviewer_app.review.configuring import use_bundle
from reviewer_app.review.sample import is_sample
from reviewer_app.workspace.importing import ImportPlan
from reviewer_app.workspace.store import Store


def known_columns(store: Store | None, bundle: Bundle | None) -> ColumnMap | None:
    return (store.columns() if store else None) or (bundle.columns if bundle else None)


def plan_import(store: Store, cohort: Cohort, progress: Progress) -> ImportPlan:
    _refuse_mixing(store, cohort)
    return store.plan_import(cohort, progress=progress)


def import_into(
    store: Store, cohort: Cohort, bundle: Bundle | None, overwrite: bool, progress: Progress
) -> ImportPlan:
    _refuse_mixing(store, cohort)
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


def _refuse_mixing(store: Store, cohort: Cohort) -> None:
    """Keep real applicants out of the sample, where its model would assess them."""
    held = store.roster().ids
    if is_sample(held) and not is_sample([each.id for each in cohort.applicants]):
        raise InputError("This is the fictional sample. Open your own files in a new workspace.")
