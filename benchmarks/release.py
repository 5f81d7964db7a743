"""This code against the release, which is taken from git and run beside it, in turns.

python benchmarks/release.py [first_run] [stepping] [batch]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from timing import Row, seconds, with_spread

RELEASE = "615db0a"
PROJECT = Path(__file__).parents[1]
COLD_TURNS, BATCH_TURNS, TURNS = 3, 8, 40

BARE = {"world": {"width": 1024, "height": 1024}, "organisms": False}
TORUS = BARE | {"world.topology": "torus"}
CROWD = {"founders": 30_000, "founder_levels": [1, 2, 3, 4, 5, 6]}


class Race(NamedTuple):
    scenario: object
    settling: int  # steps
    turn: int  # steps
    threads: int = 1
    has_agents: bool = False


RACES = {
    "a settled `earth`": Race("earth", 600, 25),
    "the same with Mesa agents": Race("earth", 600, 25, has_agents=True),
    "a crowded `large` on two threads": Race({"extends": "large", "start": CROWD}, 15, 2, 2),
    "B2/S12 on a torus": Race(TORUS | {"climate": [{"name": "all", "rule": "B2/S12"}]}, 10, 1000),
    "B24/S13 on a torus": Race(TORUS | {"climate": [{"name": "all", "rule": "B24/S13"}]}, 10, 1000),
    "B3/S23 on a torus, Moore": Race(
        TORUS | {"climate": [{"name": "all", "rule": "B3/S23"}], "world.neighbourhood": "moore"},
        10,
        1000,
    ),
    "the bare automaton with `earth`'s spores": Race(BARE, 10, 100),
}

# Each line that it reads asks for a turn, and is answered with the seconds that the turn took.
STEPPER = """
import json, sys, time, zlib, alife
scenario, settling, turn, _, has_agents = json.loads(sys.argv[1])
world = alife.World(scenario)
if has_agents:
    world.agents
world.run(settling)
for _ in sys.stdin:
    started = time.perf_counter()
    world.run(turn)
    print(time.perf_counter() - started, zlib.crc32(world.cells), flush=True)
"""

# The same for a batch: each turn takes one logged run further, by resuming it.
BATCH_STEPPER = """
import json, sys, tempfile, time, zlib, alife
scenario, steps, turn, _, _ = json.loads(sys.argv[1])
with tempfile.TemporaryDirectory() as folder:
    def run():
        alife.run(alife.load_scenario(scenario, {"steps": steps}), out=folder, progress=False)
    run()
    for _ in sys.stdin:
        started, steps = time.perf_counter(), steps + turn
        run()
        taken = time.perf_counter() - started
        print(taken, alife.load(folder).bands["organisms"].sum(), flush=True)
"""


@contextmanager
def both_codes() -> Iterator[tuple[Path, Path]]:
    with tempfile.TemporaryDirectory() as release:
        archive = Path(release, "release.tar")
        subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=PROJECT, check=True)
        shutil.unpack_archive(archive, release)
        yield Path(release), PROJECT


def environment(code: Path, **variables: str) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(code), "ALIFE_THREADS": "1", **variables}


def stepper(code: Path, script: str, race: Race) -> subprocess.Popen:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", script, json.dumps(race)]
    env = environment(code, ALIFE_THREADS=str(race.threads))
    return subprocess.Popen(command, cwd=code, env=env, **pipes)


def turn(process: subprocess.Popen) -> tuple[float, str]:
    print(file=process.stdin, flush=True)
    time, field = process.stdout.readline().split()
    return float(time), field


def speed_ratio(codes: tuple[Path, Path], script: str, race: Race, n_turns: int) -> str:
    with ExitStack() as stack:
        both = [stack.enter_context(stepper(code, script, race)) for code in codes]
        turns = [[turn(process) for process in both] for _ in range(1 + n_turns)][1:]
    if any(old[1] != new[1] for old, new in turns):
        raise SystemExit(f"{race.scenario}: the release's results and this code's differ.")
    return with_spread([old[0] / new[0] for old, new in turns])


def stepping(codes: tuple[Path, Path]) -> Iterator[Row]:
    for name, race in RACES.items():
        ratio = speed_ratio(codes, STEPPER, race, TURNS)
        yield f"`World.run`, {name}: speed, to the release's", ratio


def batch(codes: tuple[Path, Path]) -> Iterator[Row]:
    ratio = speed_ratio(codes, BATCH_STEPPER, Race("earth", 600, 400), BATCH_TURNS)
    yield "`alife.run`, a settled `earth` with each one's default logs: speed, likewise", ratio


def cold_and_warm(code: Path) -> list[float]:
    """The seconds of `alife run earth` with an empty cache, and with the one that this leaves."""
    with tempfile.TemporaryDirectory() as folder:
        env = environment(code, ALIFE_CACHE_DIR=str(Path(folder, "kernels")))

        def run(out: str) -> None:
            command = [sys.executable, "-m", "alife", "run", "earth", "--out", out]
            subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)

        return [seconds(partial(run, out)) for out in ("cold", "warm")]


def first_run(codes: tuple[Path, Path]) -> Iterator[Row]:
    turns = [zip(*map(cold_and_warm, codes), strict=True) for _ in range(COLD_TURNS)]
    for cache, *pairs in zip(("an empty", "a warm"), *turns, strict=True):
        told = ", ".join(f"{new / old:.0%} ({new:.0f} s to {old:.0f} s)" for old, new in pairs)
        yield f"`alife run earth` with {cache} cache: time, to the release's", told


def measure(*parts: str) -> Iterator[Row]:
    with both_codes() as codes:
        for part in (first_run, stepping, batch):
            if part.__name__ in parts or not parts:
                yield from part(codes)


if __name__ == "__main__":
    for row in measure(*sys.argv[1:]):
        print(*row, sep=" | ", flush=True)
