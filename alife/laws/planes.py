"""Copy the field into arrays of bits, called planes, so that sight rays can read it quickly.

Each of the six headings has its own planes, in which the cells along that heading are adjacent
bits. One load then gives a ray the next 56 cells, and a scan for the lowest set bit says where it
stops.

Going east, a cell's bit is simply its number. Going south or south-east, the numbers of successive
cells differ by a fixed *pitch*, so those planes are the eastward one, cut into lines of that length
and transposed. The planes of the opposite headings are the same bits backwards.
"""

from typing import Any

import numpy as np

from alife.automaton.board import get_bits
from alife.automaton.geometry import COLUMN_STEP, ROW_STEP, E, Grid, divider, offset
from alife.jit.compiled import (
    bits_at_most,
    bits_from,
    inlined,
    kernel,
    reversed_bits,
    scratch,
    u64,
    vectorised,
    view,
)
from alife.jit.structs import Struct, array, constant, link, record_type
from alife.organisms.field import EMPTY, WILD, CellField
from alife.terms import N_DIRECTIONS, Array, Record

# A bit of EDGES is set where the way to its place passes an edge, and so really leads elsewhere.
OBSTACLES, FOOD, BLUE_FOOD, EDGES = range(N_PLANES := 4)
GLANCE = 56  # cells
N_AXES = N_DIRECTIONS // 2

# With `along = cell * inverse >> shift`, the next cell's bit is `first + cell * a + along * b`.
HEADING = record_type(
    *((name, "i8") for name in ("stride", "inverse", "shift", "first", "a", "b")), multiple_of=64
)


class BitPlanes(Struct):
    """This Struct holds the bit-packed copies of the field, called planes, that sight rays read.

    There are planes that mark obstacles, food, blue food and edges. Each of the four is laid out
    once for each of the six directions.
    """

    field: CellField = link()
    n_words: int = constant(int)  # in a plane
    words: Array = array(np.uint64)  # [direction, plane, word], laid flat
    headings: Array = array(HEADING)

    def __init__(self, field: CellField) -> None:
        self.field, n_cells = field, field.occupant.size
        pitches = [int(offset(field.grid, axis)) for axis in range(N_AXES)]
        lengths = [_words_in_a_line(n_cells, pitch) for pitch in pitches]
        self.n_words = 2 + max(pitch * n for pitch, n in zip(pitches, lengths, strict=True))
        self.words = np.zeros(N_DIRECTIONS * N_PLANES * self.n_words + 1, np.uint64)
        self.headings = np.zeros(N_DIRECTIONS, HEADING)
        for axis, (pitch, length) in enumerate(zip(pitches, lengths, strict=True)):
            a, b = 64 * length, 1 - 64 * length * pitch
            first, back = (64 * N_PLANES * self.n_words * n for n in (axis, axis + N_AXES))
            end = back + 64 * (self.n_words - 1)  # the last word is for the step beyond cell 0
            self.headings[axis] = (pitch, *divider(pitch), first + 1, a, b)
            self.headings[axis + N_AXES] = (-pitch, *divider(pitch), end, -a, -b)
        for direction in range(N_DIRECTIONS if n_cells else 0):
            last: Any = _last_cells(field.grid, direction)
            bits = np.asarray(bit_after(self.headings.view(np.recarray)[direction], last))
            edges = self.words[EDGES * self.n_words :].view(np.uint8)
            np.bitwise_or.at(edges, bits >> 3, (1 << (bits & 7)).astype(np.uint8))


def _last_cells(grid: Grid, direction: int) -> Array:
    """Return the cells whose neighbour in this direction lies across an edge of the field."""
    south, east = ROW_STEP[direction], COLUMN_STEP[direction]
    of_row = (south > 0) * (grid.height - 1) * grid.width + np.arange(grid.width * abs(south))
    of_column = (east > 0) * (grid.width - 1) + grid.width * np.arange(grid.height * abs(east))
    return np.append(of_row, of_column)


@inlined
def _words_in_a_line(n_cells: int, pitch: int) -> int:
    return (n_cells + 64 * pitch - 1) // (64 * pitch)


@view
def _plane(planes: BitPlanes, direction: int, plane: int) -> Array:
    """Return a view of one bit-packed copy of the field, as laid out for one direction of sight.

    `plane` says what the bits mark: obstacles, food, blue food or edges.
    """
    first = (direction * N_PLANES + plane) * planes.n_words
    return planes.words[first : first + planes.n_words]


@inlined
def bit_after(heading: Record, cell: int) -> int:
    """Return the bit at which a sight ray from a cell starts to read the bit-packed field.

    That is the bit for the next cell along `heading`, in the copy of the field that marks
    obstacles.
    """
    return (
        heading.first
        + cell * heading.a
        + (cell * heading.inverse >> (heading.shift & 63)) * heading.b
    )


@inlined
def glance(planes: BitPlanes, plane: int, bit: int) -> int:
    """Read the next 56 cells along a sight ray, as bits, from one bit-packed copy of the field.

    `plane` chooses the copy, such as that of food, and `bit` is the first cell's index in it. The
    result's higher bits mean nothing.
    """
    return bits_from(planes.words, plane * planes.n_words, bit)


@inlined
def _pack(field: CellField, plane: int, east: Array) -> None:
    """Pack the field into the array `east`, with one bit for each cell in order of their numbers.

    `plane` says which cells get a 1: obstacles, food or blue food.
    """
    for word in range((field.occupant.size + 63) // 64):
        if plane == OBSTACLES:
            east[word] = ~bits_at_most(field.occupant, 64 * word, EMPTY)
        else:
            bits = bits_at_most(field.occupant, 64 * word, WILD)
            east[word] = bits & field.blue[word] if plane == BLUE_FOOD else bits


@inlined
def _swap_corners(block: Array, size: int, mask: int) -> None:
    """Do one round of transposing a matrix of 64 by 64 bits.

    The matrix is tiled with squares of side `2 * size`, and the two off-diagonal quarters of each
    are swapped.
    """
    for first in range(0, 64, 2 * size):
        for row in range(first, first + size):
            swapped = (block[u64(row)] >> u64(size) ^ block[u64(row + size)]) & u64(mask)
            block[u64(row)] ^= swapped << u64(size)
            block[u64(row + size)] ^= swapped


@inlined
def _transpose_block(block: Array) -> None:
    """Transpose a square of 64 by 64 bits in place."""
    _swap_corners(block, 32, 0x00000000FFFFFFFF)
    _swap_corners(block, 16, 0x0000FFFF0000FFFF)
    _swap_corners(block, 8, 0x00FF00FF00FF00FF)
    _swap_corners(block, 4, 0x0F0F0F0F0F0F0F0F)
    _swap_corners(block, 2, 0x3333333333333333)
    _swap_corners(block, 1, 0x5555555555555555)


@inlined
def _transpose(east: Array, n_cells: int, pitch: int, out: Array) -> None:
    """Reorder a bit-packed copy of the field, so that the cells along a heading are adjacent bits.

    `east` has the bits in order of the cells' numbers, and those numbers rise by `pitch` along the
    heading. The result is written in `out`.
    """
    block, length = scratch(64, np.uint64), _words_in_a_line(n_cells, pitch)
    for word in range(length):
        for line in range(0, pitch, 64):
            for along in range(64):
                block[along] = get_bits(
                    east, 0, min((64 * word + along) * pitch + line, n_cells), 64
                )
            _transpose_block(block)
            for other in range(min(64, pitch - line)):
                out[u64((line + other) * length + word)] = block[other]


@kernel
@vectorised
def draw_plane(planes: BitPlanes, plane: int) -> None:
    """Copy the field into the bits that sight rays read, laid out for each of the six headings.

    `plane` says which copy to make: that of obstacles, food or blue food.
    """
    field, east = planes.field, _plane(planes, E, plane)
    _pack(field, plane, east)
    for axis in range(N_AXES):
        onward, back = _plane(planes, axis, plane), _plane(planes, axis + N_AXES, plane)
        if axis != E:
            _transpose(east, field.occupant.size, offset(field.grid, axis), onward)
        for word in range(onward.size - 1):
            back[u64(onward.size - 2 - word)] = reversed_bits(onward[word])
