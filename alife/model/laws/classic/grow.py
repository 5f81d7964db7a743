"""The automaton's verdict falls on wild cells and on bodies."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import neighbour
from alife.jit import draws
from alife.jit.compiled import count_bits, i64, inlined, kernel, scratch, u64, vectorised
from alife.jit.draws import below
from alife.organisms.body.cells import add_cell, cells_of, lose_cell, n_touching, occupant_of
from alife.organisms.body.pieces import find
from alife.organisms.prefetching import TURNS_AHEAD, expect_ground
from alife.organisms.state import EMPTY, WILD, Constants, Field
from alife.terms import ERODED, MAX_BODY, N_DIRECTIONS, NO_RULE, S0, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step

MAX_BESIDE = MAX_BODY * N_DIRECTIONS


@inlined
def _age_wild_cells(occupant: Array, verdict: Array) -> None:
    for cell in range(occupant.size):
        before, lives = occupant[cell], verdict[cell]
        after = EMPTY + lives * (before - 1 - EMPTY)  # EMPTY - 1 is a newborn wild cell
        occupant[cell] = before + (before <= EMPTY) * (after - before)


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
    """List cells just born against the body, as many as `found` holds. Returns how many."""
    beside, n_beside = scratch(MAX_BESIDE, np.int32), u64(0)
    for own in cells_of(organism):
        for turned in range(turn, turn + N_DIRECTIONS):
            heading = turned - N_DIRECTIONS * (turned >= N_DIRECTIONS)
            beside[n_beside] = cell = neighbour(field.grid, own, heading)
            n_beside += u64(occupant_of(field, cell) == WILD)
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
            organism.energy -= constants.new_cell
            book.growing += constants.new_cell
            book.cells_born += 1
            add_cell(field, organism, cell)


@kernel
@vectorised
def apply_verdict(
    field: Field, organisms: Array, verdict: Array, constants: Constants, books: Array, key: int
) -> None:
    """`verdict[cell]` is whether the rule wants that cell live. Older bodies grow first."""
    _age_wild_cells(field.occupant, verdict)
    for organism in organisms:
        soon = organisms[min(organism.slot + TURNS_AHEAD, organisms.size - 1)]
        expect_ground(field.grid, verdict, soon)
        expect_ground(field.grid, field.occupant, soon)
        _keep_or_lose(field, organism, verdict, constants.keep_cell, books[organism.band])
        if organism.n_cells < organism.full_size and organism.energy >= constants.new_cell:
            _adopt_newborns(field, organism, constants, key, books[organism.band])


def run(world: "Simulation", step: "Step") -> None:
    verdict = world.ground.verdict(step.number)
    organisms, key = world.population.organisms, step.key(draws.GROWING)
    apply_verdict(world.field, organisms, verdict, world.constants, world.ledger.books, key)


def run_bare(world: "Simulation", step: "Step") -> None:
    """With no bodies to contest it, the verdict stands."""
    world.ground.automaton.advance(step.number)
