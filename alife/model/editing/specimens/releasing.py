"""Making copies of a specimen in a living world."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import numpy as np

from alife.automaton.geometry import OUTSIDE, PLANE, TORUS, Grid
from alife.model.editing import placing
from alife.model.editing.specimens.fitting import Fitted, fitted
from alife.model.editing.specimens.sharing import check_shared
from alife.model.simulation import Simulation
from alife.organisms.genes import by_name
from alife.rules.shape import Cell, read_shape
from alife.scenario.schema.events import Place
from alife.scenario.schema.specimens import SpecimenKeys
from alife.terms import PLACED, PLAIN, Array, Arrays


def body_at(grid: Grid, shape: list[Cell], top: int, left: int) -> list[int]:
    """With OUTSIDE for a cell that is off the field. A body is never laid over a pole."""
    cells = []
    for cell in shape:
        row, column = top + cell.row, left + cell.column
        row = row % grid.height if grid.topology == TORUS else row
        column = column if grid.topology == PLANE else column % grid.width
        is_inside = 0 <= row < grid.height and 0 <= column < grid.width
        cells.append(row * grid.width + column if is_inside else OUTSIDE)
    return cells


def free_bodies(world: Simulation, wanted: Place, key: int) -> Array:
    """As many of those wanted as there is room for, each with its middle in its band and region."""
    grid = world.field.grid
    about: Callable[[int], list[int]] = partial(placing.hexagon_at, grid)
    if wanted.specimen:
        about = partial(_body_about, grid, read_shape(wanted.specimen.body))
    bodies = list(islice(placing.free_bodies(world, wanted, key, about), wanted.n))
    return np.array(bodies, np.int32).reshape(-1, len(about(0)))


def _body_about(grid: Grid, shape: list[Cell], centre: int) -> list[int]:
    (row, column), middle = divmod(centre, grid.width), shape[len(shape) // 2]
    return body_at(grid, shape, row - middle.row, column - middle.column)


def release(world: Simulation, bodies: Array, wanted: Place, origin: int = PLACED) -> Array:
    """As `placing.place`, and with all else that a specimen has. A refusal changes nothing."""
    if (specimen := wanted.specimen) is None:
        return placing.place(world, bodies, wanted, origin)
    arrays = fitted(world, wanted)
    check_shared(world, wanted)
    ids = placing.place(world, bodies, wanted, origin)
    if not len(ids):
        return ids
    if world.biology.tissues and (specimen.genome is not None or _has_roles(specimen)):
        _, _, roles, kinds = np.array(read_shape(specimen.body)).T
        world.tissues.give_roles(bodies, roles, kinds)
    _give_memory(world, specimen, arrays, len(ids))
    _give_shared(world, arrays.shared, len(ids))
    return ids


def _has_roles(specimen: SpecimenKeys) -> bool:
    """One from a world without tissues has none, and gets them from the starting genome."""
    return any(cell.role != PLAIN for cell in read_shape(specimen.body))


def _give_memory(world: Simulation, specimen: SpecimenKeys, arrays: Fitted, n: int) -> None:
    """To the last `n`, who are also the last in every memory."""
    population = world.population
    index = population.organisms["learner"][-1]
    rows, places = (
        world.learners.groups[index].memory.rows[-n:],
        by_name(population.gene_list, index),
    )
    for name, value in specimen.genes.items():
        population.genes[-n:, places[name]] = value
        if (gene := population.gene_list[places[name]]).learner is not None:
            rows[gene.name] = value  # where its learner reads its settings
    _fill({name: rows[name] for name in arrays.memory}, arrays.memory)
    for each in world.mechanisms:
        views = {name: values[-n:] for name, values in each.memory.items()}
        _fill(views, arrays.mechanisms.get(each.label, {}))


def _give_shared(world: Simulation, shared: Arrays, n: int) -> None:
    """Give the last `n` organisms what the specimen shared with its label or its lineage."""
    newcomers = world.population.organisms[-n:]
    group = world.learners.groups[newcomers["learner"][0]]
    for lineage, row in newcomers[["lineage", "memory_row"]].tolist() if shared else ():
        _fill(group.shared_by(lineage, founder=group.memory.rows[row : row + 1])[0], shared)


def _fill(views: Arrays, arrays: Arrays) -> None:
    """Each view has a row for each of those who get it."""
    for name, array in arrays.items():
        views[name][...] = array.reshape(views[name].shape[1:])
