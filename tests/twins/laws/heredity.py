"""A newborn's levels, learner, body rule, genome and genes."""

import math

import numpy as np
from twins import chance, genome
from twins.laws.learning import kindred

DIGITS = [f"{half}{n}" for half in "BS" for n in range(7)]
LEVEL, MIND, RULE = chance.named("level"), chance.named("mind level"), chance.named("body rule")
LEARNER, GIVER = chance.named("learner"), chance.named("giver")


def digits_of(rule):
    return {half[0] + digit for half in rule.split("/") for digit in half[1:]} if rule else None


def endow(world, child):
    config, key = world.config, chance.fold(world.key("heredity", 0), child.id)
    (start, take_after, cross)[len(child.parents)](world, child, key)
    child.genes = np.float32(child.genes).tolist()
    if child.parents:
        child.recent = list(child.parents[0].recent)
        child.genome, event = genome.breed(
            [p.genome for p in child.parents], world.tissues, world.kinds, key
        )
        world.events[event] += 1
    child.level = min(child.level, config.max_level)
    if child.origin == "fragmented":
        halves = [size // 2 for size in config.full_size[: child.level]]
        fitting = [level for level, half in enumerate(halves, 1) if half <= len(child.cells)]
        child.level = max(fitting, default=1)
    child.mind_level = min(child.mind_level if config.mind else child.level, config.max_level)
    rungs = kindred(world, child.learner)
    if len(rungs) > 1 and config.learners != "evolve":
        child.learner = rungs[child.mind_level - 1]


def start(world, child, key):
    """Complete a newborn with no parent. A founder has its level and its learner already."""
    if child.origin == "arose":
        rivals = sorted({kindred(world, n)[0] for n in range(len(world.learners))})
        child.level, child.learner = 1, genome.pick(rivals, key, LEARNER)
    child.mind_level, child.genes = child.level, [gene.start for gene in world.genes]
    child.rule = digits_of(world.config.body_rule and world.config.body_rule.start)
    child.genome = genome.read(world.tissues.genome, world.kinds)


def take_after(world, child, key):
    config, (parent,) = world.config, child.parents
    child.level = stepped(world, parent.level, key, LEVEL)
    child.mind_level = stepped(world, parent.mind_level, key, MIND)
    child.learner, child.rule = parent.learner, parent.rule
    if config.learners == "evolve" and chance.uniform(key, LEARNER) < config.mutation:
        child.learner = chance.below(key, LEARNER + 1, len(world.learners))
    if config.body_rule and chance.uniform(key, RULE) < config.body_rule.mutation:
        child.rule = parent.rule ^ {genome.pick(DIGITS[1:], key, RULE + 1)}
    for value, gene in zip(parent.genes, world.genes, strict=True):
        draw = chance.named(gene.key)
        if chance.uniform(key, draw) < config.mutation:
            value *= math.exp(config.mutation_size * chance.bell(key, draw + 1))
        child.genes.append(min(max(value, gene.low), gene.high))


def stepped(world, level, key, draw):
    rate = world.config.level_mutation
    if chance.uniform(key, draw) < (world.config.mutation if rate is None else rate):
        level += genome.pick([-1, 1], key, draw + 1)
    return max(level, 1)


def cross(world, child, key):
    pair = child.parents
    giver = genome.pick(pair, key, GIVER)
    child.level, child.mind_level = giver.level + 1, giver.mind_level + 1
    child.learner = giver.learner
    if world.config.body_rule:
        coins = chance.below(key, RULE + 1, 2 ** len(DIGITS))
        child.rule = {digit for n, digit in enumerate(DIGITS) if digit in pair[coins >> n & 1].rule}
    for n, gene in enumerate(world.genes):
        child.genes.append(genome.pick(pair, key, chance.named(gene.key)).genes[n])
