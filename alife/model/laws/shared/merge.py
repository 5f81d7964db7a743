"""Two touching, mature, willing organisms of one level become one of the next."""

from typing import TYPE_CHECKING

from alife.automaton.geometry import neighbour
from alife.jit import draws
from alife.jit.compiled import helper, inlined, kernel
from alife.jit.draws import uniform
from alife.organisms.birth import DONE, conceive, deliver, give_all, has_room
from alife.organisms.body.cells import cells_of, occupant_of
from alife.organisms.state import WILLINGNESS, Constants, Field, Nursery
from alife.terms import ALIVE, BORN_OF_MERGER, MAX_BODY, MERGED, N_DIRECTIONS, NOBODY, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@inlined
def _is_willing(organism: Record, genes: Array, constants: Constants, step: int, key: int) -> bool:
    return (
        step - organism.born >= max(constants.maturity, 1)
        and organism.cause == ALIVE
        and not organism.in_pieces
        and organism.level < constants.max_level
        and uniform(key, organism.id) < genes[organism.slot, WILLINGNESS]
    )


@helper
def _find_partner(
    field: Field,
    nursery: Nursery,
    organism: Record,
    genes: Array,
    mates: Array,
    constants: Constants,
    key: int,
) -> int:
    for cell in cells_of(organism):
        for heading in range(N_DIRECTIONS):
            slot = occupant_of(field, neighbour(field.grid, cell, heading))
            if slot < 0 or slot == organism.slot:
                continue
            other = nursery.organisms[slot]
            if (
                other.level == organism.level
                and mates[organism.learner] == mates[other.learner]
                and (other.species == organism.species or not constants.within_species)
                and other.n_cells + organism.n_cells <= MAX_BODY
                and _is_willing(other, genes, constants, nursery.step, key)
            ):
                return slot
    return NOBODY


@kernel
def merge(
    start: int,
    field: Field,
    nursery: Nursery,
    genes: Array,
    mates: Array,
    constants: Constants,
    key: int,
) -> int:
    """Returns DONE, or the slot to go on from when there is room again."""
    organisms = nursery.organisms
    for slot in range(start, nursery.counts[0].n):
        if not _is_willing(organisms[slot], genes, constants, nursery.step, key):
            continue
        if not has_room(nursery):
            return slot
        partner = _find_partner(field, nursery, organisms[slot], genes, mates, constants, key)
        if partner != NOBODY:
            child = organisms[conceive(nursery, slot, partner)]
            give_all(field, organisms[slot], child, MERGED, nursery.books)
            give_all(field, organisms[partner], child, MERGED, nursery.books)
            deliver(field, nursery, child, BORN_OF_MERGER)
    return DONE


def run(world: "Simulation", step: "Step") -> None:
    if world.biology.merging:
        genes, key = world.population.genes, step.key(draws.MERGING)
        world.give_birth(merge, step.number, genes, world.heredity.mates, world.constants, key)
