"""A scenario's `organisms` section, in the forms that the kernels take."""

from collections.abc import Sequence

import numpy as np

from alife.learners.engine.learners import Learners
from alife.organisms import heredity
from alife.organisms.genes import Gene, limits_of
from alife.organisms.state import Laws
from alife.rules.body import body_rule_bits
from alife.scenario.schema.organisms import Organisms
from alife.terms import N_DIRECTIONS, NO_RULE

# What stands for `organisms: false`: a world with no learners, and so nobody in it.
LIFELESS = Organisms().model_copy(update={"learners": ()})


def laws_of(biology: Organisms, learners: Learners) -> Laws:
    # On one ladder, two of one level have one learner in any case.
    is_ladder = biology.learners == "ladder" and biology.mind is not None
    n_mixing = len(learners.groups) if biology.learners == "evolve" else 0
    return Laws(
        **biology.energy.model_dump(exclude={"food", "light_falloff"}),
        mind_upkeep=biology.mind.upkeep if biology.mind else 0.0,
        compact_light=biology.compact_light or 0.0,
        prey_gap=biology.prey_gap,
        armour=biology.armour or N_DIRECTIONS + 1,
        join_neighbours=biology.join_neighbours,
        maturity=biology.maturity,
        max_level=biology.max_level,
        n_mixing=learners.n_residents if is_ladder else n_mixing,
    )


def body_genes(biology: Organisms) -> list[Gene]:
    """In the order that `alife.organisms.state` numbers them."""
    highest = {"willingness": 1.0, "divide_energy": np.inf}
    return [
        Gene(name, f"gene_{name}", getattr(biology.genes, name), 0.0, high)
        for name, high in highest.items()
    ]


def heredity_of(
    biology: Organisms, n_levels: int, genome: Sequence[Gene], learners: Learners
) -> heredity.Heredity:
    """`n_levels` is the `max_level` that the world began with, since some may still be there."""
    falloff = biology.energy.light_falloff
    levels = [
        (biology.speed[n], biology.vision[n], biology.full_size[n], (n + 1) ** -falloff)
        for n in range(n_levels)
    ]
    modes: dict[object, int] = {"ladder": heredity.BY_LEVEL, "evolve": heredity.BY_GENE}
    named = biology.learners if isinstance(biology.learners, str) else None
    rule, level_mutation = biology.body_rule, biology.level_mutation
    return heredity.Heredity(
        levels=np.array(levels, heredity.LEVEL),
        genes=limits_of(genome),
        spares_kin=np.array([group.learner.spares_kin for group in learners.groups], np.bool_),
        n_residents=learners.n_residents,
        max_level=biology.max_level,
        mode=modes.get(named, heredity.BY_DESCENT),
        mutation=biology.mutation,
        mutation_size=biology.mutation_size,
        level_mutation=biology.mutation if level_mutation is None else level_mutation,
        two_ladders=biology.mind is not None,
        first_rule=body_rule_bits(rule.start) if rule else NO_RULE,
        rule_mutation=rule.mutation if rule else 0.0,
    )
