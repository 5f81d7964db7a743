"""The phase `move`. The whole body takes each pace."""

from twins import chance
from twins.lattice import HEADINGS
from twins.laws.biting import bite, grazing
from twins.laws.food import is_blue, menu


def shuffled(world, creatures):
    order = []
    for creature in creatures:
        order.append(creature)
        place = chance.below(world.key("move order"), creature.id, len(order))
        order[place], order[-1] = order[-1], order[place]
    return order


def move(world, turns):
    for creature in world.living:
        creature.wound, creature.energy_before = None, creature.energy
    for strip in world.strips():
        movers = [each for each in strip if each.id in turns and turns[each.id].distance]
        for creature in shuffled(world, movers):
            if creature.cells:
                travel(world, creature, turns[creature.id])


def travel(world, creature, turn):
    heading, effort, grazed = HEADINGS[turn.direction], 0, [0.0, 0.0]  # red and blue
    for n_left in range(turn.distance, 0, -1):
        cells = creature.cells
        steps = [world.walk(cell, world.heading_of(creature, cell, heading)) for cell in cells]
        targets = [cell for cell, _ in steps]
        if any(world.obstacle(cell) not in (None, creature) for cell in targets):
            key = chance.fold(world.key("biting"), creature.id, n_left)
            if bite(world, creature, targets, key):
                continue
            break
        if world.topology == "sphere" and would_deform(world, cells, targets):
            world.events["would deform"] += 1
            break
        for cell, target in zip(cells, targets, strict=True):
            if target in world.wild:
                grazed[is_blue(world, target)] += grazing(world, cell)
                turn.eaten += 1
        shift(world, creature, steps)
        turn.travelled += 1
        effort += world.grounds[targets[0]].move
    pay_for_the_way(world, creature, grazed, effort)


def would_deform(world, cells, targets):
    is_torn = len(world.pieces(targets)) > len(world.pieces(cells))
    return is_torn or len(set(targets)) < len(targets)


def shift(world, creature, steps):
    pairs = list(zip(creature.cells, steps, strict=True))
    world.role |= {target: world.role[cell] for cell, (target, _) in pairs}
    creature.mirrored = {to: creature.mirrored[cell] != crossed for cell, (to, crossed) in pairs}
    world.events["over a pole"] += any(crossed for _, crossed in steps)
    world.give(None, creature.cells)
    creature.cells = [target for target, _ in steps]
    world.give(creature, creature.cells)


def pay_for_the_way(world, creature, grazed, effort):
    worths = [n * worth for n, worth in zip(grazed, menu(world), strict=False)]
    food = sum(worth for worth in worths if worth > 0)
    poison = min(-sum(worth for worth in worths if worth < 0), creature.energy + food)
    energy = creature.energy + food - poison
    cost = min(effort * len(creature.cells) * world.prices.move, energy)
    creature.energy = energy - cost
    creature.diet["grazing"] += food
    creature.eaten["grazing"] += food
    for entry, amount in {"grazed": food, "charged": poison, "moving": cost}.items():
        world.book(creature, entry, amount)
