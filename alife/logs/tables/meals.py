"""The food web: what each species has lived on since the row before."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import NUMBER, TEXT, WHOLE, Table
from alife.terms import BY_BITING, DIETS, Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample


def _rows(sample: "Sample") -> Arrays | None:
    world = sample.world
    if world.biology.tissues is None or world.species is None:
        return None
    meals = world.tissues.listed_meals()
    return {
        "step": np.full(len(meals), sample.step),
        "species": world.species.names(meals["eater"]),
        "diet": named(DIETS, np.minimum(meals["source"], BY_BITING)),
        "prey": world.species.names(np.maximum(meals["source"] - BY_BITING, 0)),
        "energy": meals["energy"],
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
    at_logged_step=_rows,
)
