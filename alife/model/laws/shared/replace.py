"""An organism that has reached the lifespan dies, and an offspring takes over its body."""

from typing import TYPE_CHECKING

from alife.jit import draws
from alife.jit.compiled import inlined, kernel
from alife.jit.draws import below
from alife.organisms.birth import DONE, conceive, deliver, give_all, has_room
from alife.organisms.state import Field, Nursery
from alife.terms import AGED, ALIVE, FOUNDED, NOBODY, REPLACED, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@inlined
def _is_due(organism: Record, step: int, lifespan: int, key: int) -> bool:
    """A founder has only a random part of a life left, or all would be replaced at once."""
    head_start = below(key, organism.id, lifespan) if organism.origin == FOUNDED else 0
    return organism.cause == ALIVE and step - organism.born + head_start >= lifespan


@kernel
def replace(start: int, field: Field, nursery: Nursery, lifespan: int, key: int) -> int:
    """Returns DONE, or the slot to go on from when there is room again."""
    for slot in range(start, nursery.counts[0].n):
        parent = nursery.organisms[slot]
        if not _is_due(parent, nursery.step, lifespan, key):
            continue
        if not has_room(nursery):
            return slot
        child = nursery.organisms[conceive(nursery, slot, NOBODY)]
        give_all(field, parent, child, AGED, nursery.books)
        deliver(field, nursery, child, REPLACED)
    return DONE


def run(world: "Simulation", step: "Step") -> None:
    if lifespan := world.biology.lifespan:
        key = draws.key_for(world.seed, 0, draws.named("lifespan"))
        world.give_birth(replace, step.number, lifespan, key)
