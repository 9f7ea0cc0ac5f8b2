"""Sets an applicant's file as a document, and converts between its positions and offsets."""

import re
from collections.abc import Sequence
from itertools import batched, groupby
from typing import NamedTuple

from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextListFormat,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.values.activities import Part, is_amount, labelled_parts
from reviewer_app.applicants.values.facts import value_of
from reviewer_app.applicants.values.gaps import is_gap
from reviewer_app.core.records import Applicant, Passage
from reviewer_app.text.entries import DESCRIPTION
from reviewer_app.text.spans import entry_spans
from reviewer_app.ui.widgets.theme import Colours

_PARAGRAPH = re.compile(r"[^\n]*\S[^\n]*")
_SHORT = 100  # characters of context that need no section of their own
_AMOUNT_WIDTH = 5.5  # in points of text
_UNREAD = "Not read by the model"
_BOOK_FACES = ["Charter", "Georgia", "Noto Serif", "P052", "Palatino", "DejaVu Serif"]


class Stretch(NamedTuple):
    """Where a stretch of a field stands in the document."""

    passage: Passage
    first: int
    last: int
    text: str | None  # None where it is not set letter for letter, as with a grade


def utf16_length(text: str) -> int:
    """Qt counts UTF-16 units, where passages count code points."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def book_font(points: float) -> QFont:
    font = QFont(_BOOK_FACES)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPointSizeF(points)
    return font


class Typeset:
    """One applicant's file, written into an empty document."""

    def __init__(
        self,
        document: QTextDocument,
        applicant: Applicant,
        columns: ColumnMap,
        colours: Colours,
        points: float,
    ) -> None:
        self._stretches: dict[str, list[Stretch]] = {}
        self._fields, self._columns, self._points = applicant.fields, columns, points
        self._colours = colours
        self._plain = _format(QFont(), points - 2, colours.text)
        self._quiet = _format(QFont(), points - 2, colours.muted)
        self._heading = _format(QFont(), points - 1.5, colours.accent, bold=True)
        self._prose = _format(book_font(points), points, colours.text)
        self._strong = _format(QFont(), points - 2, colours.text, bold=True)
        self._headings: list[tuple[str, QTextCursor]] = []
        self._cursor = QTextCursor(document)
        self._cursor.beginEditBlock()
        self._set_facts((*columns.compare_within, *columns.categories, *columns.numbers))
        for kind, alike in groupby(filter(self._is_shown, columns.sections), self._kind_of):
            if kind == "facts":
                self._title("Context", _UNREAD)
                self._set_facts(list(alike))
            for fields in batched(alike, 2 if kind == "grades" else 1, strict=False):
                if kind == "grades":
                    self._set_grades(fields)
                else:
                    self._set_text(*fields)
        self._cursor.endEditBlock()

    @property
    def sections(self) -> list[tuple[str, int]]:
        """Each heading and its position."""
        return [(heading, cursor.block().position()) for heading, cursor in self._headings]

    def ranges(self, passage: Passage) -> list[tuple[int, int]]:
        """Return the document positions that show a passage: a range for each paragraph."""
        found = []
        for stretch in self._stretches.get(passage.field, ()):
            start = max(passage.start, stretch.passage.start) - stretch.passage.start
            end = min(passage.end, stretch.passage.end) - stretch.passage.start
            if stretch.text is None and (start < end or stretch.passage == passage):
                found.append((stretch.first, stretch.last))
            elif stretch.text is not None and start < end:
                first = stretch.first + utf16_length(stretch.text[:start])
                found.append((first, first + utf16_length(stretch.text[start:end])))
        return found

    def passage_between(self, first: int, last: int) -> Passage | None:
        """Return the stretch of text that a selection covers, within the first field it touches."""
        for field, stretches in self._stretches.items():
            touched = [
                stretch for stretch in stretches if stretch.first < last and first < stretch.last
            ]
            if touched:
                return Passage(field, _offset(touched[0], first, 0), _offset(touched[-1], last, 1))
        return None

    def _write(self, passage: Passage, style: QTextCharFormat) -> None:
        text = self._fields[passage.field][passage.start : passage.end]
        first = self._cursor.position()
        self._cursor.insertText(text, style)
        self._note(Stretch(passage, first, self._cursor.position(), text))

    def _note(self, stretch: Stretch) -> None:
        self._stretches.setdefault(stretch.passage.field, []).append(stretch)

    def _block(self, above: float, leading: float = 1.6) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(above * self._points)
        # A fixed height keeps lines even where Chinese or an emoji brings in a taller font.
        block.setLineHeight(
            leading * self._points, QTextBlockFormat.LineHeightTypes.FixedHeight.value
        )
        if self._cursor.block().text() or self._cursor.currentList():
            self._cursor.insertBlock(block, self._quiet)
        else:
            self._cursor.setBlockFormat(block)

    def _is_shown(self, field: str) -> bool:
        """A question that was not chosen takes no room, and nor does context that is not there."""
        is_input = field not in self._columns.context
        return bool(self._fields.get(field)) or (
            is_input and is_gap(self._fields, field, self._columns)
        )

    def _kind_of(self, field: str) -> str:
        if field in self._columns.context:
            text = self._fields[field]
            return "facts" if len(text) <= _SHORT and "\n" not in text else "text"
        return "grades" if field in self._columns.grades else "text"

    def _title(self, heading: str, remark: str = "") -> None:
        self._block(1.6)
        self._head(self._cursor, heading)
        self._cursor.insertText(remark and f"   {remark}", self._quiet)

    def _head(self, cursor: QTextCursor, heading: str) -> None:
        block = cursor.blockFormat()
        block.setHeadingLevel(2)
        cursor.setBlockFormat(block)
        cursor.insertText(heading, self._heading)
        # A cursor keeps its place as text is put in before it.
        self._headings.append((heading, QTextCursor(cursor.block())))
        self._headings[-1][1].setKeepPositionOnInsert(True)

    def _set_facts(self, fields: Sequence[str]) -> None:
        columns = self._columns
        for field in dict.fromkeys(fields):
            if field not in self._fields or not self._is_shown(field):
                continue
            self._block(0.2)
            first, text = self._cursor.position(), self._fields[field]
            shown = (
                value_of(self._fields, field, columns).shown if field in columns.numbers else text
            )
            self._cursor.insertText(f"{columns.heading(field)}: ", self._quiet)
            self._cursor.insertText(shown or "left blank", self._plain if text else self._quiet)
            self._note(Stretch(Passage(field, 0, len(text)), first, self._cursor.position(), None))

    def _table(self, rows: int, widths: Sequence[QTextLength], above: float) -> QTextTable:
        shape = QTextTableFormat()
        shape.setBorder(0)
        shape.setBorderCollapse(True)
        shape.setCellPadding(2)
        shape.setTopMargin(above * self._points)
        shape.setBottomMargin(self._points / 2)
        shape.setWidth(_percent(100))
        shape.setColumnWidthConstraints(widths)
        return self._cursor.insertTable(rows, len(widths), shape)

    def _ruled(self, table: QTextTable, row: int, column: int) -> QTextCursor:
        ruled = QTextTableCellFormat()
        ruled.setTopBorder(1)
        ruled.setTopBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        ruled.setTopBorderBrush(QColor(self._colours.line))
        table.cellAt(row, column).setFormat(ruled)
        return table.cellAt(row, column).firstCursorPosition()

    def _set_grades(self, fields: Sequence[str]) -> None:
        """Set one or two fields of grades as tables side by side."""
        grades = [value_of(self._fields, field, self._columns).grades for field in fields]
        table = self._table(1 + max(1, *map(len, grades)), [*map(_percent, (38, 9, 6, 38, 9))], 1)
        placed = []
        for field, pairs, left in zip(fields, grades, (0, 3), strict=False):
            table.mergeCells(0, left, 1, 2)
            self._head(table.cellAt(0, left).firstCursorPosition(), self._columns.heading(field))
            if not pairs:
                typed = self._fields.get(field) or "Left blank"
                table.cellAt(1, left).firstCursorPosition().insertText(typed, self._quiet)
            for row, grade in enumerate(pairs, 1):
                for cell, text in ((left, grade.subject), (left + 1, grade.grade)):
                    self._ruled(table, row, cell).insertText(text, self._plain)
                    placed.append((Passage(field, grade.start, grade.end), row, cell))
        for passage, row, cell in placed:  # only now, since each insertion moves those after it
            filled = table.cellAt(row, cell)
            self._note(Stretch(passage, filled.firstPosition(), filled.lastPosition(), None))
        self._cursor.movePosition(QTextCursor.MoveOperation.End)

    def _set_text(self, field: str) -> None:
        columns, text = self._columns, self._fields.get(field, "")
        self._title(columns.heading(field), _UNREAD * (field in columns.context))
        if not text:
            self._block(0.4)
            self._cursor.insertText("Left blank", self._quiet)
        elif field in columns.entries:
            self._set_entries(field, text)
        else:
            for paragraph in _PARAGRAPH.finditer(text):
                self._block(0.7, 2.15)
                self._write(Passage(field, *paragraph.span()), self._prose)

    def _set_entries(self, field: str, text: str) -> None:
        spans = entry_spans(text)
        parts = [labelled_parts(text[start:end]) for start, end in spans]
        if any(parts):
            self._set_activities([Passage(field, *span) for span in spans], parts)
            return
        bullets = QTextListFormat()
        bullets.setStyle(QTextListFormat.Style.ListDisc)
        self._cursor.document().setIndentWidth(1.5 * self._points)
        for start, end in spans:
            self._block(0.3)
            self._cursor.createList(bullets)
            self._write(Passage(field, start, end), self._plain)

    def _set_activities(self, entries: Sequence[Passage], parts: Sequence[list[Part]]) -> None:
        """One row each. Cells are filled in order, so that no insertion moves an earlier one."""
        amounts = list(dict.fromkeys(p.label for own in parts for p in own if is_amount(p.label)))
        narrow = QTextLength(QTextLength.Type.FixedLength, _AMOUNT_WIDTH * self._points)
        table = self._table(1 + len(entries), [QTextLength(), *[narrow] * len(amounts)], 0.2)
        for column, heading in enumerate(amounts, 1):
            table.cellAt(0, column).firstCursorPosition().insertText(heading, self._quiet)
        for row, (entry, own) in enumerate(zip(entries, parts, strict=True), 1):
            cursor = self._ruled(table, row, 0)
            first, said = cursor.position(), [p for p in own if not is_amount(p.label)]
            names = [part.text for part in said if part.label != DESCRIPTION]
            whole = "" if own else self._fields[entry.field][entry.start : entry.end]
            cursor.insertText(", ".join(names) or whole, self._plain if whole else self._strong)
            for part in said:
                if part.label == DESCRIPTION:
                    cursor.insertText("\u2028" * bool(names) + part.text, self._plain)
            self._note(Stretch(entry, first, cursor.position(), None))
            given = {part.label: part.text for part in own}
            for column, heading in enumerate(amounts, 1):
                self._ruled(table, row, column).insertText(given.get(heading, ""), self._plain)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)


def _percent(share: float) -> QTextLength:
    return QTextLength(QTextLength.Type.PercentageLength, share)


def _offset(stretch: Stretch, position: int, side: int) -> int:
    """The offset of a position in a stretch; `side` picks the end of one that is not verbatim."""
    if stretch.text is None:
        return (stretch.passage.start, stretch.passage.end)[side]
    units = stretch.text.encode("utf-16-le", "surrogatepass")[
        : 2 * max(position - stretch.first, 0)
    ]
    return stretch.passage.start + len(units.decode("utf-16-le", "ignore"))


def _format(font: QFont, points: float, colour: str, *, bold: bool = False) -> QTextCharFormat:
    font.setPointSizeF(points)
    font.setBold(bold)
    style = QTextCharFormat()
    style.setFont(font)
    style.setForeground(QColor(colour))
    return style
