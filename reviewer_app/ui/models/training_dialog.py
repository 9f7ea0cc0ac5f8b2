"""Training from the window: the choices, the wait, and the new model's card."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from reviewer_app.model.bundle import Bundle
from reviewer_app.reports.wording import stage_words
from reviewer_app.review.training import HOW_TO_GET_TRAINING, Recipe, can_train, train
from reviewer_app.ui.models.card_view import CardView
from reviewer_app.ui.presenter import Presenter
from reviewer_app.ui.prompts import Buttons, FormDialog
from reviewer_app.ui.widgets import label, present, tell

_ENCODER = "google-bert/bert-base-uncased"
_DOWNLOADS = f"It downloads {_ENCODER} (440 MB) once. No applicant data is sent."
_METHODS = {
    "Standard": (
        "default",
        "",
        "A few minutes, and nothing is downloaded. Right for most offices.",
    ),
    "Taught by a language model": (
        "default",
        _ENCODER,
        f"Often a little better on essays. Slow to train, but as quick in use. {_DOWNLOADS}",
    ),
    "Thorough": (
        "thorough",
        "",
        f"The most accurate on essays, and much slower both to train and in use. {_DOWNLOADS}",
    ),
    "As published": (
        "paper",
        "",
        "The research paper's network, for comparison. Very slow without a GPU, reads "
        "only part of each essay, and gives opinions on a tenth of this cycle.",
    ),
}


class TrainingDialog(FormDialog):
    def __init__(self, parent: QWidget, presenter: Presenter) -> None:
        assert presenter.overview
        self.stage, self.method, self.about = QComboBox(), QComboBox(), label(kind="muted")
        for stage in presenter.overview.stages:
            self.stage.addItem(stage_words(stage), stage)
        self.stage.setCurrentIndex(self.stage.findData(presenter.overview.stage))
        self.method.currentTextChanged.connect(lambda name: self.about.setText(_METHODS[name][2]))
        self.method.addItems(list(_METHODS))
        self.about.setMinimumHeight(3 * self.about.fontMetrics().lineSpacing())
        form = QFormLayout()
        form.addRow("&Decisions to learn", self.stage)
        form.addRow("&Method", self.method)
        intro = label(
            "The model learns from the decisions in this workspace, and you can go on reading "
            "meanwhile. For a new cycle, train in last year's workspace and then load "
            "the model here."
        )
        super().__init__(parent, "Train a model", "Train", intro, form, self.about)

    def recipe(self) -> Recipe:
        preset, teacher, _ = _METHODS[self.method.currentText()]
        return Recipe(self.stage.currentData(), preset, teacher)


def offer_training(parent: QWidget, presenter: Presenter, use: Callable[[Bundle], object]) -> None:
    if not can_train():
        tell(parent, HOW_TO_GET_TRAINING)
        return

    def begin(recipe: Recipe) -> None:
        presenter.tasks.start(
            "Training",
            lambda progress: train(presenter.review, recipe, progress),
            show,
            owner=parent,
        )

    def show(trained: tuple[Path, Bundle]) -> None:
        path, bundle = trained
        card = CardView(bundle, presenter.tasks)
        result = FormDialog(
            parent,
            "Your new model",
            "Use this model",
            card,
            label(f"It is saved as {path}", "muted"),
        )
        result.buttons.button(Buttons.Cancel).setText("Not now")
        result.resize(1040, 640)
        result.accepted.connect(lambda: use(bundle))
        present(result)

    dialog = TrainingDialog(parent, presenter)
    dialog.accepted.connect(lambda: begin(dialog.recipe()))
    present(dialog)
