"""Define the `species` section of a scenario."""

from typing import Annotated

from pydantic import Field

from alife.values import Count, Number, Positive, Switchable


class SpeciesKeys(Switchable):
    """SpeciesKeys holds the keys that say how organisms are sorted into species."""

    distance: Annotated[Number, Field(gt=0)] = Field(
        default=6.0,
        description="How many mutations must separate an organism from the typical member of its "
        "variety for it to found a new variety.",
    )
    lasting: Count = Field(
        default=200,
        description="The number of steps that a variety must last to count as a species.",
    )
    members: Positive = Field(
        default=20,
        description="The number of members that a variety must also have to count as a species.",
    )
