"""A settled `eden`: against the release's `earth` and wolf-sheep, logged, and on large fields."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
from batches import peak_megabytes
from organisms import MEADOW_STEPS, wolf_sheep
from release import Race, both_codes, stepper
from scaling import SIZES, crowded, times_by_size
from timing import Row, clocked, seconds, with_spread

import alife
from alife.jit import threads
from alife.logs.recorder import Recorder
from alife.model.simulation import Simulation

SEEDS, SETTLED, TURN, TURNS = (1, 2, 3), 4000, 50, 16
LARGE_SETTLED, LARGE_TURNS = 500, 40
BLOCK = bytes(8_000_000)
ANIMALS = "with 4-6 -> muscle; any cell -> mouth"  # a field of ten million cells is slow to settle

# As `release.STEPPER`, but it answers with the organism-steps and body-cell-steps in a second.
COUNTER = """
import json, sys, time, numpy, alife
scenario, settling, turn, _, _ = json.loads(sys.argv[1])
world = alife.World(scenario)
world.run(settling)
for _ in sys.stdin:
    started = time.perf_counter()
    world.run(turn)
    pace, owners = turn / (time.perf_counter() - started), world.owners[world.owners > 0]
    print(pace, pace * len(numpy.unique(owners)), pace * len(owners), flush=True)
"""


def rates(process):
    print(file=process.stdin, flush=True)
    return np.array(process.stdout.readline().split(), float)


def generations_in_a_step(results):
    return results.modes(500).query(f"step >= {SETTLED}")["generations"].mean() / 500


def logged(seed, folder):
    """Run a settled world on. Returns the share of the time that is not stepping."""

    def run_to(step):
        scenario = alife.load_scenario("eden", {"steps": step, "seed": seed})
        alife.run(scenario, out=folder, progress=False)

    run_to(SETTLED)
    with clocked(Simulation, "advance") as steps, clocked(Recorder, "_note_deaths") as deaths:
        whole = seconds(lambda: run_to(SETTLED + 1500))
    return 1 - (sum(steps) - sum(deaths)) / whole


def race(codes, checkpoint, seed):
    """For each turn, the rates of `eden`, of the release's `earth`, and of wolf-sheep."""
    earth = Race({"extends": "earth", "seed": seed}, 600, TURN)
    eden = Race({"start": {"from": str(checkpoint)}, "steps": 10**6}, 100, TURN)
    with ExitStack() as stack:
        old, new = (
            stack.enter_context(stepper(code, COUNTER, each))
            for code, each in zip(codes, (earth, eden), strict=True)
        )
        rates(old), rates(new)
        meadow = wolf_sheep()
        for _ in range(TURNS):
            n_animals, time = np.sum(list(islice(meadow, MEADOW_STEPS // TURNS)), axis=0)
            yield rates(new), rates(old), n_animals / time


def settled() -> Iterator[Row]:
    turns, shares, generations = [], [], []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder, both_codes() as codes:
            shares.append(logged(seed, folder))
            generations.append(generations_in_a_step(alife.load(folder)))
            turns += race(codes, next(Path(folder).glob("state/*/checkpoint.npz")), seed)
    eden, earth, meadow = map(np.array, zip(*turns, strict=True))
    for column, what in ((1, "organism-steps"), (2, "body-cell-steps")):
        ratios = eden[:, column] / earth[:, column]
        yield f"`eden`: {what} a second, to the release's `earth`", with_spread(ratios)
    yield "`eden`: agent-steps a second, to wolf-sheep's", with_spread(eden[:, 1] / meadow)
    steps, organism_steps, _ = 60 * np.median(eden, axis=0)
    told = f"{steps:,.0f}, {organism_steps:,.0f} and {steps * np.mean(generations):,.0f}"
    yield "`eden`: steps, organism-steps and generations a minute", told
    told = ", ".join(f"{share:.1%}" for share in shares)
    yield "`eden`: logs and checkpoints, as a share of a run, by seed", told


def on_threads(world, n):
    with patch.dict(os.environ, ALIFE_THREADS=str(n)):
        return seconds(lambda: world.run(2))


def hashing_on_threads(n):
    """The control: work that is all arithmetic and all shared shows what the machine allows."""
    return seconds(lambda: threads.each(lambda _: hashlib.md5(BLOCK).digest(), range(2), n))


def large() -> Iterator[Row]:
    width, height = SIZES["large"]
    one = alife.World({"extends": "eden", "world": {"width": width, "height": height}})
    with patch.dict(os.environ, ALIFE_THREADS="2"):
        one.run(LARGE_SETTLED)
    two = one.fork()
    turns, controls = [], []
    for _ in range(LARGE_TURNS):
        turns.append((on_threads(one, 1), on_threads(two, 2)))
        controls.append(hashing_on_threads(1) / hashing_on_threads(2))
    if not np.array_equal(one.owners, two.owners):
        raise SystemExit("threads changed the result")
    gain = with_spread([alone / shared for alone, shared in turns])
    steps = 2 * 60 / median(shared for _, shared in turns)
    yield "A million-cell `eden` on two threads", f"{gain}, {steps:,.0f} steps a minute"
    yield "Plain hashing on two threads, in the same turns", with_spread(controls)


def larger() -> Iterator[Row]:
    keys = {"extends": "eden", "organisms": {"tissues": {"genome": ANIMALS}}}
    small, million, ten = times_by_size(keys)
    told = f"{million / small:.2f}x, and at ten times that area {ten / million:.2f}x more"
    yield "A million-cell `eden`: time of an organism-step, to that on 301 x 150", told
    million, ten = (peak_megabytes(crowded(s) | keys | {"steps": 20}) for s in ("large", "huge"))
    told = f"{ten / million / 10:.2f}x ({million / 1e3:.2f} GB to {ten / 1e3:.2f} GB)"
    yield "At ten times its area: peak memory for a cell", told


def measure() -> Iterator[Row]:
    for part in (settled, large, larger):
        yield from part()
