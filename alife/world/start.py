"""Make a world at its first step, with its soup, rocks and founders. Start at `begin`."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from alife.automaton.board import unpack
from alife.automaton.engine import random_board
from alife.automaton.geometry import OUTSIDE, PLANE, SPHERE, Grid, make_grid, neighbour
from alife.errors import InputError
from alife.jit import draws
from alife.scenario.keys.events import Place
from alife.scenario.keys.scenario import (
    FOUNDER_SIZE,
    Scenario,
    count_founders,
    count_pens,
    founding_specimens,
)
from alife.scenario.keys.start import Start
from alife.scenario.maps.atlas import atlas_of
from alife.scenario.maps.overruled import check_plans
from alife.scenario.memory import check_memory
from alife.scenario.timeline.timeline import Timeline
from alife.terms import FOUNDED, N_DIRECTIONS, Array
from alife.world import branch
from alife.world.own_code import check_files, check_mechanisms, check_senses
from alife.world.pattern import starting_pattern
from alife.world.placing import hexagon_at
from alife.world.simulation import Simulation
from alife.world.specimens.releasing import free_bodies, release

PATH_WIDTH = 5  # enough for a founder, wherever the path bends
TRIES_PER_PLACE = 50
SOUP, ROCKS, FOUNDERS = draws.named("soup"), draws.named("rocks"), draws.named("founders")


def soup(grid: Grid, density: float, seed: int) -> Array:
    """Return a world's random starting cells, each live with the chance `density`.

    The result is bool[row, column].
    """
    return unpack(grid, random_board(grid, density, draws.key_for(seed, 0, SOUP)))


def clear_path(grid: Grid, seed: int) -> Array:
    """Return a path from pole to pole on which no random rock may lie, as bool[row, column].

    From each row it goes south or south-east, at random.
    """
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
    """Scatter `n` two-cell rocks over a field at random, and return them as bool[row, column].

    A path from pole to pole is left clear.
    """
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


def scattered_founders(
    grid: Grid, rocks: Array, n: int, seed: int, among: Array | None = None
) -> Array:
    """Pick random places for a world's first `n` organisms, and return their cells.

    Each is a hexagon that overlaps no rock and no other, so the result is int32[founder, 7]. If
    `among` lists some cells, each hexagon has its centre on one of them.
    """
    if among is not None and not len(among):
        raise InputError("start.founders: every region is rock, so there is no room for any.")
    hexagons = (
        hexagon_at(grid, cell)
        for cell, _ in _random_places(grid, draws.key_for(seed, 0, FOUNDERS), among)
    )
    return np.array(_claim(hexagons, rocks.flatten(), n, "start.founders"), np.int32)


def _random_places(grid: Grid, key: int, among: Array | None = None) -> Iterator[list[int]]:
    """Yield endless pairs of a random cell and direction, as places to try a rock or a body."""
    n_cells = grid.height * grid.width if among is None else len(among)
    for first in count(0, 1024):
        drawn = draws.uniforms(key, np.arange(first, first + 1024), 2)
        places = (drawn * (n_cells, N_DIRECTIONS)).astype(int)
        if among is not None:
            places[:, 0] = among[places[:, 0]]
        yield from places.tolist()


def _claim(shapes: Iterator[list[int]], taken: Array, n: int, key: str) -> list[list[int]]:
    """Find room for `n` rocks or bodies, by taking the first `shapes` that lie on free cells.

    Each shape is a list of cells. Those that are returned are marked in the mask `taken`. If there
    is too little room, the error names `key`, the scenario key that asked for them.
    """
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
    """Return the walls of rock that divide a field into separate pens, as bool[row, column].

    They fill the first column of each pen, and any columns that are left over.
    """
    columns, pen_width = np.arange(grid.width), grid.width // n_pens
    rocks = np.tile((columns % pen_width == 0) | (columns >= n_pens * pen_width), (grid.height, 1))
    rocks[[0, -1]] |= grid.topology == SPHERE  # the way over a pole leads to another pen
    return rocks


def penned_founders(grid: Grid, rocks: Array, n_each: int, n_pens: int, seed: int) -> Array:
    """Pick places for the first organisms of a field that walls divide into pens.

    Return their cells, as int32[founder, 7]. Each pen gets `n_each` founders. They are dealt to the
    pens in turn, and stand at the same places in every pen.
    """
    pen = make_grid(grid.height, grid.width // n_pens, "plane")
    in_any = np.logical_or.reduce(np.hsplit(rocks[:, : n_pens * pen.width], n_pens))
    rows, columns = np.divmod(scattered_founders(pen, in_any, n_each, seed), pen.width)
    shifts = pen.width * np.arange(n_pens)[:, None]
    bodies = (rows * grid.width + columns)[:, None] + shifts
    return bodies.reshape(n_each * n_pens, FOUNDER_SIZE).astype(np.int32)


def begin(scenario: Scenario, seed: int, cells: Array | None = None) -> Simulation:
    """Return a scenario's starting world, newly built or, with `start.from`, from a checkpoint.

    `cells`, bool[row, column], replaces the scenario's soup or pattern.
    """
    check_memory(scenario)
    check_mechanisms(scenario)
    check_senses(scenario)
    check_files(scenario)
    if scenario.start.from_:
        if cells is not None:
            raise InputError("this scenario has `start.from`, so it takes no `cells`. Use `draw`.")
        return branch.branch(scenario, seed)
    grid = make_grid(scenario.world.height, scenario.world.width, scenario.world.topology)
    if cells is not None:
        if cells.shape != (grid.height, grid.width):
            raise InputError(
                f"cells has the shape {cells.shape}, but the scenario's field is "
                f"{(grid.height, grid.width)}. Set world.height and world.width to match."
            )
    elif scenario.start.pattern is not None:
        cells = starting_pattern(scenario)
    else:
        cells = soup(grid, scenario.start.density, seed)
    rocks, atlas = rocks_of(scenario, grid, seed), atlas_of(scenario)
    check_plans(scenario, atlas)
    world = Simulation(Timeline.of(scenario), seed, cells, rocks, atlas)
    if count_founders(scenario):
        _place_founders(world, scenario.start)
    for index, wanted in enumerate(founding_specimens(scenario)):
        _release_founders(world, wanted, draws.key_for(seed, index, FOUNDERS))
    world.close_step()
    return world


def rocks_of(scenario: Scenario, grid: Grid, seed: int) -> Array:
    """Return the scenario's random rocks and the walls of its pens, as bool[row, column]."""
    rocks, n_pens = lay_rocks(grid, scenario.world.rocks, seed), count_pens(scenario)
    return rocks | walls(grid, n_pens) if n_pens else rocks


def founder_bodies(scenario: Scenario, grid: Grid, rocks: Array, seed: int) -> Array:
    """Return the cells of the scenario's founders, as int32[founder, 7]."""
    if n_pens := count_pens(scenario):
        return penned_founders(grid, rocks, count_founders(scenario) // n_pens, n_pens, seed)
    land = np.flatnonzero(~rocks) if scenario.geography else None  # which may be scarce
    return scattered_founders(grid, rocks, count_founders(scenario), seed, land)


def _release_founders(world: Simulation, wanted: Place, key: int) -> None:
    """Place the copies of a specimen that a world starts with, or refuse if they do not all fit."""
    bodies = free_bodies(world, wanted, key)
    if len(bodies) < wanted.n:
        raise InputError(
            f"start.founders: there is room for only {len(bodies):,} of a specimen's {wanted.n:,} "
            "copies. Ask for fewer, or make the field larger."
        )
    release(world, bodies, wanted, FOUNDED)


def _place_founders(world: Simulation, start: Start) -> None:
    """Place the seven-cell organisms that a world starts with, and deal them among its learners.

    Each learner's organisms get the same levels in the same order.
    """
    learners = world.heredity.first_learners
    bodies = founder_bodies(world.scenario, world.field.grid, world.cell_grid.rocks, world.seed)
    slots, table = world.add_bodies(bodies, start.founder_energy, FOUNDED), world.population.table
    rounds, rivals = np.divmod(np.arange(len(bodies)), len(learners))
    table["learner"][slots] = learners[rivals]
    table["level"][slots] = np.take(start.founder_levels, rounds, mode="wrap")
    world.turn_over()
