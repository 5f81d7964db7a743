"""The phase `grow`, and the development of a body that has changed."""

import numpy as np
from twins import chance
from twins.laws.food import is_drawn
from twins.laws.state import PLAIN, total


def verdict(world):
    """Return the cells that the automaton wants live."""
    live, spores = np.zeros(world.shape, bool), world.key("spores")
    for cell, ground in world.grounds.items():
        is_live = cell in world.wild or cell in world.owner
        live[cell] = is_live or is_drawn(world, cell, spores, ground.spores)
    for number in range(2 * world.scenario.world.noise):
        live.flat[chance.below(world.key("noise"), number, live.size)] = number % 2
    for cell in world.rocks:
        live[cell] = False
    wanted = set(map(tuple, np.argwhere(world.automaton.step(live)).tolist())) - world.rocks
    key, regrowth = world.key("regrowth"), world.scenario.world.regrowth
    return {cell for cell in wanted if live[cell] or is_drawn(world, cell, key, regrowth)}


def grow(world):
    wanted = verdict(world)
    world.wild = {cell: world.wild.get(cell, -1) + 1 for cell in wanted if cell not in world.owner}
    for strip in world.strips():
        for creature in strip:
            key = chance.fold(world.key("growing"), creature.id)
            keep_or_lose(world, creature, [c for c in creature.cells if c not in wanted], key)
            adopt_newborns(world, creature, key)


def worn_out(world, creature, condemned, key):
    """Find the cells that wear out. One draw decides for all up to the next that does."""
    worn, luck = [], None
    for cell in condemned:
        if luck is None:
            luck, all_last = chance.uniform(key, creature.cells.index(cell)), 1.0
        all_last *= 1 - world.tissues.wear
        if luck < 1 - all_last:
            worn += [cell] * (not world.work(cell, "hard"))
            luck = None
    world.events["worn"] += len(worn)
    return worn


def allows(world, creature, half, cell):
    n_own = len(world.own_neighbours(creature, cell))
    if creature.rule is None:
        return half == "S" or n_own >= world.config.join_neighbours
    return f"{half}{n_own}" in creature.rule


def keep_or_lose(world, creature, condemned, key):
    worn, price = worn_out(world, creature, condemned, key), world.prices.keep_cell
    kept = [cell for cell in condemned if cell not in worn and allows(world, creature, "S", cell)]
    while len(kept) * price > creature.energy:
        kept.pop()
        world.events["unpaid"] += 1
    creature.energy -= len(kept) * price
    world.book(creature, "keeping", len(kept) * price)
    for cell in reversed(condemned):
        world.book(creature, "cells_kept" if cell in kept else "cells_died")
        if cell not in kept:
            world.lose(creature, cell, "eroded")


def adopt_newborns(world, creature, key):
    beside = [c for own in creature.cells for c in world.around(own) if world.wild.get(c) == 0]
    first, price = chance.below(key, 65, len(beside)), world.prices.new_cell
    for cell in beside[first:] + beside[:first]:
        is_small = len(creature.cells) < world.of_level("full_size", creature)
        is_able = is_small and creature.energy >= price
        if is_able and cell in world.wild and wants(world, creature, cell):
            creature.energy -= price
            creature.cells, creature.has_changed = [*creature.cells, cell], True
            world.give(creature, [cell])
            world.role[cell] = PLAIN
            world.book(creature, "growing", price)
            world.book(creature, "cells_born")


def first_fit(world, creature, cell, role, is_growth):
    neighbours = [world.role[other][0] for other in world.own_neighbours(creature, cell)]
    rules = (rule for rule in creature.genome if rule.is_growth == is_growth)
    others = [world.role[other] for other in creature.cells if other != cell]
    for rule in (each for each in rules if each.fits(role, neighbours)):
        if not rule.limit or others.count((rule.action, rule.kind)) < rule.limit:
            return rule
        world.events["at its limit"] += 1
    return None


def wants(world, creature, cell):
    if rule := first_fit(world, creature, cell, "plain", is_growth=True):
        world.events[rule.action] += 1
        return rule.action == "grow"
    return allows(world, creature, "B", cell)


def develop(world, creature):
    for _ in range(world.tissues.rounds):
        for cell in creature.cells:
            if rule := first_fit(world, creature, cell, world.role[cell][0], is_growth=False):
                world.role[cell] = (rule.action, rule.kind)
    creature.has_changed = False


def take_stock(world, creature):
    thrust = total(world.work(cell, "thrust") for cell in creature.cells) / len(creature.cells)
    creature.speed = int(world.of_level("speed", creature) * min(thrust, 1) + 0.5)
    ranks = [False, "weakly", True]
    best = max(creature.cells, key=lambda cell: ranks.index(world.work(cell, "bites")))
    creature.tooth = world.role[best]


def settle(world):
    for creature in world.living:
        world.place(creature)
        if creature.has_changed:
            develop(world, creature)
        take_stock(world, creature)
