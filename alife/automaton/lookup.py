"""Rules that depend on where the neighbours are, applied a cell at a time from their table."""

import numpy as np

from alife.automaton.counting import Word, to_east, to_west
from alife.jit.compiled import helper, inlined
from alife.terms import Array


@inlined
def _look_up(table: Array, block: tuple[Word, ...]) -> Word:
    """Return the next state of 64 cells, given one word for each place in their 3 x 3 blocks."""
    states = Word(0)
    for bit in range(64):
        arrangement = Word(0)
        for place in range(9):
            arrangement = arrangement << Word(1) | (block[place] >> Word(bit)) & Word(1)
        states |= np.uint64(table[arrangement]) << Word(bit)
    return states


@helper
def step_table(
    out: Array, rows: tuple[Array, Array, Array], diagonals: tuple[Array, Array], table: Array
) -> None:
    """Apply a rule's table to slices that are laid out as for the counting rules."""
    north, here, south = rows
    for i in range(out.size):
        block = (
            *(to_west(diagonals[0], i), north[i + 1], to_east(north, i)),
            *(to_west(here, i), here[i + 1], to_east(here, i)),
            *(to_west(south, i), south[i + 1], to_east(diagonals[1], i)),
        )
        out[i] = _look_up(table, block)
