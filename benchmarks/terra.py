"""What regions cost: `terra` against `eden`, and `eden` with its own stripes painted on."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import Row, seconds, with_spread

import alife

SEEDS, SETTLED, TURN, TURNS = (1, 2, 3), 3000, 50, 12


def painted(folder: str) -> alife.Scenario:
    """Return `eden` with its bands painted as regions, so that they alone make the difference."""
    eden, path = alife.load_scenario("eden"), Path(folder, "stripes.npy")
    np.save(path, [[n] for n, rows in enumerate(eden.band_rows()) for _ in rows])
    regions = [
        band.model_dump(exclude={"share"}) | {"value": n} for n, band in enumerate(eden.climate)
    ]
    return alife.load_scenario(eden, {"geography": {"map": str(path), "regions": regions}})


def time_of_an_organism_step(world: alife.World) -> float:
    return seconds(lambda: world.run(TURN)) / (len(np.unique(world.owners)) - 1)


def measure() -> Iterator[Row]:
    turns = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in SEEDS:
            worlds = [alife.World(each, rng=seed) for each in ("eden", "terra", painted(folder))]
            for world in worlds:
                world.run(SETTLED)
            turns += [[*map(time_of_an_organism_step, worlds)] for _ in range(TURNS)]
    eden, terra, stripes = np.transpose(turns)
    yield "`terra`: time of an organism-step, to `eden`'s", with_spread(terra / eden)
    yield "`eden` with its stripes as regions, likewise", with_spread(stripes / eden)
