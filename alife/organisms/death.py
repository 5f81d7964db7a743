"""Ending a life. The body goes wild, and its row stays in the table until the phase `inherit`."""

from alife.jit.compiled import helper, kernel
from alife.organisms.body.cells import cells_of
from alife.organisms.state import WILD, Field
from alife.terms import ALIVE, Array, Record


@helper
def die(field: Field, organism: Record, cause: int, book: Record) -> None:
    for cell in cells_of(organism):
        field.occupant[cell] = WILD
    organism.cause = cause
    book.deaths[cause] += 1
    book.died += organism.energy
    # With no cells, it takes no part in any phase that is still to come.
    organism.energy = organism.n_cells = 0


@kernel
def kill(field: Field, organisms: Array, slots: Array, cause: int, books: Array) -> None:
    """End these lives, unless they have ended already."""
    for slot in slots:
        if organisms[slot].cause == ALIVE:
            die(field, organisms[slot], cause, books[organisms[slot].account])
