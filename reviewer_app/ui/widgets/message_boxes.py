"""Telling a person something, or putting a question to them."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QMessageBox,
    QWidget,
)

from reviewer_app.ui.widgets.controls import column, literal, scroller

_FRAME = QSize(0, 32)  # the title bar


def present(dialog: QDialog) -> None:
    """Show a dialog over its window, without a nested event loop, and free it when it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if not isinstance(dialog, QMessageBox):
        _fit_the_screen(dialog)
    dialog.open()


def _fit_the_screen(dialog: QDialog) -> None:
    """Shrink a dialog that the screen has no room for, and scroll what cannot shrink."""
    room, parent = dialog.screen().availableSize() - _FRAME, dialog.parentWidget()
    room = room.expandedTo(parent.window().size()) if parent else room
    is_sized = dialog.testAttribute(Qt.WidgetAttribute.WA_Resized)
    least = dialog.minimumSizeHint()
    wanted = (dialog.size() if is_sized else dialog.sizeHint()).expandedTo(dialog.minimumSize())
    if wanted.expandedTo(least).boundedTo(room) == wanted.expandedTo(least):
        return
    if least.height() > room.height() and (layout := dialog.layout()):
        dialog.setLayout(column(scroller(layout)))
    dialog.setMinimumWidth(min(dialog.minimumWidth(), room.width()))
    dialog.resize(wanted.boundedTo(room))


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


def _message_box(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Second Reader")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
