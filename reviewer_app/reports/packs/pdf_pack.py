"""The committee pack as a PDF, laid out by Qt's text engine. It needs no display."""

import sys
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QLocale
from PySide6.QtGui import (
    QFontDatabase,
    QGuiApplication,
    QImage,
    QPageSize,
    QTextDocument,
)

from reviewer_app.core.errors import InputError
from reviewer_app.core.progress import Progress, in_batches
from reviewer_app.core.records import Case
from reviewer_app.reports.charts.drawing import render
from reviewer_app.reports.charts.kinds import LIGHT
from reviewer_app.reports.insights.insight import Section
from reviewer_app.reports.packs.bookmarks import Bookmark, write_with_bookmarks
from reviewer_app.reports.packs.contents import (
    CHART_SCALE,
    CHART_WIDTH,
    footer,
    pack_cases,
    pack_insights,
    parts,
)
from reviewer_app.reports.packs.pdf_pages import GAP, Pages
from reviewer_app.reports.report import Report

_PAPER = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
_LISTED_A_PAGE = 36
_QUOTED = 0.53  # of a page's width
# A first guess at what fills a pixel of a column's height, once its heading has had its room.
_CHARACTERS, _FACTS, _HEADING = 3.3, 1 / 20, 140
_LEAST_ROOM = 260  # for the evidence, however long the notes are


def write(report: Report, path: Path, progress: Progress) -> None:
    _application()
    if not QFontDatabase.families():  # Qt would draw every letter as a box, and report nothing
        raise InputError(
            "No fonts were found, so a PDF would be unreadable. Install a font such as DejaVu "
            "Sans, or export the pack as a web page."
        )
    cases, macros = pack_cases(report, progress), parts(report)
    sections = pack_insights(report, progress)
    # QPdfWriter ignores a failed write, so on a full disk it would pass off a cut file as whole.
    pdf = QBuffer()
    pdf.open(QBuffer.OpenModeFlag.WriteOnly)
    in_the_americas = (
        QLocale.system().measurementSystem() is QLocale.MeasurementSystem.ImperialUSSystem
    )
    paper = QPageSize(_PAPER[report.cover.paper or ("letter" if in_the_americas else "a4")])
    bookmarks: list[Bookmark] = []
    with closing(Pages(pdf, paper, footer(report))) as pages:
        bookmarks.append(Bookmark("Findings", pages.add(pages.document(macros.cover(cases)))))
        pages.turn()
        listed = in_batches(cases, _LISTED_A_PAGE, "Listing the cases", progress)
        for page, some in enumerate(listed):
            first = pages.add(pages.document(macros.listing(some, page * _LISTED_A_PAGE + 1)))
            bookmarks += [] if page else [Bookmark("Cases", first)]
        for done, case in enumerate(cases):
            progress("Writing the pages", done, len(cases))
            pages.turn()
            first = _add_case(pages, macros, case, done + 1)
            bookmarks.append(Bookmark(f"{done + 1}. {case.applicant.id}", first, inner=True))
        for section in sections:
            pages.turn()
            bookmarks.append(
                Bookmark(section.title, _add_insights(pages, macros, section, progress))
            )
        pages.turn()
        bookmarks.append(Bookmark("Appendix", pages.add(pages.document(macros.appendix()))))
    write_with_bookmarks(bytes(pdf.data().data()), bookmarks, path)


@cache
def _application() -> object:
    """Fonts need an application. Without the window's, start one that asks for no display."""
    # Windows always has a desktop, and its offscreen platform finds no fonts.
    platform = "windows" if sys.platform == "win32" else "offscreen"
    return QGuiApplication.instance() or QGuiApplication(["second-reader", "-platform", platform])


def _add_case(pages: Pages, macros: Any, case: Case, number: int) -> int:
    """Show as much evidence as fits the page. Notes are never cut, so they may run on."""
    head = pages.document(macros.case_head(case, number))
    tail = pages.document(macros.notes_and_resolution(case))
    room = pages.body.height() - head.size().height() - tail.size().height() - 2 * GAP
    room, width = max(room, _LEAST_ROOM), pages.body.width()

    def fitted(html: Callable[[int], str], amount: float, width: float) -> QTextDocument:
        while True:
            document = pages.document(html(int(amount)), width=width)
            if (height := document.size().height()) <= room or amount < 1:
                return document
            amount *= 0.93 * room / height

    quoted = fitted(partial(macros.quoted, case), room * _CHARACTERS, width * _QUOTED)
    columns = [] if quoted.isEmpty() else [quoted]
    width -= sum(each.textWidth() + GAP for each in columns)
    columns.append(fitted(partial(macros.side_by_side, case), (room - _HEADING) * _FACTS, width))
    first = pages.add(head)
    pages.add(*columns)
    if not tail.isEmpty():
        pages.add(tail)
    return first


def _add_insights(pages: Pages, macros: Any, section: Section, progress: Progress) -> int:
    """Return the page on which they start."""
    starts = []
    for done, insight in enumerate(section.insights):
        progress("Drawing charts", done, len(section.insights))
        assert insight.chart is not None
        image = QImage.fromData(render(insight.chart, LIGHT, CHART_WIDTH, CHART_SCALE).png)
        html = macros.insight(insight, "chart", "" if done else section.title)
        starts.append(
            pages.add(pages.document(html, image.convertToFormat(QImage.Format.Format_RGB32)))
        )
    return starts[0]
