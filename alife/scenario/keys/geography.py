"""Define the `geography` section of a scenario: regions that lie over the climate's bands."""

from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, PlainSerializer, field_validator, model_validator

from alife.scenario.keys.cells import Stretches
from alife.scenario.keys.climates import RuleText
from alife.values import (
    Amount,
    Chance,
    Flag,
    Name,
    Number,
    ScenarioError,
    Section,
    Text,
    as_colour,
    as_list,
    off_if_false,
    one_of,
    plain_key,
)

MAX_REGIONS = 50  # so that each can have its own colours in a picture with a palette
ELSEWHERE = "elsewhere"  # the name of what lies in no region
GRID_SUFFIXES = (".npy", ".asc")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp")
FILE_KEYS = ("map", "light", "spores")

Placement = Literal["auto", "degrees", "stretch"]

_OR_OFF = BeforeValidator(off_if_false)


def is_grid(path: str) -> bool:
    """Tell whether a map file's suffix shows that it holds a grid of numbers, and not a picture."""
    return PurePath(path).suffix.lower() in GRID_SUFFIXES


# An empty colour is refused, since it is usually one that a "#" has made a comment of.
_NONE_AS_FALSE = PlainSerializer(lambda colour: colour or False)


def _range(given: Any) -> Any:
    """Parse a region's `value` as `(lowest, highest)`, where a single number stands for both."""
    if not isinstance(given, list | tuple):
        return given, given
    if len(given) != 2:
        raise ValueError("give one number, or the lowest and the highest, like [0, 500].")
    return given


class Circle(Section):
    """A Circle gives the place of a round region, in degrees."""

    latitude: Annotated[Number, Field(ge=-90, le=90)] = Field(
        default=0.0, description="The latitude of the circle's centre, in degrees north."
    )
    longitude: Annotated[Number, Field(ge=-360, le=360)] = Field(
        default=0.0,
        description="The longitude of the circle's centre, in degrees east of the map's middle.",
    )
    radius: Annotated[Number, Field(gt=0, le=360)] = Field(
        description="The circle's radius, in degrees."
    )


class Region(Section):
    """A Region is a part of the field that can have its own rule, spores, light or rock."""

    name: Name = Field(description="The region's name in keys, logs and figures.")
    colour: Annotated[str | None, BeforeValidator(as_colour), _NONE_AS_FALSE] = Field(
        default=None,
        description="The region's colour in the picture that `geography.map` names, and on drawn "
        "maps.",
    )
    value: Annotated[tuple[Number, Number], BeforeValidator(_range)] | None = Field(
        default=None,
        description="The number that marks this region in the grid that `geography.map` names, or "
        "a range of numbers as `[lowest, highest]`.",
    )
    circle: Annotated[Circle | None, _OR_OFF] = Field(
        default=None, description="A circle on the map that the region covers."
    )
    cells: Stretches = Field(
        default=(),
        description="Cells that belong to this region, whatever else lies there.",
    )
    rule: Annotated[RuleText | None, _OR_OFF] = Field(
        default=None, description="The rule in this region. If it is left out, the band's is used."
    )
    spores: Annotated[Chance | None, _OR_OFF] = Field(
        default=None,
        description="The chance of spores in this region. If it is left out, the band's is used.",
    )
    light: Annotated[Amount | None, _OR_OFF] = Field(
        default=None, description="The light in this region. If it is left out, the band's is used."
    )
    move: Amount = Field(
        default=1.0, description="The factor by which this region multiplies the cost of moving."
    )
    rock: Flag = Field(
        default=False,
        description="Whether the region is rock, where nothing can live. A sea is made in this "
        "way.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.value and self.value[0] > self.value[1]:
            raise ScenarioError(("value",), "put the lower number first.")
        if plain_key(self.name) == ELSEWHERE:
            raise ScenarioError(
                ("name",), "that is the name of what lies in no region. Choose another."
            )
        return self


class Geography(Section):
    """Geography holds the regions of a world and the map files that lay them out."""

    map: Annotated[Text | None, _OR_OFF] = Field(
        default=None,
        description="The file that says where regions lie: a picture, or a grid of numbers such as "
        "a GeoTIFF or an `.asc` file.",
    )
    regions: Annotated[
        tuple[Region, ...], Field(max_length=MAX_REGIONS), BeforeValidator(as_list)
    ] = Field(default=(), description="The list of regions. A later one lies over an earlier one.")
    light: Annotated[Text | None, _OR_OFF] = Field(
        default=None,
        description="A grey picture or a grid of numbers that multiplies the light in each cell.",
    )
    spores: Annotated[Text | None, _OR_OFF] = Field(
        default=None,
        description="A grey picture or a grid of numbers that multiplies the chance of spores in "
        "each cell.",
    )
    placement: Annotated[Placement, one_of(get_args(Placement), "placement")] = Field(
        default="auto",
        description="How maps are laid on the field. `degrees` lays a map at its own longitudes "
        "and latitudes, and `stretch` over the whole field. `auto` stretches it unless it goes "
        "right round the world.",
    )

    @property
    def names(self) -> list[str]:
        """Return the regions' names, followed by the name for the cells that lie in no region."""
        return [*(region.name for region in self.regions), ELSEWHERE]

    @property
    def has_grid(self) -> bool:
        """Tell whether a scenario's map of regions is read as a grid of numbers, not a picture.

        A TIFF can be either, and is a grid if any region has a `value`.
        """
        if self.map is None or PurePath(self.map).suffix.lower() in PICTURE_SUFFIXES:
            return False
        return is_grid(self.map) or any(region.value for region in self.regions)

    def is_on_map(self, region: Region) -> bool:
        """Tell whether a scenario's map file says where a region lies, by colour or by value."""
        if self.map is None:
            return False
        return (region.value if self.has_grid else region.colour) is not None

    @field_validator("regions")
    @classmethod
    def _check_names(cls, regions: tuple[Region, ...]) -> tuple[Region, ...]:
        names = [plain_key(region.name).replace(" ", "_") for region in regions]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise ScenarioError((index, "name"), "another region has this name. Rename one.")
        return regions

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.map and not any(map(self.is_on_map, self.regions)):
            raise ScenarioError(
                ("map",),
                "no region is on it. List `regions`, each with its `colour` in a picture or its "
                "`value` in a grid.",
            )
        if not (self.regions or self.light or self.spores):
            raise ValueError("this does nothing. Give it `regions`, `light` or `spores`.")
        if self.placement != "auto" and not (self.map or self.light or self.spores):
            raise ScenarioError(
                ("placement",), "there is no `map`, `light` or `spores` to lay. Leave it out."
            )
        for index, region in enumerate(self.regions):
            try:
                self._check_place(region, self.regions[:index])
            except ScenarioError as error:
                raise ScenarioError(("regions", index, *error.path), str(error)) from None
        return self

    def _check_place(self, region: Region, earlier: tuple[Region, ...]) -> None:
        has_grid = self.has_grid
        if region.value and not has_grid:
            raise ScenarioError(
                ("value",),
                "this needs a grid as `geography.map`, such as a GeoTIFF, a `.asc` or a "
                "`.npy` file. In a picture, give the region a `colour`.",
            )
        if earlier and not (region.circle or region.cells or self.is_on_map(region)):
            key = "`value` or " if has_grid else "`colour` or " if self.map else ""
            raise ScenarioError(
                (),
                f"this would cover all before it. Give it a {key}`circle`, or list it first.",
            )
        if self.map and not has_grid and region.colour:
            for other in earlier:
                if other.colour == region.colour:
                    raise ScenarioError(
                        ("colour",), f'"{other.name}" has this colour too. Change one.'
                    )
