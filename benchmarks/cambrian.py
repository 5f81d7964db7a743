"""What a step of `cambrian` costs beside one of `eden`, for each body cell."""

import statistics
import time
from collections.abc import Iterator

from timing import Row, with_spread

import alife

SEEDS = (9301, 9302, 9303)
TURNS, STEPS = 5, 200
OWN_KERNELS = ("convert", "weather", "pass_on", "cast_shade")


def evolved(scenario: alife.Scenario, seed: int) -> alife.World:
    world = alife.World(scenario, rng=seed)
    world.run(scenario.steps)
    return world


def n_body_cells(world: alife.World) -> int:
    return int((world.owners >= 0).sum())


def seconds_for_a_cell(world: alife.World) -> float:
    before, started = n_body_cells(world), time.process_time()
    world.run(STEPS)
    return (time.process_time() - started) / (STEPS * (before + n_body_cells(world)) / 2)


def share_of_own_kernels(world: alife.World) -> float:
    """Return the share of a step that goes to substances and shade, by timing each call."""
    own = everything = 0
    for call in world._simulation.schedule.calls * STEPS:
        started = time.perf_counter_ns()
        call.make()
        everything += (taken := time.perf_counter_ns() - started)
        own += taken * (getattr(call.function, "__name__", "") in OWN_KERNELS)
    return own / everything


def measure() -> Iterator[Row]:
    """Both worlds have `cambrian`'s field, and are timed from their scenarios' last steps."""
    cambrian = alife.load_scenario("cambrian")
    eden = alife.load_scenario("eden", {"world": cambrian.world.model_dump()})
    ratios, shares = [], []
    for seed in SEEDS:
        one, other = evolved(cambrian, seed), evolved(eden, seed)
        ratios += [seconds_for_a_cell(one) / seconds_for_a_cell(other) for _ in range(TURNS)]
        shares.append(share_of_own_kernels(one))
    yield "A step of `cambrian` to one of `eden`, for each body cell", with_spread(ratios)
    yield "The share of that step in substances and shade", f"{statistics.mean(shares):.0%}"
