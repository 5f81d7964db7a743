"""Pass traits on at a birth: the levels, the learner, the body rule, the genome and the genes."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from alife.jit.compiled import copy_row, helper, i64, inlined, kernel
from alife.jit.draws import Clock, below, fold, key_at, named, uniform
from alife.jit.structs import Struct, array, constant, link, record_type
from alife.organisms.birth_and_death import take_cursor
from alife.organisms.body.cells import BLANK, CHANGED
from alife.organisms.genome.breeding import Genomes, breed, has_room, scent_all
from alife.organisms.genome.pool import Genome
from alife.organisms.population import Population
from alife.organisms.trait import OrganismRows
from alife.organisms.traits.genes import LIMITS, Genes, pass_on_genes
from alife.organisms.traits.listed import TRAITS
from alife.terms import (
    AROSE,
    FRAGMENTED,
    N_RULE_BITS,
    NO_RULE,
    NOBODY,
    PLACED,
    Array,
    Arrays,
    Record,
)

LEVEL = record_type(("speed", "i4"), ("vision", "i4"), ("full_size", "i4"), ("light_share", "f8"))

HEREDITY = named("heredity")
# A newborn's draws. Each of the first three says whether it mutates, and the one after it how.
LEVEL_DRAW, MIND_DRAW, RULE_DRAW = named("level"), named("mind level"), named("body rule")
LEARNER_DRAW, GIVER_DRAW = named("learner"), named("giver")


class Heredity(Struct):
    """Heredity holds a world's traits, what each level gives a body, and the rates of mutation."""

    clock: Clock = link()
    population: Population = link()
    genomes: Genomes = link()
    levels: Array = array(LEVEL)  # [level - 1]
    spares_kin: Array = array(np.bool_)  # [learner]
    mates: Array = array(np.int32)  # [learner]: two can merge only if they have one number here
    first_rung: Array = array(np.int32)  # [learner]: its ladder's learner for level 1, or NOBODY
    first_learners: Array = array(np.int32)  # an organism that arises gets one of these
    n_evolving: int = constant(int)  # the first learners, which mutation offers, if they evolve
    max_level: int = constant(int)  # an event may have lowered it
    mutation: float = constant(float)
    mutation_size: float = constant(float)
    level_mutation: float = constant(float)
    has_minds: bool = constant(bool)  # whether minds have a ladder of their own
    first_rule: int = constant(int)  # the body rule of an organism with no parent
    rule_mutation: float = constant(float)
    limits: Array = array(LIMITS)  # [gene]

    def __init__(self, population: Population, clock: Clock) -> None:
        self.population, self.clock, self._genes = population, clock, Genes(population.gene_list)
        self.traits = {trait.name: trait for trait in (*(kind() for kind in TRAITS), self._genes)}
        self.genomes = Genomes(cast(Genome, self.traits["genome"]))

    def follow_learners(
        self, mode: object, spares_kin: Sequence[bool], rivals: Array, n_residents: int
    ) -> None:
        """Set which learners a newborn can get, and which learners' organisms can merge.

        `mode` is the scenario's `organisms.learners`. `rivals` gives, for each learner, the index
        of the first learner with the same label. The first `n_residents` learners were there when
        the world began, and the rest have invaded since.
        """
        n_as_one = n_residents if mode == "ladder" else len(rivals) if mode == "evolve" else 0
        self.mates = np.where(np.arange(len(rivals)) < n_as_one, 0, rivals).astype(np.int32)
        is_rung = (np.bincount(self.mates)[self.mates] > 1) & (mode != "evolve")
        self.first_rung = np.where(is_rung, self.mates, NOBODY).astype(np.int32)
        self.first_learners = np.unique(self.mates[:n_residents])
        self.n_evolving = n_residents if mode == "evolve" else 0
        self.spares_kin, self.limits = np.array(spares_kin, np.bool_), self._genes.limits

    def follow(self, biology: Any, n_levels: int) -> None:
        """Read what each level gives a body, and the rates of mutation, from the scenario.

        `biology` is its `organisms` section, and `n_levels` is the `max_level` that the world began
        with.
        """
        for trait in self.traits.values():
            trait.follow(biology)
        falloff = biology.energy.light_falloff
        levels = [
            (biology.speed[n], biology.vision[n], biology.full_size[n], (n + 1) ** -falloff)
            for n in range(n_levels)
        ]
        self.levels, self.max_level = np.array(levels, LEVEL), biology.max_level
        self.mutation, self.mutation_size = biology.mutation, biology.mutation_size
        self.level_mutation, self.has_minds = biology.level_chance, bool(biology.mind)
        self.first_rule = self.traits["body_rule"].start() if biology.body_rule else NO_RULE
        self.rule_mutation = biology.body_rule.mutation if biology.body_rule else 0
        self.genomes.follow(biology.tissues)

    def drop_unused_genomes(self) -> None:
        """Make room for new genomes by dropping those that are unused, and renumber the rest.

        A genome is in use if an organism has it, or a dead one whose record is still kept. Newborns
        that are still waiting to inherit have none yet, unless the scenario placed them.
        """
        population = self.population
        slots, numbers = population.order[: population.n], population.table["genome"]
        is_placed = population.table["origin"][slots] == PLACED
        slots = slots[(np.arange(len(slots)) < population.cursor) | is_placed]
        of_dead = population.dead["genome"][: population.n_dead]
        renumbered = self.genomes.keep_only(np.append(numbers[slots], of_dead))
        numbers[slots], of_dead[:] = np.split(renumbered, [len(slots)])

    def of(self, slot: int) -> dict[str, Any]:
        """Return a dict of one organism's traits as users see them, without those switched off."""
        rows = OrganismRows(self.population.table, self.population.genes)
        return {name: trait.of(rows, slot) for name, trait in self.traits.items() if trait.keys}

    def arrays(self) -> Arrays:
        rows = self.population.rows
        groups = (trait.arrays(rows) for trait in self.traits.values())
        return {name: array for group in groups for name, array in group.items()}

    def restore(self, arrays: Arrays) -> None:
        population = self.population
        rows = OrganismRows(population.table[: population.n], population.genes[: population.n])
        for trait in self.traits.values():
            trait.restore(rows, arrays)
        if not self.has_minds:
            rows.organisms["mind_level"] = rows.organisms["level"]
        self.genomes.start_afresh()
        if population.n:
            scent_all(self.genomes, rows.organisms)


@inlined
def _stepped(level: int, chance: float, key: int, draw: int) -> int:
    """Mutate a level: with the given chance it goes up or down by one, but never below 1."""
    if uniform(key, draw) < chance:
        return max(level + 2 * below(key, draw + 1, 2) - 1, 1)
    return level


@inlined
def _inherit_from(heredity: Heredity, child: Record, parent: Record, key: int) -> None:
    """Give a newborn its one parent's levels, learner and body rule, each perhaps mutated."""
    child.level = _stepped(i64(parent.level), heredity.level_mutation, key, LEVEL_DRAW)
    child.mind_level = _stepped(i64(parent.mind_level), heredity.level_mutation, key, MIND_DRAW)
    child.learner, child.body_rule = parent.learner, parent.body_rule
    if heredity.n_evolving and uniform(key, LEARNER_DRAW) < heredity.mutation:
        child.learner = below(key, LEARNER_DRAW + 1, heredity.n_evolving)
    if uniform(key, RULE_DRAW) < heredity.rule_mutation:
        child.body_rule ^= 2 << below(key, RULE_DRAW + 1, N_RULE_BITS - 1)  # any digit but B0


@inlined
def _cross(child: Record, first: Record, second: Record, key: int) -> None:
    """Set the levels, learner and body rule of a newborn that two parents have merged into.

    A random parent gives its learner, and its level and mind level plus one. Each digit of the body
    rule comes from either parent at random.
    """
    giver = second if below(key, GIVER_DRAW, 2) else first
    child.level, child.mind_level = giver.level + 1, giver.mind_level + 1
    coins = below(key, RULE_DRAW + 1, 1 << N_RULE_BITS)
    child.learner = giver.learner
    child.body_rule = first.body_rule & ~coins | second.body_rule & coins


@inlined
def _start(heredity: Heredity, child: Record, key: int) -> None:
    """Give a newborn with no parent the starting mind level and body rule.

    One that arose from wild cells also gets level 1 and a random learner. One that the scenario
    placed keeps what it was given.
    """
    if child.origin == AROSE:
        rival = below(key, LEARNER_DRAW, heredity.first_learners.size)
        child.level, child.learner = 1, heredity.first_learners[rival]
    if child.origin != PLACED:
        child.mind_level, child.body_rule = 0, heredity.first_rule


@inlined
def _limit_levels(heredity: Heredity, child: Record) -> None:
    """Lower a newborn's level and mind level to what the world and its size allow."""
    child.level = min(child.level, heredity.max_level)
    # A small fragment drops in level. Otherwise a high level could breed cheaply by falling apart.
    if child.origin == FRAGMENTED:
        while child.level > 1 and child.n_cells < heredity.levels[child.level - 1].full_size // 2:
            child.level -= 1
    has_own_mind = heredity.has_minds and child.mind_level > 0
    child.mind_level = min(child.mind_level if has_own_mind else child.level, heredity.max_level)


@helper
def express(levels: Array, organism: Record) -> None:
    """Set an organism's full size, light share and vision from its levels.

    Its speed also depends on its cells' roles, and is set when its body develops.
    """
    level = levels[organism.level - 1]
    organism.full_size, organism.light_share = level.full_size, level.light_share
    organism.vision = levels[organism.mind_level - 1].vision


@kernel
def endow(heredity: Heredity) -> bool:
    """Give each newborn its levels, its learner, its body rule, its genome and its genes.

    Return true to ask for room in the pool of genomes.
    """
    population, table = heredity.population, heredity.population.table
    first, world_key = population.n - population.n_born, key_at(heredity.clock, 0, HEREDITY)
    for index in range(max(take_cursor(population), first), population.n):
        if not has_room(heredity.genomes):
            population.cursor = index
            return True
        child = table[population.order[index]]
        key, parents = fold(world_key, child.id), child.parent_slots
        if parents[0] == NOBODY:
            _start(heredity, child, key)
        elif parents[1] == NOBODY:
            _inherit_from(heredity, child, table[parents[0]], key)
        else:
            _cross(child, table[parents[0]], table[parents[1]], key)
        if parents[0] != NOBODY and table[parents[0]].n_recent:
            child.n_recent = table[parents[0]].n_recent
            copy_row(population.recent, parents[0], child.slot, population.recent.strides[0])
        child.n_developed = BLANK if parents[0] == NOBODY else CHANGED
        _limit_levels(heredity, child)
        express(heredity.levels, child)
        if heredity.first_rung[child.learner] != NOBODY:
            child.learner = heredity.first_rung[child.learner] + child.mind_level - 1
        child.spares_kin = heredity.spares_kin[child.learner]
        breed(heredity.genomes, table, child, key)
        pass_on_genes(
            child, population.genes, heredity.limits, heredity.mutation, heredity.mutation_size, key
        )
    return False
