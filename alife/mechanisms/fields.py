"""Diffuse and decay mechanisms' fields, and read, add to and take from them where bodies stand.

Such a field has a number for each cell, as a scent does.
"""

import numpy as np

from alife.automaton.geometry import OUTSIDE, Grid, cross_to, offset
from alife.jit.compiled import f32, helper, inlined, kernel, u64, vectorised
from alife.organisms.body.cells import cells_of
from alife.terms import N_DIRECTIONS, Array

TRACE = 1e-20  # less counts as none, since processors are very slow with far smaller numbers


def spread_and_fade(grid: Grid, rocks: Array, values: Array, spread: float, decay: float) -> None:
    """Diffuse a mechanism's field, such as a scent, by one step and then decay it, in place.

    A cell keeps the share that would go to a rock or over an open edge. Every cell is its
    neighbours' neighbour, so spreading conserves the total.
    """
    given = (grid, rocks.ravel(), values.flatten(), f32(spread / N_DIRECTIONS), f32(1 - decay))
    _spread_inland(*given, values.ravel())
    _spread_at_edges(*given, values.ravel())


@inlined
def _faded(value: float, kept: float, is_rock: bool) -> float:
    value *= kept
    return f32(0) if is_rock | (abs(value) < f32(TRACE)) else value


@kernel
@vectorised
def _spread_inland(
    grid: Grid, rocks: Array, old: Array, share: float, kept: float, new: Array
) -> None:
    """Diffuse and decay a mechanism's field by one step, except in its first and last rows.

    It reads `old` and writes `new`. The cells at the ends of each row come out wrong, and
    `_spread_at_edges` overwrites them.
    """
    for cell in range(grid.width + 1, old.size - grid.width - 1):
        own, gain = old[u64(cell)], f32(0)
        for heading in range(N_DIRECTIONS):
            other = u64(cell + offset(grid, heading))
            gain += (old[other] - own) * f32(not rocks[other])
        new[u64(cell)] = _faded(own + share * gain, kept, rocks[u64(cell)])


@helper
def _gain_at_edge(grid: Grid, rocks: Array, old: Array, cell: int) -> float:
    gain = f32(0)
    for heading in range(N_DIRECTIONS):
        other = cross_to(grid, cell, heading)[0]
        if other != OUTSIDE and not rocks[other]:
            gain += old[other] - old[cell]
    return gain


@kernel
def _spread_at_edges(
    grid: Grid, rocks: Array, old: Array, share: float, kept: float, new: Array
) -> None:
    """Diffuse and decay a mechanism's field by one step, in the cells on the grid's border.

    They are done apart because their neighbours depend on how the world's edges are joined.
    """
    for row in range(grid.height):
        stride = max(grid.width - 1, 1) if 0 < row < grid.height - 1 else 1
        for cell in range(row * grid.width, (row + 1) * grid.width, stride):
            gain = _gain_at_edge(grid, rocks, old, cell)
            new[cell] = _faded(old[cell] + share * gain, kept, rocks[cell])


@kernel
def deposit(organisms: Array, slots: Array, amounts: Array, values: Array) -> None:
    """Add an amount for each organism to a mechanism's field, shared evenly among its cells."""
    for place in range(slots.size):
        organism = organisms[slots[place]]
        for cell in cells_of(organism):
            values[u64(cell)] += f32(amounts[place] / organism.n_cells)


@kernel
def take(organisms: Array, slots: Array, amounts: Array, values: Array) -> None:
    """Take up to an amount for each organism from a mechanism's field, under its body.

    Each of `amounts` is lowered to what its organism got. A cell below 0 gives nothing.
    """
    for place in range(slots.size):
        cells, total = cells_of(organisms[slots[place]]), 0.0
        for cell in cells:
            total += max(values[u64(cell)], f32(0))
        amounts[place] = min(amounts[place], total)
        for cell in cells:
            if values[u64(cell)] > 0:
                values[u64(cell)] *= 1 - amounts[place] / total


def under(organisms: Array, slots: Array, values: Array) -> Array:
    """Return the mean of a mechanism's field over each body's cells."""
    means = np.empty(len(slots))
    _average(organisms, slots, values, means)
    return means


@kernel
def _average(organisms: Array, slots: Array, values: Array, means: Array) -> None:
    for place in range(slots.size):
        organism, total = organisms[slots[place]], 0.0
        for cell in cells_of(organism):
            total += values[u64(cell)]
        means[place] = total / max(organism.n_cells, 1)
