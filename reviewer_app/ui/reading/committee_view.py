"""Flagged cases one at a time, full screen and in large type, for a room to resolve."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QWidget

from reviewer_app.core.records import Answer
from reviewer_app.reports.wording import FICTIONAL
from reviewer_app.review.lists.views import View
from reviewer_app.ui.exporting.export_dialog import ExportDialog
from reviewer_app.ui.reading.file.spread import Spread
from reviewer_app.ui.reading.listings import open_history
from reviewer_app.ui.reading.opinions.cards import Opinions
from reviewer_app.ui.reading.opinions.flag_card import FlagCard
from reviewer_app.ui.reading.opinions.reasons import Reasons
from reviewer_app.ui.state.preferences import LivePreferences
from reviewer_app.ui.state.presenter import Presenter
from reviewer_app.ui.widgets.controls import STRETCH, button, column, label, row, scroller
from reviewer_app.ui.widgets.links import Line, LineGroup
from reviewer_app.ui.widgets.message_boxes import present

ANSWER_KEYS = {Answer.STANDS: "1", Answer.CHANGED: "2", Answer.COMMITTEE: "3"}

_ROOM_FOR_LARGE_TEXT = 1100  # pixels of screen


class CommitteeView(QWidget):
    """Steps through the cases that were listed when it opened, whatever is decided meanwhile."""

    def __init__(self, parent: QWidget, presenter: Presenter, preferences: LivePreferences) -> None:
        super().__init__(parent, Qt.WindowType.Window, windowTitle="Committee")
        is_large = max(parent.width(), parent.screen().size().width()) >= _ROOM_FOR_LARGE_TEXT
        self.setObjectName("committee" if is_large else "")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self._presenter, self._on_screen = presenter, ""
        self.selection: dict[str, bool] = {}  # the cases seen so far, and whether each is ticked
        self.count = label(kind="heading", wrap=False)
        self.include = QCheckBox("Include in export" if is_large else "Include")
        self.include.clicked.connect(self._tick)
        self.export = button("Export…", self._export)
        self.contrary = button("Contrary case", presenter.toggle_contrary)
        back, on = (
            button("‹ Back", partial(presenter.step, -1)),
            button("Next ›", partial(presenter.step, 1), "primary"),
        )
        top = row(
            self.count,
            STRETCH,
            self.contrary,
            button("History", partial(open_history, self, presenter)),
            self.include,
            self.export,
            back,
            on,
            button("Leave", self.close),
            spacing=10 if is_large else 3,
        )
        self.spread = Spread(presenter, preferences, enlarge=3 * is_large)
        self.opinions, self.flag = Opinions(), FlagCard(presenter, in_committee=True)
        self.why, self.notes = Reasons(self.spread.first.page.go_to), LineGroup("Notes")
        self._above = column()
        self._beside = column(self.opinions, self.flag, self.why, self.notes, STRETCH, spacing=10)
        self._side = scroller(self._beside)
        self._side.setMinimumWidth(480 if is_large else 300)
        middle = row(self.spread, self._side, spacing=12)
        middle.setStretch(0, 5)
        middle.setStretch(1, 2)
        keys = (
            "← → move  ·  C contrary case  ·  1 it stands  ·  2 change  ·  D another code  · "
            " Ctrl+Z undo  ·  Esc leave"
        )
        fictional = presenter.overview is not None and presenter.overview.fictional
        self.said = label(kind="strong")
        presenter.said.connect(self.said.setText)
        legend = label(f"{keys}  ·  {FICTIONAL}" if fictional else keys, "legend")
        layout = column(
            top,
            self._above,
            middle,
            self.said,
            legend,
            margin=12 if is_large else 2,
            spacing=6 if is_large else 1,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for key, pressed in (
            *((key, partial(presenter.step, 1)) for key in ("Right", "J")),
            *((key, partial(presenter.step, -1)) for key in ("Left", "K")),
            *(
                (ANSWER_KEYS[a], partial(self.flag.resolve, a))
                for a in (Answer.STANDS, Answer.CHANGED)
            ),
            ("D", self.flag.choose_code),
            (QKeySequence.StandardKey.Undo, presenter.undo),
            (QKeySequence.StandardKey.Redo, presenter.redo),
            ("Ctrl+Shift+H", partial(open_history, self, presenter)),
            ("C", presenter.toggle_contrary),
            ("H", partial(self.spread.first.page.next_highlight, 1)),
            ("Esc", self._back_out),
        ):
            QShortcut(QKeySequence(key), self).activated.connect(pressed)
        assert presenter.queue is not None
        self._view_before, presenter.has_agenda = presenter.view, True
        presenter.reading_changed.connect(self._show)
        preferences.changed.connect(self._show)
        presenter.set_view(View(chosen=tuple(presenter.queue.listed_ids()), chosen_title="agenda"))
        self.spread.first.page.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._presenter.has_agenda = False
        self._presenter.set_view(self._view_before)

    def _back_out(self) -> None:
        if self.flag.note.hasFocus():
            self.spread.first.page.setFocus()
        elif self._presenter.beside:
            self._presenter.open_beside(None)
        else:
            self.close()

    def _tick(self) -> None:
        if reading := self._presenter.reading:
            self.selection[reading.case.applicant.id] = self.include.isChecked()
            self._show()

    def _chosen(self) -> list[str]:
        return [id for id, ticked in self.selection.items() if ticked]

    def _export(self) -> None:
        present(ExportDialog(self, self._presenter, self._chosen()))

    def _show(self) -> None:
        presenter, reading = self._presenter, self._presenter.settled
        if reading is None or presenter.queue is None:
            return
        case = reading.case
        if case.applicant.id != self._on_screen:
            self._on_screen = case.applicant.id
            self.said.clear()
        self.count.setText(f"Case {(presenter.position or 0) + 1} of {len(presenter.queue):,}")
        self.include.setChecked(self.selection.setdefault(case.applicant.id, True))
        self.export.setText(f"Export {len(self._chosen())}…")
        self.export.setEnabled(bool(self._chosen()))
        self.contrary.setEnabled(bool(case.contrary or presenter.pair))
        self._arrange(paired=presenter.pair is not None)
        self.opinions.show_reading(reading)
        self.flag.show_reading(reading)
        self.why.show_reading(reading)
        notes = [each for each in (reading.note, *case.notes) if each.text and not each.passage]
        self.notes.show_lines([Line(f"{each.person}: {each.text}") for each in notes])
        self.spread.show_files()

    def _arrange(self, *, paired: bool) -> None:
        """A pair of files takes the whole width, and the flag goes above it."""
        home = self._above if paired else self._beside
        if home.indexOf(self.flag) < 0:
            home.insertWidget(int(not paired), self.flag)
        self.flag.lie_flat(paired)
        self._side.setVisible(not paired)
