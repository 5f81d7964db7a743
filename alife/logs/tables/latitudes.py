"""Counts in narrow bins of latitude."""

from typing import TYPE_CHECKING

import numpy as np

from alife.latitude import latitudes_of_rows
from alife.logs.rows import grid
from alife.logs.table import CELL_COUNTS, NUMBER, WHOLE, Table
from alife.scenario.schema.scenario import Scenario
from alife.terms import Array, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def bins_of(scenario: Scenario) -> tuple[Array, Array]:
    """The latitude of each bin's middle, and the rows at their edges."""
    height, projection = scenario.world.height, scenario.world.projection
    n_bins = min(scenario.log.latitude_bins, height)
    bin_of_row = (2 * np.arange(height) + 1) * n_bins // (2 * height)
    return latitudes_of_rows(n_bins, projection), np.searchsorted(bin_of_row, np.arange(n_bins + 1))


def _rows(samples: "Samples") -> Arrays:
    latitudes, edges = bins_of(samples.world.scenario)
    return grid({"step": samples.steps, "latitude": latitudes}, samples.between(edges))


TABLE = Table(
    "latitudes",
    "A row for each step and bin of latitude.",
    keys=("step", "latitude"),
    columns={
        "step": WHOLE,
        "latitude": NUMBER,
        **dict.fromkeys(CELL_COUNTS, WHOLE),
    },
    of_samples=_rows,
    needs_organisms=False,
)
