"""The calls by which organisms use what mechanisms add: their senses and their actions."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from alife.jit.schedule import Call, Stage
from alife.learners.engine.own_group import OwnGroup
from alife.mechanisms.senses import add_senses

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def stages_of(world: "Simulation") -> list[Stage]:
    """Return what follows the built-in parts of the phases `sense` and `decide`."""
    is_sensed = any(name in world.additions.senses for name in world.learners.features)
    sensing = Call(partial(_sense, world), when=world.state.view_of("n_turns"))
    deciding = Call(partial(_choose_amounts, world), when=world.population.view_of("n"))
    return [
        Stage("sense", [sensing] * is_sensed),
        Stage("decide", [deciding] * bool(world.additions.actions)),
    ]


def _sense(world: "Simulation") -> None:
    turns = world.learners.turns
    add_senses(world, turns.moves["slot"][: world.state.n_turns].astype(np.int64), turns.seen)


def _choose_amounts(world: "Simulation") -> None:
    """Reflexes choose the amount of each action, unless a user's learner has."""
    turns = world.learners.turns
    for name, action in world.additions.actions.items():
        mechanism = world.mechanisms[action.mechanism]
        mechanism.react(action, world)
        for index, group in enumerate(world.learners.groups):
            if isinstance(group, OwnGroup) and name in group.amounts and turns.count[index]:
                slots = turns.moves["slot"][turns.places_of(index)]
                mechanism.actions[action.name][slots] = group.amounts[name]
