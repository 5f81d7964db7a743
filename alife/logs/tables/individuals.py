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
    STEP,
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
    "step": WHOLE.means("The step at whose end the organism was seen."),
    "id": WHOLE.means("The organism's id, as in `lives`."),
    "row": WHOLE.means("The mean row of the organism's cells, rounded."),
    "column": WHOLE.means("The column of the organism's cell that is nearest to that row."),
    "level": WHOLE.means("The organism's level."),
    "size": WHOLE.means("The number of cells in the organism's body."),
    "energy": NUMBER.means("The energy that the organism holds."),
    "latitude": NUMBER.means("The latitude of `row`, in degrees north."),
    "longitude": NUMBER.means(
        "The longitude of `row` and `column` as the maps show it, in degrees east from -180 to 180."
    ),
    "band": BAND.means("The band that holds the organism's mean row."),
    "region": REGION.means(
        "The region that holds the organism's first cell. It is null in a world without regions."
    ),
    "learner": LEARNER.means("The label of the organism's learner."),
    "species": TEXT.means("The organism's species. It is null in a world without species."),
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
    remarks=[
        "With `log.follow: 20`, twenty organisms have a row at every step, whatever `log.every` "
        "is. If fewer are alive, all of them have rows.",
        "An organism is followed until it dies or merges, so its last row is that of the step "
        "before its `died`. Another then takes its place at once, drawn with equal chances from "
        "the living that are not followed. A track therefore seldom begins at birth, and [the "
        "long-lived fill more than their share of the rows](../guides/lives.md).",
        "The draws depend on the seed, and change nothing in the world. A run that is resumed or "
        "extended goes on with the same organisms, and a branch draws its own.",
    ],
)


def _join_crossings(notes: list[Arrays], world: "Simulation") -> Arrays:
    noted, bands = concatenated(notes, world), world.climate.names
    return noted | {end: arrow_names_at(bands, noted[end]) for end in ("from_band", "to_band")}


CROSSINGS = Table(
    "crossings",
    "A row for each step and pair of bands that organisms crossed between.",
    keys=("step", "from_band", "to_band"),
    columns={
        "step": STEP,
        "from_band": BAND.means("The band that the organisms left."),
        "to_band": BAND.means("The band that the organisms entered."),
        "organisms": WHOLE.means(
            "The number of crossings since the logged step before. An organism that goes back and "
            "forth counts each time."
        ),
    },
    join=_join_crossings,
    is_kept=lambda scenario: scenario.log.crossings and len(scenario.climate) > 1,
    remarks=[
        "There are no rows of zeros. The table is empty in a world with one band, and with "
        "`log.crossings: false`.",
        "An organism makes a crossing if it is alive at the end of two steps in a row, and is in "
        "another band at the second. Every step is looked at, whatever `log.every` is. The cause "
        "does not matter, since moving, growing, dividing and being bitten can all shift a body's "
        "mean row. An organism that passes right over a thin band in one step counts once, from "
        "where it began to where it ended.",
        "A birth or a merger is never a crossing, and nothing counts in the step in which an "
        "organism is placed or dies. Seasons and events that change a `share` make no crossings "
        "either, since they move climates over the rows while the bands stay put.",
        "So a band's `organisms` changes by its births, less its deaths, plus the crossings into "
        "it, less those out of it. The exception is an organism that changes band in the step in "
        "which it is placed.",
    ],
)
