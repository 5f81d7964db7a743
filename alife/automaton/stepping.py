"""Compute the automaton's next generation on the bit-packed field.

The field's rows are divided into ranges, called zones, each with its own rule.
"""

from typing import get_args

import numpy as np

from alife.automaton.board import row_start, stride_of
from alife.automaton.counting import (
    Word,
    step_moore,
    step_triangular,
    step_von_neumann,
    to_east,
    to_west,
)
from alife.automaton.geometry import SPHERE, Grid
from alife.automaton.rules.table import N_ARRANGEMENTS
from alife.jit.compiled import helper, inlined, widest_vectors
from alife.terms import Array, Neighbourhood, Record

TRIANGULAR, MOORE, VON_NEUMANN = range(len(get_args(Neighbourhood)))

ZONE = np.dtype(
    (
        np.record,
        [
            ("first_row", "i8"),
            ("end_row", "i8"),
            ("spores", "f8"),
            ("neighbourhood", "i8"),
            ("counting", "i8"),  # whether birth and survival describe the rule
            ("birth", "i8"),  # bit n is set if n neighbours give birth
            ("survival", "i8"),
            ("table", "u1", N_ARRANGEMENTS),
        ],
    )
)


@inlined
def _look_up(table: Array, block: tuple[Word, ...]) -> Word:
    """Look up the next state of 64 cells in a rule's table, and return the states as bits.

    `block` has nine uint64s, one for each place in the 3 x 3 block round a cell, with a bit for
    each of the 64 cells.
    """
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
    """Write into `out` the automaton's next generation, looking each cell up in a rule's table.

    This works for any rule, and serves those that depend on where the neighbours are. The inputs
    are slices of the bit-packed field that start one 64-bit word early, so word `i` of `out` lines
    up with word `i + 1` of each.
    """
    north, here, south = rows
    for i in range(out.size):
        block = (
            *(to_west(diagonals[0], i), north[i + 1], to_east(north, i)),
            *(to_west(here, i), here[i + 1], to_east(here, i)),
            *(to_west(south, i), south[i + 1], to_east(diagonals[1], i)),
        )
        out[i] = _look_up(table, block)


@helper
def _step_rows(grid: Grid, board: Array, out: Array, zone: Record, first: int, end: int) -> None:
    """Write into `out` the automaton's next generation for some rows that share one rule.

    The rows are `first` to `end - 1`. On a sphere with the triangular lattice, pass a pole's row in
    a call of its own, since its diagonal neighbours are in a separate row of the field's border.
    """
    widest_vectors()
    start, stride = row_start(grid, first), stride_of(grid)
    seam = grid.topology == SPHERE and zone.neighbourhood == TRIANGULAR
    up = 2 * stride if seam and first == 0 else stride
    down = 2 * stride if seam and end == grid.height else stride
    rows = (board[start - stride - 1 :], board[start - 1 :], board[start + stride - 1 :])
    diagonals = (board[start - up - 1 :], board[start + down - 1 :])
    target = out[start : row_start(grid, end)]
    if not zone.counting:
        step_table(target, rows, diagonals, zone.table)
    elif zone.neighbourhood == TRIANGULAR:
        step_triangular(target, rows, diagonals, zone.birth, zone.survival)
    elif zone.neighbourhood == MOORE:
        step_moore(target, rows, zone.birth, zone.survival)
    else:
        step_von_neumann(target, rows, zone.birth, zone.survival)


@helper
def step_zones(grid: Grid, board: Array, out: Array, zones: Array, first: int, end: int) -> None:
    """Write into `out` the automaton's next generation, for rows `first` to `end - 1`.

    Each of `zones` is a range of rows, and gives the rule for them.
    """
    widest_vectors()
    last = grid.height - 1
    for zone in zones:
        row, zone_end = max(zone.first_row, first), min(zone.end_row, end)
        while row < zone_end:
            stop = row + 1 if row == 0 or row == last else min(zone_end, last)
            _step_rows(grid, board, out, zone, row, stop)
            row = stop
