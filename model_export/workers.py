"""Where training runs: the device, and one thread for each member."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
from threadpoolctl import threadpool_limits

from reviewer_app.errors import Cancelled, InputError
from reviewer_app.progress import Progress
from reviewer_app.settings import Device

Result = TypeVar("Result")
Tick = Callable[[int], None]


@dataclass(frozen=True)
class JobContext:
    """Where a job runs, and how it reports."""

    device: str
    progress: Progress
    announce: Callable[[str], None]  # for what a person should read, such as a download
    notes: tuple[str, ...] = ()


def on_device(
    device: Device,
    work: Callable[[JobContext], Result],
    progress: Progress,
    announce: Callable[[str], None],
) -> Result:
    """Do the work on CUDA where there is one. Under `auto`, start again on the CPU if it fails."""
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError(
            "CUDA is not available here. Training on it needs an NVIDIA graphics card and a CUDA "
            "build of torch. Or choose the device auto or cpu."
        )
    if device == "cpu" or not torch.cuda.is_available():
        return work(JobContext("cpu", progress, announce))
    try:
        return work(JobContext("cuda", progress, announce))
    except RuntimeError as error:
        if not re.search("CUDA|CUBLAS|cuDNN", str(error)):  # torch has no one class for these
            raise
        cause = "ran out of memory" if "out of memory" in str(error) else "failed"
        if device == "cuda":
            raise InputError(
                f"CUDA {cause} during training. Check the NVIDIA driver and close other programs "
                "that use the graphics card, or choose the device auto or cpu."
            ) from error
    note = f"CUDA {cause}, so training was done on the CPU."
    announce(note)
    return work(JobContext("cpu", progress, announce, (note,)))


def side_by_side(
    work: Callable[[int, Tick], Result], jobs: int, step: str, ticks: int, progress: Progress
) -> list[Result]:
    """Run `work(job, tick)` for each job. A tick reports progress, and raises after a failure."""
    stop = threading.Event()
    done = [0] * jobs

    def run(job: int) -> Result:
        def tick(count: int) -> None:
            if stop.is_set():
                raise Cancelled
            done[job] += count

        return work(job, tick)

    with one_thread_each(), ThreadPoolExecutor(min(jobs, os.cpu_count() or 1)) as pool:
        futures = [pool.submit(run, job) for job in range(jobs)]
        try:
            waiting = set(futures)
            while waiting:
                progress(step, min(sum(done), ticks), ticks)
                finished, waiting = wait(waiting, 0.25, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


@contextmanager
def one_thread_each() -> Iterator[None]:
    """Small matrices gain nothing from more, and the result must not depend on the cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(before)
