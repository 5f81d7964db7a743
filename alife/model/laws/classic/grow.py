"""The automaton's verdict falls on wild cells and on bodies."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit import draws
from alife.jit.compiled import count_bits, i64, inlined, kernel, scratch, vectorised
from alife.jit.draws import below
from alife.model.laws.shared.growing import (
    MAX_BESIDE,
    age_wild_cells,
    list_newborns_beside,
    pay_for_cell,
)
from alife.organisms.body.cells import lose_cell, n_touching
from alife.organisms.body.pieces import find
from alife.organisms.prefetching import TURNS_AHEAD, expect_ground
from alife.organisms.state import Constants, Field
from alife.terms import ERODED, MAX_BODY, N_DIRECTIONS, NO_RULE, S0, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@inlined
def _judge(field: Field, organism: Record, verdict: Array) -> tuple[np.uint64, np.uint64]:
    """With a bit for each cell: the condemned that its own rule pays for, and the other ones."""
    condemned = unwanted = np.uint64(0)
    for index in range(organism.n_cells):
        condemned |= np.uint64(not verdict[organism.cells[index]]) << np.uint64(index)
    if organism.body_rule != NO_RULE:
        for index in range(organism.n_cells):
            n_own = n_touching(field, i64(organism.cells[index]), organism.slot)
            unwanted |= np.uint64(~organism.body_rule >> S0 + n_own & 1) << np.uint64(index)
    return condemned & ~unwanted, condemned & unwanted


@inlined
def _keep_or_lose(
    field: Field, organism: Record, verdict: Array, cost: float, book: Record
) -> None:
    """It pays for those it wants as far as its energy goes, and loses the last of them."""
    wanted, unwanted = _judge(field, organism, verdict)
    n_kept = n_wanted = i64(count_bits(wanted))
    while n_kept * cost > organism.energy:
        n_kept -= 1
    organism.energy -= n_kept * cost
    book.keeping += n_kept * cost
    book.cells_kept += n_kept
    index, n_unpaid = i64(organism.n_cells), n_wanted - n_kept
    while n_unpaid or unwanted:
        index -= 1
        bit = np.uint64(1) << np.uint64(index)
        is_unpaid = n_unpaid > 0 and bool(wanted & bit)
        if is_unpaid or unwanted & bit:
            lose_cell(field, organism, index, ERODED)
            book.cells_died += 1
            n_unpaid -= is_unpaid
            unwanted &= ~bit


@inlined
def _can_join(field: Field, organism: Record, cell: int, constants: Constants) -> bool:
    n_own = n_touching(field, cell, organism.slot)
    if organism.body_rule == NO_RULE:
        return n_own >= constants.join_neighbours
    return organism.body_rule >> n_own & 1 == 1


@inlined
def _find_newborns(
    field: Field, organism: Record, constants: Constants, turn: int, found: Array
) -> int:
    """List those that can join it, as many as `found` holds. Returns how many."""
    beside = scratch(MAX_BESIDE, np.int32)
    n_beside = list_newborns_beside(field, organism, turn, beside)
    n_found = 0
    for cell in beside[:n_beside]:
        if n_found < found.size and not find(found[:n_found], i64(cell)):
            found[n_found] = cell
            n_found += _can_join(field, organism, i64(cell), constants)
    return n_found


@inlined
def _adopt_newborns(
    field: Field, organism: Record, constants: Constants, key: int, book: Record
) -> None:
    found = scratch(MAX_BODY, np.int32)[: organism.full_size - organism.n_cells]
    # Searching from a random heading keeps bodies from all growing the same way.
    n_found = _find_newborns(
        field, organism, constants, below(key, organism.id, N_DIRECTIONS), found
    )
    for cell in found[:n_found]:
        if organism.energy >= constants.new_cell:
            pay_for_cell(field, organism, cell, constants.new_cell, book)


@kernel
@vectorised
def apply_verdict(
    field: Field, organisms: Array, verdict: Array, constants: Constants, books: Array, key: int
) -> None:
    """`verdict[cell]` is whether the rule wants that cell live. Older bodies grow first."""
    age_wild_cells(field.occupant, verdict)
    for organism in organisms:
        soon = organisms[min(organism.slot + TURNS_AHEAD, organisms.size - 1)]
        expect_ground(field.grid, verdict, soon)
        expect_ground(field.grid, field.occupant, soon)
        _keep_or_lose(field, organism, verdict, constants.keep_cell, books[organism.account])
        if organism.n_cells < organism.full_size and organism.energy >= constants.new_cell:
            _adopt_newborns(field, organism, constants, key, books[organism.account])


def run(world: "Simulation", step: "Step") -> None:
    verdict = world.ground.verdict(step.number)
    organisms, key = world.population.organisms, step.key(draws.GROWING)
    apply_verdict(world.field, organisms, verdict, world.constants, world.ledger.books, key)


def run_bare(world: "Simulation", step: "Step") -> None:
    """With no bodies to contest it, the verdict stands."""
    world.ground.automaton.advance(step.number)
