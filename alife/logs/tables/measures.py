"""Declare the table `measures`, which records what the scenario's mechanisms measure."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, NUMBER, STEP, TEXT, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def _rows(world: "Simulation", measures: Arrays) -> Arrays | None:
    if not measures:
        return None
    rows: list[tuple[str | None, str, float]] = []
    band_of = world.population.column("band")
    counts = np.bincount(band_of, minlength=len(world.climate.names))
    for name, values in measures.items():
        if values.ndim == 0:
            rows.append((None, name, float(values)))
        else:
            means = np.bincount(band_of, values, len(counts)) / np.where(counts, counts, np.nan)
            rows += [
                (band, name, mean) for band, mean in zip(world.climate.names, means, strict=True)
            ]
    bands, names, found = zip(*rows, strict=True)
    return {
        "step": np.full(len(rows), world.step),
        "band": np.array(bands, object),
        "name": np.array(names, object),
        "value": np.array(found),
    }


MEASURES = Table(
    "measures",
    "A row for each step, band and measure that a mechanism takes.",
    keys=("step", "band", "name"),
    columns={
        "step": STEP,
        "band": BAND.means(
            "The band, for a measure that has a value for each organism. It is null for a measure "
            "that is one number for the whole world."
        ),
        "name": TEXT.means(
            "The name that the mechanism gave the measure. If two mechanisms give the same name, "
            "each has its label in front, as in `flu.sick`."
        ),
        "value": NUMBER.means(
            "The number, or the mean over the band's organisms. It is null if the band has none."
        ),
    },
    at_logged_step=_rows,
    is_kept=lambda scenario: scenario.mechanisms,
    needs_organisms=False,
    remarks=[
        "The table is empty in a world without [mechanisms](../guides/mechanisms.md).",
    ],
)
