"""200,000 steps of `eden` with its default logs: its memory, its disk and its figures."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil
from batches import SECONDS_BETWEEN_SAMPLES, command, resident_bytes
from timing import Row, seconds

from alife.figures.kinds import OF_EVOLUTION, OF_SPECIES, OF_THE_WORLD

STEPS = 200_000
KINDS = [kind for kind in (*OF_SPECIES, *OF_THE_WORLD, *OF_EVOLUTION) if kind != "measures"]


def peaks(folder: Path) -> tuple[int, int]:
    """Return the peak resident memory over the first tenth of a run, and over all of it."""
    batch = psutil.Popen(command({"extends": "eden", "steps": STEPS}, str(folder), 1))
    tenth, early, peak = f"bands/*.*{STEPS // 10 + 1}.parquet", 0, 0
    while batch.poll() is None:
        peak = max(peak, resident_bytes(batch))
        early = early or peak * any(folder.glob(tenth))
        time.sleep(SECONDS_BETWEEN_SAMPLES)
    if batch.returncode:
        raise subprocess.CalledProcessError(batch.returncode, batch.args)
    return early, peak


def size(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def plot(folder: Path, kind: str) -> None:
    """Plot as a user would, so that starting Python and checking the folder count too."""
    out = ["--out", folder.with_name(f"{kind}.png")]
    arguments = [sys.executable, "-m", "alife", "plot", folder, kind, *out]
    subprocess.run(arguments, check=True, capture_output=True)


def of_finished(folder: Path) -> Iterator[Row]:
    yield "Its disk", f"{size(folder):,.0f} MB, of which `lives` {size(folder / 'lives'):,.0f} MB"
    times = (f"{kind} {seconds(partial(plot, folder, kind)):.0f}" for kind in KINDS)
    yield "Its figures, in seconds", ", ".join(times)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, "eden")
        early, late = peaks(folder)
        told = f"{late / early - 1:+.1%} ({early / 1e6:.0f} MB to {late / 1e6:.0f} MB)"
        yield f"`eden`: peak memory, from {STEPS // 10:,} steps to {STEPS:,}", told
        yield from of_finished(folder)
