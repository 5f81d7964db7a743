"""A world at its first step."""

import numpy as np

from alife.automaton.geometry import Grid, make_grid
from alife.errors import InputError
from alife.jit import draws
from alife.maps.atlas import atlas_of
from alife.maps.overruled import check_plans
from alife.scenario.memory import check_memory
from alife.scenario.schema.events import Place
from alife.scenario.schema.scenario import (
    Scenario,
    Start,
    count_founders,
    count_pens,
    founding_specimens,
)
from alife.scenario.timeline.timeline import Timeline
from alife.terms import FOUNDED, Array
from alife.world.beginning import branch, scatter
from alife.world.beginning.own_code import check_files, check_mechanisms, check_senses
from alife.world.beginning.pattern import starting_pattern
from alife.world.editing.specimens.releasing import free_bodies, release
from alife.world.simulation import Simulation


def begin(scenario: Scenario, seed: int, cells: Array | None = None) -> Simulation:
    """`cells`, bool[row, column], takes the place of the scenario's soup or pattern."""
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
        cells = scatter.soup(grid, scenario.start.density, seed)
    rocks, atlas = rocks_of(scenario, grid, seed), atlas_of(scenario)
    check_plans(scenario, atlas)
    world = Simulation(Timeline.of(scenario), seed, cells, rocks, atlas)
    if count_founders(scenario):
        _place_founders(world, scenario.start)
    for index, wanted in enumerate(founding_specimens(scenario)):
        _release_founders(world, wanted, draws.key_for(seed, index, scatter.FOUNDERS))
    world.close_step()
    return world


def rocks_of(scenario: Scenario, grid: Grid, seed: int) -> Array:
    rocks, n_pens = scatter.lay_rocks(grid, scenario.world.rocks, seed), count_pens(scenario)
    return rocks | scatter.walls(grid, n_pens) if n_pens else rocks


def founder_bodies(scenario: Scenario, grid: Grid, rocks: Array, seed: int) -> Array:
    if n_pens := count_pens(scenario):
        return scatter.penned_founders(
            grid, rocks, count_founders(scenario) // n_pens, n_pens, seed
        )
    land = np.flatnonzero(~rocks) if scenario.geography else None  # which may be scarce
    return scatter.founder_bodies(grid, rocks, count_founders(scenario), seed, land)


def _release_founders(world: Simulation, wanted: Place, key: int) -> None:
    bodies = free_bodies(world, wanted, key)
    if len(bodies) < wanted.n:
        raise InputError(
            f"start.founders: there is room for only {len(bodies):,} of a specimen's {wanted.n:,} "
            "copies. Ask for fewer, or make the field larger."
        )
    release(world, bodies, wanted, FOUNDED)


def _place_founders(world: Simulation, start: Start) -> None:
    """Each rival is dealt the same levels in the same order."""
    learners = world.heredity.first_learners
    bodies = founder_bodies(world.scenario, world.field.grid, world.ground.rocks, world.seed)
    slots, table = world.add_bodies(bodies, start.founder_energy, FOUNDED), world.population.table
    rounds, rivals = np.divmod(np.arange(len(bodies)), len(learners))
    table["learner"][slots] = learners[rivals]
    table["level"][slots] = np.take(start.founder_levels, rounds, mode="wrap")
    world.turn_over()
