"""Carry out the phase `divide`, in which full, well-fed bodies halve and broken ones come apart."""

import numpy as np

from alife.jit.compiled import count_bits, helper, i64, inlined, kernel, scratch, u32
from alife.jit.draws import below, key_now, named
from alife.laws.state import WorldState, adults, share_of
from alife.organisms.birth_and_death import conceive, deliver, must_wait, take_cursor
from alife.organisms.body.cells import CHANGED, add_cell, cells_of
from alife.organisms.body.pieces import (
    NONE,
    ROOM_TO_LIST,
    Piece,
    first_piece,
    flood,
    largest_piece,
    only,
    whole,
)
from alife.organisms.field import WILD
from alife.organisms.records import prefetch_ahead
from alife.organisms.traits.genes import DIVIDE_ENERGY
from alife.terms import ALIVE, DIVIDED, FRAGMENTED, MIN_BODY, NOBODY, Array, Record

DIVIDING = named("dividing")


@helper
def _bud(world: WorldState, parent: Record, piece: Piece, origin: int) -> None:
    """Make an offspring, with no energy yet, of one piece of the parent's body."""
    slot = conceive(world.population, world.clock.step + 1, i64(parent.slot), NOBODY)
    child = world.population.table[slot]
    for index in range(parent.n_cells):
        if piece & only(index):
            add_cell(world.field, child, parent.cells[index])
    deliver(world.field, child, origin, world.ledger.strip_books[0])


@helper
def _part_with(world: WorldState, parent: Record, litter: Array) -> None:
    """Finish a division: drop the cells that the parent has lost, and share out its energy.

    The parent and its new offspring, whose slots are in `litter`, get the same energy for each
    cell.
    """
    table, n_kept = world.population.table, 0
    for cell in cells_of(parent):
        parent.cells[n_kept] = cell
        n_kept += world.field.occupant[cell] == parent.slot
    parent.n_cells, parent.n_developed, n_cells = n_kept, CHANGED, n_kept
    for slot in litter:
        n_cells += table[slot].n_cells
    per_cell = parent.energy / n_cells
    for slot in litter:
        table[slot].energy = per_cell * table[slot].n_cells
        parent.energy -= table[slot].energy
        table[slot].portion = table[slot].n_cells / n_cells
        n_cells -= table[slot].n_cells


@inlined
def _fragment(world: WorldState, parent: Record) -> None:
    """Make an offspring of each piece of a broken body but the largest, which stays the parent.

    Pieces that are too small to live become wild cells.
    """
    field, cells = world.field, cells_of(parent)
    left = whole(cells.size) & ~largest_piece(field.grid, cells, whole(cells.size))[0]
    while left:
        piece = first_piece(field.grid, cells, left)
        left &= ~piece
        if count_bits(piece) >= MIN_BODY:
            _bud(world, parent, piece, FRAGMENTED)
            continue
        for index in range(cells.size):
            if piece & only(index):
                field.occupant[cells[index]] = WILD


@inlined
def _far_half(world: WorldState, parent: Record, key: int) -> Piece:
    """Choose the cells that a dividing body would give its offspring, and return a mask of them.

    The parent keeps the half nearest to one end, and any crumbs that the cut leaves. A shape that
    yields no second piece gives an empty mask, so it stays whole and tries from another end next
    step.
    """
    field, cells, order = world.field, cells_of(parent), scratch(ROOM_TO_LIST, np.int64)
    end = below(key, parent.id, cells.size)
    for _ in range(2):  # once to find the far end from a random cell, once from that end
        flood(field.grid, cells, whole(cells.size), end, order)
        end = order[cells.size - 1]
    far_half = whole(cells.size)
    for rank in range(cells.size // 2):
        far_half &= ~only(order[rank])
    piece = largest_piece(field.grid, cells, far_half)[0]
    return piece if count_bits(piece) >= MIN_BODY else NONE


@inlined
def _is_ripe(organism: Record, genes: Array) -> bool:
    """Say whether an organism has the size and the energy to divide."""
    wanted = organism.n_cells * genes[u32(organism.slot), DIVIDE_ENERGY]
    return (organism.n_cells >= max(organism.full_size, 2 * MIN_BODY)) & (organism.energy >= wanted)


@kernel
def plan_divisions(world: WorldState, part: int) -> None:
    """Decide how each body will divide in this step, and write that in `world.plans`.

    A plan is a mask of the cells that the offspring will get. It is 1 for a body that is already in
    pieces, and 0 for one that will not divide. One call handles the share of the organisms numbered
    `part`.
    """
    slots, table, key = adults(world), world.population.table, key_now(world.clock, DIVIDING)
    for index in share_of(world, slots.size, part):
        prefetch_ahead(table, slots, index)
        organism = table[u32(slots[index])]
        is_alive = organism.cause == ALIVE
        world.plans[index] = is_alive & organism.in_pieces
        if is_alive & (not organism.in_pieces) & _is_ripe(organism, world.population.genes):
            world.plans[index] = _far_half(world, organism, key)


@kernel
def divide(world: WorldState) -> bool:
    """Divide each body that is due to divide or has broken apart, the oldest organism first.

    Return true to ask for more room in the organisms' table.
    """
    population, slots = world.population, adults(world)
    for index in range(take_cursor(population), slots.size):
        if not world.plans[index]:
            continue
        if must_wait(population, index):
            return True
        organism, first_child = population.table[u32(slots[index])], population.n
        if organism.in_pieces:
            _fragment(world, organism)
        else:
            _bud(world, organism, world.plans[index], DIVIDED)
        _part_with(world, organism, population.order[first_child : population.n])
    return False
