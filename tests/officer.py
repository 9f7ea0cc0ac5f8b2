"""Works the real window as a person would: by keys, clicks and menus.

Shared by the end-to-end tests, the window benchmark and the screenshot script.
"""

import time
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from reviewer_app.ui.shell.main_window import MainWindow


class Officer:
    patience = 180  # seconds

    def __init__(self, name="Reader One", size=(1366, 728)):
        self.window = MainWindow()
        self.window.preferences.set(person=name)
        self.window.showNormal()
        self.window.resize(*size)
        self.settle()

    @property
    def presenter(self):
        return self.window.presenter

    @property
    def room(self):
        return self.window.view.room

    @property
    def page(self):
        return self.room.spread.first.page

    @property
    def reading(self):
        return self.presenter.reading

    def until(self, condition, seconds=None):
        deadline = time.monotonic() + (seconds or self.patience)
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if condition():
                return
            assert time.monotonic() < deadline, f"Timed out. On screen:\n{self.words()}"
            time.sleep(0.001)

    def is_busy(self):
        return not self.window.tasks.idle

    def settle(self, seconds=None):
        """Wait until no work is in hand or about to start."""
        calm = []

        def is_calm():
            if self.is_busy():
                calm.clear()
                return False
            soon = any(t.isActive() and t.isSingleShot() for t in self.window.findChildren(QTimer))
            calm[:] = [] if soon else [*calm, True]
            return len(calm) > 12

        self.until(is_calm, seconds)

    def front(self):
        """The window or dialog that keys and clicks go to."""
        return QApplication.activeModalWidget() or self.window

    def dialog(self):
        front = self.front()
        return front if isinstance(front, QDialog) else None

    def press(self, keys, wait=True):
        front = self.front()
        if QApplication.activeWindow() is not front:
            front.activateWindow()
            self.until(lambda: QApplication.activeWindow() is front, 5)
        QTest.keySequence(QApplication.focusWidget() or front, QKeySequence(keys))
        if wait:
            self.settle()

    def type(self, text, into=None):
        box = into or QApplication.focusWidget()
        box.setFocus()
        QTest.keyClicks(box, text)
        self.settle()

    def click(self, words, wait=True):
        """Click the visible button or link whose text starts with these words."""
        found = [
            each
            for each in self.front().findChildren(QWidget)
            if isinstance(each, QAbstractButton) or getattr(each, "follow", None)
            if each.isVisible() and each.isEnabled()
            if each.text().replace("&", "").startswith(words)
        ]
        assert found, (
            f"Nothing to click says {words!r}. In front:\n{self.words(self.front())[-3000:]}"
        )
        target = min(found, key=lambda each: len(each.text()))
        if isinstance(target, QAbstractButton):
            target.click()
        else:
            QTest.mouseClick(target, Qt.MouseButton.LeftButton)
        if wait:
            self.settle()

    def decide(self, outcome):
        """Click the first button that has this meaning, whatever the office calls it."""
        buttons = self.room.side.decisions.buttons
        next(each for code, each in buttons.items() if code.outcome == outcome).click()
        self.settle()

    def menu(self, words, wait=True):
        (found,) = [
            a for a in self.window.findChildren(QAction) if a.text().replace("&", "") == words
        ]
        assert found.isEnabled(), f"{words} is disabled"
        found.trigger()
        if wait:
            self.settle()

    def pick(self, box, words, wait=True):
        (index,) = [i for i in range(box.count()) if box.itemText(i).startswith(words)]
        box.setCurrentIndex(index)
        box.activated.emit(index)
        if wait:
            self.settle()

    def choosing(self, *paths):
        """Answer the system's file dialog, the one part that cannot be driven."""
        names = [str(path) for path in paths]
        return mock.patch.multiple(
            QFileDialog,
            getOpenFileNames=lambda *_: (names, ""),
            getExistingDirectory=lambda *_: names[0],
            getOpenFileName=lambda *_: (names[0], ""),
            getSaveFileName=lambda *_: (names[0], f"(*{Path(names[0]).suffix})"),
        )

    def open_files(self, *paths, passphrase=""):
        with self.choosing(*paths):
            self.click("Open applicant files")
        self.click("Continue")
        if passphrase:
            self.type(passphrase, self.dialog().passphrase)
            self.type(passphrase, self.dialog().again)
        self.click("Create")

    def import_files(self, *paths):
        with self.choosing(*paths):
            self.menu("Import applicant files…")
        self.click("Continue")

    def open_workspace(self, path):
        with self.choosing(path):
            self.menu("Open a workspace…")

    def export(self, path, kind, cases="The flagged"):
        self.click("Export")
        self.pick(self.dialog().cases, cases)
        self.pick(self.dialog().format, kind)
        with self.choosing(path):
            self.click("Export…")
        self.click("Done")

    def confirm(self, reason, code=None):
        """Answer the question that comes before a change to the office's decision."""
        dialog = self.dialog()
        if code:
            self.pick(dialog.code, code)
        self.type(reason, dialog.reason)
        self.press("Return")

    def listed(self):
        return self.presenter.queue.listed_ids()

    def words(self, within=None):
        """Every piece of text that can be seen, hovered over or read aloud."""
        found = []
        for each in (within or self.window).findChildren(QWidget):
            if each.isVisible():
                found += [each.toolTip(), each.accessibleDescription(), *_words_of(each)]
        return "\n".join(filter(None, found))

    def leave(self):
        for dialog in self.window.findChildren(QDialog):
            dialog.done(0)
        self.window.close()
        self.until(lambda: not self.window.isVisible(), 30)
        self.window.deleteLater()
        self.until(lambda: True)


def _words_of(widget):
    if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
        return [widget.text()]
    if isinstance(widget, QTextEdit | QPlainTextEdit):
        return [widget.toPlainText()]
    if isinstance(widget, QComboBox):
        return [widget.itemText(index) for index in range(widget.count())]
    if isinstance(widget, QAbstractItemView) and (model := widget.model()):
        role = Qt.ItemDataRole
        across = 1 if widget.inherits("QListView") else model.columnCount()
        return [
            value if isinstance(value, str) else value.name()
            for row in range(min(model.rowCount(), 200))
            for column in range(across)
            for each in (role.DisplayRole, role.ToolTipRole, role.ForegroundRole)
            if (value := model.index(row, column).data(each)) is not None
        ]
    return []
