"""Declare the tables of a world with substances: `substances` and `conversions`."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, CONVERSION, NUMBER, STEP, SUBSTANCE, TEXT, WHOLE, Table, names_at
from alife.scenario.keys.scenario import Scenario
from alife.terms import SUBSTANCE_FLOWS, Arrays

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
        "step": STEP,
        "substance": SUBSTANCE.means("The name of the [substance](../model/substances.md)."),
        "on_ground": NUMBER.means("The amount that lies on the ground now."),
        "in_bodies": NUMBER.means("The amount that bodies hold now."),
        "flowed_in": NUMBER.means(
            "The amount that was there at the start or has flowed in since. For `chain 1` it "
            "includes what came with food."
        ),
        "made": NUMBER.means("The amount that conversions have made."),
        "used": NUMBER.means("The amount that conversions have used."),
        "decayed": NUMBER.means("The amount that has decayed on the ground."),
        "leaked": NUMBER.means(
            "The amount that has gone from bodies to the ground, in life or at death."
        ),
        "taken_up": NUMBER.means("The amount that bodies have taken up from the ground."),
    },
    at_logged_step=_substances_rows,
    is_kept=_has_substances,
    remarks=[
        "The amounts are for the whole world. The last six columns are totals since step 0, and "
        "in a branch they go on from those of its parent run. `on_ground + in_bodies` always "
        "equals `flowed_in + made - used - decayed`.",
    ],
)


def _conversions_rows(world: "Simulation", _: Arrays) -> Arrays:
    stock, population = world.substances, world.population
    assert stock and world.species
    organisms, conversions = np.nonzero(stock.at_work(population.slots))
    keys = [population.column(name)[organisms] for name in ("band", "level", "species")]
    groups, counts = np.unique([*keys, conversions], axis=1, return_counts=True)
    bands, levels, species, conversions = groups
    return {
        "step": np.full(len(counts), world.step),
        "band": names_at(world.climate.names, bands),
        "level": levels,
        "species": world.species.names(species),
        "conversion": names_at(stock.conversion_names, conversions),
        "organisms": counts,
    }


CONVERSIONS = Table(
    "conversions",
    "A row for each step, band, level, species and conversion that is at work there.",
    keys=("step", "band", "level", "species", "conversion"),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the organisms are in."),
        "level": WHOLE.means("The organisms' level."),
        "species": TEXT.means("The name of their species."),
        "conversion": CONVERSION.means(
            "The role that makes the conversion. For a chain it is a gland and its kind, such as "
            "`gland 3`."
        ),
        "organisms": WHOLE.means(
            "The number of such organisms in which the conversion is at work."
        ),
    },
    at_logged_step=_conversions_rows,
    is_kept=_has_substances,
    remarks=[
        "A conversion is [at work](../model/substances.md) in a body that has a cell for it and "
        "has lately been making it. There are no rows of zeros, and the table is empty in a world "
        "without substances.",
    ],
)
