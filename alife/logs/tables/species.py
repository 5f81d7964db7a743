"""Declare the tables of species: `species` (numbers), `types` (bodies) and `meals` (food)."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, NUMBER, STEP, TEXT, WHOLE, Table, names_at
from alife.logs.tables.lives import TRAIT_COLUMNS
from alife.terms import BY_BITING, BY_CONVERTING, CONVERTED_DIETS, DIETS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.organisms.species import Variety
    from alife.world.simulation import Simulation

_DIETS = (*DIETS, *CONVERTED_DIETS)
_TYPE_COLUMNS = {
    "species": TEXT.means("The name of the species."),
    "parent": TEXT.means(
        "The species that it came from. It is null for a species that was founded by an organism "
        "with no parent."
    ),
    "founded": WHOLE.means("The step at which the species began, as a variety."),
    "counted": WHOLE.means("The step at which that variety was counted as a species."),
    "level": WHOLE.means("The level."),
    **TRAIT_COLUMNS,
    "body": TEXT.means(
        "One member's body, drawn with a line for each row of the field. `o` is a plain cell, `L` "
        "a leaf, `M` a mouth, `U` a muscle, `S` a shell, `G` a gland and `.` no cell. A role of "
        "your own has its own letter."
    ),
}


def _species_rows(samples: "Samples") -> Arrays:
    members, species = samples.members, samples.world.species
    assert species
    examples, groups, sizes = samples.groups(members["species"], members["band"])
    return {
        "step": samples.steps[examples["sample"]],
        "band": samples.bands[examples["band"]],
        "species": species.names(examples["species"]),
        "organisms": sizes,
        "body_cells": np.bincount(groups, members["n_cells"]).astype(np.int64),
    }


SPECIES = Table(
    "species",
    "A row for each step, band and species that is alive there, in a world with species.",
    keys=("step", "band", "species"),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the organisms are in."),
        "species": TEXT.means("The name of the organisms' [species](../model/species.md)."),
        "organisms": WHOLE.means("The number of such organisms that are alive."),
        "body_cells": WHOLE.means(
            "The number of cells in their bodies. All of an organism's cells count in its own band."
        ),
    },
    of_samples=_species_rows,
    is_kept=lambda scenario: scenario.species,
    remarks=[
        "There are no rows of zeros.",
    ],
)


def _types_rows(number: int, variety: "Variety", world: "Simulation") -> Arrays:
    assert world.species
    row = {"mind_level": variety.type["level"], **variety.type, **vars(variety)}
    row |= {
        "species": world.species.name_of(number),
        "parent": world.species.name_of(variety.parent),
    }
    return {name: np.array([row.get(name)], object) for name in _TYPE_COLUMNS}


TYPES = Table(
    "types",
    "A row for each species that has been counted, in a world with species.",
    keys=("species",),
    columns=_TYPE_COLUMNS,
    at_speciation=_types_rows,
    remarks=[
        "The columns from `level` to `genome` give the species' *type*, which is the commonest "
        "traits among its members when it was counted. A branch starts with the species that its "
        "parent run still remembered.",
    ],
)


def _meals_rows(samples: "Samples") -> Arrays:
    members, meals, species = samples.members, samples.meals, samples.world.species
    assert species
    # Each member adds its light and its grazing to what the census found in the table.
    facts = (
        np.append(
            np.arange(len(samples.steps)).repeat(samples.n_meals),
            members["sample"].repeat(BY_BITING),
        ),
        np.append(meals["eater"], members["species"].repeat(BY_BITING)),
        np.append(meals["source"], np.tile(np.arange(BY_BITING), len(members))),
    )
    lowest = int(facts[2].min(initial=0))  # the sources of conversions are below 0
    facts = (*facts[:2], facts[2] - lowest)
    shape = [int(fact.max(initial=0)) + 1 for fact in facts]
    distinct, groups = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    energy = np.bincount(groups, np.append(meals["energy"], members["diet"])).astype(float)
    sample, eater, source = np.unravel_index(distinct[energy > 0], shape)
    source += lowest
    is_converted, is_waste = source <= BY_CONVERTING, source < BY_CONVERTING
    diet = np.where(is_converted, len(DIETS) + is_waste, np.minimum(source, BY_BITING))
    prey = np.where(is_converted, BY_CONVERTING - source, np.maximum(source - BY_BITING, 0))
    return {
        "step": samples.steps[sample],
        "species": species.names(eater),
        "diet": names_at(_DIETS, diet),
        "prey": species.names(prey),
        "energy": energy[energy > 0],
    }


MEALS = Table(
    "meals",
    "A row for each step, species and source of its energy, in a world with tissues.",
    keys=("step", "species", "diet", "prey"),
    columns={
        "step": STEP,
        "species": TEXT.means("The species that gained the energy."),
        "diet": TEXT._replace(categories="diets").means(
            "Where the energy came from: `light`, `grazing` or `biting`. With substances, `waste` "
            "is energy from what organisms leaked to the ground, and `converting` is energy from "
            "all other conversions."
        ),
        "prey": TEXT.means(
            "The species that was bitten, or that leaked the waste. It may be the eater's own. It "
            "is null for the other diets."
        ),
        "energy": NUMBER.means(
            "The energy gained since the logged step before. Summed by diet, it gives `in_light`, "
            "`in_grazed`, `in_bites` and `in_converted` of `bands`."
        ),
    },
    of_samples=_meals_rows,
    is_kept=lambda scenario: scenario.organisms and scenario.organisms.tissues and scenario.species,
    remarks=[
        "This table is the food web. There are no rows of zeros.",
        "Waste is well mixed on its tile of the ground, so its source is estimated from a sample. "
        "Each tile remembers the species that leaked one random part of each substance. All the "
        "waste that a body converts in one step is put down to the source of the substance that "
        "it took up most of.",
    ],
)
