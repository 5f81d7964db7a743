"""Define the mind level, a second level that sets an organism's vision and may set its learner."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from alife.organisms.trait import Births, Trait
from alife.terms import Array
from alife.values import Amount, Level, Switchable


class Mind(Trait):
    """The level that sets the organism's vision. Without `organisms.mind`, it equals `level`."""

    class Keys(Switchable):
        """Each organism has a mind level, which can differ from the level of its body."""

        upkeep: Amount = Field(
            default=0.03, description="The energy that each mind level above 1 costs in a step."
        )

    name, key, changing = "mind_level", "mind", ("upkeep",)
    Given = Annotated[
        Level | None,
        Field(
            description="The mind level of the placed organisms, in a world with "
            "`organisms.mind`. By default it equals their level."
        ),
    ]
    in_logs = "The mind level. In a world without `organisms.mind`, it equals `level`."
    dtype, absent = "i1", 0  # which `endow` replaces with the body's level

    # Steps along plasma, so that minds are not mistaken for levels.
    ladder = (
        *("#F7E225", "#FEB72D", "#F79143", "#E76E5B", "#D14E72"),
        *("#B6308B", "#9410A2", "#6C00A8", "#41049D", "#0D0887"),
    )

    def start(self) -> int:
        return self.absent

    @classmethod
    def check_placed(cls, place: Any, biology: Any) -> str | None:
        if place.mind > biology.max_level:
            return f"{place.mind} is above organisms.max_level, {biology.max_level}."
        if place.mind != place.level and not biology.mind:
            return "this world has one ladder. Set organisms.mind: true."
        return None

    @staticmethod
    def mutations(own: Array, inherited: Array, is_merger: Array) -> Array:
        return np.where(is_merger, 1, own - inherited)

    @staticmethod
    def passed_on(birth: Births) -> Array:
        return np.minimum(np.maximum(birth.first + birth.mutations, 1), birth.max_level)
