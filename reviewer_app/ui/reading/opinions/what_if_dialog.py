"""Leave out passages or change a grade, and see the assessment move."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from reviewer_app.applicants.values.activities import wording_of
from reviewer_app.core.records import Assessment, Passage
from reviewer_app.reports.reasons import points_of
from reviewer_app.reports.wording import assessment_words
from reviewer_app.review.reading.applicant import Reading
from reviewer_app.review.reading.what_if import Dial, assess_changed, dials_of
from reviewer_app.ui.reading.opinions.cards import Opinion
from reviewer_app.ui.state.presenter import Presenter
from reviewer_app.ui.widgets.controls import STRETCH, button, column, label, row, scroller
from reviewer_app.ui.widgets.prompts import text_box


class WhatIfDialog(QDialog):
    def __init__(self, parent: QWidget, presenter: Presenter, reading: Reading) -> None:
        super().__init__(parent)
        self.setWindowTitle("What if")
        self.resize(980, 620)
        self._presenter, self._applicant = presenter, reading.case.applicant
        assert reading.case.explanation and reading.case.assessment
        self.before, self.after = Opinion(), Opinion()
        _say(self.before, "As submitted", reading.case.assessment)
        _say(self.after, "With your changes", reading.case.assessment)
        weights = sorted(reading.case.explanation.passages, key=lambda each: -abs(each.effect))
        self._passages = [each.passage for each in weights]
        self.passages = QListWidget()
        self.passages.setWordWrap(True)
        self.passages.setSpacing(2)
        self.passages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.passages.setAccessibleName("Passages to keep")
        for weight in weights:
            text = " ".join(wording_of(weight.passage.text_in(self._applicant)).split())
            points = points_of(weight.effect, reading.case.assessment.probability or 0)
            item = QListWidgetItem(f"{points:+.1f}  {text}".replace("-", "−", points < 0))
            item.setCheckState(Qt.CheckState.Checked)
            self.passages.addItem(item)
        self.passages.itemChanged.connect(self._assess)
        form = QFormLayout()
        self.dials = [
            (dial, self._control(dial)) for dial in dials_of(self._applicant, reading.columns)
        ]
        for dial, control in self.dials:
            form.addRow(label(dial.label), control)
        facts = scroller(form)
        sides = row(spacing=14)
        if self.dials:
            sides.addLayout(column(label("Change a grade or a number", "caption"), facts), 2)
        if weights:
            caption = "Untick a passage to leave it out. In points: + is for, − against"
            sides.addLayout(column(label(caption, "caption"), self.passages), 3)
        safe = label(
            "This is a trial on a copy. The applicant's file does not change.", "muted", wrap=False
        )
        foot = row(
            safe,
            STRETCH,
            button("Start again", self._reset),
            button("Close", self.accept, "primary"),
        )
        layout = column(row(self.before, self.after), sides, foot, margin=14, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _control(self, dial: Dial) -> QComboBox | QLineEdit:
        if not dial.choices:
            box = text_box(dial.label, dial.value)
            box.textChanged.connect(self._assess)
            return box
        choices = QComboBox()
        choices.setAccessibleName(dial.label)
        choices.addItems(list(dict.fromkeys([*dial.choices, dial.value])))
        choices.setCurrentText(dial.value)
        choices.currentTextChanged.connect(self._assess)
        return choices

    def _reset(self) -> None:
        for position in range(self.passages.count()):
            self.passages.item(position).setCheckState(Qt.CheckState.Checked)
        for dial, control in self.dials:
            (control.setCurrentText if isinstance(control, QComboBox) else control.setText)(
                dial.value
            )

    def _assess(self) -> None:
        without = [
            passage
            for position, passage in enumerate(self._passages)
            if self.passages.item(position).checkState() == Qt.CheckState.Unchecked
        ]
        turned: dict[Passage, str] = {}
        for dial, control in self.dials:
            value = (
                control.currentText() if isinstance(control, QComboBox) else control.text().strip()
            )
            if not dial.takes(value):
                self.after.say("With your changes", "Not a number", f"Type {dial.label} like 87.5")
                return
            if value != dial.value:
                turned[dial.place] = value
        self._presenter.tasks.run(
            lambda: assess_changed(self._presenter.review, self._applicant, without, turned),
            lambda assessment: _say(self.after, "With your changes", assessment),
            owner=self,
        )


def _say(opinion: Opinion, caption: str, assessment: Assessment) -> None:
    # Finer than elsewhere, so that a small change can be seen to move it.
    chance = min(max(assessment.probability or 0, 0.0001), 0.9999)
    places = 1 if 0.01 < chance < 0.99 else 2
    detail = f"{chance:.{places}%} chance of a yes"
    opinion.say(caption, assessment_words(assessment), detail, assessment.label)
