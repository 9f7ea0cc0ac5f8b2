"""Runs whole commands for the benchmarks, and measures them from outside."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def command(module, *words):
    """Run `python -m module words`, imports and all, and return what it cost."""
    with tempfile.TemporaryFile() as said:
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, words)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            said.seek(0)
            raise RuntimeError(said.read().decode())
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)


def make_cohort(shared, size, seed, folder):
    """Cohorts are kept in $COHORTS if that is set, as the largest takes minutes to write."""
    path = Path(os.environ.get("COHORTS", folder)) / f"cohort-{size}-{seed}.csv"
    if not path.exists():
        maker = [sys.executable, shared / "make_cohort.py", str(size), path, "--seed", str(seed)]
        subprocess.run(maker, check=True)
    return path
