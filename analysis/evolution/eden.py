"""What evolves in `eden`, beside a neutral control and a world whose rules are exchanged?

python -m analysis.evolution.eden
"""

from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import product, repeat
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit

import alife
from alife.organisms.body.cells import n_touching
from alife.organisms.field import CellField
from alife.organisms.species import Variety
from alife.terms import DIETS, ERODED
from alife.world.simulation import Simulation
from analysis.estimates import estimate, show

SEEDS = range(2001, 2006)
STEPS, N_CENSUSES = 20_000, 20  # the censuses are spread evenly over the second half
LARGE, CORE = 8, 4  # a large body's fewest cells, and a core cell's fewest own neighbours
VARIANTS = {
    "eden": {},
    "neutral": {"organisms.tissues.neutral": True},
    "exchanged": {
        "climate.north polar.rule": "B4/S34",
        "climate.equator.rule": "B2/S12",
        "climate.south polar.rule": "B4/S34",
    },
}


@njit
def own_neighbours(field: CellField, cells: np.ndarray, slots: np.ndarray) -> np.ndarray:
    return np.array([n_touching(field, cell, slots[cell]) for cell in cells])


def census(world: Simulation) -> pd.DataFrame:
    """Return a table with a row for each body cell."""
    slots, roles = world.per_cell("slot", -1).ravel(), world.roles.by_cell().ravel()
    cells = np.flatnonzero(slots >= 0)
    owners, bands = world.population.table[slots[cells]], world.scenario.climate
    return pd.DataFrame(
        {
            "step": world.step,
            **{name: owners[name] for name in ("id", "level", "species", "n_cells", "speed")},
            "band": np.array([band.name.split()[-1] for band in bands])[owners["band"]],
            "role": pd.Categorical.from_codes(roles[cells], world.roles.table.names),
            "own": own_neighbours(world.field, cells, slots),
            "diet": pd.Categorical.from_codes(
                np.where(owners["diet"].any(axis=1), owners["diet"].argmax(axis=1), -1), DIETS
            ),
        }
    )


def bodies(cells: pd.DataFrame) -> dict[str, float]:
    large = cells[cells["n_cells"] >= LARGE]
    special = large["role"].where(large["role"] != "plain")
    found = {"two roles %": 100 * (special.groupby([large.step, large.id]).nunique() >= 2).mean()}
    moving = cells[cells["speed"] > 0]
    for place, within in (("core", moving["own"] >= CORE), ("edge", moving["own"] < CORE)):
        shares = 100 * moving.loc[within, "role"].value_counts(normalize=True, sort=False)
        found |= shares.add_prefix(f"{place} % ").to_dict()
    return found


def variety(cells: pd.DataFrame) -> dict[str, float]:
    by_step = cells.groupby("step")
    largest = by_step["species"].value_counts(normalize=True).groupby("step").max()
    diets = 100 * cells["diet"].value_counts(sort=False) / len(cells)
    return diets.add_prefix("diet % ").to_dict() | {
        "levels, mean": by_step["level"].nunique().mean(),
        "levels, fewest": by_step["level"].nunique().min(),
        "species, mean": by_step["species"].nunique().mean(),
        "species, fewest": by_step["species"].nunique().min(),
        "largest species %, most": 100 * largest.max(),
    }


def by_band(cells: pd.DataFrame) -> dict[str, float]:
    found = {}
    for band in ("equator", "polar"):
        there = cells[cells["band"] == band]
        shares = 100 * there["role"].value_counts(normalize=True, sort=False)
        found |= shares.add_prefix(f"{band} % ").to_dict() | {
            f"{band} cells": len(there) / N_CENSUSES,
            f"{band} body size": len(there) / (there.groupby(["step", "id"]).ngroups or np.nan),
            f"{band} own neighbours": there["own"].mean(),
        }
    return found


def one_run(run: tuple[str, int], overrides: dict[str, object]) -> dict[str, float]:
    variant, seed = run
    scenario = alife.load_scenario("eden", {"steps": STEPS} | overrides | VARIANTS[variant])
    world, half = alife.World(scenario, rng=seed), scenario.steps // 2
    simulation, censuses, new_species = world._simulation, [], set()
    world.run(half)
    deaths = -simulation.ledger.books["deaths"].sum(axis=0)

    def note(number: int, variety: Variety) -> None:
        if variety.source and variety.counted > 1.5 * half:
            new_species.add(number)

    simulation.species.listeners.append(note)
    for _ in range(N_CENSUSES):
        world.run(half // N_CENSUSES)
        censuses.append(census(simulation))
    deaths += simulation.ledger.books["deaths"].sum(axis=0)
    cells = pd.concat(censuses, ignore_index=True)
    return {
        **bodies(cells),
        **variety(cells),
        "eroded % of deaths": 100 * deaths[ERODED] / deaths.sum(),
        "new species in 1,000 steps": 2000 * len(new_species) / half,
        **by_band(cells),
    }


def report(runs: list[tuple[str, int]], rows: Iterable[dict[str, float]]) -> None:
    table = pd.DataFrame(rows, pd.MultiIndex.from_tuples(runs, names=["variant", "seed"]))
    for variant in VARIANTS:
        show(f"{variant}, by seed", table.loc[variant].T)
    rate = ["new species in 1,000 steps"]
    show("eden less neutral", estimate(table.loc["eden", rate] - table.loc["neutral", rate]))
    bands = table.filter(regex="^(equator|polar)")
    show("exchanged less eden", estimate(bands.loc["exchanged"] - bands.loc["eden"]), 2)


def main(overrides: dict[str, object] | None = None) -> None:
    runs = list(product(VARIANTS, SEEDS))
    with ProcessPoolExecutor() as pool:
        report(runs, pool.map(one_run, runs, repeat(overrides or {})))


def learners_against_frozen_copies() -> None:
    card = alife.compare(alife.run(Path(__file__).with_name("eden-learners.yaml")))
    show("Each learner against its frozen copy", card.query("learner != 'frozen'"), 3)


if __name__ == "__main__":
    main()
    learners_against_frozen_copies()
