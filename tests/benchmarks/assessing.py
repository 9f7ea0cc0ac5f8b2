"""Times the real window while a slow model is still assessing the cycle behind it.

    python -m tests.benchmarks.assessing --shared ../shared --model DEFAULT.srmodel

The bundle is one of the default preset, trained on any cohort that make_cohort.py wrote.
"""

import argparse
import csv
import os
import tempfile
import time
import zipfile
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QPdfWriter, QTextDocument
from PySide6.QtWidgets import QApplication

from reviewer_app.model.bundle import read_bundle
from reviewer_app.review.admin.configuration import use_bundle
from reviewer_app.ui.shell.app import keep_responsive
from reviewer_app.workspace.opening import open_workspace
from tests.benchmarks.processes import command, make_cohort
from tests.benchmarks.window import Bench, milliseconds, say, time_a_case, time_the_queue
from tests.officer import Officer

WITH_A_PDF, SELECTED = 10, 1000


class Impatient(Officer):
    """Does not wait for the model."""

    def is_busy(self):
        tasks = self.window.tasks
        of_the_model = [job for job in tasks.jobs if job.resumable or not job.title]
        return len(tasks._waiting) > len(of_the_model)


def make_workspace(cohort, model, folder):
    with cohort.open(encoding="utf-8", newline="") as file:
        rows = list(islice(csv.DictReader(file), WITH_A_PDF))
    with zipfile.ZipFile(folder / "documents.zip", "w") as archive:
        for row in rows:
            text = "\n\n".join(row[f"PIQ{n}"] for n in range(1, 6)) * 3
            QTextDocument(text).print_(QPdfWriter(str(folder / "one.pdf")))
            archive.write(folder / "one.pdf", f"{row['Applicant ID']} Reference.pdf")
    command("reviewer_app", "import", folder / "cycle", cohort, folder / "documents.zip")
    with open_workspace(str(folder / "cycle"), person="Reader One") as store:
        use_bundle(store, read_bundle(model))
    return folder / "cycle", [row["Applicant ID"] for row in rows]


def first_page(bench, applicant_id):
    officer = bench.officer
    officer.presenter.jump_to(applicant_id)
    officer.settle()
    pane = officer.room.spread.first

    def is_drawn():
        if not pane.documents.isVisible():
            return False
        image = pane.documents.pages.viewport().grab().toImage()
        inside = range(30, image.width() - 30)
        return any(
            image.pixelColor(x, y).lightness() < 90 for x in inside for y in range(60, 90, 5)
        )

    return bench.until_drawn(lambda: officer.press("O", wait=False), is_drawn)


def act_on_many(bench, key, fill_in):
    officer, table = bench.officer, bench.officer.room.queue.table
    table.setFocus()
    rows = QItemSelection(table.model().index(0, 0), table.model().index(SELECTED - 1, 0))
    flags = QItemSelectionModel.SelectionFlag
    table.selectionModel().select(rows, flags.ClearAndSelect | flags.Rows)
    officer.press(key)
    fill_in(officer.dialog())
    return bench.until_relisted(lambda: officer.press("Return", wait=False))


def time_bulk_acts(bench):
    officer = bench.officer

    def decide(dialog):
        dialog.code.setCurrentIndex(0)
        officer.settle()
        officer.type("Agreed at the meeting", dialog.reason)

    for name, key, fill_in in (
        ("Tag", "G", lambda dialog: officer.type("Interview", dialog.tag)),
        ("Decide", "D", decide),
    ):
        with bench.long_action(f"{name} {SELECTED:,}, from choosing them"):
            taken = act_on_many(bench, key, fill_in)
        say("  from the confirmation", f"{taken:.2f} s", "2 s")


def drive(workspace, with_a_pdf):
    officer = Impatient()
    bench = Bench(officer)
    with bench.long_action("Open, until the model is assessing"):
        officer.open_workspace(workspace)
        officer.until(lambda: officer.presenter and officer.presenter.review.analysis)
        officer.settle()
    assessor = officer.presenter.review.own_assessor
    with bench.long_action("Start auditing"):
        officer.click("Audit")
    officer.pick(officer.room.queue.shows, "Everyone")
    with bench.long_action("Go through 100 files"):
        times = [bench.next_applicant(highlighted=False) for _ in range(100)]
    say("Next applicant", milliseconds(times), "p95 50 ms")
    with bench.long_action("Sort, filter and search"):
        time_the_queue(bench)
    with bench.long_action("Open the PDFs"):
        times = [first_page(bench, each) for each in with_a_pdf]
    say("A PDF's first page", f"worst {max(times) * 1000:.0f} ms", "300 ms")
    time_bulk_acts(bench)
    time_a_case(bench)
    with bench.long_action("Leave it to assess"):
        stop = time.monotonic() + 12
        officer.until(lambda: time.monotonic() > stop)
    say("Still to assess", f"{assessor.waiting:,}")
    officer.leave()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--applicants", type=int, default=30000)
    parser.add_argument("--seed", type=int, default=31)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update({f"XDG_{kind}_HOME": name for kind in ("CONFIG", "DATA", "STATE")})
        app = QApplication([])
        cohort = make_cohort(arguments.shared, arguments.applicants, arguments.seed, Path(name))
        made = make_workspace(cohort, arguments.model, Path(name))
        keep_responsive(app)
        drive(*made)


if __name__ == "__main__":
    main()
