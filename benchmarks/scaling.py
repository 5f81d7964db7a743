"""Larger fields. Timed worlds start crowded with founders of six levels."""

from collections.abc import Iterator

import numpy as np
from batches import peak_megabytes
from timing import Row, seconds

import alife

SIZES = {"earth": (301, 150), "large": (1001, 1000), "huge": (3163, 3162)}
WARM_UP, ROUNDS = 15, 12


def crowded(size):
    width, height = SIZES[size]
    start = {"founders": width * height // 30, "founder_levels": [1, 2, 3, 4, 5, 6]}
    return {"world": {"width": width, "height": height}, "start": start}


def warmed(size):
    world = alife.World(crowded(size))
    world.run(WARM_UP)
    return world


def times_by_size():
    """Return the median seconds of an organism-step. The sizes take turns, at the same ages."""
    worlds, times = [warmed(size) for size in SIZES], []
    for _ in range(ROUNDS):
        for world in worlds:
            world.step()  # to bring it back into the processor's cache
            times.append(seconds(world.step) / world._simulation.population.n)
    return np.median(np.reshape(times, (ROUNDS, len(SIZES))), axis=0)


def measure() -> Iterator[Row]:
    earth, large, huge = times_by_size()
    yield "`large`: time of an organism-step, to `earth`'s", f"{large / earth:.2f}x"
    yield "At ten times its area: the same, to `large`'s", f"{huge / large:.2f}x"
    shipped = peak_megabytes({"extends": "large", "steps": 600})
    yield "`large`: peak memory of a logged run", f"{shipped / 1e3:.2f} GB"
    large, huge = (peak_megabytes(crowded(size) | {"steps": 40}) for size in ("large", "huge"))
    result = f"{huge / large:.1f}x ({huge / 1e3:.1f} GB)"
    yield "At ten times its area: peak memory, to `large`'s", result
