"""The reading room: the queue, the file and the opinions, from left to right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QPoint, Qt
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QComboBox, QMenu, QSplitter, QStackedWidget, QWidget

from reviewer_app.applicants.cohort import passages_of
from reviewer_app.core.records import Answer, Outcome, Passage
from reviewer_app.review.lists.views import RANKED, View
from reviewer_app.review.overview import Overview
from reviewer_app.review.reading.notes import mark, unmark
from reviewer_app.ui.reading.file.spread import Spread
from reviewer_app.ui.reading.listings import open_history
from reviewer_app.ui.reading.opinions.pane import SidePane
from reviewer_app.ui.reading.opinions.what_if_dialog import WhatIfDialog
from reviewer_app.ui.reading.precedent_dialog import open_precedent
from reviewer_app.ui.reading.queue.pane import QueuePane
from reviewer_app.ui.state.preferences import LivePreferences
from reviewer_app.ui.state.presenter import Presenter
from reviewer_app.ui.widgets.controls import STRETCH, action, button, column, label
from reviewer_app.ui.widgets.message_boxes import ask, present
from reviewer_app.ui.widgets.prompts import ask_text

HIGHLIGHT_VIEWS = {
    "reasons": "Reasons",
    "attention": "Attention",
    "effect": "Effect",
    "off": "No highlights",
}
_LEAST_WIDTH = 660
_ROOM_FOR_THREE = 1000  # panes; in less, the list is shown only by itself


class Room(QSplitter):
    def __init__(self, presenter: Presenter, preferences: LivePreferences) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._presenter, self._preferences = presenter, preferences
        self._fresh = True  # no file has been shown yet
        self.queue = QueuePane(presenter, preferences)
        self.views = QComboBox()
        self.views.setAccessibleName("Highlights")
        for view, words in HIGHLIGHT_VIEWS.items():
            self.views.addItem(words, view)
        self.views.activated.connect(lambda: preferences.set(highlights=self.views.currentData()))
        previous = button("‹", partial(presenter.step, -1), "compact")
        previous.setAccessibleName("Previous applicant")
        previous.setToolTip("Previous applicant (K)")
        following = button("Next ›", partial(presenter.step, 1), "compact")
        following.setToolTip("Next applicant (J)")
        self._list = button("List", self.queue.toggle_width, "compact")
        self._list.setToolTip("Show the list of applicants (L)")
        self.spread = Spread(presenter, preferences, self.views, self._list, previous, following)
        self.empty = label(kind="heading")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._centre = QStackedWidget()
        self._centre.setMinimumWidth(340)
        self.setMinimumWidth(_LEAST_WIDTH)
        nothing = QWidget()
        nothing.setLayout(column(STRETCH, self.empty, STRETCH, margin=60))
        self._centre.addWidget(nothing)
        self._files, files = column(self.spread, spacing=0), QWidget()
        self._files.setStretch(0, 1)
        files.setLayout(self._files)
        self._centre.addWidget(files)
        self.side = SidePane(presenter, preferences)
        for pane in (self.queue, self._centre, self.side):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)
        self.setSizes([310, 676, 380])
        self.restoreState(QByteArray(preferences.current.layout.get("room", b"")))
        self.side.hide()
        self.spread.first.page.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.spread.first.page.customContextMenuRequested.connect(self._page_menu)
        self.side.passage_chosen.connect(lambda: self.spread.first.tabs.setCurrentIndex(0))
        self.side.passage_chosen.connect(self.spread.first.page.go_to)
        self.side.precedent_chosen.connect(
            lambda each: open_precedent(self, presenter, each, self.spread.first.points)
        )
        self.side.what_if_chosen.connect(self.what_if)
        self.side.rubric.finished.connect(self.spread.first.page.setFocus)
        self.queue.widened.connect(self._change_width)
        presenter.reading_changed.connect(self._show)
        presenter.queue_changed.connect(self._explain_emptiness)
        preferences.changed.connect(self._show)

    @property
    def acts_on_list(self) -> bool:
        """Whether a key is meant for the selection, and not for one file that is on screen."""
        return self.queue.table.wide or (
            self.queue.isVisible() and self.queue.table.selected_count > 1
        )

    @property
    def is_narrow(self) -> bool:
        return self.width() < _ROOM_FOR_THREE

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.is_narrow != (event.oldSize().width() < _ROOM_FOR_THREE):
            self._show()
        super().resizeEvent(event)

    def decide(self, outcome: Outcome | None) -> None:
        if self.acts_on_list:
            self.queue.decide(outcome)
        else:
            self.side.decisions.press_key(outcome)

    def choose_code(self) -> None:
        if self.acts_on_list:
            self.queue.decide()
        else:
            self.side.decisions.pop_up()

    def resolve(self, answer: Answer) -> None:
        if self._centre.isVisible():
            self.side.flag.resolve(answer)

    def begin_rating(self) -> None:
        self._close_pair()
        if self.side.isVisible() and self.side.rubric.begin():
            self.side.scroller.ensureWidgetVisible(self.side.rubric)
        elif not self._presenter.review.rules.rubric:
            self._presenter.said.emit("There is no rubric yet. A director sets one under Office.")

    def _close_pair(self) -> None:
        if self._presenter.beside:
            self._presenter.open_beside(None)
            self.side.show()

    def next_section(self, by: int) -> None:
        self.spread.first.go_to_section(self.spread.first.index.currentIndex() + by)

    def _change_width(self) -> None:
        self._presenter.open_beside(None)
        self._show()
        (self.queue.table if self.queue.table.wide else self.spread.first.page).setFocus()

    def next_highlight(self, by: int) -> None:
        highlight = self.spread.first.page.next_highlight(by)
        self._presenter.said.emit(
            highlight.style.words if highlight else "There are no highlights to go to."
        )

    def next_passage(self, by: int) -> None:
        if reading := self._presenter.settled:
            passages = passages_of(reading.case.applicant, reading.columns)
            self.spread.first.page.next_passage(passages, by)

    def _page_menu(self, point: QPoint) -> None:
        page = self.spread.first.page
        menu = QMenu(page)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for words, act in (("Mark and comment…", self.mark_selection), ("Copy", page.copy)):
            action(menu, words, act).setEnabled(page.textCursor().hasSelection())
        menu.popup(page.viewport().mapToGlobal(point))

    def cycle_highlights(self) -> None:
        self._preferences.set(
            highlights=self.views.itemData((self.views.currentIndex() + 1) % self.views.count())
        )

    def begin_search(self) -> None:
        if self.spread.first.shows_document:
            self.spread.first.documents.search.setFocus()
            return
        self._presenter.open_beside(None)
        self._preferences.set(hide_queue=False)
        if self.is_narrow and not self.queue.table.wide:
            self.queue.toggle_width()
        self.queue.show()
        self.queue.search.setFocus()
        self.queue.search.selectAll()

    def begin_note(self) -> None:
        self._close_pair()
        self.side.scroller.ensureWidgetVisible(self.side.note)
        self.side.note.setFocus()
        self.side.note.moveCursor(QTextCursor.MoveOperation.End)

    def offer_reveal(self) -> None:
        if (reading := self._presenter.settled) and reading.blind:
            reveal = partial(self._presenter.reveal, reading.case.applicant.id)
            question = (
                "See the model's assessment and other people's decisions before making your "
                "own? This is recorded."
            )
            ask(self, question, {"Reveal": reveal})

    def what_if(self) -> None:
        if (reading := self._presenter.settled) and reading.can_try:
            present(WhatIfDialog(self, self._presenter, reading))
        else:
            self._presenter.said.emit("What-if needs the model's assessment to be on screen.")

    def show_history(self) -> None:
        open_history(self, self._presenter)

    def back_out(self) -> None:
        """Leave a text box or a document, or else close the applicant alongside."""
        if self._presenter.beside and not self.side.note.hasFocus():
            self._presenter.open_beside(None)
        self.spread.first.tabs.setCurrentIndex(0)
        self.spread.first.page.setFocus()

    def mark_selection(self) -> None:
        """Mark the selected text, or change or remove the mark that is there."""
        presenter, passage = self._presenter, self.spread.first.page.selected_passage()
        if presenter.settled is None or presenter.reading is None or passage is None:
            presenter.said.emit("Select some text in the file first, then mark it.")
            return
        applicant_id, review = presenter.reading.case.applicant.id, presenter.review

        def annotate(place: Passage, text: str = "") -> None:
            def save(typed: str) -> None:
                presenter.change(lambda: mark(review, applicant_id, place, typed), "Mark saved.")

            ask_text(self, "Mark a passage", "Your comment, if any", save, text, optional=True)

        note = presenter.reading.mark_at(passage)
        if note is None or note.passage is None:
            annotate(passage)
            return
        choices: dict[str, Callable[[], object]] = {
            "Change the comment": partial(annotate, note.passage, note.text),
            "Remove the mark": partial(
                presenter.change, partial(unmark, review, note), "Mark removed."
            ),
        }
        ask(self, "You have marked this passage already.", choices)

    def _show(self) -> None:
        reading = self._presenter.reading
        self.views.setCurrentIndex(self.views.findData(self._preferences.current.highlights))
        # Two files side by side need the width.
        wide, paired = self.queue.table.wide, self._presenter.pair is not None
        is_put_away = self._preferences.current.hide_queue or (self.is_narrow and bool(reading))
        self.queue.setVisible(wide or not (paired or is_put_away))
        self._list.setVisible(self.is_narrow and not paired)
        self._centre.setVisible(not wide)
        self.views.setVisible(not (paired or self.is_narrow))
        first_file = reading is not None and self._fresh
        self.side.setVisible(reading is not None and not wide and not paired)
        if (home := self._files if paired else self.side.cards).indexOf(self.side.flag) < 0:
            home.insertWidget(0, self.side.flag)
            self.side.flag.lie_flat(paired)
        self._centre.setCurrentIndex(int(reading is not None))
        if reading is not None:
            self.side.show_reading(reading)
            self.spread.show_files()
        if first_file:
            self._fresh = False
            self.spread.first.page.setFocus()

    def _explain_emptiness(self) -> None:
        presenter = self._presenter
        if presenter.overview and presenter.queue is not None and not presenter.queue:
            self.empty.setText(
                _why_empty(presenter.overview, presenter.view, presenter.queue.counts["all"])
            )


def _why_empty(overview: Overview, view: View, applicants: int) -> str:
    if applicants == 0:
        if overview.can_audit:
            return (
                "No applicants yet. Drop their files here, or choose File > Import applicant files."
            )
        return "No applicants are assigned to you yet. Ask your director."
    if view.filters or view.search.strip() or view.chosen is not None:
        return "Nobody matches. Choose Clear, above the list, to see everyone again."
    if view.show in RANKED:
        if not overview.can_audit:
            return (
                "In a committee, the director reviews the flags. Choose Everyone to go on reading."
            )
        if not overview.analysed:
            return "The flags are being worked out. To read meanwhile, choose Everyone."
        if overview.auditing:
            return "Nothing in this list is flagged at this stage. Insights shows the whole cycle."
        return (
            "None of the files that you have decided is flagged. Choose Audit to see the "
            "office's flags."
        )
    return {
        "mine": "No files carry your name yet. Choose Everyone, or set your name under Edit.",
        "undecided": "Everyone is decided. Choose Flagged to see who deserves a second look.",
        "waitlisted": "No waitlisted file that you can see looks like a clear offer.",
        "resolved": "No flag has been resolved yet. Choose Flagged to start.",
    }[view.show]
