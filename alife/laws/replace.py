"""Carry out the phase `replace`, in which an old organism leaves its body to an offspring."""

from alife.jit.compiled import i64, inlined, kernel
from alife.jit.draws import below, key_at, named
from alife.laws.state import WorldState, adults
from alife.organisms.birth_and_death import conceive, deliver, give_all, must_wait, take_cursor
from alife.terms import AGED, ALIVE, FOUNDED, NOBODY, REPLACED, Record

LIFESPAN = named("lifespan")


@inlined
def _is_due(organism: Record, step: int, lifespan: int, key: int) -> bool:
    """Say whether an organism has reached the end of its lifespan.

    A founder starts with a random part of its life already spent, since otherwise all founders
    would be replaced at once.
    """
    head_start = below(key, organism.id, lifespan) if organism.origin == FOUNDED else 0
    return organism.cause == ALIVE and step - organism.born + head_start >= lifespan


@kernel
def replace(world: WorldState) -> bool:
    """Hand the body of each organism whose lifespan is over to a new offspring.

    Return true to ask for more room in the organisms' table.
    """
    population, slots, books = world.population, adults(world), world.ledger.strip_books[0]
    step, key = world.clock.step + 1, key_at(world.clock, 0, LIFESPAN)
    for index in range(take_cursor(population), slots.size):
        parent = population.table[slots[index]]
        if not _is_due(parent, step, world.laws.lifespan, key):
            continue
        if must_wait(population, index):
            return True
        child = population.table[conceive(population, step, i64(parent.slot), NOBODY)]
        give_all(world.field, parent, child, AGED, books)
        deliver(world.field, child, REPLACED, books)
    return False
