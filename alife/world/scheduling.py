"""List the calls of a Simulation's step, and choose how many steps and threads to run.

`alife.laws.phases` lists the calls of the laws. This adds those of the species, the mechanisms
and the log.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from alife.automaton.engine import CELLS_IN_A_CALL, CELLS_PER_THREAD
from alife.jit import threads
from alife.jit.draws import tick
from alife.jit.schedule import Call, Schedule, Stage
from alife.laws.phases import stages_of, turnover_of
from alife.mechanisms import acting
from alife.scenario.keys.code import is_own
from alife.terms import PHASES

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

# How much is done without a return to Python, where Ctrl-C is heard: some hundredths of a second.
ORGANISM_STEPS_AT_ONCE = 60_000
CELLS_LIKE_AN_ORGANISM = 25
STEPS_AT_ONCE_WITH_PYTHON = 8  # where a user's code may make each step slow


def step_schedule(world: Simulation, observing: list[Stage]) -> Schedule:
    """Return all the calls that make up one step of a world, in order.

    The calls in `observing` come first, and record the previous step for the log. Each mechanism is
    called after the phase that it names, even if the world leaves that phase out.
    """
    if world.scenario.organisms:
        groups = world.learners.groups
        stages = stages_of(world.state, groups, world.substances, turnover_stages(world))
        stages += [*_reviewing_species(world), *acting.stages_of(world)]
    else:
        stages = world.cell_grid.automaton.stages("grow")
    mechanisms = [each for each in world.mechanisms if each.applies]
    placed = [(PHASES.index(stage.phase), stage) for stage in stages]
    for each in mechanisms:
        stage = Stage(f"mechanism {each.label}", [Call(partial(each.apply, world))])
        placed.append((PHASES.index(each.mechanism.after), stage))
    stages = [stage for _, stage in sorted(placed, key=lambda pair: pair[0])]
    may_kill_last = any(each.mechanism.after == "inherit" for each in mechanisms)
    burying = [Call(world.bury_dead)] * may_kill_last
    return Schedule([*observing, *stages, Stage("closing", [*burying, Call(tick, world.clock)])])


def turnover_stages(world: Simulation) -> list[Stage]:
    """Return the calls that give newborn organisms their traits and memory, and remove the dead."""
    renewing = [mechanism.renewing() for mechanism in world.mechanisms]
    noting = [each.journal.noting() for each in world.mechanisms if each.applies]
    return turnover_of(
        world.state, world.learners.groups, world.species, world.substances, renewing, noting
    )


def _reviewing_species(world: Simulation) -> list[Stage]:
    if not (species := world.species):
        return []
    draw = partial(species.draw_roots, world.roles)
    review = lambda: species.review(world.step + 1, world.roles)  # noqa: E731
    calls = [
        Call(draw, when=species.view_of("has_new_root")),
        Call(review, when=world.state.view_of("is_review_due")),
    ]
    return [Stage("inherit", calls)]


def count_steps_at_once(world: Simulation) -> int:
    """Return how many steps the compiled loop may take before it returns to Python."""
    n_cells = world.cell_grid.rocks.size
    if world.scenario.organisms:
        work = max(world.population.n, n_cells // CELLS_LIKE_AN_ORGANISM)
        n = ORGANISM_STEPS_AT_ONCE // (work + 20)
    else:
        n = CELLS_IN_A_CALL // max(n_cells, 10_000)
    calls_python = world.mechanisms or any(is_own(g.rival.name) for g in world.learners.groups)
    return max(min(n, STEPS_AT_ONCE_WITH_PYTHON) if calls_python else n, 1)


def count_threads(world: Simulation) -> int:
    """Return how many threads the world is now large enough to keep busy."""
    if not world.scenario.organisms:
        return threads.n_threads(world.cell_grid.rocks.size, CELLS_PER_THREAD)
    n_wanted = threads.n_threads(world.population.n, threads.ORGANISMS_PER_THREAD)
    return min(n_wanted, world.state.n_parts)
