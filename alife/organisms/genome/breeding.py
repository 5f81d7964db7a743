"""Give a newborn its parent's genome, perhaps with one rule mutated, or a cross of two genomes."""

from functools import lru_cache
from typing import Any

import numpy as np

from alife.jit.compiled import helper, i64, inlined, kernel, view
from alife.jit.draws import below, fold, named, uniform
from alife.jit.structs import Struct, array, constant, record_type
from alife.organisms.genome.notation import NO_TEST, OF_GROWTH
from alife.organisms.genome.packing import Layout, Parts, packed, unpacked
from alife.organisms.genome.pool import LONGEST, N_GENOMES, N_RULES, Genome
from alife.organisms.roles.table import GLAND, RoleTable
from alife.terms import N_DIRECTIONS, NOBODY, PLACED, Array, Record

N_COUNTS = N_DIRECTIONS + 1
N_SCENT_BITS = 63
GENOME = named("genome")  # folded into a newborn's key, whose draws are then these
MUTATES, INSERTS, COPIES, DELETES, PLACE, SOURCE, FIRST_OF_RULE = range(7)

# An action that mutation can give a rule. Each gland of a chain is one, and brings its own kind.
CHOICE = record_type(("action", "i8"), ("kind", "i8"))
ANY_KIND = -1
# How many kinds an action has, and how many of them mutation can give.
KINDS = record_type(("declared", "i8"), ("offered", "i8"))


class Genomes(Struct):
    """Gives kernels the arrays that store a world's genomes, and the rates at which they mutate.

    In a world without `organisms.tissues`, every rate is 0.
    """

    rules: Array = array(np.int64)
    firsts: Array = array(np.int64)
    used: Array = array(np.int64)
    first: int = constant(int)  # the genome of an organism with no parent
    mutation: float = constant(float)
    insertion: float = constant(float)
    copying: float = constant(float)
    deletion: float = constant(float)
    limits: float = constant(float)
    layout: Layout = constant(Layout)
    choices: Array = array(CHOICE)
    kinds: Array = array(KINDS)  # [action]
    role_bits: Array = array(np.int64)  # [cell type]: the bit of its role in a rule
    cell_types: Array = array(np.uint8)  # [a rule's action and kind]: the type that it gives

    def __init__(self, trait: Genome) -> None:
        self._trait, self._first_text = trait, ""
        self.start_afresh()

    def follow(self, tissues: Any) -> None:
        """Take the rates of mutation and the starting genome from `organisms.tissues`."""
        for key in ("mutation", "insertion", "copying", "deletion", "limits"):
            setattr(self, key, getattr(tissues, key, 0))
        table = self._trait.role_table
        self.layout, self.role_bits, self.cell_types = _tables_of_development(table)
        self.choices, self.kinds = _tables_of_mutation(table, getattr(tissues, "kinds", 1))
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


@lru_cache(8)
def _tables_of_development(table: RoleTable) -> tuple[Layout, Array, Array]:
    """Return the layout of a world's rules, each cell type's bit, and each outcome's cell type."""
    layout = Layout.of(table)
    shift = layout.kind - layout.action
    cell_types = np.zeros(max(role.kinds for role in table.rows) << shift, np.uint8)
    for number, (name, kind) in enumerate(table.cell_types):
        cell_types[table.index(name) | kind << shift] = number
    return layout, 1 << np.array(table.role_of_type, np.int64), cell_types


@lru_cache(8)
def _tables_of_mutation(table: RoleTable, most_kinds: int) -> tuple[Array, Array]:
    """Return the actions that mutation can give a genome's rule, and the kinds of each action."""
    choices, kinds = [], []
    for action, name in enumerate((*table.names, *OF_GROWTH)):
        n = 1 if name in OF_GROWTH else table[name].kinds
        choices += [(action, kind) for kind in (range(n) if name == GLAND else [ANY_KIND])]
        kinds += [(n, n if name == GLAND else min(n, most_kinds))]
    return np.array(choices, CHOICE), np.array(kinds, KINDS)


@view
def rules_of(genomes: Genomes, organism: Record) -> Array:
    """Return a view of the rules of an organism's genome."""
    return genomes.rules[genomes.firsts[organism.genome] : genomes.firsts[organism.genome + 1]]


@inlined
def has_room(genomes: Genomes) -> bool:
    """Say whether the pool of genomes has room for a newborn's, however long that turns out."""
    has_number = genomes.used[N_GENOMES] + 1 < genomes.firsts.size
    return has_number and genomes.used[N_RULES] + genomes.used[LONGEST] < genomes.rules.size


helper(packed)
helper(unpacked)


@helper
def _new_rule(pool: Genomes, key: int) -> int:
    """Return a random rule for a genome, packed into a number.

    Half of such rules apply to cells of every role, and half ignore the roles of a cell's
    neighbours.
    """
    n_roles = pool.layout.n_roles
    roles = (1 << n_roles) - 1 if below(key, 0, 2) else 1 << below(key, 1, n_roles)
    one, other, reach = below(key, 2, N_COUNTS), below(key, 3, N_COUNTS), below(key, 4, 4)
    low, high = min(one, other) * (reach != 0), N_DIRECTIONS if reach == 1 else max(one, other)
    test, neighbour = max(below(key, 5, 4) - 1, NO_TEST), below(key, 6, n_roles)
    choice = pool.choices[below(key, 7, pool.choices.size)]
    kind = choice.kind
    if kind == ANY_KIND:
        kind = below(key, 8, pool.kinds[choice.action].offered)
    limit = 1 + below(key, 10, 2) if uniform(key, 9) < pool.limits else 0
    counts = (2 << high) - (1 << low)
    return packed(pool.layout, Parts(roles, counts, neighbour, test, choice.action, kind, limit))


@helper
def _changed_rule(pool: Genomes, rule: int, key: int) -> int:
    """Return a rule of a genome with one of its parts changed at random.

    The parts are the roles that it applies to, its counts of neighbours, its test of what is beside
    the cell, its action, its kind and, where limits evolve, its limit. A change that would leave it
    no role or no count is not made.
    """
    roles, counts, neighbour, test, action, kind, limit = unpacked(pool.layout, rule)
    part, n_roles = below(key, 0, 5 + (pool.limits > 0)), pool.layout.n_roles
    if part == 0:
        roles = roles ^ 1 << below(key, 1, n_roles) or roles
    elif part == 1:
        counts = counts ^ 1 << below(key, 1, N_COUNTS) or counts
    elif part == 2:
        neighbour, test = below(key, 1, n_roles), below(key, 2, 3)
    elif part == 3:
        choice = pool.choices[below(key, 1, pool.choices.size)]
        action = choice.action
        kind = kind % pool.kinds[action].declared if choice.kind == ANY_KIND else choice.kind
    elif part == 4:
        kind = below(key, 1, pool.kinds[action].offered)
    else:
        limit = below(key, 1, 4)
    return packed(pool.layout, Parts(roles, counts, neighbour, test, action, kind, limit))


@inlined
def _write(pool: Genomes, rule: int) -> None:
    """Append a rule to the new genome that is being built at the end of the pool of genomes."""
    pool.rules[pool.used[N_RULES]] = rule
    pool.used[N_RULES] += 1


@helper
def _copy(pool: Genomes, first: int, end: int) -> None:
    for index in range(first, end):
        _write(pool, pool.rules[index])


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
        _write(pool, pool.rules[first + below(key, SOURCE, end - first)])
    elif inserts:
        _write(pool, _new_rule(pool, rule_key))
    elif uniform(key, DELETES) >= pool.deletion:
        _write(pool, _changed_rule(pool, pool.rules[place], rule_key))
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
        scent |= 1 << fold(0, pool.rules[index]) % N_SCENT_BITS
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
