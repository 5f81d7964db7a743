"""Declare the tables of species: `species` (numbers), `types` (bodies) and `meals` (food)."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, NUMBER, TEXT, WHOLE, Table, names_at
from alife.organisms.traits.listed import TRAITS
from alife.terms import BY_BITING, CONVERTED_DIETS, DIETS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.organisms.species import Variety
    from alife.world.simulation import Simulation

_DIETS = (*DIETS, *CONVERTED_DIETS)
_TYPE_COLUMNS = {
    **dict.fromkeys(("species", "parent"), TEXT),
    **dict.fromkeys(("founded", "counted", "level"), WHOLE),
    **{trait.name: TEXT if trait.is_text else WHOLE for trait in TRAITS},
    "body": TEXT,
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
    columns={"step": WHOLE, "band": BAND, "species": TEXT, "organisms": WHOLE, "body_cells": WHOLE},
    of_samples=_species_rows,
    is_kept=lambda scenario: scenario.species,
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
    lowest = int(facts[2].min(initial=0))  # the sources of conversions count down from -1
    facts = (*facts[:2], facts[2] - lowest)
    shape = [int(fact.max(initial=0)) + 1 for fact in facts]
    distinct, groups = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    energy = np.bincount(groups, np.append(meals["energy"], members["diet"])).astype(float)
    sample, eater, source = np.unravel_index(distinct[energy > 0], shape)
    source += lowest
    diet = np.where(source < 0, len(DIETS) + (source < -1), np.minimum(source, BY_BITING))
    return {
        "step": samples.steps[sample],
        "species": species.names(eater),
        "diet": names_at(_DIETS, diet),
        "prey": species.names(np.where(source < 0, -1 - source, np.maximum(source - BY_BITING, 0))),
        "energy": energy[energy > 0],
    }


MEALS = Table(
    "meals",
    "A row for each step, species and source of its energy, in a world with tissues.",
    keys=("step", "species", "diet", "prey"),
    columns={
        "step": WHOLE,
        "species": TEXT,
        "diet": TEXT._replace(categories="diets"),
        "prey": TEXT,
        "energy": NUMBER,
    },
    of_samples=_meals_rows,
    is_kept=lambda scenario: scenario.organisms and scenario.organisms.tissues and scenario.species,
)
