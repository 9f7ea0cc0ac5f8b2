"""How long an installed app takes to put its window on a screen. Needs Xvfb and xev.

python -m tests.benchmarks.start second-reader [WORKSPACE]
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

RUNS = 6


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def seconds_to_window(command):
    with running(["xev", "-root", "-event", "substructure"]) as events:
        time.sleep(0.5)  # for xev to start listening
        began = time.perf_counter()
        with running(command):
            next(line for line in events.stdout if line.startswith("MapNotify"))
            seconds = time.perf_counter() - began
            time.sleep(1)  # to let it finish opening before it is asked to close
    return seconds


def main(command):
    screen = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x860x24"]
    with running(screen, stderr=subprocess.DEVNULL) as server:
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        first, *later = [seconds_to_window(command) for _ in range(RUNS)]
    print(f"first start    {first:.2f} s")
    print(f"later starts   {statistics.median(later):.2f} s (median; {max(later):.2f} s at most)")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
