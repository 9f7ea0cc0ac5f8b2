"""Choosing what a report holds, and writing it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from reviewer_app import paths
from reviewer_app.phrases import counted
from reviewer_app.reports import decisions
from reviewer_app.reports.report import Report, headline
from reviewer_app.review.exporting import export_decisions, exporting
from reviewer_app.review.reporting import ReportRequest
from reviewer_app.ui import widgets
from reviewer_app.ui.presenter import Presenter
from reviewer_app.ui.prompts import FormDialog

_FORMATS = {
    ".xlsx": "Excel workbook",
    ".pdf": "PDF committee pack",
    ".html": "Web page committee pack",
    ".csv": "CSV table",
    ".json": "JSON",
}


class ExportDialog(FormDialog):
    def __init__(
        self, parent: QWidget, presenter: Presenter, selection: Sequence[str] | None = None
    ) -> None:
        """`selection` is a committee's; without one, the list on screen is offered."""
        self._presenter, self._home = presenter, parent
        queue, overview = presenter.queue, presenter.overview
        assert queue is not None and overview is not None
        self._only = queue.listed_ids() if selection is None else selection
        self.cases, self.format = QComboBox(), QComboBox()
        self.cases.addItem("The flagged cases", "flagged")
        chosen = "The list on screen" if selection is None else "The selection"
        self.cases.addItem(f"{chosen} ({counted(len(self._only), 'applicant')})", "only")
        self.cases.addItem("Every applicant", "everyone")
        self.cases.setCurrentIndex(int(selection is not None))
        for suffix, words in _FORMATS.items():
            self.format.addItem(words, suffix)
        self.names = QCheckBox("Include applicants' names")
        self.passages = QCheckBox("Include every passage's attention and effect")
        form = QFormLayout()
        form.addRow("&Cases", self.cases)
        form.addRow("&Format", self.format)
        items: list[widgets.Item] = [form, self.names, self.passages]
        if not overview.auditing:
            warning = (
                "A report is not blind: it shows decisions and assessments on applicants "
                "whom you have not read. Exporting is recorded."
            )
            items.append(widgets.label(warning, "notice"))
        super().__init__(parent, "Export cases", "Export…", *items)
        self.passages.setVisible(overview.has_model)
        self.accepted.connect(self._choose_place)

    def _choose_place(self) -> None:
        suffix, cases = self.format.currentData(), self.cases.currentData()
        stem = {"flagged": "Flagged cases", "only": "Selected cases", "everyone": "All applicants"}[
            cases
        ]
        suggested = paths.export_dir() / f"{stem}{suffix}"
        only = self._only if cases == "only" else None
        passages, names = self.passages.isChecked(), self.names.isChecked()
        home, presenter = self._home, self._presenter
        if path := widgets.choose_destination(
            home, "Export cases", suggested, f"{_FORMATS[suffix]} (*{suffix})"
        ):
            export(home, presenter, ReportRequest(path, cases == "everyone", passages, names, only))


class DecisionsDialog(FormDialog):
    def __init__(self, parent: QWidget, presenter: Presenter) -> None:
        self._presenter, self._home = presenter, parent
        self.format = QComboBox()
        for suffix in decisions.SUFFIXES:
            self.format.addItem(_FORMATS[suffix], suffix)
        form = QFormLayout()
        form.addRow("&Format", self.format)
        about = widgets.label(
            "Writes every applicant's ID and decisions with your own files' headings and words, "
            "for your admissions system to take back. Excel and JSON also hold each reader's "
            "decisions and the notes. It is not blind, and exporting is recorded."
        )
        super().__init__(parent, "Export decisions", "Export…", about, form)
        self.accepted.connect(self._choose_place)

    def _choose_place(self) -> None:
        suffix, home, presenter = self.format.currentData(), self._home, self._presenter
        suggested, kind = (
            paths.export_dir() / f"Decisions{suffix}",
            f"{_FORMATS[suffix]} (*{suffix})",
        )
        path = widgets.choose_destination(home, "Export decisions", suggested, kind)
        if path is None:
            return

        def done(count: int) -> None:
            saved = f"The decisions on {counted(count, 'applicant')} are saved as {path}"
            offer_to_open(home, saved, path)

        tasks = presenter.tasks
        # Through the queue first, so that a decision still being saved is in the file.
        tasks.run(
            lambda: partial(export_decisions, presenter.review.store, path),
            lambda work: tasks.start("Exporting", work, done, owner=home),
            owner=home,
        )


def export(parent: QWidget, presenter: Presenter, request: ReportRequest) -> None:
    def done(report: Report) -> None:
        offer_to_open(parent, f"{headline(report)}\n\nSaved as {request.path}", request.path)

    tasks = presenter.tasks
    tasks.run(
        lambda: exporting(presenter.review, request),
        lambda work: tasks.start("Exporting", work, done, owner=parent),
        owner=parent,
    )


def offer_to_open(parent: QWidget, text: str, path: Path) -> None:
    choices = {"Open it": path, "Show its folder": path.parent}
    opens: dict[str, Callable[[], object]] = {
        words: partial(widgets.open_outside, place) for words, place in choices.items()
    }
    widgets.ask(parent, text, opens, decline="Done")
