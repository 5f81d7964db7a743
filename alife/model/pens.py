"""A strip of the field for each rival, from north to south, so that all have the same climate."""

import numpy as np

from alife.automaton.geometry import PLANE, SPHERE, Grid
from alife.model.scatter import founder_bodies
from alife.scenario.schema import FOUNDER_SIZE
from alife.terms import Array


def walls(grid: Grid, n_pens: int) -> Array:
    """bool[row, column]: the first column of each pen, and any that are left over."""
    columns, pen_width = np.arange(grid.width), grid.width // n_pens
    rocks = np.tile((columns % pen_width == 0) | (columns >= n_pens * pen_width), (grid.height, 1))
    rocks[[0, -1]] |= grid.topology == SPHERE  # the way over a pole leads to another pen
    return rocks


def penned_founders(grid: Grid, rocks: Array, n_each: int, n_pens: int, seed: int) -> Array:
    """int32[founder, 7], dealt to the pens in turn. They stand alike in each."""
    pen = Grid(grid.height, grid.width // n_pens, PLANE)
    in_any = np.logical_or.reduce(np.hsplit(rocks[:, : n_pens * pen.width], n_pens))
    rows, columns = np.divmod(founder_bodies(pen, in_any, n_each, seed), pen.width)
    shifts = pen.width * np.arange(n_pens)[:, None]
    bodies = (rows * grid.width + columns)[:, None] + shifts
    return bodies.reshape(n_each * n_pens, FOUNDER_SIZE).astype(np.int32)
