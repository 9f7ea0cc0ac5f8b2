"""An applicant's file with its heading and legend, in the reading room or before a committee."""

import html
from collections.abc import Sequence
from functools import cached_property, partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QStackedWidget, QTabBar, QWidget

from reviewer_app.applicants.cohort import Document
from reviewer_app.core.phrases import one_line
from reviewer_app.reports.reasons import SHADING_MEANING
from reviewer_app.reports.wording import ATTENTION_MEANING, EFFECT_MEANING
from reviewer_app.review.reading.applicant import Reading, document
from reviewer_app.ui.reading.file import highlight_styles
from reviewer_app.ui.reading.file.document_view import DocumentView
from reviewer_app.ui.reading.file.highlight_styles import Highlight, HighlightStyle
from reviewer_app.ui.reading.file.page import USUAL_POINTS, MarginMap, Page
from reviewer_app.ui.reading.file.section_index import SectionIndex
from reviewer_app.ui.state.preferences import LivePreferences
from reviewer_app.ui.state.presenter import Presenter
from reviewer_app.ui.widgets.controls import column, label, literal, row
from reviewer_app.ui.widgets.theme import theme

_MEANINGS = {"reasons": SHADING_MEANING, "attention": ATTENTION_MEANING, "effect": EFFECT_MEANING}
_LEAST_HEIGHT, _ROOM_FOR_ALL = 120, 320


class FilePane(QFrame):
    def __init__(
        self, presenter: Presenter, preferences: LivePreferences, *tools: QWidget, enlarge: int = 0
    ) -> None:
        super().__init__()
        self.setProperty("kind", "paper")
        self.setMinimumHeight(_LEAST_HEIGHT)
        self._presenter, self._preferences, self._enlarge = presenter, preferences, enlarge
        self._reading: Reading | None = None
        self.title = label(kind="heading")
        self.title.setMinimumWidth(1)  # a long ID must not widen the window
        self.subtitle = label(kind="muted")
        self.legend = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)  # our words alone
        self.legend.setProperty("kind", "legend")
        self.legend.setAccessibleName("Legend")
        self.page = Page()
        self.page.zoomed.connect(preferences.zoom)
        self.map = MarginMap(self.page)
        self.who, self.measures = label(kind="strong"), label()
        self.index = SectionIndex(self.page)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("The form and its documents")
        self.tabs.setMinimumWidth(1)
        self.tabs.currentChanged.connect(self._turn_to)
        heading = row(self.title, *tools)
        heading.setStretch(0, 1)
        self._about = QWidget()
        self._about.setLayout(column(self.who, self.measures, spacing=2))
        top = column(heading, self.subtitle, self._about, self.tabs, spacing=2)
        top.setContentsMargins(18, 8, 10, 0)
        index, form = row(self.index), QWidget()
        index.setContentsMargins(10, 0, 10, 0)
        inside = column(index, row(self.page, self.map, spacing=0), self.legend, spacing=0)
        inside.setStretch(1, 1)
        form.setLayout(inside)
        self._shown = QStackedWidget()
        self._shown.addWidget(form)
        layout = column(top, self._shown, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @cached_property
    def documents(self) -> DocumentView:
        made = DocumentView()
        self._shown.addWidget(made)
        return made

    @property
    def shows_document(self) -> bool:
        return self.tabs.currentIndex() > 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where height is short, the file itself comes first."""
        for each in (self._about, self.legend):
            each.setVisible(self.height() >= _ROOM_FOR_ALL)

    def next_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count())

    def go_to_section(self, place: int) -> None:
        self.tabs.setCurrentIndex(0)
        self.index.go_to(place)

    def show_reading(
        self, reading: Reading, subtitle: str, compared: Sequence[Highlight] | None = None
    ) -> None:
        """With `compared`, those highlights take the place of the model's."""
        colours, applicant = theme().colours, reading.case.applicant
        self.title.setText(self._preferences.title_of(applicant.id, applicant.name))
        self.subtitle.setText(subtitle)
        self.subtitle.setVisible(bool(subtitle))
        self._show_summary(reading)
        self._list_documents(reading)
        self.page.show_file(applicant, reading.columns, self.points)
        view = self._preferences.current.highlights
        if view == "attention" and not reading.columns.prose:
            view = "effect"  # attention is over passages, and this table has none
        if compared is None:
            shaded = highlight_styles.model_highlights(reading.case, reading.columns, view, colours)
            self.legend.setText(_model_legend(reading, view, shaded))
        else:
            shaded = list(compared)
            self.legend.setText(
                _swatches(
                    [highlight_styles.alike_style(colours), highlight_styles.differs_style(colours)]
                )
            )
        marks = highlight_styles.mark_highlights([*reading.case.notes, *reading.marks], colours)
        hits = highlight_styles.search_highlights(applicant, self._presenter.view.search, colours)
        self.page.highlight([*shaded, *marks, *hits])

    @property
    def points(self) -> int:
        return USUAL_POINTS + self._preferences.current.zoom + self._enlarge

    def _show_summary(self, reading: Reading) -> None:
        who, measures, among = reading.summary
        self.who.setText(who)
        self.measures.setText("  ·  ".join(each.replace(" ", "\u00a0") for each in measures))
        self.measures.setToolTip(among and f"“Above” counts {among} who gave that measure.")
        for each in (self.who, self.measures):
            each.setVisible(bool(each.text()))

    def _list_documents(self, reading: Reading) -> None:
        before, self._reading = self._reading, reading
        is_same = before and before.case.applicant.id == reading.case.applicant.id
        if before and is_same and before.documents == reading.documents:
            return
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for heading in ("Form", *map(reading.columns.heading, reading.documents)):
                self.tabs.addTab(literal(one_line(heading, 30)))
        self.tabs.setVisible(bool(reading.documents))
        if self._shown.currentIndex():
            self._turn_to(0)

    def _turn_to(self, tab: int) -> None:
        if (reading := self._reading) is None or tab < 1:
            if self._shown.currentIndex():
                self._shown.setCurrentIndex(0)
                self.page.setFocus()
                self.documents.clear()
            return
        applicant, field = reading.case.applicant, reading.documents[tab - 1]

        def show(found: Document) -> None:
            now = self._reading and self._reading.case.applicant.id, self.tabs.currentIndex()
            if now == (applicant.id, tab):
                text = applicant.fields.get(field, "")
                self.documents.show_document(found.content, text, self.points)
                self._shown.setCurrentWidget(self.documents)
                self.documents.setFocus()

        load = partial(document, self._presenter.review, applicant.id, field)
        self._presenter.tasks.run(load, show, owner=self)


def _model_legend(reading: Reading, view: str, shaded: Sequence[Highlight]) -> str:
    colours = theme().colours
    if reading.model_stage is None:
        return "Highlights come from a model, and this workspace has none yet."
    if reading.blind:
        return "Highlights appear once you have decided."
    if view == "off":
        return "Highlights are off."
    if reading.case.explanation is None:
        return (
            "The model is reading this file…" if reading.pending else "No highlights for this file."
        )
    unread = (
        [highlight_styles.UNREAD]
        if any(each.style is highlight_styles.UNREAD for each in shaded)
        else []
    )
    if view == "attention":
        key = [highlight_styles.shade_style(level, 0, colours) for level in (1, 2, 3)]
    else:
        key = [highlight_styles.shade_style(n, sign, colours) for sign in (1, -1) for n in (1, 3)]
    caveat = reading.caveat and f" <b>{html.escape(reading.caveat)}</b>"
    return f"{_swatches(key + unread)}<br>{html.escape(_MEANINGS[view])}{caveat}"


def _swatches(key: Sequence[HighlightStyle]) -> str:
    colours = theme().colours

    def swatch(style: HighlightStyle) -> str:
        css = f"background-color: {style.background or colours.window}; color: {colours.text};"
        if style.faded:
            css += "text-decoration: line-through;"
        words = f" {style.symbol} {style.words} ".replace("  ", " ").replace(" ", "&nbsp;")
        return f"<span style='{css}'>{words}</span>"

    return " &nbsp;".join(map(swatch, key))
