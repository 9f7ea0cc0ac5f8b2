"""Shows what an import would add and change, before anything does."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from reviewer_app.applicants.cohort import Cohort
from reviewer_app.model.bundle import Bundle
from reviewer_app.phrases import counted, listed
from reviewer_app.progress import Progress
from reviewer_app.review.importing import Changes, ImportPlan, changes_from, import_into, plan_words
from reviewer_app.ui.message_boxes import present, tell
from reviewer_app.ui.presenter import Presenter
from reviewer_app.ui.prompts import FormDialog
from reviewer_app.ui.waiting import wait_for
from reviewer_app.ui.widgets import label

_IDS_SHOWN = 500


class ChangesDialog(FormDialog):
    def __init__(self, parent: QWidget, plan: ImportPlan, remarks: Sequence[str]) -> None:
        parts = (
            ("New", plan.new),
            ("Changed", plan.changed),
            ("Decided or noted differently here", plan.conflicts),
        )
        listing = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        listing.setAccessibleName("Applicants that would be added or changed")
        lists = [f"{title}: {listed(ids, _IDS_SHOWN)}" for title, ids in parts if ids]
        listing.setPlainText("\n\n".join((*lists, *remarks[:_IDS_SHOWN])))
        conflicts = counted(len(plan.conflicts), "applicant")
        self.overwrite = QCheckBox(
            f"Replace the decisions and notes made here on {conflicts} with the file's"
        )
        super().__init__(
            parent, "Import", "Import", label(plan_words(plan), "heading"), listing, self.overwrite
        )
        self.overwrite.setVisible(bool(plan.conflicts))


def preview_import(
    parent: QWidget, presenter: Presenter, bundle: Bundle | None, cohort: Cohort
) -> None:
    store, tasks = presenter.review.store, presenter.tasks

    def show(changes: Changes) -> None:
        if changes.are_none and not bundle:
            tell(
                parent,
                "The workspace already holds everything in these files. Nothing has changed.",
            )
            return
        dialog = ChangesDialog(parent, changes.plan, changes.remarks)
        dialog.accepted.connect(lambda: begin(changes.cohort, dialog.overwrite.isChecked()))
        present(dialog)

    def begin(fitted: Cohort, overwrite: bool) -> None:
        def work(progress: Progress) -> ImportPlan:
            return import_into(store, fitted, bundle, overwrite, progress)

        wait_for(
            parent,
            tasks,
            "Importing",
            work,
            lambda plan: presenter.reload(f"Imported: {plan_words(plan)}."),
        )

    wait_for(
        parent, tasks, "Comparing with the workspace", partial(changes_from, store, cohort), show
    )
