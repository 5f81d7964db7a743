"""What a step of `gaia` costs beside one of `earth`, and what its figures cost."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from timing import Row, seconds

import alife
from alife.figures.kinds import OF_EVOLUTION
from alife.world.simulation import Simulation

SETTLED, ROUNDS = 2000, 8
LONG_RUN = 10_000  # steps


def settled(scenario: alife.Scenario) -> Simulation:
    world = alife.World(scenario)
    world.run(SETTLED)
    return world._simulation


def cost_of_a_step(world: Simulation, steps: int) -> float:
    """CPU seconds for each organism."""
    started, n = time.process_time(), 0
    for _ in range(steps):
        n += world.population.n
        world.advance()
    return (time.process_time() - started) / n


def in_worlds() -> Iterator[Row]:
    scenario = alife.load_scenario("gaia")
    shape = {"world": scenario.world.model_dump()}
    gaia, earth = settled(scenario), settled(alife.load_scenario("earth", shape))
    steps = scenario.seasons.period // ROUNDS
    ratios = [cost_of_a_step(gaia, steps) / cost_of_a_step(earth, steps) for _ in range(ROUNDS)]
    what = "A step of `gaia` against one of `earth` on the same field, for each organism"
    yield what, f"{median(ratios):.2f}x"


def in_figures(folder: Path) -> Iterator[Row]:
    results = alife.load(folder, columns=[])
    times = {
        kind: seconds(lambda kind=kind: results.plot(kind).savefig(folder / "figure.png"))
        for kind in OF_EVOLUTION
    }
    listed = ", ".join(f"{kind} {each:.1f}" for kind, each in times.items())
    yield f"Figures of {len(results.lives):,} lives, in seconds", listed


def measure() -> Iterator[Row]:
    yield from in_worlds()
    with tempfile.TemporaryDirectory() as folder:
        scenario = alife.load_scenario("gaia", {"steps": LONG_RUN})
        yield from in_figures(alife.run(scenario, out=folder, progress=False))
