"""What any organisms would see now, whether or not they take a turn."""

import numpy as np

from alife.laws.opening import set_menu, show_all
from alife.laws.phases import drawing_scenery
from alife.laws.sense import look_from
from alife.mechanisms.senses import add_senses
from alife.terms import N_DIRECTIONS, Array
from alife.world.simulation import Simulation


def observe(world: Simulation, slots: Array, features: tuple[str, ...]) -> Array:
    """Return float32[organism, direction, feature], in the order of `slots`. Nothing changes."""
    state, slots = world.state, slots.astype(np.int64)
    if len(state.looks) < len(world.population.table):
        state.make_room()
    set_menu(state)
    show_all(state)
    for call in drawing_scenery(state):
        call.make()
    seen = np.zeros((len(slots), *state.turns.seen.shape[1:]), np.float32)
    look_from(state, slots, seen)
    add_senses(world, slots, seen)
    columns = [*map(world.learners.features.index, features)]
    return np.ascontiguousarray(seen[:, columns, :N_DIRECTIONS].transpose(0, 2, 1))
