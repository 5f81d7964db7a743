"""How the costs of writing, loading and reporting on a batch grow with its runs."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

TURNS = 3
TABLES = ("runs", "bands", "latitudes", "levels", "learners", "lives", "ages", "organisms")


def swept(scenario: dict[str, Any], n_variants: int) -> dict[str, Any]:
    """Describe a batch with ten replicates of each variant, which is enough for intervals."""
    spores = [0.1 + k / 40 for k in range(10)]
    noises = list(range(1, 1 + n_variants // len(spores)))
    sweep = {"world.noise": noises, "climate.equator.spores": spores}
    return scenario | {"replicates": 10, "sweep": sweep}


# As little as a run can be, so that what the batch itself costs shows.
BARE = {"world": {"width": 31, "height": 16}, "steps": 10, "organisms": False}

# A script's time runs from its last `start()` to its `stop()`, and includes any workers'.
CLOCK = """
import json, os, sys, time
def now():
    return time.perf_counter(), sum(os.times()[:4])
def start():
    global started
    started = now()
def stop():
    spent = [end - begin for begin, end in zip(started, now())]
    # Not `ru_maxrss`, which starts at the peak of the process that started this one.
    kilobytes = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    print(json.dumps([*spent, kilobytes * 1024 / 1e6]))
folder, *rest = sys.argv[1:]
start()
"""
WRITE = """
import alife
alife.run(json.loads(rest[0]), out=folder, progress=False)
stop()
"""
LOAD = """
from alife import load
import pandas, pyarrow.dataset, pyarrow.parquet
start()
results = load(folder)
tables = [results[name] for name in rest]
stop()
"""
REPORT = """
import runpy
sys.argv = ["alife", "report", folder]
try:
    runpy.run_module("alife", run_name="__main__")
finally:
    stop()
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # at the peak, of the main process


def answer(script: str, folder: Path, *arguments: str) -> Any:
    command = [sys.executable, "-c", CLOCK + script, str(folder), *arguments]
    printed = subprocess.check_output(command, text=True)
    return json.loads(printed.splitlines()[-1])


def cost(script: str, folder: Path, *arguments: str) -> Cost:
    return Cost(*answer(script, folder, *arguments))


def growth(scratch: Path) -> Iterator[tuple[str, str]]:
    cost(WRITE, scratch / "compiling", json.dumps(BARE))
    sizes = {scratch / str(n_variants): n_variants for n_variants in (100, 1000)}
    writing = [cost(WRITE, f, json.dumps(swept(BARE, n))) for f, n in sizes.items()]
    loads = [[cost(LOAD, f, *TABLES) for f in sizes] for _ in range(TURNS)]
    loads.sort(key=lambda turn: turn[1].cpu / turn[0].cpu)
    tasks = {
        "Writing (one turn)": writing,
        f"Loading (the middle of {TURNS} turns)": loads[TURNS // 2],
        "Reporting (one turn)": [cost(REPORT, folder) for folder in sizes],
    }
    for task, (few, many) in tasks.items():
        yield (
            f"{task}: cost of 10,000 bare runs in 1,000 variants, to 1,000 in 100",
            f"{many.wall / few.wall:.1f}x by the clock, {few.wall:.1f} s to {many.wall:.1f} s; "
            f"{many.cpu / few.cpu:.1f}x in CPU time, {few.cpu:.1f} s to {many.cpu:.1f} s; "
            f"peak memory {few.megabytes:.0f} MB to {many.megabytes:.0f} MB",
        )


def measure() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from growth(Path(scratch))
