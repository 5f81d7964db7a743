"""What growing is under any laws: wild cells age, and bodies pay for newborn ones."""

from alife.automaton.geometry import neighbour
from alife.jit.compiled import i64, inlined, u64
from alife.organisms.body.cells import add_cell, cells_of, occupant_of
from alife.organisms.state import EMPTY, WILD, Field
from alife.terms import MAX_BODY, N_DIRECTIONS, Array, Record

MAX_BESIDE = MAX_BODY * N_DIRECTIONS


@inlined
def age_wild_cells(occupant: Array, verdict: Array) -> None:
    for cell in range(occupant.size):
        before, lives = occupant[cell], verdict[cell]
        after = EMPTY + lives * (before - 1 - EMPTY)  # EMPTY - 1 is a newborn wild cell
        occupant[cell] = before + (before <= EMPTY) * (after - before)


@inlined
def list_newborns_beside(field: Field, organism: Record, turn: int, beside: Array) -> int:
    """The cells just born against the body, once for each cell they touch. Returns how many."""
    n_beside = u64(0)
    for own in cells_of(organism):
        for turned in range(turn, turn + N_DIRECTIONS):
            heading = turned - N_DIRECTIONS * (turned >= N_DIRECTIONS)
            beside[n_beside] = cell = neighbour(field.grid, own, heading)
            n_beside += u64(occupant_of(field, cell) == WILD)
    return i64(n_beside)


@inlined
def pay_for_cell(field: Field, organism: Record, cell: int, cost: float, book: Record) -> None:
    organism.energy -= cost
    book.growing += cost
    book.cells_born += 1
    add_cell(field, organism, cell)
