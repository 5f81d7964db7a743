"""Give a newborn its parent's genome, perhaps with one rule mutated, or a cross of two genomes."""

from typing import Any

import numpy as np

from alife.jit.compiled import helper, i64, inlined, kernel, view
from alife.jit.draws import below, fold, named, uniform
from alife.jit.structs import Struct, array, constant
from alife.organisms.genome.notation import ACTIONS, ANY_ROLE, NO_TEST, parts_of, rule_of
from alife.organisms.genome.pool import LONGEST, N_GENOMES, N_RULES, Genome
from alife.terms import N_DIRECTIONS, NOBODY, PLACED, ROLES, Array, Record

N_ROLES, N_ACTIONS, N_COUNTS = len(ROLES), len(ACTIONS), N_DIRECTIONS + 1
N_SCENT_BITS = 63
GENOME = named("genome")  # folded into a newborn's key, whose draws are then these
MUTATES, INSERTS, COPIES, DELETES, PLACE, SOURCE, FIRST_OF_RULE = range(7)


class Genomes(Struct):
    """Gives kernels the arrays that store a world's genomes, and the rates at which they mutate.

    In a world without `organisms.tissues`, every rate is 0.
    """

    rules: Array = array(np.int32)
    firsts: Array = array(np.int64)
    used: Array = array(np.int64)
    first: int = constant(int)  # the genome of an organism with no parent
    mutation: float = constant(float)
    insertion: float = constant(float)
    copying: float = constant(float)
    deletion: float = constant(float)
    kinds: int = constant(int)

    def __init__(self, trait: Genome) -> None:
        self._trait, self._first_text = trait, ""
        self.start_afresh()

    def follow(self, tissues: Any) -> None:
        """Take the rates of mutation and the starting genome from `organisms.tissues`."""
        for key in ("mutation", "insertion", "copying", "deletion", "kinds"):
            setattr(self, key, getattr(tissues, key, 0))
        if tissues and tissues.genome != self._first_text:
            self._first_text = tissues.genome
            self.start_afresh()

    def start_afresh(self) -> None:
        """Add the genome of organisms with no parent to the world's pool of genomes.

        This is needed when the world is made, when that genome changes, and when the pool is
        renumbered.
        """
        self.first = self._trait.read(self._first_text)
        self.take_pool()

    def keep_only(self, numbers: Array) -> Array:
        """Drop every genome from the world's pool but those with these numbers, and renumber.

        Return the new number for each of `numbers`. The genome of organisms with no parent is then
        added again.
        """
        renumbered = self._trait.keep_only(numbers)
        self.start_afresh()
        return renumbered

    def take_pool(self) -> None:
        """Point kernels at the arrays that now store the genomes, which are replaced when full."""
        self.rules, self.firsts, self.used = self._trait.pool


@view
def rules_of(genomes: Genomes, organism: Record) -> Array:
    """Return a view of the rules of an organism's genome."""
    return genomes.rules[genomes.firsts[organism.genome] : genomes.firsts[organism.genome + 1]]


@inlined
def has_room(genomes: Genomes) -> bool:
    """Say whether the pool of genomes has room for a newborn's, however long that turns out."""
    has_number = genomes.used[N_GENOMES] + 1 < genomes.firsts.size
    return has_number and genomes.used[N_RULES] + genomes.used[LONGEST] < genomes.rules.size


helper(rule_of)
helper(parts_of)


@helper
def _new_rule(key: int, kinds: int) -> int:
    """Return a random rule for a genome, packed into a number.

    Half of such rules apply to cells of every role, and half ignore the roles of a cell's
    neighbours.
    """
    roles = ANY_ROLE if below(key, 0, 2) else 1 << below(key, 1, N_ROLES)
    one, other, reach = below(key, 2, N_COUNTS), below(key, 3, N_COUNTS), below(key, 4, 4)
    low, high = min(one, other) * (reach != 0), N_DIRECTIONS if reach == 1 else max(one, other)
    test = max(below(key, 5, 4) - 1, NO_TEST)
    neighbour, action, kind = below(key, 6, N_ROLES), below(key, 7, N_ACTIONS), below(key, 8, kinds)
    return rule_of(roles, (2 << high) - (1 << low), neighbour, test, action, kind)


@helper
def _changed_rule(rule: int, key: int, kinds: int) -> int:
    """Return a rule of a genome with one of its five parts changed at random.

    The parts are the roles that it applies to, its counts of neighbours, its test of what is beside
    the cell, its action, and its kind of mouth or shell. A change that would leave it no role or no
    count is not made.
    """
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
def _write(pool: Genomes, rule: int) -> None:
    """Append a rule to the new genome that is being built at the end of the pool of genomes."""
    pool.rules[pool.used[N_RULES]] = rule
    pool.used[N_RULES] += 1


@helper
def _copy(pool: Genomes, first: int, end: int) -> None:
    for index in range(first, end):
        _write(pool, i64(pool.rules[index]))


@inlined
def _finish_genome(pool: Genomes) -> int:
    """Close the new genome whose rules have been appended to the pool, and return its number."""
    number = pool.used[N_GENOMES]
    pool.used[N_GENOMES] += 1
    pool.firsts[number + 1] = pool.used[N_RULES]
    pool.used[LONGEST] = max(pool.used[LONGEST], pool.used[N_RULES] - pool.firsts[number])
    return number


@helper
def _mutant(pool: Genomes, parent: int, key: int) -> int:
    """Store a copy of the genome numbered `parent`, with one rule added, changed or dropped.

    Return the copy's number. An empty genome that gains no rule keeps its number.
    """
    first, end = pool.firsts[parent], pool.firsts[parent + 1]
    rule_key, inserts = fold(key, FIRST_OF_RULE), uniform(key, INSERTS) < pool.insertion
    if first == end and not inserts:
        return parent
    place = first + below(key, PLACE, end - first + inserts)
    _copy(pool, first, place)
    if inserts and first < end and uniform(key, COPIES) < pool.copying:
        _write(pool, i64(pool.rules[first + below(key, SOURCE, end - first)]))
    elif inserts:
        _write(pool, _new_rule(rule_key, pool.kinds))
    elif uniform(key, DELETES) >= pool.deletion:
        _write(pool, _changed_rule(i64(pool.rules[place]), rule_key, pool.kinds))
    _copy(pool, place + (not inserts), end)
    return _finish_genome(pool)


@helper
def _cross(pool: Genomes, one: int, other: int, key: int) -> int:
    """Cross two genomes, taking `one` up to a random cut and `other` after it.

    Return the number of the result in the world's pool of genomes.
    """
    if one == other:
        return one
    firsts = pool.firsts
    n = below(key, PLACE, min(firsts[one + 1] - firsts[one], firsts[other + 1] - firsts[other]) + 1)
    _copy(pool, firsts[one], firsts[one] + n)
    _copy(pool, firsts[other] + n, firsts[other + 1])
    return _finish_genome(pool)


@inlined
def _scent_of(pool: Genomes, genome: int) -> int:
    """Return a genome's scent: a word in which each rule sets the bit that its hash picks.

    Kin are recognised by the number of bits in which their scents differ.
    """
    scent = 0
    for index in range(pool.firsts[genome], pool.firsts[genome + 1]):
        scent |= 1 << fold(0, i64(pool.rules[index])) % N_SCENT_BITS
    return scent


@helper
def breed(pool: Genomes, table: Array, child: Record, key: int) -> None:
    """Give a newborn its genome, and its scent, the hash of a genome by which kin are known.

    A newborn that the scenario placed has its genome already.
    """
    key, parents = fold(key, GENOME), child.parent_slots
    if parents[1] != NOBODY:
        one, other = i64(table[parents[0]].genome), i64(table[parents[1]].genome)
        child.genome = _cross(pool, one, other, key)
    elif parents[0] != NOBODY:
        child.genome = table[parents[0]].genome
        if uniform(key, MUTATES) < pool.mutation:
            child.genome = _mutant(pool, i64(child.genome), key)
    elif child.origin != PLACED:
        child.genome = pool.first
    child.scent = _scent_of(pool, i64(child.genome))


@kernel
def scent_all(pool: Genomes, organisms: Array) -> None:
    """Set each organism's scent, the hash of its genome by which kin recognise each other."""
    for organism in organisms:
        organism.scent = _scent_of(pool, i64(organism.genome))
