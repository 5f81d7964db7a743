"""What there is to draw."""

from typing import NamedTuple

from alife.terms import Array, Neighbourhood, Projection, Topology


class Scene(NamedTuple):
    """A field at one moment. The first four arrays are [row, column]."""

    cells: Array  # bool: live, wild or owned
    rocks: Array  # bool
    owners: Array  # an organism's id, or -1
    levels: Array  # the owner's level, or 0
    band_of_row: Array  # as in the logs: a band is a fixed stretch of rows
    topology: Topology
    neighbourhood: Neighbourhood
    climate_of_row: Array  # the band whose rule, spores and light each row has now
    roles: Array | None = None  # [row, column], with tissues: an index into ROLES, or -1
    species: Array | None = None  # [row, column], with species: an index into their names, or -1
    species_names: Array | None = None  # of those that are alive
    projection: Projection = "equirectangular"
    regions: Array | None = None  # [row, column], with a geography: an index into their names
    region_names: Array | None = None  # the last is `elsewhere`
    region_colours: Array | None = None  # of all but that
    region_is_rock: Array | None = None
