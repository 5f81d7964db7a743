"""Peak memory as runs grow longer and more numerous, a second worker, and checking a folder."""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from unittest.mock import patch

import psutil
from timing import Row, best_in_turns, seconds

import alife
from alife.logs.tables import TABLES

MEDIUM = {"world": {"width": 121, "height": 60}}
SMALL = {"world": {"width": 61, "height": 30}, "steps": 50}
SECONDS_BETWEEN_SAMPLES = 0.05

# Not `alife run`, whose closing summary loads pandas: that peak would hide the batch's own.
BATCH = """
import json, sys, alife
alife.run(json.loads(sys.argv[1]), out=sys.argv[2], workers=int(sys.argv[3]), progress=False)
"""


def command(scenario: dict[str, Any], folder: str, workers: int) -> list[str]:
    return [sys.executable, "-c", BATCH, json.dumps(scenario), folder, str(workers)]


def resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):  # it has just ended
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def peak_megabytes(scenario: dict[str, Any]) -> float:
    """Resident memory, of the process and its one worker together."""
    with tempfile.TemporaryDirectory() as folder:
        peak, batch = 0, psutil.Popen(command(scenario, folder, 1))
        while batch.poll() is None:
            peak = max(peak, resident_bytes(batch))
            time.sleep(SECONDS_BETWEEN_SAMPLES)
        if batch.returncode:
            raise subprocess.CalledProcessError(batch.returncode, batch.args)
        return peak / 1e6


def duration(scenario: dict[str, Any], workers: int) -> float:
    """Time a batch without sampling its memory, which would take time from a second worker."""
    with tempfile.TemporaryDirectory() as folder:
        return seconds(lambda: subprocess.run(command(scenario, folder, workers), check=True))


def growth(scenario: dict[str, Any], key: str, few: int, many: int) -> str:
    before, after = (peak_megabytes(scenario | {key: n}) for n in (few, many))
    return f"{after / before - 1:+.1%} ({before:.0f} MB to {after:.0f} MB)"


def speed_up() -> str:
    """From the command's start to its end, so starting the workers counts. They take turns."""
    batch = MEDIUM | {"steps": 2000, "replicates": 16}
    times = [duration(batch, workers) for workers in (1, 2) * 3]
    one, two = sum(times[::2]), sum(times[1::2])
    return f"{one / two:.2f} times ({one:.0f} s to {two:.0f} s)"


def checking(folder: str, tables: Sequence[str]) -> str:
    """Time the reader against one that trusts each run's record, and lists and checks nothing."""

    def load() -> None:
        results = alife.load(folder)
        for table in tables:
            results[table]

    def load_unchecked() -> None:
        with (
            patch("alife.store.reader._list_parts", lambda *_: (defaultdict(list), [])),
            patch("alife.store.stored_run.StoredRun.check_listing", lambda *_: ()),
            patch("alife.store.stored_run.checksum_problem", lambda *_: None),
        ):
            load()

    unchecked, checked = best_in_turns(7, load_unchecked, load)
    return f"{checked / unchecked - 1:+.1%} ({unchecked:.2f} s to {checked:.2f} s)"


def checking_rows() -> list[Row]:
    """Time the checks on short runs, whose small files make checking weigh most."""
    with tempfile.TemporaryDirectory() as folder:
        alife.run(SMALL | {"replicates": 1000}, out=folder, progress=False)
        return [
            (f"Checking 1,000 runs, to load {name}", checking(folder, tables))
            for name, tables in (("every table", list(TABLES)), ("`bands`", ["bands"]))
        ]


def measure() -> list[Row]:
    # Compiling costs memory and time, so every level's kernels are cached first.
    start = {"founders": 100, "founder_levels": [*range(1, 11)]}
    duration(MEDIUM | {"steps": 500, "start": start}, 1)
    return [
        ("Peak memory, 2,000 steps to 20,000", growth(MEDIUM, "steps", 2000, 20_000)),
        ("Peak memory, 20 runs to 200 in one worker", growth(SMALL, "replicates", 20, 200)),
        ("Throughput, two workers against one", speed_up()),
        *checking_rows(),
    ]
