"""Define the `world` section of a scenario: the size and shape of the field."""

from typing import Annotated, Self, get_args

from pydantic import (
    Field,
    model_validator,
)

from alife.terms import Neighbourhood, Projection, Topology
from alife.values import (
    Chance,
    Count,
    ScenarioError,
    Section,
    Whole,
    one_of,
)

MAX_CELLS = 2 * 10**9  # a cell's number must fit in 32 bits

Side = Annotated[Whole, Field(ge=3)]


class WorldKeys(Section):
    """WorldKeys holds the keys of the `world` section."""

    width: Side = Field(
        default=301,
        description="The number of columns. On a sphere, an odd width gives the cells at the "
        "poles six different neighbours, like all others.",
    )
    height: Side = Field(default=150, description="The number of rows. Row 0 is the north pole.")
    topology: Annotated[Topology, one_of(get_args(Topology), "topology")] = Field(
        default="sphere",
        description="How the field's edges join. On a `sphere` east joins west, and a step over a "
        "pole comes down on the far side. A `torus` wraps both ways, a `cylinder` only east to "
        "west, and a `plane` not at all.",
    )
    neighbourhood: Annotated[Neighbourhood, one_of(get_args(Neighbourhood), "neighbourhood")] = (
        Field(
            default="triangular",
            description="Which cells are neighbours. A cell has six in `triangular`, eight in "
            "`moore` and four in `von-neumann`. Organisms need `triangular`.",
        )
    )
    projection: Annotated[Projection, one_of(get_args(Projection), "projection")] = Field(
        default="equirectangular",
        description="How rows map to latitudes. `equirectangular` spaces them evenly, and "
        "`equal-area` gives every cell of a sphere the same true area.",
    )
    noise: Count = Field(
        default=0,
        description="The number of random cells that are made live in each step. The same number "
        "are made dead.",
    )
    rocks: Count = Field(
        default=0,
        description="The number of obstacles, each of two cells, that are laid at random.",
    )
    regrowth: Chance = Field(
        default=1.0,
        description="The chance that a cell is really born when the automaton's rule calls for "
        "its birth.",
    )

    @property
    def n_cells(self) -> int:
        return self.width * self.height

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.n_cells > MAX_CELLS:
            raise ScenarioError(
                ("width",),
                f"a field of {self.width:,} x {self.height:,} cells is too big to hold in memory. "
                f"The limit is {MAX_CELLS:,} cells: reduce the width or the height.",
            )
        if self.topology == "sphere" and self.neighbourhood != "triangular" and self.width % 2:
            raise ScenarioError(
                ("width",),
                f"the {self.neighbourhood} neighbourhood needs an even width on the sphere. "
                f"Use {self.width + 1}, or another topology.",
            )
        if self.projection == "equal-area" and self.topology != "sphere":
            raise ScenarioError(
                ("projection",), f"this is for a sphere, not a {self.topology}. Remove it."
            )
        if self.noise > self.n_cells:
            raise ScenarioError(
                ("noise",), f"must be at most the number of cells, {self.n_cells:,}."
            )
        room = (self.n_cells - 5 * self.height) // 4
        if self.rocks > max(room, 0):
            raise ScenarioError(
                ("rocks",), f"this field has room for at most {max(room, 0):,} rocks."
            )
        return self
