"""Laying things on the field at random: soup, rocks, and places for founders."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from alife.automaton.board import unpack
from alife.automaton.engine import random_board
from alife.automaton.geometry import OUTSIDE, PLANE, SPHERE, Grid, make_grid, neighbour
from alife.errors import InputError
from alife.jit import draws
from alife.scenario.schema.scenario import FOUNDER_SIZE
from alife.terms import N_DIRECTIONS, Array

PATH_WIDTH = 5  # enough for a founder, wherever the path bends
TRIES_PER_PLACE = 50
SOUP, ROCKS, FOUNDERS = draws.named("soup"), draws.named("rocks"), draws.named("founders")


def soup(grid: Grid, density: float, seed: int) -> Array:
    """bool[row, column], each cell live with the chance `density`."""
    return unpack(grid, random_board(grid, density, draws.key_for(seed, 0, SOUP)))


def clear_path(grid: Grid, seed: int) -> Array:
    """bool[row, column]: a strip from pole to pole that goes south or south-east at random."""
    key = draws.key_for(seed, 1, ROCKS)
    start, *turns = draws.uniforms(key, np.zeros(1), grid.height + 1)[0]
    left = int(start * grid.width) + np.cumsum(np.array(turns) < 0.5)
    if grid.topology == PLANE:
        left = np.minimum(left, grid.width - PATH_WIDTH)
    path = np.zeros((grid.height, grid.width), np.bool_)
    path[np.arange(grid.height)[:, None], (left[:, None] + np.arange(PATH_WIDTH)) % grid.width] = (
        True
    )
    return path


def lay_rocks(grid: Grid, n: int, seed: int) -> Array:
    """bool[row, column]: `n` pairs of cells, none on the clear path."""
    if n == 0:
        return np.zeros((grid.height, grid.width), np.bool_)
    path = clear_path(grid, seed)
    taken = path.flatten()
    pairs = (
        [cell, neighbour(grid, cell, heading)]
        for cell, heading in _random_places(grid, draws.key_for(seed, 0, ROCKS))
    )
    _claim(pairs, taken, n, "world.rocks")
    return taken.reshape(path.shape) & ~path


def founder_bodies(
    grid: Grid, rocks: Array, n: int, seed: int, among: Array | None = None
) -> Array:
    """int32[founder, 7]: hexagons that overlap neither each other nor a rock.

    Their middles are `among` these cells, or anywhere.
    """
    if among is not None and not len(among):
        raise InputError("start.founders: every region is rock, so there is no room for any.")
    hexagons = (
        [cell, *(neighbour(grid, cell, heading) for heading in range(N_DIRECTIONS))]
        for cell, _ in _random_places(grid, draws.key_for(seed, 0, FOUNDERS), among)
    )
    return np.array(_claim(hexagons, rocks.flatten(), n, "start.founders"), np.int32)


def _random_places(grid: Grid, key: int, among: Array | None = None) -> Iterator[list[int]]:
    """Endless cells, each with a heading."""
    n_cells = grid.height * grid.width if among is None else len(among)
    for first in count(0, 1024):
        drawn = draws.uniforms(key, np.arange(first, first + 1024), 2)
        places = (drawn * (n_cells, N_DIRECTIONS)).astype(int)
        if among is not None:
            places[:, 0] = among[places[:, 0]]
        yield from places.tolist()


def _claim(shapes: Iterator[list[int]], taken: Array, n: int, key: str) -> list[list[int]]:
    """The first `n` shapes that fit. Marks them in `taken`."""
    claimed: list[list[int]] = []
    for tries, shape in enumerate(shapes):
        if len(claimed) == n:
            break
        if tries > TRIES_PER_PLACE * (n + 10):
            raise InputError(f"{key}: there was room for only {len(claimed):,}. Ask for fewer.")
        if OUTSIDE not in shape and len(set(shape)) == len(shape) and not taken[shape].any():
            taken[shape] = True
            claimed.append(shape)
    return claimed


def walls(grid: Grid, n_pens: int) -> Array:
    """bool[row, column]: the first column of each pen, and any that are left over."""
    columns, pen_width = np.arange(grid.width), grid.width // n_pens
    rocks = np.tile((columns % pen_width == 0) | (columns >= n_pens * pen_width), (grid.height, 1))
    rocks[[0, -1]] |= grid.topology == SPHERE  # the way over a pole leads to another pen
    return rocks


def penned_founders(grid: Grid, rocks: Array, n_each: int, n_pens: int, seed: int) -> Array:
    """int32[founder, 7], dealt to the pens in turn. They stand alike in each."""
    pen = make_grid(grid.height, grid.width // n_pens, "plane")
    in_any = np.logical_or.reduce(np.hsplit(rocks[:, : n_pens * pen.width], n_pens))
    rows, columns = np.divmod(founder_bodies(pen, in_any, n_each, seed), pen.width)
    shifts = pen.width * np.arange(n_pens)[:, None]
    bodies = (rows * grid.width + columns)[:, None] + shifts
    return bodies.reshape(n_each * n_pens, FOUNDER_SIZE).astype(np.int32)
