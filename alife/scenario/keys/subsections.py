"""Define the subsections of `organisms` that are no trait's: energy, genes, arising and food."""

from typing import Annotated, Any

from pydantic import (
    Field,
)

from alife.terms import MAX_BODY, MIN_BODY
from alife.values import (
    Amount,
    Chance,
    Count,
    Number,
    Positive,
    Section,
    Switchable,
    Whole,
    flag_or_none,
)

Worth = Annotated[Number, Field(ge=-1000, le=1000)]
BodySize = Annotated[Whole, Field(ge=MIN_BODY, le=MAX_BODY)]


class Energy(Section):
    """Energy holds the keys that say what an organism gains and pays."""

    food: Amount = Field(default=1.0, description="The energy gained by eating a wild cell.")
    bite: Amount = Field(
        default=1.5, description="The energy gained for each cell that is bitten off another body."
    )
    bite_share: Chance = Field(
        default=0.9,
        description="A bitten body loses the energy that it held for the lost cell. The biter "
        "gains this share of it, besides `bite`.",
    )
    light_falloff: Annotated[Number, Field(ge=0, le=10)] = Field(
        default=2.0,
        description="How much less light the higher levels get. An organism's light is divided by "
        "its level raised to this power.",
    )
    new_cell: Amount = Field(
        default=1.0, description="The energy paid for a cell that joins the body."
    )
    keep_cell: Amount = Field(
        default=0.2,
        description="The energy paid to keep a cell for one step, when the rule would kill it.",
    )
    cell_upkeep: Amount = Field(
        default=0.02, description="The energy paid each step for each cell of the body."
    )
    level_upkeep: Amount = Field(
        default=0.03, description="The energy paid each step for each level above 1."
    )
    move: Amount = Field(
        default=0.005, description="The energy paid to move one cell of the body by one cell."
    )
    store: Amount = Field(
        default=8.0, description="The most energy that a body holds for each of its cells."
    )


class GeneKeys(Section):
    """GeneKeys holds the starting values of the genes that every organism has."""

    willingness: Chance = Field(
        default=0.1, description="The chance in each step that an organism is willing to merge."
    )
    divide_energy: Amount = Field(
        default=4.0,
        description="The energy that a full-sized body must hold for each of its cells before it "
        "divides.",
    )


class Arising(Section):
    """Arising holds the keys that say when a cluster of wild cells becomes an organism."""

    min_cells: BodySize = Field(
        default=3,
        description="The size of the smallest cluster of wild cells that becomes an organism.",
    )
    max_cells: BodySize = Field(
        default=6,
        description="The size of the largest cluster of wild cells that becomes an organism.",
    )
    after: Annotated[Positive, Field(le=10**6)] = Field(
        default=6, description="The number of steps that each cell of a cluster must have survived."
    )
    energy: Amount = Field(
        default=1.0, description="The energy that an organism arises with, for each of its cells."
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {} if given is None or flag_or_none(given) else given


class Food(Switchable):
    """Food holds the keys that give wild cells two kinds, red and blue."""

    red: Worth = Field(
        default=1.0,
        description="What a red cell gives, in units of `energy.food`. Below 0 it is poison.",
    )
    blue: Worth = Field(
        default=-0.5,
        description="What a blue cell gives, in units of `energy.food`. Below 0 it is poison.",
    )
    blue_share: Chance = Field(
        default=0.5, description="The share of the ground on which wild cells are blue."
    )
    reversal: Count = Field(
        default=0,
        description="The number of steps after which red and blue swap their values, again and "
        "again, with no sign of it. At 0 they never do.",
    )
    cue: Count = Field(
        default=0,
        description="The number of steps between tosses of a coin that turns a visible cue on or "
        "off. While the cue is on, red and blue swap their values. At 0 there is no cue.",
    )
