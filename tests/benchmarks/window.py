"""Times the real window on fresh cohorts.

python -m tests.benchmarks.window --shared ../shared [--applicants 3083 30000] [--model BUNDLE]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

import reviewer_app.model.scorer  # noqa: F401  The command loads it before the window, too.
from reviewer_app.review.lists.views import Filter
from reviewer_app.ui.help.manual import Manual
from reviewer_app.ui.shell.app import keep_responsive
from tests.benchmarks.processes import command, make_cohort
from tests.officer import Officer

# The real command, ended as soon as the start page or an applicant has been painted.
LAUNCH = """
import os, sys
from reviewer_app.cli.main import main
from reviewer_app.ui.reading.file.page import MarginMap
from reviewer_app.ui.widgets.links import LineGroup
(MarginMap if sys.argv[1:] else LineGroup).paintEvent = lambda *_: os._exit(0)
main(sys.argv[1:])
"""


def say(action, figure, target=""):
    print(f"  {action:<42}{figure:>26}   {target}", flush=True)


def milliseconds(times):
    high = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{statistics.median(times) * 1000:.0f} ms, p95 {high * 1000:.0f} ms"


class Bench:
    def __init__(self, officer):
        self.officer = officer
        self._beats = []
        self._heart = QTimer(officer.window, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(lambda: self._beats.append(time.perf_counter()))
        self._heart.start()

    @contextmanager
    def long_action(self, name):
        self._beats = [began := time.perf_counter()]
        yield
        stall = max(later - earlier for earlier, later in pairwise(self._beats))
        say(
            name,
            f"{time.perf_counter() - began:.1f} s, stall {stall * 1000:.0f} ms",
            "stall 100 ms",
        )

    def until_drawn(self, act, done):
        began = time.perf_counter()
        act()
        self.officer.until(done)
        QApplication.processEvents()
        taken = time.perf_counter() - began
        self.officer.settle()
        return taken

    def until_relisted(self, act):
        before = self.officer.presenter.queue
        return self.until_drawn(act, lambda: self.officer.presenter.queue is not before)

    def next_applicant(self, highlighted=True):
        officer, before = self.officer, self.officer.reading.case.applicant.id

        def is_shown():
            is_next = officer.reading.case.applicant.id != before
            return is_next and (officer.page.placed or not highlighted)

        return self.until_drawn(lambda: officer.press("J", wait=False), is_shown)

    def decision(self):
        officer = self.officer
        key, outcome = ("N", "no") if officer.reading.chosen == "yes" else ("Y", "yes")
        if officer.reading.auditing:  # the time runs from the confirmation
            officer.press(key)
            officer.dialog().code.setCurrentIndex(0)
            officer.dialog().reason.setText("A second look")
            key = "Return"
        taken = self.until_drawn(
            lambda: officer.press(key, wait=False), lambda: officer.reading.chosen == outcome
        )
        officer.press("J")
        return taken


def launch(*arguments):
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", LAUNCH, *arguments], check=True, timeout=120, capture_output=True
    )
    return f"{time.perf_counter() - began:.2f} s"


def time_the_queue(bench):
    officer = bench.officer
    queue, adjust = officer.room.queue, officer.presenter.adjust_view
    clicked = queue.table.horizontalHeader().sectionClicked
    sorts = [partial(clicked.emit, section) for section in (0, 1, 2) for _ in range(3)]
    filters = [partial(adjust, show=show) for show in ("flagged", "undecided", "all")]
    by_reader = [(Filter("reader", (reader,)),) for reader in ("R1", "R5")]
    filters += [partial(adjust, filters=each) for each in (*by_reader, ())]
    words = ("the", "library books", "cyclist", "robotics national", "zebra", "")
    searches = [partial(adjust, search=each) for each in words]
    for name, acts in (("Sort", sorts), ("Filter", filters), ("Search", searches)):
        say(name, f"worst {max(map(bench.until_relisted, acts)) * 1000:.0f} ms", "200 ms")


def time_a_case(bench):
    officer = bench.officer
    officer.pick(officer.room.queue.shows, "Flagged")
    for name, key, closing in (
        ("The contrary case", "C", "C"),
        ("What if", "I", "Esc"),
        ("History", "Ctrl+Shift+H", "Esc"),
        ("Committee view", "F5", "Esc"),
        ("The guide", "F1", None),
    ):
        with bench.long_action(name):
            officer.press(key)
        if closing:
            officer.press(closing)
    officer.window.findChild(Manual).close()
    with bench.long_action("Model card"):
        officer.press("Ctrl+3")
    officer.press("Ctrl+1")


def time_the_custody(bench, more, folder):
    officer = bench.officer
    with bench.long_action("Import ten more"):
        officer.import_files(more)
        officer.click("Import")
    with bench.long_action("Export the decisions"), officer.choosing(folder / "decisions.xlsx"):
        officer.menu("Export decisions…")
        officer.click("Export…")
        officer.click("Done")
    with bench.long_action("Export one applicant's data"), officer.choosing(folder / "one.zip"):
        officer.menu("Export this applicant's data…")
        officer.click("OK")
    with bench.long_action("Read and verify the record"):
        officer.menu("The record…")
        officer.click("Verify")
        officer.click("Close")
    with bench.long_action("Back up"):
        officer.menu("Backups…")
        officer.click("Back up now")
        officer.click("Close")
    with bench.long_action("Erase one"):
        officer.menu("Erase applicants…")
        officer.click("I understand")
        officer.click("Erase")
        officer.click("OK")


def time_the_passphrase(bench, location):
    officer = bench.officer
    officer.open_workspace(location)
    with bench.long_action("Set a passphrase"):
        officer.menu("Passphrase…")
        for box in (officer.dialog().new, officer.dialog().again):
            officer.type("open sesame", box)
        officer.click("Save")
        officer.click("OK")


def drive(cohort, more, bundle, folder):
    officer = Officer()
    officer.patience = 3600
    bench = Bench(officer)
    with bench.long_action("Open files, import, score and flag"):
        officer.open_files(cohort, bundle)
    say("Save a decision, blind", milliseconds([bench.decision() for _ in range(20)]), "100 ms")
    with bench.long_action("Start auditing"):
        officer.click("Audit")
    officer.pick(officer.room.queue.shows, "Everyone")
    times = [bench.next_applicant() for _ in range(60)]
    say("Next applicant, highlights drawn", milliseconds(times), "p95 50 ms")
    say("Save a decision, auditing", milliseconds([bench.decision() for _ in range(20)]), "100 ms")
    time_the_queue(bench)
    time_a_case(bench)
    with bench.long_action("Insights"):
        officer.press("Ctrl+2")
        officer.until(lambda: officer.window.view.insights.ready)
    officer.press("Ctrl+1")
    for kind, suffix in (("Excel", "xlsx"), ("Web", "html"), ("PDF", "pdf")):
        with bench.long_action(f"Export the flagged cases, {suffix}"):
            officer.export(folder / f"flags.{suffix}", kind)
    with bench.long_action("Train, cancelled after 20 s"):
        officer.menu("Train a model…")
        officer.click("Quick")
        officer.click("Train", wait=False)
        stop = time.monotonic() + 20
        officer.until(lambda: time.monotonic() > stop)
        officer.window.tasks.cancel_jobs()
        officer.settle()
    time_the_custody(bench, more, folder)
    location = officer.presenter.review._store.location
    officer.menu("Close workspace")
    say("Launch to the start page", launch(), "2 s")
    say("Launch to an applicant on screen", launch(location), "2 s")
    time_the_passphrase(bench, location)
    officer.leave()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--applicants", type=int, nargs="+", default=[3083, 30000])
    parser.add_argument("--model", type=Path, help="a bundle for such cohorts (default: train one)")
    parser.add_argument("--seed", type=int, default=21)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update({f"XDG_{kind}_HOME": name for kind in ("CONFIG", "DATA", "STATE")})
        bundle = arguments.model or folder / "office.srmodel"
        if not arguments.model:
            past = make_cohort(arguments.shared, 3083, arguments.seed + 1, folder)
            command("model_export", "train", past, "--preset", "quick", "--out", bundle)
        app = QApplication([])
        keep_responsive(app)
        for size in arguments.applicants:
            print(f"{size:,} applicants")
            cohort = make_cohort(arguments.shared, size, arguments.seed, folder)
            drive(
                cohort,
                make_cohort(arguments.shared, 10, arguments.seed + 2, folder),
                bundle,
                folder,
            )


if __name__ == "__main__":
    main()
