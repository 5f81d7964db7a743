"""A scenario's `organisms` section, in the forms that the kernels take."""

from alife.learners.engine.learners import Learners
from alife.organisms.state import Constants
from alife.scenario.schema.organisms import Organisms
from alife.terms import N_DIRECTIONS

# What stands for `organisms: false`: a world with no learners, and so nobody in it.
LIFELESS = Organisms().model_copy(update={"learners": ()})


def constants_of(biology: Organisms, learners: Learners) -> Constants:
    # On one ladder, two of one level have one learner in any case.
    is_ladder = biology.learners == "ladder" and biology.mind is not None
    n_mixing = len(learners.groups) if biology.learners == "evolve" else 0
    return Constants(
        **biology.energy.model_dump(exclude={"food", "light_falloff"}),
        mind_upkeep=biology.mind.upkeep if biology.mind else 0.0,
        compact_light=biology.compact_light or 0.0,
        prey_gap=biology.prey_gap,
        armour=biology.armour or N_DIRECTIONS + 1,
        join_neighbours=biology.join_neighbours,
        maturity=biology.maturity,
        max_level=biology.max_level,
        within_species=biology.merging == "species",
        n_mixing=learners.n_residents if is_ladder else n_mixing,
    )
