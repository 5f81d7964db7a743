"""Declare the tables of where single organisms are and go: `organisms`, `tracks`, `crossings`."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from alife.automaton.projection import latitudes_of_rows
from alife.logs.table import (
    BAND,
    LEARNER,
    NUMBER,
    REGION,
    TEXT,
    WHOLE,
    Table,
    arrow_names_at,
    concatenated,
)
from alife.scenario.maps.atlas import lattice_of
from alife.terms import MAX_BODY, Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

_COPIED = ("id", "row", "level", "n_cells", "energy", "band", "account", "learner", "species")
_COLUMNS = {
    **dict.fromkeys(("step", "id", "row", "column", "level", "size"), WHOLE),
    **dict.fromkeys(("energy", "latitude", "longitude"), NUMBER),
    **{"band": BAND, "region": REGION, "learner": LEARNER, "species": TEXT},
}


def _note_everyone(world: "Simulation", measures: Arrays) -> Arrays | None:
    scenario, organisms = world.scenario, world.population.organisms
    # Take the column of the cell nearest to the mean row. A mean column is wrong across a seam.
    rows, columns = np.divmod(organisms["cells"], scenario.world.width)
    in_body = np.arange(MAX_BODY) < organisms["n_cells"][:, None]
    nearest = np.where(in_body, abs(rows - organisms["row"][:, None]), np.inf).argmin(axis=1)
    return {
        "step": np.full(len(organisms), world.step),
        "column": columns[np.arange(len(organisms)), nearest],
        **{name: organisms[name].copy() for name in _COPIED},
    }


def _join_organisms(notes: list[Arrays], world: "Simulation") -> Arrays:
    """Make the columns of `organisms` or `tracks` from the numbers that were noted of organisms."""
    noted, shape, grid = concatenated(notes, world), world.scenario.world, world.region_grid
    region = species = pa.nulls(len(noted["id"]), pa.string())
    if grid and grid.geography.regions:
        region = arrow_names_at(grid.names, grid.region_of(noted))
    if world.species:
        numbers = pa.array(noted["species"]).dictionary_encode()  # quicker than sorting them
        names = map(world.species.name_of, numbers.dictionary.to_pylist())
        species = pa.array(names, pa.string()).take(numbers.indices)
    # A row is drawn half a cell left of the one above, so look longitudes up by half cells.
    longitudes = lattice_of(shape).longitude_of(np.arange(-shape.height, 2 * shape.width) / 2)
    return {
        **{name: noted[name] for name in ("step", "id", "row", "column", "level", "energy")},
        "size": noted["n_cells"],
        "latitude": latitudes_of_rows(shape.height, shape.projection).take(noted["row"]),
        "longitude": longitudes.take(2 * noted["column"] - noted["row"] + shape.height),
        "band": arrow_names_at(world.climate.names, noted["band"]),
        "region": region,
        "learner": arrow_names_at(world.learners.labels, noted["learner"]),
        "species": species,
    }


ORGANISMS = Table(
    "organisms",
    "A row for each logged step and organism, if `log.organisms` was set.",
    keys=("step", "id"),
    columns=_COLUMNS,
    at_logged_step=_note_everyone,
    join=_join_organisms,
    is_kept=lambda scenario: scenario.log.organisms,
)

# The recorder has a watcher for each of the next two tables, which takes their notes.
TRACKS = Table(
    "tracks",
    "A row for every step and followed organism, if `log.follow` was set.",
    keys=("step", "id"),
    columns=_COLUMNS,
    join=_join_organisms,
    is_kept=lambda scenario: scenario.log.follow,
    is_hurried=True,
)


def _join_crossings(notes: list[Arrays], world: "Simulation") -> Arrays:
    noted, bands = concatenated(notes, world), world.climate.names
    return noted | {end: arrow_names_at(bands, noted[end]) for end in ("from_band", "to_band")}


CROSSINGS = Table(
    "crossings",
    "A row for each step and pair of bands that organisms crossed between.",
    keys=("step", "from_band", "to_band"),
    columns={"step": WHOLE, "from_band": BAND, "to_band": BAND, "organisms": WHOLE},
    join=_join_crossings,
    is_kept=lambda scenario: scenario.log.crossings and len(scenario.climate) > 1,
)
