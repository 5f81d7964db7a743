"""The species that are alive, and those that they come from. A world itself forgets the extinct."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from alife.terms import Array
from alife.world.simulation import Simulation


class Branch(NamedTuple):
    """One species."""

    parent: str | None
    first: int  # the step at which it was counted
    last: int  # at which it was last seen
    alive: int
    level: int  # this and the rest are of its type
    genome: str | None
    body: str


Tree = Mapping[str, Branch]  # by name. It is never changed in place.


def grown(tree: Tree, simulation: Simulation) -> Tree:
    """As the world is now."""
    if not (species := simulation.species):
        return tree
    numbers, counts = np.unique(simulation.population.column("species"), return_counts=True)
    new: dict[str, Branch] = {}
    for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
        own = species.varieties[number]
        new[str(species.name_of(number))] = Branch(
            parent=species.name_of(own.parent),
            first=own.counted or 0,
            last=simulation.step,
            alive=count,
            level=own.type.get("level", 1),
            genome=own.type.get("genome"),
            body=own.body,
        )
    for name in [each.parent for each in new.values()]:
        while name and name in tree and name not in new:
            new[name] = tree[name]._replace(alive=0)
            name = tree[name].parent
    return new


def is_of(name: str, simulation: Simulation) -> Array:
    """For each organism, whether it is of this species."""
    organisms = simulation.population.organisms
    if not simulation.species:
        return np.zeros(len(organisms), bool)
    return simulation.species.names(organisms["species"]) == name
