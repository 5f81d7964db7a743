"""Larger fields, and a second thread. Timed worlds start crowded with founders of six levels."""

import os
from collections.abc import Iterator
from statistics import median
from unittest.mock import patch

import numpy as np
from batches import peak_megabytes
from timing import Row, clocked, seconds

import alife
from alife.learners.engine.learners import Learners
from alife.model.geography.ground import Ground
from alife.model.laws.shared import phases

SIZES = {"earth": (301, 150), "large": (1001, 1000), "huge": (3163, 3162)}
WARM_UP, ROUNDS = 15, 12


def crowded(size):
    width, height = SIZES[size]
    start = {"founders": width * height // 30, "founder_levels": [1, 2, 3, 4, 5, 6]}
    return {"world": {"width": width, "height": height}, "start": start}


def warmed(size, keys=None):
    world = alife.World(crowded(size) | (keys or {}))
    world.run(WARM_UP)
    return world


def times_by_size(keys=None):
    """The median seconds of an organism-step. The sizes take turns, at the same ages."""
    worlds, times = [warmed(size, keys) for size in SIZES], []
    for _ in range(ROUNDS):
        for world in worlds:
            world.step()  # to bring it back into the processor's cache
            times.append(seconds(world.step) / world._simulation.population.n)
    return np.median(np.reshape(times, (ROUNDS, len(SIZES))), axis=0)


def step_on_threads(world, n):
    """The seconds of one step, and of its reading phases."""
    with (
        patch.dict(os.environ, ALIFE_THREADS=str(n)),
        clocked(phases, "observe") as sensing,
        clocked(Learners, "decide") as deciding,
        clocked(Ground, "verdict") as automaton,
    ):
        return seconds(world.step), sum(sensing + deciding + automaton)


def gains_from_threads():
    one, two = warmed("large"), warmed("large")
    gains = [np.divide(step_on_threads(one, 1), step_on_threads(two, 2)) for _ in range(4 * ROUNDS)]
    if not np.array_equal(one.owners, two.owners):
        raise SystemExit("threads changed the result")
    return [median(column) for column in zip(*gains, strict=True)]


def measure() -> Iterator[Row]:
    earth, large, huge = times_by_size()
    yield "`large`: time of an organism-step, to `earth`'s", f"{large / earth:.2f}x"
    yield "At ten times its area: the same, to `large`'s", f"{huge / large:.2f}x"
    shipped = peak_megabytes({"extends": "large", "steps": 600})
    yield "`large`: peak memory of a logged run", f"{shipped / 1e3:.2f} GB"
    large, huge = (peak_megabytes(crowded(size) | {"steps": 40}) for size in ("large", "huge"))
    result = f"{huge / large:.1f}x ({huge / 1e3:.1f} GB)"
    yield "At ten times its area: peak memory, to `large`'s", result
    whole, reading = gains_from_threads()
    yield "`large` on two threads: sensing, deciding and the automaton", f"{reading:.2f}x"
    yield "`large` on two threads: the whole step", f"{whole:.2f}x"
