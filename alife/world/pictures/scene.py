"""Define the scene, which holds all that is needed to draw a field without its living world."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from alife.automaton.projection import Lattice
from alife.organisms.roles.table import USUAL_ROLES
from alife.scenario.keys.geography import Geography
from alife.scenario.maps.atlas import Atlas
from alife.scenario.timeline.timeline import Timeline, by_row
from alife.terms import NOBODY, Array, Neighbourhood, Projection, Topology
from alife.world.pictures import palette


class Scene(NamedTuple):
    """A scene holds the arrays that are needed to draw a world's field at one moment.

    `cells`, `rocks`, `owners` and `levels` are [row, column].
    """

    cells: Array  # bool: live, wild or owned
    rocks: Array  # bool
    owners: Array  # an organism's id, or -1
    levels: Array  # the owner's level, or 0
    band_of_row: Array  # as in the logs: a band is a fixed stretch of rows
    topology: Topology
    neighbourhood: Neighbourhood
    climate_of_row: Array  # the band whose rule, spores and light each row has now
    roles: Array | None = None  # [row, column], with tissues: an index into their names, or -1
    species: Array | None = None  # [row, column], with species: an index into their names, or -1
    species_names: Array | None = None  # of the species that are alive
    projection: Projection = "equirectangular"
    regions: Array | None = None  # [row, column], with a geography: an index into their names
    region_names: Array | None = None  # the last is `elsewhere`
    region_colours: Array | None = None  # of every region but `elsewhere`
    region_is_rock: Array | None = None
    role_names: Array | None = None  # with tissues
    role_colours: Array | None = None

    @property
    def lattice(self) -> Lattice:
        """Return the field's geometry, which says where each cell lies on the map and the globe."""
        height, width = self.cells.shape
        hexagonal, wraps = self.neighbourhood == "triangular", self.topology != "plane"
        return Lattice(height, width, hexagonal, wraps, self.projection)

    @property
    def colour_of_role(self) -> dict[str, str]:
        """Return the colour of each role by its name, in the order that `roles` counts them in."""
        if self.role_names is None or self.role_colours is None:
            return USUAL_ROLES.colours  # a world without tissues, or one stored up to format 3
        return dict(zip(self.role_names.tolist(), self.role_colours.tolist(), strict=True))

    def with_role_colours(self, colours: Mapping[str, str]) -> Self:
        """Return a copy of the scene in which each role has the colour given for its name."""
        names = [*self.colour_of_role]
        own = [colours[name] for name in names]
        return self._replace(role_names=np.array(names), role_colours=np.array(own))


def grid_and_regions(timeline: Timeline, atlas: Atlas | None) -> dict[str, Any]:
    """Return the keyword arguments of a `Scene` that give a world's geometry, roles and regions."""
    shape = timeline.begun.world
    begun, current = timeline.begun.geography, timeline.current.geography
    parts: dict[str, Any] = {
        key: getattr(shape, key) for key in ("topology", "neighbourhood", "projection")
    }
    if timeline.begun.organisms and (tissues := timeline.begun.organisms.tissues):
        colours = tissues.role_table.colours
        parts |= {"role_names": np.array([*colours]), "role_colours": np.array([*colours.values()])}
    if not (atlas and begun and current and begun.regions):
        return parts
    return parts | {
        "regions": atlas.regions,
        "region_names": np.array(begun.names),
        "region_colours": np.array(_colours(begun)),
        "region_is_rock": np.array([region.rock for region in current.regions]),
    }


def _colours(geography: Geography) -> list[str]:
    return [
        region.colour or (palette.SEA if region.rock else palette.LANDS[index % len(palette.LANDS)])
        for index, region in enumerate(geography.regions)
    ]


def empty_scene(timeline: Timeline, atlas: Atlas | None) -> Scene:
    """Return the scene of a world before anything is put in it."""
    shape = timeline.begun.world
    nothing = np.zeros((shape.height, shape.width), np.bool_)
    return Scene(
        cells=nothing,
        rocks=nothing,
        owners=np.full(nothing.shape, NOBODY),
        levels=nothing.astype(np.int8),
        band_of_row=by_row(timeline.bands),
        climate_of_row=timeline.climate_of_row(0),
        **grid_and_regions(timeline, atlas),
    )
