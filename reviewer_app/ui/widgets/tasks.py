"""The one task runner: work leaves the event loop here, and its result comes back here."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from reviewer_app.core.errors import Cancelled
from reviewer_app.core.faults import WorkerError
from reviewer_app.core.progress import Pace, Progress

_NICENESS = 12
Failed = Callable[[Exception], object]


@dataclass(eq=False)
class Job:
    """A long piece of work. The status bar shows those that have a title."""

    title: str
    resumable: bool = False  # stopping it loses nothing, so it is paused and not cancelled
    pace: Pace = field(default_factory=Pace)
    _stop: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self._stop.set()

    def report(self, step: str, done: int, total: int) -> None:
        if self._stop.is_set():
            raise Cancelled
        self.pace.note(step, done, total)


def _give_way() -> None:
    """Let the window go before this thread and those that it starts, when they fill the cores.

    Windows and macOS favour the window in front by themselves.
    """
    if sys.platform == "linux":  # where niceness is each thread's own
        os.nice(_NICENESS)


class Tasks(QObject):
    """Runs work on other threads, and `done` or `failed` on the event loop.

    Without `failed`, an error goes to the `failed` signal and so to the one error dialog. With an
    `owner`, the callbacks are dropped once that widget is gone.
    """

    failed = Signal(Exception)
    jobs_changed = Signal()
    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._waiting: dict[object, tuple[Any, ...]] = {}
        self._in_order = ThreadPoolExecutor(1, "workspace")
        self._alongside = ThreadPoolExecutor(6, "job", _give_way)
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._waiting

    def run[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Queue a short read or write. These run one at a time, in the order asked."""
        self._submit(self._in_order, object(), work, done, failed, owner)

    def start[T](
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        owner: QObject | None = None,
        *,
        resumable: bool = False,
    ) -> Job:
        """Start long work. If it is cancelled, `failed` gets `Cancelled` and no dialog shows."""
        job = Job(title, resumable)
        self.jobs.append(job)
        self._submit(self._alongside, job, partial(work, job.report), done, failed, owner)
        self.jobs_changed.emit()
        return job

    def cancel_jobs(self) -> None:
        for job in self.jobs:
            job.cancel()

    def when_idle(self, then: Callable[[], object], *, but_for_resumable: bool = False) -> None:
        """Call back once no work is running or queued."""
        if all(but_for_resumable and getattr(key, "resumable", False) for key in self._waiting):
            then()
        elif not self._closed:
            again = partial(self.when_idle, then, but_for_resumable=but_for_resumable)
            QTimer.singleShot(10, self, again)

    def shutdown(self) -> None:
        """Cancel long work, let queued writes finish, and call nothing back."""
        self._closed = True
        self.cancel_jobs()
        self._in_order.shutdown()
        self._alongside.shutdown()
        self._waiting.clear()

    def _submit(
        self, threads: ThreadPoolExecutor, key: object, work: Callable[[], Any], *callbacks: Any
    ) -> None:
        if self._closed:
            return
        # Held here until delivery, so that no widget's last reference dies on a worker thread.
        self._waiting[key] = (work, *callbacks)
        threads.submit(self._work, key)

    def _work(self, key: object) -> None:
        ending: tuple[object, Any, Exception | None]
        try:
            ending = (key, self._waiting[key][0](), None)
        except BaseException as error:  # unreported, it would keep the window waiting for ever
            ending = (key, None, error if isinstance(error, Exception) else WorkerError(error))
        self._finished.emit(lambda: ending)  # Qt would copy a bare tuple's lists and dicts

    @Slot(object)
    def _deliver(self, ending: Callable[[], tuple[object, Any, Exception | None]]) -> None:
        key, result, error = ending()
        if self._closed:
            return
        _, done, failed, owner = self._waiting.pop(key)
        if isinstance(key, Job):
            self.jobs.remove(key)
            self.jobs_changed.emit()
        if owner is not None and not shiboken6.isValid(owner):
            return
        if error is None:
            if done:
                done(result)
        elif failed:
            failed(error)
        elif not isinstance(error, Cancelled):
            self.failed.emit(error)
