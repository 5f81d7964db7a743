"""A whole step. The twin has no learners, and is told what they chose."""

from twins import chance, happenings
from twins.laws import (
    births,
    growing,
    heredity,
    learning,
    living,
    moving,
    sensing,
    species,
    substances,
)


def found(world, bodies, facts):
    """Begin with these bodies, given the energy, the level and the learner of each."""
    substances.lay_out(world)
    for cells, (energy, level, learner) in zip(bodies, facts, strict=True):
        founder = births.bear(world, cells, energy, "founded")
        founder.level, founder.learner = level, learner
    inherit(world)


def open_step(world):
    if world.now % world.scenario.log.every == 0:
        world.web.clear()
        for creature in world.living:
            creature.diet.clear()
    world.now += 1


def step(world, choices):
    """Take a step, given each id's direction, distance and payment. Return the turns by id."""
    open_step(world)
    turns = {}
    for creature in sensing.line_up(world):
        turn = turns[creature.id] = learning.Turn(*choices[creature.id])
        assert 0 <= turn.distance <= creature.speed
        turn.creature, (turn.views, turn.neighbour) = creature, sensing.sense(world, creature)
        turn.first_key = chance.fold(world.key("deciding"), creature.id)
    moving.move(world, turns)
    growing.grow(world)
    living.live(world)
    learning.gather_outcomes(world, turns)
    learning.pay(world, turns)
    if world.config.merging:
        births.merge(world)
    births.divide(world)
    if world.config.lifespan:
        births.replace(world)
    if world.config.arising:
        births.arise(world)
    inherit(world)
    if world.scenario.species and world.now % species.STEPS_BETWEEN_REVIEWS == 0:
        species.review(world)
    return turns


def inherit(world):
    for child in world.newborn:
        heredity.endow(world, child)
        child.scent = {rule.mark(world.kinds) for rule in child.genome}
    if world.scenario.species:
        species.sort_newborns(world)
    substances.pass_on(world)
    living.add_meals(world)
    world.lessons = learning.list_lessons(world)
    happenings.note_turnover(world)
    living.bury(world)
    growing.settle(world)
