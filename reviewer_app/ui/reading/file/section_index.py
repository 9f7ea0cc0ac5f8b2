"""The headings of the file on screen, in a row that follows the scroll bar."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTabBar

from reviewer_app.core.phrases import one_line
from reviewer_app.ui.reading.file.page import Page
from reviewer_app.ui.widgets.controls import literal, tooltip

_LONGEST = 22


class SectionIndex(QTabBar):
    def __init__(self, page: Page) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setObjectName("index")
        self.setAccessibleName("Sections")
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setMinimumWidth(1)
        self._page, self._headings = page, list[str]()
        self.tabBarClicked.connect(self.go_to)
        self.currentChanged.connect(self.go_to)
        page.highlighted.connect(self._list)
        page.verticalScrollBar().valueChanged.connect(self._follow)

    def go_to(self, place: int) -> None:
        if 0 <= place < self.count():
            self._page.go_to_section(place)
            with QSignalBlocker(self):
                self.setCurrentIndex(place)

    def _list(self) -> None:
        if (headings := [heading for heading, _ in self._page.sections]) != self._headings:
            self._headings = headings
            with QSignalBlocker(self):
                while self.count():
                    self.removeTab(0)
                for place, heading in enumerate(headings):
                    self.addTab(literal(one_line(heading, _LONGEST)))
                    key = f" (Alt+{place + 1})" * (place < 9)
                    self.setTabToolTip(place, tooltip(heading + key))
        self._follow()

    def _follow(self) -> None:
        page = self._page
        reach = page.verticalScrollBar().value() + page.viewport().height() // 8
        tops = [page.top_of(position) for _, position in page.sections]
        passed = [top for top in tops if top <= reach]
        with QSignalBlocker(self):  # of two that stand side by side, the first
            self.setCurrentIndex(tops.index(passed[-1]) if passed else 0)
