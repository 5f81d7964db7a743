"""The connected pieces of each region."""

from typing import NamedTuple

import numpy as np

from alife.automaton.geometry import OUTSIDE, E, Grid, N, S, W, cross_to
from alife.jit.compiled import kernel
from alife.terms import N_DIRECTIONS, Array

SMALLEST = 10  # cells. Smaller pieces, and any beyond the limit, make up their region's patch 0.
MAX_PATCHES = 500


class Patches(NamedTuple):
    """In order of region, and then of number."""

    of_cell: Array  # int32[cell]: an index into the others
    region: Array
    number: Array  # within its region: from 1 for the largest
    area: Array


@kernel
def flood(grid: Grid, regions: Array, headings: Array, pieces: Array, waiting: Array) -> None:
    """Number the pieces in order of their first cells. `pieces` comes filled with -1."""
    n_pieces = 0
    for first in range(regions.size):
        if pieces[first] >= 0:
            continue
        pieces[first], waiting[0], n_waiting = n_pieces, first, 1
        while n_waiting:
            n_waiting -= 1
            cell = int(waiting[n_waiting])
            for heading in headings:
                beside = cross_to(grid, cell, heading)[0]
                if beside != OUTSIDE and pieces[beside] < 0 and regions[beside] == regions[first]:
                    pieces[beside], waiting[n_waiting] = n_pieces, beside
                    n_waiting += 1
        n_pieces += 1


def patches_of(grid: Grid, regions: Array, is_triangular: bool) -> Patches:
    """Square cells are joined only by their sides."""
    headings = np.arange(N_DIRECTIONS) if is_triangular else np.array([E, S, W, N])
    regions = regions.flatten()
    pieces, waiting = np.full((2, regions.size), -1, np.int32)
    flood(grid, regions, headings, pieces, waiting)
    _, firsts, sizes = np.unique(pieces, return_index=True, return_counts=True)
    numbers, counts = np.zeros(len(sizes), np.int64), np.zeros(regions.max() + 1, np.int64)
    for piece in np.argsort(-sizes, kind="stable")[:MAX_PATCHES]:
        if sizes[piece] >= SMALLEST:
            counts[regions[firsts[piece]]] += 1
            numbers[piece] = counts[regions[firsts[piece]]]
    names, patch_of_piece = np.unique(
        np.column_stack([regions[firsts], numbers]), axis=0, return_inverse=True
    )
    of_cell = patch_of_piece.ravel().astype(np.int32)[pieces]
    return Patches(of_cell, names[:, 0], names[:, 1], np.bincount(of_cell))
