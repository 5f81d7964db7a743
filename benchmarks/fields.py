"""What one field and one sense add to a step of `eden`."""

from collections.abc import Iterator

import numpy as np
from terra import SEEDS, SETTLED, TURNS, time_of_an_organism_step
from timing import Row, with_spread

import alife


class Musk(alife.Mechanism):
    fields = {"musk": alife.Field(spread=0.2, decay=0.05)}
    senses = ["musk"]

    def apply(self, now: alife.Now) -> None:
        now.deposit("musk", 1)


def measure() -> Iterator[Row]:
    """Time worlds with and without a field. What is sensed changes what happens in them."""
    musky = alife.load_scenario("eden", {"mechanisms": [Musk], "organisms.senses": ["musk"]})
    turns = []
    for seed in SEEDS:
        worlds = [alife.World(each, rng=seed) for each in ("eden", musky)]
        for world in worlds:
            world.run(SETTLED)
        turns += [[*map(time_of_an_organism_step, worlds)] for _ in range(TURNS)]
    plain, sensed = np.transpose(turns)
    yield "`eden` with a field and its sense: time of an organism-step", with_spread(sensed / plain)
