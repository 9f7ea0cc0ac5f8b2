"""Long work that the person waits for, behind a dialog with progress and Cancel."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from reviewer_app.core.errors import Cancelled
from reviewer_app.core.progress import Progress
from reviewer_app.ui.widgets.controls import STRETCH, button, column, label, row
from reviewer_app.ui.widgets.message_boxes import present
from reviewer_app.ui.widgets.tasks import Failed, Job, Tasks


def show_progress(job: Job, say: Callable[[str], object], bar: QProgressBar) -> None:
    step, done, total = job.pace.state
    share = f" {done * 100 // total}%" if total else ""
    say(f"{step or job.title}…{share}{job.pace.words()}")
    bar.setRange(0, 1000 if total else 0)
    bar.setValue(done * 1000 // total if total else 0)


class WaitDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.job = Job(title)
        self.step, self.bar = label(f"{title}…"), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self.reject)
        self.setLayout(
            column(self.step, self.bar, row(STRETCH, self.cancel), margin=16, spacing=10)
        )
        ticker = QTimer(self, interval=100)
        ticker.timeout.connect(lambda: show_progress(self.job, self.step.setText, self.bar))
        ticker.start()

    def reject(self) -> None:
        """Stay until the work has really stopped."""
        self.job.cancel()
        self.cancel.setEnabled(False)


def wait_for[T](
    parent: QWidget,
    tasks: Tasks,
    title: str,
    work: Callable[[Progress], T],
    done: Callable[[T], object],
    failed: Failed | None = None,
) -> None:
    dialog = WaitDialog(parent, title)

    def succeeded(result: T) -> None:
        dialog.accept()
        done(result)

    def stopped(error: Exception) -> None:
        dialog.accept()
        if not isinstance(error, Cancelled):
            (failed or tasks.failed.emit)(error)

    dialog.job = tasks.start("", work, succeeded, stopped, dialog)
    present(dialog)
