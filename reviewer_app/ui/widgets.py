"""Small building blocks. Text goes to the screen through these, so that it stays plain text."""

import html
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QIcon, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFileDialog,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QWidget,
)

from reviewer_app import paths

STRETCH = None
Item = QWidget | QLayout | None


def label(text: str = "", kind: str = "", *, wrap: bool = True) -> QLabel:
    """`kind` is one of those in resources/window.qss: title, heading, caption, muted, notice..."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("kind", kind)
    return made


def set_kind(widget: QWidget, kind: str) -> None:
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().polish(widget)


def button(text: str, pressed: Callable[[], object], kind: str = "") -> QPushButton:
    """`kind` is primary, compact, link or nothing."""
    made = QPushButton(literal(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def action(
    menu: QMenu,
    text: str,
    triggered: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey | None = None,
) -> QAction:
    made = menu.addAction(text)
    if isinstance(shortcut, str):
        made.setShortcut(QKeySequence(shortcut))
    elif shortcut is not None:
        made.setShortcuts(shortcut)
    made.triggered.connect(lambda: triggered())
    return made


def literal(text: str) -> str:
    """For a button, tab or menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """For a tooltip, which would otherwise guess at markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def card(*items: Item, margin: int = 10, spacing: int = 5) -> QFrame:
    made = QFrame()
    made.setProperty("kind", "card")
    made.setLayout(column(*items, margin=margin, spacing=spacing))
    return made


def scroller(layout: QLayout) -> QScrollArea:
    """A frameless area that scrolls up and down only."""
    inside = QWidget()
    inside.setLayout(layout)
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setWidget(inside)
    return made


def present(dialog: QDialog) -> None:
    """Show a dialog over its window, without a nested event loop, and free it when it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def tell(parent: QWidget, text: str, *, problem: bool = False) -> None:
    icon = QMessageBox.Icon.Warning if problem else QMessageBox.Icon.Information
    present(_message_box(parent, text, icon))


def ask(
    parent: QWidget, text: str, choices: dict[str, Callable[[], object]], decline: str = "Cancel"
) -> None:
    """Put a question with one button a choice, and one that does nothing."""
    box = _message_box(parent, text, QMessageBox.Icon.Question)
    for words, chosen in choices.items():
        choice = box.addButton(literal(words), QMessageBox.ButtonRole.AcceptRole)
        choice.clicked.connect(lambda _=False, chosen=chosen: chosen())
    box.addButton(QMessageBox.StandardButton.Cancel).setText(decline)
    present(box)


def choose_files(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(start or paths.export_dir()), kinds)
    return [Path(name) for name in names]


def choose_file(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start or paths.export_dir()), kinds)
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(paths.export_dir()))
    return Path(name) if name else None


def choose_destination(parent: QWidget, title: str, suggested: Path, kinds: str) -> Path | None:
    """`kinds` is a Qt name filter with one suffix a kind; a name typed without one gets it."""
    name, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), kinds)
    if not name:
        return None
    path = Path(name)
    if f"*{path.suffix.lower()})" in kinds and path.suffix:
        return path
    completed = Path(name + (kind.rpartition("*")[2].rstrip(")") or suggested.suffix))
    if completed.exists():
        # The dialog asked about replacing the name as typed, not this one.
        return choose_destination(parent, title, completed, kinds)
    return completed


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item)
        elif item is not None:
            box.addLayout(item)
    return box


def _message_box(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Second Reader")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def open_outside(path: Path) -> None:
    """Open a file or folder in the program that the system has for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))


def app_icon() -> QIcon:
    return QIcon(str(paths.RESOURCES / "icons" / "second-reader.png"))
