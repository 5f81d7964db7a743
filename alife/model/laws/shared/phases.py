"""The phases that are the same under any laws, and need no kernel of their own."""

import numpy as np

from alife.model.editing import events
from alife.model.simulation import Simulation
from alife.model.step import Marks, Phase, Step
from alife.senses.sense import Sight
from alife.terms import N_DIRECTIONS, N_FEATURES, Array


def _is_changing(world: Simulation) -> bool:
    return bool(world.scenario.events or world.timeline.ramps or world.current.seasons)


OPENING = (
    Phase("events", events.run, _is_changing),
    Phase("seasons", lambda world, step: world.turn_seasons(step.number), _is_changing),
)


def sense(world: Simulation, step: Step) -> None:
    step.observations = observe(world, world.learners.acting, world.learners.features)


def sense_if_able(world: Simulation, step: Step) -> None:
    """Those that cannot move take no part in sensing, deciding or learning."""
    world.learners.leave_out_the_rooted()
    sense(world, step)


def observe(world: Simulation, slots: Array, features: tuple[str, ...]) -> Array:
    """float32[organism, direction, feature], in the order of `slots`."""
    seen = np.empty((len(slots), N_DIRECTIONS, len(features)), np.float32)
    senses = [(n, world.senses[features[n]]) for n in range(N_FEATURES, len(features))]
    marked = {column: each.marks(world) for column, each in senses if each.marks}
    marked = {column: cells for column, cells in marked.items() if cells.size}
    if senses:
        seen[..., N_FEATURES:] = 0
    marks = Marks(np.array([*marked]), np.array([*marked.values()])) if marked else None
    world.law_set.look(world, slots, marks, seen)
    for column, each in senses:
        if each.read:
            seen[..., column] = each.read(Sight(world, slots, features, seen))
    return seen


def decide(world: Simulation, step: Step) -> None:
    """Each learner picks a direction and a distance for each of its organisms, and may act."""
    learners = world.learners
    learners.decide(step.observations, step.number)
    for name, action in world.additions.actions.items():
        mechanism = world.mechanisms[action.mechanism]
        mechanism.react(action, world, step.observations, learners.features)
        for slots, amounts in learners.chosen(name):
            mechanism.actions[action.name][slots] = amounts


def learn(world: Simulation, step: Step) -> None:
    """Each learner is told what came of its moves, and may trade."""
    world.learners.learn(step.observations, world.ledger.books, step.number)


def inherit(world: Simulation, step: Step) -> None:
    """The newborn get their level, traits and memory, and the dead leave the table."""
    world.turn_over(step.number)
    if world.species:
        world.species.review(step.number, world.field, world.roles_of)
