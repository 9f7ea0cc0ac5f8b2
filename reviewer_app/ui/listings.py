"""Read-only tables in a dialog: the keyboard shortcuts, and one applicant's history."""

from collections.abc import Iterable, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from reviewer_app.records import Decision
from reviewer_app.reports.wording import outcome_words, stage_words
from reviewer_app.ui.message_boxes import present, tell
from reviewer_app.ui.tables import TextTable
from reviewer_app.ui.widgets import STRETCH, button, column, row


class Listing(QDialog):
    def __init__(
        self, parent: QWidget, title: str, headers: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.table = TextTable(title, headers)
        self.table.show_rows(rows)
        self.setLayout(
            column(self.table, row(STRETCH, button("Close", self.accept, "primary")), margin=12)
        )
        self.resize(680, 560)


_KEY_NAMES = {".": "Full stop", ",": "Comma"}


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    rows = [
        (
            each.text().replace("&", "").rstrip("…"),
            each.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
        )
        for each in actions
        if not each.shortcut().isEmpty()
    ]
    rows = [(words, _KEY_NAMES.get(keys, keys)) for words, keys in rows]
    present(Listing(parent, "Keyboard shortcuts", ("To do this", "Press"), rows))


def show_history(parent: QWidget, decisions: Sequence[Decision]) -> None:
    rows = [
        (
            f"{each.at.astimezone():%d %b %Y, %H:%M}" if each.at else "",
            stage_words(each.stage),
            each.person,
            outcome_words(each.outcome) if each.outcome else "Taken back",
            _circumstances(each),
        )
        for each in decisions
    ]
    if rows:
        present(
            Listing(
                parent, "History of decisions", ("When", "Stage", "Who", "Decision", "How"), rows
            )
        )
    else:
        tell(parent, "No decision that you can see has been recorded on this applicant yet.")


def _circumstances(decision: Decision) -> str:
    if decision.imported:
        return "Imported"
    return "For the office" if decision.for_office else "Blind" if decision.blind else "Not blind"
