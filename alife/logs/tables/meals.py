"""The food web: what each species has lived on since the row before."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import NUMBER, TEXT, WHOLE, Table
from alife.terms import BY_BITING, DIETS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def _rows(samples: "Samples") -> Arrays:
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
    shape = [int(fact.max(initial=0)) + 1 for fact in facts]
    distinct, groups = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    energy = np.bincount(groups, np.append(meals["energy"], members["diet"])).astype(float)
    sample, eater, source = np.unravel_index(distinct[energy > 0], shape)
    return {
        "step": samples.steps[sample],
        "species": species.names(eater),
        "diet": named(DIETS, np.minimum(source, BY_BITING)),
        "prey": species.names(np.maximum(source - BY_BITING, 0)),
        "energy": energy[energy > 0],
    }


TABLE = Table(
    "meals",
    "A row for each step, species and source of its energy, in a world with tissues.",
    keys=("step", "species", "diet", "prey"),
    columns={
        "step": WHOLE,
        "species": TEXT,
        "diet": TEXT._replace(categories=DIETS),
        "prey": TEXT,
        "energy": NUMBER,
    },
    of_samples=_rows,
    is_kept=lambda scenario: scenario.organisms and scenario.organisms.tissues and scenario.species,
)
