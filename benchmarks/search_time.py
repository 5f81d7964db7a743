"""The share of a search's time that goes to choosing, planning and measuring its runs."""

import tempfile
import time
from collections import Counter
from typing import Any
from unittest.mock import patch

from timing import Row, seconds

import alife
from alife.experiments.batch import Batch

SMALL = {"steps": 500, "world": {"width": 61, "height": 30}, "start": {"founders": 20}}
KEYS = {"climate.equator.light": [0, 2], "organisms.energy.cell_upkeep": [0.01, 0.1]}
TARGET = [
    {"measure": "density", "band": "equator", "value": 60},
    {"measure": "density", "band": "north temperate", "value": 30},
]
SEARCHES = {
    "maximise": {"maximise": "mean_level", "keys": KEYS},
    "threshold": {"threshold": "organisms", "at": 60, "keys": {"climate.equator.light": [0, 2]}},
    "match": {"match": TARGET, "keys": KEYS},
}


def own_share(search: dict[str, Any], workers: int) -> str:
    """Time a search. Its own work is all the time in which no run is being made or written."""
    spent: Counter[str] = Counter()

    def timed(name: str):
        method = getattr(Batch, name)

        def call(*arguments, **options):
            started = time.perf_counter()
            result = method(*arguments, **options)
            spent[name] += time.perf_counter() - started
            return result

        return patch.object(Batch, name, call)

    scenario = SMALL | {"search": search | {"runs": 1000}}
    with tempfile.TemporaryDirectory() as folder, timed("finish"), timed("_take_on"):
        total = seconds(lambda: alife.run(scenario, out=folder, workers=workers, progress=False))
    own = total - spent["finish"] + spent["_take_on"]
    return f"{own / total:.1%} ({own:.1f} s of {total:.0f} s)"


def measure() -> list[Row]:
    alife.evaluate(SMALL, "organisms")  # so that the kernels are cached
    return [
        (f"The search's own work, in 1,000 runs on two workers: `{kind}`", own_share(search, 2))
        for kind, search in SEARCHES.items()
    ]
