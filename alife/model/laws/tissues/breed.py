"""A newborn's genome: its parent's, perhaps with one rule changed, or a cross of two."""

from typing import NamedTuple

from alife.jit.compiled import helper, i64, inlined, kernel
from alife.jit.draws import below, fold, named, uniform
from alife.model.laws.tissues.develop import BLANK, CHANGED
from alife.rules.genome import ACTIONS, ANY_ROLE, NO_TEST, parts_of, rule_of
from alife.terms import N_DIRECTIONS, NOBODY, PLACED, ROLES, Array
from alife.traits.genome import LONGEST, N_GENOMES, N_RULES, Pool

N_ROLES, N_ACTIONS, N_COUNTS = len(ROLES), len(ACTIONS), N_DIRECTIONS + 1
N_MARKS = 63
GENOME = named("genome")  # folded into a newborn's key, whose draws are then these
MUTATES, INSERTS, COPIES, DELETES, PLACE, SOURCE, PART, FIRST_OF_RULE = range(8)


class Mutation(NamedTuple):
    chance: float
    insertion: float
    copying: float
    deletion: float
    kinds: int


helper(rule_of)
helper(parts_of)


@helper
def _new_rule(key: int, kinds: int) -> int:
    """Half are for any cell, half for any neighbours, and half have counts that reach an end."""
    roles = ANY_ROLE if below(key, 0, 2) else 1 << below(key, 1, N_ROLES)
    one, other, reach = below(key, 2, N_COUNTS), below(key, 3, N_COUNTS), below(key, 4, 4)
    low, high = min(one, other) * (reach != 0), N_DIRECTIONS if reach == 1 else max(one, other)
    test = max(below(key, 5, 4) - 1, NO_TEST)
    neighbour, action, kind = below(key, 6, N_ROLES), below(key, 7, N_ACTIONS), below(key, 8, kinds)
    return rule_of(roles, (2 << high) - (1 << low), neighbour, test, action, kind)


@helper
def _changed_rule(rule: int, key: int, kinds: int) -> int:
    """One of its five parts changes. It never becomes a rule for no cell at all."""
    roles, counts, neighbour, test, action, kind = parts_of(rule)
    part = below(key, 0, 5)
    if part == 0:
        roles = roles ^ 1 << below(key, 1, N_ROLES) or roles
    elif part == 1:
        counts = counts ^ 1 << below(key, 1, N_COUNTS) or counts
    elif part == 2:
        neighbour, test = below(key, 1, N_ROLES), below(key, 2, 3)
    elif part == 3:
        action = below(key, 1, N_ACTIONS)
    else:
        kind = below(key, 1, kinds)
    return rule_of(roles, counts, neighbour, test, action, kind)


@inlined
def _write(pool: Pool, rule: int) -> None:
    pool.rules[pool.used[N_RULES]] = rule
    pool.used[N_RULES] += 1


@helper
def _copy(pool: Pool, first: int, end: int) -> None:
    for index in range(first, end):
        _write(pool, i64(pool.rules[index]))


@inlined
def _close(pool: Pool) -> int:
    """The number of the genome that has just been written."""
    number = pool.used[N_GENOMES]
    pool.used[N_GENOMES] += 1
    pool.firsts[number + 1] = pool.used[N_RULES]
    pool.used[LONGEST] = max(pool.used[LONGEST], pool.used[N_RULES] - pool.firsts[number])
    return number


@helper
def _mutant(pool: Pool, parent: int, mutation: Mutation, key: int) -> int:
    first, end = pool.firsts[parent], pool.firsts[parent + 1]
    rule_key, inserts = fold(key, FIRST_OF_RULE), uniform(key, INSERTS) < mutation.insertion
    if first == end and not inserts:
        return parent
    place = first + below(key, PLACE, end - first + inserts)
    _copy(pool, first, place)
    if inserts and first < end and uniform(key, COPIES) < mutation.copying:
        _write(pool, i64(pool.rules[first + below(key, SOURCE, end - first)]))
    elif inserts:
        _write(pool, _new_rule(rule_key, mutation.kinds))
    elif uniform(key, DELETES) >= mutation.deletion:
        _write(pool, _changed_rule(i64(pool.rules[place]), rule_key, mutation.kinds))
    _copy(pool, place + (not inserts), end)
    return _close(pool)


@helper
def _cross(pool: Pool, one: int, other: int, key: int) -> int:
    """The first rules of one, and the rest of the other."""
    firsts = pool.firsts
    n = below(key, PLACE, min(firsts[one + 1] - firsts[one], firsts[other + 1] - firsts[other]) + 1)
    _copy(pool, firsts[one], firsts[one] + n)
    _copy(pool, firsts[other] + n, firsts[other + 1])
    return _close(pool)


@inlined
def _scent_of(pool: Pool, genome: int) -> int:
    scent = 0
    for index in range(pool.firsts[genome], pool.firsts[genome + 1]):
        scent |= 1 << fold(0, i64(pool.rules[index])) % N_MARKS
    return scent


@kernel
def breed(
    organisms: Array, first: int, pool: Pool, start: Array, mutation: Mutation, key: int
) -> None:
    """Give a genome to each from the slot `first` on. `start` has the rules for the parentless."""
    for child in organisms[first:]:
        own_key, parents = fold(fold(key, child.id), GENOME), child.parent_slots
        child.n_developed = BLANK if parents[0] == NOBODY else CHANGED
        child.diet[0] = child.diet[1] = child.diet[2] = 0
        if parents[1] != NOBODY:
            one, other = i64(organisms[parents[0]].genome), i64(organisms[parents[1]].genome)
            child.genome = _cross(pool, one, other, own_key)
        elif parents[0] != NOBODY:
            child.genome = organisms[parents[0]].genome
            if uniform(own_key, MUTATES) < mutation.chance:
                child.genome = _mutant(pool, i64(child.genome), mutation, own_key)
        elif child.origin != PLACED:
            for rule in start:
                _write(pool, i64(rule))
            child.genome = _close(pool)
        child.scent = _scent_of(pool, i64(child.genome))
