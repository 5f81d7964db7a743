"""Find the connected pieces of a body.

A piece is a subset of a list of cells, held as a word with a bit for each. No body has more than 64
cells.
"""

import numpy as np

from alife.automaton.geometry import Grid, neighbour
from alife.jit.compiled import (
    ALL_BITS,
    LANES,
    count_bits,
    equal_lanes,
    helper,
    i64,
    inlined,
    lowest_bit,
    scratch,
    u64,
)
from alife.terms import MAX_BODY, N_DIRECTIONS, Array

Piece = np.uint64
NONE = Piece(0)
ROOM_TO_LIST = MAX_BODY + 1  # a list is written to before it is known whether there is an entry


@inlined
def only(index: int) -> Piece:
    """Return a bit mask over a body's list of cells that selects only the one at `index`."""
    return Piece(1) << Piece(index)


@inlined
def whole(n_cells: int) -> Piece:
    """Return a bit mask that selects all `n_cells` cells of a body. There must be at least one."""
    return ~NONE >> Piece(64 - n_cells)


@inlined
def find(cells: Array, cell: int) -> Piece:
    """Return a bit mask of the places at which `cell` appears in the list `cells`."""
    found = equal_lanes(cells, 0, ALL_BITS, cell)
    start = LANES
    while start < cells.size:
        found |= equal_lanes(cells, start, ALL_BITS, cell) << Piece(start)
        start += LANES
    return found


@helper
def flood(grid: Grid, cells: Array, among: Piece, start: int, order: Array) -> Piece:
    """Return a bit mask of those of a body's cells that connect with `cells[start]`.

    Only the cells in the bit mask `among` count. The indices of those found are written in the
    array `order`, nearest first.
    """
    order[0], unseen = start, among & ~only(start)
    n_done, n_found = 0, 1
    while n_done < n_found and unseen:
        cell = i64(cells[u64(order[u64(n_done)])])
        for heading in range(N_DIRECTIONS):
            new = find(cells, neighbour(grid, cell, heading)) & unseen
            order[u64(n_found)] = lowest_bit(new)
            n_found += new != NONE
            unseen &= ~new
        n_done += 1
    return among & ~unseen


@inlined
def first_piece(grid: Grid, cells: Array, among: Piece) -> Piece:
    """Return the first connected piece of those of a body's cells that the mask `among` selects.

    The result is a bit mask too. The first piece is the one with the lowest index in `cells`.
    """
    return flood(grid, cells, among, lowest_bit(among), scratch(ROOM_TO_LIST, np.int64))


@helper
def largest_piece(grid: Grid, cells: Array, among: Piece) -> tuple[Piece, int]:
    """Return a bit mask of a body's largest connected piece, and the number of its pieces.

    Only the cells in the bit mask `among` count. Of pieces of equal size, the first wins.
    """
    largest, n_pieces = NONE, 0
    while among:
        piece = first_piece(grid, cells, among)
        if count_bits(piece) > count_bits(largest):
            largest = piece
        among &= ~piece
        n_pieces += 1
    return largest, n_pieces


@inlined
def measure_pieces(grid: Grid, cells: Array) -> tuple[int, int]:
    """Return how many connected pieces a body's cells form, and the size of the largest piece."""
    largest, n_pieces = largest_piece(grid, cells, whole(cells.size) if cells.size else NONE)
    return n_pieces, count_bits(largest)


def pieces_of(grid: Grid, cells: list[int]) -> list[list[int]]:
    """Split some cells of the grid into connected pieces, and return each as a list of cells.

    This is plain Python, so unlike the kernels it is not limited to 64 cells.
    """
    unseen, pieces = set(cells), []
    while unseen:
        piece = [min(unseen)]
        unseen.remove(piece[0])
        for cell in piece:
            touching = unseen & {neighbour(grid, cell, way) for way in range(N_DIRECTIONS)}
            unseen -= touching
            piece += sorted(touching)
        pieces.append(piece)
    return pieces
