"""A table in which some cells open a menu. No cell is a widget, so 500 columns cost little."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from reviewer_app.review.import_choices import Choice, ChoiceRow
from reviewer_app.ui.theme import theme
from reviewer_app.ui.widgets import literal, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_OPENING_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _Lines(QAbstractTableModel):
    def __init__(self, parent: QTableView, headings: Sequence[str]) -> None:
        super().__init__(parent)
        self.headings = headings
        self.lines: Sequence[ChoiceRow] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self.headings[section] if is_heading else None

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.lines[index.row()][index.column()]
        if role == Role.DisplayRole:
            return cell.chosen if isinstance(cell, Choice) else cell
        if role == Role.ToolTipRole and isinstance(cell, str):
            return tooltip(cell) or None
        if role == Role.AccessibleDescriptionRole and isinstance(cell, Choice):
            return "Press Space to change"
        return None


class _ChoicePainter(QStyledItemDelegate):
    """Draws a choice as a drop-down box."""

    def __init__(self, parent: QTableView, lines: _Lines) -> None:
        super().__init__(parent)
        self._view, self._lines = parent, lines

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._lines.lines[index.row()][index.column()]
        if not isinstance(cell, Choice):
            super().paint(painter, option, index)
            return
        colours = theme().colours
        is_current = self._view.hasFocus() and self._view.currentIndex() == index
        box = self._view.visualRect(index).adjusted(3, 3, -4, -4)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent if is_current else colours.edge))
        ground = colours.selected if is_current else colours.window
        painter.setBrush(QColor(colours.notice if cell.is_open else ground))
        painter.drawRoundedRect(box.toRectF().translated(0.5, 0.5), 4, 4)
        painter.setPen(QColor(colours.text))
        inside, middle = box.adjusted(7, 0, -6, 0), Qt.AlignmentFlag.AlignVCenter
        words = painter.fontMetrics().elidedText(
            cell.chosen, Qt.TextElideMode.ElideRight, inside.width() - 12
        )
        painter.drawText(inside, middle | Qt.AlignmentFlag.AlignLeft, words)
        painter.drawText(inside, middle | Qt.AlignmentFlag.AlignRight, "▾")
        painter.restore()


class ChoiceTable(QTableView):
    edited = Signal(object)  # an import_choices.Edit

    def __init__(self, name: str, widths: dict[str, int]) -> None:
        """`widths` gives each heading's width in letters. The last column takes what is left."""
        super().__init__()
        self._lines = _Lines(self, list(widths))
        self.setModel(self._lines)
        self.setItemDelegate(_ChoicePainter(self, self._lines))
        self.setAccessibleName(name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 16)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for position, letters in enumerate(widths.values()):
            self.setColumnWidth(position, letters * self.fontMetrics().horizontalAdvance("n"))
        self.clicked.connect(self._offer)

    @property
    def lines(self) -> Sequence[ChoiceRow]:
        return self._lines.lines

    def show_lines(self, lines: Sequence[ChoiceRow]) -> None:
        current, scrolled = self.currentIndex(), self.verticalScrollBar().value()
        self._lines.beginResetModel()
        self._lines.lines = lines
        self._lines.endResetModel()
        self.setCurrentIndex(self._lines.index(current.row(), current.column()))
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _OPENING_KEYS or not self._offer(self.currentIndex()):
            super().keyPressEvent(event)

    def _offer(self, index: QModelIndex) -> bool:
        cell = self.lines[index.row()][index.column()] if index.isValid() else ""
        if not isinstance(cell, Choice):
            return False
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for words, edit in cell.options.items():
            option = menu.addAction(literal(words))
            option.triggered.connect(lambda _=False, edit=edit: self.edited.emit(edit))
            if words == cell.chosen:
                menu.setActiveAction(option)
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
        return True
