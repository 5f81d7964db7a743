"""Tiny batches for tests, and ways to compare what they leave behind."""

import json
import shlex
import sys
import time
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

import alife
from alife.cli import main
from alife.experiments.workers.pools import InProcess
from alife.logs.tables import TABLES

OF_FORMAT_1 = ("runs", "bands", "latitudes", "levels", "learners", "lives", "ages", "organisms")
LATER_TABLES = ("measures", "climate", "events", "genes", "forms")
HAS_MECHANISMS = hasattr(alife, "Mechanism")  # as all but the first release have
OF_SPECIES = ("species", "types", "roles", "meals")  # empty but for species, or tissues
OF_REGIONS = ("regions", "residents")
OF_SUBSTANCES = ("substances", "conversions")
PLAIN_TABLES = [name for name in TABLES if name not in (*OF_SPECIES, *OF_REGIONS, *OF_SUBSTANCES)]
BY_STEP = [name for name, table in TABLES.items() if table.of_samples or table.at_logged_step]

TINY = {
    "name": "tiny",
    "steps": 25,
    "world": {"width": 41, "height": 20},
    "start": {"founders": 12, "founder_levels": [1, 2, 3]},
    "organisms": {"learners": "greedy", "maturity": 2, "genes": {"willingness": 0.3}},
    "mechanisms": [{"name": "plague", "settings": {"outbreak": 0.05, "cost": 0.1}}],
    "events": [{"name": "gust", "at": 7, "over": 9, "set": {"world.noise": 2}}],
    "log": {"every": 4, "organisms": True, "follow": 3},
    "checkpoint": {"every": 10},
}

# If the file named by TRAP exists, one process takes it away at step 15 and does what it says.
LEARNER = """
import os, pathlib, time
import alife

class Mine(alife.Learner):
    memory = {"worth": alife.State(6, spread=0.1)}
    shared = {"steps": alife.State(1)}
    settings = {"rate": alife.Setting(0.3, 0, 1)}

    def act(self, turn):
        if turn.shared["steps"][0] == 14:
            spring_trap()
        scores = turn.feature("food") + turn.memory["worth"] * turn.shared["steps"] / 10
        return turn.best(scores), turn.speed

    def learn(self, turn, outcome):
        change = turn.setting("rate") * outcome.reward
        turn.memory["worth"][range(len(turn)), outcome.direction] += change
        turn.shared["steps"][0] += 1

class Drought(alife.Mechanism):
    memory = {"thirst": alife.State(2, spread=0.1, average=True)}
    shared = {"dry": alife.State()}
    genes = {"hardiness": alife.Setting(0.5, 0.1, 1)}
    after = "live"

    def apply(self, now):
        now.shared["dry"] = now.shared["dry"] * 0.9 + now.world_random()
        now.memory["thirst"] += now.random(2) * now.shared["dry"] / 100
        now.kill(now.memory["thirst"][:, 0] > 2 * now.gene("hardiness"))
        now.sow(now.world_random(*now.cells.shape) < 0.01)

    def measure(self, now):
        return {"thirst": now.memory["thirst"][:, 0], "dry": now.shared["dry"]}

def spring_trap():
    try:
        trap = pathlib.Path(os.environ["TRAP"])
        order = trap.rename(trap.with_suffix(".sprung")).read_text()
    except (KeyError, OSError):
        return
    if order == "die":
        os._exit(9)
    time.sleep(600)
"""
PATTERN = "x = 8, y = 3\n8o$2o2b4o$o2b2ob2o!\n"


def tiny(overrides=None):
    return alife.load_scenario(TINY, overrides)


def write_study(folder):
    """A sweep of four runs that needs two files of the user's. Returns the scenario's path."""
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(LEARNER)
    (folder / "seed.rle").write_text(PATTERN)
    changes = {
        "steps": 50,
        "replicates": 2,
        "start": TINY["start"] | {"pattern": "seed.rle"},
        "organisms": TINY["organisms"] | {"learners": ["mine.py:Mine", "greedy"]},
        "mechanisms": [*TINY["mechanisms"], "mine.py:Drought"],
        "sweep": {"organisms.mutation": [0.05, 0.4]},
    }
    (folder / "study.yaml").write_text(json.dumps(TINY | changes))
    return folder / "study.yaml"


def without_workers():
    """Saves the seconds that a worker takes to start, in tests that are not about workers."""
    return mock.patch("alife.experiments.batch._local_pool", lambda *_: InProcess())


def run_here(out, *scenarios):
    with without_workers():
        return alife.load(alife.run(*scenarios, out=out, progress=False))


def command(line, code=0):
    """Run a command line in this process, and check its exit code."""
    argv = mock.patch.object(sys, "argv", ["alife", *shlex.split(line)])
    with argv, without_workers(), pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == code


def assert_same_tables(folder, expected, tables=PLAIN_TABLES):
    """Through `alife.load`, and on disk, where plain pandas would see any row left behind."""
    ours, theirs = alife.load(folder), alife.load(expected)
    for table in tables:
        frames = [each[table].drop(columns="seconds", errors="ignore") for each in (ours, theirs)]
        assert len(frames[1]) > 0
        pd.testing.assert_frame_equal(*frames, check_exact=True, obj=table)
        assert len(pd.read_parquet(Path(folder, table), columns=["run"])) == len(frames[1])


def contents(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def wait_until(condition, patience=240):
    """Patient enough for kernels to compile."""
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
