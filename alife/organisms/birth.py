"""Entering a new organism in the table. The phase `inherit` gives it its level and traits later.

A kernel that gives birth cannot enlarge the table. When it runs out of room it notes in the
population's `cursor` where it has got to, and returns true. It is called again once there is room.
"""

from alife.jit.compiled import helper, i64, inlined, kernel
from alife.organisms.body.cells import add_cell, cells_of, place
from alife.organisms.population import LARGEST_LITTER, Population
from alife.organisms.state import Field
from alife.terms import ALIVE, NOBODY, Array, Record


@inlined
def must_wait(population: Population, cursor: int) -> bool:
    """Say whether a litter might not fit. If so, note the place to go on from."""
    if population.n_free < LARGEST_LITTER:
        population.cursor = cursor
    return population.n_free < LARGEST_LITTER


@inlined
def take_cursor(population: Population) -> int:
    """Return the place to go on from, and leave 0 for the next kernel."""
    cursor, population.cursor = population.cursor, 0
    return cursor


@helper
def conceive(population: Population, step: int, parent_slot: int, other_slot: int) -> int:
    """Return the slot of a new organism with no cells yet. Either parent may be NOBODY."""
    population.n_free -= 1
    slot = population.order[population.n] = population.free[population.n_free]
    child = population.table[slot]
    child.slot, child.id, child.born = slot, population.next_id, step
    population.n += 1
    population.n_born += 1
    population.next_id += 1
    child.cause, child.in_pieces = ALIVE, False
    child.n_cells = child.offspring = child.n_recent = child.species = child.variety = 0
    child.energy = child.total_reward = child.owed = 0.0
    child.diet[0] = child.diet[1] = child.diet[2] = 0.0
    child.diet_logged[0] = child.diet_logged[1] = 0.0
    child.parent_slots[0], child.parent_slots[1] = parent_slot, other_slot
    child.parent = child.other_parent = NOBODY
    child.lineage = child.id
    if parent_slot != NOBODY:
        parent = population.table[parent_slot]
        child.parent, child.lineage = parent.id, parent.lineage
        parent.offspring += 1
    if other_slot != NOBODY:
        child.other_parent = population.table[other_slot].id
        population.table[other_slot].offspring += 1
    return i64(slot)


@helper
def give_all(field: Field, parent: Record, child: Record, cause: int, books: Array) -> None:
    """End the parent's life, and give its cells and its energy to the child."""
    for cell in cells_of(parent):
        add_cell(field, child, cell)
    child.energy += parent.energy
    parent.energy = 0
    parent.cause = cause
    books[parent.account].deaths[cause] += 1


@helper
def deliver(field: Field, child: Record, origin: int, books: Array) -> None:
    """Record a birth, once the child has its cells."""
    place(field, child)
    child.origin, child.birth_band = origin, child.band
    books[child.account].births[origin] += 1


@helper
def animate(
    field: Field, organism: Record, cells: Array, energy: float, origin: int, books: Array
) -> None:
    """Make these cells the body of an organism that has just been conceived with no parents."""
    for cell in cells:
        add_cell(field, organism, cell)
    organism.energy = energy
    deliver(field, organism, origin, books)
    books[organism.account].born += energy


@kernel
def add_bodies(
    field: Field,
    population: Population,
    step: int,
    bodies: Array,
    energy: float,
    origin: int,
    books: Array,
) -> None:
    """Make an organism of each row of `bodies`. There must be room for them all."""
    for index in range(len(bodies)):
        organism = population.table[conceive(population, step, NOBODY, NOBODY)]
        animate(field, organism, bodies[index], energy, origin, books)
