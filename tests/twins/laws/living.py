"""The phase `live`, and death."""

from twins.laws import substances
from twins.laws.state import total


def light_of(world, creature, crowding):
    cells = creature.cells
    light = total(world.grounds[cell].light * world.work(cell, "light") for cell in cells)
    if world.config.compact_light and cells:
        compactness = sum(len(world.own_neighbours(creature, cell)) for cell in cells) / len(cells)
        light *= (compactness / 3) ** world.config.compact_light
    if crowding:
        light /= 1 + crowding[substances.stands_on(world, creature)]
        world.events["shaded"] += light > 0
    return light * creature.level**-world.prices.light_falloff


def upkeep_of(world, creature):
    due = len(creature.cells) * world.prices.cell_upkeep
    due += world.prices.level_upkeep * (creature.level - 1) ** world.tissues.level_power
    for cell in creature.cells:
        due += world.work(cell, "upkeep")
    if world.config.mind:
        due += (creature.mind_level - 1) * world.config.mind.upkeep
    return due + len(creature.genome) * world.tissues.rule_upkeep


def live(world):
    crowding = world.tissues.shade and substances.cast_shade(world)
    if world.substances:
        substances.weather(world)
        substances.convert(world)
    for creature in list(world.living):
        light = light_of(world, creature, crowding)
        upkeep = min(upkeep_of(world, creature), creature.energy + light)
        energy = creature.energy + light - upkeep
        creature.energy = min(energy, len(creature.cells) * world.prices.store)
        creature.diet["light"] += light
        creature.eaten["light"] += light
        flows = {"light": light, "upkeep": upkeep, "spilled": energy - creature.energy}
        for entry, amount in flows.items():
            world.book(creature, entry, amount)
        creature.reward = creature.energy - creature.energy_before
        creature.total_reward += creature.reward
        age = world.now - 1 - creature.born
        world.rewards.append((creature.band, creature.learner, age, creature.reward))
        if max(map(len, world.pieces(creature.cells)), default=0) < 3:
            die(world, creature, creature.wound)
        elif creature.energy <= 0:
            die(world, creature, "starved")


def die(world, creature, cause):
    world.go_wild(creature.cells)
    world.book(creature, "died", creature.energy)
    creature.energy = 0
    end_life(world, creature, cause)


def end_life(world, creature, cause):
    creature.cause = cause
    world.book(creature, ("deaths", cause))
    world.events[cause] += 1
    world.living.remove(creature)
    world.dying.append(creature)


def add_meals(world):
    """Enter the diets of those who have died in the food web, which has the bites already."""
    for creature in world.dying:
        for source, energy in creature.diet.items():
            world.web[creature.species, source] += energy


def bury(world):
    world.dead += sorted(world.dying, key=lambda each: each.id)
    world.dying, world.newborn = [], []
