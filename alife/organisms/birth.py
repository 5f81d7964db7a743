"""Entering a new organism in the table. `heredity` gives it a level, traits and a learner later.

A kernel that gives birth cannot enlarge the table. It stops when it runs out of room and returns
where it got to; the caller makes room and calls it again from there.
"""

from alife.jit.compiled import helper, inlined, kernel
from alife.organisms.body.cells import add_cell, cells_of, place
from alife.organisms.state import Field, Nursery
from alife.terms import ALIVE, MAX_BODY, MIN_BODY, NOBODY, Array, Record

DONE = -1
LARGEST_LITTER = MAX_BODY // MIN_BODY


@inlined
def has_room(nursery: Nursery) -> bool:
    return nursery.counts[0].n + LARGEST_LITTER <= nursery.organisms.size


@helper
def conceive(nursery: Nursery, parent_slot: int, other_slot: int) -> int:
    """Take the next slot for an organism with no cells yet. Either parent may be NOBODY."""
    counts = nursery.counts[0]
    child = nursery.organisms[counts.n]
    child.slot, child.id, child.born = counts.n, counts.next_id, nursery.step
    counts.n += 1
    counts.next_id += 1
    child.cause = ALIVE
    child.n_cells = child.offspring = child.n_recent = 0
    child.energy = child.total_reward = child.owed = 0.0
    child.parent_slots[0], child.parent_slots[1] = parent_slot, other_slot
    child.parent = child.other_parent = NOBODY
    child.lineage = child.id
    if parent_slot != NOBODY:
        parent = nursery.organisms[parent_slot]
        child.parent, child.lineage = parent.id, parent.lineage
        parent.offspring += 1
    if other_slot != NOBODY:
        child.other_parent = nursery.organisms[other_slot].id
        nursery.organisms[other_slot].offspring += 1
    return child.slot


@helper
def give_all(field: Field, parent: Record, child: Record, cause: int, books: Array) -> None:
    """The parent ends, and its cells and energy go to the child."""
    for cell in cells_of(parent):
        add_cell(field, child, cell)
    child.energy += parent.energy
    parent.energy = 0
    parent.cause = cause
    books[parent.account].deaths[cause] += 1


@helper
def deliver(field: Field, nursery: Nursery, child: Record, origin: int) -> None:
    """Record a birth, once the child has its cells."""
    place(field, child)
    child.origin, child.birth_band = origin, child.band
    nursery.books[child.account].births[origin] += 1


@helper
def animate(field: Field, nursery: Nursery, cells: Array, energy: float, origin: int) -> None:
    """Make an organism with no parents out of these cells."""
    organism = nursery.organisms[conceive(nursery, NOBODY, NOBODY)]
    for cell in cells:
        add_cell(field, organism, cell)
    organism.energy = energy
    deliver(field, nursery, organism, origin)
    nursery.books[organism.account].born += energy


@kernel
def add_bodies(
    start: int, field: Field, nursery: Nursery, bodies: Array, energy: float, origin: int
) -> int:
    """Make an organism of each row of `bodies`. Returns DONE, or the row to go on from."""
    for index in range(start, len(bodies)):
        if not has_room(nursery):
            return index
        animate(field, nursery, bodies[index], energy, origin)
    return DONE
