"""What a step of `gaia` costs beside one of `earth`, and what its tables and figures cost."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

from timing import Row, seconds

import alife
from alife.logs import recorder
from alife.model.simulation import Simulation
from alife.results.plots.kinds import OF_EVOLUTION
from alife.store.parts import as_part

SETTLED, ROUNDS = 2000, 8
NEW_TABLES = ("genes", "forms")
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


def share_of_new_tables(world: Simulation, steps: int = 500) -> float:
    """Their CPU time, from taking notes to making Parquet, over that of all the rest."""
    logs = {}
    for is_new in (False, True):
        tables = {k: v for k, v in recorder.LOG_TABLES.items() if is_new or k not in NEW_TABLES}
        with patch.object(recorder, "LOG_TABLES", tables):
            logs[is_new] = recorder.Recorder(world)
    spent, stepping = dict.fromkeys(logs, 0.0), 0.0
    for step in range(steps):
        started = time.process_time()
        world.advance()
        stepping += time.process_time() - started
        for is_new in sorted(logs, reverse=step // 10 % 2 == 1):  # the second finds a warm cache
            started = time.process_time()
            logs[is_new].observe()
            if step == steps - 1:
                for name, rows in logs[is_new].take_tables().items():
                    as_part(name, "run", rows, ())
            spent[is_new] += time.process_time() - started
    world.listeners.clear()
    return (spent[True] - spent[False]) / (stepping + spent[False])


def in_worlds() -> Iterator[Row]:
    scenario = alife.load_scenario("gaia")
    shape = {"world": scenario.world.model_dump()}
    gaia, earth = settled(scenario), settled(alife.load_scenario("earth", shape))
    steps = scenario.seasons.period // ROUNDS
    ratios = [cost_of_a_step(gaia, steps) / cost_of_a_step(earth, steps) for _ in range(ROUNDS)]
    what = "A step of `gaia` against one of `earth` on the same field, for each organism"
    yield what, f"{median(ratios):.2f}x"
    for name, world in (("earth", earth), ("gaia", gaia)):
        share = share_of_new_tables(world)
        yield f"What `genes` and `forms` add to a run of `{name}`", f"{share:.1%}"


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
