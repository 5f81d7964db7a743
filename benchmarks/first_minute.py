"""With nothing compiled yet: the page's first picture, a whole run, and its estimates."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from timing import Row, seconds

TURNS, STEPS = 3, 2000  # which are `earth`'s

FIRST_FRAME = """
from alife.web.menu import Menu
from alife.web.opening import open_source
from alife.web.session import Session
session = Session(Menu(open_source("eden")))
session.worker.call(lambda: None)
assert session.answer({"size": (900, 400)}).picture
"""
ESTIMATES = """
import sys
from alife.cli import main
from alife.runs import progress
progress.SECONDS_BETWEEN_LINES = 1
sys.argv[1:] = ["run", "earth", "--no-figures"]
main()
"""


@contextmanager
def cold(*arguments: str) -> Iterator[subprocess.Popen]:
    with tempfile.TemporaryDirectory() as folder:
        variables = {"ALIFE_CACHE_DIR": str(Path(folder, "kernels"))}
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, *arguments]
        with subprocess.Popen(command, cwd=folder, env=os.environ | variables, **pipes) as process:
            yield process
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)


def duration(*arguments: str) -> float:
    def run() -> None:
        with cold(*arguments) as process:
            process.communicate()

    return seconds(run)


def estimates() -> str:
    """Compare a run's first few estimates of the time left with the time that it then took."""
    with cold("-c", ESTIMATES) as process:
        lines = [(time.perf_counter(), line) for line in process.stderr]
    found = [(at, re.search(r"about 0:(\d+):(\d+) left", line)) for at, line in lines]
    end = time.perf_counter()
    told = [f"{60 * int(m[1]) + int(m[2])} s for {end - at:.0f} s" for at, m in found if m]
    return ", ".join(told[:5])


def measure() -> Iterator[Row]:
    times = ", ".join(f"{duration('-c', FIRST_FRAME):.1f}" for _ in range(TURNS))
    yield "A cold `alife view eden`: seconds to its first frame", times
    command = ("-m", "alife", "run", "--steps", str(STEPS))
    turns = [[duration(*command, name) for name in ("eden", "earth")] for _ in range(TURNS)]
    told = ", ".join(f"{new / old:.2f}x ({new:.0f} s to {old:.0f} s)" for new, old in turns)
    yield f"A cold run of {STEPS:,} steps with its figures: `eden`'s time, to `earth`'s", told
    yield "A cold `alife run earth`: its first estimates", estimates()
