"""Each species as it is counted: its parent, its dates and its type."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import TEXT, WHOLE, Table
from alife.terms import Arrays
from alife.traits.listed import TRAITS

if TYPE_CHECKING:
    from alife.model.simulation import Simulation

_COLUMNS = {
    **dict.fromkeys(("species", "parent"), TEXT),
    **dict.fromkeys(("founded", "counted", "level"), WHOLE),
    **{trait.name: TEXT if trait.is_text else WHOLE for trait in TRAITS},
    "body": TEXT,
}


def _rows(world: "Simulation") -> Arrays | None:
    """A branch opens with those that it has from its trunk."""
    if (species := world.species) is None:
        return None
    first = 0 if world.step == world.scenario.start.step else world.step
    rows = [
        {"mind_level": each.type["level"], **each.type, **vars(each)}
        | {"species": species.name_of(number), "parent": species.name_of(each.parent)}
        for number, each in species.counted_since(first)
    ]
    return (
        {name: np.array([row.get(name) for row in rows], object) for name in _COLUMNS}
        if rows
        else None
    )


TABLE = Table(
    "types",
    "A row for each species that has been counted, in a world with species.",
    keys=("species",),
    columns=_COLUMNS,
    at_every_step=_rows,
)
