"""Who can bite whom, and what a bite gives."""

import numpy as np
from twins import chance


def is_kin(world, one, other):
    if not one.genome and not other.genome:
        return one.lineage == other.lineage
    return len(one.scent ^ other.scent) <= world.tissues.kin


def spares(world, hunter, victim):
    is_gentle = world.learners[hunter.learner].spares_kin or hunter.level <= victim.level
    return is_gentle and is_kin(world, hunter, victim)


def bite_chance(world, hunter, tooth, victim, flesh):
    keys, gap = world.tissues, hunter.level - victim.level
    bites, is_hard = world.does(tooth, "bites"), world.does(flesh, "hard")
    if world.config.prey_gap == 0 or spares(world, hunter, victim):
        return 0
    if bites == "weakly":
        return int(1 <= gap <= world.config.prey_gap and not is_hard)
    is_rooted = world.does(flesh, "exposed") or (is_hard and victim.speed == 0)
    if not bites or not (is_rooted or -keys.prey_above <= gap <= keys.prey_below):
        return 0
    if not is_hard:
        return 1
    return float(np.float32(keys.fitting if tooth[1] == flesh[1] else keys.cracking))


def grazing(world, cell):
    return world.work(cell, "grazing")


def worth_of_bite(world, tooth):
    if not world.config.tissues:
        return world.prices.bite
    worth = world.prices.new_cell + grazing(world, tooth) * world.prices.food
    return (world.tissues.plain_bite if world.work(tooth, "bites") == "weakly" else 1) * worth


def bite(world, hunter, targets, key):
    """Let each cell try the one before it. Return whether a mouth has taken one."""
    has_chewed, armour = False, world.config.armour
    for n, (own, cell) in enumerate(zip(hunter.cells, targets, strict=True)):
        if (victim := world.owner.get(cell)) in (None, hunter):
            continue
        world.events["spared"] += spares(world, hunter, victim)
        odds = bite_chance(world, hunter, world.role[own], victim, world.role[cell])
        if chance.uniform(key, n) >= odds:
            continue
        if armour and len(world.own_neighbours(victim, cell)) >= armour:
            world.events["armoured"] += 1
            continue
        take_cell(world, hunter, own, victim, cell)
        has_chewed |= world.work(own, "bites") is True
    return has_chewed


def take_cell(world, hunter, own, victim, cell):
    share = victim.energy / len(victim.cells)
    gain = worth_of_bite(world, own) + world.prices.bite_share * share
    victim.energy -= share
    hunter.energy += gain
    hunter.eaten["biting"] += gain
    world.book(victim, "bitten", share)
    world.book(hunter, "bites", gain)
    world.web[hunter.species, victim.species] += gain
    world.events[f"{world.acts_as(world.role[own])} bit"] += 1
    world.events[f"{world.acts_as(world.role[cell])} bitten"] += 1
    world.bites.append((hunter.id, victim.id, world.role[own], world.role[cell]))
    world.lose(victim, cell, "eaten")
