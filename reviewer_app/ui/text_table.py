"""A read-only table of plain text, quick at any length."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from reviewer_app.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()


class _Rows(QAbstractTableModel):
    def __init__(self, headers: Sequence[str], parent: QTableView) -> None:
        super().__init__(parent)
        self.headers = headers
        self.rows: Sequence[Sequence[object]] = ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = str(self.rows[index.row()][index.column()])
        return text if role == Role.DisplayRole else tooltip(text)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        shown = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self.headers[section] if shown else None


class TextTable(QTableView):
    def __init__(self, name: str, headers: Sequence[str]) -> None:
        super().__init__()
        self._model = _Rows(headers, self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(50)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    @property
    def rows(self) -> Sequence[Sequence[object]]:
        return self._model.rows

    @property
    def chosen(self) -> int | None:
        selected = self.selectionModel().selectedRows()
        return selected[0].row() if selected else None

    def show_rows(self, rows: Sequence[Sequence[object]]) -> None:
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        for column in range(self._model.columnCount() - 1):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 18, 260))
