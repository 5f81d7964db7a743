"""Sorting newborns into varieties, and counting those as species. None is ever forgotten."""

from collections import Counter
from dataclasses import dataclass

STEPS_BETWEEN_REVIEWS = 20


@dataclass
class Variety:
    type: object  # a creature
    source: int | None
    species: int
    founded: int
    is_counted: bool


def distance(world, one, other):
    of_minds = abs(one.mind_level - other.mind_level) if world.config.mind else 0
    of_rules = len(one.rule ^ other.rule) if world.config.body_rule else 0
    return abs(one.level - other.level) + of_minds + of_rules + len(one.scent ^ other.scent)


def sort_newborns(world):
    varieties, first_new = world.varieties, len(world.varieties) + 1
    for child in world.newborn:
        child.variety = variety_for(world, child) or len(varieties) + 1
        if child.variety not in varieties:
            source = child.parents[0].variety if child.parents else None
            species = varieties[source].species if source else child.variety
            varieties[child.variety] = Variety(child, source, species, world.now, not source)
            world.events["variety" if source else "root"] += 1
        child.species = varieties[child.variety].species
    for number in range(first_new, len(varieties) + 1):
        if not varieties[number].source:
            choose_type(world, number)


def variety_for(world, child):
    """Return the variety that a newborn joins, or None if it founds one."""
    if child.parents and distance(world, child, child.parents[0]) == 0:
        return child.parents[0].variety
    roots = [number for number, each in world.varieties.items() if not each.source]
    for number in [child.parents[0].variety] if child.parents else roots:
        if distance(world, child, world.varieties[number].type) < world.scenario.species.distance:
            return number
    return None


def choose_type(world, number):
    members = [each for each in world.living if each.variety == number]
    traits = [(m.level, m.mind_level, frozenset(m.rule or ()), tuple(m.genome)) for m in members]
    world.varieties[number].type = members[traits.index(max(traits, key=traits.count))]


def review(world):
    keys, sizes = world.scenario.species, Counter(each.variety for each in world.living)
    for number, variety in world.varieties.items():
        has_lasted = world.now - variety.founded >= keys.lasting
        if not variety.is_counted and has_lasted and sizes[number] >= keys.members:
            variety.is_counted, variety.species = True, number
            choose_type(world, number)
            world.events["species"] += 1
        elif not variety.is_counted:
            variety.species = world.varieties[variety.source].species
    for creature in world.living:
        creature.species = world.varieties[creature.variety].species
