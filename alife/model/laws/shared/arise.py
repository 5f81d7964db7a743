"""A small cluster of wild cells that have lasted becomes an organism."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.automaton.geometry import neighbour
from alife.jit.compiled import helper, kernel, scratch
from alife.organisms.birth import DONE, animate, has_room
from alife.organisms.body.cells import occupant_of
from alife.organisms.body.pieces import find
from alife.organisms.state import WILD, Field, Nursery
from alife.terms import AROSE, MAX_BODY, N_DIRECTIONS, Array

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


class Arising(NamedTuple):
    min_cells: int
    max_cells: int
    after: int
    energy: float


@helper
def _gather(field: Field, first: int, settled: int, cluster: Array) -> int:
    """List the cluster of settled cells around `first`, and return its size.

    Returns 0 if it overflows `cluster`, or if it has an earlier cell and so has been tried.
    """
    cluster[0] = first
    n_done, n_found = 0, 1
    while n_done < n_found:
        for heading in range(N_DIRECTIONS):
            cell = neighbour(field.grid, cluster[n_done], heading)
            if occupant_of(field, cell) <= settled and not find(cluster[:n_found], cell):
                if cell < first or n_found == cluster.size:
                    return 0
                cluster[n_found] = cell
                n_found += 1
        n_done += 1
    return n_found


@kernel
def arise(start: int, field: Field, nursery: Nursery, arising: Arising) -> int:
    """Returns DONE, or the cell to go on from when there is room again."""
    cluster = scratch(MAX_BODY, np.int32)[: arising.max_cells]
    settled = WILD - arising.after
    for cell in range(start, field.occupant.size):
        if field.occupant[cell] <= settled:
            if not has_room(nursery):
                return cell
            size = _gather(field, cell, settled, cluster)
            if size >= arising.min_cells:
                animate(field, nursery, cluster[:size], size * arising.energy, AROSE)
    return DONE


def run(world: "Simulation", step: "Step") -> None:
    if arising := world.biology.arising:
        world.give_birth(arise, step.number, Arising(**vars(arising)))
