"""Enter organisms in the table at birth, and end their lives.

The phase `inherit` later gives a newborn its level and traits, and frees the rows of the dead. A
kernel that gives birth cannot enlarge the table. When it runs out of room it notes in the
population's `cursor` where it has got to, and returns true. It is called again once there is room.
"""

from alife.jit.compiled import helper, i64, inlined, kernel
from alife.organisms.body.cells import add_cell, cells_of, place
from alife.organisms.field import WILD, CellField
from alife.organisms.population import LARGEST_LITTER, Population
from alife.terms import ALIVE, NOBODY, Array, Record


@helper
def die(field: CellField, organism: Record, cause: int, book: Record) -> None:
    """End an organism's life, and turn its body into wild cells."""
    for cell in cells_of(organism):
        field.occupant[cell] = WILD
    organism.cause = cause
    book.deaths[cause] += 1
    book.died += organism.energy
    # With no cells, it takes no part in any phase that is still to come.
    organism.energy = organism.n_cells = 0


@kernel
def kill(field: CellField, organisms: Array, slots: Array, cause: int, books: Array) -> None:
    """End the lives of the organisms in these slots, unless they have ended already."""
    for slot in slots:
        if organisms[slot].cause == ALIVE:
            die(field, organisms[slot], cause, books[organisms[slot].account])


@inlined
def must_wait(population: Population, cursor: int) -> bool:
    """Say whether a kernel that gives birth must stop until the table of organisms is enlarged.

    It must if there are too few free slots for the most offspring that one body can have. `cursor`
    is then saved as the place in its loop at which it will resume.
    """
    if population.n_free < LARGEST_LITTER:
        population.cursor = cursor
    return population.n_free < LARGEST_LITTER


@inlined
def take_cursor(population: Population) -> int:
    """Return the place in its loop at which a kernel stopped to ask for room, or 0 if it did not.

    The saved place is then cleared.
    """
    cursor, population.cursor = population.cursor, 0
    return cursor


@helper
def conceive(population: Population, step: int, parent_slot: int, other_slot: int) -> int:
    """Add a new organism to the population, with no cells yet, and return its slot.

    The slot of a parent that it does not have is given as NOBODY.
    """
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
    child.lineage, child.portion = child.id, 1.0
    if parent_slot != NOBODY:
        parent = population.table[parent_slot]
        child.parent, child.lineage = parent.id, parent.lineage
        parent.offspring += 1
    if other_slot != NOBODY:
        child.other_parent = population.table[other_slot].id
        population.table[other_slot].offspring += 1
    return i64(slot)


@helper
def give_all(field: CellField, parent: Record, child: Record, cause: int, books: Array) -> None:
    """End a parent's life, and pass all of its cells and energy to its child."""
    for cell in cells_of(parent):
        add_cell(field, child, cell)
    child.energy += parent.energy
    parent.energy = 0
    parent.cause = cause
    books[parent.account].deaths[cause] += 1


@helper
def deliver(field: CellField, child: Record, origin: int, books: Array) -> None:
    """Finish a birth once the newborn has its cells: note where and how it arose, and count it."""
    place(field, child)
    child.origin, child.birth_band = origin, child.band
    books[child.account].births[origin] += 1


@helper
def animate(
    field: CellField, organism: Record, cells: Array, energy: float, origin: int, books: Array
) -> None:
    """Give a new organism with no parents its cells and its energy, and count its birth."""
    for cell in cells:
        add_cell(field, organism, cell)
    organism.energy = energy
    deliver(field, organism, origin, books)
    books[organism.account].born += energy


@kernel
def add_bodies(
    field: CellField,
    population: Population,
    step: int,
    bodies: Array,
    energy: float,
    origin: int,
    books: Array,
) -> None:
    """Create an organism with no parents from each row of `bodies`, which lists its cells.

    The table of organisms must already have room for them all.
    """
    for index in range(len(bodies)):
        organism = population.table[conceive(population, step, NOBODY, NOBODY)]
        animate(field, organism, bodies[index], energy, origin, books)
