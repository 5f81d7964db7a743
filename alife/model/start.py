"""A world at its first step."""

import numpy as np

from alife.automaton.geometry import make_grid
from alife.errors import InputError
from alife.model import branching, pens, scatter
from alife.model.code_checks import check_mechanisms
from alife.model.schedule import schedule_of
from alife.model.simulation import Simulation
from alife.organisms.birth import add_bodies
from alife.scenario.memory import check_memory
from alife.scenario.pattern import starting_pattern
from alife.scenario.schema import Scenario, Start
from alife.terms import FOUNDED, Array


def begin(scenario: Scenario, seed: int, cells: Array | None = None) -> Simulation:
    """`cells`, bool[row, column], takes the place of the scenario's soup or pattern."""
    check_memory(scenario)
    check_mechanisms(scenario)
    if scenario.start.from_:
        if cells is not None:
            raise InputError("this scenario has `start.from`, so it takes no `cells`. Use `draw`.")
        return branching.branch(scenario, seed)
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
    rocks = scatter.lay_rocks(grid, scenario.world.rocks, seed)
    if scenario.organisms and scenario.start.pens:
        rocks |= pens.walls(grid, len(scenario.organisms.rivals()))
    world = Simulation(scenario, seed, cells, rocks, schedule_of)
    if scenario.organisms and scenario.start.founders:
        _place_founders(world, scenario.start)
    return world


def _place_founders(world: Simulation, start: Start) -> None:
    """Each rival is dealt the same levels in the same order."""
    n_rivals = len(world.learners.groups) if world.biology.has_rivals else 1
    n = start.founders - start.founders % n_rivals
    grid, rocks = world.field.grid, world.ground.rocks
    if start.pens:
        bodies = pens.penned_founders(grid, rocks, n // n_rivals, n_rivals, world.seed)
    else:
        bodies = scatter.founder_bodies(grid, rocks, n, world.seed)
    world.give_birth(add_bodies, 0, bodies, start.founder_energy, FOUNDED)
    rounds, rivals = np.divmod(np.arange(n), n_rivals)
    world.population.organisms["learner"] = rivals
    world.population.organisms["level"] = np.take(start.founder_levels, rounds, mode="wrap")
    world.turn_over(0)
