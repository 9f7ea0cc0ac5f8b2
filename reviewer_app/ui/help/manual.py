"""The manual, as the Help menu shows it."""

import re
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QTextBrowser,
    QWidget,
)

from reviewer_app.core.paths import MANUAL
from reviewer_app.ui.widgets.controls import button, column, label, row
from reviewer_app.ui.widgets.theme import theme

GUIDE = MANUAL / "guide.md"
_MARGIN = 20


class ManualPage(QTextBrowser):
    """One page of Markdown. It follows no link by itself, and loads only the manual's images."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.path = GUIDE
        self.setAccessibleName("Page of the manual")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._fitted_width = 0
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self._set_again)
        theme().changed.connect(self._set_again)

    def show_page(self, path: Path) -> None:
        self.path, self._fitted_width = path, self.width()
        self.document().clear()  # forgets the images, which were scaled for an earlier width
        self.setMarkdown(path.read_text(encoding="utf-8"))
        self.document().setDocumentMargin(_MARGIN)
        _space_out(self.document())

    def target(self, link: QUrl) -> Path | None:
        """The file of the manual that a link on this page leads to, if it leads to one."""
        if not link.isRelative() or link.host():
            return None
        path = (self.path.parent / link.path()).resolve() if link.path() else self.path
        return path if path.is_relative_to(MANUAL.resolve()) and path.is_file() else None

    def go_to_heading(self, fragment: str) -> None:
        for block in _blocks(self.document()):
            slug = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == fragment:
                self.setTextCursor(QTextCursor(block))
                self.scroll_to(int(self.document().documentLayout().blockBoundingRect(block).top()))
                return

    def scroll_to(self, position: int) -> None:
        self.document().size()  # finishes the layout, so that the scroll bar has its full range
        self.verticalScrollBar().setValue(position)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        path = self.target(QUrl(name))
        image = QImage(str(path)) if path else QImage()
        ratio = self.devicePixelRatioF()
        room = int((self.viewport().width() - 2 * _MARGIN - 4) * ratio)
        if image.width() > room > 0:
            image = image.scaledToWidth(room, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted_width not in (0, self.width()):
            self._resized.start()

    def _set_again(self) -> None:
        """Images and the colour of links are fixed when a page is set."""
        share = self.verticalScrollBar().value() / self.document().size().height()
        self.show_page(self.path)
        self.scroll_to(round(share * self.document().size().height()))


class Manual(QDialog):
    """Stays open beside the window, so that it can be followed step by step."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Guide")
        self._paths = sorted(MANUAL.resolve().glob("*.md"), key=_place_in_contents)
        self._trail: list[tuple[Path, int]] = []
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setSpacing(3)
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(230)
        self.contents.addItems([_title(path) for path in self._paths])
        self.contents.currentRowChanged.connect(lambda place: self._visit(self._paths[place]))
        self.page = ManualPage()
        self.page.anchorClicked.connect(self._follow)
        self.back = button("Back", self._go_back)
        self.search = QLineEdit(placeholderText="Find on this page", clearButtonEnabled=True)
        self.search.setAccessibleName("Find on this page")
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.remark = label(kind="muted")
        self.remark.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        foot = row(self.remark, button("Close", self.accept))
        foot.setStretch(0, 1)
        reading = column(row(self.back, self.search), self.page)
        self.setLayout(column(row(self.contents, reading), foot, margin=12))
        self.resize(parent.size().boundedTo(self.screen().availableSize()) * 0.9)
        self.show()
        QTimer.singleShot(0, self, lambda: self._show(self._paths[0]))  # after it is on screen
        self.page.setFocus()

    def _follow(self, link: QUrl) -> None:
        path = self.page.target(link)
        if path is None or path.suffix != ".md":
            self.remark.setText(f"That is outside this guide, so is not opened: {link.toString()}")
            return
        self._visit(path)
        self.page.go_to_heading(link.fragment())

    def _visit(self, path: Path) -> None:
        self._trail.append((self.page.path, self.page.verticalScrollBar().value()))
        self._show(path)

    def _go_back(self) -> None:
        path, position = self._trail.pop()
        self._show(path)
        self.page.scroll_to(position)

    def _show(self, path: Path) -> None:
        self.page.show_page(path)
        self.remark.clear()
        self.back.setEnabled(bool(self._trail))
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._paths.index(path) if path in self._paths else -1)

    def _find(self) -> None:
        words = self.search.text()
        if not (found := self.page.find(words)):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            found = self.page.find(words)
        self.remark.setText(f"“{words}” is not on this page." if words and not found else "")


def show_manual(parent: QWidget) -> None:
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.raise_()
    manual.activateWindow()


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def _place_in_contents(path: Path) -> tuple[bool, bool, str]:
    """The guide, then the pages that it links to, then those for engineers."""
    linked = f"]({path.name}" in GUIDE.read_text(encoding="utf-8")
    return path.name != GUIDE.name, not linked, _title(path)


def _blocks(document: QTextDocument) -> list[QTextBlock]:
    return [document.findBlockByNumber(number) for number in range(document.blockCount())]


def _space_out(document: QTextDocument) -> None:
    """Qt sets Markdown tight, and lets a long line of code widen the whole page."""
    whole = QTextCursor(document)
    whole.beginEditBlock()
    for block in _blocks(document):
        shape = block.blockFormat()
        shape.setNonBreakableLines(False)
        if shape.headingLevel() and block.blockNumber():
            shape.setTopMargin(24)
        QTextCursor(block).setBlockFormat(shape)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            table = frame.format()
            table.setCellPadding(5)
            table.setTopMargin(8)
            table.setBottomMargin(8)
            frame.setFormat(table)
    whole.endEditBlock()
