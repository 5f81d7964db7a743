"""Pack the field into bits, with a border of ghost cells that copy what lies beyond each edge.

A board is one flat array of 64-bit words. Each row takes `stride` words; bit `column + 1` is the
cell in that column, and the bits on either side are ghosts. Above and below lie MARGIN rows: the
ghost row, a second one for the diagonal link over a pole, and padding. With the ghosts filled in,
the rules need not know where the edges are.
"""

import numpy as np

from alife.automaton.geometry import NW, PLANE, SE, SPHERE, TORUS, Grid, N, S, seam_shift
from alife.jit.compiled import helper, inlined, u64
from alife.terms import Array

MARGIN = 3
ONE = np.uint64(1)


@inlined
def stride_of(grid: Grid) -> int:
    """Return how many uint64s a row of the bit-packed field takes, with its two border cells."""
    return (grid.width + 2 + 63) // 64


@inlined
def row_start(grid: Grid, row: int) -> int:
    """Return the index of the uint64 at which a row begins in the bit-packed field."""
    return (row + MARGIN) * stride_of(grid)


def pack(grid: Grid, cells: Array) -> Array:
    """Pack a boolean [row, column] array into a new board, the automaton's bit-packed field."""
    padded = np.zeros((grid.height + 2 * MARGIN, 64 * stride_of(grid)), np.bool_)
    padded[MARGIN:-MARGIN, 1 : grid.width + 1] = cells
    return np.packbits(padded, bitorder="little").view("<u8")


def unpack(grid: Grid, board: Array) -> Array:
    """Unpack a bit-packed field into a new boolean [row, column] array."""
    bits = np.unpackbits(board.view(np.uint8), bitorder="little").view(np.bool_)
    return bits.reshape(-1, 64 * stride_of(grid))[MARGIN:-MARGIN, 1 : grid.width + 1].copy()


@inlined
def set_bit(board: Array, start: int, bit: int, value: np.uint64) -> None:
    """Set one bit of a row of the bit-packed field to 0 or 1. The row begins at `board[start]`."""
    word, place = u64(start + (bit >> 6)), np.uint64(bit & 63)
    board[word] = board[word] & ~(ONE << place) | (value << place)


@inlined
def get_bits(board: Array, start: int, bit: int, n: int) -> np.uint64:
    """Read `n` bits (1 to 64) from a row of the bit-packed field, starting at bit number `bit`.

    The row begins at `board[start]`.
    """
    word, place = start + (bit >> 6), np.uint64(bit & 63)
    # Two shifts, because one shift by 64 is undefined.
    bits = (board[word] >> place) | (board[word + 1] << ONE << (np.uint64(63) - place))
    return bits & (~np.uint64(0) >> np.uint64(64 - n))


@helper
def _copy_turned(grid: Grid, board: Array, source_row: int, target_row: int, shift: int) -> None:
    """Copy a row of the bit-packed field into a row of its border, rotated by `shift` columns.

    Column x of the copy shows column x + shift of the source.
    """
    source, target = row_start(grid, source_row), row_start(grid, target_row)
    column = (shift - 1) % grid.width
    for word in range(target, target + stride_of(grid)):
        bits, n_filled = np.uint64(0), 0
        while n_filled < 64:
            n = min(64 - n_filled, grid.width - column)
            bits |= get_bits(board, source, column + 1, n) << np.uint64(n_filled)
            n_filled += n
            column = column + n if column + n < grid.width else 0
        board[word] = bits


@helper
def _fill_ghost_rows(grid: Grid, board: Array) -> None:
    """Fill the border rows above and below the bit-packed field with what lies beyond its edges.

    Beyond an open edge they stay empty.
    """
    last = grid.height - 1
    if grid.topology == TORUS:
        _copy_turned(grid, board, last, -1, 0)
        _copy_turned(grid, board, 0, last + 1, 0)
    elif grid.topology == SPHERE:
        _copy_turned(grid, board, 0, -1, seam_shift(grid.width, N))
        _copy_turned(grid, board, last, last + 1, seam_shift(grid.width, S))
        # A diagonal link is read one column aside, so its row is turned one column back.
        _copy_turned(grid, board, 0, -2, seam_shift(grid.width, NW) + 1)
        _copy_turned(grid, board, last, last + 2, seam_shift(grid.width, SE) - 1)


@helper
def fill_border(grid: Grid, board: Array) -> None:
    """Fill the border of the bit-packed field with copies of the cells beyond each edge."""
    wraps = np.uint64(grid.topology != PLANE)
    # Where a row's last cell and its eastern ghost lie. The first cell and its ghost share a word.
    last_word, last_place = grid.width >> 6, np.uint64(grid.width & 63)
    for start in range(row_start(grid, 0), row_start(grid, grid.height), stride_of(grid)):
        west, last = board[u64(start)], board[u64(start + last_word)] >> last_place
        board[u64(start)] = west & ~ONE | last & wraps
        set_bit(board, start, grid.width + 1, west >> ONE & wraps)
    _fill_ghost_rows(grid, board)
