"""The engine's speed, memory and cold start, in turns with the last release's, taken from git.

python benchmarks/engine.py [batches] [empty_step] [threads] [memory] [cold_start]
"""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

from timing import Row, seconds, with_spread

RELEASE = "5b90965"
PROJECT = Path(__file__).parents[1]
TURNS, COLD_TURNS, FIRST_SEED = 3, 2, 7000

TRIALS = ("forage", "reversal", "cue", "relay", "commons")
JOBS = {
    "`eden` on 61 x 40": "eden --set world.width=61 --set world.height=40 --steps 4000",
    "`earth` on 121 x 60": "earth --set world.width=121 --set world.height=60",
    "`arena`": "arena --set replicates=4",
    **{f"the trial `{name}`": f"trials --variant {name} --set replicates=4" for name in TRIALS},
    "`earth`": "earth --steps 1000",
    "`eden`": "eden --steps 1000",
}

# It runs each command line that it reads, and answers with its organism-steps a second. The runs
# stay in this process, so that the start of Python is counted for neither code.
COMMANDER = """
import contextlib, importlib, io, json, sys, tempfile, time
import alife
from alife.cli import main
batch = importlib.import_module(sys.argv[1])
batch.LocalWorkers = lambda n: batch.InProcess()
for line in sys.stdin:
    with tempfile.TemporaryDirectory() as folder:
        sys.argv, started = ["alife", *json.loads(line), "--out", folder], time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
            main()
        taken = time.perf_counter() - started
        print(alife.load(folder).learners["organism_steps"].sum() / taken, flush=True)
"""

# A child's peak memory starts at its parent's, so each command is started by this small process.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@contextmanager
def both_codes() -> Iterator[tuple[Path, Path]]:
    """Yield a folder with the release's code, and this project's."""
    with tempfile.TemporaryDirectory() as release:
        archive = Path(release, "release.tar")
        subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=PROJECT, check=True)
        shutil.unpack_archive(archive, release)
        yield Path(release), PROJECT


def environment(code: Path, **variables: str) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(code), "ALIFE_THREADS": "1", **variables}


def commander(code: Path) -> subprocess.Popen:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    batch = "alife.experiments.batch" if code == PROJECT else "alife.runs.batch"
    command = [sys.executable, "-c", COMMANDER, batch]
    return subprocess.Popen(command, cwd=code, env=environment(code), text=True, **pipes)


def rate(process: subprocess.Popen, job: str, seed: int) -> float:
    words = ["run", *shlex.split(job), "--seed", str(seed), "--workers", "1", "--no-figures"]
    print(json.dumps(words), file=process.stdin, flush=True)
    return float(process.stdout.readline())


def batches(codes: tuple[Path, Path]) -> Iterator[Row]:
    """Time jobs in turns, each on a new seed. The first loads the kernels, and is not counted."""
    with ExitStack() as stack:
        both = [stack.enter_context(commander(code)) for code in codes]
        for name, job in JOBS.items():
            for process in both:
                rate(process, job.replace("replicates=4", "replicates=1"), 0)
            seeds = range(FIRST_SEED, FIRST_SEED + 10 * TURNS, 10)
            turns = [[rate(process, job, seed) for process in both] for seed in seeds]
            ratios, own = [new / old for old, new in turns], statistics.median(t[1] for t in turns)
            told = f"{with_spread(ratios)}, at {own:,.0f} organism-steps a second"
            yield f"`alife run`, {name}: speed, to the release's", told


def empty_step(_: object) -> Iterator[Row]:
    import alife

    keys = {"world.width": 61, "world.height": 40, "organisms.arising": False}
    world = alife.World(alife.load_scenario("earth", keys))
    world.run(100)
    times = [seconds(partial(world.run, 10_000)) * 100 for _ in range(9)]
    low, median, high = statistics.quantiles(times)
    yield (
        "a step of `earth` on 61 x 40 with nobody alive",
        f"{median:.1f} µs ({low:.1f} to {high:.1f})",
    )


def threads(_: object) -> Iterator[Row]:
    """Two worlds with one seed take the same steps, by turns."""
    import alife

    for name in ("earth", "eden"):
        scenario = alife.load_scenario(name, {"world.width": 1001, "world.height": 1000})
        worlds = {n: alife.World(scenario, FIRST_SEED) for n in ("1", "2")}

        def turn(n: str, steps: int) -> float:
            with patch.dict(os.environ, ALIFE_THREADS=n):
                return seconds(partial(worlds[n].run, steps))  # noqa: B023

        for n in worlds:
            turn(n, 150)
        ratios = [turn("1", 5) / turn("2", 5) for _ in range(20)]
        yield f"`{name}` on a million cells: speed on two threads, to one", with_spread(ratios)


def run_alone(code: Path, job: str, **variables: str) -> tuple[float, int]:
    """Return the seconds and the peak memory, in kilobytes, of one `alife run` in a new process."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "alife", "run", *shlex.split(job), "--no-figures"]
        started = time.perf_counter()
        peak = subprocess.check_output(
            [sys.executable, "-c", PEAK, *command], cwd=folder, env=environment(code, **variables)
        )
        return time.perf_counter() - started, int(peak)


def memory(codes: tuple[Path, Path]) -> Iterator[Row]:
    for job in ("earth --steps 600", "eden --steps 600", "large --steps 200"):
        old, new = (run_alone(code, job)[1] for code in codes)
        yield (
            f"`alife run {job}`: peak memory, to the release's",
            f"{new / old:.2f} ({new // 1024} MB)",
        )


def cold_start(codes: tuple[Path, Path]) -> Iterator[Row]:
    def cold(code: Path) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return run_alone(code, "earth --steps 500", ALIFE_CACHE_DIR=cache)[0]

    turns = [[*map(cold, codes)] for _ in range(COLD_TURNS)]
    told = ", ".join(f"{new / old:.2f} ({new:.0f} s to {old:.0f} s)" for old, new in turns)
    yield "`alife run earth --steps 500` with an empty cache: time, to the release's", told


def measure(*parts: str) -> Iterator[Row]:
    with both_codes() as codes:
        for part in (batches, empty_step, threads, memory, cold_start):
            if part.__name__ in parts or not parts:
                yield from part(codes)


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print(*row, sep=" | ", flush=True)
