"""`earth` and `eden` against Mesa's wolf-sheep."""

import inspect
from collections.abc import Iterator
from itertools import islice

import numpy as np
from timing import Row, seconds, with_spread

import alife

SETTLED = {"earth": 500, "eden": 4000}
TURNS, STEPS = 16, 100
MEADOW_STEPS = 320  # two of wolf-sheep's cycles of boom and bust


def wolf_sheep() -> Iterator[tuple[int, float]]:
    """Run wolf-sheep, and return the animals at each step and the seconds that it takes."""
    from mesa.examples.advanced.wolf_sheep import agents, model

    sizes = {"width": 100, "height": 100, "initial_sheep": 1000, "initial_wolves": 300}
    if "simulator" in inspect.signature(model.WolfSheep).parameters:  # Mesa 3.3
        simulator = model.ABMSimulator()
        meadow = model.WolfSheep(**sizes, seed=1, simulator=simulator)
    else:
        meadow = simulator = model.WolfSheep(model.WolfSheepScenario(**sizes, rng=1))
    while True:
        n_animals = sum(len(meadow.agents_by_type[kind]) for kind in (agents.Sheep, agents.Wolf))
        yield n_animals, seconds(lambda: simulator.run_for(1))


def rate(world: alife.World) -> float:
    """Return the organism-steps a second of one turn."""
    lived = world._simulation.ledger.by_band["n"]
    before, taken = lived.sum(), seconds(lambda: world.run(STEPS))
    return (lived.sum() - before) / taken


def measure() -> Iterator[Row]:
    worlds, meadow, turns = {name: alife.World(name) for name in SETTLED}, wolf_sheep(), []
    for name, world in worlds.items():
        world.run(SETTLED[name])
    for _ in range(TURNS):
        n_animals, time = np.sum(list(islice(meadow, MEADOW_STEPS // TURNS)), axis=0)
        turns.append([n_animals / time, *map(rate, worlds.values())])
    theirs, *ours = np.transpose(turns)
    for name, own in zip(worlds, ours, strict=True):
        told = (
            f"{with_spread(own / theirs)}, {np.median(own):,.0f} against {np.median(theirs):,.0f}"
        )
        yield f"`{name}` by `World.run`: agent-steps a second, to wolf-sheep's", told
