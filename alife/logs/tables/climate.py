"""The climate that each step ran under, at the middle row of each bin of the `latitudes` table."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid
from alife.logs.table import NUMBER, TEXT, WHOLE, Table
from alife.logs.tables.latitudes import bins_of
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def _rows(samples: "Samples") -> Arrays:
    latitudes, edges = bins_of(samples.world.scenario)
    middles = (edges[:-1] + edges[1:] - 1) // 2
    climates = samples.of_settings("climate_of_row")[:, middles]
    columns = {
        **{name: samples.of_settings(name)[:, middles] for name in ("light", "spores")},
        "rule": np.take_along_axis(samples.of_settings("rules").astype(object), climates, axis=1),
        "climate_of": samples.bands[climates],
    }
    return grid({"step": samples.steps, "latitude": latitudes}, columns)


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
    of_samples=_rows,
    needs_organisms=False,
)
