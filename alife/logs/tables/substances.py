"""Declare the tables of a world with substances: `substances`, `conversions` and `chains`."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, CONVERSION, NUMBER, SUBSTANCE, TEXT, WHOLE, Table, names_at
from alife.scenario.keys.scenario import Scenario
from alife.terms import N_LEVELS, SUBSTANCE_FLOWS, Array, Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def _has_substances(scenario: Scenario) -> bool:
    return bool(scenario.organisms and (it := scenario.organisms.tissues) and it.has_substances)


def _substances_rows(world: "Simulation", _: Arrays) -> Arrays:
    stock = world.substances
    assert stock
    return {
        "step": np.full(len(stock.names), world.step),
        "substance": names_at(stock.names),
        "on_ground": stock.ground.sum(axis=0),
        "in_bodies": stock.held[world.population.slots].sum(axis=0),
        **{flow: stock.books[flow].copy() for flow in SUBSTANCE_FLOWS},
    }


SUBSTANCES = Table(
    "substances",
    "A row for each step and substance, in a world with substances.",
    keys=("step", "substance"),
    columns={
        "step": WHOLE,
        "substance": SUBSTANCE,
        **dict.fromkeys(("on_ground", "in_bodies", *SUBSTANCE_FLOWS), NUMBER),
    },
    at_logged_step=_substances_rows,
    is_kept=_has_substances,
)


def _at_work_by(world: "Simulation", groups: Array) -> tuple[Array, Arrays]:
    """Count the organisms of each group in which each conversion is at work.

    `groups` has a whole number for each organism. Return the group of each count above 0, and the
    columns `step`, `conversion` and `organisms`.
    """
    stock = world.substances
    assert stock
    organisms, conversions = np.nonzero(stock.at_work(world.population.slots))
    n = len(stock.conversions)
    pairs, counts = np.unique(groups[organisms] * np.int64(n) + conversions, return_counts=True)
    names = names_at(stock.conversion_names, pairs % n)
    columns = {"step": np.full(len(pairs), world.step), "conversion": names, "organisms": counts}
    return pairs // n, columns


def _conversions_rows(world: "Simulation", _: Arrays) -> Arrays:
    bands, levels = (world.population.column(name) for name in ("band", "level"))
    groups, columns = _at_work_by(world, bands * N_LEVELS + levels - 1)
    bands = names_at(world.climate.names, groups // N_LEVELS)
    return columns | {"band": bands, "level": groups % N_LEVELS + 1}


CONVERSIONS = Table(
    "conversions",
    "A row for each step, band, level and conversion that is at work there.",
    keys=("step", "band", "level", "conversion"),
    columns={
        "step": WHOLE,
        "band": BAND,
        "level": WHOLE,
        "conversion": CONVERSION,
        "organisms": WHOLE,
    },
    at_logged_step=_conversions_rows,
    is_kept=_has_substances,
)


def _chains_rows(world: "Simulation", _: Arrays) -> Arrays:
    assert world.species
    numbers, columns = _at_work_by(world, world.population.column("species"))
    return columns | {"species": world.species.names(numbers)}


CHAINS = Table(
    "chains",
    "A row for each step, species and conversion that is at work in it.",
    keys=("step", "species", "conversion"),
    columns={"step": WHOLE, "species": TEXT, "conversion": CONVERSION, "organisms": WHOLE},
    at_logged_step=_chains_rows,
    is_kept=_has_substances,
)
