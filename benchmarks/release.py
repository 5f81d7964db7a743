"""This code against the release, which is taken from git and run beside it, in turns.

python benchmarks/release.py [first_run] [stepping]
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from timing import Row, seconds, with_spread

PROJECT = Path(__file__).parents[1]
COLD_TURNS, TURNS = 2, 40

BARE = {"world": {"width": 1024, "height": 1024}, "organisms": False}
TORUS = BARE | {"world.topology": "torus"}
# A scenario, the steps that settle it, and the steps of a turn.
WORLDS = {
    "a settled `earth`": ("earth", 600, 25),
    "B2/S12 on a torus": (TORUS | {"climate": [{"name": "all", "rule": "B2/S12"}]}, 10, 1000),
    "B3/S23 on a torus, Moore": (
        TORUS | {"climate": [{"name": "all", "rule": "B3/S23"}], "world.neighbourhood": "moore"},
        10,
        1000,
    ),
    "the bare automaton with `earth`'s spores": (BARE, 10, 100),
}

# Each line that it reads asks for a turn, and is answered with the seconds that the turn took.
STEPPER = """
import json, sys, time, zlib, alife
scenario, settling, turn = json.loads(sys.argv[1])
world = alife.World(scenario)
world.run(settling)
for _ in sys.stdin:
    started = time.perf_counter()
    world.run(turn)
    print(time.perf_counter() - started, zlib.crc32(world.cells), flush=True)
"""


@contextmanager
def both_codes() -> Iterator[tuple[Path, Path]]:
    with tempfile.TemporaryDirectory() as release:
        runpy.run_path(str(PROJECT / "tests/release/record.py"))["unpack_release"](release)
        yield Path(release), PROJECT


def environment(code: Path, **variables: str) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(code), "ALIFE_THREADS": "1", **variables}


def stepper(code: Path, world: object) -> subprocess.Popen:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", STEPPER, json.dumps(world)]
    return subprocess.Popen(command, cwd=code, env=environment(code), **pipes)


def turn(process: subprocess.Popen) -> tuple[float, str]:
    print(file=process.stdin, flush=True)
    time, field = process.stdout.readline().split()
    return float(time), field


def stepping(codes: tuple[Path, Path]) -> Iterator[Row]:
    for name, world in WORLDS.items():
        with ExitStack() as stack:
            both = [stack.enter_context(stepper(code, world)) for code in codes]
            turns = [[turn(process) for process in both] for _ in range(1 + TURNS)][1:]
        if any(old[1] != new[1] for old, new in turns):
            raise SystemExit(f"{name}: the release's field and this one's differ.")
        ratios = [old[0] / new[0] for old, new in turns]
        yield f"`World.run`, {name}: speed, to the release's", with_spread(ratios), ""


def cold_seconds(code: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        env = environment(code, ALIFE_CACHE_DIR=str(Path(folder, "kernels")))
        command = [sys.executable, "-m", "alife", "run", "earth"]
        return seconds(
            lambda: subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        )


def first_run(codes: tuple[Path, Path]) -> Iterator[Row]:
    turns = [[cold_seconds(code) for code in codes] for _ in range(COLD_TURNS)]
    told = ", ".join(f"{new / old:.0%} ({new:.0f} s to {old:.0f} s)" for old, new in turns)
    yield "`alife run earth` with an empty cache: time, to the release's", told, ""


def measure(*parts: str) -> Iterator[Row]:
    with both_codes() as codes:
        for part in (first_run, stepping):
            if part.__name__ in parts or not parts:
                yield from part(codes)


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print(*row, sep=" | ", flush=True)
