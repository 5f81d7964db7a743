"""What a newborn inherits: its level and its learner here, and each trait as that declares."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from alife.jit.compiled import copy_row, i64, inlined, kernel
from alife.jit.draws import below, fold, named, uniform, uniforms
from alife.organisms.genes import Genes
from alife.organisms.population import Population
from alife.organisms.state import record_type
from alife.terms import (
    AROSE,
    BORN_OF_MERGER,
    FRAGMENTED,
    NOBODY,
    Array,
    Arrays,
    Record,
)
from alife.traits.listed import TRAITS
from alife.traits.trait import MIND_GIVER

LEVEL = record_type(("speed", "i4"), ("vision", "i4"), ("full_size", "i4"), ("light_share", "f8"))

# The numbers of a newborn's draws. Those for its genes follow.
LEVEL_MUTATES, LEVEL_RISES, LEARNER_MUTATES, NEW_LEARNER = 0, 1, 2, MIND_GIVER


class Ladder(NamedTuple):
    levels: Array  # LEVEL[level - 1]
    spares_kin: Array  # bool[learner]
    first_rung: Array  # int32[learner]: the one for level 1 on its ladder, or NOBODY if on none
    first_learners: Array  # int32: an organism that arises gets one of these
    n_evolving: int  # the first learners, which mutation offers. It is 0 unless they evolve.
    max_level: int  # an event may have lowered it
    mutation: float
    level_mutation: float
    limits_fragments: bool


class Lots:
    def __init__(self, key: int, ids: Array) -> None:
        self.key, self.ids = key, ids

    def of(self, ids: Array) -> "Lots":
        return Lots(self.key, ids)

    def uniform(self, draw: str | int) -> Array:
        return uniforms(self.key, self.ids, 1, named(draw) if isinstance(draw, str) else draw)[:, 0]

    def below(self, draw: str | int, n: int) -> Array:
        return (self.uniform(draw) * n).astype(np.int64)


class Heredity:
    """One world's ladder and traits."""

    def __init__(self, population: Population) -> None:
        self._population = population
        traits = (*(kind() for kind in TRAITS), Genes(population.gene_list))
        self.traits = {trait.name: trait for trait in traits}

    def follow(
        self,
        biology: Any,
        n_levels: int,
        spares_kin: Sequence[bool],
        rivals: Array,
        n_residents: int,
    ) -> None:
        """`n_levels` is the `max_level` that the world began with. Some may still be there.

        `rivals` has, for each learner, the first with its label. Those after the residents have
        invaded.
        """
        falloff, mode = biology.energy.light_falloff, biology.learners
        n_as_one = n_residents if mode == "ladder" else len(rivals) if mode == "evolve" else 0
        # Two organisms can merge only if their learners have one number here.
        self.mates = np.where(np.arange(len(rivals)) < n_as_one, 0, rivals).astype(np.int32)
        is_rung = (np.bincount(self.mates)[self.mates] > 1) & (mode != "evolve")
        levels = [
            (biology.speed[n], biology.vision[n], biology.full_size[n], (n + 1) ** -falloff)
            for n in range(n_levels)
        ]
        self.ladder = Ladder(
            levels=np.array(levels, LEVEL),
            spares_kin=np.array(spares_kin, np.bool_),
            first_rung=np.where(is_rung, self.mates, NOBODY).astype(np.int32),
            first_learners=np.unique(self.mates[:n_residents]),
            n_evolving=n_residents if mode == "evolve" else 0,
            max_level=biology.max_level,
            mutation=biology.mutation,
            level_mutation=biology.level_chance,
            limits_fragments=bool(biology.body_rule or biology.tissues),
        )
        for trait in self.traits.values():
            trait.follow(biology)

    def endow(self, first_newborn: int, key: int) -> None:
        """Complete every organism from that slot on."""
        rows = self._population.rows
        newborns = rows.organisms[first_newborn:]
        lots = Lots(key, newborns["id"])
        for trait in self.traits.values():
            trait.inherit(rows, first_newborn, lots)
        endow(rows.organisms, self._population.recent, first_newborn, self.ladder, key)
        self._express_traits(newborns)

    def express(self, organisms: Array) -> None:
        """Give the living what their levels and traits now bring."""
        organisms[list(LEVEL.names or ())] = self.ladder.levels[organisms["level"] - 1]
        self._express_traits(organisms)

    def _express_traits(self, organisms: Array) -> None:
        for trait in self.traits.values():
            if trait.keys:
                trait.express(organisms)

    def of(self, slot: int) -> dict[str, Any]:
        """By name, one organism's traits that are switched on, as users see them."""
        rows = self._population.rows
        return {name: trait.of(rows, slot) for name, trait in self.traits.items() if trait.keys}

    def arrays(self) -> Arrays:
        groups = (trait.arrays(self._population.rows) for trait in self.traits.values())
        return {name: array for group in groups for name, array in group.items()}

    def restore(self, arrays: Arrays) -> None:
        for trait in self.traits.values():
            trait.restore(self._population.rows, arrays)


@inlined
def _take_after(child: Record, parent: Record, ladder: Ladder, key: int) -> None:
    child.level, child.learner = parent.level, parent.learner
    if uniform(key, LEVEL_MUTATES) < ladder.level_mutation:
        child.level = max(i64(parent.level) + 2 * below(key, LEVEL_RISES, 2) - 1, 1)
    if ladder.n_evolving and uniform(key, LEARNER_MUTATES) < ladder.mutation:
        child.learner = below(key, NEW_LEARNER, ladder.n_evolving)


@inlined
def _limit_levels(child: Record, ladder: Ladder) -> None:
    child.level = min(child.level, ladder.max_level)
    # Or a high level could breed cheaply, by shedding the cells that hold it together.
    if child.origin == FRAGMENTED and ladder.limits_fragments:
        while child.level > 1 and child.n_cells < ladder.levels[child.level - 1].full_size // 2:
            child.level -= 1
    child.mind_level = min(child.mind_level or child.level, ladder.max_level)


@inlined
def _express_level(child: Record, ladder: Ladder) -> None:
    level = ladder.levels[child.level - 1]
    child.speed, child.vision = level.speed, level.vision
    child.full_size, child.light_share = level.full_size, level.light_share
    if ladder.first_rung[child.learner] != NOBODY:
        child.learner = ladder.first_rung[child.learner] + child.mind_level - 1
    child.spares_kin = ladder.spares_kin[child.learner]


@kernel
def endow(organisms: Array, recent: Array, first_newborn: int, ladder: Ladder, key: int) -> None:
    """Give a level and a learner to each, but for founders and the placed, who have theirs."""
    for child in organisms[first_newborn:]:
        own_key = fold(key, child.id)
        if child.origin == AROSE:
            rival = below(own_key, NEW_LEARNER, ladder.first_learners.size)
            child.level, child.learner = 1, ladder.first_learners[rival]
        elif child.origin == BORN_OF_MERGER:
            giver = organisms[child.parent_slots[below(own_key, NEW_LEARNER, 2)]]
            child.level, child.learner = giver.level + 1, giver.learner
        elif child.parent != NOBODY:
            _take_after(child, organisms[child.parent_slots[0]], ladder, own_key)
        if child.parent != NOBODY:
            parent = organisms[child.parent_slots[0]]
            child.n_recent = parent.n_recent
            copy_row(recent, parent.recent_row, child.recent_row, recent.strides[0])
        _limit_levels(child, ladder)
        _express_level(child, ladder)
