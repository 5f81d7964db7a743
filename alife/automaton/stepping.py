"""One generation of a board whose rows are divided into zones, each with its own rule."""

from typing import get_args

import numpy as np

from alife.automaton.board import row_start, stride_of
from alife.automaton.counting import step_moore, step_triangular, step_von_neumann
from alife.automaton.geometry import SPHERE, Grid
from alife.automaton.lookup import step_table
from alife.jit.compiled import helper, widest_vectors
from alife.rules.table import N_ARRANGEMENTS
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


@helper
def _step_rows(grid: Grid, board: Array, out: Array, zone: Record, first: int, end: int) -> None:
    """A pole row of the triangular sphere must come alone: its diagonal has its own ghost row."""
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
    """Write rows `first` to `end - 1` of the next generation into `out`."""
    widest_vectors()
    last = grid.height - 1
    for zone in zones:
        row, zone_end = max(zone.first_row, first), min(zone.end_row, end)
        while row < zone_end:
            stop = row + 1 if row == 0 or row == last else min(zone_end, last)
            _step_rows(grid, board, out, zone, row, stop)
            row = stop
