"""What it adds to a run to count `crossings` and to follow twenty organisms."""

import tempfile
import time
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from timing import Row, with_spread

import alife
from alife.experiments.workers.pools import InProcess

TURNS = 15
RUNS = {
    "`earth` on 61 x 40 for 100 steps": ("earth", 61, 40, 100),
    "`earth` on 61 x 40 for 2,000 steps": ("earth", 61, 40, 2000),
    "`eden` on 61 x 40 for 2,000 steps": ("eden", 61, 40, 2000),
    "`earth` on 351 x 180 for 500 steps": ("earth", 351, 180, 500),
}
LOGS = {
    "`crossings`": {"log.crossings": True},
    "`crossings` and twenty followed": {"log.crossings": True, "log.follow": 20},
}


def cpu_seconds(name: str, keys: dict[str, Any]) -> float:
    """Time a run from its plan to its last file. Starting a worker would only hide the cost."""
    scenario = alife.load_scenario(name, keys)
    in_process = patch("alife.experiments.batch._local_pool", lambda *_: InProcess())
    with tempfile.TemporaryDirectory() as folder, in_process:
        started = time.process_time()
        alife.run(scenario, out=folder, progress=False)
        return time.process_time() - started


def measure() -> Iterator[Row]:
    """Time each kind of log in turns. Each turn has its own seed, and the order rotates."""
    logs = [{"log.crossings": False}, *LOGS.values()]
    for label, (name, width, height, steps) in RUNS.items():
        keys = {"world.width": width, "world.height": height, "steps": steps, "replicates": 1}
        cpu_seconds(name, keys | logs[-1])  # which loads the kernels
        turns = []
        for turn in range(TURNS):
            order = [(turn + n) % len(logs) for n in range(len(logs))]
            turns.append({n: cpu_seconds(name, keys | logs[n] | {"seed": turn}) for n in order})
        for n, log in enumerate(LOGS, 1):
            ratios = [times[n] / times[0] for times in turns]
            yield f"{label} with {log}, to one with neither", with_spread(ratios)
