"""An open PDF's pages, and the documents that Qt's text engine lays out on them."""

import math
from functools import cache

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from reviewer_app.reports.charts.kinds import LIGHT
from reviewer_app.reports.packs.contents import TEMPLATES

GAP = 14  # between documents
_MARGINS = QMarginsF(48, 42, 48, 63)  # in pixels, at 96 an inch
_FAMILIES = ["Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Nimbus Sans", "Arial"]
_NO_FONT = "Some characters here have no font on this computer; the HTML pack keeps them."


@cache
def _style_sheet() -> str:
    return (TEMPLATES / "pack.css").read_text(encoding="utf-8")


@cache
def _font(pixels: int) -> QFont:
    font = QFont(_FAMILIES)
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setPixelSize(pixels)
    return font


class Pages:
    """An open PDF, to which documents are added from the top of a page down."""

    def __init__(self, pdf: QBuffer, paper: QPageSize, footer_text: str) -> None:
        self.body = QRectF(paper.rectPixels(96)).marginsRemoved(_MARGINS)
        self._footer = QRectF(self.body.left(), self.body.bottom() + 8, self.body.width(), 18)
        self._footer_text = footer_text
        self._metrics = QFontMetrics(_font(12))
        self._writer = QPdfWriter(pdf)
        self._writer.setTitle("Second Reader committee pack")
        self._writer.setCreator("Second Reader")
        self._writer.setPageSize(paper)
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(96)
        self._painter = QPainter(self._writer)
        self._painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        self._number, self._used, self._warned = 1, 0.0, False
        self._draw_footer()

    def close(self) -> None:
        self._painter.end()

    def document(self, html: str, chart: QImage | None = None, width: float = 0) -> QTextDocument:
        document = QTextDocument(undoRedoEnabled=False)
        document.setLayoutEnabled(False)  # or each of these settings lays it out again
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        document.setDefaultFont(_font(12))
        document.setDefaultStyleSheet(_style_sheet())
        if chart is not None:
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("chart"), chart)
        document.setTextWidth(width or self.body.width())
        document.setHtml(f"<body>{html}</body>")
        document.setLayoutEnabled(True)
        return document

    def turn(self) -> None:
        """Start whatever comes next on a new page."""
        self._used = math.inf

    def add(self, *columns: QTextDocument) -> int:
        """Add documents side by side, below the last if they fit. Return their first page."""
        height, body = max(each.size().height() for each in columns), self.body
        for each in columns if height > body.height() else ():
            each.setPageSize(QSizeF(each.textWidth(), body.height()))
        count = max(each.pageCount() for each in columns)
        for page in range(count):
            if page or (self._used and self._used + height > body.height()):
                self._new_page()
            shown = QRectF(0, page * body.height(), body.width(), body.height())
            self._painter.save()
            self._painter.translate(body.left(), body.top() + self._used - shown.top())
            for each in columns:
                each.drawContents(self._painter, shown)
                self._painter.translate(each.textWidth() + GAP, 0)
            self._painter.restore()
        self._used += height + GAP
        self._warn_of_missing_glyphs("".join(each.toPlainText() for each in columns))
        return self._number - count

    def _new_page(self) -> None:
        self._writer.newPage()
        self._number, self._used, self._warned = self._number + 1, 0.0, False
        self._draw_footer()

    def _draw_footer(self) -> None:
        self._painter.setFont(_font(10))
        self._painter.setPen(QColor(LIGHT.muted))
        room = round(self._footer.width()) - 70
        text = self._painter.fontMetrics().elidedText(
            self._footer_text, Qt.TextElideMode.ElideRight, room
        )
        self._painter.drawText(self._footer, Qt.AlignmentFlag.AlignLeft, text)
        self._painter.drawText(self._footer, Qt.AlignmentFlag.AlignRight, f"Page {self._number}")

    def _warn_of_missing_glyphs(self, text: str) -> None:
        """Qt draws a box for such a character and reports nothing."""
        letters = (each for each in set(text) if not each.isascii() and each.isalnum())
        if not self._warned and not all(self._metrics.inFontUcs4(ord(each)) for each in letters):
            self._warned = True
            self._painter.drawText(
                self._footer.translated(0, 14), Qt.AlignmentFlag.AlignLeft, _NO_FONT
            )
