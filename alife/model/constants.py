"""A scenario's `organisms` section, in the forms that the kernels take."""

from alife.organisms.state import Constants
from alife.scenario.schema.organisms import Organisms
from alife.terms import N_DIRECTIONS

# What stands for `organisms: false`: a world with no learners, and so nobody in it.
LIFELESS = Organisms().model_copy(update={"learners": ()})


def constants_of(biology: Organisms) -> Constants:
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
    )
