"""A full, well-fed body splits in two, and a body cut in pieces parts ways."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit import draws
from alife.jit.compiled import count_bits, helper, i64, inlined, kernel, scratch
from alife.jit.draws import below
from alife.organisms.birth import DONE, conceive, deliver, has_room
from alife.organisms.body.cells import add_cell, cells_of
from alife.organisms.body.pieces import (
    ROOM_TO_LIST,
    Piece,
    first_piece,
    flood,
    largest_piece,
    only,
    whole,
)
from alife.organisms.state import DIVIDE_ENERGY, WILD, Field, Nursery
from alife.terms import ALIVE, DIVIDED, FRAGMENTED, MIN_BODY, NOBODY, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@helper
def _bud(field: Field, nursery: Nursery, parent: Record, piece: Piece, origin: int) -> None:
    """Make one piece an offspring, with no energy yet."""
    child = nursery.organisms[conceive(nursery, i64(parent.slot), NOBODY)]
    for index in range(parent.n_cells):
        if piece & only(index):
            add_cell(field, child, parent.cells[index])
    deliver(field, nursery, child, origin)


@helper
def _part_with(field: Field, parent: Record, litter: Array) -> None:
    """Forget the cells that have left, and share the energy with the litter cell for cell."""
    n_kept = 0
    for cell in cells_of(parent):
        if field.occupant[cell] == parent.slot:
            parent.cells[n_kept] = cell
            n_kept += 1
    parent.n_cells = n_cells = n_kept
    for child in litter:
        n_cells += child.n_cells
    per_cell = parent.energy / n_cells
    for child in litter:
        child.energy = per_cell * child.n_cells
        parent.energy -= child.energy


@inlined
def _fragment(field: Field, nursery: Nursery, parent: Record) -> None:
    """The largest piece stays the parent, and pieces too small to live go wild."""
    cells = cells_of(parent)
    left = whole(cells) & ~largest_piece(field.grid, cells, whole(cells))[0]
    while left:
        piece = first_piece(field.grid, cells, left)
        left &= ~piece
        if count_bits(piece) >= MIN_BODY:
            _bud(field, nursery, parent, piece, FRAGMENTED)
            continue
        for index in range(cells.size):
            if piece & only(index):
                field.occupant[cells[index]] = WILD


@inlined
def _split(field: Field, nursery: Nursery, parent: Record, key: int) -> None:
    """The parent keeps the half nearest to one end, and any crumbs that the cut leaves.

    A shape that yields no second piece stays whole, and tries from another end next step.
    """
    cells, order = cells_of(parent), scratch(ROOM_TO_LIST, np.int64)
    end = below(key, parent.id, cells.size)
    for _ in range(2):  # once to find the far end from a random cell, once from that end
        flood(field.grid, cells, whole(cells), end, order)
        end = order[cells.size - 1]
    far_half = whole(cells)
    for rank in range(cells.size // 2):
        far_half &= ~only(order[rank])
    piece = largest_piece(field.grid, cells, far_half)[0]
    if count_bits(piece) >= MIN_BODY:
        _bud(field, nursery, parent, piece, DIVIDED)


@inlined
def _is_ripe(organism: Record, genes: Array) -> bool:
    return (
        organism.n_cells >= max(organism.full_size, 2 * MIN_BODY)
        and organism.energy >= organism.n_cells * genes[organism.slot, DIVIDE_ENERGY]
    )


@kernel
def divide(start: int, field: Field, nursery: Nursery, genes: Array, key: int) -> int:
    """Returns DONE, or the slot to go on from when there is room again."""
    for slot in range(start, nursery.counts[0].n):
        organism = nursery.organisms[slot]
        if organism.cause != ALIVE or organism.born == nursery.step:
            continue
        if not has_room(nursery):
            return slot
        first_child = nursery.counts[0].n
        if organism.in_pieces:
            _fragment(field, nursery, organism)
        elif _is_ripe(organism, genes):
            _split(field, nursery, organism, key)
        if organism.in_pieces or nursery.counts[0].n > first_child:
            _part_with(field, organism, nursery.organisms[first_child : nursery.counts[0].n])
    return DONE


def run(world: "Simulation", step: "Step") -> None:
    world.give_birth(divide, step.number, world.population.genes, step.key(draws.DIVIDING))
