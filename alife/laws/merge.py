"""Carry out the phase `merge`, in which two touching organisms become one of the next level.

Both must be willing, and of the same level.
"""

from alife.automaton.geometry import neighbour
from alife.jit.compiled import helper, i64, inlined, kernel, u32
from alife.jit.draws import key_now, named, uniform
from alife.laws.state import WorldState, adults, share_of
from alife.organisms.birth_and_death import conceive, deliver, give_all, must_wait, take_cursor
from alife.organisms.body.cells import cells_of, occupant_of
from alife.organisms.records import prefetch_ahead
from alife.organisms.traits.genes import WILLINGNESS
from alife.terms import ALIVE, BORN_OF_MERGER, MAX_BODY, MERGED, N_DIRECTIONS, NOBODY, Record

MERGING = named("merging")


@inlined
def _is_willing(world: WorldState, organism: Record, key: int) -> bool:
    is_mature = world.clock.step + 1 - organism.born >= max(world.laws.maturity, 1)
    is_whole = (organism.cause == ALIVE) & (not organism.in_pieces)
    wants = uniform(key, organism.id) < world.population.genes[u32(organism.slot), WILLINGNESS]
    return is_mature & is_whole & (organism.level < world.laws.max_level) & wants


@inlined
def _is_a_match(world: WorldState, one: Record, other: Record) -> bool:
    return (
        one.level == other.level
        and world.heredity.mates[one.learner] == world.heredity.mates[other.learner]
        and (one.species == other.species or not world.laws.within_species)
        and one.n_cells + other.n_cells <= MAX_BODY
    )


@helper
def _find_partner(world: WorldState, organism: Record, key: int) -> int:
    """Return the slot of a touching organism that is willing and able to merge, or NOBODY."""
    for cell in cells_of(organism):
        for heading in range(N_DIRECTIONS):
            slot = occupant_of(world.field, neighbour(world.field.grid, i64(cell), heading))
            if (slot >= 0) & (slot != organism.slot):
                other = world.population.table[slot]
                if _is_willing(world, other, key) and _is_a_match(world, organism, other):
                    return slot
    return NOBODY


@kernel
def find_suitors(world: WorldState, part: int) -> None:
    """Find each organism that is willing to merge and touches a possible partner.

    They are marked in `world.plans`. An older organism may still merge with that partner first.
    """
    slots, table, key = adults(world), world.population.table, key_now(world.clock, MERGING)
    for index in share_of(world, slots.size, part):
        prefetch_ahead(table, slots, index)
        organism = table[u32(slots[index])]
        world.plans[index] = (
            _is_willing(world, organism, key) and _find_partner(world, organism, key) != NOBODY
        )


@kernel
def merge(world: WorldState) -> bool:
    """Merge each willing organism with a willing one that it touches, the oldest first.

    Only those marked in `world.plans` look for a partner. Return true to ask for more room in the
    organisms' table.
    """
    population, field, books = world.population, world.field, world.ledger.strip_books[0]
    slots, table, key = adults(world), population.table, key_now(world.clock, MERGING)
    for index in range(take_cursor(population), slots.size):
        organism = table[u32(slots[index])]
        if not world.plans[index] or organism.cause != ALIVE:
            continue
        if must_wait(population, index):
            return True
        partner = _find_partner(world, organism, key)
        if partner != NOBODY:
            child = table[conceive(population, world.clock.step + 1, i64(organism.slot), partner)]
            give_all(field, organism, child, MERGED, books)
            give_all(field, table[partner], child, MERGED, books)
            deliver(field, child, BORN_OF_MERGER, books)
    return False
