"""Place copies of a specimen in a living world, or plain hexagons if none is given."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import OUTSIDE, PLANE, TORUS, Grid
from alife.organisms.body.shape import Cell
from alife.organisms.roles.table import PLAIN
from alife.organisms.traits.genes import by_name
from alife.scenario.keys.events import Place
from alife.scenario.keys.specimens import SpecimenKeys
from alife.terms import PLACED, Array, Arrays
from alife.world import placing
from alife.world.specimens.fitting import FittedMemory, check_shared, fitted_memory

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def body_at(grid: Grid, shape: list[Cell], top: int, left: int) -> list[int]:
    """Return the field's cells that a body would cover, with its top left corner at this place.

    A cell that would be off the field or over a pole is given as OUTSIDE.
    """
    cells = []
    for cell in shape:
        row, column = top + cell.row, left + cell.column
        row = row % grid.height if grid.topology == TORUS else row
        column = column if grid.topology == PLANE else column % grid.width
        is_inside = 0 <= row < grid.height and 0 <= column < grid.width
        cells.append(row * grid.width + column if is_inside else OUTSIDE)
    return cells


def free_bodies(world: Simulation, wanted: Place, key: int) -> Array:
    """Return the cells of bodies at random free places, for a request to place organisms.

    There is a row for each organism that `wanted` asks for, or for as many as fit. Each has its
    middle in the band and the region that `wanted` names.
    """
    grid = world.field.grid
    about: Callable[[int], list[int]] = partial(placing.hexagon_at, grid)
    if wanted.specimen:
        about = partial(_body_about, grid, wanted.specimen.cells)
    bodies = list(islice(placing.free_bodies(world, wanted, key, about), wanted.n))
    return np.array(bodies, np.int32).reshape(-1, len(about(0)))


def _body_about(grid: Grid, shape: list[Cell], centre: int) -> list[int]:
    """Return the field's cells that a body would cover, with its middle cell on `centre`."""
    (row, column), middle = divmod(centre, grid.width), shape[len(shape) // 2]
    return body_at(grid, shape, row - middle.row, column - middle.column)


def release(world: Simulation, bodies: Array, wanted: Place, origin: int = PLACED) -> Array:
    """Add an organism for each row of `bodies`, which lists its cells, and return their ids.

    `wanted` is the request to place them. If it names a specimen, each organism gets the specimen's
    roles, genes and memory. A request that is refused changes nothing.
    """
    if (specimen := wanted.specimen) is None:
        return placing.place(world, bodies, wanted, origin)
    arrays = fitted_memory(world, wanted)
    check_shared(world, wanted)

    def give_roles() -> None:
        if world.biology.tissues and (specimen.genome is not None or _has_roles(specimen)):
            world.roles.give(bodies, [cell[2:] for cell in specimen.cells])
            world.reassess()

    ids = placing.place(world, bodies, wanted, origin, give_roles if len(bodies) else None)
    if not len(ids):
        return ids
    for slot in world.population.slots[-len(ids) :].tolist():
        _give_memory(world, specimen, arrays, slot)
    return ids


def _has_roles(specimen: SpecimenKeys) -> bool:
    """Return whether any of the specimen's cells has a role other than plain.

    A specimen from a world without tissues has none, and gets its roles from the starting genome.
    """
    return any(cell.role != PLAIN for cell in specimen.cells)


def _give_memory(
    world: Simulation, specimen: SpecimenKeys, arrays: FittedMemory, slot: int
) -> None:
    """Give an organism the specimen's genes and memories, including its learner's shared memory."""
    population, organism = world.population, world.population.table[slot]
    group = world.learners.groups[organism["learner"]]
    places = by_name(population.gene_list, organism["learner"])
    row = group.memory.rows[organism["memory_row"] :][:1]
    for name, value in specimen.genes.items():
        population.genes[slot, places[name]] = value
        if (gene := population.gene_list[places[name]]).learner is not None:
            row[gene.name] = value  # where its learner reads its settings
    _fill(group.learned(row), arrays.memory)
    for each in world.mechanisms:
        views = {name: values[slot : slot + 1] for name, values in each.memory.items()}
        _fill(views, arrays.mechanisms.get(each.label, {}))
    if arrays.shared:
        _fill(group.shared_by(int(organism["lineage"]), is_founding=True)[0], arrays.shared)


def _fill(views: Arrays, arrays: Arrays) -> None:
    """Write a specimen's flat arrays of memory into the world's arrays of the same names."""
    for name, array in arrays.items():
        views[name][...] = array.reshape(views[name].shape[1:])
