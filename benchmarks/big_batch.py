"""A batch of many small runs: loading it and reporting on it against the release, and its growth.

python benchmarks/big_batch.py [loading] [reporting] [growth]

Each code reads a folder that it wrote itself, in a new process for each turn.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from release import both_codes, environment
from timing import with_spread

TURNS = 3
RELEASE_TABLES = ("runs", "bands", "latitudes", "levels", "learners", "lives", "ages", "organisms")


def swept(scenario: dict[str, Any], n_variants: int) -> dict[str, Any]:
    """With ten replicates of each variant, which is enough for intervals."""
    spores = [0.1 + k / 40 for k in range(10)]
    noises = list(range(1, 1 + n_variants // len(spores)))
    sweep = {"world.noise": noises, "climate.equator.spores": spores}
    return scenario | {"replicates": 10, "sweep": sweep}


SMALL = swept({"world": {"width": 61, "height": 30}, "steps": 50}, 100)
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
# A digest of each column that is the same every time that a batch is run. The release made
# its intervals by another method, so of a comparison only the estimates count.
DIGESTS = """
import alife, pandas
results = alife.load(folder)
estimates = alife.compare(results)[["variant", "mean", "iqm", "difference", "p_beats"]]
tables = {name: results[name] for name in rest} | {"comparison": estimates}
print(json.dumps({
    f"{name}.{column}": int(pandas.util.hash_pandas_object(table[column]).sum())
    for name, table in tables.items() for column in table if column not in ("seconds", "version")
}))
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # at the peak, of the main process


def answer(code: Path, script: str, folder: Path, *arguments: str) -> Any:
    command = [sys.executable, "-c", CLOCK + script, str(folder), *arguments]
    printed = subprocess.check_output(command, cwd=code, env=environment(code), text=True)
    return json.loads(printed.splitlines()[-1])


def cost(code: Path, script: str, folder: Path, *arguments: str) -> Cost:
    return Cost(*answer(code, script, folder, *arguments))


@cache
def written_by_both(codes: tuple[Path, Path], scratch: Path) -> dict[Path, Path]:
    """By code, its folder."""
    folders = dict(zip(codes, (scratch / "release", scratch / "now"), strict=True))
    for code, folder in folders.items():
        cost(code, WRITE, folder, json.dumps(SMALL))
    old, new = (answer(code, DIGESTS, folder, *RELEASE_TABLES) for code, folder in folders.items())
    if different := [column for column in old if old[column] != new.get(column)]:
        raise SystemExit(f"These differ from the release's: {', '.join(different)}.")
    return folders


def in_turns(folders: dict[Path, Path], script: str, *arguments: str) -> str:
    turns = [[cost(c, script, f, *arguments) for c, f in folders.items()] for _ in range(TURNS)]
    told = []
    for clock, words in (("wall", "by the clock"), ("cpu", "in CPU time")):
        times = [[getattr(each, clock) for each in turn] for turn in turns]
        before, after = map(statistics.median, zip(*times, strict=True))
        ratios = [old / new for old, new in times]
        told.append(f"{with_spread(ratios)} {words}, {before:.2f} s to {after:.2f} s")
    return "; ".join(told)


def loading(codes: tuple[Path, Path], scratch: Path) -> Iterator[tuple[str, str]]:
    folders = written_by_both(codes, scratch)
    for name, tables in (("the release's eight tables", RELEASE_TABLES), ("`bands`", ["bands"])):
        yield (
            f"Loading {name} of 1,000 small runs, without imports: speed, to the release's",
            in_turns(folders, LOAD, *tables),
        )


def reporting(codes: tuple[Path, Path], scratch: Path) -> Iterator[tuple[str, str]]:
    yield (
        "`alife report` on 100 variants of 10 runs: speed, to the release's",
        in_turns(written_by_both(codes, scratch), REPORT),
    )


def growth(codes: tuple[Path, Path], scratch: Path) -> Iterator[tuple[str, str]]:
    _, code = codes
    cost(code, WRITE, scratch / "compiling", json.dumps(BARE))
    sizes = {scratch / str(n_variants): n_variants for n_variants in (100, 1000)}
    writing = [cost(code, WRITE, f, json.dumps(swept(BARE, n))) for f, n in sizes.items()]
    loads = [[cost(code, LOAD, f, *RELEASE_TABLES) for f in sizes] for _ in range(TURNS)]
    loads.sort(key=lambda turn: turn[1].cpu / turn[0].cpu)
    tasks = {
        "Writing (one turn)": writing,
        f"Loading (the middle of {TURNS} turns)": loads[TURNS // 2],
        "Reporting (one turn)": [cost(code, REPORT, folder) for folder in sizes],
    }
    for task, (few, many) in tasks.items():
        yield (
            f"{task}: cost of 10,000 bare runs in 1,000 variants, to 1,000 in 100",
            f"{many.wall / few.wall:.1f}x by the clock, {few.wall:.1f} s to {many.wall:.1f} s; "
            f"{many.cpu / few.cpu:.1f}x in CPU time, {few.cpu:.1f} s to {many.cpu:.1f} s; "
            f"peak memory {few.megabytes:.0f} MB to {many.megabytes:.0f} MB",
        )


def measure(*parts: str) -> Iterator[tuple[str, str]]:
    with both_codes() as codes, tempfile.TemporaryDirectory() as scratch:
        for part in (loading, reporting, growth):
            if part.__name__ in parts or not parts:
                yield from part(codes, Path(scratch))


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print(*row, sep=" | ", flush=True)
