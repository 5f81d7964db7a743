"""Each species as it is counted: its parent, its dates and its type."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import TEXT, WHOLE, Table
from alife.terms import Arrays
from alife.traits.listed import TRAITS

if TYPE_CHECKING:
    from alife.organisms.species import Variety
    from alife.world.simulation import Simulation

_COLUMNS = {
    **dict.fromkeys(("species", "parent"), TEXT),
    **dict.fromkeys(("founded", "counted", "level"), WHOLE),
    **{trait.name: TEXT if trait.is_text else WHOLE for trait in TRAITS},
    "body": TEXT,
}


def _row(number: int, variety: "Variety", world: "Simulation") -> Arrays:
    assert world.species
    row = {"mind_level": variety.type["level"], **variety.type, **vars(variety)}
    row |= {
        "species": world.species.name_of(number),
        "parent": world.species.name_of(variety.parent),
    }
    return {name: np.array([row.get(name)], object) for name in _COLUMNS}


TABLE = Table(
    "types",
    "A row for each species that has been counted, in a world with species.",
    keys=("species",),
    columns=_COLUMNS,
    at_speciation=_row,
)
