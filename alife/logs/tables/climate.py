"""The climate that each step ran under, at the middle row of each bin of the `latitudes` table."""

from typing import TYPE_CHECKING

from alife.logs.rows import grid, named
from alife.logs.table import NUMBER, TEXT, WHOLE, Table
from alife.logs.tables.latitudes import bins_of
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample


def _rows(sample: "Sample") -> Arrays:
    world, (latitudes, edges) = sample.world, bins_of(sample.world.scenario)
    middles = (edges[:-1] + edges[1:] - 1) // 2
    climates = world.climate.climate_of_row[middles]
    columns = {
        "light": world.climate.light[middles],
        "spores": world.climate.spores[middles],
        "rule": named([band.rule for band in world.current.climate], climates),
        "climate_of": sample.bands[climates],
    }
    return grid({"step": sample.step, "latitude": latitudes}, columns)


TABLE = Table(
    "climate",
    "A row for each step and bin of latitude.",
    keys=("step", "latitude"),
    columns={
        "step": WHOLE,
        **dict.fromkeys(("latitude", "light", "spores"), NUMBER),
        "rule": TEXT,
        "climate_of": TEXT._replace(categories="bands"),
    },
    at_logged_step=_rows,
    needs_organisms=False,
)
