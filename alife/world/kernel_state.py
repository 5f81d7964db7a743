"""Build the Structs through which kernels reach the parts of a Simulation."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from alife.laws.planes import BitPlanes
from alife.laws.state import WorldState, count_strips, most_bites
from alife.laws.substances import Substances
from alife.laws.tiles import Tiles
from alife.organisms.field import CONDITIONS, CellField
from alife.organisms.records import N_RECENT
from alife.terms import NOBODY, SENSES

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

CELLS_IN_A_PART, MAX_PARTS = 60_000, 32  # of the work that threads share


def make_field(world: Simulation) -> CellField:
    """Return the kernels' view of a world's cells, climate and regions. It shares their arrays."""
    field, climate = CellField(), world.climate
    field.grid, field.occupant = world.cell_grid.automaton.grid, world.cell_grid.occupant
    field.blue = world.food_kinds.blue
    field.band = climate.band_of_row.astype(np.int32)
    field.light, field.spores = climate.light, climate.spores
    field.conditions = (
        world.region_grid.conditions if world.region_grid else np.zeros(0, CONDITIONS)
    )
    field.cell_types = np.zeros(field.occupant.size, np.uint8)
    return field


def make_state(world: Simulation) -> WorldState:
    """Return the struct through which the kernels of a step reach every part of a world.

    It is not ready for use until `fit_to_learners` has added the arrays that depend on the
    learners.
    """
    state = WorldState()
    for name in ("clock", "laws", "field", "population", "heredity", "ledger", "meals", "bites"):
        setattr(state, name, getattr(world, name))
    state.automaton = world.cell_grid.automaton
    state.planes = BitPlanes(world.field)
    state.tiles = Tiles(world.field.grid)
    state.food_values = np.zeros(3)
    state.n_parts = min(max(world.field.occupant.size // CELLS_IN_A_PART, 1), MAX_PARTS)
    return state


def make_substances(world: Simulation) -> Substances | None:
    """Return a new world's substances as they lie at step 0, or None if it declares none."""
    tissues = world.biology.tissues
    if not (tissues and tissues.has_substances):
        return None
    world.state.tiles.follow(world.cell_grid.rocks)
    return Substances(world.state, tissues)


def fit_to_learners(world: Simulation) -> None:
    """Rebuild the kernels' arrays whose sizes depend on a world's learners or on its strips.

    A strip is a stretch of the field's rows that one thread can work on by itself.
    """
    state, learners, groups = world.state, world.learners, world.learners.groups
    learners.seat(state.n_parts)
    state.turns, state.lessons, features = learners.turns, learners.lessons, learners.features
    state.senses = np.array([features.index(n) if n in features else NOBODY for n in SENSES])
    state.least_speed = np.array([group.needs_speed for group in groups], np.int64)

    state.lay_out_strips(strips_needed(world))
    state.make_room()
    world.ledger.resize(len(groups), state.n_strips)
    for lists in (world.meals, world.bites):
        lists.lay_out_strips(state.n_strips, most_bites(state.n_strips, world.field.occupant.size))

    heredity, mode = world.heredity, world.biology.learners
    spares_kin = [group.learner.spares_kin for group in groups]
    heredity.follow_learners(mode, spares_kin, learners.first_of_label, learners.n_residents)
    primed = [round(g.inherit * N_RECENT) * (g.learning and g.can_be_primed) for g in groups]
    can_swap = np.bincount(heredity.mates)[heredity.mates] > 1
    state.n_primed = np.array(primed, np.int64) * can_swap
    state.can_prime = bool(state.n_primed.any())


def strips_needed(world: Simulation) -> int:
    """Return how many strips of rows to cut a field into, so that threads can share its work.

    The number depends on the field's height and on the speed of the fastest organisms.
    """
    if not world.scenario.organisms:
        return 1
    return count_strips(world.field.grid.height, max(world.biology.speed))
