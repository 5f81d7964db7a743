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
    """Return the piece that has only the cell at this index."""
    return Piece(1) << Piece(index)


@inlined
def whole(n_cells: int) -> Piece:
    """Return the piece that has all of `n_cells` cells. There must be at least one."""
    return ~NONE >> Piece(64 - n_cells)


@inlined
def find(cells: Array, cell: int) -> Piece:
    """Return a bit for each entry of `cells` that equals `cell`."""
    found = equal_lanes(cells, 0, ALL_BITS, cell)
    start = LANES
    while start < cells.size:
        found |= equal_lanes(cells, start, ALL_BITS, cell) << Piece(start)
        start += LANES
    return found


@helper
def flood(grid: Grid, cells: Array, among: Piece, start: int, order: Array) -> Piece:
    """Return the cells of `among` that connect with the one at index `start`.

    Their indices are written in `order`, nearest first.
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
    """Return the cells of `among` that connect with the one that has the lowest index."""
    return flood(grid, cells, among, lowest_bit(among), scratch(ROOM_TO_LIST, np.int64))


@helper
def largest_piece(grid: Grid, cells: Array, among: Piece) -> tuple[Piece, int]:
    """Return the first of the largest connected pieces of `among`, and the number of pieces."""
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
    """Return the number of connected pieces among some cells, and the size of the largest."""
    largest, n_pieces = largest_piece(grid, cells, whole(cells.size) if cells.size else NONE)
    return n_pieces, count_bits(largest)


def pieces_of(grid: Grid, cells: list[int]) -> list[list[int]]:
    """Return a list of cells for each connected piece. This is plain Python, for any number."""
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
